//! A server's clients, and what each is sent of a tick.

use std::collections::BTreeMap;

use afteraction_core::{Observed, ObservedMessage, State};
use afteraction_format::Packet;
use serde::{Deserialize, Serialize};

use super::failover::Feed;
use crate::Protocol;
use crate::handshake::Secret;
use crate::inbox::{Inbox, rejections};
use crate::line::Line;
use crate::messages::{Disconnect, Save};
use crate::packing::push;
use crate::protocol::{Outgoing, Route};
use crate::remote::Remotes;

/// Who a client is, whichever server it is with.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Session {
    /// The number by which a recording knows it, since ids start again with each run of the server.
    pub connection: u64,
    /// For each route.
    pub knows: Vec<bool>,
    pub account: Option<String>,
    /// What it shows a standby, if it can go on with one.
    pub ticket: Option<Secret>,
}

pub(super) struct Peer {
    pub line: Line,
    pub session: Session,
    pub inbox: Inbox,
    /// Its messages wait until the tick in which it joined has run, which gives it its agent.
    pub is_new: bool,
    /// What a review is about to send it.
    packet: Packet,
}

impl Peer {
    pub fn new(id: u32, line: Line, session: Session) -> Self {
        Self { line, session, inbox: Inbox::new(id), is_new: true, packet: Packet::default() }
    }

    fn queue(&mut self, route: &Route, outgoing: &Outgoing<'_>) {
        if let Err(reason) = push(&mut self.packet, &route.name, outgoing, 0) {
            self.packet = Packet::default();
            self.line.link.end(&reason);
        }
    }

    pub fn send_queued(&mut self) {
        if !self.packet.entries.is_empty() {
            self.line.link.send(&std::mem::take(&mut self.packet));
        }
    }
}

pub(super) struct Clients {
    pub protocol: Protocol,
    pub peers: BTreeMap<u32, Peer>,
    pub reviews_everything: bool,
    /// The way to this server's standby.
    pub feed: Option<Feed>,
    pub is_standby: bool,
    /// How many ticks the standby has run.
    pub safe_ticks: u64,
    /// What has not gone to the accounts yet, each with how many ticks must be safe first.
    saves: Vec<(u64, Save)>,
    /// On a standby, each account's latest. The server may not live to write them.
    inherited_saves: BTreeMap<String, Save>,
}

impl Clients {
    pub fn new(protocol: Protocol, reviews_everything: bool) -> Self {
        let (peers, feed, saves, inherited_saves) = Default::default();
        Self {
            protocol,
            peers,
            reviews_everything,
            feed,
            is_standby: false,
            safe_ticks: 0,
            saves,
            inherited_saves,
        }
    }

    pub fn waits_for_standby(&self) -> bool {
        self.feed.as_ref().is_some_and(|feed| feed.is_armed)
    }

    pub fn take_safe_saves(&mut self) -> Vec<Save> {
        let safe_ticks = if self.waits_for_standby() { self.safe_ticks } else { u64::MAX };
        let own = self.saves.extract_if(.., |(ticks, _)| *ticks <= safe_ticks).map(|(_, save)| save);
        std::mem::take(&mut self.inherited_saves).into_values().chain(own).collect()
    }

    /// Closes every connection without a goodbye, so that the clients turn to the standby.
    pub fn abandon(&mut self) {
        for mut peer in std::mem::take(&mut self.peers).into_values() {
            peer.line.link.flush();
            peer.line.link.lose(String::new());
        }
    }

    /// For each client in a recorded state that is still connected, its present id by its id then.
    pub fn still_here(&self, recorded: &State) -> BTreeMap<u32, u32> {
        let present: BTreeMap<u64, u32> =
            self.peers.iter().map(|(&id, peer)| (peer.session.connection, id)).collect();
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
            let (mut reliable, mut unreliable) = (Vec::new(), Vec::new());
            for ((index, route), outgoing) in own.iter().map(|&(_, index)| &messages[index as usize]) {
                match () {
                    // Its version lacks the type.
                    () if peer.session.knows.get(*index) != Some(&true) => {}
                    () if is_review => peer.queue(route, outgoing),
                    () if route.is_reliable => reliable.push((&*route.name, outgoing)),
                    () => unreliable.push((&*route.name, outgoing)),
                }
            }
            peer.line.send_reliably(tick.tick() - 1, &reliable);
            peer.line.send_unreliably(tick.tick() - 1, &unreliable);
        }
    }

    pub fn forward(&mut self, tick: &Observed<'_>) {
        self.queue_tick(tick, false);
        for (id, refusals) in rejections(tick) {
            self.peers
                .get_mut(&id)
                .into_iter()
                .for_each(|peer| peer.line.send_refusals(tick.tick() - 1, &refusals));
        }
        for (_, Disconnect { peer, reason }) in tick.messages_of() {
            self.peers.get_mut(peer).into_iter().for_each(|peer| peer.line.link.end(reason));
        }
        let saves = tick.messages_of::<Save>().map(|(_, save)| save.clone());
        if self.is_standby {
            return self.inherited_saves.extend(saves.map(|save| (save.account.clone(), save)));
        }
        self.saves.extend(saves.map(|save| (tick.tick(), save)));
        for Peer { line, .. } in self.peers.values_mut() {
            // All that has been read from it has now run.
            line.acknowledge();
            let position = line.link.position();
            line.link.gate.iter_mut().for_each(|gate| gate.mark(tick.tick(), position));
        }
        self.feed.iter_mut().for_each(|feed| feed.send_turn(tick, &self.peers));
    }
}
