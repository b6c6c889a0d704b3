//! Who controls and who sees each actor. It is part of the state, so it replays with no network.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use afteraction_core::registry::check_name;
use afteraction_core::{ActorId, Builder, Bus, Ctx, Data, Despawned, Sender, State};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::messages::{
    Disconnect, Hidden, JOINED, Joined, LEFT, LOGGED_ON, Left, LoggedOn, REFUSED, REVIEW, Refused, Review,
    SERVER, STAMP, Save, Shown, Stamp, To,
};

pub(crate) const REMOTES: &str = "net.remotes";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Remotes {
    pub connected: BTreeMap<u32, Joined>,
    last_peer: u32,
    owners: BTreeMap<ActorId, u32>,
    pub agents: BTreeMap<u32, ActorId>,
    /// Each list is sorted, and not empty.
    viewers: BTreeMap<ActorId, Vec<u32>>,
}

fn remove(peers: &mut Vec<u32>, peer: u32) -> bool {
    peers.binary_search(&peer).map(|place| peers.remove(place)).is_ok()
}

/// A restored or taken-over state may have peers whose connections are gone. Has those leave, and
/// returns the last id that was given out.
pub(crate) fn take_over(bus: &Bus, is_still_here: impl Fn(u32) -> bool) -> Result<u32> {
    let Some(Remotes { connected, last_peer, agents, .. }) = bus.try_get() else { return Ok(SERVER) };
    for &peer in connected.keys().filter(|&&peer| !is_still_here(peer)) {
        post(
            bus,
            peer,
            agents.get(&peer).copied(),
            Left { reason: "the connection is from an earlier run".to_owned() },
        )?;
    }
    Ok(SERVER.max(*last_peer))
}

/// What clients call an actor.
pub(crate) fn remote_name(state: &State, actor: ActorId) -> String {
    state.name_of(actor).map_or_else(|| actor.to_string(), str::to_owned)
}

fn send<M: Data>(ctx: &mut Ctx<'_>, peers: Vec<u32>, actor: ActorId, message: M) {
    if !peers.is_empty() {
        let about = Some(remote_name(ctx, actor));
        ctx.send_about(actor, To { peers: Some(peers), about, message });
    }
}

impl Remotes {
    fn meet_peer(&mut self, joined: &Joined, ctx: &mut Ctx<'_>) {
        self.connected.extend(ctx.peer().map(|peer| (peer, joined.clone())));
        self.last_peer = self.last_peer.max(ctx.peer().unwrap_or(0));
    }

    fn forget_actor(&mut self, _: &Despawned, ctx: &mut Ctx<'_>) {
        let Some(actor) = ctx.about() else { return };
        if let Some(peer) = self.owners.remove(&actor) {
            self.agents.remove(&peer);
        }
        // Where another actor has taken its name and been shown, that has replaced it already.
        let (mut viewers, heir) =
            (self.viewers.remove(&actor).unwrap_or_default(), ctx.find(&remote_name(ctx, actor)));
        heir.and_then(|heir| self.viewers.get(&heir))
            .into_iter()
            .flatten()
            .for_each(|&peer| _ = remove(&mut viewers, peer));
        send(ctx, viewers, actor, Hidden);
    }

    fn forget_peer(&mut self, _: &Left, ctx: &mut Ctx<'_>) {
        let Some(peer) = ctx.peer() else { return };
        self.connected.remove(&peer);
        self.agents.remove(&peer);
        for (actor, _) in self.owners.extract_if(.., |_, owner| *owner == peer).filter(|_| peer == SERVER) {
            ctx.despawn(actor);
        }
        self.viewers.retain(|_, viewers| !remove(viewers, peer) || !viewers.is_empty());
    }

    fn remove_mirror(&mut self, _: &Hidden, ctx: &mut Ctx<'_>) {
        if let Some(actor) = ctx.about().filter(|actor| self.owners.contains_key(actor)) {
            ctx.despawn(actor);
        }
    }
}

/// It goes after the game's own components, which can still ask whose an actor was.
fn register(game: &mut Builder) -> afteraction_core::ComponentBuilder<'_, Remotes> {
    game.input::<Joined>(JOINED).input::<Left>(LEFT).input::<Refused>(REFUSED).input::<Stamp>(STAMP);
    game.input::<LoggedOn>(LOGGED_ON);
    game.component(REMOTES, Remotes::default())
        .priority(i32::MIN)
        .on(Remotes::meet_peer)
        .on(Remotes::forget_actor)
        .on(Remotes::forget_peer)
}

pub(crate) fn register_server(game: &mut Builder) {
    register(game.message::<Disconnect>("net.disconnect").message::<Save>("net.save"));
}

