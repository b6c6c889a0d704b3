//! The interface of scripts and networks, which have inputs by name and not by type.

use super::Bus;
use super::inputs::{Arrival, Input};
use crate::BusError;

/// Gives a bus live inputs whose Rust types the caller does not know.
pub trait Feed {
    /// Queues a live input whose type is known only by its index.
    fn enqueue(&self, input: Input) -> Result<(), BusError>;
    /// Forgets the live inputs that wait for the next tick.
    fn drop_inputs(&self);
}

impl Feed for Bus {
    fn enqueue(&self, input: Input) -> Result<(), BusError> {
        self.sender.enqueue(Arrival::Input(input))
    }

    fn drop_inputs(&self) {
        self.arrivals.try_iter().for_each(drop);
    }
}
