//! What pictures of a comparison need, in a fixed number of stretches of time.

use std::ops::Range;

use afteraction_capture::{Joint, Skeleton};
use glam::Vec3;

const MAX_STRETCHES: u64 = 120;

/// A joint's largest visible errors in a stretch.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub local: f32,
    pub model: f32,
    pub is_at_fault: bool,
}

#[derive(Clone, Default)]
pub(super) struct Stretch {
    pub cells: Vec<Cell>,
    /// Its worst frame: whether that fails, how much it shows, and its tick.
    pub worst: Option<(bool, f32, u64)>,
    /// The joints of that frame in model space, for the reference and the actual pose.
    pub positions: [Vec<Vec3>; 2],
}

#[derive(Clone, Default)]
pub(super) struct Timeline {
    ticks: Range<u64>,
    pub stretches: Vec<Stretch>,
    pub skeletons: Vec<Skeleton>,
    /// Both poses of the worst frame of all.
    pub worst_poses: [Vec<Joint>; 2],
}

impl Timeline {
    pub fn new(ticks: Range<u64>, joints: usize, skeletons: [&Skeleton; 2]) -> Self {
        let count = ticks.end.saturating_sub(ticks.start).min(MAX_STRETCHES) as usize;
        let stretches = vec![Stretch { cells: vec![Cell::default(); joints], ..Stretch::default() }; count];
        Self { ticks, stretches, skeletons: skeletons.map(Skeleton::clone).into(), ..Self::default() }
    }

    pub fn index_of(&self, tick: u64) -> usize {
        let scaled = u128::from(tick - self.ticks.start) * self.stretches.len() as u128;
        (scaled / u128::from(self.ticks.end - self.ticks.start)) as usize
    }
}

impl std::fmt::Debug for Timeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Timeline").finish_non_exhaustive()
    }
}
