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
use numbers::number_at;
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
        let mut found = Vec::new();
        let mut is_paired = vec![false; self.sides[1].items.len()];
        for (a, &partner) in partners.iter().enumerate() {
            let kind = match partner {
                None => DifferenceKind::Removed,
                Some(b) => {
                    is_paired[b] = true;
                    let items = [self.sides[0].items[a], self.sides[1].items[b]];
                    if !self.compare_pair(terms, &mut findings.tallies, tick, items)? {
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

    /// Tallies the fields in which two messages differ, and returns whether there are any.
    fn compare_pair(
        &mut self,
        terms: &Terms,
        tallies: &mut Tallies,
        tick: u64,
        [a, b]: [Item; 2],
    ) -> Result<bool> {
        let streams = [a.slot.stream, b.slot.stream];
        if !self.plans.contains_key(&streams) {
            let plan = self.plan(terms, tallies, [a, b]);
            self.plans.insert(streams, plan);
        }
        let key = &self.types.keys[a.type_id as usize];
        let mut differs = are_other_peers(terms, &key.name, self.peers([a, b]));
        if differs {
            let tally = tallies.index(DifferenceKind::Changed, &key.name, PEER);
            tallies.count(tally, tick, None, || self.sides[0].actor(terms, a.slot));
        }
        let [side_a, side_b] = &mut self.sides;
        let columns = side_a.block.decoded(a.slot.stream).zip(side_b.block.decoded(b.slot.stream));
        if let (Some(plan), Some((columns_a, columns_b))) = (&self.plans[&streams], columns) {
            for NumberPair { shapes, tolerance, tally } in plan {
                let (x, y) = (
                    number_at(columns_a, shapes[0], a.slot.row),
                    number_at(columns_b, shapes[1], b.slot.row),
                );
                if let Some(distance) = x.distance(y, *tolerance, terms.is_live()) {
                    tallies.count(*tally, tick, Some(distance), || side_a.actor(terms, a.slot));
                    differs = true;
                }
            }
            return Ok(differs);
        }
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
