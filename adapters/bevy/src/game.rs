//! Turns an app factory into a game that every command can run.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Duration;

use afteraction::bus::Saved;
use afteraction::{Extent, Game, Launch, Recorder, Session, State};
use bevy_app::App;

use crate::build::AppBuilder;
use crate::engine::Engine;
use crate::live;
use crate::plugin::{AfteractionPlugin, Purpose};

type Factory = dyn Fn(&State, Purpose) -> Result<App, String> + Send + Sync;

/// A Bevy game: its name, its version, and the function that builds its app from a setup.
///
/// The factory is called several times in a process, and a replay calls it with the stored setup. So it
/// should build the app and do nothing else.
#[derive(Clone)]
pub struct BevyGame {
    game: Game,
    factory: Arc<Factory>,
    /// Apps that are built on this thread get a renderer. The viewer builds others on threads of its own.
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "nothing draws"))]
    drawing_thread: Arc<OnceLock<ThreadId>>,
    flight_recorder: Option<(PathBuf, Duration)>,
}

impl BevyGame {
    /// Defines a game. Use `()` as the setup if there is nothing to tune.
    pub fn new<S: Saved + Default>(
        name: &str,
        version: &str,
        factory: impl Fn(&S, AfteractionPlugin) -> App + Send + Sync + 'static,
    ) -> Self {
        let apps = AppBuilder::default();
        let from_setup = Arc::new(move |setup: &S, purpose, seed| {
            apps.build(purpose, seed, |plugin| factory(setup, plugin))
        });
        let factory: Arc<Factory> = Arc::new({
            let from_setup = from_setup.clone();
            move |state, purpose| from_setup(state.setup(), purpose, state.seed())
        });
        let drawing_thread = Arc::new(OnceLock::new());
        let game = Game::try_new(name, version, {
            let (factory, drawing_thread) = (factory.clone(), drawing_thread.clone());
            move |setup: &S, builder| {
                let purpose = match drawing_thread.get() == Some(&thread::current().id()) {
                    #[cfg(feature = "render")]
                    true => Purpose::Drawn,
                    _ => Purpose::Headless,
                };
                let app = from_setup(setup, purpose, builder.seed())?;
                let factory = factory.clone();
                Engine::new(app, Rc::new(move |state| factory(state, purpose))).register(builder);
                Ok::<(), String>(())
            }
        });
        Self { game, factory, drawing_thread, flight_recorder: None }
    }

    /// Records all play into a ring buffer, which a crash or a [`RecorderControl`](crate::RecorderControl) writes to `path`.
    ///
    /// It has the logged values of the last `keep`. Unless the game has [keyframes](AfteractionPlugin::keyframes),
    /// it has the inputs from start-up too, without which it could not be replayed.
    pub fn flight_recorder(self, path: impl AsRef<Path>, keep: Duration) -> Self {
        Self { flight_recorder: Some((path.as_ref().to_owned(), keep)), ..self }
    }

    /// The game as the rest of afteraction knows it, for [`Replay`](afteraction::Replay) in a test or
    /// a `Launcher` with more commands. Each tick is one frame of an app without a window.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Runs the command on the command line, or else the game. Return the result from `main`.
    pub fn launch(&self) -> ExitCode {
        self.run(afteraction::launch(&self.game))
    }

    /// Does what a `Launcher` of [`game`](Self::game) left to do.
    pub fn run(&self, launch: Launch) -> ExitCode {
        match launch {
            Launch::Play(session) => self.play(*session).unwrap_or_else(|problem| {
                eprintln!("error: {problem}");
                ExitCode::from(2)
            }),
            #[cfg(all(feature = "cli", feature = "render"))]
            Launch::Capture(job) => {
                if job.needs_pictures() {
                    self.start_drawing();
                }
                crate::render::capture(*job)
            }
            #[cfg(all(feature = "cli", not(feature = "render")))]
            Launch::Capture(job) if job.needs_pictures() => job.fail(NO_RENDERER),
            other => other.exit_code(),
        }
    }

    fn play(&self, mut session: Session) -> Result<ExitCode, String> {
        #[cfg(feature = "render")]
        crate::render::check_display(&session)?;
        #[cfg(feature = "render")]
        if let Some(player) = session.player() {
            let timeline = player.playback().map_err(|error| error.to_string())?;
            self.start_drawing();
            return crate::render::show_replay(session, timeline);
        }
        #[cfg(not(feature = "render"))]
        if session.player().is_some()
            || crate::input::primary_window(Engine::of(session.bus()).app.world_mut()).is_some()
        {
            return Err(format!("{NO_RENDERER}, or give a command; see --help"));
        }
        // The app that the session was built with goes first, since it may hold a device or a port.
        Engine::of(session.bus()).app = App::empty();
        let app = (self.factory)(session.bus(), Purpose::Live)?;
        let _ring = self.flight_recorder.as_ref().and_then(|(path, keep)| {
            let attached = Recorder::ring(path, Extent::Time(*keep)).attach(session.bus_mut());
            attached
                .inspect_err(|error| tracing::warn!("the game runs without its flight recorder: {error}"))
                .ok()
        });
        Ok(live::play(app, session))
    }

    /// Gives every bus that this thread builds from now on an app that draws.
    #[cfg(feature = "render")]
    fn start_drawing(&self) {
        self.drawing_thread.get_or_init(|| thread::current().id());
    }
}

#[cfg(not(feature = "render"))]
const NO_RENDERER: &str =
    "this build cannot draw; build it with Bevy's renderer and afteraction-bevy's `render` feature";

impl std::fmt::Debug for BevyGame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("BevyGame").field(&self.game).finish()
    }
}
