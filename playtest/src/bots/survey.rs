//! The level as rays found it: a grid of columns, each with a node for every floor.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use afteraction_core::State;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::adapter::{Body, BotAdapter};
use super::extent::Extent;
use super::plan::Zone;
use super::rays::Rays;

pub(super) const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A column with its eight neighbours.
pub(super) fn around(place: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |at| place + IVec2::new(at % 3 - 1, at / 3 - 1))
}

/// A square has a sliver of floor if the fullest has over this many times as much.
const SLIVER: usize = 5;

/// A square metre of one floor, in which coverage is counted.
pub(super) type Tile = [i32; 3];

pub(super) fn tile_of(point: Vec3) -> Tile {
    // Floors tend to lie at round heights, so the layers part elsewhere.
    [point.x, (point.y + 0.7) / 2.0, point.z].map(|at| at.floor() as i32)
}

/// In cells. Levels have round coordinates, and a ray along the edge of two triangles may miss both.
const GRID_OFFSET: Vec2 = Vec2::new(0.4142, 0.618);

/// Columns count from the origin, so that nothing elsewhere in the level moves them.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub cell: f32,
}

impl Grid {
    pub fn column(&self, point: Vec3) -> IVec2 {
        (point.xz() / self.cell - GRID_OFFSET).round().as_ivec2()
    }

    pub fn point(&self, column: IVec2, y: f32) -> Vec3 {
        let ground = (column.as_vec2() + GRID_OFFSET) * self.cell;
        Vec3::new(ground.x, y, ground.y)
    }
}

/// What comes of walking from a node to the next column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edge {
    Wall,
    /// The playable area ends.
    Border,
    /// To this node, and back.
    Link(u32),
    /// Down to this node, for good.
    Drop(u32),
    /// Down a long, steep slope.
    Slide,
    /// Into nothing, this many metres on.
    Void(f32),
    /// Into nothing, over a wall that is low enough to jump.
    Vault,
    /// To this node, over a crack this many metres on.
    Crack(u32, f32),
}

impl Edge {
    pub fn linked(self) -> Option<usize> {
        if let Self::Link(node) | Self::Crack(node, _) = self { Some(node as usize) } else { None }
    }
}

/// A spot that is flat enough, with room for a bot above.
#[derive(Clone)]
pub(super) struct Node {
    pub at: Vec3,
    /// The height of the next surface above; infinite under the sky.
    pub ceiling: f32,
    /// Whether the fronts of this surface and of that one are up.
    pub faces_up: [bool; 2],
    /// Whether no wall is too near for a bot to appear here.
    pub is_clear: bool,
    pub edges: [Edge; 4],
    pub region: u32,
    pub class: Class,
}

pub(super) struct Survey {
    pub body: Body,
    pub grid: Grid,
    /// Where bots may be.
    pub areas: Vec<Zone>,
    /// Where the level is. Rays see nothing beyond.
    pub extent: Extent,
    /// By column, and in one from the top down.
    pub nodes: Vec<Node>,
    /// The nodes of each column that has any.
    pub columns: FxHashMap<IVec2, Range<u32>>,
}

