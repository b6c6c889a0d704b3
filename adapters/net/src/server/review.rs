//! After-action review: a replay of the server, shown to the clients in place of the live game.
//!
//! Clients get each remote actor's whole value whenever it changes, so a jump needs nothing special.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use afteraction_core::access::{Inspect, InspectBus};
use afteraction_core::{Bus, Observed, State, Value};
use afteraction_format::Packet;
use afteraction_replayer::{Player, Replay};
use afteraction_store::{Position, Recording};

use super::clients::{Clients, Peer};
use crate::error::{Result, refuse};
use crate::messages::{HIDDEN, Hidden, REVIEW};
use crate::{Jump, NetState, Protocol, Review};

/// Remote actors by name, each with its route and value.
type Scene = BTreeMap<String, (usize, Value)>;

pub(super) struct Reviewer {
    name: String,
    pub player: Player,
    /// Why it has paused by itself, until the next jump.
    pub error: Option<String>,
    shown: Review,
    /// The clients that have been shown anything, each with what it has.
    watching: BTreeMap<u32, Rc<Scene>>,
}

/// Every remote actor, and the name of each that a peer is shown.
fn survey(protocol: &Protocol, state: &State) -> (Scene, Vec<(u32, String)>) {
    let mut all = Scene::new();
    let mut seen = Vec::new();
    let mirrors =
        protocol.routes.iter().enumerate().filter_map(|(index, route)| Some((index, route.mirror.as_ref()?)));
    for (index, mirror) in mirrors {
        for (id, name, value) in mirror(state) {
            seen.extend(state.viewers(id).map(|peer| (peer, name.clone())));
            match value {
                Ok(value) => _ = all.insert(name, (index, value)),
                Err(error) => tracing::warn!("{name:?} cannot be shown: {error}"),
            }
        }
    }
    (all, seen)
}

/// Who sees what in a state, by the ids that peers have in it.
fn own_scenes(protocol: &Protocol, state: &State) -> BTreeMap<u32, Scene> {
    let (all, seen) = survey(protocol, state);
    let mut scenes = BTreeMap::<u32, Scene>::new();
    for (peer, name) in seen {
        scenes.entry(peer).or_default().extend(all.get(&name).map(|actor| (name, actor.clone())));
    }
    scenes
}

/// What each client may see of a recorded state. One that is not listed sees nothing.
fn reviewed_scenes(clients: &Clients, recorded: &State) -> BTreeMap<u32, Rc<Scene>> {
    if clients.reviews_everything {
        let all = Rc::new(survey(&clients.protocol, recorded).0);
        return clients.peers.keys().map(|&id| (id, all.clone())).collect();
    }
    let still_here = clients.still_here(recorded);
    let scenes = own_scenes(&clients.protocol, recorded).into_iter();
    scenes.filter_map(|(then, scene)| Some((*still_here.get(&then)?, Rc::new(scene)))).collect()
}

/// The packet that takes a client from one scene to another, or why there is none.
type Change = std::result::Result<Vec<u8>, String>;

/// `knows` is the client's, for each route.
fn change(protocol: &Protocol, knows: &[bool], before: &Scene, after: &Scene) -> Change {
    let (mut packet, unsendable) =
        (Packet::default(), |error: &dyn Display| format!("the review cannot be sent: {error}"));
    let is_gone = |(name, (route, _)): &(&String, &(usize, Value))| {
        after.get(*name).is_none_or(|(now, _)| now != route)
    };
    for (name, _) in before.iter().filter(is_gone) {
        packet.push((HIDDEN, name, 0), |values| values.push(&Hidden)).map_err(|error| unsendable(&error))?;
    }
    for (name, (route, value)) in
        after.iter().filter(|(name, actor)| knows[actor.0] && before.get(*name) != Some(actor))
    {
        let pushed = packet.push((&protocol.routes[*route].name, name, 0), |values| values.push_value(value));
        pushed.map_err(|error| unsendable(&error))?;
    }
    packet.encode().map_err(|error| unsendable(&error))
}

/// The scene goes ahead of the messages that have been queued, which may be about its actors.
fn send(peer: &mut Peer, review: &Review, change: &Change) {
    peer.line.link.send_one(REVIEW, review);
    match change {
        Ok(bytes) => peer.line.link.send_bytes(bytes),
        Err(reason) => peer.line.link.end(reason),
    }
    peer.send_queued();
}

