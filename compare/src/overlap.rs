//! Which ticks two files share, and what it means where only one has a tick. All ticks are A's.

use std::ops::Range;

use afteraction_store::{Blocks, Recording, ticks_text};

use crate::{DiffReport, ShortfallKind, shortfall};

const LABELS: [&str; 2] = ["A", "B"];

pub(crate) struct Overlap {
    /// What each side has from A's tick 0 on.
    ticks: [Range<u64>; 2],
    /// The ticks that are compared, on one side or both.
    compared: Range<u64>,
    /// What either side has lost.
    gaps: Vec<Range<u64>>,
    /// Whether a side's run may have gone on past its file.
    is_open_ended: [bool; 2],
    is_log: [bool; 2],
    has_lost_end: [bool; 2],
    shift: i64,
    /// How many of B's ticks come before A's tick 0.
    before_zero: u64,
}

impl Overlap {
    pub fn of(recordings: &[Recording; 2], shift: i64) -> Self {
        let in_a = |side: usize, ticks: Range<u64>| match side {
            0 => ticks,
            _ => ticks.start.saturating_sub_signed(shift)..ticks.end.saturating_sub_signed(shift),
        };
        let ticks = [0, 1].map(|side| in_a(side, recordings[side].start()..recordings[side].end()));
        let mut gaps: Vec<_> = [0, 1]
            .into_iter()
            .flat_map(|side| recordings[side].gaps().map(move |gap| in_a(side, gap)))
            .collect();
        gaps.sort_by_key(|gap| gap.start);
        let has_lost_end = recordings.each_ref().map(Blocks::has_lost_end);
        let is_open_ended = [0, 1].map(|side| has_lost_end[side] || recordings[side].was_killed());

        let [a, b] = &ticks;
        let is_from_shift = |one: u64, other: u64| one.abs_diff(other) <= shift.unsigned_abs();
        let start = if is_from_shift(a.start, b.start) { a.start.max(b.start) } else { a.start.min(b.start) };
        let is_cut = is_open_ended[usize::from(b.end < a.end)] || is_from_shift(a.end, b.end);
        let end = if is_cut { a.end.min(b.end) } else { a.end.max(b.end) };
        let before_zero = (recordings[1].end() - recordings[1].start()) - (b.end - b.start);
        let is_log = recordings.each_ref().map(|recording| recording.header().types.is_empty());
        Self {
            ticks,
            compared: start..end.max(start),
            gaps,
            is_open_ended,
            is_log,
            has_lost_end,
            shift,
            before_zero,
        }
    }

    /// Which sides have a tick, if it is compared.
    pub fn sides_at(&self, tick: u64) -> Option<[bool; 2]> {
        let is_lost = self.gaps.iter().any(|gap| gap.contains(&tick));
        let is_compared = self.compared.contains(&tick) && !is_lost && !self.head_start().contains(&tick);
        is_compared.then(|| self.ticks.each_ref().map(|ticks| ticks.contains(&tick)))
    }

    /// The ticks before the later recording begins. Its game ran them too, so their messages are not missing from it.
    fn head_start(&self) -> Range<u64> {
        let end = if self.is_log.contains(&true) { 0 } else { self.shared().start };
        self.compared.start..end
    }

    /// The ticks that either side has, in order.
    pub fn stretches(&self) -> Vec<Range<u64>> {
        let mut stretches = self.ticks.to_vec();
        stretches.sort_by_key(|ticks| ticks.start);
        stretches[1].start = stretches[1].start.max(stretches[0].end);
        stretches
    }

    fn shared(&self) -> Range<u64> {
        let [a, b] = &self.ticks;
        a.start.max(b.start)..a.end.min(b.end)
    }

    /// How many ticks both sides hold.
    pub fn ticks_compared(&self) -> u64 {
        let Range { start: mut from, end } = self.shared();
        let mut count = 0;
        for gap in self.gaps.iter().chain([&(end..end)]) {
            count += gap.start.min(end).saturating_sub(from);
            from = from.max(gap.end);
        }
        count
    }

    /// Whether a side's file would have a crash in this tick, had there been one.
    pub fn would_show_crash(&self, side: usize, tick: u64) -> bool {
        let is_cut_before = tick + 1 >= self.ticks[side].end && (self.is_open_ended[side] || self.shift != 0);
        !self.is_log[side] && !is_cut_before
    }

    /// The ends that differ with nothing to explain it.
    pub fn other_length(&self) -> Option<(&'static str, [u64; 2])> {
        let [a, b] = &self.ticks;
        let start = (self.compared.start < a.start.max(b.start)).then_some(("start", [a.start, b.start]));
        start.or((self.compared.end > a.end.min(b.end) && a.end != b.end).then_some(("end", [a.end, b.end])))
    }

    /// Says what lies outside the compared ticks.
    pub fn describe(&self, report: &mut DiffReport, is_shift_guessed: bool) {
        if self.shift != 0 {
            let (ticks, direction) =
                (self.shift.unsigned_abs(), if self.shift > 0 { "later" } else { "earlier" });
            report.notes.push(format!(
                "B is {ticks} tick{} {direction}; ticks are A's",
                if ticks == 1 { "" } else { "s" }
            ));
        }
        if !self.head_start().is_empty() {
            let later = LABELS[usize::from(self.ticks[0].start < self.ticks[1].start)];
            report.notes.push(format!(
                "{later} begins at tick {}, so the ticks before were not compared",
                self.shared().start
            ));
        }
        for (side, ticks) in self.ticks.iter().enumerate() {
            let lead =
                self.compared.start.min(ticks.end).saturating_sub(ticks.start) + [0, self.before_zero][side];
            let is_late = self.shift != 0 && (self.shift > 0) == (side == 1);
            let head = format!("the first {lead} of {}'s ticks", LABELS[side]);
            if lead > 0 && !is_late {
                let reason = format!("{head}, since {} begins after them", LABELS[1 - side]);
                report.incomplete.push(shortfall(
                    ShortfallKind::NotRecorded,
                    reason,
                    format!("`clip` {}", LABELS[side]),
                ));
            } else if lead > self.ticks_compared() && is_shift_guessed {
                let reason = format!("{head}, which are more than the shift leaves to compare");
                let remedy = format!("if that is meant, give --shift {}", self.shift);
                report.incomplete.push(shortfall(ShortfallKind::NotRecorded, reason, remedy));
            } else if lead > 0 {
                report.notes.push(format!("the shift leaves out {head}"));
            }
            let rest = self.compared.end.max(ticks.start)..ticks.end;
            // A lost end has been said already.
            if rest.is_empty() || self.has_lost_end[1 - side] {
                continue;
            }
            let (own, other) = (LABELS[side], LABELS[1 - side]);
            let (kind, cause, remedy) = match self.is_open_ended[1 - side] {
                true => (
                    ShortfallKind::Lost,
                    "was never closed, and stops before them",
                    format!("`clip` {own} to the same ticks"),
                ),
                false => (
                    ShortfallKind::NotRecorded,
                    "ends before them",
                    format!("record {other} for longer, or `clip` {own}"),
                ),
            };
            let reason = format!("{} of {own}, since {other} {cause}", ticks_text(&rest));
            report.incomplete.push(shortfall(kind, reason, remedy).during(rest));
        }
    }
}
