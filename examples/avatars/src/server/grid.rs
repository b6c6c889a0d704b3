//! Finds the avatars near a place, in time that depends on how dense they are and not on how many.

use afteraction::{ActorId, State};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Avatar;
use crate::Setup;

const CELL: f32 = 20.0;

#[derive(Serialize, Deserialize)]
pub struct Grid {
    across: usize,
    cells: Vec<Vec<ActorId>>,
}

impl Grid {
    pub fn new(setup: &Setup) -> Self {
        let across = (setup.side / CELL) as usize + 1;
        Self { across, cells: vec![Vec::new(); across * across] }
    }

    fn cell(&self, pos: Vec2) -> [usize; 2] {
        (pos / CELL).to_array().map(|along| (along as usize).min(self.across - 1))
    }

    /// An avatar comes from nowhere when it enters, and goes nowhere when it leaves.
    pub fn shift(&mut self, avatar: ActorId, from: Option<Vec2>, to: Option<Vec2>) {
        let [from, to] =
            [from, to].map(|pos| pos.map(|pos| self.cell(pos)).map(|[x, y]| y * self.across + x));
        if from != to {
            from.into_iter().for_each(|cell| self.cells[cell].retain(|&known| known != avatar));
            to.into_iter().for_each(|cell| self.cells[cell].push(avatar));
        }
    }
}

pub fn within(state: &State, radius: f32, of: Vec2) -> impl Iterator<Item = (ActorId, &Avatar)> {
    let grid = state.get::<Grid>();
    let ([left, top], [right, bottom]) = (grid.cell(of - radius), grid.cell(of + radius));
    let near = (top..=bottom).flat_map(move |y| &grid.cells[y * grid.across..][left..=right]).flatten();
    near.filter_map(|&id| Some((id, state.actor::<Avatar>(id)?)))
        .filter(move |(_, it)| it.pos.distance(of) <= radius)
}
