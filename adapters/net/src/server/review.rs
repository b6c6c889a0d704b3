//! After-action review: a replay of the server, shown to every client in place of the live game.
//!
//! Clients get each remote actor's whole value whenever it changes, so a jump needs nothing special.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use afteraction_core::{Bus, Observed, State, Value, driver};
use afteraction_replayer::{Player, Position, Recording, Replay};

use super::clients::{Clients, Peer};
use crate::error::{NetError, Result, refuse};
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

/// Takes a client from one scene to another, ahead of whatever has been queued for it.
fn change(peer: &mut Peer, protocol: &Protocol, review: &Review, before: &Scene, after: &Scene) {
    let queued = std::mem::take(&mut peer.packet);
    peer.link.send_one(REVIEW, review);
    let is_gone = |(name, (route, _)): &(&String, &(usize, Value))| {
        after.get(*name).is_none_or(|(now, _)| now != route)
    };
    for ((name, _), hidden) in
        before.iter().filter(is_gone).zip(std::iter::from_fn(|| protocol.route(HIDDEN)))
    {
        peer.queue(hidden, name, |values| values.push(&Hidden));
    }
    for (name, (route, value)) in after.iter().filter(|(name, actor)| before.get(*name) != Some(actor)) {
        peer.queue((*route, &protocol.routes[*route]), name, |values| values.push_value(value));
    }
    peer.send(None);
    peer.packet = queued;
    peer.send(None);
}

impl Reviewer {
    pub fn new(
        name: &str,
        recording: &Recording,
        live: &Bus,
        clients: &Rc<RefCell<Clients>>,
    ) -> Result<Self> {
        let mut player = Replay::new(driver::recipe(live).0, recording).player()?;
        if driver::catalog(player.bus()).kind_named(REVIEW).is_some() {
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
        let target =
            match jump {
                Jump::To(text) => Some(recording.tick_at(
                    text.parse::<Position>().map_err(|error| NetError::Refused(error.to_string()))?,
                )?),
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
        for (id, peer) in peers.iter_mut() {
            let own = (!self.watching.contains(id)).then(|| live.remove(id).unwrap_or_default());
            change(peer, protocol, &review, own.as_ref().unwrap_or(&self.shown.1), &now);
        }
        (self.shown, self.watching) = ((review, now), peers.keys().copied().collect());
    }

    /// Gives each client back what it sees of the live game.
    pub fn end(self, live: &Bus, clients: &RefCell<Clients>) {
        let Clients { protocol, peers } = &mut *clients.borrow_mut();
        let mut live = live_scenes(protocol, live);
        for (id, peer) in peers.iter_mut().filter(|(id, _)| self.watching.contains(id)) {
            change(peer, protocol, &Review::default(), &self.shown.1, &live.remove(id).unwrap_or_default());
        }
    }
}
