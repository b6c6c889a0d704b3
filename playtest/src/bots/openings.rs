//! The places where the playable surface ends in mid-air, and how to walk into each.

use std::collections::BTreeMap;

use glam::Vec3;
use pathfinding::directed::bfs::bfs_reach;

use super::lobes::{FineMap, Lobe};
use super::plan::{Plan, Zone};
use super::rays::{FAR, Rays};
use super::rims::Rim;
use super::survey::{DIRECTIONS, Edge, Survey};

const MAX_APPROACHES: usize = 8;
/// How far past an open edge a bot is sent.
const OVERSHOOT: f32 = 3.0;
const MAX_SEARCHED_NODES: usize = 400;

pub(super) struct Opening {
    /// Points along its rim.
    pub rim: Vec<Vec3>,
    /// A node to start from and a point to walk to, the likeliest first.
    pub approaches: Vec<(usize, Vec3)>,
    /// That of a hole. An open edge of the level has none.
    pub middle: Option<Vec3>,
    /// A point of a hole where rays fall right through the level.
    pub seam: Option<Vec3>,
    /// Whether it is nowhere near as wide as a bot.
    pub is_thin: bool,
    /// A box around its rim, if a fall through it ends within the level.
    pub drop: Option<Zone>,
    /// Openings with one number have been told apart by a fine map, however close they lie.
    pub family: usize,
}

/// The nearest node to a rim's that has room and floor all around.
fn firm_ground(survey: &Survey, from: usize) -> Option<usize> {
    let links = |&node: &usize| survey.nodes[node].edges.into_iter().filter_map(Edge::linked);
    let is_firm = |node: &usize| survey.nodes[*node].is_clear && links(node).count() == DIRECTIONS.len();
    let near = || bfs_reach(from, links).take(MAX_SEARCHED_NODES);
    near().find(is_firm).or_else(|| near().find(|&node| survey.nodes[node].is_clear))
}

/// The points over nothing that its chords cross, or for an open edge its rim, the most central first.
fn cells(survey: &Survey, rims: &[Rim]) -> Vec<Vec3> {
    let crossed = rims.iter().flat_map(|rim| rim.crossed(survey.grid.cell));
    let by_column: BTreeMap<_, _> =
        crossed.map(|point| (survey.grid.column(point).to_array(), point)).collect();
    let mut cells: Vec<Vec3> = by_column.into_values().collect();
    let middle = cells.iter().sum::<Vec3>() / cells.len() as f32;
    cells.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    cells
}

/// `lobe` is none for an open edge.
fn opening(
    survey: &Survey,
    rays: &Rays<'_>,
    rims: &[&Rim],
    lobe: Option<&Lobe>,
    middle: Vec3,
    family: usize,
) -> Opening {
    let is_enclosed = rims[0].chord.is_some();
    let nearest_first = |point: Vec3| {
        let mut rims = rims.to_vec();
        rims.sort_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)));
        rims
    };
    let central = nearest_first(middle);
    let spread = || central.iter().copied().step_by(central.len().div_ceil(MAX_APPROACHES));
    let to_widest = lobe.into_iter().flat_map(|lobe| {
        let from_all_sides = spread().skip(1).filter(|_| !lobe.is_thin);
        nearest_first(lobe.widest).into_iter().take(2).chain(from_all_sides).map(|rim| (rim, lobe.widest))
    });
    let straight_on = spread().map(|rim| (rim, rim.along(rim.chord.map_or(OVERSHOOT, |chord| chord / 2.0))));
    let approaches =
        to_widest.chain(straight_on).filter_map(|(rim, to)| Some((firm_ground(survey, rim.node)?, to)));
    let [knee, _] = survey.body.knee_and_head();
    // Where the ceiling ends too, a ray has only slipped out through a wall.
    let is_indoors = |rim: &Rim| rays.cast(rim.at + Vec3::Y * knee, Vec3::Y, FAR).is_some();
    let is_seam = |rim: &&&Rim| {
        let is_within = rim.ends_at_floor || survey.nodes[rim.node].ceiling.is_infinite() || is_indoors(rim);
        let is_walled = survey.nodes[rim.node].edges.contains(&Edge::Vault);
        is_enclosed && is_within && !is_walled && rays.is_bottomless(rim.at + Vec3::Y * knee)
    };
    let drops = rims.iter().filter(|rim| rim.is_drop);
    Opening {
        rim: rims.iter().map(|rim| rim.at).collect(),
        approaches: approaches.collect(),
        is_thin: is_enclosed && lobe.is_none_or(|lobe| lobe.is_thin),
        middle: is_enclosed.then(|| middle.with_y(central[0].at.y)),
        seam: central.iter().find(is_seam).map(|rim| rim.at),
        drop: drops.map(|rim| Zone::around(rim.at)).reduce(Zone::joined),
        family,
    }
}

/// The holes that one group of rims leads into, or the open edge that it is, without the drops that are meant.
pub(super) fn openings(
    survey: &Survey,
    rays: &Rays<'_>,
    plan: &Plan,
    rims: &[Rim],
    family: usize,
) -> Vec<Opening> {
    let cells = cells(survey, rims);
    let all: Vec<&Rim> = rims.iter().collect();
    let map = rims[0].chord.map(|_| FineMap::new(survey, rays, plan.seam(), rims, &cells));
    // A hole is meant as a whole or not at all, so that a box around one never reaches its neighbour.
    let unless_meant = |mut own: Vec<&Rim>, lobe: Option<&Lobe>| {
        let middle = lobe.map_or(cells[0], |lobe| lobe.middle);
        let is_marked = |point: Vec3| survey.is_in_any(&plan.drops, point);
        if is_marked(middle) || own.iter().filter(|rim| rim.is_drop).all(|rim| is_marked(rim.at)) {
            own.retain(|rim| !rim.is_drop);
        }
        (!own.is_empty()).then(|| opening(survey, rays, &own, lobe, middle, family))
    };
    let Some(map) = map.filter(|map| !map.lobes.is_empty()) else {
        return Vec::from_iter(unless_meant(all, None));
    };
    let of_lobe = |(index, lobe): (usize, &Lobe)| {
        let own: Vec<&Rim> = rims.iter().filter(|rim| map.lobe_at(rim.at) == Some(index)).collect();
        unless_meant(if own.is_empty() { all.clone() } else { own }, Some(lobe))
    };
    map.lobes.iter().enumerate().filter_map(of_lobe).collect()
}
