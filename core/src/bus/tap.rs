//! The recorder's interface to a bus.

use super::Bus;
use super::state::Tap;

/// Has room for one recorder.
pub trait Tappable {
    /// Seats a recorder, in place of any other.
    fn attach_tap(&mut self, tap: Box<dyn Tap>);
    /// Whether a recorder is attached.
    fn is_tapped(&self) -> bool;
}

impl Tappable for Bus {
    fn attach_tap(&mut self, tap: Box<dyn Tap>) {
        self.state.tap = Some(tap);
    }

    fn is_tapped(&self) -> bool {
        self.state.tap.as_ref().is_some_and(|tap| tap.is_attached())
    }
}
