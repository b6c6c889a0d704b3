//! Finds each message's partner: one of the same tick, type and actor.

use afteraction_core::Value;
use afteraction_core::value::hash;
use rustc_hash::{FxHashMap, FxHashSet};

use super::align::{Lists, align};
use super::side::Item;
use super::{Messages, are_other_peers};
use crate::Result;
use crate::terms::Terms;
use crate::values::ValueRules;

/// The messages of each side that share a type and an actor, each with its peer.
struct Group<'g> {
    terms: &'g Terms,
    rules: ValueRules<'g>,
    members: [Vec<(&'g Value, Option<u32>)>; 2],
}

impl Group<'_> {
    fn hash(&self, side: usize, member: usize) -> u64 {
        let (value, peer) = self.members[side][member];
        hash(value).unwrap_or(0) ^ u64::from(peer.unwrap_or(0))
    }
}

impl Lists for Group<'_> {
    fn matches(&self, a: usize, b: usize) -> bool {
        let ((value_a, peer_a), (value_b, peer_b)) = (self.members[0][a], self.members[1][b]);
        self.rules.matches(value_a, value_b)
            && !are_other_peers(self.terms, self.rules.type_name, [peer_a, peer_b])
    }

    fn needs_search(&self) -> bool {
        self.terms.rules.ignores_order && self.terms.rules.reach_into(self.rules.type_name)
    }

    fn hash_a(&self, a: usize) -> u64 {
        self.hash(0, a)
    }

    fn hash_b(&self, b: usize) -> u64 {
        self.hash(1, b)
    }
}

/// Whether both sides have the same types and actors in the same order, and none of them twice.
fn are_in_step(a: &[Item], b: &[Item]) -> bool {
    let key = |item: &Item| (item.type_id, item.actor);
    if !a.iter().map(key).eq(b.iter().map(key)) {
        return false;
    }
    let mut seen = FxHashSet::with_capacity_and_hasher(a.len(), Default::default());
    a.iter().all(|item| seen.insert(key(item)))
}

impl Messages {
    /// For each item of A, its partner in B.
    pub(super) fn pair(&mut self, terms: &Terms) -> Result<Vec<Option<usize>>> {
        let [a, b] = &self.sides;
        if are_in_step(&a.items, &b.items) {
            return Ok((0..a.items.len()).map(Some).collect());
        }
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
            for (a, b) in self.align_group(terms, &members)? {
                partners[members[0][a]] = Some(members[1][b]);
            }
        }
        Ok(partners)
    }

    fn align_group(&mut self, terms: &Terms, members: &[Vec<usize>; 2]) -> Result<Vec<(usize, usize)>> {
        let key = &self.types.keys[self.sides[0].items[members[0][0]].type_id as usize];
        for (side, members) in self.sides.iter_mut().zip(members) {
            members.iter().try_for_each(|&index| side.decode(terms, &key.name, side.items[index].slot))?;
        }
        let values = [0, 1].map(|index| {
            let side = &self.sides[index];
            let slots = members[index].iter().map(|&member| side.items[member].slot);
            slots.map(|slot| (side.value(slot), side.block.peer(slot))).collect()
        });
        let group =
            Group { terms, rules: terms.message_rules(terms.types.pair(key), &key.name), members: values };
        Ok(align(&group, members[0].len(), members[1].len()))
    }
}
