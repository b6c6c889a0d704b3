//! Tells the floors that are meant to be walked on from roofs and the tops of walls.
//!
//! Levels are not always wound with care, so shape comes first: a roof is under the sky, has few walls
//! around it, and lies over or looks down on another floor. Winding only settles what shape leaves open.

use glam::Vec3;
use petgraph::unionfind::UnionFind;

use super::plan::Zone;
use super::survey::{Class, Edge, Node, Survey};
use super::sweep::MARGIN;

/// In body radii, the side of the least square that is worth playing in.
const LEAST_SIDE: f32 = 6.0;

/// Counts of a region's nodes and of the edges that leave it.
#[derive(Clone, Default)]
struct Tally {
    nodes: u32,
    clear: u32,
    covered: u32,
    /// Of the floor, and of the ceiling.
    facing_up: [u32; 2],
    cracks: u32,
    over_another: u32,
    walls: u32,
    drops: u32,
    voids: u32,
}

impl Tally {
    fn rim(&self) -> u32 {
        self.walls + self.drops + self.voids
    }

    fn is_roof(&self) -> bool {
        let is_raised = 10 * self.over_another > self.nodes || 4 * self.drops > self.rim();
        2 * self.covered < self.nodes && 2 * self.walls < self.rim() && is_raised
    }

    /// How many of its nodes face the way that the level's floors do.
    fn fronts(&self, floors_face_up: bool) -> u32 {
        if floors_face_up { self.facing_up[0] } else { self.nodes - self.facing_up[0] }
    }

    /// Whether it is the back of a ceiling.
    fn is_back(&self, floors_face_up: bool) -> bool {
        2 * self.fronts(floors_face_up) < self.nodes && 4 * self.walls < 3 * self.rim()
    }

    /// Whether it is the inside of a solid: it has no way out, and over it is the back of a floor.
    fn is_in_solid(&self, floors_face_up: bool) -> bool {
        let backs = if floors_face_up { self.facing_up[1] } else { self.covered - self.facing_up[1] };
        self.drops + self.voids + self.cracks == 0 && backs == self.nodes
    }

    /// Whether it is a piece of a floor that holes have cut off.
    fn is_remnant(&self, floors_face_up: bool) -> bool {
        self.fronts(floors_face_up) == self.nodes
            && self.over_another + self.drops == 0
            && self.clear > 0
            && self.voids > 0
    }

    /// Whether it is open ground that ends in nothing on most sides.
    fn is_apron(&self) -> bool {
        2 * self.covered < self.nodes && self.walls > 0 && self.voids > self.walls + self.drops
    }

    fn leaks(&self) -> bool {
        4 * self.voids > self.rim()
    }
}

fn tally(survey: &Survey) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); survey.nodes.len()];
    for (index, node) in survey.nodes.iter().enumerate() {
        let below = index + 1..survey.in_column(survey.grid.column(node.at)).end;
        let is_other = |other: usize| survey.nodes[other].region != node.region;
        let tally = &mut tallies[node.region as usize];
        tally.nodes += 1;
        tally.clear += u32::from(node.is_clear);
        tally.covered += u32::from(node.ceiling.is_finite());
        tally.facing_up = [0, 1].map(|at| tally.facing_up[at] + u32::from(node.faces_up[at]));
        tally.over_another += u32::from(below.into_iter().any(is_other));
        for edge in node.edges {
            match edge {
                Edge::Wall | Edge::Border => tally.walls += 1,
                Edge::Drop(other) => tally.drops += u32::from(is_other(other as usize)),
                Edge::Slide => tally.drops += 1,
                Edge::Void(_) | Edge::Vault => tally.voids += 1,
                Edge::Crack(..) => tally.cracks += 1,
                Edge::Link(_) => {}
            }
        }
    }
    tallies
}

/// Joins nodes into regions, and classes each. The region of `start` is playable whatever its shape.
pub(super) fn classify(survey: &mut Survey, start: Option<Vec3>) {
    let mut sets = UnionFind::<u32>::new(survey.nodes.len());
    for (node, index) in survey.nodes.iter().zip(0..) {
        node.edges
            .iter()
            .filter_map(|edge| edge.linked())
            .for_each(|other| _ = sets.union(index, other as u32));
    }
    survey.nodes.iter_mut().zip(sets.into_labeling()).for_each(|(node, region)| node.region = region);

    let tallies = tally(survey);
    let floors = || tallies.iter().filter(|tally| !tally.is_roof());
    let Some(largest) = floors().max_by_key(|tally| tally.clear) else { return };
    let is_up = 2 * largest.facing_up[0] >= largest.nodes;
    let least =
        ((LEAST_SIDE * survey.body.radius / survey.grid.cell).powi(2) as u32).min(largest.clear).max(1);
    // An open yard may be smaller than the block beside it, and a closed room be wound like a solid.
    let has_open_floor = floors().any(|tally| tally.clear >= least && !tally.is_in_solid(is_up));
    // Where the roofs are the backs of ceilings, a floor with some walls and some cover is indoors.
    let is_shell = tallies.iter().any(|tally| tally.clear >= least && tally.is_back(is_up) && tally.leaks());
    let is_cave =
        |tally: &Tally| is_shell && 4 * tally.walls > tally.rim() && 10 * tally.covered > tally.nodes;
    let is_roof = |tally: &Tally| tally.is_back(is_up) || (tally.is_roof() && !is_cave(tally));
    let chosen = start
        .and_then(|start| survey.nearest(start, |node| node.is_clear))
        .map(|node| survey.nodes[node].region);
    // Ground that sticks out around a sealed arena is not part of it.
    let is_arena = |tally: &&Tally| !tally.leaks() && !tally.is_in_solid(is_up);
    let arena = floors().filter(is_arena).map(|tally| tally.clear).max().unwrap_or(0);
    let is_around_arena = |tally: &Tally| tally.is_apron() && (chosen.is_some() || 2 * arena > tally.clear);
    let is_floor = |node: &&Node| {
        let tally = &tallies[node.region as usize];
        tally.clear >= least && !is_roof(tally)
    };
    let among_floors =
        survey.nodes.iter().filter(is_floor).map(|node| Zone::around(node.at)).reduce(Zone::joined);
    // A scrap with no wall that lies off by itself was never part of a floor.
    let mut is_attached: Vec<bool> = tallies.iter().map(|tally| tally.walls > 0).collect();
    for node in &survey.nodes {
        is_attached[node.region as usize] |=
            among_floors.is_some_and(|zone| zone.grown(Vec3::splat(MARGIN)).contains(node.at));
    }
    for node in &mut survey.nodes {
        let tally = &tallies[node.region as usize];
        node.class = match (tally.clear >= least, is_roof(tally), tally.leaks()) {
            _ if chosen == Some(node.region) => Class::Playable,
            _ if has_open_floor && tally.is_in_solid(is_up) => Class::Harmless,
            _ if is_around_arena(tally) => Class::Outside,
            (true, false, _) => Class::Playable,
            _ if tally.is_remnant(is_up) && is_attached[node.region as usize] => Class::Playable,
            (true, true, true) => Class::Outside,
            (_, _, false) if !tally.is_back(is_up) => Class::Harmless,
            _ => Class::Brink,
        };
    }
}
