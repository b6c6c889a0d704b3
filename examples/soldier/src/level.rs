//! The level as rapier queries it. Nothing in it moves, so it is an asset and no part of the state.

use std::sync::Arc;

use afteraction::State;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::prelude::*;

use crate::near_misses::SkipNearMisses;
use crate::obj::Mesh;

pub const ASSET: &str = "level";

pub struct Level {
    pub bounds: Aabb,
    bvh: Bvh,
    bodies: RigidBodySet,
    colliders: ColliderSet,
}

impl Level {
    /// Each triangle is a collider, so that a query's filter can pass over it.
    pub fn new(Mesh { vertices, triangles }: Mesh) -> Self {
        let mut colliders = ColliderSet::new();
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| vertices[corner as usize].into());
            colliders.insert(ColliderBuilder::triangle(a, b, c));
        }
        let boxes: Vec<Aabb> = colliders.iter().map(|(_, collider)| collider.compute_aabb()).collect();
        let bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        Self { bounds: bvh.root_aabb(), bvh, bodies: RigidBodySet::new(), colliders }
    }

    pub fn of(state: &State) -> Arc<Self> {
        state.asset(ASSET).expect("the game is built with its level")
    }

    pub fn queries(&self) -> QueryPipeline<'_> {
        let Self { bvh, bodies, colliders, .. } = self;
        QueryPipeline { dispatcher: &SkipNearMisses, bvh, bodies, colliders, filter: QueryFilter::default() }
    }

    /// Three for each triangle.
    pub fn corners(&self) -> impl Iterator<Item = Vector> {
        self.colliders
            .iter()
            .filter_map(|(_, collider)| collider.shape().as_triangle())
            .flat_map(|it| *it.vertices())
    }

    pub fn cast_ray(&self, origin: Vector, direction: Vector, reach: f32) -> Option<RayIntersection> {
        Some(self.queries().cast_ray_and_get_normal(&Ray::new(origin, direction), reach, false)?.1)
    }
}

/// Whether a triangle comes within reach of a point, seen from above. Long triangles have boxes that
/// are mostly empty, and this is far cheaper than casting a shape at one.
pub fn is_near(collider: &Collider, point: Vector, reach: f32) -> bool {
    let Some(triangle) = collider.shape().as_triangle() else { return true };
    let [a, b, c] = triangle.vertices().map(|corner| (corner - point).with_y(0.0));
    let edges = [(a, b), (b, c), (c, a)];
    let turns = edges.map(|(from, to)| from.cross(to).y);
    let is_close = |(from, to): (Vector, Vector)| {
        let share = -from.dot(to - from) / (to - from).length_squared().max(f32::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0)).length() <= reach
    };
    turns.iter().all(|&turn| turn > 0.0)
        || turns.iter().all(|&turn| turn < 0.0)
        || edges.into_iter().any(is_close)
}
