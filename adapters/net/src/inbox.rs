//! Turns one peer's packets into inputs, within an allowance for each tick.
//!
//! What is over the allowance stays unread, so a peer that floods only delays itself.

use std::collections::BTreeSet;

use afteraction_core::driver::{self, Boxed, Input};
use afteraction_core::text::printable;
use afteraction_core::value::Strictness;
use afteraction_core::{ActorId, Bus, Data, Observed, Rejected, Sender};
use afteraction_format::{Packet, PacketEntry};

use crate::Protocol;
use crate::error::Result;
use crate::link::{Link, brief};
use crate::messages::{HIDDEN, REFUSED, REVIEW, Refused, SERVER, Stamp};

/// Messages in one packet from a client. 512 clients then cannot cause a storm between them.
const MAX_FROM_CLIENT: usize = 512;
/// What a packet counts as at least, so that empty ones are no free work.
const PACKET_ITEMS: usize = 256;

pub(crate) fn post<M: Data>(bus: &Bus, peer: u32, actor: Option<ActorId>, message: M) -> Result<()> {
    let sender = bus.sender().for_peer(peer);
    Ok(match actor {
        Some(actor) => sender.send_about(actor, message),
        None => sender.send(message),
    }?)
}

/// What one peer has been read for in a tick.
#[derive(Default)]
pub(crate) struct Allowance {
    tick: u64,
    items: usize,
    messages: usize,
}

impl Allowance {
    /// Begins anew if the tick has changed, and says so.
    pub fn renew(&mut self, tick: u64) -> bool {
        let is_new = self.tick != tick;
        if is_new {
            *self = Self { tick, items: 0, messages: 0 };
        }
        is_new
    }

    pub fn next_packet(&mut self, link: &mut Link, is_from_server: bool) -> Option<Packet> {
        let most = if is_from_server { 200 * MAX_FROM_CLIENT } else { MAX_FROM_CLIENT };
        let packet = (self.items < link.limits.packet && self.messages < most).then(|| link.receive())??;
        if packet.entries.len() > most {
            link.end(&format!("a packet is oversized: the limit is {most} messages a tick"));
            return None;
        }
        (self.items, self.messages) =
            (self.items + packet.items.max(PACKET_ITEMS), self.messages + packet.entries.len());
        Some(packet)
    }
}

/// Reads a message that came from the other side, or says why not.
pub(crate) fn open(
    packet: &mut Packet,
    entry: &PacketEntry,
    bus: &Bus,
    is_allowed: impl FnOnce(&str) -> std::result::Result<(), &'static str>,
) -> std::result::Result<(u16, Boxed), Refused> {
    let ((name, values), catalog) = (&mut packet.streams[entry.stream], driver::catalog(bus));
    let refusal = |reason: &str| Refused { message: brief(name), reason: brief(reason) };
    is_allowed(name).map_err(refusal)?;
    let kind = catalog.input_named(name).map_err(|error| refusal(&error.to_string()))?;
    let message = catalog.messages[usize::from(kind)].decode(values, entry.row, Strictness::Stored);
    Ok((kind, message.map_err(|error| refusal(&error.to_string()))?))
}

pub(crate) const NOT_ALLOWED: &str = "the protocol does not let this peer send that type";

struct Arrival {
    sent: Option<u64>,
    actor: String,
    creates_or_removes: bool,
    kind: u16,
    message: Boxed,
}

pub(crate) struct Inbox {
    peer: u32,
    allowance: Allowance,
    stamp: Option<u64>,
    /// Remote actors that this tick creates or removes. Their ids are not known until it has run, so
    /// later messages about them are held for the next.
    unsettled: BTreeSet<String>,
    held: Vec<Arrival>,
    has_warned: bool,
}

