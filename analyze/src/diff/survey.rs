//! What must be known of two whole recordings before any of their ticks can be compared.

use std::ops::Range;

use afteraction_format::{BlockEntry, BlockKind};
use afteraction_store::{self as store, Recording};

use super::schema::{self, Reshapings, Schema};
use super::side::{Side, TypeTable};
use super::tallies::Tallies;
use super::{Comparison, Diff, DiffReport, Difference, Result, Rules, context};

/// How a comparison is getting on.
#[derive(Clone, Copy)]
pub enum Event {
    /// It is about to compare this tick.
    Reached(u64),
    /// This tick's messages differ.
    MessagesDiffer(u64),
    /// The keyframe at this tick differs, or the hashes after it.
    StateDiffers(u64),
}

/// See the module's documentation.
pub struct Survey {
    diff: Diff,
    unequal: Vec<Range<u64>>,
    /// Whether exactly one side is an imported log.
    is_mixed: bool,
    reshapings: Reshapings,
    /// With all that does not depend on the ticks.
    report: DiffReport,
}

impl Survey {
    /// Finds the unequal blocks and the changed types.
    pub fn of(diff: Diff) -> Result<Self> {
        let ([a, b], rules) = (&diff.recordings, &diff.rules);
        let ticks = [a.start()..a.end(), b.start()..b.end()];
        let headers = [a, b].map(store::header);
        let is_typed = headers.map(|header| !header.types.is_empty());
        let is_mixed = is_typed[0] != is_typed[1];
        let mut report = DiffReport { context: context::changes(a, b)?, ticks, ..DiffReport::default() };
        let (unequal, mut reshapings) = (unequal_stretches(a, b)?, Reshapings::new());
        let has_same_types = (&headers[0].types, &headers[0].parts) == (&headers[1].types, &headers[1].parts);
        if !unequal.is_empty() || !has_same_types || *rules != Rules::new() {
            let schemas = [Schema::of(a, rules)?, Schema::of(b, rules)?];
            report.warnings = schema::unmatched_rules(&schemas, rules);
            if !is_mixed {
                (report.type_changes, reshapings) = schema::changes(&schemas, is_typed[0], rules);
            }
        }
        Ok(Self { diff, unequal, is_mixed, reshapings, report })
    }

    fn comparison<'a>(&'a self, on_event: &'a mut dyn FnMut(Event)) -> Comparison<'a> {
        Comparison {
            rules: &self.diff.rules,
            counts_all: self.diff.counts_all,
            sides: self.diff.recordings.each_ref().map(|recording| Side::new(recording, self.is_mixed)),
            types: TypeTable::default(),
            reshapings: &self.reshapings,
            on_event,
            listed: None,
            plans: Default::default(),
            tallies: Tallies::new(self.ticks()),
            first_message: None,
            first_state: None,
            report: self.report.clone(),
        }
    }

    /// From the earlier start to the later end.
    pub fn ticks(&self) -> Range<u64> {
        super::plots::whole_range(&self.report)
    }

    /// Compares the whole of both.
    pub fn run(&self, on_event: &mut dyn FnMut(Event)) -> Result<DiffReport> {
        let mut comparison = self.comparison(on_event);
        comparison.run(&self.unequal, self.is_mixed)?;
        Ok(comparison.finish())
    }

    /// The first hundred differences of one tick and of its keyframe, without their causes.
    pub fn differences_at(&self, tick: u64) -> Result<Vec<Difference>> {
        let keyframe = self.unequal.contains(&(tick..tick)).then_some(tick..tick);
        let messages = self.unequal.iter().any(|ticks| ticks.contains(&tick)).then(|| tick..tick + 1);
        let on_event = &mut |_| {};
        let mut comparison = Comparison { listed: Some(Vec::new()), ..self.comparison(on_event) };
        comparison.run(&keyframe.into_iter().chain(messages).collect::<Vec<_>>(), self.is_mixed)?;
        Ok(comparison.listed.unwrap_or_default())
    }
}

/// What two recordings do not hold byte for byte alike: ticks, and keyframes as empty stretches. In order.
fn unequal_stretches(a: &Recording, b: &Recording) -> Result<Vec<Range<u64>>> {
    let blocks = |recording| {
        let entries = store::entries(recording)
            .iter()
            .filter(|entry| [BlockKind::TICKS, BlockKind::KEYFRAME].contains(&entry.kind));
        entries
            .map(|entry: &BlockEntry| ((entry.span.first_tick, entry.span.end_tick()), entry))
            .collect::<std::collections::BTreeMap<_, _>>()
    };
    let (blocks_a, mut blocks_b) = (blocks(a), blocks(b));
    let mut stretches = Vec::new();
    for (ticks, entry) in blocks_a {
        let is_equal = match blocks_b.remove(&ticks) {
            Some(other) => {
                entry.bytes == other.bytes && store::block(a, entry)?.bytes == store::block(b, other)?.bytes
            }
            None => ticks.0 == ticks.1,
        };
        stretches.extend((!is_equal).then_some(ticks));
    }
    stretches.extend(blocks_b.into_keys().filter(|(start, end)| start != end));
    stretches.sort_unstable();
    Ok(stretches.into_iter().map(|(start, end)| start..end).collect())
}
