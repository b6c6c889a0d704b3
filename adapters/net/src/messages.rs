//! The messages that a bridge itself puts on a bus.

use serde::{Deserialize, Serialize};

/// The peer id of the server. Clients count from 2, and no id is used twice. Local inputs have 0.
pub const SERVER: u32 = 1;

pub(crate) const JOINED: &str = "net.joined";
pub(crate) const LOGGED_ON: &str = "net.logged_on";
pub(crate) const LEFT: &str = "net.left";
pub(crate) const REFUSED: &str = "net.refused";
pub(crate) const STAMP: &str = "net.stamp";
pub(crate) const REVIEW: &str = "net.review";
pub(crate) const HIDDEN: &str = "net.hidden";

/// An input on both sides: a client has joined. Recorded as `net.joined`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Joined {
    /// The client's peer id.
    pub client: u32,
    /// The other side's version of the protocol.
    pub version: u32,
    /// A random number that both sides share, which tells this connection from all others.
    pub connection: u64,
}

/// An input on both sides, right after [`Joined`]: that client has shown its password. Recorded as `net.logged_on`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoggedOn {
    /// Its name, in the letter case that it was registered with.
    pub account: String,
    /// On the server, what was last [saved](crate::NetCtx::save_account) for it.
    pub saved: Option<String>,
}

/// An input: the connection to its peer has ended. On the server it is about that peer's agent.
/// Recorded as `net.left`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Left {
    /// Why. It may be the peer's own words.
    pub reason: String,
}

/// An input: its peer has not accepted a message, or a handler there has rejected it. Recorded as
/// `net.refused`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refused {
    /// The name of that message's type.
    pub message: String,
    /// Why, in the peer's own words.
    pub reason: String,
}

/// An input: those that follow it from the same peer were sent in this tick of that peer. Recorded as
/// `net.stamp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stamp {
    /// As the peer claims it.
    pub tick: u64,
}

/// An input on a client: the server is showing a recording, or has gone back to the live game. During a
/// review, remote actors are replaced in every tick, so do not extrapolate them. Recorded as `net.review`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Review {
    /// The recording's name, or none when the review is over.
    pub recording: Option<String>,
    /// The tick being shown.
    pub tick: u64,
    /// The recording's first and last ticks.
    pub ticks: std::ops::Range<u64>,
    /// Whether it stands still.
    pub is_paused: bool,
    /// Simulation seconds per real second.
    pub speed: f64,
}

/// A message on the server's bus, addressed to some clients. [`NetCtx`](crate::NetCtx) sends these, and
/// they are recorded under the name of `M`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct To<M> {
    /// Who gets it; none for everyone.
    pub peers: Option<Vec<u32>>,
    /// The name of the remote actor that it is about there.
    pub about: Option<String>,
    /// What they get.
    pub message: M,
}

/// Creates or replaces a remote actor.
#[derive(Serialize, Deserialize)]
pub(crate) struct Shown<A> {
    pub name: String,
    pub actor: A,
}

/// Removes the remote actor that it is about.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hidden;

/// Ends a connection.
#[derive(Serialize, Deserialize)]
pub(crate) struct Disconnect {
    pub peer: u32,
    pub reason: String,
}

/// Replaces what an account keeps.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Save {
    pub account: String,
    pub data: String,
}