impl Inbox {
    pub fn new(peer: u32) -> Self {
        let (allowance, stamp, unsettled, held, has_warned) = Default::default();
        Self { peer, allowance, stamp, unsettled, held, has_warned }
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    fn deliver(&mut self, bus: &Bus, agent: Option<ActorId>, arrival: Arrival) -> Result<()> {
        if self.unsettled.contains(&arrival.actor) {
            self.held.push(arrival);
            return Ok(());
        }
        let Arrival { sent, actor: name, creates_or_removes, kind, message } = arrival;
        if let Some(tick) = sent.filter(|_| std::mem::replace(&mut self.stamp, sent) != sent) {
            post(bus, self.peer, None, Stamp { tick })?;
        }
        let actor = if self.peer == SERVER { bus.find(&name) } else { agent };
        let is_removal = || **driver::catalog(bus).name_of(kind) == *HIDDEN;
        if creates_or_removes && !name.is_empty() && (actor.is_none() || is_removal()) {
            self.unsettled.insert(name);
        }
        Ok(driver::enqueue(bus, Input { kind, actor, peer: self.peer, message })?)
    }

    /// `closed` is a reason to refuse everything for now.
    pub fn read(
        &mut self,
        link: &mut Link,
        (protocol, bus): (&Protocol, &Bus),
        agent: Option<ActorId>,
        closed: Option<&'static str>,
    ) -> Result<()> {
        let is_from_server = self.peer == SERVER;
        // While the bus stands still nothing piles up on it, so each call may read its share.
        if self.allowance.renew(bus.tick()) || closed.is_some() {
            self.allowance = Allowance { tick: bus.tick(), items: 0, messages: self.held.len() };
            self.stamp = None;
            self.unsettled.clear();
            std::mem::take(&mut self.held).into_iter().try_for_each(|held| self.deliver(bus, agent, held))?;
        }
        while let Some(mut packet) = self.allowance.next_packet(link, is_from_server) {
            for entry in std::mem::take(&mut packet.entries) {
                let name = &packet.streams[entry.stream].0;
                let (route, is_refusal) = (protocol.route(name).map(|(_, route)| route), name == REFUSED);
                let creates_or_removes = name == HIDDEN || route.is_some_and(|route| route.mirror.is_some());
                let is_allowed = |name: &str| match route.map(|route| route.is_to_server != is_from_server) {
                    _ if let Some(reason) = closed => Err(reason),
                    Some(true) => Ok(()),
                    _ if is_refusal || (is_from_server && name == REVIEW) => Ok(()),
                    _ => Err(NOT_ALLOWED),
                };
                match open(&mut packet, &entry, bus, is_allowed) {
                    Ok((kind, message)) => {
                        let arrival = Arrival {
                            sent: packet.tick,
                            actor: entry.actor,
                            creates_or_removes,
                            kind,
                            message,
                        };
                        self.deliver(bus, agent, arrival)?;
                    }
                    // Answering a refusal with another might never end.
                    Err(_) if is_refusal => {}
                    Err(refused) => {
                        if closed.is_none() && !std::mem::replace(&mut self.has_warned, true) {
                            let [name, reason] =
                                [&refused.message, &refused.reason].map(|text| printable(text));
                            tracing::warn!("{name} from peer {} was refused: {reason}", self.peer);
                        }
                        link.send_one(REFUSED, &refused);
                    }
                }
            }
        }
        Ok(())
    }
}

/// The inputs from peers that handlers have rejected in a tick, each with its peer.
pub(crate) fn rejections(tick: &Observed<'_>) -> Vec<(u32, Refused)> {
    if tick.messages_of::<Rejected>().next().is_none() {
        return Vec::new();
    }
    let all: Vec<_> = tick.messages().collect();
    let refusal = |message: &afteraction_core::Message<'_>| {
        let (rejected, envelope) = (message.get::<Rejected>()?, message.envelope());
        let cause = all.get(envelope.cause?.checked_sub(all[0].envelope().seq)? as usize)?;
        let Sender::Input { peer: peer @ SERVER.. } = cause.envelope().sender else { return None };
        let refused = Refused { message: rejected.message.clone(), reason: brief(&rejected.reason) };
        (rejected.message != REFUSED).then_some((peer, refused))
    };
    all.iter().filter_map(refusal).collect()
}
