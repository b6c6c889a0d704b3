//! `record`: runs a game without a window.

use std::path::PathBuf;
use std::time::Instant;

use afteraction_core::{driver, time};
use afteraction_recorder::{Recorder, RecorderBuilder, RecorderStatus};
use afteraction_store::{Position, ReplayError};
use anyhow::{Context, bail};
use serde_json::json;

use super::{Build, check_distinct};
use crate::interrupt::WindDown;
use crate::output::{Outcome, Output, Result, counted, size_text};
use crate::progress::Progress;
use crate::script;

#[derive(clap::Args)]
pub(crate) struct Record {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A script of inputs: CSV with a `tick` or `time` column, or JSON Lines
    #[arg(long, value_name = "SCRIPT")]
    inputs: Option<PathBuf>,
    /// How many ticks to run, or a time such as 1m30s; by default through the last input's tick
    #[arg(long, value_name = "N")]
    ticks: Option<Position>,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Save the whole state at this interval
    #[arg(long, value_name = "TICKS", default_value_t = 600)]
    keyframe_every: u64,
    /// Hash the state at this interval; 0 for never
    #[arg(long, value_name = "TICKS", default_value_t = 1)]
    hash_every: u32,
    /// Store hashes of the state between keyframes, and not its values
    #[arg(long)]
    hashes_only: bool,
    /// Store no derived messages, and no values between keyframes
    #[arg(long)]
    inputs_only: bool,
    /// Leave out derived messages of this type; may be repeated
    #[arg(long, value_name = "NAME")]
    ignore_type: Vec<String>,
    /// Leave out derived messages about this actor or actor type; may be repeated
    #[arg(long, value_name = "NAME")]
    ignore_actor: Vec<String>,
    /// Run at the speed of play
    #[arg(long)]
    realtime: bool,
}

impl Record {
    fn recorder(&self, output: Output) -> RecorderBuilder {
        let recorder = Recorder::to_file(&self.output).overwrite(output.force);
        let recorder = recorder.keyframe_every(self.keyframe_every).hash_every(self.hash_every);
        let recorder = recorder.keep_state(!self.hashes_only && !self.inputs_only);
        let recorder = self.ignore_type.iter().fold(recorder, |recorder, name| recorder.ignore_type(name));
        let recorder = self.ignore_actor.iter().fold(recorder, |recorder, name| recorder.ignore_actor(name));
        if self.inputs_only { recorder.inputs_only() } else { recorder }
    }

    pub fn run(self, build: &Build<'_>, output: Output) -> Result {
        self.inputs.iter().try_for_each(|script| check_distinct(script, &self.output))?;
        let recorder = self.recorder(output);
        let script =
            Script { inputs: self.inputs, ticks: self.ticks, seed: self.seed, realtime: self.realtime };
        let ctrl_c = WindDown::begin();
        let (RecorderStatus { ticks, bytes, .. }, inputs) =
            script.record(build, recorder, &|| ctrl_c.is_asked())?;
        let outcome = if ctrl_c.is_asked() { Outcome::Interrupted } else { Outcome::Same };
        let text = format!(
            "recorded {} and {} to {:?} ({})",
            counted(ticks, "tick"),
            counted(inputs, "input"),
            self.output,
            size_text(bytes)
        );
        output.print(text, json!({ "ticks": ticks, "inputs": inputs, "size": bytes })).map(|()| outcome)
    }
}

/// A run without a window.
pub(super) struct Script {
    pub inputs: Option<PathBuf>,
    pub ticks: Option<Position>,
    pub seed: u64,
    pub realtime: bool,
}

impl Script {
    /// Also returns how many inputs were sent.
    pub fn record(
        self,
        build: &Build<'_>,
        recorder: RecorderBuilder,
        should_end: &dyn Fn() -> bool,
    ) -> Result<(RecorderStatus, u64)> {
        let mut bus = build.start(self.seed)?;
        let (seconds, per) = time::headless_rate(bus.step_length());
        let tick_at = |time| time::tick_containing(seconds, per, time);
        let load = |path: &PathBuf| script::load(path, driver::catalog(&bus), tick_at);
        let cues = self.inputs.as_ref().map_or(Ok(Vec::new()), load)?;
        let ticks = match self.ticks {
            Some(Position::Tick(ticks)) => ticks,
            Some(Position::Time(time)) => tick_at(time),
            Some(_) => bail!("--ticks takes a count or a time; a new recording has no tags yet"),
            None => cues
                .last()
                .context("there is nothing to run; give --ticks, or --inputs with at least one input")?
                .tick
                .saturating_add(1),
        };
        let scripted = cues.len();

        let recorder = recorder.attach(&mut bus).map_err(ReplayError::from)?;
        let (mut cues, progress, started) =
            (cues.into_iter().peekable(), Progress::ticks(0..ticks), Instant::now());
        for tick in (0..ticks).take_while(|_| !should_end()) {
            progress.reach(tick);
            if self.realtime {
                std::thread::sleep(bus.time().saturating_sub(started.elapsed()));
            }
            std::iter::from_fn(|| cues.next_if(|cue| cue.tick == tick)).try_for_each(|cue| cue.send(&bus))?;
            afteraction_replayer::step_headless(&mut bus)?;
            if tick.is_multiple_of(256) && recorder.status().error.is_some() {
                break;
            }
        }
        drop(progress);
        Ok((recorder.finish(&bus)?, (scripted - cues.len()) as u64))
    }
}
