//! What recording adds to a frame of a GGRS game in which every prediction is wrong.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use afteraction::{ActorId, Game, Recorder, Recording, Replay};
use afteraction_ggrs::SessionRecorder;
use anyhow::{Context, Result, ensure};
use ggrs::{GgrsRequest, InputStatus, Message, P2PSession, PlayerType, SessionBuilder, SessionState};
use serde::{Deserialize, Serialize};

use crate::measure::{FRAME_MS, Figures, milliseconds, percentile};

const FRAMES: usize = 1800;
const ROLLBACK: usize = 8;
const SHOT_COUNTS: [u32; 3] = [0, 200, 1000];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Body {
    id: u32,
    position: [f32; 2],
    velocity: [f32; 2],
    health: u16,
}

/// Two ships, and shots that each ship's input bends. So a wrong prediction spoils half of the state.
#[derive(Clone, Serialize, Deserialize)]
struct Arena {
    frame: u32,
    ships: [Body; 2],
    shots: VecDeque<Body>,
}

impl Arena {
    fn new(shots: u32) -> Self {
        let body = |id| Body { id, health: 100, ..Body::default() };
        Self { frame: 0, ships: [0, 1].map(body), shots: (0..shots).map(body).collect() }
    }

    fn advance(&mut self, inputs: Vec<(u8, InputStatus)>) {
        self.frame += 1;
        if let Some(oldest) = self.shots.pop_front() {
            let id = oldest.id + self.shots.len() as u32 + 1;
            self.shots.push_back(Body { id, ..self.ships[id as usize % 2].clone() });
        }
        for body in self.ships.iter_mut().chain(&mut self.shots) {
            let angle = f32::from(inputs[body.id as usize % 2].0) + body.id as f32;
            for (axis, push) in [angle.cos(), angle.sin()].into_iter().enumerate() {
                body.velocity[axis] = body.velocity[axis] * 0.98 + push;
                body.position[axis] += body.velocity[axis] / 60.0;
            }
        }
    }

    fn handle(&mut self, requests: Vec<GgrsRequest<Netcode>>) -> Result<()> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, Some(self.clone()), None),
                GgrsRequest::LoadGameState { cell, .. } => *self = cell.load().context("a cell is empty")?,
                GgrsRequest::AdvanceFrame { inputs } => self.advance(inputs),
            }
        }
        Ok(())
    }
}

struct Netcode;

impl ggrs::Config for Netcode {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Arena;
    type Address = usize;
}

/// Each message with its frame.
type Inbox = RefCell<VecDeque<(usize, Message)>>;

/// Delivers each packet a fixed number of frames later.
#[derive(Clone, Default)]
struct Wire {
    player: usize,
    frame: Rc<Cell<usize>>,
    inboxes: Rc<[Inbox; 2]>,
}

impl ggrs::NonBlockingSocket<usize> for Wire {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        self.inboxes[to].borrow_mut().push_back((self.frame.get() + ROLLBACK, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let mut inbox = self.inboxes[self.player].borrow_mut();
        let arrived = std::iter::from_fn(|| inbox.pop_front_if(|(due, _)| *due <= self.frame.get()));
        arrived.map(|(_, message)| (1 - self.player, message)).collect()
    }
}

fn connect(wire: &Wire) -> Result<[P2PSession<Netcode>; 2]> {
    let join = |player: usize| -> Result<_> {
        let session = SessionBuilder::new().with_max_prediction_window(ROLLBACK + 2);
        let session = session.add_player(PlayerType::Local, player)?;
        let session = session.add_player(PlayerType::Remote(1 - player), 1 - player)?;
        Ok(session.start_p2p_session(Wire { player, ..wire.clone() })?)
    };
    let mut sessions = [join(0)?, join(1)?];
    while sessions.iter().any(|session| session.current_state() != SessionState::Running) {
        wire.frame.set(wire.frame.get() + 1);
        sessions.iter_mut().for_each(P2PSession::poll_remote_clients);
    }
    Ok(sessions)
}

fn game(shots: u32) -> Game {
    Game::new("arena", "1", move |_: &(), game| {
        afteraction_ggrs::register(game, 2, Arena::new(shots), Arena::advance);
        game.show_actors("ship", |arena: &Arena, shown| {
            arena.ships.iter().for_each(|ship| shown.add(ActorId::entity(ship.id, 0), ship));
        });
        game.show_actors("shot", |arena: &Arena, shown| {
            arena.shots.iter().for_each(|shot| shown.add(ActorId::entity(shot.id, 1), shot));
        });
    })
}

/// The milliseconds that `record` takes in each frame, with a file and the ring for desyncs.
fn measure(shots: u32, folder: &Path) -> Result<Vec<f64>> {
    let file = folder.join(format!("match-{shots}.aarec"));
    let recorder = SessionRecorder::new(game(shots).start(0)?, folder.join("desync.aarec"))?;
    let mut recorder = recorder.with(Recorder::to_file(&file))?;
    let wire = Wire::default();
    let mut sessions = connect(&wire)?;
    let mut arenas = [Arena::new(shots), Arena::new(shots)];
    let mut added = Vec::new();
    for frame in 0..FRAMES {
        wire.frame.set(wire.frame.get() + 1);
        for (player, (session, arena)) in sessions.iter_mut().zip(&mut arenas).enumerate() {
            session.add_local_input(player, (frame % 250 + 1) as u8)?;
            let requests = session.advance_frame()?;
            let runs =
                requests.iter().filter(|request| matches!(request, GgrsRequest::AdvanceFrame { .. })).count();
            ensure!(
                frame < ROLLBACK || runs == ROLLBACK + 1,
                "frame {frame} ran {runs} frames, against its definition"
            );
            if player == 0 {
                added.push(milliseconds(|| Ok(recorder.record(session, &requests, arena)?))?);
            }
            arena.handle(requests)?;
        }
        // A game spends most of a frame elsewhere, and the workers fall asleep meanwhile.
        std::thread::sleep(Duration::from_millis(3));
    }
    recorder.finish()?;
    let verdict = Replay::new(&game(shots), &Recording::open(file)?).verify()?;
    ensure!(
        verdict.first.is_none() && verdict.incomplete.is_empty(),
        "the recording does not verify: {verdict}"
    );
    Ok(added)
}

pub fn run(folder: &Path) -> Result<Figures> {
    let mut figures = Figures::new();
    for shots in SHOT_COUNTS {
        let added = measure(shots, folder)?;
        let mean = added.iter().sum::<f64>() / added.len() as f64;
        let times =
            [("mean", mean), ("median", percentile(added.clone(), 50)), ("p99", percentile(added, 99))];
        figures.extend(
            times.map(|(name, ms)| (format!("entities_{}_{name}_percent", shots + 2), ms / FRAME_MS * 100.0)),
        );
    }
    Ok(figures)
}
