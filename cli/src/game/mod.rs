//! The commands that run a game, and the flags that start it for play.

mod bots;
mod cases;
mod check;
mod minimize;
mod models;
mod play;
mod record;
mod rerun;
mod shot;
mod verify;

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

use afteraction_core::{Game, TestedCombinations, Value, driver};
use afteraction_playtest::{CaptureJob, Stages};
use afteraction_replayer::Replay;
use afteraction_store::Recording;
use anyhow::Context;
pub(crate) use play::Play;
pub(crate) use shot::RUN_UP_TICKS;

use crate::Launcher;
use crate::output::{Outcome, Output, Result, check_distinct};
use crate::progress::Progress;

#[derive(clap::Subcommand)]
pub(crate) enum GameCommand {
    /// Run without a window, at full speed, into a recording
    Record(record::Record),
    /// Re-simulate a recording and compare every tick
    Verify(verify::Verify),
    /// Run a recording's inputs on this build into a new recording
    Replay(rerun::Rerun),
    /// Seek to a tick and print the whole state
    State(rerun::ShowState),
    /// Hunt for non-determinism, and name its likely cause
    Check(check::Check),
    /// Render a moment, or some ticks as an animation
    Shot(shot::Shot),
    /// Run the regression cases against their references
    Test(cases::Test),
    /// Make what the cases give now their references
    Accept(cases::AcceptCases),
    /// Let bots search the level for holes, traps and crashes
    Playtest(bots::Playtest),
    /// Generate tests from the game's models, and run them
    Model(models::TestModels),
    /// Shrink a failing recording to the fewest inputs that still fail
    #[command(alias = "minimise")]
    Minimize(minimize::Minimize),
}

/// How far a command could get by itself.
pub(crate) enum Ran {
    Done(Outcome),
    /// The rest needs the game's renderer.
    Job(Box<CaptureJob>),
}

impl GameCommand {
    pub fn run(self, launcher: &Launcher, build: &Build<'_>, output: Output) -> Result<Ran> {
        crate::progress::spin();
        match self {
            Self::Record(command) => command.run(build, output).map(Ran::Done),
            Self::Verify(command) => command.run(build, output).map(Ran::Done),
            Self::Replay(command) => command.run(build, output).map(Ran::Done),
            Self::State(command) => command.run(build, output).map(Ran::Done),
            Self::Check(command) => command.run(build, output).map(Ran::Done),
            Self::Shot(command) => command.run(build, output),
            Self::Test(command) => command.run(build, output),
            Self::Accept(command) => command.run(build, output),
            Self::Playtest(command) => command.run(build, launcher.bots.as_ref(), output).map(Ran::Done),
            Self::Model(command) => command.run(build, &launcher.models, output).map(Ran::Done),
            Self::Minimize(command) => command.run(build, &launcher.models, output).map(Ran::Done),
        }
    }
}

#[derive(clap::Args)]
struct Jobs {
    /// How many run at once; by default, one for each core
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    fn count(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

/// This program with the arguments that it was started with.
fn own_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(std::env::args_os().skip(1));
    command
}

/// A game with the `--set` and `--tested` flags.
pub(crate) struct Build<'g> {
    game: &'g Game,
    overrides: Vec<(String, Value)>,
    tested: Option<TestedCombinations>,
}

impl<'g> Build<'g> {
    pub fn new(game: &'g Game, settings: &[String], tested: Option<&Path>) -> Result<Self> {
        let parse = |setting: &String| {
            let pair = setting.split_once('=');
            let (key, text) = pair
                .with_context(|| format!("--set {setting:?} has no value; write it like --set speed=2.5"))?;
            // Plain text spells numbers and names alike, and the field's type decides which.
            let is_json = text.trim_start().starts_with(['[', '{', '"']) || text == "null";
            let value = is_json.then(|| crate::json::parse(text).ok()).flatten();
            Ok((key.trim().to_owned(), value.unwrap_or_else(|| Value::Str(text.to_owned()))))
        };
        let read = |path| crate::text_file::read(path)?.parse().with_context(|| format!("{path:?}"));
        let tested = tested.map(read).transpose()?;
        Ok(Self { game, overrides: settings.iter().map(parse).collect::<Result<_>>()?, tested })
    }

    fn start(&self, seed: u64) -> Result<afteraction_core::Bus> {
        let mut bus = driver::start(self.game, None, &self.overrides, seed)?;
        self.tested.iter().for_each(|tested| bus.warn_untested(tested.clone()));
        Ok(bus)
    }

    /// Does some work that starts the game on several threads, behind a progress bar.
    fn on_stages<T>(&self, seed: u64, jobs: &Jobs, work: impl FnOnce(&Stages<'_>) -> T) -> T {
        let (start, bar) = (|| driver::start(self.game, None, &self.overrides, seed), Progress::tasks());
        work(&Stages {
            start: &start,
            threads: jobs.count(),
            progress: &|done, count| bar.complete(done, count),
        })
    }

    fn replay(&self, file: &Path) -> Result<(Recording, Replay)> {
        let recording = Recording::open(file)?;
        let replay = self.replay_of(&recording);
        Ok((recording, replay))
    }

    pub fn replay_of(&self, recording: &Recording) -> Replay {
        let unchanged = Replay::new(self.game, recording);
        self.overrides.iter().fold(unchanged, |replay, (key, value)| replay.set(key, value))
    }
}
