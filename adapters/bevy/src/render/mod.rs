//! What needs Bevy's renderer or a window.

mod hold;
mod loading;
mod pictures;
mod theatre;

use afteraction::Session;
use bevy_app::{App, PluginGroupBuilder};
use bevy_camera::Camera;
use bevy_ecs::prelude::*;
use bevy_render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy_render::settings::WgpuSettings;
use bevy_render::{RenderApp, RenderPlugin};
use bevy_winit::WinitPlugin;
pub(crate) use pictures::take_pictures;
pub(crate) use theatre::show_replay;

use crate::engine::Engine;
use crate::plugin::{AfteractionPlugin, Purpose, without};

const NO_RENDERER: &str = "the game's app has no renderer to draw with; give it Bevy's `RenderPlugin`";

/// Takes out of a game's plugins what its purpose has no use for, and adds ours.
pub(crate) fn fit(plugin: AfteractionPlugin, mut plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let plugin = AfteractionPlugin { needs_display: plugins.enabled::<WinitPlugin>(), ..plugin };
    if !plugin.is_live() {
        plugins = without::<PipelinedRenderingPlugin>(without::<WinitPlugin>(plugins));
    }
    if plugin.purpose == Purpose::Headless && plugins.enabled::<RenderPlugin>() {
        let render_creation = WgpuSettings { backends: None, ..WgpuSettings::default() }.into();
        plugins = plugins.set(RenderPlugin { render_creation, ..RenderPlugin::default() });
    }
    plugins.add(plugin)
}

/// winit would panic.
pub(crate) fn check_display(session: &Session) -> Result<(), &'static str> {
    let needs_display = Engine::of(session.bus()).app.world().resource::<AfteractionPlugin>().needs_display;
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set);
    if has_display || !(needs_display || session.player().is_some()) {
        Ok(())
    } else {
        Err("there is no display to open a window on; commands such as `record` run without one")
    }
}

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
