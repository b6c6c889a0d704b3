//! The plugin that a game's factory adds, which fits the app to what it is built for.

use std::ops::{Deref, DerefMut};

use afteraction::{Control, Rng};
use bevy_app::{App, Plugin, PluginGroup, PluginGroupBuilder};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;

use crate::background::{GatePlugin, ServerSettings, Tasks};

/// Half a second, in which Bevy's temporal effects settle.
const WARM_UP_FRAMES: u32 = 30;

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
#[derive(Resource, Clone)]
#[must_use = "add it to the app"]
pub struct AfteractionPlugin {
    pub(crate) purpose: Purpose,
    pub(crate) seed: u64,
    pub(crate) is_multi_threaded: bool,
    pub(crate) has_keyframes: bool,
    #[cfg_attr(
        not(all(feature = "render", feature = "cli")),
        expect(dead_code, reason = "only a capture reads it")
    )]
    pub(crate) warm_up_frames: u32,
    server: ServerSettings,
    /// Whether the game, when it is played, opens a window.
    pub(crate) needs_display: bool,
}

impl AfteractionPlugin {
    pub(crate) fn new(purpose: Purpose, seed: u64, server: ServerSettings) -> Self {
        Self {
            purpose,
            seed,
            is_multi_threaded: false,
            has_keyframes: false,
            warm_up_frames: WARM_UP_FRAMES,
            server,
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

    /// Leaves each schedule its executor. By default all run on one thread, and systems without
    /// an order between them run in the one in which they were added.
    pub fn multi_threaded(self) -> Self {
        Self { is_multi_threaded: true, ..self }
    }

    /// Declares that all which play depends on is logged. Seeks then start from keyframes, and clips anywhere.
    ///
    /// A seek is checked by hash, and starts further back if something was missing. `check` looks for that.
    pub fn keyframes(self) -> Self {
        Self { has_keyframes: true, ..self }
    }

    /// Draws so many frames before each picture, 30 by default, for effects that build up in the renderer.
    pub fn warm_up(self, frames: u32) -> Self {
        Self { warm_up_frames: frames, ..self }
    }

    /// A group such as `DefaultPlugins` with this plugin added, and without the window, the renderer
    /// and logging where a command runs the app.
    pub fn with(self, plugins: impl PluginGroup) -> PluginGroupBuilder {
        let mut plugins = plugins.build();
        if plugins.contains::<AssetPlugin>() {
            plugins = plugins.add_before::<AssetPlugin>(GatePlugin(self.server.clone()));
        }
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

impl std::fmt::Debug for AfteractionPlugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AfteractionPlugin")
            .field("purpose", &self.purpose)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

fn without<P: Plugin>(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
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
        if !app.is_plugin_added::<GatePlugin>() {
            app.add_plugins(GatePlugin(self.server.clone()));
        }
        app.insert_resource(self.clone())
            .insert_resource(SeededRng(Rng::new(self.seed, "bevy")))
            .init_resource::<Tasks>()
            .init_resource::<Messages<RecorderControl>>();
    }
}

/// A run condition for a system that needs the real window or sound, or that only a player should notice.
pub fn is_live(plugin: Res<'_, AfteractionPlugin>) -> bool {
    plugin.is_live()
}

/// Write one to tag the moment, or to have the flight recorder dump what it has.
#[derive(Message, Clone, Debug)]
pub struct RecorderControl(pub Control);

/// Random numbers from the run's seed. Its state is verified in every frame.
#[derive(Resource, Clone, Debug)]
pub struct SeededRng(pub(crate) Rng);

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
