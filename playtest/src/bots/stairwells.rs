//! Tells a stairwell from a hole: the ground beneath it rises, without a break, up to the floor that it is in.

use std::collections::VecDeque;

use glam::{IVec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rays::{FAR, Rays, heading};
use super::survey::{DIRECTIONS, Survey};

/// How much of what lies beneath an opening is searched for a way up.
const MAX_COLUMNS: usize = 50_000;

pub(super) struct Stairwells<'a> {
    survey: &'a Survey,
    rays: &'a Rays<'a>,
    /// By column, and by the metre of the floor above.
    known: FxHashMap<(IVec2, i32), bool>,
}

impl<'a> Stairwells<'a> {
    pub fn new(survey: &'a Survey, rays: &'a Rays<'a>) -> Self {
        Self { survey, rays, known: FxHashMap::default() }
    }

    /// Whether the ground under a point, far below a floor at `level`, leads up to that. Only what is not under that floor counts.
    pub fn leads_up(&mut self, point: Vec3, level: f32) -> bool {
        let Survey { body, grid, .. } = self.survey;
        let eye = |column: IVec2| grid.point(column, level + body.height / 2.0);
        let ground = |column: IVec2| {
            Some((column, eye(column).y - self.rays.cast(eye(column), Vec3::NEG_Y, FAR)?.distance))
        };
        let key = |column: IVec2| (column, level.round() as i32);

        let start = ground(grid.column(point)).filter(|(_, height)| *height < level - body.climb());
        let mut seen: FxHashSet<IVec2> = start.iter().map(|(column, _)| *column).collect();
        let mut queue = VecDeque::from_iter(start);
        let mut answer = None;
        while answer.is_none()
            && seen.len() < MAX_COLUMNS
            && let Some((column, height)) = queue.pop_front()
        {
            answer = self
                .known
                .get(&key(column))
                .copied()
                .or((height >= level - body.step_height).then_some(true));
            let unwalled = DIRECTIONS
                .into_iter()
                .filter(|&way| self.rays.cast(eye(column), heading(way), grid.cell).is_none());
            let onward = unwalled.filter_map(|way| ground(column + way));
            queue.extend(onward.filter(|(next, its_height)| {
                (its_height - height).abs() <= body.climb() && seen.insert(*next)
            }));
        }
        let leads_up = answer.unwrap_or(false);
        self.known.extend(seen.into_iter().map(|column| (key(column), leads_up)));
        leads_up
    }
}
