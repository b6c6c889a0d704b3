//! Compares two files: which of their ticks and keyframes to hold against each other, and in what order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use afteraction_core::Value;
use afteraction_core::value::field_difference;
use afteraction_format::{BlockEntry, BlockKind};
use afteraction_store::{self as store, Blocks, Recording};

use crate::comparer::view;
use crate::lining::{ActorPairs, best_shift, leave_out_times};
use crate::overlap::Overlap;
use crate::terms::Terms;
use crate::types::{Types, check_renames};
use crate::{
    Comparer, DiffReport, Difference, DifferenceKind, Event, Result, Rules, Runs, Shift, ShortfallKind,
    StoredRun, context, coverage, outside, shortfall, withheld,
};

/// Two recordings, with all that must be known of them as wholes before any tick can be compared.
pub struct FileComparison {
    pub(crate) recordings: [Recording; 2],
    pub(crate) terms: Arc<Terms>,
    overlap: Overlap,
    /// The ticks, and as empty stretches the keyframes, that are not stored alike. In order.
    unequal: Vec<Range<u64>>,
    /// How many hashed ticks and how many keyframes are stored alike.
    equal: (u64, u64),
    /// With all that does not depend on the ticks.
    report: DiffReport,
}

/// From the earlier start to the later end, in A's ticks.
pub fn whole_range(DiffReport { ticks: [a, b], shift, .. }: &DiffReport) -> Range<u64> {
    a.start.min(b.start.saturating_sub_signed(*shift))..a.end.max(b.end.saturating_sub_signed(*shift))
}

impl FileComparison {
    /// Checks every block, reads the types and lines the runs up.
    pub fn new([a, b]: [&Recording; 2], rules: &Rules) -> Result<Self> {
        let recordings = [store::intact(a)?, store::intact(b)?];
        let [a, b] = &recordings;
        let ticks = [a.start()..a.end(), b.start()..b.end()];
        let (mut rules, incomplete) = withheld::leave_out(rules, [a.header(), b.header()], ["A", "B"]);
        let mut report =
            DiffReport { context: context::changes(a, b)?, ticks, incomplete, ..DiffReport::default() };
        leave_out_times(&mut rules, [a.header(), b.header()], &mut report);
        let rules = &rules;
        let [mut run_a, mut run_b] = recordings.each_ref().map(StoredRun::new);
        let runs: &mut Runs<'_> = &mut [&mut run_a, &mut run_b];

        check_renames(view(runs), rules)?;
        let mut blocks = UnequalBlocks::of(a, b)?;
        let mut terms = Terms::new(rules, Types::of_headers(view(runs), rules));
        if !blocks.unequal.is_empty() || *rules != Rules::new() {
            terms.types.survey(view(runs))?;
            terms.types.tell_dotted_keys_apart(&mut terms.rules);
        }
        line_up(runs, &mut terms, &mut report)?;
        let overlap = Overlap::of(&recordings, terms.shift);
        if terms.shift != 0 || terms.actors.is_in_use() {
            blocks = UnequalBlocks::all(a, b, &terms, &overlap);
        }
        overlap.describe(&mut report, rules.shift == Shift::Auto);
        Ok(Self {
            recordings,
            terms: Arc::new(terms),
            overlap,
            unequal: blocks.unequal,
            equal: blocks.equal,
            report,
        })
    }

    /// The ticks that it goes through.
    pub fn ticks(&self) -> Range<u64> {
        whole_range(&self.report)
    }

    /// What is known before any tick is compared, such as the shift and the paired actors.
    pub fn outline(&self) -> &DiffReport {
        &self.report
    }

    /// Compares the whole of both. With `counts_all`, the bus's own messages are in the counts.
    pub fn run(&self, counts_all: bool, on_event: &mut dyn FnMut(Event)) -> Result<DiffReport> {
        let [mut a, mut b] = self.recordings.each_ref().map(StoredRun::new);
        for (side, run) in [&mut a, &mut b].into_iter().enumerate().filter(|_| self.unequal.len() > 1) {
            let recording = &self.recordings[side];
            let own = |tick| self.terms.own_tick(side, tick).clamp(recording.start(), recording.end());
            run.read_ahead(self.unequal.iter().map(|ticks| own(ticks.start)..own(ticks.end)).collect());
        }
        let runs: &mut Runs<'_> = &mut [&mut a, &mut b];
        let mut comparer = Comparer::new(runs, self.terms.clone(), self.report.clone(), self.ticks());
        comparer.messages.counts_all = counts_all;
        comparer.pass_over(self.equal.0, self.equal.1);
        self.compare(&mut comparer, runs, &self.unequal, on_event)?;
        if let Some(tick) = self.differing_crash() {
            outside::report_crash(self.crashes(), &self.terms, &mut comparer.findings, tick);
            on_event(Event::MessagesDiffer(tick));
        }
        let other_length = self.overlap.other_length().map(|(field, [a, b])| {
            let fields = vec![field_difference(field, Some(Value::U64(a)), Some(Value::U64(b)))];
            comparer.findings.difference(DifferenceKind::Length, a.min(b), "aa.length", fields)
        });
        let (mut report, _) = comparer.finish(runs, self.overlap.ticks_compared())?;
        report.first = report.first.or(other_length);
        let is_of_the_bus =
            |tally: &crate::Tally| tally.type_name.starts_with("aa.") && tally.kind < DifferenceKind::State;
        report.summary.retain(|tally| counts_all || !is_of_the_bus(tally));
        Ok(report)
    }

