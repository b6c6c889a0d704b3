//! Builds a game's app, and makes it ready for its first tick.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use bevy_app::{App, PluginsState};
use tracing::subscriber::NoSubscriber;

use crate::background::{self, ServerSettings};
use crate::plugin::{AfteractionPlugin, Purpose};
use crate::{input, live};

/// Remembers what the last app turned out to need.
#[derive(Default)]
pub(crate) struct AppBuilder(Mutex<ServerSettings>);

impl AppBuilder {
    pub fn build(
        &self,
        purpose: Purpose,
        seed: u64,
        factory: impl Fn(AfteractionPlugin) -> App,
    ) -> Result<App, String> {
        let build = || {
            let built = catch_unwind(AssertUnwindSafe(|| finish(self.call(purpose, seed, &factory))));
            built.map_err(|_| "building its app panicked, as is printed above")?
        };
        // Bevy's plugins log the absence of the renderer as an error.
        let mut app = match purpose {
            Purpose::Headless => tracing::subscriber::with_default(NoSubscriber::new(), build),
            _ => build(),
        }?;
        take_charge(&mut app);
        Ok(app)
    }

    /// The asset server is replaced before its settings can be known, so a wrong guess costs a second call.
    /// A live app gets only one, since a process has one event loop, but a headless one has always come first.
    fn call(&self, purpose: Purpose, seed: u64, factory: &impl Fn(AfteractionPlugin) -> App) -> App {
        let settings = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let guess = settings().clone();
        let app = factory(AfteractionPlugin::new(purpose, seed, guess.clone()));
        let Some(actual) = guess.corrected_by(&app).filter(|_| purpose != Purpose::Live) else { return app };
        drop(app);
        settings().clone_from(&actual);
        factory(AfteractionPlugin::new(purpose, seed, actual))
    }
}

fn finish(mut app: App) -> Result<App, &'static str> {
    let plugin = app.world().get_resource::<AfteractionPlugin>();
    let plugin = plugin
        .ok_or("its app lacks the plugin that its factory was given; add `plugin.with(DefaultPlugins)`")?;
    // A live app's own runner does this, when the window is there.
    if !plugin.is_live() {
        while app.plugins_state() == PluginsState::Adding {
            std::thread::yield_now();
        }
        app.finish();
        app.cleanup();
    }
    #[cfg(not(feature = "render"))]
    if app.sub_apps().sub_apps.keys().any(|label| format!("{label:?}").starts_with("Render")) {
        return Err("its app has Bevy's renderer; turn on afteraction-bevy's `render` feature");
    }
    Ok(app)
}

/// Takes from the app whatever would read the outside world behind the recording's back.
fn take_charge(app: &mut App) {
    let world = app.world_mut();
    background::install(world);
    live::detach_render_clock(world);
    input::detach_gamepads(world);
    #[cfg(feature = "render")]
    crate::render::install(app);
}
