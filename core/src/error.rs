//! What can go wrong while building or running a bus.

use crate::ActorId;
use crate::text::printable;
use crate::value::ValueError;

/// A bus could not be built, or could not do what was asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum BusError {
    #[error("the name {name:?} {problem}; choose another")]
    BadName { name: String, problem: &'static str },
    #[error("`{rust_type}` is registered twice; wrap one use of it in a type of its own")]
    RegisteredTwice { rust_type: &'static str },
    #[error("`{rust_type}` is not registered; call `Builder::{method}` with it when building the game")]
    Unregistered { rust_type: &'static str, method: &'static str },
    #[error("this game has no {what} named {name:?}; {remedy}")]
    UnknownName { what: &'static str, name: String, remedy: String },
    #[error("the game could not be built: {}", printable(.reason))]
    Build { reason: String },
    #[error("{what} does not fit this game: {cause}")]
    Unreadable { what: String, cause: ValueError },
    #[error("{what} cannot be stored: {cause}")]
    Unwritable { what: String, cause: ValueError },
    #[error(
        "{part:?} has no saved form, so its state cannot be restored; register it with `Builder::component`"
    )]
    NotRestorable { part: String },
    #[error(
        "{part:?} is saved by `Clone`, which no recording can store; derive serde, and register it with `Builder::component`"
    )]
    OnlyCloned { part: String },
    #[error("the state cannot be saved: {}", printable(.reason))]
    Unsavable { reason: String },
    #[error("a {kind:?} is shown as {id}, which is not the id of an entity; make it with `ActorId::entity`")]
    NotAnEntity { id: ActorId, kind: String },
    #[error(
        "{id} is shown twice, as a {:?} and as a {:?}; give each entity an id of its own, such as by a generation for each list",
        .kinds[0], .kinds[1]
    )]
    ShownTwice { id: ActorId, kinds: [String; 2] },
    #[error("{id} is an entity of the game's, which the bus cannot despawn; remove it from its part")]
    NotOwned { id: ActorId },
    #[error("the saved actors contradict each other; the keyframe is damaged")]
    BadRoster,
    #[error("the asset {name:?} could not be loaded: {}", printable(.reason))]
    Asset { name: String, reason: String },
    #[error("an actor named {name:?} exists already; despawn it first, or choose another name")]
    NameTaken { name: String },
    #[error(
        "tick {tick} sent more than {limit} messages ({cycle}); end the chain with a condition or a timer"
    )]
    Storm { tick: u64, limit: usize, cycle: String },
    #[error("{INVARIANT}{name:?}{IS_BROKEN}{}", crate::text::printable(.evidence))]
    Invariant { name: String, evidence: String },
    #[error("a replay takes no live input; take over first")]
    Replaying,
    #[error("the bus has been dropped; stop sending to it")]
    Closed,
    #[error("{0}")]
    WrongStep(&'static str),
    #[error("a change from outside a handler cannot be replayed; send an input, or call `Builder::log_only`")]
    NotLogOnly,
    #[error("tick {tick} failed halfway, so the state is unreliable; restore a snapshot or start again")]
    Poisoned { tick: u64 },
}

impl BusError {
    pub(crate) fn unregistered<T>(method: &'static str) -> Self {
        Self::Unregistered { rust_type: std::any::type_name::<T>(), method }
    }

    pub(crate) fn unreadable(what: &str, name: &str) -> impl FnOnce(ValueError) -> Self {
        move |cause| Self::Unreadable { what: format!("{what} {name:?}"), cause }
    }

    pub(crate) fn unwritable(what: &str, name: &str) -> impl FnOnce(ValueError) -> Self {
        move |cause| Self::Unwritable { what: format!("{what} {name:?}"), cause }
    }
}

const INVARIANT: &str = "the invariant ";
const IS_BROKEN: &str = " is broken: ";

/// The quoted name in the text of a [`BusError::Invariant`], which is all that a recording keeps of one.
pub fn broken_invariant(message: &str) -> Option<&str> {
    Some(message.strip_prefix(INVARIANT)?.split_once(IS_BROKEN)?.0)
}
