//! A map from actors to values whose types differ, hashed and stored as an actor type is.

use serde::Serialize;

use super::serialize::feed;
use super::sink::{Place, Sink};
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

pub(crate) struct Entries<'v>(pub Vec<(ActorId, Box<dyn AnyValue + 'v>)>);

impl Entries<'_> {
    pub fn hash(&self) -> Result<u64, ValueError> {
        hash_of_actors(self.0.iter().map(|(id, value)| Ok((id.to_bits(), value.hash()?))))
    }

    pub fn hash_fields(&self, hasher: &mut FieldHasher) -> Done {
        hasher.clear();
        let root = hasher.root();
        self.feed_map(hasher, root, |value, hasher, node| value.feed_fields(hasher, node))
    }

    pub fn push(&self, columns: &mut Columns) -> Done {
        self.feed_map(columns, 0, |value, columns, node| value.feed_columns(columns, node))?;
        columns.end_row()
    }

    fn feed_map<S: Sink>(
        &self,
        sink: &mut S,
        root: u32,
        feed_value: impl Fn(&dyn AnyValue, &mut S, u32) -> Done,
    ) -> Done {
        let map = sink.open_list(Place::untyped(root), Kind::Map, 0);
        for (index, (id, value)) in self.0.iter().enumerate() {
            let key_node = sink.open_item(&map, 2 * index);
            feed(sink, key_node, 1, id)?;
            let value_node = sink.open_item(&map, 2 * index + 1);
            feed_value(&**value, sink, value_node).map_err(|error| error.inside(id))?;
        }
        sink.close_list(map, self.0.len());
        Ok(())
    }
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
