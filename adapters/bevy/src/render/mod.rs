//! What needs Bevy's renderer or a window.

#[cfg(feature = "cli")]
mod capture;
mod faults;
mod hold;
mod replay_window;
mod unseen;

use afteraction::Session;
use bevy_app::App;
use bevy_render::RenderApp;
#[cfg(feature = "cli")]
pub(crate) use capture::capture;
pub(crate) use replay_window::show_replay;
pub(crate) use unseen::follow_unseen;

use crate::engine::Engine;
use crate::plugin::{AfteractionPlugin, Purpose};

const NO_RENDERER: &str = "the game's app has no renderer to draw with; give it Bevy's `RenderPlugin`";

pub(crate) fn install(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        unseen::stand_in_for_renderer(app);
    } else if app.world().resource::<AfteractionPlugin>().purpose == Purpose::Drawn {
        faults::catch_device_errors(app);
    }
}

/// winit would panic.
pub(crate) fn check_display(session: &Session) -> Result<(), &'static str> {
    let needs_display = Engine::of(session.bus()).plugin().needs_display;
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set);
    if has_display || !(needs_display || session.player().is_some()) {
        Ok(())
    } else {
        Err("there is no display to open a window on; commands such as `record` run without one")
    }
}
