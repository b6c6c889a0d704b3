//! A server's clients, and what each is sent of a tick.

use std::collections::BTreeMap;

use afteraction_core::value::Columns;
use afteraction_core::{Observed, ObservedMessage, ValueError};
use afteraction_format::Packet;

use crate::Protocol;
use crate::inbox::{Inbox, rejections};
use crate::link::Link;
use crate::messages::{Disconnect, REFUSED};
use crate::protocol::Route;

pub(super) struct Peer {
    pub link: Link,
    pub inbox: Inbox,
    /// For each route.
    pub knows: Vec<bool>,
    /// Its messages wait until the tick in which it joined has run, which gives it its agent.
    pub is_new: bool,
    pub packet: Packet,
}

impl Peer {
    /// A type that its version lacks is left out.
    pub fn queue(
        &mut self,
        (index, route): (usize, &Route),
        about: &str,
        write: impl FnOnce(&mut Columns) -> Result<(), ValueError>,
    ) {
        if self.knows[index]
            && let Err(error) = self.packet.push((&route.name, about, 0), write)
        {
            self.packet = Packet::default();
            self.link.end(&format!("{:?} cannot be sent: {error}", route.name));
        }
    }

    pub fn send(&mut self, tick: Option<u64>) {
        if !self.packet.entries.is_empty() {
            self.link.send(&Packet { tick, ..std::mem::take(&mut self.packet) });
        }
    }
}

pub(super) struct Clients {
    pub protocol: Protocol,
    pub peers: BTreeMap<u32, Peer>,
}

impl Clients {
    /// In a review, only the types that are meant for it go out, to everyone, and they wait for the scene.
    pub fn queue_tick<'a>(&mut self, tick: &Observed<'a>, is_review: bool) {
        let open = |message: ObservedMessage<'a>| {
            let is_wanted =
                |(_, route): &(usize, &Route)| !route.is_to_server && (route.is_in_review || !is_review);
            let route = self.protocol.route(message.type_name()).filter(is_wanted)?;
            Some((route, (route.1.open)(&message)?))
        };
        let (messages, mut deliveries): (Vec<_>, _) =
            (tick.messages().filter_map(open).collect(), Vec::new());
        for (index, (_, outgoing)) in messages.iter().enumerate() {
            match outgoing.peers.filter(|_| !is_review) {
                Some(ids) => deliveries.extend(ids.iter().map(|&id| (id, index as u32))),
                None => deliveries.extend(self.peers.keys().map(|&id| (id, index as u32))),
            }
        }
        // One packet at a time stays in the cache, however many clients there are.
        deliveries.sort_unstable();
        for own in deliveries.chunk_by(|a, b| a.0 == b.0) {
            let Some(peer) = self.peers.get_mut(&own[0].0) else { continue };
            for (route, outgoing) in own.iter().map(|&(_, index)| &messages[index as usize]) {
                peer.queue(*route, outgoing.about, |values| outgoing.message.pack(values));
            }
            if !is_review {
                peer.send(Some(tick.tick() - 1));
            }
        }
    }

    pub fn forward(&mut self, tick: &Observed<'_>) {
        self.queue_tick(tick, false);
        for (id, refusals) in rejections(tick) {
            self.peers.get_mut(&id).into_iter().for_each(|peer| peer.link.send_all(REFUSED, &refusals));
        }
        for (_, Disconnect { peer, reason }) in tick.messages_of() {
            self.peers.get_mut(peer).into_iter().for_each(|peer| peer.link.end(reason));
        }
    }
}
