//! The server's side: it feeds its standby, and waits for it.

use std::collections::BTreeMap;
use std::time::Instant;

use afteraction_core::access::Inspect;
use afteraction_core::text::printable;
use afteraction_core::{Bus, Observed};

use super::delay::Delay;
use super::draft::Gathered;
use super::stream::{FOLLOWED, HandedSession, NEWS, News, Progress, Turn};
use crate::admission::Applicant;
use crate::error::{NetError, Result};
use crate::gate::Gate;
use crate::handshake::{Refusal, Welcome, Whereabouts};
use crate::journal::Journal;
use crate::line::STANDBY;
use crate::link::{Link, only};
use crate::server::Server;
use crate::server::clients::{Clients, Peer};
use crate::transfer::{Transfer, pack_named, send_large};

/// Room for the ticks that pass while a standby builds its game.
const BACKLOG: usize = 64 << 20;

pub(in crate::server) struct Feed {
    link: Link,
    pub whereabouts: Whereabouts,
    pub is_armed: bool,
    pub(super) gathered: Gathered,
    /// The clients that the standby knows, with what it knows of them.
    known: BTreeMap<u32, Progress>,
    delay: Delay,
}

fn progress(journal: &Journal) -> Progress {
    Progress { applied: journal.acknowledged, confirmed: journal.confirmed() }
}

impl Feed {
    fn turn(&mut self, tick: &Observed<'_>, peers: &BTreeMap<u32, Peer>) -> Refusal<Turn> {
        let Gathered { dt_ns, inputs, externals, error } = std::mem::take(&mut self.gathered);
        error.map_or(Ok(()), |error| Err(error.to_string()))?;
        let mut turn = Turn {
            dt_ns,
            inputs: inputs.encode().map_err(|error| error.to_string())?.into(),
            externals: pack_named(&externals)?,
            hash: tick.hash_without_order().map_err(|error| error.to_string())?,
            newcomers: Vec::new(),
            progress: Vec::new(),
        };
        self.known.retain(|id, _| peers.contains_key(id));
        for (&id, peer) in peers {
            let Some(now) = peer.line.journal.as_ref().map(progress) else { continue };
            let before = self.known.insert(id, now);
            if before.is_none() {
                turn.newcomers.push(HandedSession {
                    peer: id,
                    session: peer.session.clone(),
                    journal: Journal::default(),
                });
            }
            if before.unwrap_or_default() != now {
                turn.progress.push((id, now));
            }
        }
        Ok(turn)
    }

    pub fn send_turn(&mut self, tick: &Observed<'_>, peers: &BTreeMap<u32, Peer>) {
        match self.turn(tick, peers) {
            Ok(turn) => self.link.send_one(NEWS, &News::Turn(turn)),
            Err(reason) => self.link.end(&format!("a tick cannot be sent: {reason}")),
        }
        self.link.flush();
        self.delay.sent(tick.tick(), Instant::now());
    }

    /// How many ticks the standby has run, if it has said so since the last call.
    fn hear(&mut self) -> Option<u64> {
        let packets = std::iter::from_fn(|| self.link.receive());
        let followed = packets.take(1000).filter_map(|mut packet| only::<u64>(&mut packet, FOLLOWED)).last();
        let (patience, now) = (self.link.limits.timeout, Instant::now());
        followed.into_iter().for_each(|ticks| self.delay.answered(ticks, now));
        if self.delay.waiting(now) > patience {
            self.link.end(&format!("the standby is over {patience:?} behind"));
        } else if let Some(delay) = self.delay.stuck_at(patience, now).filter(|_| !self.is_armed) {
            self.link.end(&format!(
                "the standby's answers take {} ms or more; move it closer, or make the server's `failover_after` over twice that",
                delay.as_millis()
            ));
        }
        self.link.flush();
        followed
    }
}

impl Clients {
    fn announce(&mut self, standby: Option<&Whereabouts>) {
        for peer in self.peers.values_mut().filter(|peer| peer.line.journal.is_some()) {
            peer.line.link.send_one(STANDBY, &standby);
        }
    }

