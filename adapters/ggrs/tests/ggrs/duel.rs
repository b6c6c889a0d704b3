//! A small rollback game: each player has a ship, which drops mines.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use afteraction::prelude::*;
use ggrs::{Frame, GgrsRequest, InputStatus};
use serde::{Deserialize, Serialize};

pub const DROP: u8 = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ship {
    pub x: i32,
    pub fuel: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duel {
    pub frame: Frame,
    pub ships: Vec<Ship>,
    pub mines: BTreeMap<u32, i32>,
}

pub struct Netcode;

impl ggrs::Config for Netcode {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Duel;
    type Address = SocketAddr;
}

impl Duel {
    pub fn new(players: usize) -> Self {
        Self { frame: 0, ships: vec![Ship { x: 0, fuel: 9000 }; players], mines: BTreeMap::new() }
    }

    pub fn advance(&mut self, inputs: Vec<(u8, InputStatus)>) {
        self.frame += 1;
        for (player, (ship, (input, status))) in (0..).zip(self.ships.iter_mut().zip(inputs)) {
            assert_ne!(input, 255, "the engine blew up");
            ship.x += if status == InputStatus::Disconnected { -100 } else { i32::from(input % DROP) };
            ship.fuel -= 1;
            if input >= DROP {
                self.mines.insert(self.frame as u32 * 4 + player, ship.x);
            }
        }
        self.mines.retain(|id, _| id / 4 + 10 > self.frame as u32);
    }

    /// `history` gets the last version of the state at each frame.
    pub fn handle(&mut self, requests: Vec<GgrsRequest<Netcode>>, history: &mut BTreeMap<Frame, Duel>) {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(
                        frame,
                        Some(self.clone()),
                        Some(afteraction::fingerprint(self).unwrap().into()),
                    );
                }
                GgrsRequest::LoadGameState { cell, .. } => *self = cell.load().unwrap(),
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.advance(inputs);
                    history.insert(self.frame, self.clone());
                }
            }
        }
    }
}

pub fn show(game: &mut Builder) {
    game.show_actors("vessel", |duel: &Duel, shown| shown.add_list(0, &duel.ships));
    game.show_actors("mine", |duel: &Duel, shown| {
        duel.mines.iter().for_each(|(&id, x)| shown.add(ActorId::entity(id, 1), x))
    });
}

pub fn game() -> Game {
    Game::new("duel", "1", |_: &(), game| {
        show(afteraction_ggrs::register(game, 2, Duel::new(2), Duel::advance))
    })
}

/// It changes often, so that predictions fail.
pub fn input_of(player: usize, frame: Frame) -> u8 {
    ((frame / (9 - 2 * player as i32)) * 5 % 8) as u8
}

pub fn assert_verifies(game: &Game, recording: &Recording) {
    let verdict = Replay::new(game, recording).verify().unwrap();
    assert!(verdict.first.is_none() && verdict.incomplete.is_empty(), "{verdict}");
    assert_eq!(verdict.ticks_checked, recording.end() - recording.start());
}

/// Seeks backwards to each tick, and holds the state against the game's own.
pub fn assert_is_history(game: &Game, recording: &Recording, history: &BTreeMap<Frame, Duel>) {
    let mut player = Replay::new(game, recording).player().unwrap();
    for tick in (1..=recording.end()).rev() {
        player.seek(tick).unwrap();
        assert_eq!(player.bus().get::<Duel>(), &history[&(tick as Frame)]);
    }
}
