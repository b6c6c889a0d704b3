//! A part that both sides have, and what is known of it so far.

use std::ops::Range;

use super::projection::Projector;
use crate::findings::{Findings, Place};
use crate::terms::Terms;
use crate::types::{TypeKey, TypePair};
use crate::{DifferenceKind, Result, Rules, Runs, Source};

/// A part that both sides have.
pub(super) struct SharedPart {
    pub key: TypeKey,
    /// Its place in each side's header.
    pub indices: [usize; 2],
    pub rules: Rules,
    pub projector: Projector,
    /// Its two hashes after the present tick.
    pub hashes: [u32; 2],
    /// The last unequal hashes that proved to stand for the same.
    pub excused: Option<[u32; 2]>,
    /// When its values were last compared.
    pub compared_at: Option<u64>,
    /// From the first to the last tick that was left open, and which sides lacked values.
    pub unsettled: Option<(Range<u64>, [bool; 2])>,
}

impl SharedPart {
    /// Whether a rule, or a change of type that no hash can see past, may be why its hashes differ.
    pub fn is_excused_by_terms(&self, pair: &TypePair, terms: &Terms) -> bool {
        self.rules.reach_into(&self.key.name)
            || !pair.retyped.is_empty()
            || terms.actors.is_in_use() && pair.has_actors()
    }

    pub fn order_free_hashes(
        &self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        tick: u64,
    ) -> Result<[Option<u32>; 2]> {
        Ok([
            runs[0].order_free_hash(self.indices[0], tick)?,
            runs[1].order_free_hash(self.indices[1], terms.own_tick(1, tick))?,
        ])
    }

    pub fn sources(
        &self,
        runs: &mut Runs<'_>,
        terms: &Terms,
        state_tick: u64,
    ) -> Result<[Option<Source>; 2]> {
        let a = runs[0].part(self.indices[0], state_tick)?.map(|part| part.source);
        Ok([a, runs[1].part(self.indices[1], terms.own_tick(1, state_tick))?.map(|part| part.source)])
    }

    pub fn report_hash(&self, findings: &mut Findings, tick: u64) {
        let mut difference = findings.difference(DifferenceKind::Hash, tick, &self.key.name, Vec::new());
        difference.state_tick = Some(tick + 1);
        findings.keep(difference);
    }

    pub fn is_wanted(&self, findings: &Findings, tick: u64) -> bool {
        findings.wants(Place::of_part(&self.key.name), tick + 1)
    }
}
