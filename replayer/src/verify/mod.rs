//! Re-simulates a recording, and has the comparer hold every tick against what was stored.

mod context;
mod divergence;
mod live;
mod messages;
mod verdict;

use std::collections::BTreeSet;
use std::ops::Range;

use afteraction_compare::{Comparer, Run, Runs, ShortfallKind, StoredRun, lines_up, shortfall};
use afteraction_core::State;
use afteraction_core::access::{Inspect, InspectBus};
use afteraction_format::{Crash, TickInfo};
use afteraction_store::{Blocks, Recording, ReplayError, ticks_text};
pub use divergence::{Divergence, Evidence, EvidenceKind};
use live::LiveRun;
pub use verdict::Verdict;

use crate::Result;
use crate::engine::Engine;

struct Verification {
    recording: Recording,
    stored: StoredRun,
    live: LiveRun,
    comparer: Comparer,
    keyframes: BTreeSet<u64>,
    /// Where the recording's present window of digests ends.
    window_end: Option<u64>,
    ticks_checked: u64,
    /// The ticks that are intact, but that no keyframe leads to.
    unreached: Vec<Range<u64>>,
    /// How many ticks hold inputs and hashes alone, because their process was killed.
    ticks_without_messages: u64,
    /// The ticks before this one hold no more, because a ring has thinned them.
    messages_start: u64,
    replayed_crash: Option<Crash>,
}

/// Which ticks one process verifies.
pub(crate) enum Share<'s> {
    All,
    /// Those before a tick, and the rest too unless the function then says that they have passed elsewhere.
    First(u64, &'s mut dyn FnMut() -> bool),
    /// Those from the keyframe that the game has been given, and before a tick.
    Later(u64),
}

pub(crate) fn run(engine: Engine, mut share: Share<'_>, progress: &mut dyn FnMut(&State)) -> Result<Verdict> {
    let recording = engine.recording.clone();
    let start = if matches!(share, Share::Later(_)) { engine.bus.recorded_tick() } else { recording.start() };
    let mut context = context::differences(&engine)?;
    let rules = engine.rules.clone();
    let (mut stored, mut live) = (StoredRun::new(&recording), LiveRun::new(engine));
    let comparer =
        Comparer::of_replay(&[&mut stored, &mut live], &rules, recording.start()..recording.end())?;
    let mut verification = Verification {
        keyframes: recording.keyframes().collect(),
        window_end: None,
        ticks_checked: 0,
        unreached: Vec::from_iter(Some(start..live.engine.bus.recorded_tick())),
        ticks_without_messages: 0,
        messages_start: recording.messages_start(),
        replayed_crash: None,
        recording,
        stored,
        live,
        comparer,
    };
    verification.check_all(&mut share, progress)?;
    context.extend(verification.live.engine.bus.remarks());
    let mut verdict = Verdict { context, ..verification.finish()? };
    let unused = "a shift and paired actors are for two recordings; a replay has the recorded ticks and ids";
    verdict.notes.extend(lines_up(&rules).then(|| unused.to_owned()));
    Ok(verdict)
}

