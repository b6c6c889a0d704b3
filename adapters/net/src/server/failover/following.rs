//! The standby's side: it runs the server's ticks, with each client's place kept vacant.
//!
//! Its handlers send what the server's did, so it has every packet that a client may have missed.

use std::time::Duration;

use afteraction_core::access::{Inspect, Rerun};
use afteraction_core::events::Input;
use afteraction_core::text::printable;
use afteraction_core::{ActorId, Bus, Game, Mode};
use afteraction_format::Packet;

use super::stream::{FOLLOWED, HandedSession, NEWS, News, Turn};
use crate::accounts::Desk;
use crate::admission::welcome;
use crate::endpoint::FROM_SERVER_BYTES;
use crate::error::{NetError, Result, refuse};
use crate::handshake::{Hello, Role, StandbyOffer, Whereabouts};
use crate::inbox::open;
use crate::line::Line;
use crate::link::{Link, only};
use crate::remote::take_over;
use crate::server::Server;
use crate::server::clients::Peer;
use crate::transfer::{garbled, unpack_named};
use crate::witness::Witness;
use crate::{Connection, Endpoint, Left, Tcp};

/// Enough to catch up quickly, and still answer the server in time.
const TURNS_AT_ONCE: usize = 64;

pub(in crate::server) struct Follower {
    link: Link,
    pub is_armed: bool,
}

fn whereabouts(endpoint: &Endpoint, listener: &Tcp) -> Whereabouts {
    let address = listener.address();
    let is_telling = !address.ip().is_unspecified() && !address.ip().is_loopback();
    let (host, port) = match &endpoint.reached_at {
        Some((host, port)) => (Some(host.clone()), *port),
        None => (is_telling.then(|| address.ip().to_string()), address.port()),
    };
    Whereabouts { host, port, fingerprint: listener.fingerprint().map(|fingerprint| fingerprint.to_string()) }
}

fn inputs(bytes: &[u8], bus: &Bus) -> Result<Vec<Input>> {
    let packet = Packet::decode(bytes, FROM_SERVER_BYTES).map_err(garbled)?;
    let mut inputs = Vec::new();
    for opened in open(packet, bus, |_| Ok(())) {
        let (kind, message) = opened.message.map_err(garbled)?;
        let actor = opened.entry.actor.parse().ok().map(ActorId::from_bits);
        inputs.push(Input { kind, actor, peer: opened.entry.peer, message });
    }
    Ok(inputs)
}

impl Server {
    pub(crate) fn stand_by(
        mut endpoint: Endpoint,
        connection: impl Connection,
        listener: Tcp,
        game: &Game,
    ) -> Result<(Self, Bus)> {
        let Some(folder) = &endpoint.witness else {
            return refuse("a standby needs a witness; give it the folder that its server has");
        };
        let witness = Witness::join(folder)?;
        let offer = StandbyOffer {
            proof: witness.proof().to_owned(),
            whereabouts: whereabouts(&endpoint, &listener),
            has_accounts: endpoint.accounts.is_some(),
        };
        let mut link =
            endpoint.call(connection, Hello { standby: Some(offer), ..endpoint.hello(Role::Standby) });
        link.wait_for(welcome)?;
        let News::Start { state, sessions, patience_ms } =
            link.wait_for(|link| only(&mut link.receive()?, NEWS))?
        else {
            return Err(garbled("it does not begin with the state"));
        };
        endpoint.failover_after = Duration::from_millis(patience_ms);
        let mut bus = state.into_bus(game)?;
        bus.set_mode(Mode::Replaying);
        let mut server = Self::assemble(endpoint, Box::new(listener), Some(witness), &mut bus)?;
        server.clients.borrow_mut().is_standby = true;
        server.keep_places(sessions);
        link.send_one(FOLLOWED, &bus.tick());
        server.follower = Some(Follower { link, is_armed: false });
        Ok((server, bus))
    }

    fn keep_places(&self, sessions: Vec<HandedSession>) {
        for HandedSession { peer, session, journal } in sessions {
            if let Some((desk, account)) = self.desk.as_ref().zip(session.account.as_ref()) {
                desk.expect(account);
            }
            let line = Line::vacant(journal, self.admission.endpoint.limits);
            self.clients.borrow_mut().peers.insert(peer, Peer::new(peer, line, session));
        }
    }

    fn run_turn(&self, turn: Turn, bus: &mut Bus) -> Result<()> {
        self.keep_places(turn.newcomers);
        let inputs = inputs(&turn.inputs, bus)?;
        for leaver in inputs.iter().filter(|input| input.message.is::<Left>()) {
            self.clients.borrow_mut().peers.remove(&leaver.peer);
        }
        bus.replay_tick(turn.dt_ns, inputs, unpack_named(&turn.externals)?)?;
        if bus.hash_without_order()? != turn.hash {
            return refuse(format!(
                "the standby's state differs from the server's after {} ticks; run the same build on both, and `diff` their recordings",
                bus.tick()
            ));
        }
        let peers = &mut self.clients.borrow_mut().peers;
        for (id, progress) in turn.progress {
            let Some(journal) = peers.get_mut(&id).and_then(|peer| peer.line.journal.as_mut()) else {
                continue;
            };
            journal.received = progress.applied;
            journal.acknowledged = progress.applied;
            journal.confirm(progress.confirmed);
        }
        Ok(())
    }

    fn run_turns(&self, follower: &mut Follower, bus: &mut Bus) -> Result<u32> {
        self.desk.as_ref().map_or(Ok(()), Desk::check_expected)?;
        let mut ticks = 0;
        for _ in 0..TURNS_AT_ONCE {
            let Some(mut packet) = follower.link.receive() else { break };
            match only(&mut packet, NEWS) {
                Some(News::Turn(turn)) => {
                    self.run_turn(turn, bus)?;
                    ticks += 1;
                    follower.link.send_one(FOLLOWED, &bus.tick());
                    follower.link.flush();
                }
                Some(News::Armed) => {
                    follower.is_armed = true;
                    follower.link.limits.timeout = self.admission.endpoint.failover_after;
                }
                None if packet.entries.is_empty() => {}
                _ => return Err(garbled("it is no tick")),
            }
        }
        follower.link.flush();
        Ok(ticks)
    }

    /// Runs the ticks that have come, and takes over if the server is gone. After an error it never does.
    pub(in crate::server) fn follow(&mut self, mut follower: Follower, bus: &mut Bus) -> Result<u32> {
        let ticks =
            self.run_turns(&mut follower, bus).inspect_err(|error| follower.link.end(&error.to_string()))?;
        let Some(reason) = follower.link.ending() else {
            self.follower = Some(follower);
            return Ok(ticks);
        };
        if !follower.is_armed {
            return Err(NetError::Disconnected(format!("this standby had not caught up yet: {reason}")));
        }
        if !self.witness.as_mut().map_or(Ok(false), Witness::claim)? {
            return Err(NetError::Replaced(reason.to_owned()));
        }
        tracing::warn!("this standby takes over after {} ticks: {}", bus.tick(), printable(reason));
        bus.set_mode(Mode::Live);
        let clients = &mut *self.clients.borrow_mut();
        clients.is_standby = false;
        for peer in clients.peers.values_mut() {
            peer.is_new = false;
            peer.line.link.forget_silence();
        }
        self.admission.last_peer = take_over(bus, |peer| clients.peers.contains_key(&peer))?;
        Ok(ticks)
    }
}
