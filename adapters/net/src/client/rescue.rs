//! Moves a client's session to the standby, when its server is lost or silent.
//!
//! Invariant: the old link is kept until the standby has said welcome. A server that was only slow then loses no client.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{hello, open_datagrams};
use crate::admission::welcome;
use crate::error::Result;
use crate::handshake::{Continuity, Hello, Resumption, Secret, Welcome, Whereabouts};
use crate::line::Line;
use crate::link::Link;
use crate::server::NOT_SERVING;
use crate::tcp::Ends;
use crate::{Endpoint, Tcp, TcpConnection};

const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(50);

enum Attempt {
    NotBefore(Instant),
    /// Connecting waits, so it has a thread.
    Dialling(JoinHandle<Result<TcpConnection>>),
    /// With how many packets it has claimed to have.
    Asking(Box<Link>, Ends, u64),
}

pub(super) struct Rescue {
    peer: u32,
    ticket: Secret,
    patience: Duration,
    /// Of the present connection.
    ends: Ends,
    attempt: Attempt,
    pub failovers: u32,
}

fn dial(standby: Whereabouts, present: Ends) -> Result<TcpConnection> {
    let address = (standby.host.unwrap_or_else(|| present.server.ip().to_string()), standby.port);
    Tcp::connect_with(address, standby.fingerprint.map(|text| text.parse()).transpose()?)
}

fn later() -> Attempt {
    Attempt::NotBefore(Instant::now() + BETWEEN_ATTEMPTS)
}

impl Rescue {
    pub fn new(peer: u32, continuity: &Continuity, ends: Ends) -> Self {
        let patience = Duration::from_millis(continuity.patience_ms);
        Self { peer, ticket: continuity.ticket, patience, ends, attempt: later(), failovers: 0 }
    }

    /// Returns whether the session may still go on, even if its link has ended.
    pub fn advance(&mut self, line: &mut Line, endpoint: &Endpoint) -> bool {
        let has_said_goodbye = line.link.ending().is_some() && !line.link.is_lost();
        let has_waited_enough = line.link.silence() > line.link.limits.timeout.saturating_add(self.patience);
        let Some(standby) = line.standby.clone().filter(|_| !has_said_goodbye && !has_waited_enough) else {
            self.attempt = later();
            return false;
        };
        let is_needed = line.link.is_lost() || line.link.silence() > self.patience;
        self.attempt = match std::mem::replace(&mut self.attempt, later()) {
            Attempt::NotBefore(time) if is_needed && Instant::now() >= time => {
                let present = self.ends;
                std::thread::Builder::new()
                    .spawn(move || dial(standby, present))
                    .map_or_else(|_| later(), Attempt::Dialling)
            }
            Attempt::Dialling(thread) if thread.is_finished() => match thread.join() {
                Ok(Ok(connection)) => self.ask(connection, line, endpoint),
                _ => later(),
            },
            Attempt::Asking(link, ends, claimed) => self.hear_answer(link, ends, claimed, line),
            waiting => waiting,
        };
        true
    }

    fn ask(&self, connection: TcpConnection, line: &Line, endpoint: &Endpoint) -> Attempt {
        let received = line.journal.as_ref().map_or(0, |journal| journal.received);
        let resumption = Some(Resumption { peer: self.peer, ticket: self.ticket, received });
        let ends = connection.ends;
        let link = endpoint.call(connection, Hello { resumption, ..hello(endpoint, Some(ends)) });
        Attempt::Asking(link.into(), ends, received)
    }

    fn hear_answer(&mut self, mut link: Box<Link>, ends: Ends, claimed: u64, line: &mut Line) -> Attempt {
        link.flush();
        match (welcome(&mut link), link.ending()) {
            (Some(ref welcome @ Welcome { continuity: Some(ref continuity), .. }), _) => {
                tracing::warn!("the server is gone, and its standby at {} has taken over", ends.server);
                line.move_to(*link, continuity.received, claimed);
                line.datagrams = open_datagrams(welcome, ends);
                line.standby = continuity.standby.clone();
                *self = Self { failovers: self.failovers + 1, ..Self::new(self.peer, continuity, ends) };
            }
            (None, None) => return Attempt::Asking(link, ends, claimed),
            (_, Some(reason)) if reason != NOT_SERVING && !link.is_lost() => {
                tracing::warn!(
                    "the standby does not take this client: {}",
                    afteraction_core::text::printable(reason)
                );
                line.standby = None;
            }
            _ => {}
        }
        later()
    }
}
