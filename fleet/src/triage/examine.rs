//! The child process of a triage, which replays one recording or makes an example of it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use afteraction_compare::ShortfallKind;
use afteraction_core::TunedGame;
use afteraction_core::access::Inspect;
use afteraction_core::events::panic_message;
use afteraction_core::paths::source_place;
use afteraction_core::text::{below, describe};
use afteraction_format::{Crash, crash};
use afteraction_playtest::{Minimizer, serve_minimizer};
use afteraction_recorder::build_fingerprint;
use afteraction_replayer::{Replay, Verdict, verify_watching};
use afteraction_store::{Destination, DetailCursor, Recording, ReplayError, open_quietly};
use serde::{Deserialize, Serialize};

use super::examples::Made;
use super::place::{Place, locate};
use super::record::{reason_of, shortened};
use crate::child::{assignment, end_with_parent, reply};

/// A tick that takes longer hangs.
pub(super) const HANG: Duration = Duration::from_secs(5);

/// Writes a page of a recording's last ticks, with the game that is given, to a file.
pub type MomentWriter = dyn Fn(&TunedGame, &Recording, &Path) -> Result<(), Box<dyn Error>>;

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Replay {
        position: Option<String>,
    },
    /// Without time, it is only copied.
    Example {
        file: PathBuf,
        time: Duration,
    },
    Moment {
        page: PathBuf,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// The recording's last tick is about to run.
    Reached,
    Located(Place),
    /// It comes at once, since the process may abort.
    Panicked(Crash),
    /// The rest of the inputs are then run all the same.
    Diverged(String),
    Crashed(Crash),
    Survived(Doubts),
    CannotTell(String),
    Failed {
        reason: String,
        may_pass: bool,
    },
    Made(Made),
    Written,
}

/// Why a replay that survives may not mean that its bug is fixed.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Doubts {
    /// What the game ran on, and a copy for others has left out.
    pub lacks: Vec<String>,
    /// What could not be compared.
    pub unchecked: Option<String>,
    /// Whether this very program made the recording, with these settings and assets.
    pub is_same_build: bool,
}

fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let location = panic.location().map(|location| source_place(&location.to_string()));
        reply(&Reply::Panicked(shortened(&crash(0, true, panic_message(panic.payload()), location))));
    }));
}

fn doubts(game: &TunedGame, recording: &Recording, verdict: &Verdict, inputs: &[String]) -> Doubts {
    let roots = || inputs.iter().map(String::as_str).chain(["setup", "external"]);
    let was_run_on = |path: &&String| roots().any(|root| below(path, root).is_some());
    let unchecked = verdict.incomplete.iter().find(|shortfall| shortfall.kind != ShortfallKind::Withheld);
    let is_same_program =
        build_fingerprint().is_some() && DetailCursor::new(recording).build() == build_fingerprint();
    Doubts {
        lacks: recording.withheld_paths().iter().filter(was_run_on).cloned().collect(),
        unchecked: unchecked.map(|shortfall| shortfall.reason.clone()),
        is_same_build: is_same_program && game.settings().is_empty() && verdict.context.is_empty(),
    }
}

/// Runs all the inputs, whatever becomes of the state.
fn run_on(replay: &Replay) -> Result<Reply, ReplayError> {
    match replay.player()?.seek(replay.recording().end()) {
        Err(ReplayError::Crashed(crash)) => Ok(Reply::Crashed(shortened(&crash))),
        _ => Ok(Reply::Survived(Doubts::default())),
    }
}

