//! Lets a replay look at the state around every handler, to learn which of them changed a value.

use std::panic::Location;

use super::{Ctx, Envelope, Sender, State};

/// Where a handler was registered.
pub(super) type Place = &'static Location<'static>;

/// One call of a handler.
pub struct HandlerCall<'s> {
    /// Whether it has returned, or is about to run.
    pub has_run: bool,
    /// The index of its message among the tick's.
    pub index: u32,
    /// The name of that message's type.
    pub type_name: &'s str,
    /// That message's envelope.
    pub envelope: Envelope,
    /// The component or actor whose handler it is.
    pub owner: Sender,
    /// Where it was registered.
    pub place: &'static Location<'static>,
}

/// Is called before and after every handler, with the whole state in its place.
pub type Probe = Box<dyn FnMut(&State, &HandlerCall<'_>)>;

impl Ctx<'_> {
    /// Runs a handler, which takes its component or actor on loan and puts it back.
    #[inline(always)]
    pub(super) fn probed(&mut self, place: Place, handle: impl FnOnce(&mut Self)) {
        if self.state.probe.is_some() {
            self.call_probe(place, false);
        }
        handle(self);
        if self.state.probe.is_some() {
            self.call_probe(place, true);
        }
    }

    #[cold]
    fn call_probe(&mut self, place: Place, has_run: bool) {
        let Some((index, envelope)) = self.handling.zip(self.envelope()) else { return };
        let Some(mut probe) = self.state.probe.take() else { return };
        let type_name = self.catalog.name_of(self.state.waiting.entries[index as usize].kind);
        let owner = self.catalog.sender(self.origin);
        probe(self.state, &HandlerCall { has_run, index, type_name, envelope, owner, place });
        self.state.probe = Some(probe);
    }
}
