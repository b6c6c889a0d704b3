//! Finds a way by A* over a grid that rays lay out as the search reaches it.

use rapier3d::prelude::*;

use crate::level::Level;
use crate::soldier::{HEIGHT, RADIUS, SLOPE_DEGREES, STEP_HEIGHT};

const CELL: f32 = 0.5;
/// Keeps a search for a place that cannot be reached short.
const MAX_EXPANDED: usize = 30_000;
const ARRIVED: f32 = 0.6;

/// Cells in x and z, and centimetres in y.
type Spot = [i32; 3];

fn point([x, y, z]: Spot) -> Vector {
    Vector::new(x as f32 * CELL, y as f32 / 100.0, z as f32 * CELL)
}

/// The floor of a cell, if one can walk there from a point.
fn step_to(level: &Level, from: Vector, [x, z]: [i32; 2]) -> Option<Spot> {
    let reach = STEP_HEIGHT + CELL;
    let above = point([x, 0, z]).with_y(from.y + reach);
    let floor = level.cast_ray(above, -Vector::Y, 2.0 * reach)?;
    let to = above - Vector::Y * floor.time_of_impact;
    // Halfway, the ground must have risen by half, or else this is one step and must be low enough.
    let halfway = level.cast_ray(from.midpoint(to).with_y(above.y), -Vector::Y, 2.0 * reach)?.time_of_impact;
    let is_gradual = [from.y, to.y].iter().all(|y| (above.y - halfway - y).abs() <= STEP_HEIGHT);
    let body = Capsule::new_y((HEIGHT - reach) / 2.0 - RADIUS, RADIUS + 0.05);
    let has_room = |feet: Vector| {
        let middle = Pose::from_translation(feet + Vector::Y * (HEIGHT + reach) / 2.0);
        level.queries().intersect_shape(middle, &body).next().is_none()
    };
    let is_flat = floor.normal.y.abs() >= SLOPE_DEGREES.to_radians().cos();
    (is_flat && is_gradual && has_room(to)).then(|| [x, (to.y * 100.0).round() as i32, z])
}

/// The points of a way on foot, without the start.
pub fn route(level: &Level, from: Vector, to: Vector) -> Option<Vec<Vector>> {
    let [x, z] = [from.x, from.z].map(|at| (at / CELL).round() as i32);
    let (start, mut expanded) = ([x, (from.y * 100.0).round() as i32, z], 0);
    let centimetres = |a: Vector, b: Vector| (a.distance(b) * 100.0) as u32;
    let onward = |&spot: &Spot| {
        expanded += 1;
        let around = (0..9).filter(|&at| at != 4 && expanded <= MAX_EXPANDED);
        let cells = around.map(|at| [spot[0].saturating_add(at % 3 - 1), spot[2].saturating_add(at / 3 - 1)]);
        let spots = cells.filter_map(|cell| step_to(level, point(spot), cell));
        spots.map(|next| (next, centimetres(point(spot), point(next)))).collect::<Vec<_>>()
    };
    let estimate =
        |&spot: &Spot| centimetres(point(spot), to).min(1 << 30).saturating_sub((ARRIVED * 100.0) as u32);
    let (spots, _) = pathfinding::directed::astar::astar(&start, onward, estimate, |&spot| {
        point(spot).distance(to) <= ARRIVED
    })?;
    Some(spots.into_iter().skip(1).map(point).collect())
}
