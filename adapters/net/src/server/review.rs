//! After-action review: a replay of the server, shown to every client in place of the live game.
//!
//! Clients get each remote actor's whole value whenever it changes, so a jump needs nothing special.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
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
    /// What the clients in `watching` have.
    shown: (Review, Scene),
    watching: BTreeSet<u32>,
}

/// `each` is told every actor's id and name.
fn scene(protocol: &Protocol, state: &State, mut each: impl FnMut(afteraction_core::ActorId, &str)) -> Scene {
    let mut scene = Scene::new();
    for (index, mirror) in
        protocol.routes.iter().enumerate().filter_map(|(index, route)| Some((index, route.mirror.as_ref()?)))
    {
        for (id, name, value) in mirror(state) {
            each(id, &name);
            match value {
                Ok(value) => _ = scene.insert(name, (index, value)),
                Err(error) => tracing::warn!("{name:?} cannot be shown: {error}"),
            }
        }
    }
    scene
}

/// Who sees what in the live game.
fn live_scenes(protocol: &Protocol, live: &State) -> BTreeMap<u32, Scene> {
    let mut seen = Vec::new();
    let all =
        scene(protocol, live, |id, name| seen.extend(live.viewers(id).map(|peer| (peer, name.to_owned()))));
    let mut scenes = BTreeMap::<u32, Scene>::new();
    for (peer, name) in seen {
        scenes.entry(peer).or_default().extend(all.get(&name).map(|actor| (name, actor.clone())));
    }
    scenes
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
    peer.link.send_one(REVIEW, review);
    match change {
        Ok(bytes) => peer.link.send_bytes(bytes),
        Err(reason) => peer.link.end(reason),
    }
    peer.send(None);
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
            watching: BTreeSet::new(),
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
        let Clients { protocol, peers } = &mut *clients.borrow_mut();
        let (review, has_newcomers) = (self.status(), peers.keys().any(|id| !self.watching.contains(id)));
        if self.player.seek_target().is_some() || (review == self.shown.0 && !has_newcomers) {
            return;
        }
        let now = scene(protocol, self.player.bus(), |_, _| {});
        let mut live = if has_newcomers { live_scenes(protocol, live) } else { BTreeMap::new() };
        // All who are watching with the same version get the same bytes.
        let mut shared = BTreeMap::new();
        for (id, peer) in peers.iter_mut() {
            if self.watching.contains(id) {
                let same = shared.entry(peer.knows.clone());
                send(
                    peer,
                    &review,
                    same.or_insert_with_key(|knows| change(protocol, knows, &self.shown.1, &now)),
                );
            } else {
                send(
                    peer,
                    &review,
                    &change(protocol, &peer.knows, &live.remove(id).unwrap_or_default(), &now),
                );
            }
        }
        (self.shown, self.watching) = ((review, now), peers.keys().copied().collect());
    }

    /// Gives each client back what it sees of the live game.
    pub fn end(self, live: &Bus, clients: &RefCell<Clients>) {
        let Clients { protocol, peers } = &mut *clients.borrow_mut();
        let mut live = live_scenes(protocol, live);
        for (id, peer) in peers.iter_mut().filter(|(id, _)| self.watching.contains(id)) {
            let own = live.remove(id).unwrap_or_default();
            send(peer, &Review::default(), &change(protocol, &peer.knows, &self.shown.1, &own));
        }
    }
}
