//! Compares the messages of one tick.

use std::ops::ControlFlow;

use afteraction_core::Value;
use afteraction_core::value::{hash, whole_difference};
use afteraction_store::ReplayError;
use rustc_hash::FxHashMap;

use super::align::{Lists, align, rising};
use super::judge::Judge;
use super::rules::Tolerance;
use super::side::{Item, number_at};
use super::{Comparison, Difference, DifferenceKind, Event};

type Result<T> = std::result::Result<T, ReplayError>;

/// One number that two types of fixed numbers both have.
pub(super) struct NumberPair {
    shapes: [u32; 2],
    tolerance: Tolerance,
    tally: usize,
}

/// For two streams, how to compare their messages straight from the columns, if that can be done.
pub(super) type Plans = FxHashMap<[u16; 2], Option<Vec<NumberPair>>>;

struct Group<'a> {
    judge: Judge<'a>,
    values: [Vec<&'a Value>; 2],
}

impl Lists for Group<'_> {
    fn matches(&self, a: usize, b: usize) -> bool {
        self.judge.matches(self.values[0][a], self.values[1][b])
    }

    fn hash_a(&self, a: usize) -> u64 {
        hash(self.values[0][a]).unwrap_or(0)
    }

    fn hash_b(&self, b: usize) -> u64 {
        hash(self.values[1][b]).unwrap_or(0)
    }
}

/// A differing message, by its indices among the items of A and B.
#[derive(Clone, Copy)]
struct Finding {
    kind: DifferenceKind,
    items: [Option<usize>; 2],
}