impl Survey {
    pub fn rays<'a>(&'a self, adapter: &'a dyn BotAdapter, state: &'a State) -> Rays<'a> {
        Rays { adapter, state, within: &self.extent.parts }
    }

    /// To within a cell.
    pub fn is_in_any(&self, zones: &[Zone], point: Vec3) -> bool {
        zones.iter().any(|zone| zone.grown(Vec3::splat(self.grid.cell)).contains(point))
    }

    pub fn in_column(&self, column: IVec2) -> Range<usize> {
        self.columns.get(&column).map_or(0..0, |nodes| nodes.start as usize..nodes.end as usize)
    }

    /// The floor beneath some feet, with nothing in between.
    pub fn floor_under(&self, feet: Vec3) -> Option<&Node> {
        let (column, reach) =
            (&self.nodes[self.in_column(self.grid.column(feet))], self.body.step_height + self.grid.cell);
        column
            .iter()
            .find(|node| node.at.y <= feet.y + reach)
            .filter(|node| feet.y + self.body.height / 2.0 < node.ceiling)
    }

    pub fn playable(&self) -> impl Iterator<Item = (usize, &Node)> + Clone {
        self.nodes.iter().enumerate().filter(|(_, node)| node.class == Class::Playable)
    }

    pub fn tiles(&self) -> BTreeSet<Tile> {
        self.playable().filter(|(_, node)| node.is_clear).map(|(_, node)| tile_of(node.at)).collect()
    }

    /// In square metres.
    pub fn area_of(&self, class: Class) -> f32 {
        self.nodes.iter().filter(|node| node.class == class).count() as f32 * self.grid.cell.powi(2)
    }

    pub fn nearest(&self, point: Vec3, is_wanted: impl Fn(&Node) -> bool) -> Option<usize> {
        let distance = |index: &usize| self.nodes[*index].at.distance_squared(point);
        (0..self.nodes.len())
            .filter(|&index| is_wanted(&self.nodes[index]))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// A little above the floor, to be clear of slopes and steps.
    pub fn spawn_point(&self, node: usize) -> Vec3 {
        let Node { at, ceiling, .. } = self.nodes[node];
        at + Vec3::Y * self.body.step_height.min((ceiling - at.y - self.body.height) / 2.0)
    }

    /// In each square of this size, on each floor of each region, the clear node nearest its middle.
    /// A sliver of a square gets none, unless its region has nothing more.
    pub fn spawn_nodes(&self, spacing: f32) -> Vec<usize> {
        let mut squares: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, node) in self.playable().filter(|(_, node)| node.is_clear) {
            let key =
                (node.region, (node.at.xz() / spacing).floor().as_ivec2().to_array(), tile_of(node.at)[1]);
            squares.entry(key).or_default().push(index);
        }
        let mut fullest = BTreeMap::new();
        for ((region, ..), nodes) in &squares {
            let most = fullest.entry(*region).or_insert(0);
            *most = nodes.len().max(*most);
        }
        let off_middle = |&node: &usize| {
            (self.nodes[node].at.xz() / spacing).fract_gl().distance_squared(Vec2::splat(0.5))
        };
        let kept =
            squares.into_iter().filter(|((region, ..), nodes)| SLIVER * nodes.len() >= fullest[region]);
        kept.filter_map(|(_, nodes)| nodes.into_iter().min_by(|a, b| off_middle(a).total_cmp(&off_middle(b))))
            .collect()
    }

    /// The nodes of a way, by A*, that keeps off walls where it can.
    pub fn route(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let column = |node: usize| self.grid.column(self.nodes[node].at);
        let steps = |&node: &usize| {
            let onward = self.nodes[node].edges.into_iter().filter_map(|edge| match edge {
                Edge::Drop(next) => Some(next as usize),
                edge => edge.linked(),
            });
            onward.map(move |next| {
                let Node { at, is_clear, edges, .. } = &self.nodes[next];
                let is_safe = *is_clear && edges.iter().all(|edge| edge.linked().is_some());
                let is_level = (at.y - self.nodes[node].at.y).abs() <= self.body.step_height + self.grid.cell;
                (next, 1 + 30 * u32::from(!is_safe) + 300 * u32::from(!is_level))
            })
        };
        let estimate = |&node: &usize| column(node).manhattan_distance(column(to));
        Some(pathfinding::directed::astar::astar(&from, steps, estimate, |&node| node == to)?.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// Bots start here.
    Playable,
    /// A ledge, pit or roof within the level. Bots may come here, but do not start here.
    Harmless,
    /// A ledge over nothing or the back of a ceiling, of which it is unclear whether it is outside.
    Brink,
    /// A roof from which one falls off the level. Whoever stands here has left it.
    Outside,
}

impl Class {
    pub fn is_inside(self) -> bool {
        matches!(self, Self::Playable | Self::Harmless)
    }
}