    /// Those whose joining has not run yet come with the next tick.
    fn handed_sessions(&self) -> Vec<HandedSession> {
        let hand = |(&id, peer): (&u32, &Peer)| {
            let mut journal = peer.line.journal.clone().filter(|_| !peer.is_new)?;
            journal.received = journal.acknowledged;
            Some(HandedSession { peer: id, session: peer.session.clone(), journal })
        };
        self.peers.iter().filter_map(hand).collect()
    }
}

impl Server {
    fn consider_standby(&self, applicant: &Applicant) -> Refusal<Whereabouts> {
        let witness =
            self.witness.as_ref().ok_or("this server has no witness, so it takes no standby; give it one")?;
        let offer = applicant.hello.standby.as_ref().filter(|offer| witness.accepts(&offer.proof));
        let offer = offer.ok_or("the standby has another witness; give both the same folder")?;
        if self.clients.borrow().feed.is_some() {
            return Err("this server has a standby already; stop that one first".to_owned());
        }
        if offer.has_accounts != self.desk.is_some() {
            return Err("only one of the server and the standby has accounts; give both the same".to_owned());
        }
        let source =
            applicant.source.map(|source| source.to_canonical()).filter(|source| !source.is_loopback());
        let host = offer.whereabouts.host.clone().or(source.map(|source| source.to_string()));
        Ok(Whereabouts { host, ..offer.whereabouts.clone() })
    }

    pub(in crate::server) fn take_standby(&mut self, mut applicant: Applicant, bus: &Bus) {
        let considered = self.consider_standby(&applicant).and_then(|it| Ok((it, Transfer::of(bus)?)));
        let (whereabouts, state) = match considered {
            Ok(taken) => taken,
            Err(reason) => return self.admission.turn_away(applicant.link, &reason),
        };
        self.admission.greet(&mut applicant, Welcome::default());
        let clients = &mut *self.clients.borrow_mut();
        let sessions = clients.handed_sessions();
        let known = sessions.iter().map(|it| (it.peer, progress(&it.journal))).collect();
        let patience_ms = self.admission.endpoint.failover_after.as_millis() as u64;
        let mut link = applicant.link;
        link.limits.backlog = BACKLOG;
        send_large(&mut link, NEWS, &News::Start { state, sessions, patience_ms });
        clients.announce(Some(&whereabouts));
        let (gathered, delay) = Default::default();
        clients.feed = Some(Feed { link, whereabouts, is_armed: false, gathered, known, delay });
    }

    /// Lets out what the standby has made safe. If the standby is lost, the witness says who goes on.
    pub(in crate::server) fn hear_standby(&mut self) -> Result<()> {
        let clients = &mut *self.clients.borrow_mut();
        let Some(feed) = &mut clients.feed else { return Ok(()) };
        let links = clients.peers.values_mut().map(|peer| &mut peer.line.link);
        match feed.hear() {
            Some(ticks) if feed.is_armed => {
                links.filter_map(|link| link.gate.as_mut()).for_each(|gate| gate.release(ticks));
                clients.safe_ticks = ticks;
            }
            // The other half is for its slow moments, each of which would end it.
            Some(_) if feed.delay.has_settled_within(self.admission.endpoint.failover_after / 2) => {
                links.for_each(|link| link.gate = Some(Gate::at(link.position())));
                feed.is_armed = true;
                feed.link.limits.timeout = self.admission.endpoint.failover_after;
                feed.link.send_one(NEWS, &News::Armed);
                feed.link.flush();
                tracing::info!("the standby has caught up");
            }
            _ => {}
        }

        let Some(reason) = feed.link.ending().map(str::to_owned) else { return Ok(()) };
        if let Some(witness) = self.witness.as_mut().filter(|_| feed.is_armed)
            && !witness.claim()?
        {
            clients.abandon();
            return Err(NetError::Replaced("its standby has taken over".to_owned()));
        }
        tracing::warn!("the standby is lost, and this server goes on alone: {}", printable(&reason));
        clients.feed.take().into_iter().for_each(|feed| self.admission.see_out(feed.link));
        clients.peers.values_mut().for_each(|peer| peer.line.link.gate = None);
        clients.announce(None);
        Ok(())
    }
}
