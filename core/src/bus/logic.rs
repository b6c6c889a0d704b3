//! The code of a game, apart from its state.

use super::State;
use super::inputs::Sampler;
use super::log::{Entry, TickLog};
use super::route::Route;
use super::sketchbook::Drawer;

/// The code of a game, which a tick never changes.
pub(super) struct Logic {
    pub routes: Vec<Box<dyn Route>>,
    pub samplers: Vec<Sampler>,
    pub invariants: Vec<Invariant>,
    pub drawers: Vec<Drawer>,
    /// Each with the index of the message type that it follows.
    pub followers: Vec<(u16, Follower)>,
    pub suspects: Vec<Lines>,
    pub remarks: Vec<Lines>,
    pub delay_tasks: Option<DelayTasks>,
}

/// Brings the state up to date with a message that is played back.
pub(super) type Follower = Box<dyn Fn(&mut State, &TickLog, &Entry)>;

/// Gives lines for a verdict.
pub(super) type Lines = Box<dyn Fn(&State) -> Vec<String>>;

/// Holds up the tasks that start in even ticks if given 0, and in odd ones if given 1.
pub(super) type DelayTasks = fn(&State, u64);

/// A name, and a check that gives the evidence against it.
pub(super) type Invariant = (String, Box<dyn Fn(&State) -> Result<(), String>>);
