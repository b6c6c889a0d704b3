//! A bus's connection to its server.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use afteraction_core::access::Inspect;
use afteraction_core::{Bus, Mode, Observed};
use afteraction_format::Packet;

use crate::Protocol;
use crate::admission::welcome;
use crate::error::{Result, refuse};
use crate::inbox::{Inbox, Load, rejections};
use crate::link::Link;
use crate::messages::{Joined, Left, REFUSED, REVIEW, SERVER};
use crate::remote::{post, take_over};

/// A client's side of the bridge. Dropping it leaves the server.
pub struct Client {
    /// Shared with the observer that forwards each tick.
    link: Rc<RefCell<Link>>,
    protocol: Rc<Protocol>,
    inbox: Inbox,
    peer: Option<u32>,
    ending: Option<String>,
}

fn forward(tick: &Observed<'_>, protocol: &Protocol, link: &mut Link) {
    let mut packet = Packet { tick: Some(tick.tick() - 1), ..Packet::default() };
    for message in tick.messages() {
        let Some((_, route)) = protocol.route(message.type_name()).filter(|(_, route)| route.is_to_server)
        else {
            continue;
        };
        let Some(outgoing) = (route.open)(&message) else { continue };
        if let Err(error) = packet.push((&route.name, "", 0), |values| outgoing.message.pack(values)) {
            return link.end(&format!("{:?} cannot be sent: {error}", route.name));
        }
    }
    if !packet.entries.is_empty() {
        link.send(&packet);
    }
    rejections(tick).values().for_each(|refusals| link.send_all(REFUSED, refusals));
}

impl Client {
    pub(crate) fn new(link: Link, protocol: Protocol, bus: &mut Bus) -> Result<Self> {
        if bus.catalog().kind_named(REVIEW).is_none() {
            return refuse("this bus is no client; call `Protocol::register_client` while building its game");
        }
        take_over(bus)?;
        let (link, protocol) = (Rc::new(RefCell::new(link)), Rc::new(protocol));
        let (shared, routes) = (Rc::downgrade(&link), protocol.clone());
        bus.observe(move |tick: &mut Observed<'_>| {
            if let Some(link) = shared.upgrade().filter(|_| tick.mode() == Mode::Live) {
                forward(tick, &routes, &mut link.borrow_mut());
            }
        });
        Ok(Self { link, protocol, inbox: Inbox::new(SERVER), peer: None, ending: None })
    }

    /// Its peer id, once the server has let it in.
    pub fn peer(&self) -> Option<u32> {
        self.peer
    }

    /// Why the connection has ended, if it has. The bus is told by [`Left`], and can run on.
    pub fn ending(&self) -> Option<&str> {
        self.ending.as_deref()
    }

    /// Sends what the last ticks have left, and queues what has arrived as inputs. It never waits.
    pub fn exchange(&mut self, bus: &Bus) -> Result<()> {
        let link = &mut *self.link.borrow_mut();
        if self.peer.is_none()
            && let Some(welcome) = welcome(link)
        {
            // The server has checked that the two agree; this logs how they differ.
            let _ = welcome.terms.agree(&self.protocol);
            self.peer = Some(welcome.peer);
            post(
                bus,
                SERVER,
                None,
                Joined {
                    client: welcome.peer,
                    version: welcome.terms.version,
                    connection: welcome.connection,
                },
            )?;
        }
        if self.peer.is_some() {
            self.inbox.read(link, (&self.protocol, bus), None, None, &mut Load::default())?;
        }
        link.flush();
        match link.ending().filter(|_| self.ending.is_none() && self.inbox.is_empty()) {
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
        self.link.borrow_mut().flush();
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