fn replay(game: &TunedGame, recording: &Recording, position: Option<&str>) -> Result<Reply, ReplayError> {
    let is_outside_ticks = recording.crash().is_some_and(|crash| !crash.in_tick);
    if is_outside_ticks || recording.is_log_only() {
        let last_state = recording.snapshot(recording.end())?;
        last_state
            .and_then(|state| locate(&state, position))
            .into_iter()
            .for_each(|at| reply(&Reply::Located(at)));
        let reason = match recording.is_log_only() {
            true => "the recording is log-only, so it runs no game logic",
            false => "the game died outside any tick, in code that a replay does not run",
        };
        return Ok(Reply::CannotTell(reason.to_owned()));
    }
    let replay = Replay::tuned(game, recording);
    let last_tick = recording.crash().map_or(recording.end().saturating_sub(1), |crash| crash.tick);
    let mut inputs = None;
    let verdict = verify_watching(&replay, |state| {
        if state.recorded_tick() == last_tick {
            let types = state.catalog().messages.iter().filter(|message| message.is_input);
            inputs = Some(types.map(|message| message.name.to_string()).collect::<Vec<_>>());
            let place = state.partial_snapshot(|_| true).ok().and_then(|state| locate(&state, position));
            place.into_iter().for_each(|place| reply(&Reply::Located(place)));
            reply(&Reply::Reached);
        }
    })?;
    // What a killed process last did is checked too, and that may be where the fix is.
    if let Some(first) = verdict.first.as_ref().filter(|first| first.tick < last_tick || inputs.is_none()) {
        reply(&Reply::Diverged(format!(
            "the replay leaves the recording in tick {}, in {}",
            first.tick, first.part
        )));
        return verdict
            .replayed_crash
            .map_or_else(|| run_on(&replay), |crash| Ok(Reply::Crashed(shortened(&crash))));
    }
    Ok(match (&verdict.replayed_crash, inputs) {
        (Some(crash), _) => Reply::Crashed(shortened(crash)),
        (None, Some(inputs)) => Reply::Survived(doubts(game, recording, &verdict, &inputs)),
        (None, None) => {
            Reply::Failed { reason: "it has lost the ticks before its crash".to_owned(), may_pass: false }
        }
    })
}

fn make_example(
    replay: &Replay,
    source: &Path,
    file: &Path,
    time: Duration,
    program: &dyn Fn() -> Command,
) -> Result<Made, ReplayError> {
    let minimizer =
        Minimizer { replay, deadline: Instant::now().checked_add(time), hang: HANG, program: Some(program) };
    let shrunk = (!time.is_zero()).then(|| minimizer.run(&Destination::new(file).overwrite(true).private()));
    if !matches!(shrunk, Some(Ok(_))) {
        Recording::recover(source, file, true)?;
    }
    let example = open_quietly(file)?;
    Ok(Made {
        inputs: shrunk.as_ref().and_then(|shrunk| Some(shrunk.as_ref().ok()?.inputs)),
        ticks: example.end() - example.start(),
        tick: example.crash().map_or(example.end().saturating_sub(1), |crash| crash.tick),
        problem: shrunk.and_then(Result::err).map(|error| describe(&error)),
    })
}

fn work(
    game: &TunedGame,
    (source, job): (&Path, Job),
    program: &dyn Fn() -> Command,
    write_moment: Option<&MomentWriter>,
) -> Result<Reply, ReplayError> {
    let recording = open_quietly(source)?;
    let own_replay = Replay::tuned(game, &recording);
    // The minimiser's own children get here too, and need their input for its requests.
    serve_minimizer(&own_replay);
    end_with_parent();
    match job {
        Job::Replay { position } => {
            report_panics();
            replay(game, &recording, position.as_deref())
        }
        Job::Example { file, time } => {
            make_example(&own_replay, source, &file, time, program).map(Reply::Made)
        }
        Job::Moment { page } => Ok(match write_moment.map(|write| write(game, &recording, &page)) {
            Some(Err(error)) => Reply::Failed { reason: describe(&*error), may_pass: false },
            _ => Reply::Written,
        }),
    }
}

/// If a [`Triage`](crate::Triage) has started this process, does its job and never returns.
///
/// `program` starts another like it. With `write_moment`, the report links each group to a page of its moment.
pub fn serve_triage(game: &TunedGame, program: impl Fn() -> Command, write_moment: Option<&MomentWriter>) {
    let Some((source, job)) = assignment() else { return };
    reply(&work(game, (&source, job), &program, write_moment).unwrap_or_else(|error| Reply::Failed {
        reason: reason_of(&error, &source),
        may_pass: matches!(error, ReplayError::Read { .. } | ReplayError::Write { .. }),
    }));
    std::process::exit(0);
}
