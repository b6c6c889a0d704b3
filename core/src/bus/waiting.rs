//! Holds sent messages until the wave before them has been delivered.
//!
//! Handlers borrow the message that they are handling from the tick's log, so what they send must
//! wait elsewhere. Moving it over a wave at a time keeps the order first in, first out.

use std::any::Any;

use super::catalog::Catalog;
use super::log::{Boxed, Entry, Origin, Queue, TickLog};
use crate::{ActorId, Data};

/// The envelope fields that a sender decides.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub origin: Origin,
    pub actor: Option<ActorId>,
    /// The index of the cause among the tick's messages.
    pub cause: Option<u32>,
}

impl Address {
    pub fn uncaused(origin: Origin, actor: Option<ActorId>) -> Self {
        Self { origin, actor, cause: None }
    }
}

pub(super) struct Waiting {
    /// The envelopes of the whole tick so far, delivered or not.
    pub entries: Vec<Entry>,
    pub queues: Vec<Box<dyn Queue>>,
    /// For each type, how many of its messages this tick has had.
    sent: Vec<u32>,
    waiting_kinds: Vec<u16>,
    /// The messages of an earlier tick, by type. One is dropped for each that is sent, on the thread that made it,
    /// so that the allocator can hand its memory straight on.
    spent: Vec<Box<dyn Queue>>,
}

impl Waiting {
    pub fn new(catalog: &Catalog) -> Self {
        let queues = catalog.new_queues();
        Self {
            entries: Vec::new(),
            sent: vec![0; queues.len()],
            queues,
            waiting_kinds: Vec::new(),
            spent: catalog.new_queues(),
        }
    }

    /// Returns false if the type is not registered.
    #[inline(always)]
    pub fn push<M: Data>(&mut self, catalog: &Catalog, address: Address, message: M) -> bool {
        let Some(kind) = catalog.kind_of::<M>() else { return false };
        let queue: &mut dyn Any = &mut *self.queues[usize::from(kind)];
        let Some(queue) = queue.downcast_mut::<Vec<M>>() else { return false };
        let was_empty = queue.is_empty();
        queue.push(message);
        self.enter(kind, was_empty, address);
        if std::mem::needs_drop::<M>() {
            let spent: &mut dyn Any = &mut *self.spent[usize::from(kind)];
            spent.downcast_mut::<Vec<M>>().and_then(Vec::pop);
        }
        true
    }

    pub fn push_boxed(&mut self, kind: u16, address: Address, message: Boxed) {
        let queue = &mut self.queues[usize::from(kind)];
        let was_empty = queue.count() == 0;
        queue.push_boxed(message);
        self.enter(kind, was_empty, address);
    }

    #[inline(always)]
    fn enter(&mut self, kind: u16, was_empty: bool, address: Address) {
        if was_empty {
            self.waiting_kinds.push(kind);
        }
        let sent = &mut self.sent[usize::from(kind)];
        let entry = Entry {
            actor: address.actor.map_or(0, ActorId::to_bits),
            origin: address.origin,
            row: *sent,
            cause_distance: address.cause.map_or(0, |cause| self.entries.len() as u32 - cause),
            kind,
            consumed: false,
        };
        *sent += 1;
        self.entries.push(entry);
    }

    /// Moves the waiting values to the end of the log's queues.
    pub fn release(&mut self, log_queues: &mut [Box<dyn Queue>]) {
        for kind in self.waiting_kinds.drain(..).map(usize::from) {
            self.queues[kind].drain_into(&mut *log_queues[kind]);
        }
    }

    /// Empties a log, which keeps its memory.
    pub fn retire(&mut self, log: &mut TickLog) {
        if !log.entries.is_empty() {
            log.entries.clear();
            log.queues
                .iter_mut()
                .zip(&mut self.spent)
                .for_each(|(queue, spent)| queue.retire_into(&mut **spent));
        }
        log.clear_extras();
    }

    /// Hands over the tick's envelopes in exchange for an empty list.
    pub fn end_tick(&mut self, empty: &mut Vec<Entry>) {
        std::mem::swap(&mut self.entries, empty);
        self.sent.fill(0);
    }
}
