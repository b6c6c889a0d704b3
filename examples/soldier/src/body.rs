//! A soldier's capsule, moved by rapier's character controller.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

use crate::level::{self, Level};

pub const RADIUS: f32 = 0.3;
pub const HEIGHT: f32 = 1.8;
pub const STEP_HEIGHT: f32 = 0.35;
pub const SLOPE_DEGREES: f32 = 45.0;
const STEP_DEPTH: f32 = RADIUS / 2.0;
/// The gap that it keeps to every surface.
pub const SKIN: f32 = 0.02;
/// How far down a foothold may be, and how upright on an edge: at least this cosine.
const FOOTING_REACH: f32 = 0.2;
const FOOTING_COSINE: f32 = 0.5;

fn controller() -> KinematicCharacterController {
    let step = CharacterLength::Absolute(STEP_HEIGHT);
    KinematicCharacterController {
        offset: CharacterLength::Absolute(SKIN),
        autostep: Some(CharacterAutostep {
            max_height: step,
            min_width: CharacterLength::Absolute(STEP_DEPTH),
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(step),
        max_slope_climb_angle: SLOPE_DEGREES.to_radians(),
        min_slope_slide_angle: SLOPE_DEGREES.to_radians(),
        ..KinematicCharacterController::default()
    }
}

/// To the controller, any touch below the middle is ground, which would let a soldier jump up a wall.
fn has_footing(queries: &QueryPipeline<'_>, feet: Vector) -> bool {
    let ball = feet + Vector::Y * RADIUS;
    let floor = queries.cast_ray_and_get_normal(&Ray::new(ball, -Vector::Y), RADIUS + FOOTING_REACH, false);
    let options = ShapeCastOptions::with_max_time_of_impact(FOOTING_REACH);
    let edge = || queries.cast_shape(&Pose::from_translation(ball), -Vector::Y, &Ball::new(RADIUS), options);
    floor.is_some_and(|(_, hit)| hit.normal.y >= FOOTING_COSINE)
        || edge().is_some_and(|(_, hit)| hit.normal1.y >= FOOTING_COSINE)
}

/// Where the feet get to, and whether they then stand on something.
pub fn slide(level: &Level, feet: Vector, wanted: Vector, dt: f32) -> (Vector, bool) {
    let (body, middle) = (Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS), feet + Vector::Y * HEIGHT / 2.0);
    // A step up, or a slide down a slope, can carry it further sideways than its stride.
    let reach = RADIUS + STEP_DEPTH + 2.0 * SKIN + wanted.length();
    let is_near = |_, collider: &Collider| level::is_near(collider, middle, reach);
    let queries = level.queries().with_filter(QueryFilter::new().predicate(&is_near));
    let moved = controller().move_shape(dt, &queries, &body, &Pose::from_translation(middle), wanted, drop);
    // Between two steep faces there is no foothold, and yet no falling.
    let is_wedged = wanted.y < -2.0 * SKIN && moved.translation.y > wanted.y / 20.0;
    let feet = feet + moved.translation;
    (feet, moved.grounded && wanted.y <= 0.0 && (is_wedged || has_footing(&queries, feet)))
}
