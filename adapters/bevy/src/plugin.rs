//! The plugin that a game's factory adds, which fits the app to what it is built for.

use std::ops::{Deref, DerefMut};

use afteraction::Rng;
use bevy_app::{App, Plugin, PluginGroup, PluginGroupBuilder};
use bevy_ecs::prelude::*;

/// What an app is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A person plays it, and it runs its own loop.
    Live,
    /// A command steps it, with no window and no renderer.
    Headless,
    /// A command or a replay's window steps it, and has it draw.
    #[cfg(feature = "render")]
    Drawn,
}

/// Given to a game's factory, to be added to its app with [`with`](Self::with).
#[derive(Resource, Clone, Debug)]
#[must_use = "add it to the app"]
pub struct AfteractionPlugin {
    pub(crate) purpose: Purpose,
    pub(crate) seed: u64,
    pub(crate) is_multi_threaded: bool,
    /// Whether the game, when it is played, opens a window.
    #[cfg(feature = "render")]
    pub(crate) needs_display: bool,
}

impl AfteractionPlugin {
    pub(crate) fn new(purpose: Purpose, seed: u64) -> Self {
        Self {
            purpose,
            seed,
            is_multi_threaded: false,
            #[cfg(feature = "render")]
            needs_display: false,
        }
    }

    /// Whether a person plays this app. If not, leave out what they alone should notice: sound, saved games, the network.
    pub fn is_live(&self) -> bool {
        self.purpose == Purpose::Live
    }

    /// The seed of this run, for a generator other than [`SeededRng`].
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Leaves each schedule its executor. By default all run on one thread, so that systems without
    /// an order between them still run in the same one every time.
    pub fn multi_threaded(self) -> Self {
        Self { is_multi_threaded: true, ..self }
    }

    /// A group such as `DefaultPlugins` with this plugin added, and without the window, the renderer
    /// and logging where a command runs the app.
    pub fn with(self, plugins: impl PluginGroup) -> PluginGroupBuilder {
        let mut plugins = plugins.build();
        if !self.is_live() {
            plugins = without::<bevy_log::LogPlugin>(plugins);
            plugins = without::<bevy_app::TerminalCtrlCHandlerPlugin>(plugins);
        }
        #[cfg(feature = "render")]
        return fit(self, plugins);
        #[cfg(not(feature = "render"))]
        plugins.add(self)
    }
}

pub(crate) fn without<P: Plugin>(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    if plugins.contains::<P>() { plugins.disable::<P>() } else { plugins }
}

/// Takes out of a game's plugins what its purpose has no use for, and adds ours.
#[cfg(feature = "render")]
fn fit(plugin: AfteractionPlugin, mut plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy_render::RenderPlugin;
    use bevy_render::pipelined_rendering::PipelinedRenderingPlugin;
    use bevy_render::settings::WgpuSettings;
    use bevy_winit::WinitPlugin;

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

impl Plugin for AfteractionPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone()).insert_resource(SeededRng(Rng::new(self.seed, "bevy")));
    }
}

/// Random numbers from the run's seed. Its state is verified in every frame.
#[derive(Resource, Clone, Debug)]
pub struct SeededRng(Rng);

impl Deref for SeededRng {
    type Target = Rng;

    fn deref(&self) -> &Rng {
        &self.0
    }
}

impl DerefMut for SeededRng {
    fn deref_mut(&mut self) -> &mut Rng {
        &mut self.0
    }
}
