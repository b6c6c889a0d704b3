//! What a server and its standby say to each other.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::journal::Journal;
use crate::server::clients::Session;
use crate::transfer::Transfer;

pub(super) const NEWS: &str = "net.news";
/// From the standby: how many ticks it has run.
pub(super) const FOLLOWED: &str = "net.followed";

#[derive(Serialize, Deserialize)]
pub(super) struct HandedSession {
    pub peer: u32,
    pub session: Session,
    pub journal: Journal,
}

/// How far a client's packets have got, in each direction.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::server) struct Progress {
    pub applied: u64,
    pub confirmed: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Turn {
    pub dt_ns: u64,
    pub inputs: ByteBuf,
    pub externals: ByteBuf,
    /// Of the state after it.
    pub hash: u64,
    pub newcomers: Vec<HandedSession>,
    pub progress: Vec<(u32, Progress)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum News {
    Start {
        state: Transfer,
        sessions: Vec<HandedSession>,
        patience_ms: u64,
    },
    Turn(Turn),
    /// From here on the server waits for the standby, which may therefore take over.
    Armed,
}
