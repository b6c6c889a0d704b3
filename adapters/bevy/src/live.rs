//! Live play: the game's app keeps its runner, window and renderer, and lends its world to each tick.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::{Duration, Instant};

use afteraction::{ReplayError, Session};
use bevy_app::{App, AppExit, Main};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_time::{TimeReceiver, TimeUpdateStrategy};

use crate::background;
use crate::engine::Engine;
use crate::input::{self, Events, Screened, Typing, WindowReader};
use crate::plugin::RecorderControl;

/// A session that is closed when its app goes, since some platforms' runners never return.
pub(crate) struct Closing {
    session: Option<Session>,
    code: Rc<Cell<ExitCode>>,
}

impl Closing {
    /// Runs an app that `cell` has put the session into, and gives what `main` should return.
    pub fn run(mut app: App, session: Session, cell: impl FnOnce(&mut App, Self)) -> ExitCode {
        let code = Rc::new(Cell::new(ExitCode::SUCCESS));
        cell(&mut app, Self { session: Some(session), code: code.clone() });
        match app.run() {
            AppExit::Success => code.get(),
            AppExit::Error(error) => ExitCode::from(error.get()),
        }
    }

    pub fn session(&mut self) -> &mut Session {
        self.session.as_mut().expect("it is taken only when this is dropped")
    }
}

impl Drop for Closing {
    fn drop(&mut self) {
        // A panic has sealed the recording, and has the last word.
        if let Some(session) = self.session.take().filter(|_| !std::thread::panicking()) {
            self.code.set(afteraction::finish_play(session));
        }
    }
}

/// When the renderer finished each frame. Bevy's own clock would read it behind the recording's back.
#[derive(Resource)]
struct RenderClock(TimeReceiver);

pub(crate) fn detach_render_clock(world: &mut World) {
    if let Some(receiver) = world.remove_resource::<TimeReceiver>() {
        world.insert_resource(RenderClock(receiver));
    }
}

/// Also makes room in the channel, which the renderer insists on.
pub(crate) fn last_render(world: &World) -> Option<Instant> {
    world.get_resource::<RenderClock>()?.0.0.try_iter().last()
}

/// Measures frames from one present to the next where there is a renderer, as Bevy does, since that is steadier.
#[derive(Default)]
pub(crate) struct FrameClock(Option<Instant>);

impl FrameClock {
    pub fn lap(&mut self, world: &World) -> Duration {
        let now = last_render(world).unwrap_or_else(Instant::now);
        self.0.replace(now).map_or(Duration::ZERO, |last| now.saturating_duration_since(last))
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct RecordedFrame;

struct Live {
    closing: Closing,
    window: WindowReader,
    typing: Typing,
    clock: FrameClock,
}

pub(crate) fn play(mut app: App, session: Session) -> ExitCode {
    let mut schedule = Schedule::new(RecordedFrame);
    schedule.set_executor(SingleThreadedExecutor::new()).add_systems(frame);
    app.add_schedule(schedule).main_mut().update_schedule = Some(RecordedFrame.intern());
    Closing::run(app, session, |app, closing| {
        let (window, typing, clock) = Default::default();
        app.insert_non_send(Live { closing, window, typing, clock });
    })
}

fn frame(world: &mut World) {
    let Some(mut live) = world.remove_non_send::<Live>() else {
        last_render(world);
        input::pass_gamepads_through(world);
        background::run_freely(world);
        world.resource_mut::<Messages<RecorderControl>>().clear();
        return world.run_schedule(Main);
    };
    match live.frame(world) {
        Ok(()) => world.insert_non_send(live),
        Err(error) => {
            tracing::error!("the game goes on unrecorded: {error}");
            world.insert_resource(TimeUpdateStrategy::Automatic);
        }
    }
}

impl Live {
    fn frame(&mut self, world: &mut World) -> Result<(), ReplayError> {
        let (session, elapsed) = (self.closing.session(), self.clock.lap(world));
        let inputs = self.window.read(world);
        let Screened { mut inputs, typed_keys } = self.typing.screen(world, inputs);
        inputs.extend(input::read_gamepads(world));
        inputs.into_iter().try_for_each(|input| input.send(session.bus()))?;

        let mut engine = Engine::of(session.bus());
        engine.events = Events::InTheWorld;
        engine.typed_keys = typed_keys;
        std::mem::swap(world, engine.app.world_mut());
        drop(engine);
        let ran = catch_unwind(AssertUnwindSafe(|| session.advance(elapsed)));
        std::mem::swap(world, Engine::of(session.bus()).app.world_mut());
        ran.unwrap_or_else(|panic| resume_unwind(panic))
    }
}
