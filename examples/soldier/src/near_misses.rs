//! Passes over the triangles that a moving capsule clearly misses, and leaves the rest to rapier.
//!
//! Rapier finds when a capsule would hit each triangle nearby, however far on that is, and only then holds it against the
//! length of the step. That search was most of a bot's time. Ruling a triangle out first changes no result.

use rapier3d::parry::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher, NonlinearRigidMotion, PointQuery, QueryDispatcher,
    ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::prelude::*;

/// Well above the error of rapier's own search.
const CLEARANCE: f32 = 0.005;

/// Whether some plane keeps a capsule more than `gap` from a triangle all along its `way`.
fn stays_clear(triangle: &Triangle, capsule: &Capsule, way: Vector, gap: f32) -> bool {
    let Segment { a, b } = capsule.segment;
    let is_parted_after = |moved: Vector| {
        let axis = Segment::new(a + moved, b + moved);
        let on_axis = axis.project_local_point(triangle.center(), true).point;
        let on_triangle = triangle.project_local_point(on_axis, true).point;
        let normal = (axis.project_local_point(on_triangle, true).point - on_triangle).normalize_or_zero();
        let lowest = normal.dot(a).min(normal.dot(b)) + normal.dot(way).min(0.0);
        triangle.vertices().iter().all(|&corner| lowest - normal.dot(corner) > capsule.radius + gap)
    };
    is_parted_after(way) || is_parted_after(Vector::ZERO)
}

pub struct SkipNearMisses;

impl QueryDispatcher for SkipNearMisses {
    fn cast_shapes(
        &self,
        pose: &Pose,
        velocity: Vector,
        still: &dyn Shape,
        moving: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        let way = velocity * options.max_time_of_impact;
        if let (Some(triangle), Some(capsule)) = (still.as_triangle(), moving.as_capsule())
            && way.is_finite()
            && stays_clear(triangle, &capsule.transform_by(pose), way, options.target_distance + CLEARANCE)
        {
            return Ok(None);
        }
        DefaultQueryDispatcher.cast_shapes(pose, velocity, still, moving, options)
    }

    fn intersection_test(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
    ) -> Result<ShapeIntersection, Unsupported> {
        DefaultQueryDispatcher.intersection_test(pose, a, b)
    }

    fn distance(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> Result<ShapeDistance, Unsupported> {
        DefaultQueryDispatcher.distance(pose, a, b)
    }

    fn contact(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        within: f32,
    ) -> Result<Option<Contact>, Unsupported> {
        DefaultQueryDispatcher.contact(pose, a, b, within)
    }

    fn closest_points(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        within: f32,
    ) -> Result<ClosestPoints, Unsupported> {
        DefaultQueryDispatcher.closest_points(pose, a, b, within)
    }

    fn cast_shapes_nonlinear(
        &self,
        motion_of_a: &NonlinearRigidMotion,
        a: &dyn Shape,
        motion_of_b: &NonlinearRigidMotion,
        b: &dyn Shape,
        start: f32,
        end: f32,
        stops_inside: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        DefaultQueryDispatcher.cast_shapes_nonlinear(motion_of_a, a, motion_of_b, b, start, end, stops_inside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_triangle_that_rapier_hits_is_passed_over() {
        let mut rng = afteraction::Rng::new(1, "casts");
        let mut place = |reach: f32| Vector::from([(); 3].map(|()| rng.between(-reach, reach)));
        let capsule = Capsule::new_y(0.6, 0.3);
        let options =
            ShapeCastOptions { target_distance: 0.02, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let (mut hits, mut passed_over) = (0, 0);
        for _ in 0..5000 {
            let triangle = Triangle::new(place(1.5), place(1.5), place(1.5));
            let way = place(0.4);
            let hit = DefaultQueryDispatcher.cast_shapes(&Pose::IDENTITY, way, &triangle, &capsule, options);
            let is_hit = hit.unwrap().is_some();
            let is_clear = stays_clear(&triangle, &capsule, way, options.target_distance + CLEARANCE);
            assert!(!(is_hit && is_clear), "{triangle:?} along {way}");
            hits += u32::from(is_hit);
            passed_over += u32::from(is_clear);
        }
        assert!(hits > 500 && passed_over > 500, "{hits} and {passed_over}");
    }
}
