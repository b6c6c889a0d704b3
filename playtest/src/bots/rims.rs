//! Finds the steps that lead off the playable surface, and groups those that lead into one opening.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::adapter::Body;
use super::plan::Plan;
use super::rays::{FAR, Rays, heading};
use super::stairwells::Stairwells;
use super::survey::{DIRECTIONS, Edge, Survey, around};

const MAX_CHORD: f32 = 40.0;
/// The widest hole in a slope whose far side is looked for above the rim.
const SLOPE_REACH: f32 = 6.0;
/// Rims in neighbouring columns belong together up to this difference in height.
const SAME_FLOOR: f32 = 1.5;

/// One step off the surface.
pub(super) struct Rim {
    pub node: usize,
    direction: IVec2,
    /// The first point over nothing, at the node's height.
    pub at: Vec3,
    /// How far it is from there to the last point over nothing, if a wall or floor comes after.
    pub chord: Option<f32>,
    pub ends_at_floor: bool,
    /// Whether the fall ends within the level.
    pub is_drop: bool,
}

impl Rim {
    pub fn along(&self, distance: f32) -> Vec3 {
        self.at + heading(self.direction) * distance
    }

    /// A point in each cell of its chord.
    pub fn crossed(&self, cell: f32) -> impl Iterator<Item = Vec3> {
        (0..=(self.chord.unwrap_or(0.0) / cell + 0.01) as u32).map(move |step| self.along(step as f32 * cell))
    }
}

/// A height that is over any slope which goes on from a rim, so far from it, and under the rim's ceiling.
pub(super) fn above_slope(body: &Body, rim: f32, ceiling: f32, distance: f32) -> f32 {
    (rim + body.height / 2.0 + distance.min(SLOPE_REACH)).min(ceiling - body.step_height)
}

/// Whether the floor ends in mid-air, with room beneath it. A pit, a cliff or a terrace has a side there.
fn is_undercut(survey: &Survey, rays: &Rays<'_>, off_edge: Vec3, along: Vec3) -> bool {
    let Survey { body, grid, .. } = survey;
    let [knee, _] = body.knee_and_head();
    let Some(bottom) = rays.cast(off_edge + Vec3::Y * knee, Vec3::NEG_Y, FAR) else { return false };
    let depth = bottom.distance - knee;
    // At a storey's depth at most, since a hole may lie over a wall, or over the edge of something lower.
    let heights = [knee - depth, (knee - depth).max(-body.height)];
    let is_free = |height: f32| rays.cast(off_edge + Vec3::Y * height, -along, grid.cell + knee).is_none();
    depth > body.climb() && heights.into_iter().any(is_free)
}

fn measure(survey: &Survey, rays: &Rays<'_>, node: usize, direction: IVec2, edge: Edge) -> Option<Rim> {
    let (Survey { body, grid, nodes, .. }, along) = (survey, heading(direction));
    let next = nodes[node].at + along * grid.cell;
    let (at, is_drop) = match edge {
        Edge::Crack(_, distance) => {
            let at = nodes[node].at + along * distance;
            return Some(Rim { node, direction, at, chord: Some(0.0), ends_at_floor: true, is_drop: false });
        }
        Edge::Vault => (next, false),
        Edge::Void(distance) => (nodes[node].at + along * distance, false),
        Edge::Drop(below) if !nodes[below as usize].class.is_inside() => {
            (nodes[below as usize].at.with_y(nodes[node].at.y), false)
        }
        Edge::Drop(_) | Edge::Slide if is_undercut(survey, rays, next, along) => (next, true),
        _ => return None,
    };
    let wall = rays.cast(at + Vec3::Y * body.height / 2.0, along, MAX_CHORD).map(|hit| hit.distance);
    let has_floor = |step: &i32| {
        let rise = body.climb() + *step as f32 * grid.cell * 0.6;
        let column = survey.in_column(grid.column(at) + direction * *step);
        // What a drop lands on is not its far side, which has an edge of its own towards it.
        let faces_back = |other: usize| {
            let back = DIRECTIONS.iter().position(|&way| way == -direction);
            back.is_some_and(|back| {
                matches!(nodes[other].edges[back], Edge::Drop(_) | Edge::Slide | Edge::Void(_))
            })
        };
        column.into_iter().any(|other| {
            let node = &nodes[other];
            let is_level = (node.at.y - at.y).abs() <= body.climb();
            let fits = node.class.is_inside() && (node.at.y - at.y).abs() <= rise && node.ceiling > at.y;
            fits && (!is_drop || is_level || faces_back(other))
        })
    };
    // A far side may be too steep to stand on, or cut off from the level.
    let ceiling = nodes[node].ceiling;
    let meets_surface = |step: &i32| {
        let distance = *step as f32 * grid.cell;
        let top = above_slope(body, at.y, ceiling, distance);
        distance <= SLOPE_REACH
            && !rays.is_open((at + along * distance).with_y(top), top - at.y + body.climb())
    };
    let mut steps = 1..=(wall.unwrap_or(MAX_CHORD) / grid.cell) as i32;
    let floor = steps.find(|step| has_floor(step) || meets_surface(step));
    let chord = floor.map(|step| (step - 1) as f32 * grid.cell).or(wall);
    // The edge of a bridge or balcony in the open is no hole.
    (!is_drop || chord.is_some()).then_some(Rim {
        node,
        direction,
        at,
        chord,
        ends_at_floor: floor.is_some(),
        is_drop,
    })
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
        let beside = around(column).map(|column| (column, SAME_FLOOR));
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

/// Leaves out the rims that look down on stairs or a ramp which come up to them.
fn without_stairwells(survey: &Survey, rays: &Rays<'_>, rims: Vec<Rim>) -> Vec<Rim> {
    let mut beside_hole: FxHashMap<IVec2, Vec<Vec3>> = FxHashMap::default();
    for rim in rims.iter().filter(|rim| !rim.is_drop) {
        for column in rim.crossed(survey.grid.cell).flat_map(|at| around(survey.grid.column(at))) {
            beside_hole.entry(column).or_default().push(survey.nodes[rim.node].at);
        }
    }
    let mut wells = Stairwells::new(survey, rays);
    let mut is_in_stairwell = |rim: &Rim| {
        // A hole at the foot of the stairs is one finding, and not a second one at their top.
        let beside = beside_hole.get(&survey.grid.column(rim.at)).into_iter().flatten();
        let mut landings = rim
            .is_drop
            .then_some(&rim.at)
            .into_iter()
            .chain(beside.filter(|floor| floor.y < rim.at.y - survey.body.height));
        landings.any(|&landing| wells.leads_up(landing, rim.at.y))
    };
    rims.into_iter().filter(|rim| !is_in_stairwell(rim)).collect()
}

/// The rims of each opening that is neither an exit nor a stairwell.
pub(super) fn find(survey: &Survey, rays: &Rays<'_>, plan: &Plan) -> Vec<Vec<Rim>> {
    let steps = survey
        .playable()
        .flat_map(|(index, node)| DIRECTIONS.into_iter().zip(node.edges).map(move |step| (index, step)));
    let rims = steps.filter_map(|(node, (direction, edge))| measure(survey, rays, node, direction, edge));
    let is_at_exit = |rim: &Rim| survey.is_in_any(&plan.exits, rim.at);
    group(survey, without_stairwells(survey, rays, rims.filter(|rim| !is_at_exit(rim)).collect()))
}
