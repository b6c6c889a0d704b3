//! Draws a world while gameplay is held.

use std::time::Duration;

use bevy_app::PostUpdate;
use bevy_camera::{Camera, Projection, RenderTarget};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_window::WindowRef;

use crate::engine::Engine;

/// Runs what lays a world out for drawing, in no time, and draws it.
pub(super) fn draw_held(engine: &mut Engine) {
    let world = engine.app.world_mut();
    if let Some(mut time) = world.get_resource_mut::<Time>() {
        time.advance_by(Duration::ZERO);
    }
    bevy_asset::handle_internal_asset_events(world);
    let _ = world.try_run_schedule(PostUpdate);
    engine.draw();
}

/// The cameras that draw into the primary window, as they were before they were pointed elsewhere.
pub(super) struct Borrowed(Vec<(Entity, (Camera, Projection, RenderTarget))>);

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
        Self(saved)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gameplay may aim through them, so it must find them as it left them.
    pub fn give_back(self, world: &mut World) {
        let mut cameras = world.query::<(&mut Camera, &mut Projection, &mut RenderTarget)>();
        for (entity, saved) in self.0 {
            if let Ok((mut camera, mut projection, mut target)) = cameras.get_mut(world, entity) {
                (*camera, *projection, *target) = saved;
            }
        }
    }
}
