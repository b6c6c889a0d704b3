//! Surveys a level with rays: downwards for its floors, then sideways for what joins them.

use std::f32::consts::TAU;

use afteraction_core::State;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::adapter::{BotAdapter, RayHit};
use super::plan::{Plan, Zone};
use super::survey::{Class, DIRECTIONS, Edge, Grid, Node, Survey};
use crate::error::{PlaytestError, Result};
use crate::runner::RunnerPool;

const MAX_COLUMNS: f32 = 16e6;
const MAX_SURFACES: usize = 256;
/// How far around and below the level a bot may be without a plan's boxes.
const MARGIN: f32 = 2.0;
/// A ray starts this far past the surface that the last one met.
const SKIN: f32 = 2e-3;
/// A steep slope is followed this far, to see where it ends.
const SLIDE_REACH: f32 = 3.0;
/// In cells. Levels have round coordinates, and a ray along the edge of two triangles may miss both.
const GRID_OFFSET: Vec2 = Vec2::new(0.4142, 0.618);
pub(super) const FAR: f32 = 1e5;

pub(super) struct Rays<'a> {
    pub adapter: &'a dyn BotAdapter,
    pub state: &'a State,
}

impl Rays<'_> {
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<RayHit> {
        self.adapter.cast_ray(self.state, origin.into(), direction.into(), reach)
    }

    /// Two rays must agree, since one can slip between triangles that do meet.
    pub fn is_bottomless(&self, origin: Vec3) -> bool {
        [origin, origin + Vec3::new(SKIN, 0.0, SKIN * 0.6)]
            .iter()
            .all(|&at| self.cast(at, Vec3::NEG_Y, FAR).is_none())
    }
}

pub(super) fn heading(direction: IVec2) -> Vec3 {
    Vec3::new(direction.x as f32, 0.0, direction.y as f32)
}

/// Eight level directions.
pub(super) fn around() -> impl Iterator<Item = Vec3> {
    (0..8u8).map(|eighth| Vec3::X.rotate_y(f32::from(eighth) * TAU / 8.0))
}

struct Sweep<'a> {
    survey: &'a Survey,
    rays: Rays<'a>,
    top: f32,
    seam: f32,
}

impl Sweep<'_> {
    fn is_in_area(&self, point: Vec3) -> bool {
        self.survey
            .areas
            .iter()
            .any(|area| area.grown(Vec3::Y * self.survey.body.step_height).contains(point))
    }

    fn floors(&self, column: IVec2) -> Vec<Node> {
        let (body, mut nodes, mut ceiling) = (self.survey.body, Vec::new(), f32::INFINITY);
        let mut ceiling_faces_up = false;
        let mut from = self.survey.grid.point(column, self.top);
        if self.survey.areas.iter().all(|area| !area.contains(from.with_y(area.min.y))) {
            return nodes;
        }
        for _ in 0..MAX_SURFACES {
            let Some(hit) = self.rays.cast(from, Vec3::NEG_Y, FAR) else { break };
            let at = from - Vec3::Y * hit.distance;
            let is_flat = hit.normal[1].abs() >= body.slope_degrees.to_radians().cos() - 1e-3;
            if is_flat && ceiling - at.y >= body.height && self.is_in_area(at) {
                let (edges, class) = ([Edge::Wall; 4], Class::Harmless);
                nodes.push(Node {
                    at,
                    ceiling,
                    faces_up: [hit.normal[1] > 0.0, ceiling_faces_up],
                    is_clear: false,
                    edges,
                    region: 0,
                    class,
                });
            }
            ceiling_faces_up = hit.normal[1] > 0.0;
            (ceiling, from) = (at.y, at - Vec3::Y * SKIN.max(at.y.abs() * 1e-6));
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

fn empty_survey(adapter: &dyn BotAdapter, state: &State, plan: &Plan) -> Result<(Survey, Zone)> {
    let (body, [min, max]) = (adapter.body(state), adapter.bounds(state).map(Vec3::from));
    if !body.is_sound() || !(max - min).is_finite() || min.cmpgt(max).any() {
        return Err(PlaytestError::Game(format!(
            "the bots' adapter gives {body:?} in a level from {min} to {max}; correct it"
        )));
    }
    let level = Zone { min, max }.grown(Vec3::splat(MARGIN));
    let areas = if plan.areas.is_empty() { vec![level] } else { plan.areas.clone() };
    let low = areas.iter().fold(Vec3::MAX, |low, area| low.min(area.min)).max(level.min).xz();
    let high = areas.iter().fold(Vec3::MIN, |high, area| high.max(area.max)).min(level.max).xz();
    let cell = plan.cell.map_or(body.radius, |cell| cell.0);
    let size = ((high - low) / cell).ceil().max(Vec2::ZERO);
    if size.element_product() > MAX_COLUMNS {
        let (metres, least) =
            ((high - low).round(), ((high - low).element_product() / MAX_COLUMNS).sqrt() * 1.1);
        return Err(PlaytestError::Game(format!(
            "an area of {} by {} m has over 16 million cells; give the plan smaller boxes, or cell = {least:.2}",
            metres.x, metres.y
        )));
    }
    if size.element_product() > MAX_COLUMNS / 16.0 {
        let Vec2 { x, y } = (high - low).round();
        tracing::warn!(
            "an area of {x} by {y} m takes a while; check that the level is in metres, or give the plan boxes"
        );
    }
    let grid = Grid { origin: low + GRID_OFFSET * cell, cell, size: size.as_ivec2() };
    Ok((Survey { body, grid, areas, nodes: Vec::new(), first_nodes: vec![0] }, level))
}

/// Its nodes are yet to be classed.
pub(super) fn sweep(
    pool: &RunnerPool<'_>,
    adapter: &dyn BotAdapter,
    state: &State,
    plan: &Plan,
) -> Result<Survey> {
    let (mut survey, level) = empty_survey(adapter, state, plan)?;
    let (size, top, seam) = (survey.grid.size, level.max.y, plan.seam.map_or(0.05, |seam| seam.0));
    let rows = pool.map(size.y as usize, |runner, row| {
        let sweep = Sweep { survey: &survey, rays: Rays { adapter, state: &runner.bus }, top, seam };
        let columns: Vec<_> = (0..size.x).map(|x| sweep.floors(IVec2::new(x, row as i32))).collect();
        Ok((columns.iter().map(|nodes| nodes.len() as u32).collect::<Vec<_>>(), columns.concat()))
    })?;
    for (counts, nodes) in rows {
        let ends = counts.into_iter().scan(survey.nodes.len() as u32, |end, count| {
            *end += count;
            Some(*end)
        });
        survey.first_nodes.extend(ends);
        survey.nodes.extend(nodes);
    }
    let chunks: Vec<_> = survey.nodes.chunks(256).collect();
    let joined = pool.map(chunks.len(), |runner, chunk| {
        let sweep = Sweep { survey: &survey, rays: Rays { adapter, state: &runner.bus }, top, seam };
        let join =
            |node: &Node| (sweep.is_clear(node.at), DIRECTIONS.map(|direction| sweep.edge(node, direction)));
        Ok(chunks[chunk].iter().map(join).collect::<Vec<_>>())
    })?;
    for (node, found) in survey.nodes.iter_mut().zip(joined.into_iter().flatten()) {
        (node.is_clear, node.edges) = found;
    }
    Ok(survey)
}
