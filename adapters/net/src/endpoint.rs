//! The settings of one side.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::handshake::{HELLO, Hello, Logon, Role, Terms};
use crate::link::{Limits, Link};
use crate::{AccountStore, Connection, Protocol};

/// A server is trusted with this much in one tick.
pub(crate) const FROM_SERVER_BYTES: usize = 16 << 20;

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
    pub(crate) late_guests: usize,
    pub(crate) limits: Limits,
    pub(crate) accounts: Option<Arc<dyn AccountStore>>,
    pub(crate) logon: Option<Logon>,
    pub(crate) witness: Option<PathBuf>,
    pub(crate) failover_after: Duration,
    pub(crate) reached_at: Option<(String, u16)>,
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
            late_guests: 0,
            limits: Limits { packet: 64 << 10, backlog: 4 << 20, timeout: Duration::from_secs(10) },
            accounts: None,
            logon: None,
            witness: None,
            failover_after: Duration::from_secs(1),
            reached_at: None,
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

    /// Lets guests join a lockstep game that has begun, up to so many more than it began with.
    pub fn late_guests(self, late_guests: usize) -> Self {
        Self { late_guests, ..self }
    }

    /// Lets a server's clients register and log on. Those who do neither are guests.
    pub fn accounts(self, store: impl AccountStore) -> Self {
        Self { accounts: Some(Arc::new(store)), ..self }
    }

    /// Has a client log on. Both buses then get [`LoggedOn`](crate::LoggedOn), and neither gets the password.
    pub fn log_on(self, account: &str, password: &str) -> Self {
        self.with_logon(account, password, false)
    }

    /// Has a client make a new account, and log on to it.
    pub fn register(self, account: &str, password: &str) -> Self {
        self.with_logon(account, password, true)
    }

    fn with_logon(self, account: &str, password: &str, is_new: bool) -> Self {
        Self {
            logon: Some(Logon { account: account.to_owned(), password: password.to_owned(), is_new }),
            ..self
        }
    }

    /// Lets a server have a [standby](Self::stand_by). Both name the same folder, in which they settle who serves.
    pub fn witness(self, folder: impl AsRef<Path>) -> Self {
        Self { witness: Some(folder.as_ref().to_owned()), ..self }
    }

    /// How long a server and its standby wait for each other before one goes on alone; 1 second by default.
    /// A standby takes the server's setting. Keep it below the clients' [`timeout`](Self::timeout).
    pub fn failover_after(self, failover_after: Duration) -> Self {
        Self { failover_after, ..self }
    }

    /// Where clients find a standby, if that is not where it listens.
    pub fn reached_at(self, host: &str, port: u16) -> Self {
        Self { reached_at: Some((host.to_owned(), port)), ..self }
    }

    pub(crate) fn heartbeat(&self) -> Duration {
        let longest = if self.witness.is_some() { self.failover_after / 4 } else { Duration::MAX };
        (self.limits.timeout / 4).min(Duration::from_secs(1)).min(longest)
    }

    pub(crate) fn hello(&self, role: Role) -> Hello {
        Hello {
            role,
            token: self.token.clone(),
            terms: Terms::of(&self.protocol, false),
            heartbeat_ms: self.heartbeat().as_millis() as u64,
            ..Hello::default()
        }
    }

    pub(crate) fn call(&self, connection: impl Connection, hello: Hello) -> Link {
        let mut link = Link::new(Box::new(connection), Limits { packet: FROM_SERVER_BYTES, ..self.limits });
        link.send_one(HELLO, &hello);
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
