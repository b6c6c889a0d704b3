//! Turns one peer's packets into inputs, within an allowance for each tick.
//!
//! What is over the allowance stays unread, so a peer that floods only delays itself.

use std::any::Any;
use std::collections::BTreeMap;

use afteraction_core::access::{Feed, Inspect};
use afteraction_core::events::{Boxed, Input};
use afteraction_core::text::printable;
use afteraction_core::value::Strictness;
use afteraction_core::{ActorId, Bus, Observed, ObservedMessage, Rejected, Sender};
use afteraction_format::{Packet, PacketEntry};

use crate::Protocol;
use crate::error::Result;
use crate::line::{Line, UNRELIABLE};
use crate::link::brief;
use crate::messages::{HIDDEN, REFUSED, REVIEW, Refused, SERVER, Stamp};
use crate::remote::post;

/// Messages in one packet.
const MAX_FROM_CLIENT: usize = 512;
const MAX_FROM_SERVER: usize = 100_000;
/// What a packet counts as at least, so that empty ones are no free work.
const PACKET_ITEMS: usize = 256;
/// After an unreadable value, the next is found by going through its type's values from the first.
const MAX_REREADS: usize = 4;

pub(crate) const NOT_ALLOWED: &str = "the protocol does not let this peer send that type";

/// How much has been read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub items: usize,
    pub messages: usize,
}

impl Load {
    pub fn add(&mut self, packet: &Packet) {
        self.items += packet.items.max(PACKET_ITEMS);
        self.messages += packet.entries.len();
    }

    /// The next packet, unless one full packet's worth has been read.
    pub fn next_packet(&mut self, line: &mut Line, is_from_server: bool) -> Option<Packet> {
        let most = if is_from_server { MAX_FROM_SERVER } else { MAX_FROM_CLIENT };
        let packet =
            (self.items < line.link.limits.packet && self.messages < most).then(|| line.receive())??;
        if packet.entries.len() > most {
            line.link.end(&format!("a packet is oversized: the limit is {most} messages a tick"));
            return None;
        }
        self.add(&packet);
        Some(packet)
    }
}

/// One message of a packet: the index of its type on the bus and its value, or why it was not read.
pub(crate) struct Opened {
    pub name: std::rc::Rc<str>,
    pub entry: PacketEntry,
    pub message: std::result::Result<(u16, Boxed), String>,
}

pub(crate) fn open(
    packet: Packet,
    bus: &Bus,
    is_allowed: impl Fn(&str) -> std::result::Result<(), &'static str>,
) -> Vec<Opened> {
    let (catalog, mut failures) = (bus.catalog(), 0);
    let prepare = |(name, values): (String, _)| {
        let kind = is_allowed(&name)
            .map_err(str::to_owned)
            .and_then(|()| catalog.input_named(&name).map_err(|error| error.to_string()));
        (name.into(), values, kind)
    };
    let mut streams: Vec<(std::rc::Rc<str>, _, _)> = packet.streams.into_iter().map(prepare).collect();
    let open = |entry: PacketEntry| {
        let (name, values, stream_kind) = &mut streams[entry.stream];
        let message = stream_kind.clone().and_then(|kind| {
            let decoded = catalog.messages[usize::from(kind)].decode(values, entry.row, Strictness::Stored);
            failures += usize::from(decoded.is_err());
            if decoded.is_err() && failures > MAX_REREADS {
                *stream_kind = Err("too many messages of the same tick were unreadable".to_owned());
            }
            decoded.map(|message| (kind, message)).map_err(|error| brief(&error.to_string()))
        });
        Opened { name: name.clone(), entry, message }
    };
    packet.entries.into_iter().map(open).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Shows,
    Hides,
    Other,
}

struct Arrival {
    sent: Option<u64>,
    effect: Effect,
    kind: u16,
    message: Boxed,
}

/// Sees each message as it arrives.
type Watcher = Box<dyn FnMut(&dyn Any)>;

#[derive(Default)]
pub(crate) struct Inbox {
    peer: u32,
    tick: u64,
    load: Load,
    stamp: Option<u64>,
    /// Remote actors that this tick shows or hides. Their ids are not known until it has run, so what
    /// follows about each is held for the next.
    unsettled: BTreeMap<String, (Effect, Vec<Arrival>)>,
    has_warned: bool,
    pub watchers: Vec<Watcher>,
}

