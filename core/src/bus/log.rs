//! The messages of one tick, kept in their Rust types so that the game's thread never serializes them.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::tally::Covered;
use crate::value::{self, Columns, Value, ValueError};
use crate::{ActorId, Data, Drawn};

/// Who sent a message, in one word. No actor has the generations 0, 2, 4 and 6, which leaves those for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin(u64);

/// Who sent a message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sender {
    /// It is an input from outside the game's logic.
    Input {
        /// The machine or player that it came from; 0 unless the game says otherwise.
        peer: u32,
    },
    /// The bus: ticks, timers and despawns.
    Bus,
    /// The game's own code outside any handler: its set-up, or a log-only game.
    Game,
    /// The component of this name.
    Component(Arc<str>),
    /// An actor's handler.
    Actor(ActorId),
}

impl Origin {
    pub(super) const BUS: Self = Self(4 << 32);
    pub(super) const GAME: Self = Self(6 << 32);

    pub(super) fn input(peer: u32) -> Self {
        Self(peer.into())
    }

    #[inline]
    pub(super) fn component(slot: usize) -> Self {
        Self(2 << 32 | slot as u64)
    }

    #[inline]
    pub(super) fn actor(id: ActorId) -> Self {
        Self(id.to_bits())
    }

    /// The peer, if the message is an input.
    #[inline]
    pub fn peer(self) -> Option<u32> {
        self.0.try_into().ok()
    }

    pub(super) fn as_component(self) -> Option<usize> {
        (self.0 >> 32 == 2).then_some(self.0 as u32 as usize)
    }

    /// The actor, if one sent the message.
    #[inline]
    pub fn as_actor(self) -> Option<ActorId> {
        let id = ActorId::from_bits(self.0);
        (self.0 >> 32 & 1 == 1 || id.is_entity()).then_some(id)
    }
}

/// The envelope of one message, and where its value is.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub(super) actor: u64,
    /// Who sent it.
    pub origin: Origin,
    /// Its place in its type's queue.
    pub row: u32,
    /// How many messages back its cause is; 0 for none.
    pub cause_distance: u32,
    /// The index of its type.
    pub kind: u16,
    /// Whether a handler stopped its delivery.
    pub consumed: bool,
}

impl Entry {
    /// The actor that it is about.
    #[inline]
    pub fn actor(&self) -> Option<ActorId> {
        (self.actor != 0).then_some(ActorId::from_bits(self.actor))
    }
}

/// A value that belongs to a tick without being a message: an external or a note.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    /// What the game called it.
    pub name: String,
    /// The value.
    pub value: Value,
}

/// The external that marks a tick which starts from a loaded state. Its field `tick` is where the game's clock then stands.
pub const RESTORE: &str = "aa.restore";

/// A message whose type is known only by its index.
pub type Boxed = Box<dyn Any + Send>;

/// The messages of one type.
pub trait Queue: Any + Send {
    /// How many it holds.
    fn count(&self) -> usize;
    /// Appends some of them to columns.
    fn pack(&self, rows: Range<usize>, columns: &mut Columns) -> Result<(), ValueError>;
    /// One of them without its type.
    fn value(&self, row: usize) -> Result<Value, ValueError>;
    /// The hash of one of them.
    fn hash(&self, row: usize) -> Result<u64, ValueError>;
    /// Its hash 2, to which the order of a hash table is nothing.
    fn order_free_hash(&self, row: usize) -> Result<u64, ValueError>;
    /// Drops them all.
    fn clear(&mut self);
    /// Empties it. Messages that own memory go to `spent` in place of those there, and others are just forgotten.
    fn retire_into(&mut self, spent: &mut dyn Queue);
    /// An empty queue of the same type.
    fn fresh(&self) -> Box<dyn Queue>;
    /// Moves them all to the end of another queue of the same type.
    fn drain_into(&mut self, other: &mut dyn Queue);
    /// Appends a message of the queue's type.
    fn push_boxed(&mut self, message: Boxed);
}

impl<M: Data> Queue for Vec<M> {
    fn count(&self) -> usize {
        self.len()
    }

    fn pack(&self, rows: Range<usize>, columns: &mut Columns) -> Result<(), ValueError> {
        self[rows].iter().try_for_each(|message| columns.push(message))
    }

    fn value(&self, row: usize) -> Result<Value, ValueError> {
        Value::of(&self[row])
    }

    fn hash(&self, row: usize) -> Result<u64, ValueError> {
        value::hash(&self[row])
    }

    fn order_free_hash(&self, row: usize) -> Result<u64, ValueError> {
        let mut hasher = value::FieldHasher::whole();
        hasher.hash(&self[row]).map(|()| hasher.total())
    }

    fn clear(&mut self) {
        Vec::clear(self);
    }

    fn retire_into(&mut self, spent: &mut dyn Queue) {
        if std::mem::needs_drop::<M>() && !self.is_empty() {
            spent.clear();
            self.drain_into(spent);
        }
        Vec::clear(self);
    }

    fn fresh(&self) -> Box<dyn Queue> {
        Box::new(Self::new())
    }

    fn drain_into(&mut self, other: &mut dyn Queue) {
        let other: &mut Self = (other as &mut dyn Any).downcast_mut().expect("queues pair up by index");
        if other.is_empty() { std::mem::swap(self, other) } else { other.append(self) }
    }

    fn push_boxed(&mut self, message: Boxed) {
        self.push(*message.downcast().expect("a boxed message comes with its type's index"));
    }
}

/// Everything that happened in one tick.
#[derive(Default)]
pub struct TickLog {
    /// The tick's number in a recording.
    pub tick: u64,
    /// Its number on the game's own clock, which a restore sets back.
    pub own_tick: u64,
    /// Its length.
    pub dt_ns: u64,
    /// The sequence number of its first message.
    pub first_seq: u64,
    /// Its messages, in the order of delivery.
    pub entries: Vec<Entry>,
    /// Their values, by type.
    pub queues: Vec<Box<dyn Queue>>,
    /// What externals returned, in the order of the calls.
    pub externals: Vec<Named>,
    /// What observers noted.
    pub notes: Vec<Named>,
    /// The shapes that were drawn, if a recorder keeps them.
    pub drawn: Drawn,
    /// The feature combinations that occurred.
    pub covered: Vec<Covered>,
}

impl TickLog {
    /// An empty log for the same message types.
    pub fn fresh(&self) -> Self {
        Self { queues: self.queues.iter().map(|queue| queue.fresh()).collect(), ..Self::default() }
    }

    /// Drops all but its messages.
    pub(super) fn clear_extras(&mut self) {
        self.externals.clear();
        self.notes.clear();
        self.drawn = Drawn::default();
        self.covered.clear();
    }

    /// The value of a message, if it has this type.
    pub fn get<M: Data>(&self, entry: &Entry) -> Option<&M> {
        let queue: &dyn Any = &*self.queues[usize::from(entry.kind)];
        queue.downcast_ref::<Vec<M>>()?.get(entry.row as usize)
    }

    /// The value of a message, without its type.
    pub fn value(&self, entry: &Entry) -> Result<Value, ValueError> {
        self.queues[usize::from(entry.kind)].value(entry.row as usize)
    }
}

/// How the names of the externals begin in which an adapter keeps the timing of its engine's background work.
pub const TIMING_PREFIX: &str = "aa.timing.";
