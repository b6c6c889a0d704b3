//! Gathers the places where the playable surface ends in nothing, and says how to walk into each.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};
use pathfinding::directed::bfs::bfs_reach;
use petgraph::unionfind::UnionFind;

use super::plan::Zone;
use super::survey::{DIRECTIONS, Edge, Survey};
use super::sweep::{Rays, heading};

const MAX_CHORD: f32 = 40.0;
const MAX_APPROACHES: usize = 8;
/// Rims in neighbouring columns belong together up to this difference in height.
const SAME_FLOOR: f32 = 1.5;
/// How far past an open edge a bot is sent.
const OVERSHOOT: f32 = 3.0;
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
    /// False for an open edge of the level.
    pub is_enclosed: bool,
    /// A point where rays fall right through between two floors.
    pub seam: Option<Vec3>,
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

/// Rims are one opening if they touch, or face each other across it.
fn group(survey: &Survey, rims: Vec<Rim>) -> Vec<Vec<Rim>> {
    let mut by_column: BTreeMap<[i32; 2], Vec<usize>> = BTreeMap::new();
    for (index, rim) in rims.iter().enumerate() {
        by_column.entry(survey.grid.column(rim.at).to_array()).or_default().push(index);
    }
    let mut sets = UnionFind::new(rims.len());
    for (index, rim) in rims.iter().enumerate() {
        let column = survey.grid.column(rim.at);
        let around = (0..9).map(|at| (column + IVec2::new(at % 3 - 1, at / 3 - 1), SAME_FLOOR));
        let across = rim
            .chord
            .filter(|_| rim.ends_at_floor)
            .map(|chord| (survey.grid.column(rim.along(chord)), SAME_FLOOR + chord));
        for (column, rise) in around.chain(across) {
            let others = by_column.get(&column.to_array()).into_iter().flatten();
            others
                .filter(|&&other| (rims[other].at.y - rim.at.y).abs() <= rise)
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

fn opening(survey: &Survey, rays: &Rays<'_>, rims: &[Rim]) -> Opening {
    let is_enclosed = 2 * rims.iter().filter(|rim| rim.chord.is_some()).count() > rims.len();
    let target = |rim: &Rim| rim.along(rim.chord.map_or(OVERSHOOT, |chord| chord / 2.0));
    let weight =
        |rim: &Rim| if is_enclosed { rim.chord.map_or(0.0, |chord| chord + survey.grid.cell) } else { 1.0 };
    let middle =
        rims.iter().map(|rim| target(rim) * weight(rim)).sum::<Vec3>() / rims.iter().map(weight).sum::<f32>();
    let mut central: Vec<&Rim> = rims.iter().collect();
    central.sort_by(|a, b| target(a).distance(middle).total_cmp(&target(b).distance(middle)));

    let to_middle = is_enclosed.then(|| (central[0], middle));
    let spread =
        central.iter().step_by(central.len().div_ceil(MAX_APPROACHES)).map(|&rim| (rim, target(rim)));
    let approaches = to_middle
        .into_iter()
        .chain(spread)
        .filter_map(|(rim, to)| Some((firm_ground(survey, rim.node)?, to)));
    let [knee, _] = survey.body.knee_and_head();
    let is_seam = |rim: &&&Rim| {
        let is_narrow = rim.chord.is_some_and(|chord| chord < 2.0 * survey.body.radius);
        is_enclosed && is_narrow && rim.ends_at_floor && rays.is_bottomless(rim.at + Vec3::Y * knee)
    };
    Opening {
        rim: rims.iter().map(|rim| rim.at).collect(),
        approaches: approaches.collect(),
        is_enclosed,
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
    group(survey, rims).iter().map(|rims| opening(survey, rays, rims)).collect()
}