impl Inbox {
    pub fn new(peer: u32) -> Self {
        Self { peer, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.unsettled.values().all(|(_, held)| held.is_empty())
    }

    fn deliver(&mut self, bus: &Bus, agent: Option<ActorId>, name: &str, arrival: Arrival) -> Result<()> {
        if let Some((effect, held)) = self.unsettled.get_mut(name) {
            // An actor that flickers faster than ticks run would fall ever further behind.
            let is_hidden_after =
                || held.iter().position(|held| held.effect == Effect::Hides).map(|index| index + 1);
            let kept = || if *effect == Effect::Hides { Some(0) } else { is_hidden_after() };
            match (arrival.effect == Effect::Hides).then(kept).flatten() {
                Some(kept) => held.truncate(kept),
                None => held.push(arrival),
            }
            return Ok(());
        }
        let Arrival { sent, effect, kind, message } = arrival;
        if let Some(tick) = sent.filter(|_| std::mem::replace(&mut self.stamp, sent) != sent) {
            post(bus, self.peer, None, Stamp { tick })?;
        }
        let actor = if self.peer == SERVER { bus.find(name) } else { agent };
        if !name.is_empty() && (effect == Effect::Hides || (effect == Effect::Shows && actor.is_none())) {
            self.unsettled.insert(name.to_owned(), (effect, Vec::new()));
        }
        Ok(bus.enqueue(Input { kind, actor, peer: self.peer, message })?)
    }

    /// `closed` is a reason to refuse everything for now. What is read is added to `total`.
    pub fn read(
        &mut self,
        line: &mut Line,
        (protocol, bus): (&Protocol, &Bus),
        agent: Option<ActorId>,
        closed: Option<&'static str>,
        total: &mut Load,
    ) -> Result<()> {
        let is_from_server = self.peer == SERVER;
        // While it is closed nothing piles up on the bus, so each call may read its share.
        if self.tick != bus.tick() || closed.is_some() {
            (self.tick, self.load, self.stamp) = (bus.tick(), Load::default(), None);
            for (name, (_, held)) in std::mem::take(&mut self.unsettled) {
                self.load.messages += held.len();
                held.into_iter().try_for_each(|held| self.deliver(bus, agent, &name, held))?;
            }
        }
        let is_allowed = |name: &str| match protocol.route(name) {
            _ if let Some(reason) = closed => Err(reason),
            Some((_, route)) if route.is_to_server != is_from_server => Ok(()),
            _ if name == REFUSED || (is_from_server && name == REVIEW) => Ok(()),
            _ => Err(NOT_ALLOWED),
        };
        while let Some(packet) = self.load.next_packet(line, is_from_server) {
            total.add(&packet);
            let (sent, mut refusals) = (packet.tick, Vec::new());
            for Opened { name, entry, message } in open(packet, bus, is_allowed) {
                let is_about_nobody = || !entry.actor.is_empty() && bus.find(&entry.actor).is_none();
                match message {
                    // It has overtaken the showing of its actor, or fallen behind the hiding.
                    Ok(_) if is_from_server && entry.peer == UNRELIABLE && is_about_nobody() => {}
                    Ok((kind, mut message)) => {
                        if let Some(refused) = message.downcast_mut::<Refused>() {
                            *refused =
                                Refused { message: brief(&refused.message), reason: brief(&refused.reason) };
                        }
                        self.watchers.iter_mut().for_each(|watch| watch(&*message));
                        let effect = match protocol.route(&name) {
                            _ if &*name == HIDDEN => Effect::Hides,
                            Some((_, route)) if route.mirror.is_some() => Effect::Shows,
                            _ => Effect::Other,
                        };
                        self.deliver(bus, agent, &entry.actor, Arrival { sent, effect, kind, message })?;
                    }
                    // Answering a refusal with another might never end.
                    Err(_) if &*name == REFUSED => {}
                    Err(reason) => refusals.push(Refused { message: brief(&name), reason }),
                }
            }
            if let Some(Refused { message, reason }) =
                refusals.first().filter(|_| closed.is_none() && !self.has_warned)
            {
                tracing::warn!(
                    "{} from peer {} was refused: {}",
                    printable(message),
                    self.peer,
                    printable(reason)
                );
                self.has_warned = true;
            }
            line.link.send_all(REFUSED, &refusals);
        }
        Ok(())
    }
}

/// The inputs from each peer that handlers have rejected in a tick.
pub(crate) fn rejections(tick: &Observed<'_>) -> BTreeMap<u32, Vec<Refused>> {
    let mut by_peer = BTreeMap::<_, Vec<_>>::new();
    if tick.messages_of::<Rejected>().next().is_none() {
        return by_peer;
    }
    let all: Vec<_> = tick.messages().collect();
    let refusal = |message: &ObservedMessage<'_>| {
        let (rejected, envelope) = (message.get::<Rejected>()?, message.envelope());
        let cause = all.get(envelope.cause?.checked_sub(all[0].envelope().seq)? as usize)?;
        let Sender::Input { peer: peer @ SERVER.. } = cause.envelope().sender else { return None };
        let refused = Refused { message: rejected.message.clone(), reason: brief(&rejected.reason) };
        (rejected.message != REFUSED).then_some((peer, refused))
    };
    all.iter().filter_map(refusal).for_each(|(peer, refused)| by_peer.entry(peer).or_default().push(refused));
    by_peer
}
