//! Messages from code that has no `Ctx`.
//!
//! Invariant: their order never depends on which thread came first. What is sent through `&mut` has the order of
//! the program. What is sent through `&` may have raced, so it is sorted by what it says.

use std::any::TypeId;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Ctx;
use super::catalog::Catalog;
use super::log::Origin;
use crate::value::FieldHasher;
use crate::{ActorId, Data};

/// Collects messages where no [`Ctx`] can be reached, such as in an ECS's systems or on other threads.
/// [`Ctx::send_all`] sends them, in the same order on every run.
///
/// | With | Call | Order |
/// |---|---|---|
/// | `&mut Outbox` | [`send`](Self::send), [`send_about`](Self::send_about) | That of the calls |
/// | `&Outbox`, on any thread | [`by`](Self::by) or [`lane`](Self::lane), and send on the [`Lane`] | Within a lane, that of the calls. Lanes are sorted by sender, and then by content. |
///
/// ```
/// use afteraction::bus::Outbox;
/// use afteraction::prelude::*;
///
/// let game = Game::new("threads", "1", |_: &(), game| {
///     game.message::<u32>("found");
///     game.component("finds", Vec::<u32>::new()).on(|finds, &found: &u32, _| finds.push(found)).on(|_, _: &Tick, ctx| {
///         let outbox = &Outbox::new();
///         std::thread::scope(|threads| {
///             for scout in 0..3 {
///                 threads.spawn(move || outbox.by(ActorId::entity(scout, 0)).send(scout * 10));
///             }
///         });
///         ctx.send_all(outbox);
///     });
/// });
/// let mut bus = game.start(0)?;
/// bus.step()?;
/// assert_eq!(bus.get::<Vec<u32>>(), &[0, 10, 20]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Outbox(Mutex<Vec<Batch>>);

enum Batch {
    InOrder(Vec<Letter>),
    /// The lanes that were closed between two uses of `&mut`.
    Raced(Vec<Vec<Letter>>),
}

struct Letter {
    sender: Option<ActorId>,
    actor: Option<ActorId>,
    content: Box<dyn Content>,
}

/// What a letter says, behind its type.
trait Content: Send {
    /// The registered name of its type, and its hash.
    fn rank<'c>(&self, catalog: &'c Catalog) -> (&'c str, u64);
    fn deliver(self: Box<Self>, actor: Option<ActorId>, ctx: &mut Ctx<'_>);
}

struct Message<M>(M);

impl<M: Data> Content for Message<M> {
    /// A message that is not registered or cannot be stored fails later, with the reason.
    fn rank<'c>(&self, catalog: &'c Catalog) -> (&'c str, u64) {
        let name = catalog.kinds.get(&TypeId::of::<M>()).map_or("", |&kind| catalog.name_of(kind));
        let mut hasher = FieldHasher::whole();
        (name, hasher.hash(&self.0).map_or(0, |()| hasher.total()))
    }

    fn deliver(self: Box<Self>, actor: Option<ActorId>, ctx: &mut Ctx<'_>) {
        ctx.post(actor, self.0);
    }
}

struct SpawnNote;

impl Content for SpawnNote {
    fn rank<'c>(&self, _: &'c Catalog) -> (&'c str, u64) {
        ("aa.spawned", 0)
    }

    fn deliver(self: Box<Self>, actor: Option<ActorId>, ctx: &mut Ctx<'_>) {
        actor.into_iter().for_each(|entity| ctx.note_spawn(entity));
    }
}

