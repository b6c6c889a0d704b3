//! All actors of one type, in the order in which they were spawned.

use std::any::Any;
use std::cell::{Cell, RefCell, RefMut};
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};

use super::actor_hashes::{ActorHashes, Stale};
use crate::value::{self, Columns, FieldHasher, Strictness, ValueError, hash_of_actors};
use crate::{ActorId, Saved};

pub(super) struct Table<A> {
    pub ids: Vec<ActorId>,
    /// Empty while a handler has the actor on loan.
    values: Vec<Option<A>>,
    /// Whether the game has promised that an actor changes only through `&mut`.
    pub hashes_on_change: Cell<bool>,
    kept: RefCell<Option<Box<ActorHashes<A>>>>,
}

/// Every way to an actor that could change it is here, so that kept hashes can follow.
impl<A> Table<A> {
    #[inline]
    pub fn get(&self, row: usize) -> Option<&A> {
        self.values[row].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ActorId, &A)> {
        self.ids.iter().zip(&self.values).filter_map(|(&id, actor)| Some((id, actor.as_ref()?)))
    }

    /// An actor's place, from which a handler may take it on loan.
    #[inline]
    pub fn slot_mut(&mut self, row: usize) -> &mut Option<A> {
        let kept = self.kept.get_mut();
        if let Some(actor) = &self.values[row] {
            kept.take_if(|kept| !kept.borrow(row, self.ids[row], actor));
        }
        &mut self.values[row]
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ActorId, &mut A)> {
        self.kept.take();
        self.ids.iter().zip(&mut self.values).filter_map(|(&id, actor)| Some((id, actor.as_mut()?)))
    }

    pub fn add(&mut self, id: ActorId, actor: A) {
        self.kept.take();
        self.ids.push(id);
        self.values.push(Some(actor));
    }
}

impl<A: Serialize> Table<A> {
    /// The kept hashes, brought up to date, if they are of use.
    fn updated(&self) -> Option<RefMut<'_, Box<ActorHashes<A>>>> {
        let mut kept = self.kept.borrow_mut();
        if let Err(stale) = kept.as_mut()?.update(&self.ids, &self.values) {
            *kept = None;
            if matches!(stale, Stale::ForGood) {
                self.hashes_on_change.set(false);
                let name = std::any::type_name::<A>();
                tracing::error!(
                    "a {name} has changed unseen, so this run's hashes may be wrong; remove `hash_on_change`"
                );
            }
        }
        RefMut::filter_map(kept, Option::as_mut).ok()
    }
}

impl<A> Default for Table<A> {
    fn default() -> Self {
        Self {
            ids: Vec::new(),
            values: Vec::new(),
            hashes_on_change: Cell::new(false),
            kept: RefCell::new(None),
        }
    }
}

pub(super) trait AnyTable: Any {
    fn ids(&self) -> &[ActorId];
    fn retain(&mut self, keep: &dyn Fn(ActorId) -> bool);
    fn hash(&self) -> Result<u64, ValueError>;
    fn hash_fields(&self, hasher: &mut FieldHasher) -> Result<(), ValueError>;
    /// The same, for the one hasher that follows this table from tick to tick.
    fn follow_fields(&self, hasher: &mut FieldHasher) -> Result<(), ValueError>;
    fn push(&self, columns: &mut Columns) -> Result<(), ValueError>;
    /// A table of the same type with the saved actors, or with none.
    fn load(&self, saved: Option<&mut Columns>) -> Result<Box<dyn AnyTable>, ValueError>;
}

impl<A: Saved> AnyTable for Table<A> {
    fn ids(&self) -> &[ActorId] {
        &self.ids
    }

    fn retain(&mut self, keep: &dyn Fn(ActorId) -> bool) {
        self.kept.take();
        let mut ids = self.ids.iter();
        self.values.retain(|_| ids.next().is_some_and(|&id| keep(id)));
        self.ids.retain(|&id| keep(id));
    }

    /// Each actor is hashed apart, so that the processor can work on several at once.
    fn hash(&self) -> Result<u64, ValueError> {
        if let Some(kept) = self.updated() {
            return Ok(kept.hash());
        }
        let actors = self.ids.iter().zip(&self.values);
        hash_of_actors(
            actors.map(|(id, actor)| Ok((id.to_bits(), actor.as_ref().map_or(Ok(0), value::hash)?))),
        )
    }

    fn hash_fields(&self, hasher: &mut FieldHasher) -> Result<(), ValueError> {
        hasher.hash(self)
    }

    fn follow_fields(&self, hasher: &mut FieldHasher) -> Result<(), ValueError> {
        if let Some(kept) = self.updated() {
            hasher.clone_from(&kept.fields);
            return Ok(());
        }
        hasher.hash(self)?;
        if self.hashes_on_change.get() {
            self.kept.replace(ActorHashes::new(&self.ids, &self.values, hasher).map(Box::new));
        }
        Ok(())
    }

    fn push(&self, columns: &mut Columns) -> Result<(), ValueError> {
        columns.push_part(self)
    }

    fn load(&self, saved: Option<&mut Columns>) -> Result<Box<dyn AnyTable>, ValueError> {
        let table = saved.map(|columns| columns.decode::<Self>(0, Strictness::Stored)).transpose()?;
        Ok(Box::new(Self { hashes_on_change: self.hashes_on_change.clone(), ..table.unwrap_or_default() }))
    }
}

impl<A: Serialize> Serialize for Table<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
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
            table.add(id, actor);
        }
        Ok(table)
    }
}
