//! A game started without a command: live, or showing a recording.

use std::path::PathBuf;

use afteraction_core::{Bus, TunedGame};
use afteraction_recorder::Recorder;
use afteraction_replayer::{Replay, Session};
use afteraction_store::{Destination, Position, Recording, ReplayError, check_run, numbered_path};

use crate::interrupt;

/// Why a game could not be started.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The system gave no random number.
    #[error("no seed can be drawn: {0}; give --seed")]
    Seed(std::io::Error),
    /// The game or a recording is at fault.
    #[error(transparent)]
    Replay(#[from] ReplayError),
}

/// How a game is to be started.
#[derive(Debug, Default)]
pub struct Play {
    /// Where to record. With a recording to show, that is what follows a take-over.
    pub record: Option<PathBuf>,
    /// The recording to show.
    pub play: Option<PathBuf>,
    /// Where to start showing it, paused.
    pub at: Option<Position>,
    /// The seed of a live game, or else a random one.
    pub seed: Option<u64>,
    /// Whether the new recording may replace a file.
    pub force: bool,
    /// Files that it must never replace.
    pub inputs: Vec<PathBuf>,
}

impl Play {
    /// Starts the game. `prepare` is given a live one before it is recorded.
    pub fn start(self, game: &TunedGame, prepare: impl FnOnce(&mut Bus)) -> Result<Session, PlayError> {
        let seed = self.seed.map_or_else(random_seed, Ok)?;
        Ok(self.start_with(game, seed, prepare)?)
    }

    fn start_with(
        self,
        game: &TunedGame,
        seed: u64,
        prepare: impl FnOnce(&mut Bus),
    ) -> Result<Session, ReplayError> {
        let (mut session, record) = match &self.play {
            None => {
                let mut bus = game.start(seed)?;
                prepare(&mut bus);
                (Session::from(bus), self.record)
            }
            Some(file) => {
                let mut player = Replay::tuned(game, &Recording::open(file)?).player()?;
                player.set_paused(self.at.is_some());
                if let Some(at) = self.at {
                    player.begin_seek(at)?;
                }
                let beside = || (2..).map(|number| numbered_path(file, number)).find(|path| !path.exists());
                (Session::from(player), self.record.or_else(beside))
            }
        };
        if let Some(path) = record {
            let destination = Destination::new(&path).overwrite(self.force).private();
            check_run(&self.inputs.iter().chain(&self.play).fold(destination, Destination::apart_from))?;
            session.record(Recorder::to_file(path).overwrite(self.force))?;
        }
        interrupt::close_recordings_on_signal(session.bus_mut());
        Ok(session)
    }
}

/// Nine digits are short enough to retype.
fn random_seed() -> Result<u64, PlayError> {
    Ok(afteraction_store::host::random_number().map_err(PlayError::Seed)? % 1_000_000_000)
}
