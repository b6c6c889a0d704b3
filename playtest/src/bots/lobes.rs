//! Maps an opening far more finely than the survey does, to tell its holes apart and to find where each is widest.

use std::collections::VecDeque;

use glam::{IVec2, Vec3};
use pathfinding::directed::bfs::bfs_reach;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rays::Rays;
use super::rims::{Rim, above_slope};
use super::survey::{DIRECTIONS, Grid, Survey, around};

const MAX_SAMPLES: f32 = 2e5;
/// How steeply the ground may fall away across a hole.
const STEEPEST: f32 = 2.0;
/// In body radii. Where a point has less room than the first, a hole ends. It is one only if some point has the second.
const NECK: f32 = 0.7;
const PASSABLE: f32 = 0.85;
/// In body radii. More room than this makes no fall surer.
const AMPLE: f32 = 2.0;

/// A stretch of an opening that is wide enough for a bot, or else its widest.
pub(super) struct Lobe {
    pub middle: Vec3,
    pub widest: Vec3,
    /// Whether it is nowhere near as wide as a bot.
    pub is_thin: bool,
}

struct Sample {
    /// That of the nearest rim.
    height: f32,
    /// The nearest sample that has a floor, or is behind a wall.
    nearest_solid: Option<IVec2>,
    lobe: Option<usize>,
}

/// The points of an opening that have nothing beneath them.
pub(super) struct FineMap {
    grid: Grid,
    samples: FxHashMap<IVec2, Sample>,
    /// As they were found, so that nothing depends on the map's order.
    order: Vec<IVec2>,
    pub lobes: Vec<Lobe>,
}

/// Whether a point has no floor, level or sloping on from a rim, and no wall between it and the last one.
fn is_open(survey: &Survey, rays: &Rays<'_>, rim: &Rim, last: Vec3, point: Vec3) -> bool {
    let body = &survey.body;
    let off_rim = point.distance(rim.at);
    let top = above_slope(body, point.y, survey.nodes[rim.node].ceiling, off_rim);
    // What a drop lands on is not its far side.
    let bottom = point.y - body.climb() - if rim.is_drop { 0.0 } else { STEEPEST * off_rim };
    let (way, stride) = (point - last).normalize_and_length();
    rays.is_open(point.with_y(top), top - bottom)
        && (stride == 0.0 || rays.cast(last + Vec3::Y * body.height / 2.0, way, stride).is_none())
}

impl FineMap {
    /// `cells` are all that the survey has seen of the opening.
    pub fn new(survey: &Survey, rays: &Rays<'_>, seam: f32, rims: &[Rim], cells: &[Vec3]) -> Self {
        let columns: FxHashSet<IVec2> =
            cells.iter().flat_map(|&cell| around(survey.grid.column(cell))).collect();
        let coarsest = survey.grid.cell * (columns.len() as f32 / MAX_SAMPLES).sqrt();
        let grid = Grid { cell: (0.8 * seam).min(survey.body.radius / 4.0).max(coarsest) };
        let mut map = Self { grid, samples: FxHashMap::default(), order: Vec::new(), lobes: Vec::new() };
        map.flood(survey, rays, &columns, rims.iter().map(|rim| (rim.at, rim)));
        // A hole among others may have no rim. It is like them, unless a chord has slipped past the far side.
        let crossed = rims.iter().flat_map(|rim| rim.crossed(survey.grid.cell).map(move |at| (at, rim)));
        map.flood(survey, rays, &columns, crossed.filter(|(at, rim)| rim.is_drop || rays.is_bottomless(*at)));
        map.measure();
        map.find_lobes(survey.body.radius);
        map
    }

    fn point(&self, place: IVec2) -> Vec3 {
        self.grid.point(place, self.samples[&place].height)
    }

