//! Finds where in its bounds a level really is.
//!
//! Exports have stray triangles, far from the rest. One of them must neither be played on, nor catch a bot that falls,
//! nor spread the survey over kilometres of nothing. So a coarse grid of rays first gathers the surfaces into parts.

use std::collections::BTreeMap;

use glam::{IVec2, IVec3, Vec3};
use petgraph::unionfind::UnionFind;

use super::adapter::{Body, BotAdapter};
use super::plan::{Plan, Zone};
use super::rays::{Rays, heading};
use super::survey::{DIRECTIONS, Grid};
use crate::error::Result;
use crate::runner::RunnerPool;

/// Surfaces in cubes of this side that touch are one part, and a part's box reaches as far past them.
const BLOCK: f32 = 16.0;
const MAX_RAYS: f32 = 2e6;
/// In body radii, and well under the least floor that is played on.
const FINE_SPACING: f32 = 3.0;
const SURE_SPACING: f32 = 8.0;
/// Rays further apart could miss a whole room.
const MAX_SPACING: f32 = 8.0;
/// A part without walls is a scrap if the largest is this many times as large.
const SCRAP: u32 = 10;

/// Where a level is.
pub(super) struct Extent {
    /// No two lie over each other.
    pub parts: Vec<Zone>,
    /// Whether they are its whole bounds.
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
struct Patch {
    zone: Zone,
    hits: u32,
    has_wall: bool,
    /// None unless all its surfaces face one way.
    normal: Option<Vec3>,
}

impl Patch {
    fn joined(self, other: Self) -> Self {
        let is_parallel = |normal: &Vec3| other.normal.is_some_and(|other| other.dot(*normal).abs() > 0.9999);
        Self {
            zone: self.zone.joined(other.zone),
            hits: self.hits + other.hits,
            has_wall: self.has_wall || other.has_wall,
            normal: self.normal.filter(is_parallel),
        }
    }
}

fn add<Key: Ord>(patches: &mut BTreeMap<Key, Patch>, key: Key, patch: Patch) {
    patches.entry(key).and_modify(|known| *known = known.joined(patch)).or_insert(patch);
}

type Blocks = BTreeMap<[i32; 3], Patch>;

/// `tops` are where its rays start.
fn scan_row(rays: &Rays<'_>, body: &Body, spacing: f32, tops: impl Iterator<Item = Vec3>) -> Blocks {
    let [knee, _] = body.knee_and_head();
    let mut blocks = Blocks::new();
    for (at, normal) in tops.flat_map(|top| rays.surfaces(top)) {
        let mut beside =
            DIRECTIONS.iter().filter_map(|&way| rays.cast(at + Vec3::Y * knee, heading(way), spacing));
        let has_wall = body.can_stand_on(normal) && beside.any(|hit| !body.can_stand_on(hit.normal.into()));
        let patch = Patch { zone: Zone::around(at), hits: 1, has_wall, normal: Some(normal) };
        add(&mut blocks, (at / BLOCK).floor().as_ivec3().to_array(), patch);
    }
    blocks
}

fn parts_of(blocks: &Blocks) -> Vec<Patch> {
    let places: Vec<[i32; 3]> = blocks.keys().copied().collect();
    let mut sets = UnionFind::new(places.len());
    for (index, &place) in places.iter().enumerate() {
        let around = (0..27).map(|at| IVec3::from(place) + IVec3::new(at % 3, at / 3 % 3, at / 9) - 1);
        for other in around.filter_map(|place| places.binary_search(&place.to_array()).ok()) {
            sets.union(index, other);
        }
    }
    let mut parts = BTreeMap::new();
    blocks.values().zip(sets.into_labeling()).for_each(|(&patch, set)| add(&mut parts, set, patch));
    parts.into_values().collect()
}

/// The boxes of the parts that are no strays. One without walls is a stray if it is a scrap, or a single plane.
fn without_strays(parts: &[Patch], plan: &Plan) -> Vec<Zone> {
    let most = parts.iter().map(|part| part.hits).max().unwrap_or(0);
    let has_walls = parts.iter().any(|part| part.has_wall);
    let named = || plan.start.iter().chain(plan.goals.iter().map(|goal| &goal.at));
    let reach = |part: &Patch| part.zone.grown(Vec3::splat(BLOCK));
    let is_stray = |part: &Patch| {
        let is_slight = SCRAP * part.hits < most || has_walls && part.normal.is_some();
        !part.has_wall && is_slight && named().all(|point| !reach(part).contains(point.0))
    };
    parts.iter().filter(|part| !is_stray(part)).map(reach).collect()
}

/// Parts that lie over each other get one box, since a bot may fall from one to the other.
fn stacked(mut zones: Vec<Zone>) -> Vec<Zone> {
    let mut apart: Vec<Zone> = Vec::new();
    while let Some(zone) = zones.pop() {
        match apart.iter().position(|other| zone.within(*other).ground().min_element() > 0.0) {
            Some(other) => zones.push(zone.joined(apart.remove(other))),
            None => apart.push(zone),
        }
    }
    apart
}

impl Extent {
    /// A plan's boxes say themselves where to look.
    pub fn find(
        pool: &RunnerPool<'_>,
        adapter: &dyn BotAdapter,
        body: &Body,
        bounds: Zone,
        plan: &Plan,
    ) -> Result<Self> {
        let whole = Self { parts: vec![bounds], is_whole: true };
        let spacing = (FINE_SPACING * body.radius).max((bounds.ground().element_product() / MAX_RAYS).sqrt());
        if !plan.areas.is_empty()
            || spacing > MAX_SPACING
            || (bounds.max - bounds.min).max_element() < 2.0 * BLOCK
        {
            return Ok(whole);
        }
        if spacing > SURE_SPACING * body.radius {
            tracing::warn!(
                "in bounds so wide, a part of the level under {spacing:.1} m across may be missed; give the plan boxes"
            );
        }
        let grid = Grid { cell: spacing };
        let (low, high) = (grid.column(bounds.min), grid.column(bounds.max));
        let rows = pool.map((high.y - low.y + 1) as usize, |runner, row| {
            let tops = (low.x..=high.x).map(|x| grid.point(IVec2::new(x, low.y + row as i32), bounds.max.y));
            Ok(scan_row(&Rays { adapter, state: &runner.bus, within: &whole.parts }, body, spacing, tops))
        })?;
        let mut blocks = Blocks::new();
        rows.into_iter().flatten().for_each(|(place, patch)| add(&mut blocks, place, patch));
        let zones = stacked(without_strays(&parts_of(&blocks), plan));
        let parts: Vec<Zone> = zones.into_iter().map(|zone| zone.within(bounds)).collect();
        Ok(if parts.is_empty() { whole } else { Self { is_whole: parts == whole.parts, parts } })
    }
}
