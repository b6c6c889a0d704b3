//! The course of some differing numbers in both recordings, for plots.

use afteraction_core::Value;
use afteraction_store::Blocks;

use crate::lining::for_each_message;
use crate::state::lined_up_values;
use crate::{DifferenceKind, FileComparison, Result, Run, StoredRun, Tally};

/// Visits each number that a tally is about, in the actor in which it first differed: with the index of the
/// tally, the side, the tick as A counts it, and the number.
pub fn courses(
    files: &FileComparison,
    tallies: &[&Tally],
    mut visit: impl FnMut(usize, usize, u64, f64),
) -> Result<()> {
    let terms = &*files.terms;
    for (side, recording) in files.recordings.iter().enumerate() {
        let mut run = StoredRun::new(recording);
        let mut offer = |kind, type_name: &str, actor: &Option<String>, tick: u64, value: &Value| {
            let is_of_it = |tally: &Tally| {
                tally.kind == kind && tally.type_name == type_name && tally.first_actor == *actor
            };
            for (index, tally) in tallies.iter().enumerate().filter(|(_, tally)| is_of_it(tally)) {
                value
                    .get(&tally.field)
                    .and_then(Value::as_f64)
                    .into_iter()
                    .for_each(|number| visit(index, side, tick, number));
            }
        };
        let common = |label: &str| terms.actors.common_label(side, label).into_owned();
        let is_plotted = |type_name: &str, actor: Option<(&str, bool)>| {
            let mut of_type = tallies
                .iter()
                .filter(|tally| tally.kind == DifferenceKind::Changed && tally.type_name == type_name);
            of_type.any(|tally| tally.first_actor == actor.map(|(label, _)| common(label)))
        };
        for_each_message(&mut run, side, terms, is_plotted, |actor, mut message| {
            terms.line_up(side, message.type_name, &mut message.value, |_| None);
            let tick = terms.common_tick(side, message.tick);
            offer(
                DifferenceKind::Changed,
                message.type_name,
                &actor.as_deref().map(common),
                tick,
                &message.value,
            );
        })?;

        let is_plotted = |name: &str| {
            tallies.iter().any(|tally| tally.kind == DifferenceKind::State && tally.type_name == name)
        };
        let parts = recording.header().parts.iter().map(|name| terms.rules.type_name(name)).enumerate();
        let parts: Vec<_> = parts.filter(|(_, name)| is_plotted(name)).collect();
        let ticks =
            recording.tick_entries().iter().flat_map(|entry| entry.span.range()).chain([recording.end()]);
        for own_tick in ticks
            .filter(|&tick| !parts.is_empty() && terms.own_tick(side, terms.common_tick(side, tick)) == tick)
        {
            let tick = terms.common_tick(side, own_tick);
            for &(part, name) in &parts {
                if run.part(part, own_tick)?.is_some() {
                    let values = lined_up_values(&mut run, terms, side, part, tick)?;
                    values
                        .iter()
                        .for_each(|(actor, value)| offer(DifferenceKind::State, name, actor, tick, value));
                }
            }
        }
    }
    Ok(())
}
