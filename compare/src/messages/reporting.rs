//! Counts a tick's differing messages, and works out in full those that a report shows.

use afteraction_core::Value;
use afteraction_core::value::{field_difference, whole_difference};

use super::causes;
use super::side::Item;
use super::state::{Messages, are_other_peers};
use crate::findings::{Event, Findings, Place};
use crate::rules::PEER;
use crate::terms::Terms;
use crate::{Cause, Difference, DifferenceKind, Result, Runs};

/// A differing message, by its indices among the items of A and B.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub kind: DifferenceKind,
    pub items: [Option<usize>; 2],
}

impl Messages {
    pub(super) fn report(
        &mut self,
        runs: &Runs<'_>,
        terms: &Terms,
        findings: &mut Findings,
        tick: u64,
        mut found: Vec<Finding>,
    ) -> Result<()> {
        if found.is_empty() {
            return Ok(());
        }
        self.count(terms, findings, tick, &found);
        if !findings.wants(Place::Message, tick) {
            return Ok(());
        }
        // A move is mostly the side effect of something else, and the bus's messages of the game's.
        found.sort_by_cached_key(|finding| {
            let place = finding.items.iter().flatten().min().copied();
            (finding.kind == DifferenceKind::Reordered, self.is_uncounted(self.subject(finding).1), place)
        });
        for finding in found {
            if !findings.wants(Place::Message, tick) {
                break;
            }
            let mut difference = self.explain(terms, findings, tick, finding)?;
            if !findings.is_listing() {
                difference.causes = self.causes(runs, terms, finding)?;
            }
            findings.keep(difference);
        }
        Ok(())
    }

    /// The side that has a finding's message, B if both do, and the message there.
    fn subject(&self, finding: &Finding) -> (usize, Item) {
        let side = usize::from(finding.items[1].is_some());
        (side, self.sides[side].items[finding.items[side].unwrap_or(0)])
    }

    fn is_uncounted(&self, item: Item) -> bool {
        !self.counts_all && self.types.name(item).starts_with("aa.")
    }

    fn count(&self, terms: &Terms, findings: &mut Findings, tick: u64, found: &[Finding]) {
        let Findings { report, tallies, events, .. } = findings;
        let mut last_tally = None;
        for finding in found {
            let (side, item) = self.subject(finding);
            *match finding.kind {
                DifferenceKind::Changed => &mut report.changed,
                DifferenceKind::Added => &mut report.added,
                DifferenceKind::Removed => &mut report.removed,
                _ => &mut report.reordered,
            } += u64::from(!self.is_uncounted(item));
            if finding.kind != DifferenceKind::Changed {
                let key = (finding.kind, item.type_id);
                let known = last_tally.filter(|(last, _)| *last == key).map(|(_, tally)| tally);
                let tally = known.unwrap_or_else(|| tallies.index(finding.kind, self.types.name(item), ""));
                last_tally = Some((key, tally));
                tallies.count(tally, tick, None, || self.sides[side].actor(terms, item.slot));
            }
        }
        tallies.mark(tick, found.len() as u64);
        events.push(Event::MessagesDiffer(tick));
    }

    fn explain(
        &mut self,
        terms: &Terms,
        findings: &Findings,
        tick: u64,
        finding: Finding,
    ) -> Result<Difference> {
        let (side, item) = self.subject(&finding);
        let key = &self.types.keys[item.type_id as usize];
        let mut values = [None, None];
        let mut peers = [None, None];
        for (index, side) in self.sides.iter_mut().enumerate() {
            if let Some(slot) = finding.items[index].map(|item| side.items[item].slot) {
                side.decode(terms, &key.name, slot)?;
                values[index] = Some(side.value(slot).clone());
                peers[index] = side.block.peer(slot);
            }
        }
        let fields = match values {
            [Some(a), Some(b)] => {
                let mut fields = terms.message_rules(terms.types.pair(key), &key.name).fields(&a, &b);
                let [a, b] = peers.map(|peer| peer.map(|peer| Value::U64(peer.into())));
                fields.extend(are_other_peers(terms, &key.name, peers).then(|| field_difference(PEER, a, b)));
                fields
            }
            [a, b] => vec![whole_difference(a, b)],
        };
        Ok(Difference {
            actor: self.sides[side].actor(terms, item.slot),
            sender: Some(self.sides[side].sender(terms, item.slot)),
            ..findings.difference(finding.kind, tick, &key.name, fields)
        })
    }

    /// From B's file if that has the message, else from A's. A running game knows only its present tick.
    fn causes(&mut self, runs: &Runs<'_>, terms: &Terms, finding: Finding) -> Result<Vec<Cause>> {
        let in_file = |side: usize| Some((side, runs[side].recording()?, finding.items[side]?));
        let Some((index, recording, item)) = in_file(1).or(in_file(0)) else {
            let slot = self.subject(&finding).1.slot;
            return causes::within_tick(&mut self.sides[1].block, self.sides[1].tick, slot);
        };
        let side = &self.sides[index];
        let mut causes = causes::chain(recording, side.tick, side.items[item].slot)?;
        for cause in &mut causes {
            cause.tick = terms.common_tick(index, cause.tick);
            cause.actor =
                cause.actor.take().map(|label| terms.actors.common_label(index, &label).into_owned());
        }
        Ok(causes)
    }
}
