//! Compares the messages of one tick.

mod align;
mod causes;
mod numbers;
mod pairing;
mod reporting;
mod side;
mod state;

use std::ops::ControlFlow;

use afteraction_core::value::{Columns, is_identical};
use afteraction_format::TickBlock;
use align::rising;
pub use causes::{SPAWN_SEARCH_TICKS, causes_of, chain_from};
use numbers::Batch;
use reporting::Finding;
use rustc_hash::FxHashMap;
pub(crate) use side::read_value;
use side::{Item, Side, TypeTable};
pub use side::{actor_label, sender_label};
pub(crate) use state::Messages;
use state::{NumberPair, are_other_peers};

use crate::findings::Findings;
use crate::rules::PEER;
use crate::tallies::Tallies;
use crate::terms::Terms;
use crate::types::TypeKey;
use crate::{DifferenceKind, Result, Run, Runs};

impl Messages {
    pub fn new(runs: [&dyn Run; 2]) -> Self {
        let [a, b] = runs.map(|run| &run.header().omissions);
        let mut omitted = a.clone();
        omitted.inputs_only |= b.inputs_only;
        omitted.types.extend_from_slice(&b.types);
        omitted.actors.extend_from_slice(&b.actors);
        Self {
            sides: [Side::new(0), Side::new(1)],
            is_present: [false; 2],
            types: TypeTable::default(),
            plans: FxHashMap::default(),
            omitted,
            counts_all: false,
        }
    }

    pub fn load(
        &mut self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        tick: u64,
        is_present: [bool; 2],
    ) -> Result<()> {
        self.is_present = is_present;
        let mut present = [0, 1].into_iter().filter(|&side| is_present[side]);
        present.try_for_each(|side| self.sides[side].load(runs[side], terms.own_tick(side, tick)))
    }

    /// The blocks of the present tick, if both sides have it.
    pub fn blocks(&self) -> Option<[&TickBlock; 2]> {
        (self.is_present == [true; 2]).then(|| self.sides.each_ref().map(|side| &side.block))
    }

    pub fn values_in_b(&self, stored_name: &str) -> Option<&Columns> {
        let block = &self.sides[1].block;
        block.decoded(block.type_names().position(|name| **name == *stored_name)? as u16)
    }

    fn gather(&mut self, terms: &Terms) {
        let is_omitted =
            |key: &TypeKey| self.omitted.types.iter().any(|name| terms.rules.type_name(name) == key.name);
        let is_left_out = |key: &TypeKey| {
            terms.rules.ignores(&key.name)
                || terms.is_mixed() && key.name.starts_with("aa.")
                // Between two files, that is a change of type. A game that sends it has changed what it does.
                || !terms.is_live() && terms.types.is_one_sided(key)
                || !terms.is_live() && is_omitted(key)
        };
        let mut inputs_only = self.omitted.inputs_only;
        for (side, _) in self.sides.iter_mut().zip(self.is_present).filter(|(_, is_present)| *is_present) {
            if side.prepare(terms, &mut self.types, is_left_out) {
                self.plans.clear();
            }
            inputs_only |= side.block.info(side.tick).lacks_derived;
        }
        for (side, is_present) in self.sides.iter_mut().zip(self.is_present) {
            if is_present {
                side.gather(terms, inputs_only, &self.omitted.actors)
            } else {
                side.items.clear()
            }
        }
    }

    pub fn compare(
        &mut self,
        runs: &Runs<'_>,
        terms: &Terms,
        findings: &mut Findings,
        tick: u64,
    ) -> Result<()> {
        self.gather(terms);
        let partners = self.pair(terms)?;
        let differs = self.compare_pairs(terms, &mut findings.tallies, tick, &partners)?;
        let mut found = Vec::with_capacity(differs.iter().filter(|&&differs| differs).count());
        let mut is_paired = vec![false; self.sides[1].items.len()];
        for (a, &partner) in partners.iter().enumerate() {
            let kind = match partner {
                None => DifferenceKind::Removed,
                Some(b) => {
                    is_paired[b] = true;
                    if !differs[a] {
                        continue;
                    }
                    DifferenceKind::Changed
                }
            };
            found.push(Finding { kind, items: [Some(a), partner] });
        }
        let added = is_paired.iter().enumerate().filter(|(_, is_paired)| !**is_paired);
        found.extend(added.map(|(b, _)| Finding { kind: DifferenceKind::Added, items: [None, Some(b)] }));
        if !terms.rules.ignores_order {
            found.extend(moved(&partners));
        }
        self.report(runs, terms, findings, tick, found)
    }

    fn plan(&self, terms: &Terms, tallies: &mut Tallies, [a, b]: [Item; 2]) -> Option<Vec<NumberPair>> {
        let (numbers_a, numbers_b) = (self.sides[0].numbers(a.slot)?, self.sides[1].numbers(b.slot)?);
        if !numbers_a.iter().map(|(path, _)| path).eq(numbers_b.iter().map(|(path, _)| path)) {
            return None;
        }
        let key = &self.types.keys[a.type_id as usize];
        let rules = terms.message_rules(terms.types.pair(key), &key.name);
        let compared = numbers_a.iter().zip(numbers_b).filter_map(|((path, shape_a), (_, shape_b))| {
            let tolerance = rules.tolerance(path)?;
            let tally = tallies.index(DifferenceKind::Changed, &key.name, path);
            Some(NumberPair { shapes: [*shape_a, *shape_b], tolerance, tally })
        });
        Some(compared.collect())
    }

