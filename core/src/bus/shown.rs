//! What a part shows of its entities.

use std::any::Any;

use serde::Serialize;

use crate::ActorId;
use crate::value::{Entries, Fields, Written};

/// Takes the entities that a part [shows as actors](super::Builder::show_actors). Their order does not matter.
pub struct Shown<'w>(Wanted<'w>);

enum Wanted<'w> {
    Names(Vec<(ActorId, Option<String>)>),
    Values(Entries<'w>),
}

impl std::fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shown").finish_non_exhaustive()
    }
}

/// Shows the entities of a part, behind that part's type.
pub(super) type Show = dyn for<'w> Fn(&'w dyn Any, &mut Shown<'w>);

impl<'w> Shown<'w> {
    /// Shows an entity, under an id from [`ActorId::entity`]. `value` may borrow from the part.
    #[inline]
    pub fn add(&mut self, id: ActorId, value: impl Serialize + 'w) {
        match &mut self.0 {
            Wanted::Names(names) => names.push((id, None)),
            Wanted::Values(values) => values.add(id, value),
        }
    }

    /// Shows the items of a list that keep their places, such as the players. Each has its index as its id, in one `generation`.
    pub fn add_list(&mut self, generation: u32, items: impl IntoIterator<Item: Serialize + 'w>) {
        (0..).zip(items).for_each(|(index, item)| self.add(ActorId::entity(index, generation), item));
    }

    /// Shows an entity with a stable name, by which tools show it and pair it across versions.
    ///
    /// If another actor has the name already, the id is added to it: `goblin#e7`.
    pub fn add_named(&mut self, id: ActorId, name: &str, value: impl Serialize + 'w) {
        match &mut self.0 {
            Wanted::Names(names) => names.push((id, Some(name.to_owned()))),
            Wanted::Values(_) => self.add(id, value),
        }
    }

    /// Shows an entity whose fields are known only at run time, as an ECS's components are. Each closure runs only when it is needed.
    pub fn add_fields(
        &mut self,
        id: ActorId,
        name: impl FnOnce() -> Option<String>,
        write: impl Fn(&mut Fields<'_>) + 'w,
    ) {
        match &mut self.0 {
            Wanted::Names(names) => names.push((id, name())),
            Wanted::Values(values) => values.add(id, Written(write)),
        }
    }
}

/// The ids and names of a part's entities, in no order.
pub(super) fn names(show: &Show, part: &dyn Any) -> Vec<(ActorId, Option<String>)> {
    let mut shown = Shown(Wanted::Names(Vec::new()));
    show(part, &mut shown);
    let Wanted::Names(names) = shown.0 else { unreachable!("only this module makes a `Shown`") };
    names
}

/// Adds a part's entities to some entries.
pub(super) fn values<'w>(show: &Show, part: &'w dyn Any, entries: Entries<'w>) -> Entries<'w> {
    let mut shown = Shown(Wanted::Values(entries));
    show(part, &mut shown);
    let Wanted::Values(entries) = shown.0 else { unreachable!("only this module makes a `Shown`") };
    entries
}
