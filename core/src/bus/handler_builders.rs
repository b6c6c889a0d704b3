//! Attaches handlers to a component or an actor type.

use std::marker::PhantomData;

use super::log::Origin;
use super::route::Typed;
use super::{Builder, Ctx, Tick};
use crate::Data;

/// Gives a component its priority and handlers.
pub struct ComponentBuilder<'b, C> {
    pub(super) builder: &'b mut Builder,
    pub(super) slot: usize,
    pub(super) component: PhantomData<C>,
}

impl<C: 'static> ComponentBuilder<'_, C> {
    /// Higher goes first. The default is 0, and ties go by the order of registration.
    pub fn priority(self, priority: i32) -> Self {
        self.builder.priorities[self.slot] = priority;
        self
    }

    /// Handles every message of a type.
    pub fn on<M: Data>(self, handler: impl Fn(&mut C, &M, &mut Ctx<'_>) + 'static) -> Self {
        let handlers = &mut self.builder.handlers::<M>().components;
        handlers.push((self.slot, Box::new(Typed(handler, PhantomData))));
        self
    }
}

/// Gives an actor type its handlers. They run after those of components.
pub struct ActorBuilder<'b, A> {
    pub(super) builder: &'b mut Builder,
    pub(super) table: u16,
    pub(super) actor: PhantomData<A>,
}

impl<A: 'static> ActorBuilder<'_, A> {
    /// Handles messages about the actor.
    pub fn on<M: Data>(self, handler: impl Fn(&mut A, &M, &mut Ctx<'_>) + 'static) -> Self {
        self.builder.handlers::<M>().subjects.push((self.table, Box::new(by_row(self.table, handler))));
        self
    }

    /// Handles messages about the actors that it [watches](Ctx::watch).
    pub fn on_watched<M: Data>(self, handler: impl Fn(&mut A, &M, &mut Ctx<'_>) + 'static) -> Self {
        self.builder.handlers::<M>().watchers.push((self.table, Box::new(by_row(self.table, handler))));
        self
    }

    /// Runs for each actor in every tick, in the order in which they were spawned.
    pub fn on_tick(self, handler: impl Fn(&mut A, &Tick, &mut Ctx<'_>) + 'static) -> Self {
        self.builder.handlers::<Tick>().broadcasts.push(Box::new(move |tick, ctx| {
            ctx.for_each_actor(|id, actor, ctx| {
                if !ctx.is_consumed {
                    ctx.origin = Origin::actor(id);
                    handler(actor, tick, ctx);
                }
            });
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
