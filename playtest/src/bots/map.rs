//! The level from above, one map for each storey, in the coordinates of the level.

use std::fmt::Write;

use afteraction_capture::Image;
use glam::{IVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::plan::Zone;
use super::play::{Log, World};
use super::survey::{Class, Edge, Node, Survey, tile_of};
use super::sweep::MARGIN;
use crate::error::Result;

const MAX_STOREYS: usize = 8;
/// A storey gets a map of its own from this share of the surface.
const LEAST_SHARE: f32 = 0.01;
const MAX_PIXELS: i32 = 2048;
const MAX_PATH_POINTS: usize = 40_000;
const VISITED: Vec3 = Vec3::new(110.0, 190.0, 140.0);
const UNVISITED: Vec3 = Vec3::new(235.0, 205.0, 120.0);
const UNPLAYED: Vec3 = Vec3::new(190.0, 190.0, 195.0);

/// The playable floors of a column, from the bottom up.
fn floors(survey: &Survey, column: IVec2) -> impl Iterator<Item = &Node> {
    survey.nodes[survey.in_column(column)].iter().rev().filter(|node| node.class == Class::Playable)
}

pub(super) fn storey_of(survey: &Survey, point: Vec3) -> usize {
    let below = floors(survey, survey.grid.column(point))
        .filter(|node| node.at.y < point.y + survey.body.height / 2.0);
    below.filter(|node| node.ceiling <= point.y + survey.body.height / 2.0).count()
}

pub(super) fn storeys(survey: &Survey) -> usize {
    let mut counts = [0usize; MAX_STOREYS];
    survey.playable().for_each(|(_, node)| counts[storey_of(survey, node.at).min(MAX_STOREYS - 1)] += 1);
    let least = counts.iter().sum::<usize>() as f32 * LEAST_SHARE;
    counts.iter().rposition(|&count| count as f32 >= least).unwrap_or(0) + 1
}

/// The first and last column of the maps.
fn frame(survey: &Survey) -> [IVec2; 2] {
    let inside = survey.nodes.iter().filter(|node| node.class.is_inside()).map(|node| Zone::around(node.at));
    let zone = inside.reduce(Zone::joined).unwrap_or(Zone::around(Vec3::ZERO)).grown(Vec3::splat(MARGIN));
    [zone.min, zone.max].map(|corner| survey.grid.column(corner))
}

/// Higher is lighter, and rims are dark. Lower storeys show faintly.
pub(super) fn picture(survey: &Survey, log: &Log, storey: usize) -> Result<Image> {
    let [first, last] = frame(survey);
    let (size, heights) = (last - first + 1, survey.playable().map(|(_, node)| node.at.y));
    let (low, high) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
    let stride = (size.max_element() + MAX_PIXELS - 1) / MAX_PIXELS;
    let pixels = (size + stride - 1) / stride;
    Ok(Image::from_fn(pixels.x as u32, pixels.y as u32, |x, y| {
        let column = first + IVec2::new(x as i32, y as i32) * stride;
        let (colour, alpha) = match floors(survey, column).nth(storey) {
            Some(node) => {
                let is_rim = node.edges.iter().any(|edge| !matches!(edge, Edge::Link(_)));
                let shade =
                    if is_rim { 0.55 } else { 0.85 + 0.25 * (node.at.y - low) / (high - low).max(1.0) };
                (if log.tiles.contains(&tile_of(node.at)) { VISITED } else { UNVISITED } * shade, 255)
            }
            None => {
                let nodes = &survey.nodes[survey.in_column(column)];
                (UNPLAYED, if nodes.iter().any(|node| node.class.is_inside()) { 90 } else { 0 })
            }
        };
        [colour.x as u8, colour.y as u8, colour.z as u8, alpha]
    })?)
}

/// Adds to a picture what another shard's shows as visited. The two differ in nothing else.
pub(super) fn add_visits(picture: &mut Image, other: &Image) {
    const { assert!(VISITED.x < UNVISITED.x) };
    for (own, other) in picture.pixels_mut().iter_mut().zip(other.pixels()) {
        *own = (*own).min(*other);
    }
}

/// What the page draws over a storey's picture, apart from findings.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Overlay {
    /// In SVG's notation.
    pub paths: String,
    /// The same in every shard.
    pub layout: Value,
}

pub(super) fn overlay(world: &World<'_>, log: &Log, storey: usize, storeys: usize) -> Overlay {
    let (survey, grid) = (world.survey, world.survey.grid);
    let is_here = |point: Vec3| storey_of(survey, point).min(storeys - 1) == storey;
    let every = log.paths.iter().map(|(_, path)| path.len()).sum::<usize>().div_ceil(MAX_PATH_POINTS).max(1);
    let mut paths = String::new();
    for (_, path) in log.paths.iter().step_by(every) {
        for piece in path.split(|&point| !is_here(point)).filter(|piece| piece.len() > 1) {
            paths.push('M');
            piece.iter().for_each(|point| _ = write!(paths, "{:.2},{:.2} ", point.x, point.z));
        }
    }
    let rectangle = |zone: &Zone| [zone.min.xz().to_array(), zone.ground().to_array()].concat();
    let [first, last] = frame(survey);
    let (corner, size) =
        (grid.point(first, 0.0).xz() - grid.cell / 2.0, (last - first + 1).as_vec2() * grid.cell);
    let goals = world.plan.goals.iter().filter(|goal| is_here(goal.at.0));
    let layout = json!({
        "frame": [corner.x, corner.y, size.x, size.y],
        "unit": size.max_element() / 100.0,
        "scale": 10f32.powf((size.x / 3.0).log10().floor()),
        "areas": world.plan.areas.iter().map(rectangle).collect::<Vec<_>>(),
        "exits": world.plan.exits.iter().chain(&world.plan.drops).map(rectangle).collect::<Vec<_>>(),
        "goals": goals.map(|goal| json!({ "name": goal.name, "at": goal.at.0.to_array(), "radius": goal.radius() })).collect::<Vec<_>>(),
    });
    Overlay { paths, layout }
}
