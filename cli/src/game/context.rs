//! What the commands that run a game have in common.

use std::path::{Path, PathBuf};
use std::process::Command;

use afteraction_capture::CaptureJob;
use afteraction_cases::Provenance;
use afteraction_core::{Bus, Game, TestedCombinations, TunedGame, Value};
use afteraction_exchange::{json, read_text};
use afteraction_playtest::RunnerPool;
use afteraction_replayer::{Replay, Session};
use afteraction_store::{Destination, Recording};
use anyhow::Context;

pub(super) use crate::folder_flags::Jobs;
use crate::output::{Outcome, Output, Result};
use crate::progress::Progress;

/// How far a command could get by itself.
pub(crate) enum Ran {
    Done(Outcome),
    /// The rest needs the game's renderer.
    Job(Box<CaptureJob>),
    /// The rest needs the game's own loop.
    Play(Box<Session>),
}

#[derive(clap::Args, Default)]
pub(super) struct RunName {
    /// Lets `report` merge shards that each built the game, if all have this name
    #[arg(long = "run", value_name = "NAME")]
    name: Option<String>,
}

/// This program with the arguments that it was started with.
pub(super) fn own_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(std::env::args_os().skip(1));
    command
}

pub(super) fn shard(text: &str) -> std::result::Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
    numbers
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("give a shard from 1 and their number, such as 1/4")
}

/// A game with the `--set` and `--tested` flags.
pub(crate) struct Build {
    pub game: TunedGame,
    tested: Option<TestedCombinations>,
    /// The files that those flags name, which no output may replace.
    pub inputs: Vec<PathBuf>,
}

fn setting(text: &str) -> Result<(&str, Value)> {
    let pair = text.split_once('=');
    let (key, text) =
        pair.with_context(|| format!("--set {text:?} has no value; write it like --set speed=2.5"))?;
    // Plain text spells numbers and names alike, and the field's type decides which.
    let is_json = text.trim_start().starts_with(['[', '{', '"']) || text == "null";
    let value = is_json.then(|| json::parse(text)).flatten();
    Ok((key.trim(), value.unwrap_or_else(|| Value::Str(text.to_owned()))))
}

impl Build {
    pub fn new(game: &Game, settings: &[String], tested: Option<&Path>, output: Output) -> Result<Self> {
        let mut game = TunedGame::new(game);
        for text in settings {
            let (key, value) = setting(text)?;
            game = game.set(key, value);
        }
        let read = |path| read_text(path, output.encoding)?.parse().with_context(|| format!("{path:?}"));
        let named = game.settings().iter().filter_map(|(_, value)| value.as_str()).map(Path::new);
        let inputs = named.chain(tested).map(Path::to_owned).collect();
        Ok(Self { game, tested: tested.map(read).transpose()?, inputs })
    }

    /// The place of a new recording.
    pub(super) fn destination(&self, path: &Path, output: Output) -> Destination {
        self.inputs.iter().fold(output.destination(path).private(), Destination::apart_from)
    }

    pub(super) fn provenance(&self, run: &RunName) -> Result<Provenance> {
        Ok(Provenance::new(&self.game, &std::env::current_exe()?, run.name.as_deref())?)
    }

    pub(super) fn start(&self, seed: u64) -> Result<Bus> {
        let mut bus = self.game.start(seed)?;
        self.warn_untested(&mut bus);
        Ok(bus)
    }

    pub(super) fn warn_untested(&self, bus: &mut Bus) {
        if let Some(tested) = &self.tested {
            bus.warn_untested(tested.clone());
        }
    }

    /// Does some work that starts the game on several threads, behind a progress bar.
    pub(super) fn in_pool<T>(&self, seed: u64, jobs: &Jobs, work: impl FnOnce(&RunnerPool<'_>) -> T) -> T {
        let bar = Progress::tasks();
        let progress = |done, count| bar.complete(done, count);
        work(&RunnerPool { game: &self.game, seed, threads: jobs.count(), progress: &progress })
    }

    pub(super) fn replay(&self, file: &Path) -> Result<Replay> {
        Ok(Replay::tuned(&self.game, &Recording::open(file)?))
    }
}
