//! Runs the game on threads of its own, to give the exact state at any tick.
//!
//! A bus cannot move between threads, so work goes to it. Each panel has its own, and none undoes another's seek.

use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};

use afteraction_core::TunedGame;
use afteraction_replayer::{Player, Replay};
use afteraction_store::{Recording, ReplayError};
use anyhow::{Context, Result};

type Work = Box<dyn FnOnce(std::result::Result<&mut Player, ReplayError>) + Send>;

#[derive(Clone, Copy)]
pub(crate) enum Panel {
    State,
    Map,
    Plots,
    Shapes,
}

pub(crate) struct Simulators {
    game: TunedGame,
    threads: [OnceLock<Sender<Work>>; 4],
}

fn start(replay: Replay) -> Sender<Work> {
    let (sender, queue) = channel::<Work>();
    std::thread::spawn(move || {
        let mut player = replay.player();
        queue.into_iter().for_each(|work| work(player.as_mut().map_err(|error| error.clone())));
    });
    sender
}

impl Simulators {
    pub fn new(game: &TunedGame) -> Self {
        Self { game: game.clone(), threads: Default::default() }
    }

    /// For work that runs a game of its own.
    pub fn replay(&self, recording: &Recording) -> Replay {
        Replay::tuned(&self.game, recording)
    }

    pub fn run<T: Send + 'static>(
        &self,
        panel: Panel,
        recording: &Recording,
        work: impl FnOnce(&mut Player) -> std::result::Result<T, ReplayError> + Send + 'static,
    ) -> Result<T> {
        let ((reply, replied), recording) = (channel(), recording.clone());
        let thread = self.threads[panel as usize].get_or_init(|| start(self.replay(&recording)));
        let _ = thread.send(Box::new(move |player| {
            let _ = reply.send(player.and_then(|player| {
                afteraction_replayer::refresh(player, &recording);
                work(player)
            }));
        }));
        Ok(replied.recv().context("the game panicked outside a tick; see the terminal")??)
    }
}
