//! `replay` and `state`: the commands that run a recording again, to keep or show what it does.

use std::fmt::Write;
use std::path::PathBuf;

use afteraction_core::text::{printable, suggest};
use afteraction_core::value::ValueTools;
use afteraction_core::{PartKind, Value};
use afteraction_replayer::Replay;
use afteraction_store::{Destination, Position, is_remote};
use serde::Serialize;
use serde_json::json;

use super::context::Build;
use crate::output::{Outcome, Output, Result, counted, size_text};
use crate::progress::Progress;
use crate::rule_flags::RenameFlags;

#[derive(clap::Args)]
pub(crate) struct Rerun {
    /// The recording whose inputs to run
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "NEW")]
    output: PathBuf,
    /// Keep every message and hash every tick, whatever the old recording left out
    #[arg(long)]
    whole: bool,
    /// Store hashes of the state between keyframes, and not its values
    #[arg(long)]
    hashes_only: bool,
    /// Store the shapes that the game draws, for a viewer without the game
    #[arg(long)]
    shapes: bool,
    #[command(flatten)]
    renames: RenameFlags,
}

impl Rerun {
    pub fn run(self, build: &Build, output: Output) -> Result {
        let replay = build.replay(&self.file)?.rules(self.renames.rules(output)?);
        let inputs = self.renames.file().into_iter().chain([self.file.as_path()]);
        let destination = inputs.fold(build.destination(&self.output, output), Destination::apart_from);
        let recording = replay.recording().clone();
        let progress = Progress::ticks(recording.start()..recording.end());
        let replay = if self.whole { replay.whole() } else { replay };
        let replay = if self.shapes { replay.with_shapes() } else { replay };
        let status = replay.record_to(&destination, !self.hashes_only, |tick| progress.reach(tick))?;
        drop(progress);
        let text = format!(
            "replayed {} to {:?} ({})",
            counted(status.ticks, "tick"),
            self.output,
            size_text(status.bytes)
        );
        output.print(text, json!({ "ticks": status.ticks, "size": status.bytes })).map(|()| Outcome::Same)
    }
}

#[derive(clap::Args)]
pub(crate) struct ShowState {
    /// The recording
    file: PathBuf,
    /// The tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T")]
    tick: Position,
    /// Only this component, shared value or actor type; may be repeated
    #[arg(long, value_name = "NAME")]
    part: Vec<String>,
    /// Only what stands at this path, such as tank.*.health; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "part")]
    path: Vec<String>,
}

#[derive(Serialize)]
struct StateDocument {
    tick: u64,
    hash: String,
    state: Value,
}

impl ShowState {
    pub fn run(self, build: &Build, output: Output) -> Result {
        let opened = afteraction_store::open_quietly(&self.file)?;
        // Looking for damage would fetch all of an object, of which a seek needs little.
        let recording = if is_remote(&self.file) { opened } else { afteraction_store::intact(&opened)? };
        afteraction_store::warn_of_losses(&recording);
        let mut player = Replay::tuned(&build.game, &recording).player()?;
        player.seek(self.tick)?;
        if player.recording().is_log_only() {
            let saved = player.recording().keyframes().take_while(|&tick| tick <= player.tick()).last();
            let saved =
                saved.ok_or_else(|| anyhow::anyhow!("this log holds no state; `cat` prints its messages"))?;
            if saved != player.tick() {
                tracing::warn!(
                    "a log-only recording saves state only at keyframes; this is that of tick {saved}, and what `on_playback` made of the messages since"
                );
            }
        }
        let tick = player.tick();
        let hash = format!("{:016x}", player.bus().hash()?);
        let mut text = format!("tick {tick}, hash {hash}\n");
        if !self.path.is_empty() {
            let mut fields = Vec::new();
            for path in &self.path {
                for branch in player.branches(path)? {
                    writeln!(text, "{}: {}", printable(&branch.path), branch.value)?;
                    fields.push((branch.path.into(), branch.value));
                }
            }
            let state = Value::Struct(fields);
            return output.print(text, StateDocument { tick, hash, state }).map(|()| Outcome::Same);
        }
        let snapshot = player.bus().snapshot()?;
        if let Some(unknown) =
            self.part.iter().find(|wanted| snapshot.parts().all(|(name, _)| name != *wanted))
        {
            anyhow::bail!(
                "the state has no part {unknown:?} at this tick; {}",
                suggest(unknown, snapshot.parts().map(|(name, _)| name))
            );
        }
        let is_wanted = |name: &str| self.part.is_empty() || self.part.iter().any(|part| part == name);
        let state = snapshot.to_value(is_wanted)?;
        let is_by_actor = |name| {
            let Ok(Some(Value::Map(rows))) = snapshot.part(name) else { return false };
            matches!(rows.first(), Some((Value::Actor(_), _)))
        };
        for (name, kind) in snapshot.parts().filter(|(name, _)| is_wanted(name)) {
            match state.get(name) {
                Some(Value::Map(actors)) if kind == PartKind::Actors || is_by_actor(name) => {
                    actors.iter().try_for_each(|(id, actor)| {
                        writeln!(text, "{} {}: {actor}", printable(name), printable(&id.as_key()))
                    })?;
                }
                Some(value) => writeln!(text, "{}: {value}", printable(name))?,
                None => {}
            }
        }
        output.print(text, StateDocument { tick, hash, state }).map(|()| Outcome::Same)
    }
}
