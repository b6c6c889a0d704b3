//! What needs Bevy's renderer or a window.

mod cameras;
mod hold;
mod loading;
mod pictures;
mod replay_window;

use afteraction::Session;
use bevy_ecs::prelude::*;
pub(crate) use cameras::without_cameras;
pub(crate) use pictures::take_pictures;
pub(crate) use replay_window::show_replay;

use crate::engine::Engine;
use crate::plugin::AfteractionPlugin;

const NO_RENDERER: &str = "the game's app has no renderer to draw with; give it Bevy's `RenderPlugin`";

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