impl Verification {
    fn comparing<T>(&mut self, work: impl FnOnce(&mut Comparer, &mut Runs<'_>) -> T) -> T {
        work(&mut self.comparer, &mut [&mut self.stored, &mut self.live])
    }

    fn tick(&self) -> u64 {
        self.live.engine.bus.recorded_tick()
    }

    /// Past a difference, it goes on only while digests may yet name its field.
    fn check_all(&mut self, share: &mut Share<'_>, progress: &mut dyn FnMut(&State)) -> Result<()> {
        let first = self.tick();
        self.comparing(|comparer, runs| comparer.compare_keyframes(runs, first))?;
        while self.tick() < self.recording.end() && !self.live.engine.bus.is_poisoned() {
            let has_differed = self.comparer.has_difference();
            if has_differed && !self.comparer.is_waiting() {
                break;
            }
            if matches!(share, Share::Later(until) if self.tick() >= *until) {
                break;
            }
            if let Share::First(until, rest_has_passed) = share
                && self.tick() == *until
                && !has_differed
                && !self.comparer.is_waiting()
                && rest_has_passed()
            {
                self.ticks_checked += self.recording.end() - *until;
                break;
            }
            progress(&self.live.engine.bus);
            match self.check_tick(has_differed) {
                Ok(()) => self.ticks_checked += u64::from(!has_differed),
                Err(_) if has_differed => break,
                Err(ReplayError::Gap { ticks }) if self.resume_from(&ticks)? => {}
                Err(ReplayError::Gap { .. }) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn check_tick(&mut self, has_differed: bool) -> Result<()> {
        let tick = self.tick();
        let info = self.live.engine.cursor.block(tick)?.info(tick);
        if self.window_end.is_none_or(|end| end <= tick) {
            self.live.close_window();
            self.window_end = self.stored.window(tick)?.map(|window| window.end);
        }
        // A process that was killed outright leaves no record of why its last tick is its last.
        let is_cut_short = info.lacks_derived && tick + 1 == self.recording.end();
        if self.live.engine.begin_tick()? {
            self.live.follow_actors();
        }
        match self.live.engine.run_begun_tick() {
            Err(ReplayError::Crashed(crash)) if !has_differed => {
                self.replayed_crash = Some(crash);
                if !info.died && !is_cut_short {
                    self.comparer.crash(tick);
                }
                return Ok(());
            }
            outcome if info.died => return outcome,
            outcome => outcome?,
        }
        if let Some((name, recorded)) = self.live.engine.bus.unmatched_external().filter(|_| !is_cut_short) {
            self.comparer.miss_external(tick, name, recorded);
        }
        self.check_messages(tick, info)?;
        self.check_state(tick)
    }

    fn check_messages(&mut self, tick: u64, info: TickInfo) -> Result<()> {
        self.live.directory.enter(self.live.engine.bus.last_log());
        if info.lacks_derived {
            self.ticks_without_messages += u64::from(tick >= self.messages_start);
        } else if !messages::are_identical(&mut self.live)? {
            self.comparing(|comparer, runs| comparer.compare_messages(runs, tick, [true; 2]))?;
        }
        self.live.directory.leave(self.live.engine.bus.last_log(), |_, _| {});
        Ok(())
    }

    fn check_state(&mut self, tick: u64) -> Result<()> {
        if let Some(stored) = self.live.engine.cursor.current().hashes(tick).map(<[u32]>::to_vec) {
            let replayed = self.live.hashes()?;
            self.comparing(|comparer, runs| comparer.compare_hashes(runs, tick, [&stored, &replayed]))?;
        } else if self.keyframes.contains(&(tick + 1)) {
            self.comparing(|comparer, runs| comparer.compare_keyframes(runs, tick + 1))?;
        }
        if self.window_end == Some(tick + 1) {
            self.live.close_window();
        }
        self.comparing(|comparer, runs| comparer.settle(runs, tick + 1))
    }

    /// Goes on from the first keyframe after lost ticks, if there is one that the game can be given.
    fn resume_from(&mut self, lost: &Range<u64>) -> Result<bool> {
        // A tick that has lost only the state that it starts from is no gap of the file's.
        let is_gap = self.recording.gaps().any(|gap| gap == *lost);
        let first_unreached = if is_gap { lost.end } else { lost.start };
        self.comparing(|comparer, runs| comparer.settle(runs, u64::MAX))?;
        let keyframe = match self.keyframes.range(lost.end..).next() {
            Some(&next) if self.live.engine.bus.unsaved_part().is_none() => {
                self.recording.keyframe_at(next)?
            }
            _ => None,
        };
        self.unreached
            .push(first_unreached..keyframe.as_ref().map_or(self.recording.end(), |keyframe| keyframe.tick));
        let Some(keyframe) = keyframe else { return Ok(false) };
        self.live.engine.restore_stored(keyframe)?;
        self.live.resume();
        self.window_end = None;
        Ok(true)
    }

    fn finish(mut self) -> Result<Verdict> {
        let (report, firsts) =
            self.comparer.finish(&mut [&mut self.stored, &mut self.live], self.ticks_checked)?;
        let first = Divergence::of(firsts);
        let reshaped = report.type_changes.iter().filter(|change| change.a.is_none() || change.b.is_none());
        let uncompared: BTreeSet<String> = reshaped.map(|change| change.type_name.clone()).collect();
        let mut verdict = Verdict {
            ticks_checked: self.ticks_checked,
            suspects: first.iter().flat_map(|_| self.live.engine.bus.suspects()).collect(),
            first,
            uncompared: uncompared.into_iter().collect(),
            recorded_crash: self.recording.crash().cloned(),
            replayed_crash: self.replayed_crash,
            context: Vec::new(),
            type_changes: report.type_changes,
            incomplete: report.incomplete,
            notes: report.notes,
            warnings: report.warnings,
            is_crash_message_withheld: self.recording.withheld_paths().iter().any(|path| path == "aa.crash"),
        };
        // A first state that differs leaves no tick to check, and is an answer all the same.
        verdict.incomplete.retain(|it| it.kind != ShortfallKind::NothingToCompare || verdict.first.is_none());
        for ticks in self.unreached.into_iter().filter(|ticks| !ticks.is_empty()) {
            let reason = format!("{}, since no intact keyframe leads to them", ticks_text(&ticks));
            let mut unreached = shortfall(ShortfallKind::Lost, reason, "get an intact copy");
            unreached.ticks = Some(ticks);
            verdict.incomplete.push(unreached);
        }
        if self.messages_start > self.recording.start() {
            let start = self.messages_start;
            verdict.notes.push(format!(
                "a ring buffer kept no messages before tick {start}, so only hashes were checked there"
            ));
        }
        if self.ticks_without_messages > 0 {
            let count = self.ticks_without_messages;
            verdict.notes.push(format!(
                "the process died with {count} ticks unwritten, which were checked by their hashes alone"
            ));
        }
        Ok(verdict)
    }
}
