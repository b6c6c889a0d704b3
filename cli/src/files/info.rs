//! `info`: what a recording holds, and where its bytes went.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use afteraction_compare::step_text;
use afteraction_core::Value;
use afteraction_core::text::{clock, printable};
use afteraction_core::value::ValueTools;
use afteraction_format::{BlockKind, Crash, FRAME_BYTES, Packer, Span, Tag};
use afteraction_store::{self as store, Recording, TickCursor};
use serde::Serialize;

use crate::output::{Outcome, Output, Result, counted, size_text};

#[derive(clap::Args)]
pub(crate) struct Info {
    /// The recording
    file: PathBuf,
    /// Count the bus's own `aa.` messages too
    #[arg(long)]
    all: bool,
}

#[derive(Default, Serialize)]
struct TypeTotals {
    messages: u64,
    /// What its values compress to by themselves.
    bytes: u64,
}

#[derive(Serialize)]
struct Parent {
    id: String,
    tick: u64,
}

#[derive(Serialize)]
struct Summary<'r> {
    id: String,
    parent: Option<Parent>,
    game: &'r str,
    version: &'r str,
    platform: &'r str,
    seed: u64,
    setup: &'r Value,
    mode: &'static str,
    tick_length: String,
    start: u64,
    ticks: u64,
    seconds: f64,
    messages: u64,
    inputs: u64,
    types: BTreeMap<String, TypeTotals>,
    parts: &'r [String],
    ignored_types: &'r [String],
    ignored_actors: &'r [String],
    keyframes: Vec<u64>,
    tags: &'r [Tag],
    complete: bool,
    gaps: Vec<std::ops::Range<u64>>,
    /// Each damaged block that is not one of ticks.
    lost: Vec<String>,
    crash: Option<&'r Crash>,
    size: u64,
    bytes: BTreeMap<&'static str, u64>,
    #[serde(skip)]
    duration: std::time::Duration,
}

impl Info {
    pub fn run(self, output: Output) -> Result {
        let opened = Recording::open(&self.file)?;
        let recording = store::intact(&opened)?;
        let header = store::header(&recording);
        let mut summary = Summary {
            id: recording.id().to_string(),
            parent: recording.parent().map(|(id, tick)| Parent { id: id.to_string(), tick }),
            game: recording.game(),
            version: recording.version(),
            platform: recording.platform(),
            seed: recording.seed(),
            setup: recording.setup(),
            mode: match (header.is_log_only, header.omissions.inputs_only) {
                (true, _) => "log-only",
                (_, true) => "inputs-only",
                _ => "full",
            },
            tick_length: step_text(recording.step_length()),
            start: recording.start(),
            ticks: recording.end() - recording.start(),
            seconds: recording.duration().as_secs_f64(),
            duration: recording.duration(),
            messages: 0,
            inputs: 0,
            types: BTreeMap::new(),
            parts: &header.parts,
            ignored_types: &header.omissions.types,
            ignored_actors: &header.omissions.actors,
            keyframes: recording.keyframes().collect(),
            tags: recording.tags(),
            complete: recording.is_complete(),
            gaps: recording.gaps().collect(),
            lost: recording.losses().iter().map(ToString::to_string).collect(),
            crash: recording.crash(),
            size: store::length(&recording),
            bytes: BTreeMap::new(),
        };
        self.count(&opened, &mut summary)?;
        output.print(&summary, &summary).map(|()| Outcome::Same)
    }

    /// Damaged ticks are an error, since the counts would be wrong without them.
    fn count(&self, recording: &Recording, summary: &mut Summary<'_>) -> Result<()> {
        let (mut cursor, mut packer) = (TickCursor::new(recording), Packer::default());
        for entry in store::entries(recording) {
            *summary.bytes.entry(store::kind_label(entry.kind)).or_default() += entry.bytes;
            if entry.kind != BlockKind::TICKS {
                continue;
            }
            let block = cursor.block(entry.span.first_tick)?;
            let mut counts = vec![0; block.type_names().len()];
            for slot in
                entry.span.range().flat_map(|tick| block.messages(tick)).map(|index| block.slot(index))
            {
                counts[usize::from(slot.stream)] += 1;
                summary.inputs += u64::from(block.peer(slot).is_some());
            }
            for ((name, count), stream) in block.type_names().zip(counts).zip(0..) {
                if self.all || !name.starts_with("aa.") {
                    let alone =
                        packer.pack_bytes(BlockKind::TICKS, Span::default(), block.packed_bytes(stream))?;
                    let totals = summary.types.entry(name.to_string()).or_default();
                    totals.bytes += (alone.bytes.len() - FRAME_BYTES) as u64;
                    totals.messages += count;
                    summary.messages += count;
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = |label: &str, text: String| writeln!(f, "{label:10} {}", printable(text.trim_end()));
        line("game", format!("{} {} on {}", self.game, self.version, self.platform))?;
        line("recording", format!("{}, {}", self.id, self.mode))?;
        self.parent
            .iter()
            .try_for_each(|parent| line("parent", format!("{} at tick {}", parent.id, parent.tick)))?;
        line("seed", self.seed.to_string())?;
        line("setup", self.setup.brief())?;
        let (end, duration) = (self.start + self.ticks, clock(self.duration));
        line(
            "ticks",
            format!("{} from {} to {end}, {duration}, step {}", self.ticks, self.start, self.tick_length),
        )?;
        if !self.complete {
            line("unclosed", "its process died or is still running".to_owned())?;
        }
        self.gaps.iter().try_for_each(|gap| line("lost", store::ticks_text(gap)))?;
        self.lost.iter().try_for_each(|loss| line("lost", loss.clone()))?;
        self.crash.iter().try_for_each(|crash| {
            line("crash", format!("tick {}: {}", crash.tick, store::crash_text(crash)))
        })?;
        let shown: Vec<String> = self.keyframes.iter().take(8).map(u64::to_string).collect();
        let more = if self.keyframes.len() > shown.len() { ", ..." } else { "" };
        line(
            "keyframes",
            format!(
                "{}{}{}{more}",
                self.keyframes.len(),
                if shown.is_empty() { "" } else { ", at " },
                shown.join(", ")
            ),
        )?;
        self.tags.iter().try_for_each(|tag| {
            line("tag", format!("{:?} at tick {}  {}", tag.name, tag.tick, tag.description))
        })?;
        self.ignored_types
            .iter()
            .chain(self.ignored_actors)
            .try_for_each(|name| line("ignored", name.clone()))?;
        line("messages", format!("{}, with {}", self.messages, counted(self.inputs, "input")))?;
        for (name, TypeTotals { messages, bytes }) in &self.types {
            line("", format!("{name:20} {messages:>10}   values about {}", size_text(*bytes)))?;
        }
        let shares: Vec<String> =
            self.bytes.iter().map(|(kind, bytes)| format!("{kind} {}", size_text(*bytes))).collect();
        line("size", format!("{} ({})", size_text(self.size), shares.join(", ")))
    }
}
