//! A Bevy app as one unsaved component of a bus: a tick is a frame.
//!
//! Invariant: a frame runs inside its tick, live too. Its inputs are therefore in the crash tail before
//! it starts, and a panic in a system ends the recording as one in a handler does.

use std::cell::{RefCell, RefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use afteraction::{Builder, Ctx, Rng, State, Step, Tick};
use bevy_app::{App, Main, PluginsState};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_time::{TimeReceiver, TimeUpdateStrategy};

use crate::input::{self, Devices, Input};
use crate::plugin::{AfteractionPlugin, SeededRng};
use crate::{ambiguities, log};

pub(crate) struct Engine {
    /// In live play, it is only a holder to which the running app lends its world for each tick.
    pub app: App,
    pub devices: Devices,
    /// Whether the windowing backend has put this frame's events into the world already.
    pub is_lent: bool,
    /// Whether a frame has run that the renderer has not seen.
    is_frame_open: bool,
    inputs: Vec<Input>,
    checked: Checked,
}

/// What is verified of an app apart from what it logs.
#[derive(Clone, Default, serde::Serialize)]
struct Checked {
    random: Option<Rng>,
}

/// The bus lends its components only to handlers, but the window and the renderer need this one too.
pub(crate) struct EngineCell(RefCell<Engine>);

/// When the renderer finished each frame. Bevy's own clock would read it behind the recording's back.
#[derive(Resource)]
struct RenderClock(TimeReceiver);

/// Also makes room in the channel, which the renderer insists on.
pub(crate) fn last_render(world: &World) -> Option<Instant> {
    world.get_resource::<RenderClock>()?.0.0.try_iter().last()
}

/// Builds an app, and makes it ready for its first tick.
pub(crate) fn prepare(factory: impl FnOnce() -> App) -> Result<App, String> {
    let built = catch_unwind(AssertUnwindSafe(|| {
        let mut app = factory();
        let plugin = app.world().get_resource::<AfteractionPlugin>().cloned().ok_or(
            "its app lacks the plugin that its factory was given; add `plugin.with(DefaultPlugins)`",
        )?;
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
        Ok::<_, &str>((app, plugin))
    }));
    let (mut app, plugin) = built.map_err(|_| "building its app panicked, as is printed above")??;
    let world = app.world_mut();
    if !plugin.is_multi_threaded {
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    if let Some(receiver) = world.remove_resource::<TimeReceiver>() {
        world.insert_resource(RenderClock(receiver));
    }
    input::detach_gamepads(world);
    Ok(app)
}

impl Engine {
    pub fn of(state: &State) -> RefMut<'_, Self> {
        state.get::<EngineCell>().0.borrow_mut()
    }

    pub fn register(app: App, builder: &mut Builder) {
        builder.step(Step::Variable);
        log::register(app.world(), builder);
        input::register_types(builder);
        let (devices, inputs) = Default::default();
        let engine =
            Self { app, devices, is_lent: false, is_frame_open: false, inputs, checked: Checked::default() };
        let cell = builder
            .unsaved_component("bevy", EngineCell(RefCell::new(engine)), |cell| {
                cell.0.borrow().checked.clone()
            })
            .on(|cell, _: &Tick, ctx| cell.0.get_mut().run_frame(ctx));
        input::receive(cell, |cell, input| cell.0.get_mut().inputs.push(input));
        builder.on_divergence(|state| {
            state
                .try_get::<EngineCell>()
                .map(|cell| ambiguities::describe(cell.0.borrow().app.world()))
                .unwrap_or_default()
        });
    }

    fn run_frame(&mut self, ctx: &mut Ctx<'_>) {
        if self.is_frame_open {
            #[cfg(feature = "render")]
            crate::render::without_cameras(&mut self.app, Self::update_sub_apps);
            #[cfg(not(feature = "render"))]
            Self::update_sub_apps(&mut self.app);
            self.app.world_mut().clear_trackers();
        }
        let world = self.app.world_mut();
        self.devices.deliver(world, self.inputs.drain(..), self.is_lent);
        world.insert_resource(TimeUpdateStrategy::ManualDuration(ctx.dt()));
        world.run_schedule(Main);
        log::write_frame(world, ctx);
        self.checked.random = world.get_resource::<SeededRng>().map(|random| Rng::clone(random));
        self.is_frame_open = !self.is_lent;
    }

    fn update_sub_apps(app: &mut App) {
        let apps = app.sub_apps_mut();
        for sub_app in apps.sub_apps.values_mut() {
            sub_app.extract(apps.main.world_mut());
            sub_app.update();
        }
        last_render(app.world());
    }

    /// Has the renderer draw the world as it stands.
    #[cfg(feature = "render")]
    pub fn draw(&mut self) {
        Self::update_sub_apps(&mut self.app);
        if std::mem::take(&mut self.is_frame_open) {
            self.app.world_mut().clear_trackers();
        }
    }
}
