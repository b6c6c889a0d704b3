//! Draws a world while gameplay is held.

use std::time::Duration;

use bevy_app::PostUpdate;
use bevy_camera::visibility::{CascadesVisibleEntities, CubemapVisibleEntities, VisibleMeshEntities};
use bevy_camera::{Camera, Projection, RenderTarget};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_math::{UVec2, Vec2};
use bevy_time::Time;
use bevy_window::WindowRef;

/// Runs what lays a world out for drawing, in no time.
pub(super) fn lay_out(world: &mut World) {
    let time = world.get_resource::<Time>().copied();
    stop_time(world);
    let _ = world.try_run_schedule(PostUpdate);
    time.into_iter().for_each(|time| world.insert_resource(time));
}

/// Readies a world to be drawn again with no frame in between.
///
/// The renderer forgets the shadow casters of a light for which they have not been listed anew, and then panics.
pub(super) fn repeat_shadows(world: &mut World) {
    fn touch<C: Component<Mutability = Mutable>>(world: &mut World) {
        world.query::<&mut C>().iter_mut(world).for_each(|mut casters| casters.set_changed());
    }
    touch::<CubemapVisibleEntities>(world);
    touch::<VisibleMeshEntities>(world);
    touch::<CascadesVisibleEntities>(world);
}

/// Keeps whatever moves in the renderer from moving again before the next frame.
pub(super) fn stop_time(world: &mut World) {
    world.get_resource_mut::<Time>().into_iter().for_each(|mut time| time.advance_by(Duration::ZERO));
}

#[cfg(feature = "cli")]
const NO_REFLECTION: &str =
    "the picture would lack the interface; turn on Bevy's `reflect_auto_register` feature";

/// The cameras that draw into the primary window, as they were before they were pointed elsewhere.
pub(super) struct Borrowed {
    saved: Vec<(Entity, (Camera, Projection, RenderTarget))>,
    marked: Option<(Entity, ReflectComponent)>,
}

impl Borrowed {
    /// Has them fit themselves to `target`, or else to the window. Either has `size` physical pixels.
    pub fn cameras(world: &mut World, target: Option<&RenderTarget>, size: UVec2) -> Self {
        let primary = crate::input::primary_window(world);
        let mut saved = Vec::new();
        for (entity, mut camera, mut projection, mut own) in
            world.query::<(Entity, &mut Camera, &mut Projection, &mut RenderTarget)>().iter_mut(world)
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
                let stretch =
                    camera.physical_target_size().map_or(Vec2::ONE, |old| size.as_vec2() / old.as_vec2());
                if let Some(viewport) = camera.viewport.as_mut().filter(|_| stretch.is_finite()) {
                    let stretched = |pixels: UVec2| (pixels.as_vec2() * stretch).round().as_uvec2();
                    let end = stretched(viewport.physical_position + viewport.physical_size);
                    viewport.physical_position = stretched(viewport.physical_position);
                    viewport.physical_size = end - viewport.physical_position;
                }
            }
        }
        saved.sort_by_key(|(entity, (camera, ..))| (camera.order, *entity));
        Self { saved, marked: None }
    }

    /// The active ones, in the order in which they draw.
    #[cfg(feature = "cli")]
    pub fn active(&self) -> Vec<Entity> {
        self.saved.iter().filter(|(_, (camera, ..))| camera.is_active).map(|(entity, _)| *entity).collect()
    }

    /// Has the interface follow them to their target.
    #[cfg(feature = "cli")]
    pub fn bring_interface(&mut self, world: &mut World) -> Result<(), &'static str> {
        let Some(&(last, _)) = self.saved.last() else { return Ok(()) };
        let types = world.resource::<AppTypeRegistry>().clone();
        let types = types.read();
        // The mark is reached through reflection, so that a game without an interface need not build `bevy_ui`.
        let Some(mark) =
            types.get_with_short_type_path("IsDefaultUiCamera").and_then(|it| it.data::<ReflectComponent>())
        else {
            let has_nodes = crate::components::named(world, "bevy_ui::", "::Node").is_some_and(|node| {
                world.archetypes().iter().any(|archetype| archetype.contains(node) && !archetype.is_empty())
            });
            return if has_nodes { Err(NO_REFLECTION) } else { Ok(()) };
        };
        // Bevy puts the interface on the window's last camera, unless one is marked.
        if !world.iter_entities().any(|entity| mark.contains(entity)) {
            mark.insert(
                &mut world.entity_mut(last),
                &bevy_reflect::structs::DynamicStruct::default(),
                &types,
            );
            self.marked = Some((last, mark.clone()));
        }
        Ok(())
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
