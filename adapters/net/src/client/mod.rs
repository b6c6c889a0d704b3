//! A bus's connection to its server.

mod rescue;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use afteraction_core::access::Inspect;
use afteraction_core::{Bus, Data, Mode, Observed};
use rescue::Rescue;

use crate::admission::agreeable_welcome;
use crate::datagrams::{self, Channel, Side};
use crate::error::{Result, refuse};
use crate::handshake::{Hello, Role, Welcome};
use crate::inbox::{Inbox, Load, rejections};
use crate::journal::Journal;
use crate::line::Line;
use crate::messages::{Joined, Left, LoggedOn, REVIEW, SERVER};
use crate::remote::{post, take_over};
use crate::tcp::Ends;
use crate::{Connection, Endpoint, Protocol, TcpConnection};

const ACKNOWLEDGE_EVERY: Duration = Duration::from_millis(200);

/// A client's side of the bridge. Dropping it leaves the server.
pub struct Client {
    /// Shared with the observer that forwards each tick.
    line: Rc<RefCell<Line>>,
    endpoint: Endpoint,
    /// Known for a connection that came from `Tcp`.
    ends: Option<Ends>,
    inbox: Inbox,
    peer: Option<u32>,
    rescue: Option<Rescue>,
    acknowledged: Instant,
    ending: Option<String>,
}

fn forward(tick: &Observed<'_>, protocol: &Protocol, line: &mut Line) {
    let mut messages = Vec::new();
    for message in tick.messages() {
        let route = protocol.route(message.type_name()).filter(|(_, route)| route.is_to_server);
        messages.extend(route.and_then(|(_, route)| Some((route, (route.open)(&message)?))));
    }
    let batch = |is_reliable| {
        let some = messages.iter().filter(move |(route, _)| route.is_reliable == is_reliable);
        some.map(|(route, outgoing)| (&*route.name, outgoing)).collect::<Vec<_>>()
    };
    let sent = tick.tick() - 1;
    line.send_reliably(sent, &batch(true));
    line.send_unreliably(sent, &batch(false));
    rejections(tick).values().for_each(|refusals| line.send_refusals(sent, refusals));
}

fn hello(endpoint: &Endpoint, ends: Option<Ends>) -> Hello {
    Hello {
        takes_datagrams: ends.is_some() && endpoint.protocol.has_unreliable_routes(),
        can_resume: ends.is_some(),
        ..endpoint.hello(Role::Client)
    }
}

fn open_datagrams(welcome: &Welcome, ends: Ends) -> Option<Channel> {
    let key = welcome.datagram_key?;
    let warn =
        |error| tracing::warn!("unreliable messages will go by TCP, since UDP cannot be opened: {error}");
    let socket = datagrams::bind((ends.client, 0).into()).map_err(warn).ok()?;
    Some(Channel::new(socket.into(), welcome.peer, &key, Side::Client(ends.server)))
}

