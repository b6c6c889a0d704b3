//! Surveys a level with rays: downwards for its floors, then sideways for what joins them.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use afteraction_core::State;
use glam::{IVec2, Vec2, Vec3};

use super::adapter::BotAdapter;
use super::extent::Extent;
use super::plan::{Plan, Zone};
use super::rays::{FAR, Rays, heading};
use super::survey::{Class, DIRECTIONS, Edge, Grid, Node, Survey};
use crate::error::{PlaytestError, Result};
use crate::runner::RunnerPool;

const MAX_COLUMNS: f32 = 16e6;
/// How far around and below the level a bot may be without a plan's boxes.
pub(super) const MARGIN: f32 = 2.0;
/// A steep slope is followed this far, to see where it ends.
const SLIDE_REACH: f32 = 3.0;

/// Eight level directions.
fn around() -> impl Iterator<Item = Vec3> {
    (0..8u8).map(|eighth| Vec3::X.rotate_y(f32::from(eighth) * TAU / 8.0))
}

struct Sweep<'a> {
    survey: &'a Survey,
    rays: Rays<'a>,
    seam: f32,
}

impl Sweep<'_> {
    fn is_in_area(&self, point: Vec3) -> bool {
        self.survey
            .areas
            .iter()
            .any(|area| area.grown(Vec3::Y * self.survey.body.step_height).contains(point))
    }

    /// `top` is above the level.
    fn floors(&self, top: Vec3) -> Vec<Node> {
        let body = self.survey.body;
        let mut nodes = Vec::new();
        let (mut ceiling, mut ceiling_faces_up) = (f32::INFINITY, false);
        for (at, normal) in self.rays.surfaces(top) {
            if body.can_stand_on(normal) && ceiling - at.y >= body.height && self.is_in_area(at) {
                nodes.push(Node {
                    at,
                    ceiling,
                    faces_up: [normal.y > 0.0, ceiling_faces_up],
                    is_clear: false,
                    edges: [Edge::Wall; 4],
                    region: 0,
                    class: Class::Harmless,
                });
            }
            (ceiling, ceiling_faces_up) = (at.y, normal.y > 0.0);
        }
        nodes
    }

    fn is_blocked(&self, feet: Vec3, direction: Vec3, reach: f32) -> bool {
        let heights = self.survey.body.knee_and_head();
        heights.iter().any(|&height| self.rays.cast(feet + Vec3::Y * height, direction, reach).is_some())
    }

    fn is_clear(&self, feet: Vec3) -> bool {
        // Further than the radius, since a corner may stand between two rays.
        let reach = self.survey.body.radius * 1.3;
        !around().any(|along| self.is_blocked(feet, along, reach))
    }

    /// How far along a link there is nothing underfoot, if anywhere.
    fn crack(&self, feet: Vec3, along: Vec3) -> Option<f32> {
        let (cell, [knee, _]) = (self.survey.grid.cell, self.survey.body.knee_and_head());
        let samples = (cell / self.seam).ceil() as u32;
        let mut distances = (1..samples).map(|sample| cell * sample as f32 / samples as f32);
        distances.find(|&distance| self.rays.is_bottomless(feet + along * distance + Vec3::Y * knee))
    }

    fn is_vault(&self, node: &Node, along: Vec3) -> bool {
        let Survey { body, grid, .. } = self.survey;
        let top = node.at + Vec3::Y * (body.jump_height - body.step_height);
        let beyond = node.at + along * grid.cell + Vec3::Y * body.jump_height;
        node.ceiling > node.at.y + body.jump_height + body.height
            && !self.is_blocked(top, along, grid.cell)
            && self.rays.is_bottomless(beyond)
    }

    fn edge(&self, node: &Node, direction: IVec2) -> Edge {
        let Survey { body, grid, nodes, .. } = self.survey;
        let (along, [_, head], mut feet) = (heading(direction), body.knee_and_head(), node.at);
        for step in 1..=(SLIDE_REACH / grid.cell).ceil() as i32 {
            let column = grid.column(node.at) + direction * step;
            let next = self.survey.in_column(column).find(|&next| nodes[next].at.y <= feet.y + body.climb());
            let next = next.filter(|&next| nodes[next].ceiling > feet.y + head);
            let level = next.map_or(feet.y, |next| nodes[next].at.y.max(feet.y));
            let wall = if feet.y < node.at.y - body.climb() { Edge::Slide } else { Edge::Wall };
            if node.ceiling < level + head || self.is_blocked(feet.with_y(level), along, grid.cell) {
                return if step == 1 && self.is_vault(node, along) { Edge::Vault } else { wall };
            }
            feet = grid.point(column, feet.y);
            match next {
                Some(next) if nodes[next].at.y < node.at.y - body.climb() => return Edge::Drop(next as u32),
                Some(next) => {
                    // Each link is sampled from one of its ends.
                    let is_sampled = step == 1 && direction.element_sum() > 0;
                    let crack = is_sampled.then(|| self.crack(node.at.with_y(level), along)).flatten();
                    return crack
                        .map_or(Edge::Link(next as u32), |distance| Edge::Crack(next as u32, distance));
                }
                None if !self.is_in_area(feet) => return Edge::Border,
                None => {}
            }
            match self.rays.cast(feet + Vec3::Y * head, Vec3::NEG_Y, FAR) {
                Some(hit) if hit.distance < head => return wall,
                Some(hit) if self.is_in_area(feet - Vec3::Y * (hit.distance - head)) => {
                    feet.y -= hit.distance - head
                }
                _ => return Edge::Void(grid.cell * step as f32),
            }
        }
        Edge::Slide
    }
}