impl Outbox {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    fn batches(&self) -> MutexGuard<'_, Vec<Batch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn push(&mut self, actor: Option<ActorId>, content: impl Content + 'static) {
        let letter = Letter { sender: None, actor, content: Box::new(content) };
        let mut batches = self.batches();
        match batches.last_mut() {
            Some(Batch::InOrder(letters)) => letters.push(letter),
            _ => batches.push(Batch::InOrder(vec![letter])),
        }
    }

    /// Adds a message, after all that it holds.
    pub fn send<M: Data>(&mut self, message: M) {
        self.push(None, Message(message));
    }

    /// Adds a message about an actor, after all that it holds.
    pub fn send_about<M: Data>(&mut self, actor: ActorId, message: M) {
        self.push(Some(actor), Message(message));
    }

    /// A lane for what one actor does. The chain of causes goes on from its messages to its spawning.
    pub fn by(&self, sender: ActorId) -> Lane<'_> {
        Lane { outbox: self, sender: Some(sender), letters: Vec::new() }
    }

    /// A lane for one piece of work, whose messages are from the handler that sends them all.
    pub fn lane(&self) -> Lane<'_> {
        Lane { outbox: self, sender: None, letters: Vec::new() }
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        if !self.batches().is_empty() && !std::thread::panicking() {
            tracing::warn!("an outbox was dropped with messages in it; pass it to `Ctx::send_all`");
        }
    }
}

impl fmt::Debug for Outbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outbox").finish_non_exhaustive()
    }
}

/// Messages that stay together and in order. They reach their [`Outbox`] when it is dropped.
///
/// Take one for each entity or item, and not for each thread: how a pool splits its work differs from run to run.
pub struct Lane<'o> {
    outbox: &'o Outbox,
    sender: Option<ActorId>,
    letters: Vec<Letter>,
}

impl Lane<'_> {
    fn push(&mut self, actor: Option<ActorId>, content: impl Content + 'static) {
        self.letters.push(Letter { sender: self.sender, actor, content: Box::new(content) });
    }

    /// Adds a message. In an actor's lane it is about that actor.
    pub fn send<M: Data>(&mut self, message: M) {
        self.push(self.sender, Message(message));
    }

    /// Adds a message about an actor.
    pub fn send_about<M: Data>(&mut self, actor: ActorId, message: M) {
        self.push(Some(actor), Message(message));
    }

    /// Does what [`Ctx::note_spawn`] does, with this lane's actor as the sender.
    pub fn note_spawn(&mut self, entity: ActorId) {
        self.push(Some(entity), SpawnNote);
    }
}

impl Drop for Lane<'_> {
    fn drop(&mut self) {
        if self.letters.is_empty() {
            return;
        }
        let letters = std::mem::take(&mut self.letters);
        let mut batches = self.outbox.batches();
        match batches.last_mut() {
            Some(Batch::Raced(lanes)) => lanes.push(letters),
            _ => batches.push(Batch::Raced(vec![letters])),
        }
    }
}

impl fmt::Debug for Lane<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lane").field("sender", &self.sender).finish_non_exhaustive()
    }
}

impl Batch {
    fn into_letters(self, catalog: &Catalog) -> Vec<Letter> {
        match self {
            Self::InOrder(letters) => letters,
            Self::Raced(mut lanes) => {
                let rank = |letter: &Letter| (letter.sender, letter.actor, letter.content.rank(catalog));
                lanes.sort_by_cached_key(|lane| lane.iter().map(rank).collect::<Vec<_>>());
                lanes.into_iter().flatten().collect()
            }
        }
    }
}

impl Ctx<'_> {
    /// Sends all that an outbox holds, as effects of the message being handled, and leaves it empty.
    ///
    /// Wait for the threads that fill it first. A lane that is still open is not in it yet.
    pub fn send_all(&mut self, outbox: &Outbox) {
        let batches = std::mem::take(&mut *outbox.batches());
        let handler = self.origin;
        for batch in batches {
            for Letter { sender, actor, content } in batch.into_letters(&self.catalog) {
                self.origin =
                    sender.map(Origin::actor).filter(|it| it.as_actor().is_some()).unwrap_or(handler);
                content.deliver(actor.or(handler.as_actor()), self);
            }
        }
        self.origin = handler;
    }
}
