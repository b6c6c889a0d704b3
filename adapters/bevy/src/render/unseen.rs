//! Does to a world what the renderer does after a frame, where nobody looks at that frame.

use bevy_app::App;
use bevy_camera::Camera;
use bevy_ecs::prelude::*;
use bevy_render::RenderApp;
use bevy_render::sync_world::SyncToRenderWorld;

use crate::edition::Edition;

/// Stands where the renderer would have put its own component.
///
/// That moves an entity to another table, and a query goes by tables. Without this, a replay with no
/// renderer would meet entities in another order than the player did.
#[derive(Component)]
struct AsIfRendered;

#[derive(Resource, Default)]
struct NewlyRendered(Vec<Entity>);

pub(super) fn stand_in_for_renderer(app: &mut App) {
    app.init_resource::<NewlyRendered>().add_observer(
        |add: On<Add<SyncToRenderWorld>>, mut new: ResMut<NewlyRendered>| new.0.push(add.entity),
    );
}

/// The renderer has to see every frame, or it would miss assets. This lets it, without the cost of drawing.
pub(crate) fn follow_unseen(app: &mut App, edition: Edition, work: fn(&mut App)) {
    if app.get_sub_app(RenderApp).is_none() {
        let world = app.world_mut();
        let new = std::mem::take(&mut world.resource_mut::<NewlyRendered>().0);
        for entity in new.into_iter().filter(|_| edition.keeps_query_order()) {
            world.get_entity_mut(entity).iter_mut().for_each(|entity| _ = entity.insert(AsIfRendered));
        }
        return work(app);
    }
    let active: Vec<Entity> = app
        .world_mut()
        .query::<(Entity, &Camera)>()
        .iter(app.world())
        .filter(|(_, camera)| camera.is_active)
        .map(|(entity, _)| entity)
        .collect();
    let set_active = |app: &mut App, is_active| {
        for &entity in &active {
            if let Some(mut camera) = app.world_mut().get_mut::<Camera>(entity) {
                camera.bypass_change_detection().is_active = is_active;
            }
        }
    };
    set_active(app, false);
    work(app);
    set_active(app, true);
}
