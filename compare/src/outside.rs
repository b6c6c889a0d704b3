//! Compares what two runs hold beside messages and state: tick lengths, externals and crashes.

use std::collections::BTreeSet;

use afteraction_core::Value;
use afteraction_core::events::TIMING_PREFIX;
use afteraction_core::value::{field_difference, whole_difference};
use afteraction_format::{Crash, TickBlock};

use crate::findings::{Findings, Place};
use crate::rules::CRASH;
use crate::terms::Terms;
use crate::types::Typing;
use crate::values::ValueRules;
use crate::{DifferenceKind, Run};

const TICK: &str = "aa.tick";

pub(crate) fn compare_tick(
    runs: [&dyn Run; 2],
    blocks: [&TickBlock; 2],
    terms: &Terms,
    findings: &mut Findings,
    tick: u64,
) {
    // A game that replays is given the recorded externals, and a log has none.
    if terms.types.typing == Typing::Declared {
        compare_externals(blocks, terms, findings, tick);
    }
    let lacks_its_message = |run: &&dyn Run| {
        let omissions = &run.header().omissions;
        omissions.inputs_only || omissions.types.iter().any(|name| name == TICK)
    };
    if !terms.is_mixed() && runs.iter().any(lacks_its_message) {
        compare_lengths(blocks, terms, findings, tick);
    }
}

fn value_rules<'t>(terms: &'t Terms, type_name: &'t str) -> ValueRules<'t> {
    ValueRules { rules: &terms.rules, type_name, incomparable: &[], is_bitwise: true }
}

fn compare_lengths(blocks: [&TickBlock; 2], terms: &Terms, findings: &mut Findings, tick: u64) {
    let [a, b] = [0, 1].map(|side| {
        let seconds = blocks[side].info(terms.own_tick(side, tick)).dt_ns as f64 / 1e9;
        Value::Struct(vec![("dt".into(), Value::F64(seconds))])
    });
    let fields = value_rules(terms, TICK).fields(&a, &b);
    if !fields.is_empty() {
        findings.count_one(DifferenceKind::Changed, tick, TICK, "dt");
        if findings.wants(Place::Message, tick) {
            findings.keep(findings.difference(DifferenceKind::Changed, tick, TICK, fields));
        }
    }
}

/// The calls of one name are paired in their order.
fn compare_externals(blocks: [&TickBlock; 2], terms: &Terms, findings: &mut Findings, tick: u64) {
    let calls = |side: usize| {
        let externals = blocks[side].externals(terms.own_tick(side, tick));
        let compared = externals.filter(|external| !external.name.starts_with(TIMING_PREFIX));
        compared.map(|external| (terms.rules.type_name(&external.name), &external.value))
    };
    let names: BTreeSet<&str> = calls(0).chain(calls(1)).map(|(name, _)| name).collect();
    for name in names.into_iter().filter(|name| !terms.rules.ignores(name)) {
        let [a, b] = [0, 1]
            .map(|side| calls(side).filter(|call| call.0 == name).map(|call| call.1).collect::<Vec<_>>());
        for call in 0..a.len().max(b.len()) {
            let fields = match (a.get(call).copied(), b.get(call).copied()) {
                (Some(a), Some(b)) => value_rules(terms, name).fields(a, b),
                (a, b) => vec![whole_difference(a.cloned(), b.cloned())],
            };
            let Some(first) = fields.first() else { continue };
            findings.count_one(DifferenceKind::External, tick, name, &first.field);
            if findings.wants(Place::External, tick) {
                findings.keep(findings.difference(DifferenceKind::External, tick, name, fields));
            }
        }
    }
}

/// The tick of the earlier crash, if the runs do not end alike. Where in the source it was does not count.
pub(crate) fn differing_crash(crashes: [Option<&Crash>; 2], terms: &Terms) -> Option<u64> {
    let [a, b] =
        [0, 1].map(|side| crashes[side].map(|crash| (terms.common_tick(side, crash.tick), &crash.message)));
    let earlier = a.into_iter().chain(b).map(|(tick, _)| tick).min();
    earlier.filter(|_| a != b && !terms.rules.ignores(CRASH))
}

pub(crate) fn report_crash(crashes: [Option<&Crash>; 2], terms: &Terms, findings: &mut Findings, tick: u64) {
    let messages = crashes.map(|crash| crash.map(|crash| Value::Str(crash.message.clone())));
    let ticks = [0, 1].map(|side| crashes[side].map(|crash| Value::U64(terms.common_tick(side, crash.tick))));
    let differing = [("message", messages), ("tick", ticks)].into_iter().filter(|(_, [a, b])| a != b);
    let fields = differing.map(|(field, [a, b])| field_difference(field, a, b)).collect();
    findings.count_one(DifferenceKind::Crash, tick, CRASH, "");
    findings.keep(findings.difference(DifferenceKind::Crash, tick, CRASH, fields));
}
