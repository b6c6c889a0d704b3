//! The settings of one side.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::handshake::{HELLO, Hello, Role, Terms};
use crate::link::{Limits, Link};
use crate::{Connection, Protocol};

/// A server is trusted with this much in one tick.
const FROM_SERVER_BYTES: usize = 16 << 20;

/// One side of a connection, before it is opened.
#[derive(Clone)]
#[must_use = "nothing is opened until `serve` or `join` is called"]
pub struct Endpoint {
    pub(crate) protocol: Protocol,
    pub(crate) token: String,
    pub(crate) control_token: Option<String>,
    pub(crate) recordings: Option<PathBuf>,
    pub(crate) reviews_everything: bool,
    pub(crate) max_peers: usize,
    pub(crate) limits: Limits,
}

impl Endpoint {
    /// With no tokens, which a server allows only if no other machine can reach it.
    pub fn new(protocol: &Protocol) -> Self {
        Self {
            protocol: protocol.clone(),
            token: String::new(),
            control_token: None,
            recordings: None,
            reviews_everything: false,
            max_peers: 512,
            limits: Limits { packet: 64 << 10, backlog: 4 << 20, timeout: Duration::from_secs(10) },
        }
    }

    /// The secret that a client needs to join.
    pub fn token(self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self }
    }

    /// Lets whoever has this other secret control a server's recorder and reviews.
    pub fn control_token(self, token: &str) -> Self {
        Self { control_token: Some(token.to_owned()), ..self }
    }

    /// The folder in which a server makes and finds recordings. No request reaches outside it.
    pub fn recordings(self, folder: impl AsRef<Path>) -> Self {
        Self { recordings: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Has a review show every client every remote actor, hidden ones too, and every message that is meant for reviews.
    ///
    /// Without this, each client is shown what it was shown at the time, and one that was not there sees nothing.
    pub fn review_everything(self) -> Self {
        Self { reviews_everything: true, ..self }
    }

    /// How many clients a server takes; 512 by default.
    pub fn max_peers(self, max_peers: usize) -> Self {
        Self { max_peers, ..self }
    }

    /// How much a client may send in one of its ticks, in bytes and in decoded items; 65,536 by default.
    pub fn max_packet(mut self, size: usize) -> Self {
        self.limits.packet = size.min(FROM_SERVER_BYTES);
        self
    }

    /// How many bytes may wait for a peer before it is dropped as too slow; 4 MiB by default.
    pub fn max_backlog(mut self, bytes: usize) -> Self {
        self.limits.backlog = bytes;
        self
    }

    /// How long a peer may be silent; 10 seconds by default. One that runs its loop never is.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.limits.timeout = timeout;
        self
    }

    pub(crate) fn heartbeat(&self) -> Duration {
        (self.limits.timeout / 4).min(Duration::from_secs(1))
    }

    pub(crate) fn call(&self, connection: impl Connection, role: Role) -> Link {
        let mut link = Link::new(Box::new(connection), Limits { packet: FROM_SERVER_BYTES, ..self.limits });
        let heartbeat_ms = self.heartbeat().as_millis() as u64;
        link.send_one(
            HELLO,
            &Hello { role, token: self.token.clone(), terms: Terms::of(&self.protocol), heartbeat_ms },
        );
        link.heartbeat = self.heartbeat();
        link.flush();
        link
    }
}

impl std::fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Endpoint").field("protocol", &self.protocol).finish_non_exhaustive()
    }
}
