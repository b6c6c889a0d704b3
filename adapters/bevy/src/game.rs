//! Turns an app factory into a game that every command can run.

use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};

use afteraction::bus::Saved;
use afteraction::{Game, Launch, Launcher, Session, State};
use bevy_app::App;
use tracing::subscriber::NoSubscriber;

use crate::engine::{self, Engine};
use crate::live;
use crate::plugin::{AfteractionPlugin, Purpose};

type Factory = dyn Fn(&State, AfteractionPlugin) -> App + Send + Sync;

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
}

impl BevyGame {
    /// Defines a game. Use `()` as the setup if there is nothing to tune.
    pub fn new<S: Saved + Default>(
        name: &str,
        version: &str,
        factory: impl Fn(&S, AfteractionPlugin) -> App + Send + Sync + 'static,
    ) -> Self {
        let (factory, drawing_thread) = (Arc::new(factory), Arc::new(OnceLock::new()));
        let game = Game::try_new(name, version, {
            let (factory, drawing_thread) = (factory.clone(), drawing_thread.clone());
            move |setup: &S, builder| {
                let purpose = match drawing_thread.get() == Some(&thread::current().id()) {
                    #[cfg(feature = "render")]
                    true => Purpose::Drawn,
                    _ => Purpose::Headless,
                };
                let build =
                    || engine::prepare(|| factory(setup, AfteractionPlugin::new(purpose, builder.seed())));
                // Bevy's plugins log the absence of the renderer as an error.
                let app = match purpose {
                    Purpose::Headless => tracing::subscriber::with_default(NoSubscriber::new(), build),
                    _ => build(),
                }?;
                Engine::register(app, builder);
                Ok::<(), String>(())
            }
        });
        Self { game, factory: Arc::new(move |state, plugin| factory(state.setup(), plugin)), drawing_thread }
    }

    /// The game as the rest of afteraction knows it, for [`Replay`](afteraction::Replay) in a test or
    /// a [`Launcher`] with more commands. Each tick is one frame of an app without a window.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Runs the command on the command line, or else the game. Return the result from `main`.
    pub fn launch(&self) -> ExitCode {
        self.run(Launcher::new(&self.game).launch())
    }

    /// Does what a [`Launcher`] of [`game`](Self::game) left to do.
    pub fn run(&self, launch: Launch) -> ExitCode {
        match launch {
            Launch::Play(session) => self.play(*session).unwrap_or_else(|problem| {
                eprintln!("error: {problem}");
                ExitCode::from(2)
            }),
            #[cfg(feature = "render")]
            Launch::Capture(job) if job.needs_pictures() => match self.start_drawing(job.bus()) {
                Ok(()) => crate::render::take_pictures(*job),
                Err(problem) => job.fail(problem),
            },
            #[cfg(not(feature = "render"))]
            Launch::Capture(job) if job.needs_pictures() => job.fail(NO_RENDERER),
            other => other.exit_code(),
        }
    }

    fn play(&self, session: Session) -> Result<ExitCode, String> {
        #[cfg(feature = "render")]
        crate::render::check_display(&session)?;
        #[cfg(feature = "render")]
        if let Some(player) = session.player() {
            let timeline = player.playback().map_err(|error| error.to_string())?;
            self.start_drawing(session.bus())?;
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
        let app = self.app(session.bus(), Purpose::Live)?;
        Ok(live::play(app, session))
    }

    fn app(&self, state: &State, purpose: Purpose) -> Result<App, String> {
        engine::prepare(|| (self.factory)(state, AfteractionPlugin::new(purpose, state.seed())))
    }

    /// Gives a bus at tick 0 an app that draws, and so every bus that this thread builds from now on.
    #[cfg(feature = "render")]
    fn start_drawing(&self, state: &State) -> Result<(), String> {
        self.drawing_thread.get_or_init(|| thread::current().id());
        Engine::of(state).app = self.app(state, Purpose::Drawn)?;
        Ok(())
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
