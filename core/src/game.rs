//! The recipe from which a bus is built, live and again for every replay.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use crate::bus::Builder;
use crate::setup::assign;
use crate::value::{Columns, Strictness, Value, ValueError};
use crate::{BusError, Saved};

/// A game's name and version, and the function that builds its bus from a setup value.
///
/// Everything that the bus depends on must come from the setup, the seed and assets, because a
/// replay calls the same function with the stored setup and seed.
///
/// ```
/// use afteraction::{Game, Tick};
///
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Setup { gravity: f32 }
///
/// let game = Game::new("fall", "1.0", |setup: &Setup, game| {
///     let gravity = setup.gravity;
///     game.tick_rate(10).component("speed", 0.0f32).on(move |speed, tick: &Tick, _| *speed += gravity * tick.dt);
/// });
/// let mut bus = game.start_with(&Setup { gravity: 10.0 }, 42)?;
/// bus.step()?;
/// assert_eq!(*bus.get::<f32>(), 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Game(Arc<Recipe>, Arc<BTreeMap<String, String>>);

/// The label that holds a game's commit.
pub const COMMIT_LABEL: &str = "commit";

type Build = dyn Fn(&Value, &mut Builder) -> Result<(), BusError> + Send + Sync;

struct Recipe {
    name: String,
    version: String,
    default_setup: fn() -> Result<Value, ValueError>,
    /// Reads a setup into the game's type and writes it out again.
    conform: fn(&Value, Strictness) -> Result<Value, ValueError>,
    build: Box<Build>,
}

pub(crate) fn bad_setup(cause: ValueError) -> BusError {
    BusError::Unreadable { what: "the setup".to_owned(), cause }
}

impl Game {
    /// Defines a game. Use `()` as the setup if there is nothing to tune.
    pub fn new<S: Saved + Default>(
        name: &str,
        version: &str,
        build: impl Fn(&S, &mut Builder) + Send + Sync + 'static,
    ) -> Self {
        Self::try_new(name, version, move |setup, builder| {
            build(setup, builder);
            Ok::<(), std::convert::Infallible>(())
        })
    }

    /// Defines a game whose building can fail, on a missing level file for instance.
    pub fn try_new<S: Saved + Default, E: fmt::Display>(
        name: &str,
        version: &str,
        build: impl Fn(&S, &mut Builder) -> Result<(), E> + Send + Sync + 'static,
    ) -> Self {
        let recipe = Recipe {
            name: name.to_owned(),
            version: version.to_owned(),
            default_setup: || Value::of(&S::default()),
            conform: |setup, strictness| Value::of(&Columns::of_value(setup)?.decode::<S>(0, strictness)?),
            build: Box::new(move |setup, builder| {
                let setup = Rc::new(setup.decode::<S>().map_err(bad_setup)?);
                builder.keep_setup(setup.clone());
                build(&setup, builder).map_err(|error| BusError::Build { reason: format!("{error:#}") })
            }),
        };
        Self(Arc::new(recipe), Arc::default())
    }

    /// Has its recordings carry a key and a value, such as `channel` and `beta`, by which a folder of them can be filtered.
    /// No comparison looks at them.
    #[must_use]
    pub fn label(mut self, key: &str, value: impl ToString) -> Self {
        Arc::make_mut(&mut self.1).insert(key.to_owned(), value.to_string());
        self
    }

    /// Has its recordings carry the commit that it was built from, if that is known, as in `option_env!("GIT_COMMIT")`.
    #[must_use]
    pub fn commit<'c>(self, commit: impl Into<Option<&'c str>>) -> Self {
        commit.into().into_iter().fold(self, |game, commit| game.label(COMMIT_LABEL, commit.trim()))
    }

    /// Its labels, with the commit among them.
    pub fn labels(&self) -> &BTreeMap<String, String> {
        &self.1
    }

    /// The name stored in its recordings.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The version stored in its recordings.
    pub fn version(&self) -> &str {
        &self.0.version
    }

    /// A stored or else the default setup, in this build's shape, with some fields replaced.
    pub(crate) fn setup(
        &self,
        stored: Option<&Value>,
        overrides: &[(String, Value)],
    ) -> Result<Value, BusError> {
        let mut setup = match stored {
            Some(stored) => (self.0.conform)(stored, Strictness::Stored),
            None => (self.0.default_setup)(),
        }
        .map_err(bad_setup)?;
        for (key, value) in overrides {
            assign(&mut setup, key, value.clone())?;
            setup = (self.0.conform)(&setup, Strictness::Text).map_err(bad_setup)?;
        }
        Ok(setup)
    }

    pub(crate) fn build(&self, setup: &Value, builder: &mut Builder) -> Result<(), BusError> {
        (self.0.build)(setup, builder)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.name()).field("version", &self.version()).finish()
    }
}