    /// The first hundred differences of one tick and of its keyframe, without their causes.
    pub fn differences_at(&self, tick: u64) -> Result<Vec<Difference>> {
        let [mut a, mut b] = self.recordings.each_ref().map(StoredRun::new);
        let runs: &mut Runs<'_> = &mut [&mut a, &mut b];
        let mut comparer = Comparer::new(runs, self.terms.clone(), DiffReport::default(), self.ticks());
        comparer.findings.list_all();
        if self.differing_crash() == Some(tick) {
            outside::report_crash(self.crashes(), &self.terms, &mut comparer.findings, tick);
        }
        let keyframe = self.unequal.contains(&(tick..tick)).then_some(tick..tick);
        let messages = self.unequal.iter().any(|ticks| ticks.contains(&tick)).then(|| tick..tick + 1);
        self.compare(
            &mut comparer,
            runs,
            &keyframe.into_iter().chain(messages).collect::<Vec<_>>(),
            &mut |_| {},
        )?;
        let mut listed = comparer.findings.take_list();
        listed.retain(|difference| difference.tick == tick);
        Ok(listed)
    }

    fn crashes(&self) -> [Option<&afteraction_format::Crash>; 2] {
        self.recordings.each_ref().map(Recording::crash)
    }

    /// A run that was cut short may have gone on to the same crash, and a log holds none.
    fn differing_crash(&self) -> Option<u64> {
        let tick = outside::differing_crash(self.crashes(), &self.terms)?;
        let is_known =
            |side: usize| self.crashes()[side].is_some() || self.overlap.would_show_crash(side, tick);
        (is_known(0) && is_known(1)).then_some(tick)
    }

    fn compare(
        &self,
        comparer: &mut Comparer,
        runs: &mut Runs<'_>,
        stretches: &[Range<u64>],
        on_event: &mut dyn FnMut(Event),
    ) -> Result<()> {
        let mut reached = 0;
        for stretch in stretches {
            if stretch.is_empty() {
                comparer.compare_keyframes(runs, stretch.start)?;
            }
            for tick in stretch.start.max(reached)..stretch.end {
                let Some(is_present) = self.overlap.sides_at(tick) else { continue };
                comparer.settle(runs, tick)?;
                comparer.findings.events.drain(..).for_each(&mut *on_event);
                on_event(Event::Reached(tick));
                comparer.compare_messages(runs, tick, is_present)?;
                self.compare_state(comparer, runs, tick)?;
            }
            reached = reached.max(stretch.end);
        }
        comparer.settle(runs, u64::MAX)?;
        comparer.findings.events.drain(..).for_each(on_event);
        Ok(())
    }

    fn compare_state(&self, comparer: &mut Comparer, runs: &mut Runs<'_>, tick: u64) -> Result<()> {
        let Some(blocks) = comparer.messages.blocks() else { return Ok(()) };
        let ticks = [0, 1].map(|side| self.terms.own_tick(side, tick));
        let lacks_messages = [0, 1].map(|side| blocks[side].info(ticks[side]).lacks_derived);
        let hashes = [0, 1].map(|side| blocks[side].hashes(ticks[side]).map(<[u32]>::to_vec));
        if lacks_messages[0] != lacks_messages[1] {
            note_lack_of_messages(runs, usize::from(lacks_messages[1]), tick, &mut comparer.findings.report);
        }
        match hashes {
            [Some(a), Some(b)] => comparer.compare_hashes(runs, tick, [&a, &b]),
            _ => Ok(()),
        }
    }
}

