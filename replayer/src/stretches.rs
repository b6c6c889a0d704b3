//! Cuts a long recording at keyframes, so that several processes can verify it at once.
//!
//! Invariant: the verdict is that of one straight run. A later stretch starts from a saved state, which lacks whatever a game
//! keeps unsaved. If that matters to the build that made the recording, the stretch fails, and the straight run goes on.
//! In another build it could matter unseen, so another build's recording is never cut.

use std::ops::Range;

use afteraction_core::access::Inspect;
use afteraction_recorder::build_fingerprint;
use afteraction_store::{Blocks, DetailCursor};

use crate::verify::{self, Share};
use crate::{Replay, Result, Verdict};

/// A shorter stretch is not worth the start of a process.
const LEAST_TICKS: u64 = 3600;

/// Up to `count` stretches but for the first, which is left to [`verify_first`]. There are none if it must run straight.
pub fn later_stretches(replay: &Replay, count: usize) -> Vec<Range<u64>> {
    let recording = replay.recording();
    let is_plain = recording.is_complete()
        && !recording.was_killed()
        && !recording.has_lost_end()
        && recording.crash().is_none()
        && recording.gaps().next().is_none()
        && recording.messages_start() == recording.start()
        && recording.header().hash_every == 1;
    let ticks = recording.end() - recording.start();
    let count = (ticks / LEAST_TICKS).min(count as u64);
    let is_own = || build_fingerprint().is_some_and(|own| DetailCursor::new(recording).build() == Some(own));
    if count < 2 || !is_plain || !replay.is_as_recorded() || !is_own() {
        return Vec::new();
    }
    let keyframe_from = |tick: u64| recording.keyframes().find(|&keyframe| keyframe >= tick);
    let starts = (1..count).filter_map(|index| keyframe_from(recording.start() + ticks / count * index));
    let mut bounds: Vec<u64> = starts.chain([recording.end()]).collect();
    bounds.dedup();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Whether one of the [`later_stretches`] matches the recording, with nothing to remark.
pub fn verify_later(replay: &Replay, ticks: Range<u64>) -> Result<bool> {
    let mut engine = replay.simulation()?;
    let keyframe = replay.recording().keyframe_at(ticks.start)?;
    let Some(keyframe) = keyframe.filter(|_| engine.bus.unsaved_part().is_none()) else { return Ok(false) };
    engine.restore_stored(keyframe)?;
    let verdict = verify::run(engine, Share::Later(ticks.end), &mut |_| {})?;
    let is_silent = verdict.context.is_empty() && verdict.type_changes.is_empty();
    Ok(verdict.passed() && is_silent && verdict.ticks_checked == ticks.end - ticks.start)
}

/// Like [`Replay::verify_with_progress`], but it ends at the tick `until` if `rest_has_passed` then says so.
pub fn verify_first(
    replay: &Replay,
    until: u64,
    mut rest_has_passed: impl FnMut() -> bool,
    mut progress: impl FnMut(u64),
) -> Result<Verdict> {
    let engine = replay.on_intact()?.simulation()?;
    verify::run(engine, Share::First(until, &mut rest_has_passed), &mut |state| {
        progress(state.recorded_tick())
    })
}
