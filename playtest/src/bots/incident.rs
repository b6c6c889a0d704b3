//! Something that has gone wrong for one bot.

use std::sync::Arc;

use afteraction_format::Crash;
use glam::Vec3;

use super::bot::{Bot, Script};
use super::plan::Zone;
use super::survey::{Tile, tile_of};
use crate::signature::Signature;

#[derive(Clone)]
pub(super) enum Trouble {
    Crash(Crash),
    Hole,
    /// A hole over another floor, this many metres down, with a box around it.
    Drop(f32, Option<Zone>),
    OutOfBounds,
    Stuck,
    Unreachable {
        goal: String,
        short_by: f32,
    },
    Seam,
}

impl Trouble {
    pub fn is_fall(&self) -> bool {
        matches!(self, Self::Hole | Self::Drop(..) | Self::OutOfBounds)
    }
}

#[derive(Clone)]
pub(super) struct Incident {
    pub trouble: Trouble,
    pub position: Vec3,
    pub script: Script,
    /// The whole batch, in case the bot does not fare the same alone.
    pub company: Arc<[Script]>,
    /// When it was over, and where the bot then was.
    pub end: (u64, Vec3),
    /// The last point of the surface that the bot was over, and the tick.
    pub surface: (Vec3, u64),
    /// Points of its way from there on.
    pub flight: Vec<Vec3>,
}

impl Incident {
    pub fn new(trouble: Trouble, position: Vec3, bot: &Bot, tick: u64) -> Self {
        let (script, company) = (bot.script.clone(), Arc::default());
        Self {
            trouble,
            position,
            script,
            company,
            end: (tick, bot.position),
            surface: bot.surface,
            flight: bot.flight.clone(),
        }
    }

    /// Its place in a report.
    pub fn order(&self) -> (u8, Tile) {
        (self.rank_and_kind().0, tile_of(self.position))
    }

    /// The gravest first.
    pub fn rank_and_kind(&self) -> (u8, &'static str) {
        match &self.trouble {
            Trouble::Crash(crash) if Signature::of(crash).is_invariant() => (1, "invariant"),
            Trouble::Crash(_) => (0, "panic"),
            Trouble::Hole | Trouble::Drop(..) => (2, "hole"),
            Trouble::OutOfBounds => (3, "out_of_bounds"),
            Trouble::Stuck => (4, "stuck"),
            Trouble::Unreachable { .. } => (5, "unreachable"),
            Trouble::Seam => (6, "seam"),
        }
    }
}
