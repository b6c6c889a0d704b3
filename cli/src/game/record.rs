//! `record`: runs a game without a window.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use afteraction_exchange::{ExchangeError, Recorded, ScriptedRun};
use afteraction_recorder::{Recorder, RecorderBuilder, RecorderStatus};
use afteraction_store::{Destination, Position, ReplayError, SetAside};
use serde_json::json;

use super::context::Build;
use crate::folder_flags::key_and_value;
use crate::interrupt::WindDown;
use crate::output::{Outcome, Output, Result, counted, size_text};
use crate::progress::Progress;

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
    /// Store the shapes that the game draws, for a viewer without the game
    #[arg(long)]
    shapes: bool,
    /// Have the recording carry a key and a value, such as level=moat; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    label: Vec<(String, String)>,
    /// Run at the speed of play
    #[arg(long)]
    realtime: bool,
}

impl Record {
    fn recorder(&self, path: &Path, output: Output) -> RecorderBuilder {
        let recorder = Recorder::to_file(path).overwrite(output.force);
        let recorder = recorder.keyframe_every(self.keyframe_every).hash_every(self.hash_every);
        let recorder = recorder.keep_state(!self.hashes_only && !self.inputs_only).keep_shapes(self.shapes);
        let recorder = self.ignore_type.iter().fold(recorder, |recorder, name| recorder.ignore_type(name));
        let recorder = self.ignore_actor.iter().fold(recorder, |recorder, name| recorder.ignore_actor(name));
        let recorder = self.label.iter().fold(recorder, |recorder, (key, value)| recorder.label(key, value));
        if self.inputs_only { recorder.inputs_only() } else { recorder }
    }

    pub fn run(self, build: &Build, output: Output) -> Result {
        let destination =
            self.inputs.iter().fold(build.destination(&self.output, output), Destination::apart_from);
        destination.check()?;
        let script = ScriptedRun {
            inputs: self.inputs.clone(),
            encoding: output.encoding,
            length: self.ticks.clone(),
            realtime: self.realtime,
        };
        let run = script.load(build.start(self.seed)?)?;
        let ctrl_c = WindDown::begin();
        let old = SetAside::new(&destination)?;
        let recorder = self.recorder(old.path(), output);
        let mut bar = None;
        let recorded = run.record(recorder, |tick, ticks| {
            bar.get_or_insert_with(|| Progress::ticks(0..ticks)).reach(tick);
            if ctrl_c.is_asked() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        // A game that dies has made a whole recording, which ends with that crash.
        if matches!(recorded, Ok(_) | Err(ExchangeError::Replay(ReplayError::Crashed(_)))) {
            old.discard();
        }
        let Recorded { status: RecorderStatus { ticks, bytes, .. }, inputs, .. } = recorded?;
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