fn empty_survey(
    pool: &RunnerPool<'_>,
    adapter: &dyn BotAdapter,
    state: &State,
    plan: &Plan,
) -> Result<Survey> {
    let (body, [min, max]) = (adapter.body(state), adapter.bounds(state).map(Vec3::from));
    if !body.is_sound() || !(max - min).is_finite() || min.cmpgt(max).any() {
        return Err(PlaytestError::Game(format!(
            "the bots' adapter gives {body:?} in a level from {min} to {max}; correct it"
        )));
    }
    let extent = Extent::find(pool, adapter, &body, Zone { min, max }.grown(Vec3::splat(MARGIN)), plan)?;
    let areas = if plan.areas.is_empty() { extent.parts.clone() } else { plan.areas.clone() };
    let grid = Grid { cell: plan.cell.map_or(body.radius, |cell| cell.0) };
    Ok(Survey { body, grid, areas, extent, nodes: Vec::new(), columns: Default::default() })
}

/// Where an area and a part of the level meet, seen from above, and up to that part's top.
fn boxes_to_sweep(survey: &Survey) -> Result<Vec<Zone>> {
    let meeting = |area: &Zone, part: &Zone| {
        let shared = area.within(*part);
        Zone { max: shared.max.with_y(part.max.y), ..shared }
    };
    let all = survey.areas.iter().flat_map(|area| survey.extent.parts.iter().map(|part| meeting(area, part)));
    let boxes: Vec<Zone> = all.filter(|zone| zone.ground().min_element() > 0.0).collect();
    let Some(whole) = boxes.iter().copied().reduce(Zone::joined) else { return Ok(boxes) };
    let summed: f32 = boxes.iter().map(|zone| zone.ground().element_product()).sum();
    let square_metres = summed.min(whole.ground().element_product());
    let (columns, Vec2 { x, y }) = (square_metres / survey.grid.cell.powi(2), whole.ground().round());
    if columns > MAX_COLUMNS {
        let least = (square_metres / MAX_COLUMNS).sqrt() * 1.1;
        return Err(PlaytestError::Game(format!(
            "an area of {x} by {y} m has over 16 million cells; give the plan smaller boxes, or cell = {least:.2}"
        )));
    }
    if columns > MAX_COLUMNS / 16.0 {
        tracing::warn!(
            "an area of {x} by {y} m takes a while; check that the level is in metres, or give the plan boxes"
        );
    }
    Ok(boxes)
}

/// Where the rays of one row start, in order.
fn tops(grid: Grid, boxes: &[Zone], row: i32) -> Vec<Vec3> {
    let in_box = |&zone: &Zone| {
        let columns = grid.column(zone.min).x..=grid.column(zone.max).x;
        columns
            .map(move |x| grid.point(IVec2::new(x, row), zone.max.y))
            .filter(move |top| zone.contains(*top))
    };
    let is_in_row = |zone: &&Zone| (grid.column(zone.min).y..=grid.column(zone.max).y).contains(&row);
    let mut tops: Vec<Vec3> = boxes.iter().filter(is_in_row).flat_map(in_box).collect();
    tops.sort_by(|a, b| a.x.total_cmp(&b.x));
    tops.dedup_by_key(|top| top.x);
    tops
}

/// Its nodes are yet to be classed.
pub(super) fn sweep(
    pool: &RunnerPool<'_>,
    adapter: &dyn BotAdapter,
    state: &State,
    plan: &Plan,
) -> Result<Survey> {
    let mut survey = empty_survey(pool, adapter, state, plan)?;
    let (grid, seam, boxes) = (survey.grid, plan.seam(), boxes_to_sweep(&survey)?);
    let rows: BTreeSet<i32> =
        boxes.iter().flat_map(|zone| grid.column(zone.min).y..=grid.column(zone.max).y).collect();
    let rows = Vec::from_iter(rows);
    let found = pool.map(rows.len(), |runner, row| {
        let sweep = Sweep { survey: &survey, rays: survey.rays(adapter, &runner.bus), seam };
        Ok(tops(grid, &boxes, rows[row]).into_iter().flat_map(|top| sweep.floors(top)).collect::<Vec<_>>())
    })?;
    survey.nodes = found.concat();
    for (node, index) in survey.nodes.iter().zip(0..) {
        survey.columns.entry(grid.column(node.at)).or_insert(index..index).end = index + 1;
    }
    let chunks: Vec<_> = survey.nodes.chunks(256).collect();
    let joined = pool.map(chunks.len(), |runner, chunk| {
        let sweep = Sweep { survey: &survey, rays: survey.rays(adapter, &runner.bus), seam };
        let join =
            |node: &Node| (sweep.is_clear(node.at), DIRECTIONS.map(|direction| sweep.edge(node, direction)));
        Ok(chunks[chunk].iter().map(join).collect::<Vec<_>>())
    })?;
    for (node, found) in survey.nodes.iter_mut().zip(joined.into_iter().flatten()) {
        (node.is_clear, node.edges) = found;
    }
    Ok(survey)
}
