//! Lets peers in and sees them out.
//!
//! Invariant: until its token is right, a peer learns nothing, not even which game this is, and the game
//! learns nothing of it.

use std::collections::VecDeque;
use std::time::Duration;

use afteraction_core::text::printable;
use subtle::ConstantTimeEq;

use crate::error::{Result, refuse};
use crate::handshake::{HELLO, Hello, Role, Terms, WELCOME, Welcome};
use crate::link::{Limits, Link, only};
use crate::{Endpoint, Listener, SERVER};

/// Of connections that have not said hello, and of those being closed. The oldest makes room.
const MAX_WAITING: usize = 256;
const ACCEPTED_AT_ONCE: usize = 64;
const HELLO_BYTES: usize = 64 << 10;

pub(crate) struct Candidate {
    pub link: Link,
    pub role: Role,
    pub peer: u32,
    pub version: u32,
    pub connection: u64,
    /// For each route.
    pub knows: Vec<bool>,
}

pub(crate) struct Admission {
    listener: Box<dyn Listener>,
    pub endpoint: Endpoint,
    waiting: VecDeque<Link>,
    leaving: VecDeque<Link>,
    pub last_peer: u32,
    has_warned: bool,
}

fn push_bounded(links: &mut VecDeque<Link>, link: Link) {
    if let Some(mut oldest) = (links.len() >= MAX_WAITING).then(|| links.pop_front()).flatten() {
        oldest.end("too many are connecting at once; try again");
    }
    links.push_back(link);
}

impl Admission {
    pub fn new(endpoint: Endpoint, listener: Box<dyn Listener>) -> Result<Self> {
        if endpoint.token.is_empty() && !listener.is_local() {
            return refuse(
                "other machines can reach this server, so it needs a token for joining; give it one",
            );
        }
        if endpoint
            .control_token
            .as_ref()
            .is_some_and(|control| control.is_empty() || *control == endpoint.token)
        {
            return refuse("the control token is empty or the one for joining; choose another");
        }
        let (waiting, leaving) = Default::default();
        Ok(Self { listener, endpoint, waiting, leaving, last_peer: SERVER, has_warned: false })
    }

    pub fn see_out(&mut self, link: Link) {
        push_bounded(&mut self.leaving, link);
    }

    fn vet(&self, hello: &Hello) -> std::result::Result<Vec<bool>, String> {
        let Endpoint { token, control_token, protocol, .. } = &self.endpoint;
        let wanted = if hello.role == Role::Controller { control_token.as_ref() } else { Some(token) };
        if !wanted.is_some_and(|wanted| wanted.as_bytes().ct_eq(hello.token.as_bytes()).into()) {
            return Err("the token is wrong or missing; ask whoever runs the server".to_owned());
        }
        if hello.role == Role::Controller { Ok(Vec::new()) } else { hello.terms.agree(protocol) }
    }

    /// Those who have come in since the last call. `has_room` may turn one away with a reason.
    pub fn admit(
        &mut self,
        mut has_room: impl FnMut(Role) -> std::result::Result<(), &'static str>,
    ) -> Vec<Candidate> {
        self.leaving.retain_mut(Link::linger);
        for _ in 0..ACCEPTED_AT_ONCE {
            let limits = Limits { packet: HELLO_BYTES, ..self.endpoint.limits };
            match self.listener.accept() {
                Ok(Some(connection)) => push_bounded(&mut self.waiting, Link::new(connection, limits)),
                Ok(None) => break,
                Err(_) if self.has_warned => break,
                Err(error) => {
                    self.has_warned = true;
                    tracing::warn!("a connection could not be accepted: {error}");
                }
            }
        }
        let mut candidates = Vec::new();
        for mut link in std::mem::take(&mut self.waiting) {
            let greeting = link.receive().map(|mut packet| {
                let hello: Hello = only(&mut packet, HELLO).ok_or("the first packet must be a hello")?;
                let knows = self.vet(&hello)?;
                has_room(hello.role)?;
                self.last_peer = self.last_peer.checked_add(1).ok_or("the server has run out of peer ids")?;
                let connection =
                    getrandom::u64().map_err(|cause| format!("the server has no random numbers: {cause}"))?;
                Ok::<_, String>((hello, knows, connection))
            });
            match greeting {
                Some(Ok((Hello { role, terms, heartbeat_ms: wanted_ms, .. }, knows, connection))) => {
                    let (peer, ours) = (self.last_peer, Terms::of(&self.endpoint.protocol));
                    (link.limits, link.heartbeat) = (self.endpoint.limits, self.endpoint.heartbeat());
                    let heartbeat_ms = link.heartbeat.as_millis() as u64;
                    link.heartbeat = link.heartbeat.min(Duration::from_millis(wanted_ms));
                    link.send_one(WELCOME, &Welcome { peer, connection, terms: ours, heartbeat_ms });
                    candidates.push(Candidate {
                        link,
                        role,
                        peer,
                        version: terms.version,
                        connection,
                        knows,
                    });
                    continue;
                }
                Some(Err(reason)) => link.end(&reason),
                None => {}
            }
            match link.ending() {
                Some(reason) => {
                    tracing::info!("a connection was turned away: {}", printable(reason));
                    self.see_out(link);
                }
                None => self.waiting.push_back(link),
            }
        }
        candidates
    }
}

/// Reads the answer to a hello, if it has come.
pub(crate) fn welcome(link: &mut Link) -> Option<Welcome> {
    let welcome: Option<Welcome> = only(&mut link.receive()?, WELCOME);
    match &welcome {
        Some(welcome) => link.heartbeat = link.heartbeat.min(Duration::from_millis(welcome.heartbeat_ms)),
        None => link.end("the server's first packet is no welcome"),
    }
    welcome
}
