//! A game's bots, and the behaviours that a plan can name.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::adapter::BotAdapter;
use super::behaviour::{Behaviour, BrainMaker, brain};
use super::stock::{Jumps, RandomPlay, Spiral, Stand};

pub(super) type Reader = fn(toml::Table) -> Result<BrainMaker, toml::de::Error>;

/// A game's bots: its adapter, and the behaviours that a plan can name.
pub struct Bots {
    pub(super) adapter: Box<dyn BotAdapter>,
    pub(super) behaviours: BTreeMap<String, Reader>,
}

impl Bots {
    /// With `stand`, `spiral`, `jump`, `random` and `explore`.
    pub fn new(adapter: impl BotAdapter) -> Self {
        Self { adapter: Box::new(adapter), behaviours: BTreeMap::new() }
            .behaviour::<Stand>("stand")
            .behaviour::<Spiral>("spiral")
            .behaviour::<Jumps>("jump")
            .behaviour::<RandomPlay>("random")
    }

    /// Adds a behaviour, or replaces the one with this name.
    #[must_use]
    pub fn behaviour<B: Behaviour>(mut self, name: &str) -> Self {
        self.behaviours.insert(name.to_owned(), |table| {
            let behaviour: B = table.try_into()?;
            Ok(Arc::new(move || brain(behaviour.clone())))
        });
        self
    }
}

impl fmt::Debug for Bots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bots").field("behaviours", &self.behaviours.keys()).finish_non_exhaustive()
    }
}
