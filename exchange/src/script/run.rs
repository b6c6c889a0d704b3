//! Runs a game without a window, on the inputs of a script.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use afteraction_core::access::Inspect;
use afteraction_core::{Bus, time};
use afteraction_recorder::{RecorderBuilder, RecorderStatus};
use afteraction_replayer::step_headless;
use afteraction_store::{Position, ReplayError};

use super::cues::{self, Cue};
use crate::{ExchangeError, TextEncoding};

/// A run without a window.
#[derive(Clone, Debug, Default)]
pub struct ScriptedRun {
    /// A script of inputs: CSV with a `tick` or `time` column, or JSON Lines.
    pub inputs: Option<PathBuf>,
    /// The script's encoding.
    pub encoding: TextEncoding,
    /// How many ticks, or how long. By default it runs through the last input's tick.
    pub length: Option<Position>,
    /// Whether to run at the speed of play.
    pub realtime: bool,
}

/// What a [`ScriptedRun`] has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recorded {
    /// That of its recorder.
    pub status: RecorderStatus,
    /// How many inputs were sent.
    pub inputs: u64,
}

/// A full disk ends the run within this many ticks.
const CHECK_RECORDER_EVERY: u64 = 256;

impl ScriptedRun {
    /// Records a bus that is at tick 0. `progress` is given each tick and their number, and may end the run early.
    pub fn record(
        &self,
        bus: Bus,
        recorder: RecorderBuilder,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Recorded, ExchangeError> {
        self.load(bus)?.record(recorder, progress)
    }

    /// Reads and checks the script, and touches no output yet.
    pub fn load(&self, bus: Bus) -> Result<LoadedRun, ExchangeError> {
        let (seconds, ticks_in_those) = time::headless_rate(bus.step_length());
        let tick_at = |time| time::tick_containing(seconds, ticks_in_those, time);
        let script = self.inputs.as_deref().unwrap_or(Path::new(""));
        let cues = match self.inputs {
            Some(_) => cues::load(script, self.encoding, bus.catalog(), tick_at)
                .map_err(ExchangeError::in_file(script))?,
            None => Vec::new(),
        };
        let ticks = match (&self.length, cues.last()) {
            (Some(Position::Tick(ticks)), _) => *ticks,
            (Some(Position::Time(time)), _) => tick_at(*time),
            (None, Some(last)) => last.tick.saturating_add(1),
            (Some(_), _) => {
                return Err(ExchangeError::Unsupported(
                    "--ticks takes a count or a time; a new recording has no tags yet",
                ));
            }
            (None, None) => {
                return Err(ExchangeError::Unsupported(
                    "there is nothing to run; give --ticks, or --inputs with at least one input",
                ));
            }
        };
        Ok(LoadedRun { bus, cues, ticks, script: script.to_owned(), realtime: self.realtime })
    }
}

/// A [`ScriptedRun`] whose script has been read.
pub struct LoadedRun {
    bus: Bus,
    cues: Vec<Cue>,
    ticks: u64,
    script: PathBuf,
    realtime: bool,
}

impl LoadedRun {
    /// See [`ScriptedRun::record`].
    pub fn record(
        self,
        recorder: RecorderBuilder,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Recorded, ExchangeError> {
        let Self { mut bus, cues, ticks, script, realtime } = self;
        let recorder = recorder.attach(&mut bus).map_err(ReplayError::from)?;
        let mut cues = cues.into_iter().peekable();
        let mut inputs = 0;
        let started = Instant::now();
        for tick in (0..ticks).take_while(|&tick| progress(tick, ticks).is_continue()) {
            if realtime {
                std::thread::sleep(bus.time().saturating_sub(started.elapsed()));
            }
            while let Some(cue) = cues.next_if(|cue| cue.tick == tick) {
                cue.send(&bus).map_err(ExchangeError::in_file(&script))?;
                inputs += 1;
            }
            step_headless(&mut bus)?;
            if tick.is_multiple_of(CHECK_RECORDER_EVERY) && recorder.status().error.is_some() {
                break;
            }
        }
        Ok(Recorded { status: recorder.finish(&bus).map_err(ReplayError::from)?, inputs })
    }
}
