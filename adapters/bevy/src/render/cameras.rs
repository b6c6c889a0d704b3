//! Lets the renderer follow a frame that nobody looks at.

use bevy_app::App;
use bevy_camera::Camera;
use bevy_ecs::prelude::*;
use bevy_render::RenderApp;

/// The renderer has to see every frame, or it would miss assets. This lets it, without the cost of drawing.
pub(crate) fn without_cameras(app: &mut App, work: fn(&mut App)) {
    if app.get_sub_app(RenderApp).is_none() {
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
