//! Tells the floors that are meant to be walked on from roofs and the tops of walls.
//!
//! Rays see both sides of a surface, so this goes by shape alone: a roof is under the sky, has few
//! walls around it, and lies over or looks down on another floor.

use glam::Vec3;
use petgraph::unionfind::UnionFind;

use super::survey::{Edge, Survey};

/// In body radii, the side of the least square that is worth playing in.
const LEAST_SIDE: f32 = 6.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// Bots start here.
    Playable,
    /// A ledge, pit or roof within the level. Bots may come here, but do not start here.
    Harmless,
    /// A ledge over nothing, too small to tell whether it is inside or outside.
    Brink,
    /// A roof from which one falls off the level. Whoever stands here has left it.
    Outside,
}

impl Class {
    pub fn is_inside(self) -> bool {
        matches!(self, Self::Playable | Self::Harmless)
    }
}

/// Counts of a region's nodes and of the edges that leave it.
#[derive(Clone, Default)]
struct Tally {
    nodes: u32,
    clear: u32,
    covered: u32,
    over_another: u32,
    walls: u32,
    drops: u32,
    voids: u32,
}

impl Tally {
    fn is_roof(&self) -> bool {
        let rim = self.walls + self.drops + self.voids;
        let is_raised = 2 * self.over_another > self.nodes || 4 * self.drops > rim;
        2 * self.covered < self.nodes && 2 * self.walls < rim && is_raised
    }

    fn leaks(&self) -> bool {
        4 * self.voids > self.walls + self.drops + self.voids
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
        tally.over_another += u32::from(below.into_iter().any(is_other));
        for edge in node.edges {
            match edge {
                Edge::Wall | Edge::Border => tally.walls += 1,
                Edge::Drop(other) => tally.drops += u32::from(is_other(other as usize)),
                Edge::Void(_) => tally.voids += 1,
                Edge::Link(_) | Edge::Crack(..) => {}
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
    let largest = tallies.iter().filter(|tally| !tally.is_roof()).map(|tally| tally.clear).max().unwrap_or(0);
    let least = ((LEAST_SIDE * survey.body.radius / survey.grid.cell).powi(2) as u32).min(largest).max(1);
    let chosen = start
        .and_then(|start| survey.nearest(start, |node| node.is_clear))
        .map(|node| survey.nodes[node].region);
    for node in &mut survey.nodes {
        let tally = &tallies[node.region as usize];
        node.class = match (tally.clear >= least, tally.is_roof(), tally.leaks()) {
            _ if chosen == Some(node.region) => Class::Playable,
            (true, false, _) => Class::Playable,
            (_, _, false) => Class::Harmless,
            (false, _, true) => Class::Brink,
            (true, true, true) => Class::Outside,
        };
    }
}
