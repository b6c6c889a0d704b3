//! The server's side of the bridge. It runs on the game's thread, and never waits for a peer.

mod clients;
mod recordings;
mod review;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use afteraction_core::access::Inspect;
use afteraction_core::text::printable;
use afteraction_core::{ActorId, Bus, Mode, Observed};
use clients::{Clients, Peer};
use recordings::Recordings;
use review::Reviewer;

use crate::admission::{Admission, Candidate};
use crate::control::{REPLY, REQUEST, Reply};
use crate::error::{Result, refuse};
use crate::handshake::Role;
use crate::inbox::{Inbox, Load};
use crate::link::{Link, only};
use crate::messages::{JOINED, REVIEW};
use crate::remote::{Remotes, post, take_over};
use crate::{Endpoint, Joined, Left, Listener, Request, ServerStatus};

const MAX_CONTROLLERS: usize = 8;
/// Each join waits on the bus as an input, so a bus that stands still takes only so many.
const MAX_JOINS_IN_A_TICK: usize = 10_000;
/// From all clients together. It leaves room for what handlers make of it, both in a tick and in a block.
const MAX_IN_A_TICK: Load = Load { items: 4 << 20, messages: 32_768 };

/// What has come in for one tick.
#[derive(Default)]
struct Intake {
    tick: u64,
    joins: usize,
    load: Load,
    /// Those who have also joined in it. They leave in the next, when they have their agents.
    leavers: Vec<(u32, Left)>,
}

fn agent(bus: &Bus, peer: u32) -> Option<ActorId> {
    bus.try_get::<Remotes>()?.agents.get(&peer).copied()
}

/// A server. Dropping it disconnects every peer.
pub struct Server {
    admission: Admission,
    /// Shared with the observers that forward each tick.
    clients: Rc<RefCell<Clients>>,
    controllers: Vec<Link>,
    recordings: Recordings,
    reviewer: Option<Reviewer>,
    intake: Intake,
    /// The client to read first, so that a full tick is not always at the same ones' cost.
    next_reader: u32,
    bytes_to_former_clients: u64,
}