    fn peers(&self, [a, b]: [Item; 2]) -> [Option<u32>; 2] {
        [self.sides[0].block.peer(a.slot), self.sides[1].block.peer(b.slot)]
    }

    /// Tallies the fields in which partners differ. Returns, for each item of A, whether there are any.
    fn compare_pairs(
        &mut self,
        terms: &Terms,
        tallies: &mut Tallies,
        tick: u64,
        partners: &[Option<usize>],
    ) -> Result<Vec<bool>> {
        let mut differs = vec![false; partners.len()];
        // By their streams. Those without a batch are compared by value.
        let mut batches: Vec<([u16; 2], Option<Batch>)> = Vec::new();
        for (index, partner) in partners.iter().enumerate() {
            let Some(partner) = *partner else { continue };
            let [a, b] = [self.sides[0].items[index], self.sides[1].items[partner]];
            let streams = [a.slot.stream, b.slot.stream];
            let place = batches.iter().position(|(known, _)| *known == streams).unwrap_or_else(|| {
                if !self.plans.contains_key(&streams) {
                    let plan = self.plan(terms, tallies, [a, b]);
                    self.plans.insert(streams, plan);
                }
                batches.push((streams, self.plans[&streams].as_ref().map(|_| Batch::default())));
                batches.len() - 1
            });
            let name = self.types.name(a);
            let peers = self.peers([a, b]);
            if peers[0] != peers[1] && are_other_peers(terms, name, peers) {
                let tally = tallies.index(DifferenceKind::Changed, name, PEER);
                tallies.count(tally, tick, None, || self.sides[0].actor(terms, a.slot));
                differs[index] = true;
            }
            match &mut batches[place].1 {
                Some(batch) => {
                    batch.items.push(index);
                    batch.rows.push([a.slot.row, b.slot.row]);
                }
                None => differs[index] |= self.compare_values(terms, tallies, tick, [a, b])?,
            }
        }
        for (streams, batch) in batches {
            batch
                .into_iter()
                .for_each(|batch| self.compare_batch(terms, tallies, tick, (streams, batch), &mut differs));
        }
        Ok(differs)
    }

    fn compare_batch(
        &self,
        terms: &Terms,
        tallies: &mut Tallies,
        tick: u64,
        (streams, batch): ([u16; 2], Batch),
        differs: &mut [bool],
    ) {
        let columns = [0, 1]
            .map(|side| self.sides[side].block.decoded(streams[side]).expect("a run's blocks come decoded"));
        let fields = self.plans[&streams].iter().flatten();
        let mut drifts: Vec<_> = fields
            .filter_map(|field| Some((field.tally, batch.drift(columns, field, terms.is_live(), differs)?)))
            .collect();
        // Fields may share a tally, which names the first actor of any.
        drifts.sort_by_key(|(_, drift)| drift.first);
        for (tally, drift) in drifts {
            let actor = || self.sides[0].actor(terms, self.sides[0].items[drift.first].slot);
            tallies.count_many(tally, tick, drift.count, Some(drift.largest), actor);
        }
    }

    fn compare_values(
        &mut self,
        terms: &Terms,
        tallies: &mut Tallies,
        tick: u64,
        [a, b]: [Item; 2],
    ) -> Result<bool> {
        let key = &self.types.keys[a.type_id as usize];
        let [side_a, side_b] = &mut self.sides;
        let mut differs = false;
        side_a.decode(terms, &key.name, a.slot)?;
        side_b.decode(terms, &key.name, b.slot)?;
        let (value_a, value_b) = (side_a.value(a.slot), side_b.value(b.slot));
        if is_identical(value_a, value_b) {
            return Ok(differs);
        }
        let rules = terms.message_rules(terms.types.pair(key), &key.name);
        let _ = rules.differences(value_a, value_b, &mut |field, _, _, distance| {
            let tally = tallies.index(DifferenceKind::Changed, &key.name, field);
            tallies.count(tally, tick, distance, || side_a.actor(terms, a.slot));
            differs = true;
            ControlFlow::Continue(())
        });
        Ok(differs)
    }
}

/// The fewest pairs whose moving explains the order in B.
fn moved(partners: &[Option<usize>]) -> Vec<Finding> {
    if partners.iter().flatten().is_sorted() {
        return Vec::new();
    }
    let pairs: Vec<_> = partners.iter().enumerate().filter_map(|(a, b)| Some((a, (*b)?))).collect();
    let mut unmoved = rising(&pairs.iter().map(|pair| pair.1).collect::<Vec<_>>()).into_iter().peekable();
    let moved = pairs.iter().enumerate().filter(|(index, _)| unmoved.next_if_eq(index).is_none());
    moved.map(|(_, &(a, b))| Finding { kind: DifferenceKind::Reordered, items: [Some(a), Some(b)] }).collect()
}