    /// Each seed comes with the rim that it lies off.
    fn flood<'r>(
        &mut self,
        survey: &Survey,
        rays: &Rays<'_>,
        columns: &FxHashSet<IVec2>,
        seeds: impl Iterator<Item = (Vec3, &'r Rim)>,
    ) {
        let mut queue: VecDeque<_> = seeds.map(|(seed, rim)| (self.grid.column(seed), seed, rim)).collect();
        while let Some((place, from, rim)) = queue.pop_front() {
            let point = self.grid.point(place, from.y);
            let is_new = !self.samples.contains_key(&place) && columns.contains(&survey.grid.column(point));
            if is_new && is_open(survey, rays, rim, from, point) {
                self.samples.insert(place, Sample { height: from.y, nearest_solid: None, lobe: None });
                self.order.push(place);
                queue.extend(DIRECTIONS.map(|direction| (place + direction, point, rim)));
            }
        }
    }

    /// Each sample passes its nearest solid on to its neighbours.
    fn measure(&mut self) {
        let beside = self.order.iter().flat_map(|&place| around(place).map(move |other| (place, other)));
        let mut queue: VecDeque<_> = beside.filter(|(_, other)| !self.samples.contains_key(other)).collect();
        while let Some((place, solid)) = queue.pop_front() {
            let Some(sample) = self.samples.get_mut(&place) else { continue };
            if sample
                .nearest_solid
                .is_none_or(|known| place.distance_squared(solid) < place.distance_squared(known))
            {
                sample.nearest_solid = Some(solid);
                queue.extend(around(place).map(|other| (other, solid)));
            }
        }
    }

    /// How far a sample is from the nearest floor or wall, which lies between it and the solid sample.
    fn room(&self, place: IVec2) -> f32 {
        let solid = self.samples.get(&place).and_then(|sample| sample.nearest_solid);
        solid.map_or(0.0, |solid| ((place - solid).as_vec2().length() - 0.5) * self.grid.cell)
    }

    fn lobe(&self, places: &[IVec2], radius: f32) -> Option<Lobe> {
        let first = self.point(*places.first()?);
        let mean =
            first + places.iter().map(|&place| self.point(place) - first).sum::<Vec3>() / places.len() as f32;
        let off_middle = |place: &IVec2| self.point(*place).distance_squared(mean);
        let room = |place: &IVec2| self.room(*place).min(AMPLE * radius);
        let middle = places.iter().min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))?;
        let widest = places
            .iter()
            .min_by(|a, b| room(b).total_cmp(&room(a)).then(off_middle(a).total_cmp(&off_middle(b))))?;
        Some(Lobe {
            middle: self.point(*middle),
            widest: self.point(*widest),
            is_thin: room(widest) < NECK * radius,
        })
    }

    fn find_lobes(&mut self, radius: f32) {
        let is_wide = |place: &IVec2| self.room(*place) >= NECK * radius;
        let mut seen = FxHashSet::default();
        let mut stretches: Vec<Vec<IVec2>> = Vec::new();
        for &first in self.order.iter().filter(|place| is_wide(place)) {
            if !seen.contains(&first) {
                let stretch: Vec<IVec2> = bfs_reach(first, |&place| around(place).filter(is_wide)).collect();
                seen.extend(stretch.iter().copied());
                stretches.push(stretch);
            }
        }
        stretches.retain(|stretch| stretch.iter().any(|&place| self.room(place) >= PASSABLE * radius));
        if stretches.is_empty() {
            stretches.push(self.order.clone());
        }
        self.lobes = stretches.iter().filter_map(|stretch| self.lobe(stretch, radius)).collect();

        let numbered = stretches.iter().enumerate();
        let mut queue: VecDeque<_> =
            numbered.flat_map(|(lobe, places)| places.iter().map(move |&place| (place, lobe))).collect();
        while let Some((place, lobe)) = queue.pop_front() {
            if let Some(sample) = self.samples.get_mut(&place).filter(|sample| sample.lobe.is_none()) {
                sample.lobe = Some(lobe);
                queue.extend(DIRECTIONS.map(|direction| (place + direction, lobe)));
            }
        }
    }

    /// The lobe that a point opens into, or else the nearest.
    pub fn lobe_at(&self, point: Vec3) -> Option<usize> {
        let distance = |lobe: &usize| self.lobes[*lobe].middle.distance_squared(point);
        let own = self.samples.get(&self.grid.column(point)).and_then(|sample| sample.lobe);
        own.or_else(|| (0..self.lobes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))))
    }
}
