//! Finds the avatars near a place, in time that depends on how dense they are and not on how many.

use std::ops::Range;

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

    /// The cells that a circle may touch, a row at a time.
    fn rows(&self, radius: f32, of: Vec2) -> impl Iterator<Item = Range<usize>> + use<> {
        let ([left, top], [right, bottom], across) =
            (self.cell(of - radius), self.cell(of + radius), self.across);
        (top..=bottom).map(move |y| y * across + left..y * across + right + 1)
    }
}

fn is_within(radius: f32, a: Vec2, b: Vec2) -> bool {
    a.distance_squared(b) <= radius * radius
}

pub fn within(state: &State, radius: f32, of: Vec2) -> impl Iterator<Item = (ActorId, &Avatar)> {
    let grid = state.get::<Grid>();
    let near = grid.rows(radius, of).flat_map(|row| &grid.cells[row]).flatten();
    near.filter_map(|&id| Some((id, state.actor::<Avatar>(id)?)))
        .filter(move |(_, it)| is_within(radius, it.pos, of))
}

/// All avatars in one list by cell, for asking of every place at once without leaving the cache.
pub struct Census<'s> {
    grid: &'s Grid,
    pub avatars: Vec<(Vec2, ActorId, &'s Avatar)>,
    /// Where each cell's begin, and the last one's end.
    starts: Vec<usize>,
}

impl<'s> Census<'s> {
    pub fn new(state: &'s State) -> Self {
        let (grid, mut avatars, mut starts) = (state.get::<Grid>(), Vec::new(), vec![0]);
        for cell in &grid.cells {
            avatars.extend(cell.iter().filter_map(|&id| state.actor(id).map(|it: &Avatar| (it.pos, id, it))));
            starts.push(avatars.len());
        }
        Self { grid, avatars, starts }
    }

    pub fn within(&self, radius: f32, of: Vec2) -> impl Iterator<Item = &Avatar> {
        let near = self
            .grid
            .rows(radius, of)
            .flat_map(|row| &self.avatars[self.starts[row.start]..self.starts[row.end]]);
        near.filter(move |(pos, ..)| is_within(radius, *pos, of)).map(|&(.., avatar)| avatar)
    }
}