impl Client {
    pub(crate) fn new(mut endpoint: Endpoint, connection: impl Connection, bus: &mut Bus) -> Result<Self> {
        if bus.catalog().kind_named(REVIEW).is_none() {
            return refuse("this bus is no client; call `Protocol::register_client` while building its game");
        }
        take_over(bus, |_| false)?;
        let ends = (&connection as &dyn Any).downcast_ref::<TcpConnection>().map(|tcp| tcp.ends);
        let link =
            endpoint.call(connection, Hello { logon: endpoint.logon.clone(), ..hello(&endpoint, ends) });
        endpoint.logon.iter_mut().for_each(|logon| logon.password.clear());
        let line = Rc::new(RefCell::new(Line::new(link, Some(Journal::default()))));
        let (shared, protocol) = (Rc::downgrade(&line), endpoint.protocol.clone());
        bus.observe(move |tick: &mut Observed<'_>| {
            if let Some(line) = shared.upgrade().filter(|_| tick.mode() == Mode::Live) {
                forward(tick, &protocol, &mut line.borrow_mut());
            }
        });
        let inbox = Inbox::new(SERVER);
        Ok(Self {
            line,
            endpoint,
            ends,
            inbox,
            peer: None,
            rescue: None,
            acknowledged: Instant::now(),
            ending: None,
        })
    }

    /// Its peer id, once the server has let it in.
    pub fn peer(&self) -> Option<u32> {
        self.peer
    }

    /// Why the connection has ended, if it has. The bus is told by [`Left`], and can run on.
    pub fn ending(&self) -> Option<&str> {
        self.ending.as_deref()
    }

    /// Whether unreliable messages go as datagrams at present, and not over the connection.
    pub fn has_datagrams(&self) -> bool {
        self.line.borrow().datagrams.as_ref().is_some_and(Channel::is_open)
    }

    /// How often it has gone on with a standby. The bus is told nothing of that.
    pub fn failovers(&self) -> u32 {
        self.rescue.as_ref().map_or(0, |rescue| rescue.failovers)
    }

    /// Shows `watch` each `M` as it arrives, ahead of the tick that it is an input of. Sound need not wait for that tick.
    pub fn on_arrival<M: Data>(&mut self, mut watch: impl FnMut(&M) + 'static) {
        self.inbox
            .watchers
            .push(Box::new(move |message| message.downcast_ref().into_iter().for_each(&mut watch)));
    }

    fn enter(&mut self, line: &mut Line, bus: &Bus) -> Result<()> {
        let Some(welcome) =
            agreeable_welcome(&mut line.link, &self.endpoint.protocol, |route| !route.is_to_server)
        else {
            return Ok(());
        };
        if self.endpoint.logon.is_some() && welcome.account.is_none() {
            line.link.end("this server has no accounts; join as a guest");
            return Ok(());
        }
        self.peer = Some(welcome.peer);
        line.datagrams = self.ends.and_then(|ends| open_datagrams(&welcome, ends));
        match welcome.continuity.zip(self.ends) {
            Some((continuity, ends)) => {
                line.standby = continuity.standby.clone();
                self.rescue = Some(Rescue::new(welcome.peer, &continuity, ends));
            }
            None => line.journal = None,
        }
        let Welcome { peer: client, connection, account, .. } = welcome;
        post(bus, SERVER, None, Joined { client, version: welcome.terms.version, connection })?;
        account.map_or(Ok(()), |account| post(bus, SERVER, None, LoggedOn { account, saved: None }))
    }

    /// Sends what the last ticks have left, and queues what has arrived as inputs. It never waits.
    pub fn exchange(&mut self, bus: &Bus) -> Result<()> {
        let shared = self.line.clone();
        let line = &mut *shared.borrow_mut();
        if self.peer.is_none() {
            self.enter(line, bus)?;
        }
        if self.peer.is_some() {
            line.datagrams.iter_mut().for_each(Channel::read_socket);
            self.inbox.read(line, (&self.endpoint.protocol, bus), None, None, &mut Load::default())?;
        }
        if self.acknowledged.elapsed() >= ACKNOWLEDGE_EVERY && line.acknowledge() {
            self.acknowledged = Instant::now();
        }
        let rescue = self.rescue.as_mut().filter(|_| self.ending.is_none());
        let has_hope = rescue.is_some_and(|rescue| rescue.advance(line, &self.endpoint));
        line.flush();
        match line.link.ending().filter(|_| self.ending.is_none() && self.inbox.is_empty() && !has_hope) {
            Some(reason) => {
                post(bus, SERVER, None, Left { reason: self.ending.insert(reason.to_owned()).clone() })
            }
            None => Ok(()),
        }
    }

    /// Receives, runs the ticks that are due after `elapsed` real time, and sends. Call it every frame.
    pub fn advance(&mut self, bus: &mut Bus, elapsed: Duration) -> Result<u32> {
        self.exchange(bus)?;
        let ticks = bus.advance(elapsed)?;
        self.line.borrow_mut().flush();
        Ok(ticks)
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client")
            .field("peer", &self.peer)
            .field("ending", &self.ending)
            .finish_non_exhaustive()
    }
}
