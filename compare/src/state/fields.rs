//! Compares a part by field, where both sides have its value.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use afteraction_core::registry::BUS_PART;
use afteraction_core::value::{Columns, ValueTools, whole_difference};
use afteraction_core::{ActorId, BusError, Value, ValueError};

use super::part::SharedPart;
use crate::findings::{Event, Findings, Place};
use crate::terms::Terms;
use crate::types::{TypeKey, TypePair};
use crate::values::ValueRules;
use crate::{DifferenceKind, Result, Run, Runs, Source};

/// A part's value, or for an actor type that of each actor by its label. A dormant component has none.
pub(crate) type Values = BTreeMap<Option<String>, Value>;

/// Reads a side's part at one of its own ticks; as the pair has it, if one is given.
fn read<T>(
    run: &mut dyn Run,
    (part, state_tick): (usize, u64),
    pair: Option<(&TypePair, usize)>,
    read: impl FnOnce(&mut Columns, usize) -> std::result::Result<T, ValueError>,
) -> Result<Option<T>> {
    let Some((columns, row)) = run.part(part, state_tick)?.and_then(|part| part.value) else {
        return Ok(None);
    };
    match pair {
        Some((pair, side)) => Terms::read_in_common(pair, side, columns),
        None => _ = columns.read_as(Vec::new()),
    }
    let read = columns.peek(row, |columns| read(columns, row));
    let what = format!("the saved part {:?}", run.header().parts[part]);
    Ok(Some(read.map_err(|cause| BusError::Unreadable { what, cause })?))
}

fn actor_names(run: &mut dyn Run, state_tick: u64) -> Result<HashMap<ActorId, String>> {
    let Some(part) = run.header().parts.iter().position(|name| name == BUS_PART) else {
        return Ok(HashMap::new());
    };
    let bus = read(run, (part, state_tick), None, Columns::part_value)?;
    let Some(Value::Map(names)) = bus.as_ref().and_then(|bus| bus.get("actors.names")) else {
        return Ok(HashMap::new());
    };
    let named = names.iter().filter_map(|entry| match entry {
        (Value::Actor(id), Value::Str(name)) => Some((*id, name.clone())),
        _ => None,
    });
    Ok(named.collect())
}

/// A side's part as it is compared, when so many of A's ticks had run.
pub(crate) fn lined_up_values(
    run: &mut dyn Run,
    terms: &Terms,
    side: usize,
    part: usize,
    state_tick: u64,
) -> Result<Values> {
    let key = TypeKey::part(terms.rules.type_name(&run.header().parts[part]));
    let pair = terms.types.pair(&key);
    let state_tick = terms.own_tick(side, state_tick);
    let Some(value) = read(run, (part, state_tick), Some((pair, side)), Columns::part_value)? else {
        return Ok(Values::new());
    };
    let names = if pair.has_actors() { actor_names(run, state_tick)? } else { HashMap::new() };
    let lined_up = |type_name: &str, mut value: Value| {
        terms.line_up(side, type_name, &mut value, |id| names.get(&id).cloned());
        value
    };
    Ok(match value {
        Value::Map(actors) if pair.is_by_actor => {
            let label = |id: Value| Some(lined_up("", id).as_key().into_owned());
            actors.into_iter().map(|(id, actor)| (label(id), lined_up(&key.name, actor))).collect()
        }
        value => Values::from([(None, lined_up(&key.name, value))]),
    })
}

/// Whether both sides' values hash alike, which spares decoding them. `pair` has them read in common.
fn hash_alike(
    part: &SharedPart,
    runs: &mut Runs<'_>,
    terms: &Terms,
    state_tick: u64,
    pair: Option<&TypePair>,
) -> Result<bool> {
    if terms.actors.is_in_use() && terms.types.pair(&part.key).has_actors() {
        return Ok(false);
    }
    let mut hash_of = |side: usize| {
        let place = (part.indices[side], terms.own_tick(side, state_tick));
        read(runs[side], place, pair.map(|pair| (pair, side)), Columns::order_free_hash)
    };
    Ok(hash_of(0)? == hash_of(1)?)
}

pub(super) fn are_stored_alike(
    part: &SharedPart,
    runs: &mut Runs<'_>,
    terms: &Terms,
    state_tick: u64,
) -> Result<bool> {
    hash_alike(part, runs, terms, state_tick, None)
}

/// The tick that a report gives: the one whose run made the state, but between two files a keyframe's own.
fn reported_tick(part: &SharedPart, runs: &mut Runs<'_>, terms: &Terms, state_tick: u64) -> Result<u64> {
    let is_keyframe = part.sources(runs, terms, state_tick)?.contains(&Some(Source::Keyframe));
    let start = runs[0].recording().map_or(0, |recording| recording.start());
    Ok(if is_keyframe && !terms.is_live() { state_tick } else { state_tick.saturating_sub(1).max(start) })
}

/// Reports each field that differs, and returns whether there is any.
pub(super) fn compare(
    part: &mut SharedPart,
    runs: &mut Runs<'_>,
    terms: &Terms,
    findings: &mut Findings,
    state_tick: u64,
) -> Result<bool> {
    part.compared_at = Some(state_tick);
    let (name, pair) = (&*part.key.name, terms.types.pair(&part.key));
    if hash_alike(part, runs, terms, state_tick, Some(pair))? {
        return Ok(false);
    }
    let tick = reported_tick(part, runs, terms, state_tick)?;
    let a = lined_up_values(runs[0], terms, 0, part.indices[0], state_tick)?;
    let b = lined_up_values(runs[1], terms, 1, part.indices[1], state_tick)?;
    let rules = ValueRules {
        rules: &part.rules,
        type_name: name,
        incomparable: &pair.incomparable,
        is_bitwise: true,
    };
    let mut is_different = false;
    for actor in a.keys().chain(b.keys().filter(|actor| !a.contains_key(*actor))) {
        let values = (a.get(actor), b.get(actor));
        if !tally(findings, rules, tick, actor, values) {
            continue;
        }
        is_different = true;
        findings.tallies.mark(tick, 1);
        if findings.wants(Place::of_part(name), state_tick) {
            let fields = match values {
                (Some(a), Some(b)) => rules.fields(a, b),
                (a, b) => vec![whole_difference(a.cloned(), b.cloned())],
            };
            let mut difference = findings.difference(DifferenceKind::State, tick, name, fields);
            (difference.actor, difference.state_tick) = (actor.clone(), Some(state_tick));
            findings.keep(difference);
        }
    }
    findings.events.extend(is_different.then_some(Event::StateDiffers(tick)));
    Ok(is_different)
}

/// Counts the fields in which two values differ, and returns whether there are any.
fn tally(
    findings: &mut Findings,
    rules: ValueRules<'_>,
    tick: u64,
    actor: &Option<String>,
    values: (Option<&Value>, Option<&Value>),
) -> bool {
    let is_bus = rules.type_name == BUS_PART;
    let mut differs = false;
    let mut count = |field: &str, _: Option<&Value>, _: Option<&Value>, distance: Option<f64>| {
        // The bus's own fields say little, and a random stream alone has four.
        let field = if is_bus { field.split('.').next().unwrap_or("") } else { field };
        let tally = findings.tallies.index(DifferenceKind::State, rules.type_name, field);
        findings.tallies.count(tally, tick, distance.filter(|_| !is_bus), || actor.clone());
        differs = true;
        ControlFlow::Continue(())
    };
    let _ = match values {
        (Some(a), Some(b)) => rules.differences(a, b, &mut count),
        (a, b) => count("", a, b, None),
    };
    differs
}
