//! All actors of one type, in the order in which they were spawned.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::value::{self, Columns, FieldHasher, Strictness, ValueError, hash_of_actors};
use crate::{ActorId, Saved};

pub(super) struct Table<A> {
    pub ids: Vec<ActorId>,
    /// Empty while a handler has the actor on loan.
    pub values: Vec<Option<A>>,
}

impl<A> Default for Table<A> {
    fn default() -> Self {
        Self { ids: Vec::new(), values: Vec::new() }
    }
}

pub(super) trait AnyTable: Any {
    fn ids(&self) -> &[ActorId];
    fn retain(&mut self, keep: &dyn Fn(ActorId) -> bool);
    fn hash(&self) -> Result<u64, ValueError>;
    fn hash_fields(&self, hasher: &mut FieldHasher) -> Result<(), ValueError>;
    fn push(&self, columns: &mut Columns) -> Result<(), ValueError>;
    /// A table of the same type with the saved actors, or with none.
    fn load(&self, saved: Option<&mut Columns>) -> Result<Box<dyn AnyTable>, ValueError>;
}

impl<A: Saved> AnyTable for Table<A> {
    fn ids(&self) -> &[ActorId] {
        &self.ids
    }

    fn retain(&mut self, keep: &dyn Fn(ActorId) -> bool) {
        let mut ids = self.ids.iter();
        self.values.retain(|_| ids.next().is_some_and(|&id| keep(id)));
        self.ids.retain(|&id| keep(id));
    }

    /// Each actor is hashed apart, so that the processor can work on several at once.
    fn hash(&self) -> Result<u64, ValueError> {
        let actors = self.ids.iter().zip(&self.values);
        hash_of_actors(
            actors.map(|(id, actor)| Ok((id.to_bits(), actor.as_ref().map_or(Ok(0), value::hash)?))),
        )
    }

    fn hash_fields(&self, hasher: &mut FieldHasher) -> Result<(), ValueError> {
        hasher.hash(self)
    }

    fn push(&self, columns: &mut Columns) -> Result<(), ValueError> {
        columns.push_part(self)
    }

    fn load(&self, saved: Option<&mut Columns>) -> Result<Box<dyn AnyTable>, ValueError> {
        let table = saved.map(|columns| columns.decode::<Self>(0, Strictness::Stored)).transpose()?;
        Ok(Box::new(table.unwrap_or_default()))
    }
}

impl<A: Serialize> Serialize for Table<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map(self.ids.iter().zip(&self.values).filter_map(|(id, a)| Some((id, a.as_ref()?))))
    }
}

impl<'de, A: Deserialize<'de>> Deserialize<'de> for Table<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(TableVisitor(PhantomData))
    }
}

struct TableVisitor<A>(PhantomData<A>);

impl<'de, A: Deserialize<'de>> Visitor<'de> for TableVisitor<A> {
    type Value = Table<A>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("actors by id")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut entries: M) -> Result<Table<A>, M::Error> {
        let mut table = Table::default();
        while let Some((id, actor)) = entries.next_entry()? {
            table.ids.push(id);
            table.values.push(Some(actor));
        }
        Ok(table)
    }
}