impl Comparison<'_> {
    fn judge(&self, item: Item) -> Judge<'_> {
        let type_name = &*self.types.names[item.type_id as usize];
        Judge { rules: self.rules, type_name, reshaping: self.reshapings.get(&(false, type_name.to_owned())) }
    }

    /// For each item of A, its partner in B.
    fn pair(&mut self) -> Result<Vec<Option<usize>>> {
        let [a, b] = &self.sides;
        let mut partners = vec![None; a.items.len()];
        // Each key's last item on each side, and for each item the one before it with that key.
        let mut last: FxHashMap<(u32, u64), [Option<u32>; 2]> =
            FxHashMap::with_capacity_and_hasher(a.items.len(), Default::default());
        let before = [(0, a), (1, b)].map(|(side, items)| {
            let link = |(item, index): (&Item, u32)| {
                last.entry((item.type_id, item.actor)).or_default()[side].replace(index)
            };
            items.items.iter().zip(0..).map(link).collect::<Vec<_>>()
        });
        for [last_a, last_b] in last.into_values() {
            let (Some(last_a), Some(last_b)) = (last_a, last_b) else { continue };
            if before[0][last_a as usize].is_none() && before[1][last_b as usize].is_none() {
                partners[last_a as usize] = Some(last_b as usize);
                continue;
            }
            let members = [(0, last_a), (1, last_b)].map(|(side, last)| {
                let chain = std::iter::successors(Some(last), |&index| before[side][index as usize]);
                let mut members: Vec<usize> = chain.map(|index| index as usize).collect();
                members.reverse();
                members
            });
            for (side, members) in self.sides.iter_mut().zip(&members) {
                members.iter().try_for_each(|&index| side.decode(side.items[index].slot))?;
            }
            let values = [0, 1].map(|side| {
                let (members, side) = (&members[side], &self.sides[side]);
                members.iter().map(|&index| side.value(side.items[index].slot)).collect()
            });
            let group = Group { judge: self.judge(self.sides[0].items[last_a as usize]), values };
            for (a, b) in align(&group, members[0].len(), members[1].len()) {
                partners[members[0][a]] = Some(members[1][b]);
            }
        }
        Ok(partners)
    }

    fn plan(&mut self, [a, b]: [Item; 2]) -> Option<Vec<NumberPair>> {
        let (numbers_a, numbers_b) = (self.sides[0].numbers(a.slot)?, self.sides[1].numbers(b.slot)?);
        if !numbers_a.iter().map(|(path, _)| path).eq(numbers_b.iter().map(|(path, _)| path)) {
            return None;
        }
        let tolerances: Vec<_> = numbers_a.iter().map(|(path, _)| self.judge(a).tolerance(path)).collect();
        let compared = numbers_a.iter().zip(numbers_b).zip(tolerances).filter_map(
            |(((path, shape_a), (_, shape_b)), tolerance)| {
                let tally =
                    self.tallies.index(DifferenceKind::Changed, &self.types.names[a.type_id as usize], path);
                Some(NumberPair { shapes: [*shape_a, *shape_b], tolerance: tolerance?, tally })
            },
        );
        Some(compared.collect())
    }

    /// Tallies the fields in which two messages differ, and returns whether there are any.
    fn compare_pair(&mut self, tick: u64, [a, b]: [Item; 2]) -> Result<bool> {
        let streams = [a.slot.stream, b.slot.stream];
        if !self.plans.contains_key(&streams) {
            let plan = self.plan([a, b]);
            self.plans.insert(streams, plan);
        }
        let mut differs = false;
        if let Some(plan) = &self.plans[&streams] {
            let [side_a, side_b] = &self.sides;
            let (Some(columns_a), Some(columns_b)) = (
                side_a.cursor.current().decoded(a.slot.stream),
                side_b.cursor.current().decoded(b.slot.stream),
            ) else {
                unreachable!("entering a block decodes its streams")
            };
            for NumberPair { shapes, tolerance, tally } in plan {
                let (x, y) = (
                    number_at(columns_a, shapes[0], a.slot.row),
                    number_at(columns_b, shapes[1], b.slot.row),
                );
                if let Some(distance) = x.distance(y, *tolerance) {
                    self.tallies.count(*tally, tick, Some(distance), || side_a.actor(a.slot));
                    differs = true;
                }
            }
            return Ok(differs);
        }
        self.sides[0].decode(a.slot)?;
        self.sides[1].decode(b.slot)?;
        let (value_a, value_b) = (self.sides[0].value(a.slot), self.sides[1].value(b.slot));
        if value_a == value_b {
            return Ok(false);
        }
        let type_name = &*self.types.names[a.type_id as usize];
        let judge = Judge {
            rules: self.rules,
            type_name,
            reshaping: self.reshapings.get(&(false, type_name.to_owned())),
        };
        let _ = judge.differences(value_a, value_b, &mut |field, _, _, distance| {
            let tally = self.tallies.index(DifferenceKind::Changed, type_name, field);
            self.tallies.count(tally, tick, distance, || self.sides[0].actor(a.slot));
            differs = true;
            ControlFlow::Continue(())
        });
        Ok(differs)
    }

    pub(super) fn compare_messages(&mut self, tick: u64) -> Result<()> {
        let partners = self.pair()?;
        let mut findings = Vec::new();
        let mut is_paired = vec![false; self.sides[1].items.len()];
        for (a, &partner) in partners.iter().enumerate() {
            let kind = match partner {
                None => DifferenceKind::Removed,
                Some(b) => {
                    is_paired[b] = true;
                    if !self.compare_pair(tick, [self.sides[0].items[a], self.sides[1].items[b]])? {
                        continue;
                    }
                    DifferenceKind::Changed
                }
            };
            findings.push(Finding { kind, items: [Some(a), partner] });
        }
        let added = is_paired.iter().enumerate().filter(|(_, is_paired)| !**is_paired);
        findings.extend(added.map(|(b, _)| Finding { kind: DifferenceKind::Added, items: [None, Some(b)] }));
        if !self.rules.ignores_order && !partners.iter().flatten().is_sorted() {
            let pairs: Vec<_> = partners.iter().enumerate().filter_map(|(a, b)| Some((a, (*b)?))).collect();
            let mut unmoved =
                rising(&pairs.iter().map(|pair| pair.1).collect::<Vec<_>>()).into_iter().peekable();
            let moved = pairs.iter().enumerate().filter(|(index, _)| unmoved.next_if_eq(index).is_none());
            findings.extend(
                moved.map(|(_, &(a, b))| Finding {
                    kind: DifferenceKind::Reordered,
                    items: [Some(a), Some(b)],
                }),
            );
        }
        self.count(tick, &findings);
        if !findings.is_empty() {
            (self.on_event)(Event::MessagesDiffer(tick));
        }
        // A move is mostly the side effect of something else, and the bus's messages of the game's.
        let rank = |finding: &Finding| {
            let place = finding.items.iter().flatten().min().copied();
            (finding.kind == DifferenceKind::Reordered, self.is_uncounted(self.subject(finding).1), place)
        };
        if self.listed.is_some() {
            findings.sort_by_cached_key(rank);
            for finding in findings {
                if self.has_room_in_list() {
                    let difference = self.explain(tick, finding)?;
                    self.list(difference);
                }
            }
        } else if self.first_message.is_none()
            && let Some(first) = findings.into_iter().min_by_key(rank)
        {
            let (side, item) = self.subject(&first);
            let causes = super::causes::chain(&self.sides[side].recording, tick, item.slot)?;
            self.first_message = Some(Difference { causes, ..self.explain(tick, first)? });
        }
        Ok(())
    }

    /// The side that has a finding's message, B if both do, and the message there.
    fn subject(&self, finding: &Finding) -> (usize, Item) {
        let side = usize::from(finding.items[1].is_some());
        (side, self.sides[side].items[finding.items[side].unwrap_or(0)])
    }

    fn is_uncounted(&self, item: Item) -> bool {
        !self.counts_all && self.types.names[item.type_id as usize].starts_with("aa.")
    }

    fn count(&mut self, tick: u64, findings: &[Finding]) {
        let mut last_tally = None;
        for finding in findings {
            let (side, item) = self.subject(finding);
            let is_counted = u64::from(!self.is_uncounted(item));
            *match finding.kind {
                DifferenceKind::Changed => &mut self.report.changed,
                DifferenceKind::Added => &mut self.report.added,
                DifferenceKind::Removed => &mut self.report.removed,
                _ => &mut self.report.reordered,
            } += is_counted;
            if finding.kind != DifferenceKind::Changed {
                let key = (finding.kind, item.type_id);
                let known = last_tally.filter(|(last, _)| *last == key).map(|(_, tally)| tally);
                let tally = known.unwrap_or_else(|| {
                    self.tallies.index(finding.kind, &self.types.names[item.type_id as usize], "")
                });
                last_tally = Some((key, tally));
                self.tallies.count(tally, tick, None, || self.sides[side].actor(item.slot));
            }
        }
        self.tallies.mark(tick, findings.len() as u64);
    }

    fn explain(&mut self, tick: u64, finding: Finding) -> Result<Difference> {
        let mut values = [None, None];
        for ((side, index), value) in self.sides.iter_mut().zip(finding.items).zip(&mut values) {
            if let Some(slot) = index.map(|index| side.items[index].slot) {
                side.decode(slot)?;
                *value = Some(side.value(slot).clone());
            }
        }
        let (side, item) = self.subject(&finding);
        let fields = match values {
            [Some(a), Some(b)] => super::differing_fields(self.judge(item), &a, &b),
            [a, b] => vec![whole_difference(a, b)],
        };
        let type_name = self.types.names[item.type_id as usize].clone();
        let mut difference =
            self.difference(finding.kind, tick, &type_name, self.sides[side].actor(item.slot), fields);
        difference.sender = Some(self.sides[side].sender(item.slot));
        Ok(difference)
    }
}
