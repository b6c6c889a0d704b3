//! A map from actors to values whose types differ, hashed and stored as an actor type is.
//!
//! Invariant: the order in which the entries come shows nowhere, since a game may keep them in a `HashMap`.

use serde::Serialize;

use super::serialize::feed;
use super::sink::{List, Place, Sink};
use super::{Columns, FieldHasher, Kind, ValueError, hash, hash_of_actors};
use crate::ActorId;

type Done = Result<(), ValueError>;

/// A value behind its type. Each sink has a method, since a generic one cannot be called through a pointer.
pub(crate) trait AnyValue {
    fn hash(&self) -> Result<u64, ValueError>;
    fn feed_columns(&self, columns: &mut Columns, node: u32) -> Done;
    fn feed_fields(&self, hasher: &mut FieldHasher, node: u32) -> Done;
}

impl<T: Serialize> AnyValue for T {
    fn hash(&self) -> Result<u64, ValueError> {
        hash(self)
    }

    fn feed_columns(&self, columns: &mut Columns, node: u32) -> Done {
        feed(columns, node, 1, self)
    }

    fn feed_fields(&self, hasher: &mut FieldHasher, node: u32) -> Done {
        feed(hasher, node, 1, self)
    }
}

/// Takes the entries one by one, and in any order.
pub(crate) struct Entries<'v> {
    to: Destination<'v>,
    outcome: Done,
}

enum Destination<'v> {
    Hashes(Vec<(ActorId, u64)>),
    /// The digests of a map have no order, so nothing need be held back.
    Fields {
        hasher: FieldHasher,
        map: List,
        length: usize,
    },
    Values(Vec<(ActorId, Box<dyn AnyValue + 'v>)>),
}

impl<'v> Entries<'v> {
    #[inline]
    pub fn add(&mut self, id: ActorId, value: impl AnyValue + 'v) {
        let added = match &mut self.to {
            _ if self.outcome.is_err() => return,
            Destination::Hashes(hashes) => value.hash().map(|hash| hashes.push((id, hash))),
            Destination::Fields { hasher, map, length } => {
                *length += 1;
                open_entry(hasher, map, *length - 1, id).and_then(|node| value.feed_fields(hasher, node))
            }
            Destination::Values(values) => return values.push((id, Box::new(value))),
        };
        self.outcome = added.map_err(|error| error.inside(id));
    }

    /// The hash of what `fill` adds.
    pub fn hash(fill: impl FnOnce(Self) -> Self) -> Result<u64, ValueError> {
        let Self { to, outcome } = fill(Self { to: Destination::Hashes(Vec::new()), outcome: Ok(()) });
        let Destination::Hashes(mut hashes) = to else { unreachable!("a destination is never replaced") };
        hashes.sort_unstable_by_key(|&(id, _)| id.rank());
        outcome.and_then(|()| hash_of_actors(hashes.iter().map(|&(id, hash)| Ok((id.to_bits(), hash)))))
    }

    /// Hashes what `fill` adds by field.
    pub fn hash_fields(into: &mut FieldHasher, fill: impl FnOnce(Self) -> Self) -> Done {
        let mut hasher = std::mem::take(into);
        hasher.clear();
        let map = hasher.open_list(Place::untyped(hasher.root()), Kind::Map, 0);
        let Self { to, outcome } =
            fill(Self { to: Destination::Fields { hasher, map, length: 0 }, outcome: Ok(()) });
        let Destination::Fields { hasher, length, .. } = to else {
            unreachable!("a destination is never replaced")
        };
        *into = hasher;
        outcome.map(|()| into.close_list(map, length))
    }

    /// Appends what `fill` adds as one row.
    pub fn push(columns: &mut Columns, fill: impl FnOnce(Self) -> Self) -> Done {
        let filled = fill(Self { to: Destination::Values(Vec::new()), outcome: Ok(()) });
        let Destination::Values(mut values) = filled.to else {
            unreachable!("a destination is never replaced")
        };
        values.sort_unstable_by_key(|&(id, _)| id.rank());
        let map = columns.open_list(Place::untyped(0), Kind::Map, 0);
        for (index, (id, value)) in values.iter().enumerate() {
            let node = open_entry(columns, &map, index, *id)?;
            value.feed_columns(columns, node).map_err(|error| error.inside(id))?;
        }
        columns.close_list(map, values.len());
        columns.end_row()
    }
}

/// Feeds an entry's key, and returns the position of its value.
#[inline]
fn open_entry(sink: &mut impl Sink, map: &List, index: usize, id: ActorId) -> Result<u32, ValueError> {
    let key = sink.open_item(map, 2 * index);
    feed(sink, key, 1, &id)?;
    Ok(sink.open_item(map, 2 * index + 1))
}

impl Columns {
    /// Whether its rows are maps from the ids of entities. Maps that are all empty do not tell.
    pub fn has_entity_keys(&self) -> bool {
        let map = self.shapes.first().filter(|root| root.kind == Kind::Map);
        let keys =
            map.and_then(|map| self.shapes.get(map.child as usize)).filter(|keys| keys.kind == Kind::Actor);
        let first = keys.and_then(|keys| keys.numbers.first_chunk());
        first.is_some_and(|&bytes| ActorId::from_bits(u64::from_le_bytes(bytes)).is_entity())
    }
}
