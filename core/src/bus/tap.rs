//! The seat of the recorder: an observer that also sees a tick begin, and may keep its log.

use super::log::{Named, TickLog};
use super::{Control, State};

/// Why a tick did not finish.
#[derive(Clone, Copy, Debug)]
pub enum Failure<'a> {
    /// A handler panicked with this message.
    Panic(&'a str),
    /// The bus stopped it.
    Error(&'a crate::BusError),
}

/// What a bus tells its recorder.
pub trait Tap {
    /// False once it has let go of the bus, so that another may take its place.
    fn is_attached(&self) -> bool;
    /// A request arrived, from a handler or from outside. The state is between two ticks.
    fn control(&mut self, state: &State, control: Control, is_derived: bool);
    /// A tick is about to run. The log holds its inputs.
    fn tick_starting(&mut self, log: &TickLog);
    /// An external is about to return.
    fn external(&mut self, external: &Named);
    /// A tick has run. The log may be swapped for an empty one.
    fn tick_finished(&mut self, state: &State, log: &mut TickLog);
    /// A tick died. The log holds what had been sent until then.
    fn tick_failed(&mut self, log: &mut TickLog, failure: Failure<'_>);
    /// The state is about to be replaced or dropped, so the recording cannot go on. It is not given
    /// if a tick died halfway.
    fn interrupted(&mut self, state: Option<&State>);
}
