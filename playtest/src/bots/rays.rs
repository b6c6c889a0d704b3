//! Rays through the level, which are all that bots know of its shape.

use afteraction_core::State;
use glam::{IVec2, Vec3};

use super::adapter::{BotAdapter, RayHit};
use super::plan::Zone;

/// A ray starts this far past the surface that the last one met.
const SKIN: f32 = 2e-3;
const MAX_SURFACES: usize = 256;
pub(super) const FAR: f32 = 1e5;

pub(super) struct Rays<'a> {
    pub adapter: &'a dyn BotAdapter,
    pub state: &'a State,
    /// What lies outside these boxes is not seen.
    pub within: &'a [Zone],
}

impl Rays<'_> {
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<RayHit> {
        let hit = self.adapter.cast_ray(self.state, origin.into(), direction.into(), reach)?;
        self.within.iter().any(|zone| zone.contains(origin + direction * hit.distance)).then_some(hit)
    }

    /// Each surface beneath a point, from the top down, with its normal.
    pub fn surfaces(&self, mut from: Vec3) -> impl Iterator<Item = (Vec3, Vec3)> {
        let next = move || {
            let hit = self.cast(from, Vec3::NEG_Y, FAR)?;
            let at = from - Vec3::Y * hit.distance;
            from = at - Vec3::Y * SKIN.max(at.y.abs() * 1e-6);
            Some((at, hit.normal.into()))
        };
        std::iter::from_fn(next).take(MAX_SURFACES)
    }

    /// Whether nothing is within reach beneath a point. Two rays must agree, since one can slip between triangles that do meet.
    pub fn is_open(&self, origin: Vec3, reach: f32) -> bool {
        let origins = [origin, origin + Vec3::new(SKIN, 0.0, SKIN * 0.6)];
        origins.iter().all(|&at| self.cast(at, Vec3::NEG_Y, reach).is_none())
    }

    pub fn is_bottomless(&self, origin: Vec3) -> bool {
        self.is_open(origin, FAR)
    }
}

pub(super) fn heading(direction: IVec2) -> Vec3 {
    Vec3::new(direction.x as f32, 0.0, direction.y as f32)
}
