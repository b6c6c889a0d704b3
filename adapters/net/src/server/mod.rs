//! The server's side of the bridge. It runs on the game's thread, and never waits for a peer.

mod clients;
mod entrance;
mod failover;
mod recordings;
mod requests;
mod review;

use std::cell::RefCell;
use std::net::UdpSocket;
use std::rc::Rc;
use std::time::Duration;

use afteraction_core::access::{Inspect, Tappable};
use afteraction_core::text::printable;
use afteraction_core::{ActorId, Bus, Mode, Observed};
use clients::{Clients, Peer};
use failover::{Draft, Follower};
use recordings::Recordings;
use review::Reviewer;

use crate::accounts::Desk;
use crate::admission::Admission;
use crate::error::{Result, refuse};
use crate::inbox::Load;
use crate::link::Link;
use crate::messages::{JOINED, REVIEW};
use crate::remote::{Remotes, post, take_over};
use crate::witness::Witness;
use crate::{Endpoint, Left, Listener, datagrams};

/// A client that hears this from a standby asks again.
pub(crate) const NOT_SERVING: &str = "this is a standby, and serves nobody yet; join its server";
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

/// A server, or the standby of one. Dropping it disconnects every peer, or leaves them to its standby.
pub struct Server {
    admission: Admission,
    /// Shared with the observers that forward each tick.
    clients: Rc<RefCell<Clients>>,
    datagrams: Option<Rc<UdpSocket>>,
    desk: Option<Desk>,
    witness: Option<Witness>,
    /// Set while it follows another server.
    follower: Option<Follower>,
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
        let witness = endpoint.witness.as_deref().map(Witness::begin).transpose()?;
        let mut server = Self::assemble(endpoint, listener, witness, bus)?;
        server.admission.last_peer = take_over(bus, |_| false)?;
        Ok(server)
    }

    fn assemble(
        endpoint: Endpoint,
        listener: Box<dyn Listener>,
        witness: Option<Witness>,
        bus: &mut Bus,
    ) -> Result<Self> {
        let has = |name| bus.catalog().kind_named(name).is_some();
        if !has(JOINED) || has(REVIEW) {
            return refuse("this bus is no server; call `Protocol::register_server` while building its game");
        }
        let clients =
            Rc::new(RefCell::new(Clients::new(endpoint.protocol.clone(), endpoint.reviews_everything)));
        let watch = witness.as_ref().map(Witness::watch);
        let is_replaced = Box::new(move || watch.as_ref().is_some_and(|is_replaced| is_replaced()));
        let server = Self {
            datagrams: endpoint
                .protocol
                .has_unreliable_routes()
                .then(|| listener.datagrams())
                .flatten()
                .map(Rc::new),
            desk: endpoint.accounts.clone().map(|store| Desk::new(store, is_replaced)).transpose()?,
            recordings: Recordings { folder: endpoint.recordings.clone(), current: None },
            admission: Admission::new(endpoint, listener)?,
            clients,
            witness,
            follower: None,
            controllers: Vec::new(),
            reviewer: None,
            intake: Intake { tick: bus.tick(), ..Intake::default() },
            next_reader: 0,
            bytes_to_former_clients: 0,
        };
        let shared = Rc::downgrade(&server.clients);
        if server.witness.is_some() {
            let names = bus.catalog().messages.iter().map(|message| message.name.to_string()).collect();
            bus.attach_tap(Box::new(Draft { clients: shared.clone(), names }));
        }
        bus.observe(move |tick: &mut Observed<'_>| {
            if let Some(clients) =
                shared.upgrade().filter(|it| tick.mode() == Mode::Live || it.borrow().is_standby)
            {
                clients.borrow_mut().forward(tick);
            }
        });
        Ok(server)
    }

    /// Whether it follows another server, and serves nobody yet.
    pub fn is_standby(&self) -> bool {
        self.clients.borrow().is_standby
    }

    /// Whether a standby has all that clients have been told. On the standby, whether it is that one.
    pub fn has_standby(&self) -> bool {
        self.clients.borrow().waits_for_standby()
            || self.follower.as_ref().is_some_and(|follower| follower.is_armed)
    }

    /// Receives, runs the ticks that are due after `elapsed` real time, and sends. Call it every frame.
    ///
    /// During a review the bus stands still, and the review runs in its place. A standby runs the ticks that have come.
    ///
    /// # Errors
    /// [`NetError::Replaced`](crate::NetError::Replaced) if its server or standby has gone on without it.
    pub fn advance(&mut self, bus: &mut Bus, elapsed: Duration) -> Result<u32> {
        if self.is_standby() {
            let Some(follower) = self.follower.take() else {
                return refuse("this standby has failed; start another");
            };
            let ticks = self.follow(follower, bus)?;
            self.intake.tick = bus.tick();
            self.admit(bus)?;
            self.obey_controllers(bus);
            return Ok(ticks);
        }
        self.hear_standby()?;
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
        self.clients.borrow_mut().peers.values_mut().for_each(|peer| peer.line.flush());
        self.save_accounts();
        Ok(ticks)
    }

    fn save_accounts(&self) {
        let saves = self.clients.borrow_mut().take_safe_saves();
        match &self.desk {
            _ if saves.is_empty() => {}
            Some(desk) => desk.save(saves),
            None => tracing::error!(
                "the game saves an account, but the server has none; give it `Endpoint::accounts`"
            ),
        }
    }

    fn receive(&mut self, bus: &Bus) -> Result<()> {
        let Clients { protocol, peers, .. } = &mut *self.clients.borrow_mut();
        if let Some(socket) = &self.datagrams {
            datagrams::drain(socket, |id, datagram, source| {
                let channel = peers.get_mut(&id).and_then(|peer| peer.line.datagrams.as_mut());
                channel.into_iter().for_each(|channel| channel.take(datagram, source));
            });
        }
        let (closed, mut refused) =
            (self.reviewer.as_ref().map(|_| "the server is showing a review"), Load::default());
        let load = if closed.is_some() { &mut refused } else { &mut self.intake.load };
        'all: for ids in [self.next_reader..u32::MAX, 0..self.next_reader] {
            for (&id, peer) in peers.range_mut(ids).filter(|(_, peer)| !peer.is_new || closed.is_some()) {
                if load.items >= MAX_IN_A_TICK.items || load.messages >= MAX_IN_A_TICK.messages {
                    self.next_reader = id;
                    break 'all;
                }
                peer.inbox.read(&mut peer.line, (protocol, bus), agent(bus, id), closed, load)?;
            }
        }
        let is_gone = |link: &Link| link.ending().is_some() && !link.is_holding_back();
        for (id, Peer { line, is_new, .. }) in peers.extract_if(.., |_, peer| is_gone(&peer.line.link)) {
            let left = Left { reason: line.link.ending().unwrap_or_default().to_owned() };
            tracing::info!("peer {id} has left: {}", printable(&left.reason));
            self.bytes_to_former_clients += line.bytes_sent();
            self.admission.see_out(line.link);
            if is_new { self.intake.leavers.push((id, left)) } else { post(bus, id, agent(bus, id), left)? }
        }
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let clients = &mut *self.clients.borrow_mut();
        if clients.waits_for_standby() {
            clients.abandon();
        }
        clients.peers.values_mut().for_each(|peer| peer.line.link.end("the server has stopped"));
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("clients", &self.clients.borrow().peers.len()).finish_non_exhaustive()
    }
}
