//! The level as rapier queries it. Nothing in it moves, so it is an asset and no part of the state.

use std::sync::Arc;

use afteraction::State;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::*;

use crate::obj::Mesh;

pub const ASSET: &str = "level";

pub struct Level {
    pub bounds: Aabb,
    bvh: Bvh,
    bodies: RigidBodySet,
    colliders: ColliderSet,
}

impl Level {
    pub fn new(Mesh { vertices, triangles }: Mesh) -> anyhow::Result<Self> {
        let collider =
            ColliderBuilder::trimesh(vertices.into_iter().map(Vector::from).collect(), triangles)?.build();
        let (bounds, mut colliders) = (collider.compute_aabb(), ColliderSet::new());
        colliders.insert(collider);
        Ok(Self {
            bounds,
            bvh: Bvh::from_leaves(BvhBuildStrategy::Binned, &[bounds]),
            bodies: RigidBodySet::new(),
            colliders,
        })
    }

    pub fn of(state: &State) -> Arc<Self> {
        state.asset(ASSET).expect("the game is built with its level")
    }

    pub fn queries(&self) -> QueryPipeline<'_> {
        let Self { bvh, bodies, colliders, .. } = self;
        QueryPipeline {
            dispatcher: &DefaultQueryDispatcher,
            bvh,
            bodies,
            colliders,
            filter: QueryFilter::default(),
        }
    }

    pub fn cast_ray(&self, origin: Vector, direction: Vector, reach: f32) -> Option<RayIntersection> {
        Some(self.queries().cast_ray_and_get_normal(&Ray::new(origin, direction), reach, false)?.1)
    }
}
