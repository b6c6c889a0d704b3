//! Finds a way by A* over a grid that rays lay out as the search reaches it.

use pathfinding::directed::astar::astar;
use rapier3d::prelude::*;

use crate::body::{HEIGHT, RADIUS, SLOPE_DEGREES, STEP_HEIGHT};
use crate::level::Level;

const CELL: f32 = 0.35;
/// Keeps a search for a place that cannot be reached short.
const MAX_EXPANDED: usize = 30_000;

/// Cells in x and z, and centimetres in y.
type Spot = [i32; 3];

fn point([x, y, z]: Spot) -> Vector {
    Vector::new(x as f32 * CELL, y as f32 / 100.0, z as f32 * CELL)
}

/// The floor of a cell, if one can walk there from a point.
fn step_to(level: &Level, from: Vector, [x, z]: [i32; 2]) -> Option<Spot> {
    let above = point([x, 0, z]).with_y(from.y + STEP_HEIGHT);
    let floor = level.cast_ray(above, -Vector::Y, 2.0 * STEP_HEIGHT)?;
    let to = above - Vector::Y * floor.time_of_impact;
    // It is raised by a step, to clear the next one and to have headroom when it takes it.
    let body = Cylinder::new(HEIGHT / 2.0, RADIUS * 1.15);
    let middle = Pose::from_translation(to + Vector::Y * (HEIGHT / 2.0 + STEP_HEIGHT));
    let is_flat = floor.normal.y.abs() >= SLOPE_DEGREES.to_radians().cos();
    let has_room = || level.queries().intersect_shape(middle, &body).next().is_none();
    (is_flat && has_room()).then(|| [x, (to.y * 100.0).round() as i32, z])
}

fn spot_of(point: Vector) -> Spot {
    [point.x / CELL, point.y * 100.0, point.z / CELL].map(|at| at.round() as i32)
}

fn around(level: &Level, spot: Spot) -> impl Iterator<Item = Spot> {
    let cells =
        (0..9).map(move |at| [spot[0].saturating_add(at % 3 - 1), spot[2].saturating_add(at / 3 - 1)]);
    cells.filter_map(move |cell| step_to(level, point(spot), cell))
}

/// The points of a way on foot, without the start.
pub fn route(level: &Level, from: Vector, to: Vector) -> Option<Vec<Vector>> {
    let end = around(level, spot_of(to)).min_by_key(|&spot| centimetres(spot, spot_of(to)))?;
    let mut expanded = 0;
    let onward = |&spot: &Spot| {
        expanded += 1;
        let most = if expanded <= MAX_EXPANDED { usize::MAX } else { 0 };
        around(level, spot).take(most).map(move |next| (next, centimetres(spot, next)))
    };
    let (spots, _) = astar(&spot_of(from), onward, |&spot| centimetres(spot, end), |&spot| spot == end)?;
    Some(spots.into_iter().skip(1).map(point).collect())
}

fn centimetres(a: Spot, b: Spot) -> u32 {
    (point(a).distance(point(b)) * 100.0).min(1e9) as u32
}
