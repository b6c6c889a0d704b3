//! The commands that run a game, and the flags that start it for play.

mod check;
mod play;
mod record;
mod rerun;

use std::path::Path;

use afteraction_core::{Game, Value};
use afteraction_replayer::{Recording, Replay};
use anyhow::Context;
pub(crate) use play::Play;

use crate::output::{Output, Result, check_distinct};

#[derive(clap::Subcommand)]
pub(crate) enum GameCommand {
    /// Run without a window, at full speed, into a recording
    Record(record::Record),
    /// Re-simulate a recording and compare every tick
    Verify(rerun::Verify),
    /// Run a recording's inputs on this build into a new recording
    Replay(rerun::Rerun),
    /// Seek to a tick and print the whole state
    State(rerun::ShowState),
    /// Hunt for non-determinism, and name its likely cause
    Check(check::Check),
}

impl GameCommand {
    pub fn run(self, build: &Build<'_>, output: Output) -> Result {
        match self {
            Self::Record(command) => command.run(build, output),
            Self::Verify(command) => command.run(build, output),
            Self::Replay(command) => command.run(build, output),
            Self::State(command) => command.run(build, output),
            Self::Check(command) => command.run(build, output),
        }
    }
}

/// A game with the `--set` flags.
pub(crate) struct Build<'g> {
    game: &'g Game,
    overrides: Vec<(String, Value)>,
}

impl<'g> Build<'g> {
    pub fn new(game: &'g Game, settings: &[String]) -> Result<Self> {
        let parse = |setting: &String| {
            let pair = setting.split_once('=');
            let (key, text) = pair
                .with_context(|| format!("--set {setting:?} has no value; write it like --set speed=2.5"))?;
            // Plain text spells numbers and names alike, and the field's type decides which.
            let is_json = text.trim_start().starts_with(['[', '{', '"']) || text == "null";
            let value = is_json.then(|| crate::json::parse(text).ok()).flatten();
            Ok((key.trim().to_owned(), value.unwrap_or_else(|| Value::Str(text.to_owned()))))
        };
        Ok(Self { game, overrides: settings.iter().map(parse).collect::<Result<_>>()? })
    }

    fn start(&self, seed: u64) -> Result<afteraction_core::Bus> {
        Ok(afteraction_core::driver::start(self.game, None, &self.overrides, seed)?)
    }

    fn replay(&self, file: &Path) -> Result<(Recording, Replay)> {
        let recording = Recording::open(file)?;
        let replay = self
            .overrides
            .iter()
            .fold(Replay::new(self.game, &recording), |replay, (key, value)| replay.set(key, value));
        Ok((recording, replay))
    }
}
