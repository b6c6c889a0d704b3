//! A Bevy app beside a bus: a tick is a frame.
//!
//! Invariant: a frame runs inside its tick, live too. Its inputs are therefore in the crash tail before
//! it starts, and a panic in a system ends the recording as one in a handler does.

use std::cell::{RefCell, RefMut};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;

use afteraction::adapter::EngineHooks;
use afteraction::bus::ComponentBuilder;
use afteraction::{Builder, Ctx, Rng, State, Step, Tick};
use bevy_app::{App, Main};
use bevy_ecs::prelude::*;
use bevy_time::TimeUpdateStrategy;

use crate::background::{self, TaskDelay};
use crate::edition::Edition;
use crate::input::{self, Devices, Events, Input, TypedKeys};
use crate::keyframes::Saved;
use crate::plugin::{AfteractionPlugin, RecorderControl, SeededRng};
use crate::{ambiguities, live, log, order};

/// Builds another app like an engine's own.
pub(crate) type Rebuild = Rc<dyn Fn(&State) -> Result<App, String>>;

pub(crate) struct Engine {
    /// In live play, it is only a holder to which the running app lends its world for each tick.
    pub app: App,
    pub rebuild: Rebuild,
    pub devices: Devices,
    /// Where the window's events of the next frame are.
    pub events: Events,
    pub typed_keys: TypedKeys,
    pub has_run: bool,
    /// Whether a system has panicked, which leaves the world without its schedules.
    pub is_broken: bool,
    edition: Edition,
    /// Whether a frame has run that the renderer has not seen.
    is_frame_open: bool,
    inputs: Vec<Input>,
    /// The last tick in which a key was given as `*`.
    last_masked: Option<u64>,
}

/// What is verified of an app apart from what it logs, unless it has keyframes.
#[derive(Clone, Default, serde::Serialize)]
struct Checked {
    random: Option<Rng>,
}

/// The window and the renderer need the engine too, and have only a shared borrow of the state.
type EngineCell = Rc<RefCell<Engine>>;

pub(crate) fn random(world: &World) -> Option<Rng> {
    world.get_resource::<SeededRng>().map(|random| Rng::clone(random))
}

fn with_engine(ctx: &mut Ctx<'_>, work: impl FnOnce(&mut Engine, &mut Ctx<'_>)) {
    let engine = ctx.get::<EngineCell>().clone();
    work(&mut engine.borrow_mut(), ctx);
}

fn receive_inputs<C: 'static>(component: ComponentBuilder<'_, C>) {
    input::receive(component, |ctx, input| ctx.get::<EngineCell>().borrow_mut().inputs.push(input));
}

impl Engine {
    pub fn new(app: App, rebuild: Rebuild) -> Self {
        Self {
            app,
            rebuild,
            devices: Devices::default(),
            events: Events::Recorded,
            typed_keys: TypedKeys::default(),
            has_run: false,
            is_broken: false,
            edition: Edition::LATEST,
            is_frame_open: false,
            inputs: Vec::new(),
            last_masked: None,
        }
    }

    /// Goes on with an app that has not run. The inputs of a tick that has begun stay.
    pub fn start_over(&mut self, app: App) {
        let inputs = std::mem::take(&mut self.inputs);
        *self = Self { inputs, edition: self.edition, ..Self::new(app, self.rebuild.clone()) };
    }

