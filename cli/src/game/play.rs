//! A game started without a subcommand: live, or showing a recording.

use std::path::PathBuf;

use afteraction_recorder::Recorder;
use afteraction_replayer::Session;
use afteraction_store::{Destination, Position, check_run, numbered_path};

use super::context::Build;
use crate::interrupt;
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
        let (mut session, record) = match &self.play {
            None => (build.start(self.seed.map_or_else(random_seed, Ok)?)?.into(), self.record),
            Some(file) => {
                let mut player = build.replay(file)?.player()?;
                player.set_paused(self.at.is_some());
                if let Some(at) = self.at {
                    player.begin_seek(at)?;
                }
                let beside = || (2..).map(|number| numbered_path(file, number)).find(|path| !path.exists());
                (Session::from(player), self.record.or_else(beside))
            }
        };
        if let Some(path) = record {
            check_run(&self.play.iter().fold(build.destination(&path, output), Destination::apart_from))?;
            session.record(Recorder::to_file(path).overwrite(output.force))?;
        }
        interrupt::close_recordings_on_signal(session.bus_mut());
        Ok(session)
    }
}

/// Nine digits are short enough to retype.
fn random_seed() -> Result<u64> {
    let number =
        getrandom::u64().map_err(|cause| anyhow::anyhow!("no seed can be drawn: {cause}; give --seed"))?;
    Ok(number % 1_000_000_000)
}
