//! Registers components and actor types, and attaches their handlers.

use std::any::TypeId;
use std::marker::PhantomData;
use std::panic::Location;

use serde::Serialize;

use crate::bus::actor_table::Table;
use crate::bus::catalog::{PartKind, reload};
use crate::bus::cell::Cell;
use crate::bus::log::Origin;
use crate::bus::route::Typed;
use crate::bus::{Builder, Ctx, Tick};
use crate::{Data, Saved};

/// Gives a component its priority and handlers.
pub struct ComponentBuilder<'b, C> {
    builder: &'b mut Builder,
    slot: usize,
    component: PhantomData<C>,
}

impl<'b, C: 'static> ComponentBuilder<'b, C> {
    pub(super) fn new(builder: &'b mut Builder, slot: usize) -> Self {
        Self { builder, slot, component: PhantomData }
    }

    /// Higher goes first. The default is 0, and ties go by the order of registration.
    pub fn priority(self, priority: i32) -> Self {
        self.builder.priorities[self.slot] = priority;
        self
    }

    /// Handles every message of a type.
    #[track_caller]
    pub fn on<M: Data>(self, handler: impl Fn(&mut C, &M, &mut Ctx<'_>) + 'static) -> Self {
        let handlers = &mut self.builder.handlers::<M>().components;
        handlers.push((self.slot, Location::caller(), Box::new(Typed(handler, PhantomData))));
        self
    }
}

/// Gives an actor type its handlers. They run after those of components.
pub struct ActorBuilder<'b, A> {
    builder: &'b mut Builder,
    table: u16,
    actor: PhantomData<A>,
}

impl<A: 'static> ActorBuilder<'_, A> {
    /// Has a recording hash only the actors that were borrowed mutably in a tick, for a type with many that seldom change.
    /// The hashes are the same. A tick that spawns or despawns one of them, or borrows over a quarter, still hashes all.
    ///
    /// It is a promise that nothing changes an actor through `&`. The bound rules out a `Cell` or `RefCell`, but not a
    /// `Mutex` or an atomic.
    pub fn hash_on_change(self) -> Self
    where
        A: std::panic::RefUnwindSafe,
    {
        self.builder
            .actors
            .table::<A>(self.table)
            .expect("the index came from the type")
            .hashes_on_change
            .set(true);
        self
    }

    /// Handles messages about the actor.
    #[track_caller]
    pub fn on<M: Data>(self, handler: impl Fn(&mut A, &M, &mut Ctx<'_>) + 'static) -> Self {
        self.builder.handlers::<M>().subjects.push((
            self.table,
            Location::caller(),
            Box::new(by_row(self.table, handler)),
        ));
        self
    }

    /// Handles messages about the actors that it [watches](Ctx::watch).
    #[track_caller]
    pub fn on_watched<M: Data>(self, handler: impl Fn(&mut A, &M, &mut Ctx<'_>) + 'static) -> Self {
        self.builder.handlers::<M>().watchers.push((
            self.table,
            Location::caller(),
            Box::new(by_row(self.table, handler)),
        ));
        self
    }

    /// Runs for each actor in every tick, in the order in which they were spawned.
    #[track_caller]
    pub fn on_tick(self, handler: impl Fn(&mut A, &Tick, &mut Ctx<'_>) + 'static) -> Self {
        let (table, place) = (self.table, Location::caller());
        let handler = by_row(table, handler);
        self.builder.handlers::<Tick>().broadcasts.push(Box::new(move |tick, ctx| {
            // Those that are spawned meanwhile are left out.
            for row in 0..ctx.actors.table::<A>(table).map_or(0, |table| table.ids.len()) {
                let Some(id) =
                    ctx.actors.table::<A>(table).map(|table| table.ids[row]).filter(|_| !ctx.is_consumed)
                else {
                    return;
                };
                ctx.origin = Origin::actor(id);
                ctx.probed(place, |ctx| handler(row, tick, ctx));
            }
        }));
        self
    }
}

fn by_row<A: 'static, M>(
    table: u16,
    handler: impl Fn(&mut A, &M, &mut Ctx<'_>),
) -> impl Fn(usize, &M, &mut Ctx<'_>) {
    move |row, message, ctx| ctx.lend_actor(table, row, |_, actor, ctx| handler(actor, message, ctx))
}

impl Builder {
    /// Registers a piece of game logic, whose struct is its state.
    pub fn component<C: Saved>(&mut self, name: &str, component: C) -> ComponentBuilder<'_, C> {
        let slot = self.add_cell::<C>(name, PartKind::Component, Cell::saved(Some(component), true));
        ComponentBuilder::new(self, slot)
    }

    /// Registers a component that does nothing until [`Ctx::add_component`] wakes it.
    pub fn dormant_component<C: Saved>(&mut self, name: &str) -> ComponentBuilder<'_, C> {
        let slot = self.add_cell::<C>(name, PartKind::Component, Cell::saved(None::<C>, true));
        ComponentBuilder::new(self, slot)
    }

    /// Registers a component without serde. Only what `project` returns is hashed and shown.
    ///
    /// Its game cannot be restored from a keyframe, so a seek starts again from tick 0.
    pub fn unsaved_component<C: 'static, P: Serialize + 'static>(
        &mut self,
        name: &str,
        component: C,
        project: fn(&C) -> P,
    ) -> ComponentBuilder<'_, C> {
        let slot = self.add_cell::<C>(name, PartKind::Projection, Cell::projected(component, project));
        ComponentBuilder::new(self, slot)
    }

    /// Registers a component that is saved by `Clone`, without serde. Only what `project` returns is hashed and
    /// shown, beside any [entities](Self::show_actors).
    ///
    /// Within a process, that gives snapshots, stepping back, quick seeks to ticks that have been passed, and all of
    /// `check`. No file can hold a clone. So the first seek to a tick simulates from tick 0, a clip must begin there,
    /// and a recording can be neither split nor [restored](crate::Bus::restore) into.
    pub fn cloned_component<C: Clone + Send + 'static, P: Serialize + 'static>(
        &mut self,
        name: &str,
        component: C,
        project: fn(&C) -> P,
    ) -> ComponentBuilder<'_, C> {
        let slot = self.add_cell::<C>(name, PartKind::Projection, Cell::cloned(component, project));
        ComponentBuilder::new(self, slot)
    }

    /// Registers a type of actor.
    pub fn actor<A: Saved>(&mut self, name: &str) -> ActorBuilder<'_, A> {
        let table = self.actors.tables.len() as u16;
        let is_first = self.actors.table_of.insert(TypeId::of::<A>(), table).is_none();
        self.check_first_use::<A>(is_first);
        self.add_part(name, PartKind::Actors, table.into(), Some(reload::<Table<A>>));
        self.actors.tables.push(Box::new(Table::<A>::default()));
        self.actors.table_names.push(name.into());
        ActorBuilder { builder: self, table, actor: PhantomData }
    }
}