    /// The engine of a bus, with a world that is as the state says.
    pub fn of(state: &State) -> RefMut<'_, Self> {
        let mut engine = state.get::<EngineCell>().borrow_mut();
        state.try_get::<Saved>().inspect(|saved| saved.apply_if_restored(&mut engine, state));
        engine
    }

    pub fn register(self, builder: &mut Builder) {
        builder.step(Step::Variable);
        log::register(self.app.world(), builder);
        input::register_types(builder);
        if self.plugin().has_keyframes {
            receive_inputs(builder.component("bevy", Saved::at_start()).on(|saved, _: &Tick, ctx| {
                with_engine(ctx, |engine, ctx| {
                    saved.apply_if_restored(engine, ctx);
                    engine.run_frame(ctx);
                    *saved = Saved::of(engine);
                });
            }));
        } else {
            let part = builder.unsaved_component("bevy", Checked::default(), Checked::clone);
            receive_inputs(part.on(|checked, _: &Tick, ctx| {
                with_engine(ctx, |engine, ctx| {
                    engine.run_frame(ctx);
                    checked.random = random(engine.app.world());
                });
            }));
        }
        builder
            .outside_state(EngineCell::new(RefCell::new(self)))
            .on_divergence(|state| state.get::<EngineCell>().borrow_mut().suspects())
            .on_verdict(|state| state.get::<EngineCell>().borrow().remarks())
            .delay_tasks_with(|state, parity| {
                _ = Self::of(state).app.insert_resource(TaskDelay::new(parity))
            });
    }

    pub fn plugin(&self) -> &AfteractionPlugin {
        self.app.world().resource()
    }

    fn suspects(&mut self) -> Vec<String> {
        let unordered = ambiguities::describe(self.app.world_mut());
        let world = self.app.world();
        let is_too_old =
            !self.edition.records_loads() && world.contains_resource::<bevy_asset::AssetServer>();
        let too_old =
            is_too_old.then(|| "the recording does not say in which frames its assets loaded".to_owned());
        let lacks_window = (self.is_broken && self.plugin().needs_display).then(|| {
            "a replay has no real window; if that system needs one, add `.run_if(afteraction_bevy::is_live)`".to_owned()
        });
        let of_loads = background::suspect(world).or(too_old);
        let masked = self.last_masked.map(|tick| {
            format!("keys for a `Password` field are replayed as `*`, last in tick {tick}; the game may have used the real ones")
        });
        lacks_window.into_iter().chain(masked).chain(of_loads).chain(unordered).collect()
    }

    fn remarks(&self) -> Vec<String> {
        background::remarks(self.app.world()).into_iter().chain(log::failures(self.app.world())).collect()
    }

    fn run_frame(&mut self, ctx: &mut Ctx<'_>) {
        if ctx.tick() == 0 {
            self.edition = Edition::of_run(ctx);
        }
        self.prepare_frame();
        let events = std::mem::take(&mut self.events);
        let is_played = !matches!(events, Events::Recorded);
        let is_lent = matches!(events, Events::InTheWorld);
        if self.inputs.iter().any(input::is_masked) {
            self.last_masked = Some(ctx.tick());
        }
        let revealed = std::mem::take(&mut self.typed_keys).reveal(&self.inputs, ctx);
        let events = revealed.filter(|_| !is_played).map_or(events, Events::Given);
        let world = self.app.world_mut();
        world.get_resource_mut::<TaskDelay>().into_iter().for_each(|mut delay| delay.begin_frame(ctx.tick()));
        self.devices.deliver(world, std::mem::take(&mut self.inputs), events);
        background::begin_frame(world, ctx, is_played);
        // What has finished in a frame that dies may be why it did.
        let ran = catch_unwind(AssertUnwindSafe(|| run_main(world, ctx.dt())));
        background::end_frame(world, ctx);
        self.is_broken = ran.is_err();
        ran.unwrap_or_else(|panic| resume_unwind(panic));
        log::write_frame(world, self.edition, ctx);
        #[cfg(feature = "gizmos")]
        crate::gizmos::draw(world, ctx);
        let requests = world.resource_mut::<Messages<RecorderControl>>().into_inner().drain();
        requests.for_each(|RecorderControl(request)| ctx.send(request));
        self.has_run = true;
        self.is_frame_open = !is_lent;
    }

    /// Runs a frame that belongs to no tick, in no time. Returns whether any load or task finished in it.
    pub fn run_unrecorded_frame(&mut self) -> bool {
        self.prepare_frame();
        let world = self.app.world_mut();
        run_main(world, Duration::ZERO);
        world.resource_mut::<Messages<RecorderControl>>().clear();
        self.has_run = true;
        self.is_frame_open = true;
        background::end_unrecorded_frame(world)
    }

    fn prepare_frame(&mut self) {
        match self.has_run {
            true => self.close_frame(),
            false => order::fix(self.app.world_mut(), self.edition),
        }
    }

    /// Does what comes between two frames, without drawing.
    fn close_frame(&mut self) {
        if !std::mem::take(&mut self.is_frame_open) {
            return;
        }
        #[cfg(feature = "render")]
        crate::render::follow_unseen(&mut self.app, self.edition, update_sub_apps);
        #[cfg(not(feature = "render"))]
        update_sub_apps(&mut self.app);
        self.app.world_mut().clear_trackers();
    }

    /// Has the renderer draw the world as it stands.
    #[cfg(feature = "render")]
    pub fn draw(&mut self) {
        update_sub_apps(&mut self.app);
        if std::mem::take(&mut self.is_frame_open) {
            self.app.world_mut().clear_trackers();
        }
    }
}

fn run_main(world: &mut World, dt: Duration) {
    world.insert_resource(TimeUpdateStrategy::ManualDuration(dt));
    world.run_schedule(Main);
}

fn update_sub_apps(app: &mut App) {
    let apps = app.sub_apps_mut();
    for sub_app in apps.sub_apps.values_mut() {
        sub_app.extract(apps.main.world_mut());
        sub_app.update();
    }
    live::last_render(app.world());
}
