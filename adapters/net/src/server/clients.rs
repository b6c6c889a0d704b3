//! A server's clients, and what each is sent of a tick.

use std::collections::BTreeMap;

use afteraction_core::value::Columns;
use afteraction_core::{Observed, ObservedMessage, State, ValueError};
use afteraction_format::Packet;

use crate::Protocol;
use crate::inbox::{Inbox, rejections};
use crate::link::Link;
use crate::messages::{Disconnect, REFUSED};
use crate::protocol::Route;
use crate::remote::Remotes;

pub(super) struct Peer {
    pub link: Link,
    pub inbox: Inbox,
    /// The number by which a recording knows it, since ids start again with each run of the server.
    pub connection: u64,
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
    pub reviews_everything: bool,
}

impl Clients {
    /// For each client in a recorded state that is still connected, its present id by its id then.
    pub fn still_here(&self, recorded: &State) -> BTreeMap<u32, u32> {
        let present: BTreeMap<u64, u32> =
            self.peers.iter().map(|(&id, peer)| (peer.connection, id)).collect();
        let connected = recorded.try_get::<Remotes>().into_iter().flat_map(|remotes| &remotes.connected);
        connected.filter_map(|(&then, joined)| Some((then, *present.get(&joined.connection)?))).collect()
    }

    /// In a review, only the types that are meant for it go out, and they wait for the scene.
    pub fn queue_tick<'a>(&mut self, tick: &Observed<'a>, is_review: bool) {
        let open = |message: ObservedMessage<'a>| {
            let is_wanted =
                |(_, route): &(usize, &Route)| !route.is_to_server && (route.is_in_review || !is_review);
            let route = self.protocol.route(message.type_name()).filter(is_wanted)?;
            Some((route, (route.1.open)(&message)?))
        };
        let (messages, mut deliveries): (Vec<_>, _) =
            (tick.messages().filter_map(open).collect(), Vec::new());
        let still_here = (is_review && !messages.is_empty()).then(|| self.still_here(tick));
        for (index, (_, outgoing)) in (0u32..).zip(&messages) {
            let delivery = |&id: &u32| (id, index);
            match (&still_here, outgoing.peers) {
                (Some(_), _) if self.reviews_everything => deliveries.extend(self.peers.keys().map(delivery)),
                (Some(here), Some(ids)) => {
                    deliveries.extend(ids.iter().filter_map(|id| here.get(id)).map(delivery))
                }
                (Some(here), None) => deliveries.extend(here.values().map(delivery)),
                (None, Some(ids)) => deliveries.extend(ids.iter().map(delivery)),
                (None, None) => deliveries.extend(self.peers.keys().map(delivery)),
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
