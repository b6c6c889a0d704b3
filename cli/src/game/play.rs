//! The flags of a game that is started without a command.

use std::path::PathBuf;

use afteraction_launch::PlayError;
use afteraction_replayer::Session;
use afteraction_store::Position;

use super::context::Build;
use crate::output::{Output, Result};

#[derive(clap::Args)]
pub(crate) struct Play {
    /// Record the play; with --play, record what follows a take-over
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Show a recording
    #[arg(long, value_name = "FILE")]
    play: Option<PathBuf>,
    /// With --play, start paused at this tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T", requires = "play")]
    at: Option<Position>,
    /// The seed of a live game; random by default
    #[arg(long, value_name = "N", conflicts_with = "play")]
    seed: Option<u64>,
}

impl Play {
    pub fn is_given(&self) -> bool {
        self.record.is_some() || self.play.is_some() || self.seed.is_some()
    }

    pub fn start(self, build: &Build, output: Output) -> Result<Session> {
        let Self { record, play, at, seed } = self;
        let inputs = build.inputs.clone();
        let play = afteraction_launch::Play { record, play, at, seed, force: output.force, inputs };
        play.start(&build.game, |bus| build.warn_untested(bus)).map_err(|error| match error {
            PlayError::Replay(error) => error.into(),
            other => other.into(),
        })
    }
}
