//! The recorders' interface to a bus.

use super::Bus;
use super::state::{Activity, Tap};

/// Has room for any number of recorders.
pub trait Tappable {
    /// Adds one.
    fn attach_tap(&mut self, tap: Box<dyn Tap>);
}

impl Tappable for Bus {
    fn attach_tap(&mut self, tap: Box<dyn Tap>) {
        self.state.taps.retain(|tap| tap.activity() != Activity::Detached);
        self.state.taps.push(tap);
        self.state.open_sketchbook();
    }
}