impl Reviewer {
    pub fn new(
        name: &str,
        recording: &Recording,
        live: &Bus,
        clients: &Rc<RefCell<Clients>>,
    ) -> Result<Self> {
        let mut player = Replay::new(live.game(), recording).player()?;
        if player.bus().catalog().kind_named(REVIEW).is_some() {
            return refuse(format!("{name:?} is a client's recording; review one of the server"));
        }
        let clients = clients.clone();
        player.bus_mut().observe(move |tick: &mut Observed<'_>| clients.borrow_mut().queue_tick(tick, true));
        player.set_paused(true);
        Ok(Self {
            name: name.to_owned(),
            player,
            error: None,
            shown: Default::default(),
            watching: BTreeMap::new(),
        })
    }

    /// Goes on from what another review has shown.
    pub fn follow(&mut self, other: Self) {
        (self.shown, self.watching) = (other.shown, other.watching);
    }

    pub fn status(&self) -> Review {
        let (player, recording) = (&self.player, self.player.recording());
        Review {
            recording: Some(self.name.clone()),
            tick: player.seek_target().unwrap_or(player.tick()),
            ticks: recording.start()..recording.end(),
            is_paused: player.is_paused() || (player.is_at_end() && player.seek_target().is_none()),
            speed: player.speed(),
        }
    }

    pub fn jump(&mut self, jump: &Jump) -> Result<()> {
        let (recording, now) = (self.player.recording().clone(), self.status().tick);
        let (mut tags, mut keyframes) = (recording.tags().iter().map(|tag| tag.tick), recording.keyframes());
        let parse = |text: &str| text.parse::<Position>().or_else(|error| refuse(error.to_string()));
        let target = match jump {
            Jump::To(text) => Some(recording.tick_at(parse(text)?)?),
            Jump::NextTag => tags.find(|&tick| tick > now),
            Jump::PreviousTag => tags.rfind(|&tick| tick < now),
            Jump::NextKeyframe => keyframes.find(|&tick| tick > now),
            Jump::PreviousKeyframe => keyframes.take_while(|&tick| tick < now).last(),
        };
        self.error = None;
        match target {
            Some(tick) => Ok(self.player.begin_seek(tick)?),
            None => refuse(format!("there is none in that direction from tick {now}; jump the other way")),
        }
    }

    pub fn advance(&mut self, elapsed: Duration, live: &Bus, clients: &RefCell<Clients>) {
        if let Err(error) = self.player.advance(elapsed) {
            tracing::warn!("{}", self.error.insert(format!("the review cannot go on: {error}")));
        }
        let clients = &mut *clients.borrow_mut();
        let review = self.status();
        let has_newcomers = clients.peers.keys().any(|id| !self.watching.contains_key(id));
        if self.player.seek_target().is_some() || (review == self.shown && !has_newcomers) {
            return;
        }
        let mut scenes = reviewed_scenes(clients, self.player.bus());
        let Clients { protocol, peers, .. } = clients;
        let mut live = if has_newcomers { own_scenes(protocol, live) } else { BTreeMap::new() };
        // All who go from one scene to the same other, in the same version, get the same bytes.
        let mut shared = BTreeMap::new();
        for (&id, peer) in peers.iter_mut() {
            let before =
                self.watching.entry(id).or_insert_with(|| Rc::new(live.remove(&id).unwrap_or_default()));
            let now = scenes.entry(id).or_default();
            let same = shared.entry((Rc::as_ptr(before), Rc::as_ptr(now), peer.session.knows.clone()));
            let change = same.or_insert_with_key(|(.., knows)| change(protocol, knows, before, now));
            send(peer, &review, change);
        }
        self.shown = review;
        self.watching = scenes;
    }

    /// Gives each client back what it sees of the live game.
    pub fn end(self, live: &Bus, clients: &RefCell<Clients>) {
        let Clients { protocol, peers, .. } = &mut *clients.borrow_mut();
        let mut live = own_scenes(protocol, live);
        for (id, shown) in &self.watching {
            let Some(peer) = peers.get_mut(id) else { continue };
            let own = live.remove(id).unwrap_or_default();
            send(peer, &Review::default(), &change(protocol, &peer.session.knows, shown, &own));
        }
    }
}
