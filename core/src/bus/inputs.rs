//! The one entrance for the outside world.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Control;
use super::catalog::Catalog;
use super::cell::{cast, cast_mut};
use super::log::Boxed;
use crate::{ActorId, BusError, Data, Polled};

/// An input on its way into a tick.
pub struct Input {
    /// The index of its type.
    pub kind: u16,
    /// The actor that it is about.
    pub actor: Option<ActorId>,
    /// Where it came from.
    pub peer: u32,
    /// Its value.
    pub message: Boxed,
}

pub(super) enum Arrival {
    Input(Input),
    Control(Control),
}

/// Sends inputs to a bus from any thread. They arrive, in order, at the start of the next tick.
#[derive(Clone)]
pub struct InputSender {
    pub(super) channel: crossbeam_channel::Sender<Arrival>,
    pub(super) catalog: Arc<Catalog>,
    pub(super) is_live: Arc<AtomicBool>,
    pub(super) peer: u32,
}

impl InputSender {
    /// Queues an input, or a [`Control`].
    pub fn send<M: Data>(&self, input: M) -> Result<(), BusError> {
        self.post(None, input)
    }

    /// Queues an input about an actor.
    pub fn send_about<M: Data>(&self, actor: ActorId, input: M) -> Result<(), BusError> {
        self.post(Some(actor), input)
    }

    /// A sender whose inputs carry this peer id in their envelopes.
    pub fn for_peer(&self, peer: u32) -> Self {
        Self { peer, ..self.clone() }
    }

    fn post<M: Data>(&self, actor: Option<ActorId>, input: M) -> Result<(), BusError> {
        if let Some(control) = (&input as &dyn Any).downcast_ref::<Control>() {
            return self.enqueue(Arrival::Control(control.clone()));
        }
        let kind =
            self.catalog.kind_of::<M>().filter(|&kind| self.catalog.messages[usize::from(kind)].is_input);
        let kind = kind.ok_or_else(|| BusError::unregistered::<M>("input"))?;
        self.enqueue(Arrival::Input(Input { kind, actor, peer: self.peer, message: Box::new(input) }))
    }

    pub(super) fn enqueue(&self, arrival: Arrival) -> Result<(), BusError> {
        if !self.is_live.load(Ordering::Relaxed) {
            return Err(BusError::Replaying);
        }
        self.channel.send(arrival).map_err(|_| BusError::Closed)
    }
}

/// Keeps the device's side of a polled input, which is not game state and survives seeks.
pub(super) struct Sampler {
    pub kind: u16,
    pub slot: usize,
    /// Empty until the game polls, so that scripted values stay in force.
    pub live: Option<Box<dyn Any>>,
    /// A copy of the first value, if it differs from the second.
    pub changed: fn(&dyn Any, &dyn Any) -> Option<Boxed>,
    pub copy: fn(&dyn Any) -> Box<dyn Any>,
    pub settle: fn(&mut dyn Any),
    /// Makes the first value a sample that follows the second.
    pub follow: fn(&mut dyn Any, &dyn Any),
}

impl Sampler {
    pub fn of<P: Polled>(kind: u16, slot: usize) -> Self {
        Self {
            kind,
            slot,
            live: None,
            changed: |live, held| {
                (cast::<P>(live) != cast::<P>(held)).then(|| Box::new(cast::<P>(live).clone()) as Boxed)
            },
            copy: |value| Box::new(cast::<P>(value).clone()),
            settle: |value| cast_mut::<P>(value).settle(),
            follow: |live, held| {
                let sample = std::mem::replace(cast_mut::<P>(live), cast::<P>(held).clone());
                cast_mut::<P>(live).absorb(sample);
            },
        }
    }
}
