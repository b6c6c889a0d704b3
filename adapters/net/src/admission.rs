//! Lets peers in and sees them out.
//!
//! Invariant: until its token is right, a peer learns nothing, not even which game this is, and the game
//! learns nothing of it.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use afteraction_core::text::printable;
use subtle::ConstantTimeEq;

use crate::error::{Result, refuse};
use crate::handshake::{HELLO, Hello, Refusal, Role, Terms, WELCOME, Welcome};
use crate::link::{Limits, Link, only};
use crate::protocol::Route;
use crate::throttle::{LONGEST_WAIT, Throttle, machine};
use crate::{Endpoint, Listener, Protocol, SERVER};

/// Of connections that have not said hello, and of those being closed. The oldest makes room.
const MAX_WAITING: usize = 256;
const ACCEPTED_AT_ONCE: usize = 64;
const HELLO_BYTES: usize = 64 << 10;
/// Enough to sit out one wait of its source, and less than a client's own patience.
pub(crate) const HELD_AT_MOST: Duration = LONGEST_WAIT.saturating_add(Duration::from_secs(1));

/// A peer with the right token and terms, which has had no answer yet.
pub(crate) struct Applicant {
    pub link: Link,
    pub hello: Hello,
    pub source: Option<IpAddr>,
    /// For each route.
    pub knows: Vec<bool>,
}

/// A connection that has not been let in yet.
struct Newcomer {
    link: Link,
    source: Option<IpAddr>,
    /// With when it came, while its source has to wait.
    hello: Option<(Hello, Instant)>,
}

pub(crate) struct Admission {
    listener: Box<dyn Listener>,
    pub endpoint: Endpoint,
    throttle: Throttle<IpAddr>,
    waiting: VecDeque<Newcomer>,
    leaving: VecDeque<Link>,
    pub last_peer: u32,
    has_warned: bool,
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
        Ok(Self {
            listener,
            endpoint,
            throttle: Throttle::new(),
            waiting,
            leaving,
            last_peer: SERVER,
            has_warned: false,
        })
    }

    pub fn see_out(&mut self, link: Link) {
        if self.leaving.len() >= MAX_WAITING {
            self.leaving.pop_front();
        }
        self.leaving.push_back(link);
    }

    fn accept(&mut self) {
        for _ in 0..ACCEPTED_AT_ONCE {
            match self.listener.accept() {
                Ok(Some(connection)) => {
                    if self.waiting.len() >= MAX_WAITING
                        && let Some(mut oldest) = self.waiting.pop_front()
                    {
                        oldest.link.end("too many are connecting at once; try again");
                    }
                    let link = Link::new(connection, Limits { packet: HELLO_BYTES, ..self.endpoint.limits });
                    self.waiting.push_back(Newcomer {
                        link,
                        source: self.listener.last_source(),
                        hello: None,
                    });
                }
                Ok(None) => break,
                Err(_) if self.has_warned => break,
                Err(error) => {
                    self.has_warned = true;
                    tracing::warn!("a connection could not be accepted: {error}");
                }
            }
        }
    }

    /// Its hello, once that has come and its source need not wait.
    fn hear(&self, newcomer: &mut Newcomer) -> Option<Hello> {
        if newcomer.hello.is_none() {
            let hello = only(&mut newcomer.link.receive()?, HELLO);
            newcomer.hello = hello.map(|hello| (hello, Instant::now()));
        }
        match &newcomer.hello {
            None => newcomer.link.end("the first packet must be a hello"),
            Some(_) if self.throttle.allows(machine(newcomer.source), Instant::now()) => {
                return newcomer.hello.take().map(|(hello, _)| hello);
            }
            Some((_, since)) if since.elapsed() > HELD_AT_MOST => {
                newcomer.link.end("too many wrong tokens have come from this address; try again later");
            }
            Some(_) => {}
        }
        None
    }

    fn vet(&mut self, hello: &Hello, source: Option<IpAddr>) -> Refusal<Vec<bool>> {
        let Endpoint { token, control_token, protocol, .. } = &self.endpoint;
        let wanted = if hello.role == Role::Controller { control_token.as_ref() } else { Some(token) };
        if !wanted.is_some_and(|wanted| wanted.as_bytes().ct_eq(hello.token.as_bytes()).into()) {
            self.throttle.count_wrong_guess(machine(source), Instant::now());
            return Err("the token is wrong or missing; ask whoever runs the server".to_owned());
        }
        if hello.role == Role::Controller {
            Ok(Vec::new())
        } else {
            hello.terms.agree(protocol, |route| route.is_to_server)
        }
    }

    /// A welcome with a new id and a new number for its connection.
    pub fn new_welcome(&mut self) -> Refusal<Welcome> {
        self.last_peer = self.last_peer.checked_add(1).ok_or("the server has run out of peer ids")?;
        let connection =
            getrandom::u64().map_err(|cause| format!("the server has no random numbers: {cause}"))?;
        Ok(Welcome { peer: self.last_peer, connection, ..Welcome::default() })
    }

    pub fn greet(&self, Applicant { link, hello, .. }: &mut Applicant, welcome: Welcome) {
        let heartbeat = self.endpoint.heartbeat();
        link.limits = self.endpoint.limits;
        link.heartbeat = heartbeat.min(Duration::from_millis(hello.heartbeat_ms));
        let terms = Terms::of(&self.endpoint.protocol, true);
        link.send_one(WELCOME, &Welcome { terms, heartbeat_ms: heartbeat.as_millis() as u64, ..welcome });
    }

    pub fn turn_away(&mut self, mut link: Link, reason: &str) {
        link.end(reason);
        tracing::info!("a connection was turned away: {}", printable(link.ending().unwrap_or(reason)));
        self.see_out(link);
    }

    /// Those who have come since the last call. Each must be greeted or turned away.
    pub fn applicants(&mut self) -> Vec<Applicant> {
        self.leaving.retain_mut(Link::linger);
        self.accept();
        let mut applicants = Vec::new();
        for mut newcomer in std::mem::take(&mut self.waiting) {
            let source = newcomer.source;
            match self.hear(&mut newcomer).map(|hello| (self.vet(&hello, source), hello)) {
                Some((Ok(knows), hello)) => {
                    applicants.push(Applicant { link: newcomer.link, hello, source, knows })
                }
                Some((Err(reason), _)) => self.turn_away(newcomer.link, &reason),
                None if newcomer.link.ending().is_some() => self.turn_away(newcomer.link, ""),
                None => self.waiting.push_back(newcomer),
            }
        }
        applicants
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

/// The same, and ends the link if this side could not read the routes that `is_received` picks.
pub(crate) fn agreeable_welcome(
    link: &mut Link,
    protocol: &Protocol,
    is_received: fn(&Route) -> bool,
) -> Option<Welcome> {
    let welcome = welcome(link)?;
    welcome.terms.agree(protocol, is_received).map_err(|reason| link.end(&reason)).ok()?;
    Some(welcome)
}
