//! Makes a copy of a recording that also holds the exact state and the shapes of some ticks.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use afteraction_core::access::Inspect;
use afteraction_core::events::{Named, SHAPES_NOTE, shape_notes};
use afteraction_core::text::describe;
use afteraction_core::{Drawn, Value};
use afteraction_format::{Block, BlockEntry, BlockKind, Packer, Span};
use afteraction_replayer::{Replay, parts_unlike_recorded};
use afteraction_store::{
    Blocks, Destination, DetailCursor, NewRecording, Recording, ReplayError, TickCursor,
};
use anyhow::ensure;

use super::{Result, failure};
use crate::ViewerError;

const MAX_TICKS: usize = 20_000;

#[derive(Default)]
struct Additions {
    keyframes: Vec<Block>,
    shapes: Vec<Block>,
    /// Those that this build draws.
    layers: BTreeSet<String>,
}

impl Additions {
    fn add_states(&mut self, replay: &Replay, ticks: Range<u64>, packer: &mut Packer) -> anyhow::Result<()> {
        let recording = replay.recording();
        let mut player = replay.player()?;
        let mut cursor = TickCursor::new(recording);
        let mut detail = DetailCursor::new(recording);
        player.seek(ticks.start)?;
        loop {
            let parts = parts_unlike_recorded(player.bus(), recording, &mut cursor, &mut detail)?;
            ensure!(
                parts.is_empty(),
                "this build does not reproduce its {} at tick {}",
                parts.join(", "),
                player.tick()
            );
            self.keyframes.push(packer.pack_keyframe(&player.bus().keyframe()?)?);
            if player.tick() >= ticks.end {
                return Ok(());
            }
            match player.step() {
                Err(ReplayError::Crashed(crash))
                    if recording.crash().is_some_and(|it| it.tick == crash.tick) =>
                {
                    return Ok(());
                }
                stepped => stepped?,
            };
        }
    }

    fn add_shapes(&mut self, replay: &Replay, ticks: Range<u64>, packer: &mut Packer) -> anyhow::Result<()> {
        let mut player = replay.player()?;
        // No state follows a tick in which the game died.
        let died =
            replay.recording().crash().filter(|crash| crash.in_tick).map_or(u64::MAX, |crash| crash.tick);
        for wanted in ticks.start..=ticks.end.min(died) {
            let shown = player.shapes_at(wanted)?.into_iter();
            for (tick, drawn) in shown.filter(|(tick, _)| *tick == wanted || wanted == ticks.start) {
                self.layers.extend(drawn.shapes.iter().map(|shape| shape.layer.clone()));
                let notes: Vec<_> = shape_notes(&drawn)?.into_iter().map(|note| (tick, note)).collect();
                self.shapes.push(packer.pack_notes(Span { ticks: 1, ..Span::at(tick, 0) }, &notes)?);
            }
        }
        Ok(())
    }

    /// A block's notes, without the shapes that this build has drawn anew.
    fn kept_notes(&self, recording: &Recording, entry: &BlockEntry) -> anyhow::Result<Vec<(u64, Named)>> {
        let mut notes = recording.notes_in(entry)?;
        for (_, note) in notes.iter_mut().filter(|(_, note)| note.name == SHAPES_NOTE) {
            let mut drawn: Drawn = note.value.decode()?;
            drawn.shapes.retain(|shape| !self.layers.contains(&shape.layer));
            note.value = Value::of(&drawn)?;
        }
        Ok(notes)
    }

    fn write(mut self, recording: &Recording, path: &Path) -> anyhow::Result<Recording> {
        let mut copy = NewRecording::create(&Destination::new(path), recording.header().clone())?;
        let tick_of = |block: &Block| block.frame.span.first_tick;
        let simulated =
            self.keyframes.first().zip(self.keyframes.last()).map(|(a, b)| tick_of(a)..=tick_of(b));
        for entry in recording.entries() {
            let tick = entry.span.first_tick;
            match (entry.kind, &simulated) {
                (BlockKind::HEADER, _) => {}
                // Keyframes must stand in the order of their ticks.
                (BlockKind::KEYFRAME, Some(simulated)) if tick >= *simulated.start() => {
                    self.keyframes.drain(..).try_for_each(|block| copy.append(&block))?;
                    if !simulated.contains(&tick) {
                        copy.append(&recording.block(entry)?)?;
                    }
                }
                (BlockKind::NOTES, _) => {
                    let notes = self.kept_notes(recording, entry)?;
                    copy.pack(|packer| packer.pack_notes(entry.span, &notes))?;
                }
                _ => copy.append(&recording.block(entry)?)?,
            }
        }
        self.keyframes.iter().chain(&self.shapes).try_for_each(|block| copy.append(block))?;
        copy.finish()?;
        Ok(Recording::open(path)?)
    }
}

/// The copy, or else why this build cannot show the recorded run.
pub(super) fn enrich(
    replay: &Replay,
    ticks: Range<u64>,
    path: &Path,
) -> Result<std::result::Result<Recording, String>> {
    if ticks.end - ticks.start > MAX_TICKS as u64 {
        return Err(ViewerError::PageTooLarge { limit: MAX_TICKS, what: "ticks of exact state" });
    }
    let recording = replay.recording();
    // A game that aborted may do so again, and take this command with it.
    if recording.was_killed() && ticks.end >= recording.end() {
        return Ok(Err("its last tick may abort the game; end the page before it".to_owned()));
    }
    let mut additions = Additions::default();
    let packer = &mut Packer::default();
    let mut simulate = || {
        if !recording.is_log_only() {
            additions.add_states(replay, ticks.clone(), packer)?;
        }
        additions.add_shapes(replay, ticks.clone(), packer)
    };
    match simulate() {
        Ok(()) => additions.write(recording, path).map(Ok).map_err(failure),
        Err(error) => Ok(Err(describe(&*error))),
    }
}
