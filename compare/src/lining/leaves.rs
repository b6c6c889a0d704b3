//! Goes through the numbers and texts in all messages of a run, which is what lining up goes by.

use afteraction_core::Value;
use afteraction_core::value::hash;
use afteraction_store::Blocks;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::messages::{actor_label, read_value};
use crate::terms::Terms;
use crate::types::TypeKey;
use crate::{Result, Run};

/// A message, under the common names.
pub(crate) struct Sighting<'s> {
    /// In its side's own count.
    pub tick: u64,
    pub type_name: &'s str,
    pub value: Value,
}

/// Visits each message that no rule leaves out and that `is_wanted`, given its type, and its actor's label and
/// whether that is a name.
pub(crate) fn for_each_message(
    run: &mut dyn Run,
    side: usize,
    terms: &Terms,
    mut is_wanted: impl FnMut(&str, Option<(&str, bool)>) -> bool,
    mut visit: impl FnMut(Option<String>, Sighting<'_>),
) -> Result<()> {
    let spans: Vec<_> =
        run.recording().into_iter().flat_map(Blocks::tick_entries).map(|entry| entry.span).collect();
    for span in spans {
        let mut block = run.block(span.first_tick)?;
        let keys: Vec<TypeKey> =
            block.type_names().map(|name| TypeKey::message(terms.rules.type_name(name))).collect();
        for (key, stream) in keys.iter().zip(0..) {
            let columns = block.values(stream).expect("a run's blocks come decoded");
            Terms::read_in_common(terms.types.pair(key), side, columns);
        }
        for tick in span.range() {
            for index in block.messages(tick) {
                let slot = block.slot(index);
                let type_name = &keys[usize::from(slot.stream)].name;
                let actor =
                    block.actor(slot).map(|id| (actor_label(&block, id), block.name_of(id).is_some()));
                if !terms.rules.ignores(type_name)
                    && is_wanted(type_name, actor.as_ref().map(|(label, is_name)| (&**label, *is_name)))
                {
                    let value = read_value(&mut block, tick, slot)?;
                    visit(actor.map(|(label, _)| label), Sighting { tick, type_name, value });
                }
            }
        }
    }
    Ok(())
}

/// A number that stands for one value at one path.
pub(super) fn feature(path: &str, leaf: &Value) -> u64 {
    xxh3_64_with_seed(path.as_bytes(), hash(leaf).unwrap_or(0))
}
