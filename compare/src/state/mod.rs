//! Compares the state, part by part, by the best evidence that both sides have.
//!
//! Equal hashes settle a tick. Unequal ones may be a change of behaviour, or only of a type, or lie within
//! a rule. Values tell which: both sides' are compared by field, and one side's are hashed as the other
//! would have. Without them, the digests of the fields tell, or else the tick is left open.

mod digests;
mod fields;
mod inquiry;
mod projection;
mod search;

use std::ops::Range;

use afteraction_core::driver::{BUS_PART, Omissions};
use afteraction_core::value::Hashing;
pub(crate) use fields::lined_up_values;
use inquiry::Inquiry;
use projection::{Projector, Target};

use crate::findings::{Findings, Place};
use crate::rules::Tolerance;
use crate::terms::Terms;
use crate::types::{TypeKey, TypePair};
use crate::{
    DifferenceKind, Result, Rules, Run, Runs, Shortfall, ShortfallKind, Source, coverage, shortfall,
};

/// After how many ticks both sides had something to compare.
#[derive(Clone, Copy, Default)]
pub(crate) struct TicksSeen {
    pub hashed: u64,
    pub saved: u64,
}

/// A part that both sides have.
struct SharedPart {
    key: TypeKey,
    /// Its place in each side's header.
    indices: [usize; 2],
    rules: Rules,
    projector: Projector,
    /// Its two hashes after the present tick.
    hashes: [u32; 2],
    /// The last unequal hashes that proved to stand for the same.
    excused: Option<[u32; 2]>,
    /// When its values were last compared.
    compared_at: Option<u64>,
    inquiry: Option<Inquiry>,
    /// From the first to the last tick that was left open, and which sides lacked values.
    unsettled: Option<(Range<u64>, [bool; 2])>,
}

pub(crate) struct States {
    parts: Vec<SharedPart>,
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

impl SharedPart {
    /// Whether a rule, or a change of type that no hash can see past, may be why its hashes differ.
    fn is_excused_by_terms(&self, pair: &TypePair, terms: &Terms) -> bool {
        self.rules.reach_into(&self.key.name)
            || !pair.retyped.is_empty()
            || terms.actors.is_in_use() && pair.has_actors()
    }

    fn order_free_hashes(&self, runs: &mut Runs<'_>, terms: &Terms, tick: u64) -> Result<[Option<u32>; 2]> {
        Ok([
            runs[0].order_free_hash(self.indices[0], tick)?,
            runs[1].order_free_hash(self.indices[1], terms.own_tick(1, tick))?,
        ])
    }

    fn sources(&self, runs: &mut Runs<'_>, terms: &Terms, state_tick: u64) -> Result<[Option<Source>; 2]> {
        let a = runs[0].part(self.indices[0], state_tick)?.map(|part| part.source);
        Ok([a, runs[1].part(self.indices[1], terms.own_tick(1, state_tick))?.map(|part| part.source)])
    }

    fn report_hash(&self, findings: &mut Findings, tick: u64) {
        let mut difference = findings.difference(DifferenceKind::Hash, tick, &self.key.name, Vec::new());
        difference.state_tick = Some(tick + 1);
        findings.keep(difference);
    }

    fn compare_unequal(
        &mut self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        findings: &mut Findings,
        tick: u64,
    ) -> Result<()> {
        let pair = terms.types.pair(&self.key);
        let order_free = self.order_free_hashes(runs, terms, tick)?;
        let sources = self.sources(runs, terms, tick + 1)?;
        // Whether equal values would have had equal hashes.
        let mut is_like_for_like =
            !pair.is_reshaped() && (pair.unordered.is_empty() || !order_free.contains(&None));
        let mut witness = None;
        match sources {
            [Some(_), Some(_)] => {
                if fields::compare(self, runs, terms, findings, tick + 1)? {
                    return Ok(());
                }
                if !is_like_for_like || self.is_excused_by_terms(pair, terms) {
                    self.excused = Some(self.hashes);
                } else {
                    // What no field shows: the order of a map, the ids behind names, or the game's own hash.
                    findings.count_one(DifferenceKind::Hash, tick, &self.key.name, "");
                    self.report_hash(findings, tick);
                }
                return Ok(());
            }
            [None, None] => {}
            _ => {
                let side = usize::from(sources[1].is_some());
                let target = Target::new(1 - side, self.hashes[1 - side], order_free[1 - side]);
                if self.key.name != BUS_PART && target.can_be_reached(pair) {
                    let is_schema_whole = runs[1 - side].window(terms.own_tick(1 - side, tick))?.is_some();
                    let value = runs[side].part(self.indices[side], terms.own_tick(side, tick + 1))?;
                    if let Some((columns, row)) = value.and_then(|part| part.value) {
                        if self.projector.reaches(pair, target, is_schema_whole, columns, row) {
                            self.excused = Some(self.hashes);
                            return Ok(());
                        }
                        let is_wanted =
                            is_schema_whole && self.inquiry.is_none() && self.is_wanted(findings, tick);
                        witness =
                            is_wanted.then(|| self.projector.witness(pair, target, columns, row)).flatten();
                    }
                    if let Some(witness) = &mut witness {
                        let changed = runs[side].changed_fields(self.indices[side]);
                        witness.changed =
                            changed.iter().map(|path| pair.halves[side].names.common(path)).collect();
                    }
                    is_like_for_like = true;
                }
            }
        }
        let is_certain = is_like_for_like && !self.is_excused_by_terms(pair, terms);
        if !is_certain && is_mirrored(runs, pair) {
            return Ok(());
        }
        if is_certain {
            findings.count_one(DifferenceKind::Hash, tick, &self.key.name, "");
            if self.inquiry.is_none() && !self.is_wanted(findings, tick) {
                return Ok(());
            }
        }
        let inquiry = match &mut self.inquiry {
            Some(inquiry) => inquiry,
            none => none.insert(Inquiry::open(runs, terms, tick, witness)?),
        };
        inquiry.add(tick, is_certain, is_like_for_like, sources.map(|source| source.is_none()));
        Ok(())
    }

    fn is_wanted(&self, findings: &Findings, tick: u64) -> bool {
        findings.wants(Place::of_part(&self.key.name), tick + 1)
    }
}

/// Whether every change to a part is a message on both sides, and so has been compared as that.
fn is_mirrored(runs: &Runs<'_>, pair: &TypePair) -> bool {
    pair.hashing == Hashing::Mirrored && runs.iter().all(|run| run.header().omissions == Omissions::default())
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
                inquiry: None,
                unsettled: None,
            })
        });
        let mut parts: Vec<SharedPart> = shared.collect();
        parts.sort_by_key(|part| part.key.name == BUS_PART);
        Self { parts, ticks_seen: TicksSeen::default() }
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
        self.parts[part].compare_unequal(runs, terms, findings, tick)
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
        for part in &mut self.parts {
            if let Some(inquiry) = part.inquiry.take_if(|inquiry| inquiry.is_due(reached)) {
                inquiry.close(part, runs, terms, findings)?;
            }
        }
        Ok(())
    }

    fn inquiries(&self) -> impl Iterator<Item = &Inquiry> {
        self.parts.iter().filter_map(|part| part.inquiry.as_ref())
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
