//! `tag`, `clip` and `recover`.

use std::path::PathBuf;

use afteraction_core::text::printable;
use afteraction_store::{self as store, Blocks, Position, Recording};
use serde_json::json;

use crate::output::{Outcome, Output, Result, counted};

#[derive(clap::Args)]
pub(crate) struct AddTag {
    /// The recording
    file: PathBuf,
    /// The tick (120), time (1m30s) or tag (tag:NAME) to mark
    #[arg(long, value_name = "T")]
    tick: Position,
    /// What `tag:NAME` will find it by
    name: String,
    /// Any text
    #[arg(long, default_value = "", hide_default_value = true)]
    description: String,
}

impl AddTag {
    pub fn run(self, output: Output) -> Result {
        let tick = Recording::add_tag(&self.file, self.tick, &self.name, &self.description)?;
        output.print(
            format!("tagged tick {tick} as {:?}", self.name),
            json!({ "name": self.name, "tick": tick }),
        )?;
        Ok(Outcome::Same)
    }
}

#[derive(clap::Args)]
pub(crate) struct Clip {
    /// The recording
    file: PathBuf,
    /// Start at the last keyframe at or before this tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T")]
    from: Option<Position>,
    /// Stop before this tick, time or tag
    #[arg(long, value_name = "T")]
    to: Option<Position>,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Clip {
    pub fn run(self, output: Output) -> Result {
        let recording = Recording::open(&self.file)?;
        let clip =
            recording.clip(recording.ticks_between(self.from, self.to)?, &self.output, output.force)?;
        let text = format!("wrote {} to {:?}", store::ticks_text(&(clip.start()..clip.end())), self.output);
        output
            .print(text, json!({ "start": clip.start(), "ticks": clip.end() - clip.start() }))
            .map(|()| Outcome::Same)
    }
}

#[derive(clap::Args)]
pub(crate) struct Recover {
    /// The damaged or unclosed recording
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Recover {
    pub fn run(self, output: Output) -> Result {
        let recovery = Recording::recover(&self.file, &self.output, output.force)?;
        let saved = &recovery.recording;
        let ticks = saved.end() - saved.start() - saved.gaps().map(|gap| gap.end - gap.start).sum::<u64>();
        let mut text =
            format!("saved {} to {:?}, up to tick {}", counted(ticks, "tick"), self.output, saved.end());
        let mut lost = Vec::new();
        for loss in &recovery.losses {
            let what = if loss.what == "ticks" { String::new() } else { format!("a {} at ", loss.what) };
            text += &format!("\nlost {what}{}: {}", store::ticks_text(&loss.ticks), printable(&loss.cause));
            lost.push(json!({ "what": loss.what, "start": loss.ticks.start, "end": loss.ticks.end, "cause": loss.cause }));
        }
        if saved.has_lost_end() {
            text += "\nlost its end: the run may have gone on";
        }
        output
            .print(text, json!({ "start": saved.start(), "ticks": ticks, "lost": lost, "lost_end": saved.has_lost_end() }))
            .map(|()| Outcome::Same)
    }
}
