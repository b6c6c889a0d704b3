//! Gathers the places where the playable surface ends in nothing, and says how to walk into each.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec3};
use pathfinding::directed::bfs::bfs_reach;
use petgraph::unionfind::UnionFind;

use super::plan::Zone;
use super::survey::{DIRECTIONS, Edge, Survey};
use super::sweep::{FAR, Rays, heading};
use super::width::{room_at, widest};

const MAX_CHORD: f32 = 40.0;
const MAX_APPROACHES: usize = 8;
/// Rims in neighbouring columns belong together up to this difference in height.
const SAME_FLOOR: f32 = 1.5;
/// How far past an open edge a bot is sent.
const OVERSHOOT: f32 = 3.0;
/// A sliver has a few inner cells here and there, which are no holes of their own.
const LEAST_LOBE_CELLS: usize = 8;
const THIN: f32 = 0.7;
const MAX_SEARCHED_NODES: usize = 400;

/// One step off the surface.
struct Rim {
    node: usize,
    direction: IVec2,
    /// The first point over nothing, at the node's height.
    at: Vec3,
    /// How far it is from there to the last point over nothing, if a wall or floor comes after.
    chord: Option<f32>,
    ends_at_floor: bool,
}

impl Rim {
    fn along(&self, distance: f32) -> Vec3 {
        self.at + heading(self.direction) * distance
    }
}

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
}

fn measure(survey: &Survey, rays: &Rays<'_>, node: usize, direction: IVec2, edge: Edge) -> Option<Rim> {
    let (Survey { body, grid, nodes, .. }, along) = (survey, heading(direction));
    let at = match edge {
        Edge::Crack(_, distance) => {
            return Some(Rim {
                node,
                direction,
                at: nodes[node].at + along * distance,
                chord: Some(0.0),
                ends_at_floor: true,
            });
        }
        Edge::Vault => nodes[node].at + along * grid.cell,
        Edge::Void(distance) => nodes[node].at + along * distance,
        Edge::Drop(below) if !nodes[below as usize].class.is_inside() => {
            nodes[below as usize].at.with_y(nodes[node].at.y)
        }
        _ => return None,
    };
    let wall = rays.cast(at + Vec3::Y * body.height / 2.0, along, MAX_CHORD).map(|hit| hit.distance);
    let has_floor = |step: &i32| {
        let rise = body.climb() + *step as f32 * grid.cell * 0.6;
        let column = &nodes[survey.in_column(grid.column(at) + direction * *step)];
        column
            .iter()
            .any(|node| node.class.is_inside() && (node.at.y - at.y).abs() <= rise && node.ceiling > at.y)
    };
    let floor = (1..=(wall.unwrap_or(MAX_CHORD) / grid.cell) as i32).find(has_floor);
    let chord = floor.map(|step| (step - 1) as f32 * grid.cell).or(wall);
    Some(Rim { node, direction, at, chord, ends_at_floor: floor.is_some() })
}

/// Rims are one opening if they touch, or face each other across it. A hole is kept apart from an open edge.
fn group(survey: &Survey, rims: Vec<Rim>) -> Vec<Vec<Rim>> {
    let mut by_column: BTreeMap<[i32; 2], Vec<usize>> = BTreeMap::new();
    for (index, rim) in rims.iter().enumerate() {
        by_column.entry(survey.grid.column(rim.at).to_array()).or_default().push(index);
    }
    let mut sets = UnionFind::new(rims.len());
    for (index, rim) in rims.iter().enumerate() {
        let column = survey.grid.column(rim.at);
        let beside = (0..9).map(|at| (column + IVec2::new(at % 3 - 1, at / 3 - 1), SAME_FLOOR));
        let across = rim
            .chord
            .filter(|_| rim.ends_at_floor)
            .map(|chord| (survey.grid.column(rim.along(chord)), SAME_FLOOR + chord));
        for (column, rise) in beside.chain(across) {
            let others = by_column.get(&column.to_array()).into_iter().flatten();
            others
                .filter(|&&other| {
                    (rims[other].at.y - rim.at.y).abs() <= rise
                        && rims[other].chord.is_some() == rim.chord.is_some()
                })
                .for_each(|&other| _ = sets.union(index, other));
        }
    }
    let mut groups: BTreeMap<usize, Vec<Rim>> = BTreeMap::new();
    rims.into_iter()
        .zip(sets.into_labeling())
        .for_each(|(rim, set)| groups.entry(set).or_default().push(rim));
    groups.into_values().collect()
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
    let steps = |rim: &Rim| 0..=(rim.chord.unwrap_or(0.0) / survey.grid.cell + 0.01) as u32;
    let crossed =
        rims.iter().flat_map(|rim| steps(rim).map(|step| rim.along(step as f32 * survey.grid.cell)));
    let by_column: BTreeMap<_, _> =
        crossed.map(|point| (survey.grid.column(point).to_array(), point)).collect();
    let mut cells: Vec<Vec3> = by_column.into_values().collect();
    let middle = cells.iter().sum::<Vec3>() / cells.len() as f32;
    cells.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    cells
}

