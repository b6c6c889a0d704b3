//! A game started without a subcommand: live, or showing a recording.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use afteraction_recorder::{Recorder, numbered_path};
use afteraction_replayer::Session;
use afteraction_store::{Position, ReplayError};

use super::{Build, check_distinct};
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

    pub fn start(self, build: &Build<'_>, output: Output) -> Result<Session> {
        let (mut session, record) = match &self.play {
            // Nine digits are short enough to retype.
            None => (
                build
                    .start(self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000))?
                    .into(),
                self.record,
            ),
            Some(file) => {
                let mut player = build.replay(file)?.1.player()?;
                player.set_paused(self.at.is_some());
                self.at.map_or(Ok(()), |at| player.begin_seek(at))?;
                if let Some(path) = self.record.as_ref().filter(|path| path.exists()) {
                    check_distinct(file, path)?;
                    anyhow::ensure!(output.force, ReplayError::Exists { path: path.clone() });
                }
                let beside = || (2..).map(|number| numbered_path(file, number)).find(|path| !path.exists());
                (Session::from(player), self.record.or_else(beside))
            }
        };
        record.map_or(Ok(()), |path| session.record(Recorder::to_file(path).overwrite(output.force)))?;
        Ok(session)
    }
}
