//! The entities of a world by path, such as `player/turret`.

use afteraction::{SceneGraph, State};
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh2d, Mesh3d};
use bevy_transform::components::GlobalTransform;

use crate::log;

/// As `diff` calls it, if it is logged. An `Entity` would be another in each run.
fn own_name(world: &World, state: &State, entity: Entity) -> Option<String> {
    let actor = log::actor_of(world, entity);
    let name = actor.and_then(|actor| state.name_of(actor)).or(world.get::<Name>(entity).map(Name::as_str));
    name.map(str::to_owned).or(actor.map(|actor| actor.to_string()))
}

/// An entity that is neither named nor logged counts as a piece of its parent.
pub(super) fn path(world: &World, state: &State, entity: Entity) -> String {
    let line = std::iter::successors(Some(entity), |&child| world.get::<ChildOf>(child).map(ChildOf::parent));
    // Bevy allows a circle of parents.
    let mut names: Vec<String> = line.take(256).filter_map(|entity| own_name(world, state, entity)).collect();
    names.reverse();
    if names.is_empty() { "unnamed".to_owned() } else { names.join("/") }
}

pub(super) fn describe(world: &mut World, state: &State) -> SceneGraph {
    let mut scene = SceneGraph::new();
    let mut query = world.query::<(Entity, &GlobalTransform, Option<&Mesh3d>, Option<&Mesh2d>)>();
    for (entity, place, solid, flat) in
        query.iter(world).filter(|(entity, ..)| own_name(world, state, *entity).is_some())
    {
        let node = scene.node(&path(world, state, entity));
        let (scale, rotation, translation) = place.to_scale_rotation_translation();
        node.translation = translation.into();
        node.rotation = rotation.into();
        node.scale = scale.into();
        let mesh = solid.map(|mesh| &mesh.0).or(flat.map(|mesh| &mesh.0));
        node.mesh = mesh.and_then(|mesh| mesh.path()).map(ToString::to_string);
    }
    scene
}
