//! Takes the messages of one type to its handlers.

use std::any::Any;
use std::cmp::Reverse;
use std::marker::PhantomData;

use super::cell::cast_mut;
use super::log::{Entry, Origin, Queue};
use super::probe::Place;
use super::{Ctx, Rejected, State};
use crate::{ActorId, Data};

type OnActor<M> = Box<dyn Fn(usize, &M, &mut Ctx<'_>)>;
type OnAll<M> = Box<dyn Fn(&M, &mut Ctx<'_>)>;

/// A component's handler, behind the types of the component and the closure.
pub(super) trait OnComponent<M> {
    /// Does nothing while the component in this slot is dormant.
    fn handle(&self, slot: usize, message: &M, ctx: &mut Ctx<'_>);
    /// Handles a whole run in one call, where nothing else listens to its type.
    fn handle_run(&self, component: &mut dyn Any, run: Run<'_, M>, ctx: &mut Ctx<'_>) -> usize;
}

pub(super) struct Typed<C, F>(pub F, pub PhantomData<C>);

impl<C: 'static, M, F: Fn(&mut C, &M, &mut Ctx<'_>)> OnComponent<M> for Typed<C, F> {
    fn handle(&self, slot: usize, message: &M, ctx: &mut Ctx<'_>) {
        let Some(mut component) = ctx.state.cells[slot].value.take() else { return };
        ctx.origin = Origin::component(slot);
        self.0(cast_mut(&mut *component), message, ctx);
        ctx.state.cells[slot].value = Some(component);
    }

    fn handle_run(&self, component: &mut dyn Any, run: Run<'_, M>, ctx: &mut Ctx<'_>) -> usize {
        let component = cast_mut(component);
        run.for_each(ctx, |message, _, ctx| self.0(component, message, ctx))
    }
}

/// Consecutive messages of one type, from the one at `index` among the tick's and short of `end`.
pub(super) struct Run<'q, M> {
    queue: &'q Vec<M>,
    index: u32,
    end: u32,
}

impl<M> Run<'_, M> {
    /// Returns the index at which the run ended.
    #[inline(always)]
    fn for_each(self, ctx: &mut Ctx<'_>, mut deliver: impl FnMut(&M, usize, &mut Ctx<'_>)) -> usize {
        let mut index = self.index as usize;
        let Entry { kind, row, .. } = ctx.state.waiting.entries[index];
        for message in &self.queue[row as usize..] {
            ctx.handling = Some(index as u32);
            deliver(message, index, ctx);
            if ctx.is_consumed {
                ctx.is_consumed = false;
                ctx.state.waiting.entries[index].consumed = true;
            }
            index += 1;
            let entries = &ctx.state.waiting.entries;
            if index == self.end as usize
                || entries[index].kind != kind
                || entries.len() > ctx.state.storm_limit
            {
                break;
            }
        }
        index
    }
}

pub(super) struct Handlers<M> {
    /// Each with its component's slot.
    pub components: Vec<(usize, Place, Box<dyn OnComponent<M>>)>,
    /// Each with its actor type's table. It is given the actor's row.
    pub subjects: Vec<(u16, Place, OnActor<M>)>,
    pub watchers: Vec<(u16, Place, OnActor<M>)>,
    /// Each visits all actors of a type.
    pub broadcasts: Vec<OnAll<M>>,
}

impl<M> Default for Handlers<M> {
    fn default() -> Self {
        Self { components: Vec::new(), subjects: Vec::new(), watchers: Vec::new(), broadcasts: Vec::new() }
    }
}

pub(super) trait Route: Any {
    fn rust_type(&self) -> &'static str;
    fn sort(&mut self, priorities: &[i32]);
    /// Delivers from `index` for as long as messages have this type, short of `end`. Returns where it stopped.
    fn deliver(&self, queue: &dyn Queue, index: usize, end: usize, state: &mut State) -> usize;
}

impl<M: Data> Route for Handlers<M> {
    fn rust_type(&self) -> &'static str {
        std::any::type_name::<M>()
    }

    fn sort(&mut self, priorities: &[i32]) {
        self.components.sort_by_key(|&(slot, ..)| (Reverse(priorities[slot]), slot));
    }

    fn deliver(&self, queue: &dyn Queue, index: usize, end: usize, state: &mut State) -> usize {
        let queue = (queue as &dyn Any).downcast_ref().expect("routes and queues pair up by index");
        let run = Run { queue, index: index as u32, end: end as u32 };
        let reaches_actors =
            !(self.subjects.is_empty() && self.watchers.is_empty() && self.broadcasts.is_empty());
        let ctx = &mut Ctx::outside_handlers(state);
        if self.components.is_empty() && !reaches_actors {
            return run.for_each(ctx, |_, _, _| {});
        }
        if let ([(slot, _, handler)], false) = (&self.components[..], reaches_actors || is_reply::<M>())
            && ctx.state.probe.is_none()
            && let Some(mut component) = ctx.state.cells[*slot].value.take()
        {
            ctx.origin = Origin::component(*slot);
            let stopped_at = handler.handle_run(&mut *component, run, ctx);
            ctx.state.cells[*slot].value = Some(component);
            return stopped_at;
        }
        if !reaches_actors && !is_reply::<M>() && ctx.state.probe.is_none() {
            return run.for_each(ctx, |message, _, ctx| {
                for (slot, _, handler) in &self.components {
                    handler.handle(*slot, message, ctx);
                    if ctx.is_consumed {
                        break;
                    }
                }
            });
        }
        run.for_each(ctx, |message, index, ctx| {
            self.to_components(message, index, ctx);
            if reaches_actors && !ctx.is_consumed {
                self.to_actors(message, ctx);
            }
        })
    }
}

fn is_reply<M: 'static>() -> bool {
    std::any::TypeId::of::<M>() == std::any::TypeId::of::<Rejected>()
}

impl<M: Data> Handlers<M> {
    #[inline(always)]
    fn to_components(&self, message: &M, index: usize, ctx: &mut Ctx<'_>) {
        let entries = &ctx.state.waiting.entries;
        let addressee =
            is_reply::<M>().then(|| entries[index - entries[index].cause_distance as usize].origin);
        for (slot, place, handler) in &self.components {
            ctx.origin = Origin::component(*slot);
            if addressee.is_some_and(|addressee| addressee != ctx.origin) {
                continue;
            }
            ctx.probed(place, |ctx| handler.handle(*slot, message, ctx));
            if ctx.is_consumed {
                return;
            }
        }
    }

    fn to_actors(&self, message: &M, ctx: &mut Ctx<'_>) {
        self.broadcasts.iter().for_each(|visit| visit(message, ctx));
        let Some(subject) = ctx.about() else { return };
        to_actor(&self.subjects, subject, message, ctx);
        if !self.watchers.is_empty() && !is_reply::<M>() {
            for watcher in ctx.state.actors.roster().watchers.get(&subject).cloned().unwrap_or_default() {
                to_actor(&self.watchers, watcher, message, ctx);
            }
        }
    }
}

fn to_actor<M>(handlers: &[(u16, Place, OnActor<M>)], id: ActorId, message: &M, ctx: &mut Ctx<'_>) {
    let Some(place) = ctx.state.actors.place(id) else { return };
    for (_, registered_at, handler) in handlers.iter().filter(|(table, ..)| *table == place.table) {
        if ctx.is_consumed {
            return;
        }
        ctx.origin = Origin::actor(id);
        ctx.probed(registered_at, |ctx| handler(place.row as usize, message, ctx));
    }
}