impl Server {
    pub(crate) fn new(endpoint: Endpoint, listener: Box<dyn Listener>, bus: &mut Bus) -> Result<Self> {
        let has = |name| bus.catalog().kind_named(name).is_some();
        if !has(JOINED) || has(REVIEW) {
            return refuse("this bus is no server; call `Protocol::register_server` while building its game");
        }
        let clients = Rc::new(RefCell::new(Clients {
            protocol: endpoint.protocol.clone(),
            peers: Default::default(),
            reviews_everything: endpoint.reviews_everything,
        }));
        let recordings = Recordings { folder: endpoint.recordings.clone(), current: None };
        let (mut admission, shared) = (Admission::new(endpoint, listener)?, Rc::downgrade(&clients));
        admission.last_peer = take_over(bus)?;
        bus.observe(move |tick: &mut Observed<'_>| {
            if let Some(clients) = shared.upgrade().filter(|_| tick.mode() == Mode::Live) {
                clients.borrow_mut().forward(tick);
            }
        });
        let (controllers, reviewer, intake, next_reader, bytes_to_former_clients) = Default::default();
        Ok(Self {
            admission,
            clients,
            controllers,
            recordings,
            reviewer,
            intake,
            next_reader,
            bytes_to_former_clients,
        })
    }

    /// Receives, runs the ticks that are due after `elapsed` real time, and sends. Call it every frame.
    ///
    /// During a review the bus stands still, and the review runs in its place.
    pub fn advance(&mut self, bus: &mut Bus, elapsed: Duration) -> Result<u32> {
        if self.intake.tick != bus.tick() {
            self.clients.borrow_mut().peers.values_mut().for_each(|peer| peer.is_new = false);
            let past = std::mem::replace(&mut self.intake, Intake { tick: bus.tick(), ..Intake::default() });
            past.leavers.into_iter().try_for_each(|(id, left)| post(bus, id, agent(bus, id), left))?;
        }
        self.admit(bus)?;
        self.obey_controllers(bus);
        self.receive(bus)?;
        self.reviewer.iter_mut().for_each(|reviewer| reviewer.advance(elapsed, bus, &self.clients));
        let ticks = if self.reviewer.is_some() { 0 } else { bus.advance(elapsed)? };
        self.clients.borrow_mut().peers.values_mut().for_each(|peer| peer.link.flush());
        Ok(ticks)
    }

    fn admit(&mut self, bus: &Bus) -> Result<()> {
        let peers = &mut self.clients.borrow_mut().peers;
        let seats = self
            .admission
            .endpoint
            .max_peers
            .saturating_sub(peers.len())
            .min(MAX_JOINS_IN_A_TICK - self.intake.joins);
        let (mut seats, mut desks) = (0..seats, self.controllers.len()..MAX_CONTROLLERS);
        let has_room = |role| match role {
            Role::Client => seats.next().map(drop).ok_or("the server is full; try later"),
            Role::Controller => {
                desks.next().map(drop).ok_or("the server has too many controllers; close one")
            }
            Role::Lockstep => Err("this is no lockstep game; join it as a client"),
        };
        for Candidate { link, role, peer, version, connection, knows } in self.admission.admit(has_room) {
            if role == Role::Controller {
                self.controllers.push(link);
                continue;
            }
            post(bus, peer, None, Joined { client: peer, version, connection })?;
            let (inbox, packet) = (Inbox::new(peer), Default::default());
            peers.insert(peer, Peer { link, inbox, connection, knows, is_new: true, packet });
            self.intake.joins += 1;
        }
        Ok(())
    }

    fn receive(&mut self, bus: &Bus) -> Result<()> {
        let Clients { protocol, peers, .. } = &mut *self.clients.borrow_mut();
        let (closed, mut refused) =
            (self.reviewer.as_ref().map(|_| "the server is showing a review"), Load::default());
        let load = if closed.is_some() { &mut refused } else { &mut self.intake.load };
        'all: for ids in [self.next_reader..u32::MAX, 0..self.next_reader] {
            for (&id, peer) in peers.range_mut(ids).filter(|(_, peer)| !peer.is_new || closed.is_some()) {
                if load.items >= MAX_IN_A_TICK.items || load.messages >= MAX_IN_A_TICK.messages {
                    self.next_reader = id;
                    break 'all;
                }
                peer.inbox.read(&mut peer.link, (protocol, bus), agent(bus, id), closed, load)?;
            }
        }
        for (id, Peer { link, is_new, .. }) in peers.extract_if(.., |_, peer| peer.link.ending().is_some()) {
            let left = Left { reason: link.ending().unwrap_or_default().to_owned() };
            tracing::info!("peer {id} has left: {}", printable(&left.reason));
            self.bytes_to_former_clients += link.bytes_sent;
            self.admission.see_out(link);
            if is_new { self.intake.leavers.push((id, left)) } else { post(bus, id, agent(bus, id), left)? }
        }
        Ok(())
    }

    /// One request from each in a call, which bounds the time that they take.
    fn obey_controllers(&mut self, bus: &mut Bus) {
        for mut link in std::mem::take(&mut self.controllers) {
            if let Some(mut packet) = link.receive().filter(|packet| !packet.entries.is_empty()) {
                let reply: Reply = match only(&mut packet, REQUEST) {
                    Some(request) => self.request(bus, &request).map_err(|error| error.to_string()),
                    None => Err("this server does not know that request; update it".to_owned()),
                };
                link.send_one(REPLY, &reply);
            }
            link.flush();
            if link.ending().is_some() { self.admission.see_out(link) } else { self.controllers.push(link) }
        }
    }

    fn reviewer(&mut self) -> Result<&mut Reviewer> {
        self.reviewer.as_mut().map_or_else(|| refuse("no review is being shown; begin one first"), Ok)
    }

    /// Does what a [`Controller`](crate::Controller) can ask for. Stopping waits until the file is on disk.
    pub fn request(&mut self, bus: &mut Bus, request: &Request) -> Result<ServerStatus> {
        let mut recordings = Vec::new();
        match request {
            Request::Status => {}
            Request::List => recordings = self.recordings.list()?,
            Request::Start(name) => self.recordings.start(name, bus)?,
            Request::Stop => self.recordings.stop(bus)?,
            Request::Tag(name) => self.recordings.recorder()?.tag(bus, name, "")?,
            Request::Keyframe => self.recordings.recorder()?.keyframe(bus)?,
            Request::Review(name) => {
                let mut reviewer = Reviewer::new(name, &self.recordings.open(name)?, bus, &self.clients)?;
                self.reviewer.take().into_iter().for_each(|earlier| reviewer.follow(earlier));
                self.reviewer = Some(reviewer);
            }
            Request::Pause | Request::Play => self.reviewer()?.player.set_paused(*request == Request::Pause),
            Request::Speed(speed @ 0.001..=1000.0) => self.reviewer()?.player.set_speed(*speed),
            Request::Speed(speed) => {
                return refuse(format!("a speed of {speed} cannot be shown; choose 0.001 to 1000"));
            }
            Request::Jump(jump) => self.reviewer()?.jump(jump)?,
            Request::EndReview => {
                self.reviewer()?;
                self.reviewer.take().into_iter().for_each(|reviewer| reviewer.end(bus, &self.clients));
            }
        }
        let (peers, status) = (&self.clients.borrow().peers, self.recordings.status());
        Ok(ServerStatus {
            tick: bus.tick(),
            clients: peers.len(),
            bytes_sent: self.bytes_to_former_clients
                + peers.values().map(|peer| peer.link.bytes_sent).sum::<u64>(),
            review: self.reviewer.as_ref().map(Reviewer::status),
            recordings,
            error: status.error.clone().or_else(|| self.reviewer.as_ref()?.error.clone()),
            ..status
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.clients.borrow_mut().peers.values_mut().for_each(|peer| peer.link.end("the server has stopped"));
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("clients", &self.clients.borrow().peers.len()).finish_non_exhaustive()
    }
}
