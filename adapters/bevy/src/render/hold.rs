//! Draws a world while gameplay is held.

use std::time::Duration;

use bevy_app::PostUpdate;
use bevy_camera::{Camera, Projection, RenderTarget};
use bevy_ecs::prelude::*;
use bevy_reflect::structs::DynamicStruct;
use bevy_time::Time;
use bevy_window::WindowRef;

use crate::engine::Engine;

/// Runs what lays a world out for drawing, in no time.
fn lay_out(world: &mut World) {
    if let Some(mut time) = world.get_resource_mut::<Time>() {
        time.advance_by(Duration::ZERO);
    }
    let _ = world.try_run_schedule(PostUpdate);
}

pub(super) fn draw_held(engine: &mut Engine) {
    bevy_asset::handle_internal_asset_events(engine.app.world_mut());
    lay_out(engine.app.world_mut());
    engine.draw();
}

/// Bevy puts the interface on the window's last camera, unless one is marked. The mark is reached through
/// reflection, so that a game without an interface need not build `bevy_ui`.
fn keep_interface_on(world: &mut World, camera: Entity) -> Option<(Entity, ReflectComponent)> {
    let types = world.resource::<AppTypeRegistry>().clone();
    let types = types.read();
    let mark = types.get_with_short_type_path("IsDefaultUiCamera")?.data::<ReflectComponent>()?.clone();
    if world.iter_entities().any(|entity| mark.contains(entity)) {
        return None;
    }
    mark.insert(&mut world.entity_mut(camera), &DynamicStruct::default(), &types);
    Some((camera, mark))
}

/// The cameras that draw into the primary window, as they were before they were pointed elsewhere.
pub(super) struct Borrowed {
    saved: Vec<(Entity, (Camera, Projection, RenderTarget))>,
    marked: Option<(Entity, ReflectComponent)>,
}

impl Borrowed {
    /// Has them fit themselves to `target`, or else to the window's present size.
    pub fn cameras(world: &mut World, target: Option<&RenderTarget>) -> Self {
        let primary = crate::input::primary_window(world);
        let mut saved = Vec::new();
        for (entity, camera, mut projection, mut own) in
            world.query::<(Entity, &Camera, &mut Projection, &mut RenderTarget)>().iter_mut(world)
        {
            let shows_the_game = match *own {
                RenderTarget::Window(WindowRef::Entity(window)) => Some(window) == primary,
                RenderTarget::Window(WindowRef::Primary) => true,
                _ => false,
            };
            if shows_the_game {
                saved.push((entity, (camera.clone(), projection.clone(), own.clone())));
                projection.set_changed();
                target.into_iter().for_each(|target| *own = target.clone());
            }
        }
        let last = saved
            .iter()
            .max_by_key(|(entity, (camera, ..))| (camera.order, *entity))
            .filter(|_| target.is_some());
        Self { marked: last.and_then(|&(camera, _)| keep_interface_on(world, camera)), saved }
    }

    pub fn is_empty(&self) -> bool {
        self.saved.is_empty()
    }

    /// Gameplay may aim through them or click on the interface, so it must find both as it left them.
    pub fn give_back(self, world: &mut World) {
        let mut cameras = world.query::<(&mut Camera, &mut Projection, &mut RenderTarget)>();
        for (entity, saved) in self.saved {
            if let Ok((mut camera, mut projection, mut target)) = cameras.get_mut(world, entity) {
                (*camera, *projection, *target) = saved;
            }
        }
        if let Some((camera, mark)) = self.marked {
            world.get_entity_mut(camera).iter_mut().for_each(|camera| mark.remove(camera));
        }
        lay_out(world);
    }
}
