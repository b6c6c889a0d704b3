//! Compares the state, part by part, by the best evidence that both sides have.
//!
//! Equal hashes settle a tick. Unequal ones may be a change of behaviour, or only of a type, or lie within
//! a rule. Values tell which: both sides' are compared by field, and one side's are hashed as the other
//! would have. Without them, the digests of the fields tell, or else the tick is left open.

mod digests;
mod fields;
mod inquiry;
mod part;
mod projection;
mod search;
mod unequal;

use std::ops::Range;

use afteraction_core::registry::BUS_PART;
pub(crate) use fields::lined_up_values;
use inquiry::Inquiry;
use part::SharedPart;
use projection::Projector;

use crate::coverage::{self, TicksSeen};
use crate::findings::Findings;
use crate::rules::Tolerance;
use crate::terms::Terms;
use crate::types::TypeKey;
use crate::{Result, Rules, Run, Runs, Shortfall, ShortfallKind, shortfall};

pub(crate) struct States {
    parts: Vec<SharedPart>,
    /// The open one of each part.
    inquiries: Vec<Option<Inquiry>>,
    pub ticks_seen: TicksSeen,
}

/// The bus's own part holds ids, names and times, which some rules change the meaning of.
fn rules_of_the_bus(runs: [&dyn Run; 2], terms: &Terms) -> Rules {
    let mut rules = Rules { everywhere: Tolerance::default(), ..terms.rules.clone() };
    if runs[0].header().parts != runs[1].header().parts {
        rules = rules.ignore("aa.bus.dormant");
    }
    if terms.shift != 0 {
        rules = rules.ignore("aa.bus.timers.*.due_ns");
    }
    if terms.actors.is_in_use() {
        rules = rules.ignore("aa.bus.actors.ids").ignore("aa.bus.actors.names");
    }
    rules
}

impl States {
    pub fn new(runs: [&dyn Run; 2], terms: &Terms) -> Self {
        let [a, b] = runs.map(|run| &run.header().parts);
        let shared = a.iter().enumerate().filter_map(|(index, stored)| {
            let name = terms.rules.type_name(stored);
            let other = b.iter().position(|other| terms.rules.type_name(other) == name)?;
            (!terms.rules.leaves_out_state && !terms.rules.ignores(name)).then(|| SharedPart {
                key: TypeKey::part(name),
                indices: [index, other],
                rules: if name == BUS_PART { rules_of_the_bus(runs, terms) } else { terms.rules.clone() },
                projector: Projector::default(),
                hashes: [0; 2],
                excused: None,
                compared_at: None,
                unsettled: None,
            })
        });
        let mut parts: Vec<SharedPart> = shared.collect();
        parts.sort_by_key(|part| part.key.name == BUS_PART);
        Self { inquiries: parts.iter().map(|_| None).collect(), parts, ticks_seen: TicksSeen::default() }
    }

    pub fn index_in_b(&self, part: usize) -> usize {
        self.parts[part].indices[1]
    }

    /// The parts that no hash after a tick shows to be the same.
    pub fn unequal_parts(
        &mut self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        tick: u64,
        hashes: [&[u32]; 2],
    ) -> Result<Vec<usize>> {
        self.ticks_seen.hashed += 1;
        let mut unequal = Vec::new();
        for (index, part) in self.parts.iter_mut().enumerate() {
            part.hashes = [0, 1].map(|side| hashes[side].get(part.indices[side]).copied().unwrap_or(0));
            // Paired actors may have swapped ids, so the same bytes need not mean the same.
            let is_literal = !(terms.actors.is_in_use() && terms.types.pair(&part.key).has_actors());
            if is_literal && part.hashes[0] == part.hashes[1] || part.excused == Some(part.hashes) {
                continue;
            }
            match part.order_free_hashes(runs, terms, tick)? {
                [Some(a), Some(b)] if is_literal && a == b => {}
                _ => unequal.push(index),
            }
        }
        Ok(unequal)
    }

    pub fn compare_unequal(
        &mut self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        findings: &mut Findings,
        part: usize,
        tick: u64,
    ) -> Result<()> {
        unequal::compare(&mut self.parts[part], &mut self.inquiries[part], runs, terms, findings, tick)
    }

    /// The parts whose values both sides have at a moment, and that are not stored alike.
    pub fn unequal_values(
        &mut self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        state_tick: u64,
    ) -> Result<Vec<usize>> {
        let mut unequal = Vec::new();
        let mut is_any_saved = false;
        for (index, part) in self.parts.iter().enumerate() {
            if part.sources(runs, terms, state_tick)?.contains(&None) {
                continue;
            }
            is_any_saved = true;
            if part.compared_at != Some(state_tick)
                && !fields::are_stored_alike(part, runs, terms, state_tick)?
            {
                unequal.push(index);
            }
        }
        self.ticks_seen.saved += u64::from(is_any_saved);
        Ok(unequal)
    }

    pub fn compare_values(
        &mut self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        findings: &mut Findings,
        part: usize,
        state_tick: u64,
    ) -> Result<()> {
        fields::compare(&mut self.parts[part], runs, terms, findings, state_tick).map(drop)
    }

    pub fn settle(
        &mut self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        findings: &mut Findings,
        reached: u64,
    ) -> Result<()> {
        for (part, inquiry) in self.parts.iter_mut().zip(&mut self.inquiries) {
            if let Some(inquiry) = inquiry.take_if(|inquiry| inquiry.is_due(reached)) {
                inquiry.close(part, runs, terms, findings)?;
            }
        }
        Ok(())
    }

    fn inquiries(&self) -> impl Iterator<Item = &Inquiry> {
        self.inquiries.iter().flatten()
    }

    pub fn has_difference(&self) -> bool {
        self.inquiries().any(Inquiry::has_difference)
    }

    /// Whether an inquiry is open for a tick up to this one.
    pub fn is_waiting_at(&self, tick: u64) -> bool {
        self.inquiries().any(|inquiry| inquiry.first_tick() <= tick)
    }

    pub fn shortfalls(&self, runs: [&dyn Run; 2]) -> Vec<Shortfall> {
        let unsettled = self.parts.iter().filter_map(|part| Some((&part.key.name, part.unsettled.clone()?)));
        let describe = |(name, (ticks, lacks_values)): (&String, (Range<u64>, [bool; 2]))| {
            let lacking: Vec<usize> = [0, 1].into_iter().filter(|&side| lacks_values[side]).collect();
            let labels: Vec<&str> = lacking.iter().map(|&side| coverage::label(runs, side)).collect();
            let reason = format!(
                "the part {name} in {}: its hashes differ, which a rule or a change of type may explain, and its values are not in {}",
                afteraction_store::ticks_text(&ticks),
                labels.join(" or "),
            );
            let commands: Vec<String> =
                lacking.iter().filter_map(|&side| coverage::replay_command(runs[side], false)).collect();
            let remedy = match commands.len() == lacking.len() {
                true => {
                    "replay with the build that made the file, which stores the values, and compare the new file"
                }
                false => "record with `keep_state(true)`, which stores the values",
            };
            Shortfall {
                commands,
                ..shortfall(ShortfallKind::NoValues, reason, remedy).named(name).during(ticks)
            }
        };
        unsettled.map(describe).collect()
    }
}