/// Holes that touch only at a corner or through a narrow neck are separate ones.
fn split_at_necks(survey: &Survey, rims: Vec<Rim>) -> Vec<Vec<Rim>> {
    let column = |point: Vec3| survey.grid.column(point).to_array();
    let all: BTreeSet<[i32; 2]> = cells(survey, &rims).into_iter().map(column).collect();
    let within = |reach: i32, [x, z]: [i32; 2]| {
        (-reach..=reach).flat_map(move |dx| (-reach..=reach).map(move |dz| [x + dx, z + dz]))
    };
    let mut inner: BTreeSet<_> =
        all.iter().copied().filter(|&cell| within(1, cell).all(|other| all.contains(&other))).collect();
    let mut lobes: Vec<Vec<[i32; 2]>> = Vec::new();
    while let Some(&first) = inner.first() {
        let lobe: Vec<_> =
            bfs_reach(first, |&cell| within(2, cell).filter(|other| inner.contains(other))).collect();
        lobe.iter().for_each(|cell| _ = inner.remove(cell));
        lobes.extend((lobe.len() >= LEAST_LOBE_CELLS).then_some(lobe));
    }
    if lobes.len() < 2 {
        return vec![rims];
    }
    let mut parts: BTreeMap<_, Vec<Rim>> = BTreeMap::new();
    for rim in rims {
        let gap = |lobe: &usize| {
            lobes[*lobe].iter().map(|&cell| IVec2::from(cell).distance_squared(column(rim.at).into())).min()
        };
        parts.entry((0..lobes.len()).min_by_key(gap)).or_default().push(rim);
    }
    parts.into_values().collect()
}

fn opening(survey: &Survey, rays: &Rays<'_>, rims: &[Rim]) -> Opening {
    let (cells, is_enclosed) = (cells(survey, rims), rims[0].chord.is_some());
    let nearest_first = |point: Vec3| {
        let mut rims = Vec::from_iter(rims);
        rims.sort_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)));
        rims
    };
    let (central, widest) = (nearest_first(cells[0]), is_enclosed.then(|| widest(survey, rays, &cells)));
    let to_widest = widest
        .into_iter()
        .flat_map(|point| nearest_first(point).into_iter().take(2).map(move |rim| (rim, point)));
    let spread = central.iter().step_by(central.len().div_ceil(MAX_APPROACHES));
    let spread = spread.map(|&rim| (rim, rim.along(rim.chord.map_or(OVERSHOOT, |chord| chord / 2.0))));
    let approaches =
        to_widest.chain(spread).filter_map(|(rim, to)| Some((firm_ground(survey, rim.node)?, to)));
    let [knee, _] = survey.body.knee_and_head();
    // Where the ceiling ends too, a ray has only slipped out through a wall.
    let is_indoors = |rim: &Rim| rays.cast(rim.at + Vec3::Y * knee, Vec3::Y, FAR).is_some();
    let is_seam = |rim: &&&Rim| {
        let is_within = rim.ends_at_floor || survey.nodes[rim.node].ceiling.is_infinite() || is_indoors(rim);
        let is_walled = survey.nodes[rim.node].edges.contains(&Edge::Vault);
        is_enclosed && is_within && !is_walled && rays.is_bottomless(rim.at + Vec3::Y * knee)
    };
    Opening {
        rim: rims.iter().map(|rim| rim.at).collect(),
        approaches: approaches.collect(),
        is_thin: widest.is_some_and(|point| room_at(survey, rays, point) < survey.body.radius * THIN),
        middle: is_enclosed.then(|| cells[0].with_y(central[0].at.y)),
        seam: central.iter().find(is_seam).map(|rim| rim.at),
    }
}

pub(super) fn find(survey: &Survey, rays: &Rays<'_>, exits: &[Zone]) -> Vec<Opening> {
    let steps = survey
        .playable()
        .flat_map(|(index, node)| DIRECTIONS.into_iter().zip(node.edges).map(move |step| (index, step)));
    let rims = steps.filter_map(|(node, (direction, edge))| measure(survey, rays, node, direction, edge));
    let slack = Vec3::splat(survey.grid.cell);
    let rims = rims.filter(|rim| exits.iter().all(|exit| !exit.grown(slack).contains(rim.at))).collect();
    group(survey, rims)
        .into_iter()
        .flat_map(|rims| split_at_necks(survey, rims))
        .map(|rims| opening(survey, rays, &rims))
        .collect()
}