pub(crate) fn register_client(game: &mut Builder) {
    register(game.input::<Review>(REVIEW)).on(Remotes::remove_mirror);
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Mirrors<A>(PhantomData<A>);

fn mirror<A: Data + Clone>(_: &mut Mirrors<A>, Shown { name, actor }: &Shown<A>, ctx: &mut Ctx<'_>) {
    let known = ctx.find(name).filter(|&id| ctx.is_alive(id));
    if check_name(name).is_err() || known.is_some_and(|id| ctx.owner(id).is_none()) {
        ctx.reject("the client cannot give an actor that name; keep it apart from those of local actors");
    } else if let Some(same_type) = known.and_then(|id| ctx.actor_mut::<A>(id)) {
        *same_type = actor.clone();
    } else {
        known.into_iter().for_each(|other_type| ctx.despawn(other_type));
        let id = ctx.spawn_named(name, actor.clone());
        ctx.get_mut::<Remotes>().owners.insert(id, SERVER);
    }
}

pub(crate) fn register_mirror<A: Data + Clone>(game: &mut Builder, name: &str) {
    game.input::<Shown<A>>(name).component(name, Mirrors::<A>(PhantomData)).on(mirror::<A>);
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for afteraction_core::State {}
    impl Sealed for afteraction_core::Ctx<'_> {}
}

/// What the state of a server or client knows of its peers.
pub trait NetState: sealed::Sealed {
    /// The peer that controls an actor from elsewhere, or none for a local one. On a client that is the
    /// [`SERVER`] for each actor that it shows.
    fn owner(&self, actor: ActorId) -> Option<u32>;

    /// The version of the protocol that a connected peer has.
    fn version_of(&self, peer: u32) -> Option<u32>;

    /// On the server, the clients that an actor is shown to, in rising order.
    fn viewers(&self, actor: ActorId) -> impl Iterator<Item = u32>;
}

impl NetState for State {
    fn version_of(&self, peer: u32) -> Option<u32> {
        Some(self.try_get::<Remotes>()?.connected.get(&peer)?.version)
    }

    fn owner(&self, actor: ActorId) -> Option<u32> {
        self.try_get::<Remotes>()?.owners.get(&actor).copied()
    }

    fn viewers(&self, actor: ActorId) -> impl Iterator<Item = u32> {
        self.try_get::<Remotes>()
            .and_then(|remotes| remotes.viewers.get(&actor))
            .into_iter()
            .flatten()
            .copied()
    }
}

/// What handlers can do with peers. All but [`peer`](Self::peer) are for the server.
///
/// They send ordinary messages, so the recording says who was sent what. The game must have called
/// [`Protocol::register_server`](crate::Protocol::register_server), or they panic as [`Ctx::get_mut`] does.
pub trait NetCtx: sealed::Sealed {
    /// The peer that the message being handled came from, if it came over the network.
    fn peer(&self) -> Option<u32>;

    /// Makes an actor a client's agent: from the next tick on, all that the client sends is about it.
    fn assign(&mut self, peer: u32, agent: ActorId);

    /// Sends a message to one client.
    fn send_to<M: Data>(&mut self, peer: u32, message: M);

    /// Sends a message to every client.
    fn send_to_all<M: Data>(&mut self, message: M);

    /// Sends a message to the clients that an actor is shown to. There it is about that actor.
    fn send_to_viewers<M: Data>(&mut self, actor: ActorId, message: M);

    /// The same for one client, if the actor is shown to it.
    fn send_to_viewer<M: Data>(&mut self, peer: u32, actor: ActorId, message: M);

    /// Gives a client a remote actor with this value, under the actor's stable name or else its id.
    /// It lasts until it is hidden or despawned. Showing it again replaces the value.
    fn show<A: Data>(&mut self, peer: u32, actor: ActorId, value: A);

    /// Removes a remote actor from a client, if it is shown there.
    fn hide(&mut self, peer: u32, actor: ActorId);

    /// Ends a client's connection, after what was sent to it before.
    fn disconnect(&mut self, peer: u32, reason: &str);

    /// Replaces what an account keeps, which comes back in [`LoggedOn`]. It is written off the game's thread, and never by a replay.
    fn save_account(&mut self, account: &str, data: String);
}

impl NetCtx for Ctx<'_> {
    fn peer(&self) -> Option<u32> {
        match self.envelope()?.sender {
            Sender::Input { peer } if peer >= SERVER => Some(peer),
            _ => None,
        }
    }

    fn assign(&mut self, peer: u32, agent: ActorId) {
        let Remotes { owners, agents, .. } = self.get_mut();
        agents.remove(&peer).and_then(|former| owners.remove(&former));
        owners.insert(agent, peer).and_then(|former| agents.remove(&former));
        agents.insert(peer, agent);
    }

    fn send_to<M: Data>(&mut self, peer: u32, message: M) {
        self.send(To { peers: Some(vec![peer]), about: None, message });
    }

    fn send_to_all<M: Data>(&mut self, message: M) {
        self.send(To { peers: None, about: None, message });
    }

    fn send_to_viewers<M: Data>(&mut self, actor: ActorId, message: M) {
        send(self, self.viewers(actor).collect(), actor, message);
    }

    fn send_to_viewer<M: Data>(&mut self, peer: u32, actor: ActorId, message: M) {
        send(self, self.viewers(actor).filter(|&viewer| viewer == peer).collect(), actor, message);
    }

    fn show<A: Data>(&mut self, peer: u32, actor: ActorId, value: A) {
        if self.is_alive(actor) {
            let viewers = self.get_mut::<Remotes>().viewers.entry(actor).or_default();
            if let Err(place) = viewers.binary_search(&peer) {
                viewers.insert(place, peer);
            }
            send(self, vec![peer], actor, Shown { name: remote_name(self, actor), actor: value });
        }
    }

    fn hide(&mut self, peer: u32, actor: ActorId) {
        let viewers = &mut self.get_mut::<Remotes>().viewers;
        if viewers.get_mut(&actor).is_some_and(|viewers| remove(viewers, peer)) {
            viewers.extract_if(actor..=actor, |_, viewers| viewers.is_empty()).for_each(drop);
            send(self, vec![peer], actor, Hidden);
        }
    }

    fn disconnect(&mut self, peer: u32, reason: &str) {
        self.send(Disconnect { peer, reason: reason.to_owned() });
    }

    fn save_account(&mut self, account: &str, data: String) {
        self.send(Save { account: account.to_owned(), data });
    }
}

pub(crate) fn post<M: Data>(bus: &Bus, peer: u32, actor: Option<ActorId>, message: M) -> Result<()> {
    let sender = bus.sender().for_peer(peer);
    Ok(match actor {
        Some(actor) => sender.send_about(actor, message),
        None => sender.send(message),
    }?)
}