/// A ring's old ticks have the inputs and hashes alone, and so do the last of a process that was killed.
fn note_lack_of_messages(runs: &Runs<'_>, side: usize, tick: u64, report: &mut DiffReport) {
    let label = coverage::label(view(runs), side);
    let reason = match runs[side].recording().is_some_and(|recording| tick < recording.messages_start()) {
        true => format!("the messages of the first ticks of {label}, which its ring buffer had let go"),
        false => {
            format!("the messages of the last ticks of {label}, whose process died before it wrote them")
        }
    };
    match report
        .incomplete
        .iter_mut()
        .find(|known| known.reason == reason)
        .and_then(|known| known.ticks.as_mut())
    {
        Some(ticks) => ticks.end = tick + 1,
        None => {
            let mut lost = shortfall(
                ShortfallKind::Lost,
                reason,
                "replay it with the build that made it, and compare the new file",
            );
            lost.commands.extend(coverage::replay_command(&*runs[side], false));
            report.incomplete.push(lost.during(tick..tick + 1));
        }
    }
}

fn line_up(runs: &mut Runs<'_>, terms: &mut Terms, report: &mut DiffReport) -> Result<()> {
    terms.shift = match terms.rules.shift {
        Shift::Ticks(ticks) => ticks,
        Shift::Auto => {
            let found = best_shift(runs, terms)?;
            report.notes.extend(match found {
                None => Some("no shift was found, since the runs have no value in common".to_owned()),
                Some(0) => Some("the runs line up best without a shift".to_owned()),
                Some(_) => None,
            });
            found.unwrap_or(0)
        }
    };
    report.shift = terms.shift;
    if terms.rules.matches_actors {
        terms.actors = ActorPairs::find(runs, terms)?;
        report.actor_pairs = terms.actors.pairs.clone();
        let references = terms.actors.references.iter();
        report.notes.extend(references.map(|path| format!("{path} is taken to name an actor")));
        report.incomplete.extend(terms.actors.doubtful.iter().map(|path| {
            let reason = format!("whether {path} names other actors, since its values could be ids or not");
            shortfall(
                ShortfallKind::Unpaired,
                reason,
                format!("if it holds no ids, check it without --match-actors, and then --ignore {path}"),
            )
        }));
    }
    Ok(())
}

/// What of two files needs decoding.
struct UnequalBlocks {
    unequal: Vec<Range<u64>>,
    equal: (u64, u64),
}

impl UnequalBlocks {
    /// Leaves out what both hold byte for byte alike.
    fn of(a: &Recording, b: &Recording) -> Result<Self> {
        fn blocks(recording: &Recording) -> BTreeMap<(u64, u64), &BlockEntry> {
            let entries = recording.entries().iter();
            let compared =
                entries.filter(|entry| [BlockKind::TICKS, BlockKind::KEYFRAME].contains(&entry.kind));
            compared
                .map(|entry: &BlockEntry| ((entry.span.first_tick, entry.span.end_tick()), entry))
                .collect()
        }
        let blocks_a = blocks(a);
        let mut blocks_b = blocks(b);
        let hash_every = u64::from(a.header().hash_every);
        // A hash is stored by its place alone.
        let are_parts_alike = a.header().parts == b.header().parts;
        let mut unequal = Vec::new();
        let mut equal = (0, 0);
        for ((start, end), entry) in blocks_a {
            let Some(other) = blocks_b.remove(&(start, end)) else {
                unequal.extend((start != end).then_some((start, end)));
                continue;
            };
            if are_parts_alike && entry.bytes == other.bytes && a.block(entry)?.bytes == b.block(other)?.bytes
            {
                equal.0 += end.checked_div(hash_every).map_or(0, |hashes| hashes - start / hash_every);
                equal.1 += u64::from(start == end);
            } else {
                unequal.push((start, end));
            }
        }
        unequal.extend(blocks_b.into_keys().filter(|(start, end)| start != end));
        Ok(Self::in_order(unequal, equal))
    }

    /// Under a shift or other ids, the same bytes do not mean the same.
    fn all(a: &Recording, b: &Recording, terms: &Terms, overlap: &Overlap) -> Self {
        let in_b: Vec<u64> = b.keyframes().collect();
        let shared = a
            .keyframes()
            .filter(|&tick| tick.checked_add_signed(terms.shift).is_some_and(|tick| in_b.contains(&tick)));
        let mut unequal: Vec<(u64, u64)> = shared.map(|tick| (tick, tick)).collect();
        for ticks in overlap.stretches() {
            // Cut at the keyframes, so that all is met in order.
            let cuts = a.keyframes().filter(|tick| ticks.contains(tick)).chain([ticks.end]);
            unequal.extend(
                cuts.scan(ticks.start, |from, to| Some((std::mem::replace(from, to), to)))
                    .filter(|(from, to)| from < to),
            );
        }
        Self::in_order(unequal, (0, 0))
    }

    fn in_order(mut unequal: Vec<(u64, u64)>, equal: (u64, u64)) -> Self {
        unequal.sort_unstable();
        Self { unequal: unequal.into_iter().map(|(start, end)| start..end).collect(), equal }
    }
}
