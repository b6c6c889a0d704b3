//! Starts a game, as it is or with other tuning.

use crate::game::bad_setup;
use crate::{Bus, BusError, Game, Saved, Value};

impl Game {
    /// Builds a bus at tick 0 from the default setup.
    pub fn start(&self, seed: u64) -> Result<Bus, BusError> {
        Bus::new(self, self.setup(None, &[])?, seed)
    }

    /// Builds a bus at tick 0.
    ///
    /// The game sees `setup` as a replay will, after it has been stored and read back.
    pub fn start_with<S: Saved>(&self, setup: &S, seed: u64) -> Result<Bus, BusError> {
        let setup = Value::of(setup).map_err(bad_setup)?;
        Bus::new(self, self.setup(Some(&setup), &[])?, seed)
    }
}

/// A game with some fields of its setup replaced, as `--set` does.
#[derive(Clone, Debug)]
pub struct TunedGame {
    game: Game,
    settings: Vec<(String, Value)>,
}

impl TunedGame {
    /// The game as it is.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), settings: Vec::new() }
    }

    /// Replaces a field, named by its dotted path. Text is read as the field's own type.
    #[must_use]
    pub fn set(mut self, key: &str, value: Value) -> Self {
        self.settings.push((key.to_owned(), value));
        self
    }

    /// The game without the changes.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Each path with its new value, in the order in which they apply.
    pub fn settings(&self) -> &[(String, Value)] {
        &self.settings
    }

    /// Builds a bus at tick 0, from the default setup with the changes.
    pub fn start(&self, seed: u64) -> Result<Bus, BusError> {
        Bus::new(&self.game, self.game.setup(None, &self.settings)?, seed)
    }

    /// Like [`start`](Self::start), from a setup that a recording has stored.
    pub fn start_from(&self, stored: &Value, seed: u64) -> Result<Bus, BusError> {
        Bus::new(&self.game, self.game.setup(Some(stored), &self.settings)?, seed)
    }
}
