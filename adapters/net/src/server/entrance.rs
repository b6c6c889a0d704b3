//! Decides who comes in, and as what.

use afteraction_core::Bus;
use subtle::ConstantTimeEq;

use super::clients::{Peer, Session};
use super::{NOT_SERVING, Server};
use crate::admission::Applicant;
use crate::datagrams::{Channel, Side};
use crate::error::Result;
use crate::gate::Gate;
use crate::handshake::{Continuity, Refusal, Resumption, Role, Welcome, new_secret};
use crate::journal::Journal;
use crate::line::Line;
use crate::remote::post;
use crate::{Joined, LoggedOn};

const MAX_CONTROLLERS: usize = 8;
/// Each join waits on the bus as an input, so a bus that stands still takes only so many.
const MAX_JOINS_IN_A_TICK: usize = 10_000;

impl Server {
    pub(super) fn admit(&mut self, bus: &Bus) -> Result<()> {
        for mut applicant in self.admission.applicants() {
            let is_standby = self.is_standby();
            let hello = &mut applicant.hello;
            match (hello.role, hello.resumption.take(), hello.logon.take(), &mut self.desk) {
                (Role::Controller, ..) if self.controllers.len() < MAX_CONTROLLERS => {
                    self.admission.greet(&mut applicant, Welcome::default());
                    self.controllers.push(applicant.link);
                }
                (Role::Controller, ..) => {
                    self.turn_away(applicant, "the server has too many controllers; close one")
                }
                (Role::Lockstep | Role::LateLockstep, ..) => {
                    self.turn_away(applicant, "this is no lockstep game; join it as a client")
                }
                _ if is_standby => self.turn_away(applicant, NOT_SERVING),
                (Role::Standby, ..) => self.take_standby(applicant, bus),
                (Role::Client, Some(resumption), ..) => self.resume(applicant, &resumption),
                (Role::Client, None, Some(logon), Some(desk)) => desk.queue(applicant, logon),
                (Role::Client, None, Some(_), None) => {
                    self.turn_away(applicant, "this server has no accounts; join as a guest")
                }
                (Role::Client, None, None, _) => self.seat(applicant, None, bus)?,
            }
        }
        for (applicant, verdict) in self.desk.as_mut().map(|desk| desk.decided()).unwrap_or_default() {
            match verdict {
                Ok(logged_on) => self.seat(applicant, Some(logged_on), bus)?,
                Err(reason) => self.turn_away(applicant, &reason),
            }
        }
        Ok(())
    }

    fn turn_away(&mut self, applicant: Applicant, reason: &str) {
        self.admission.turn_away(applicant.link, reason);
    }

    fn new_session(&mut self, applicant: &Applicant, account: Option<String>) -> Refusal<(u32, Session)> {
        let peers = &self.clients.borrow().peers;
        if peers.len() >= self.admission.endpoint.max_peers || self.intake.joins >= MAX_JOINS_IN_A_TICK {
            return Err("the server is full; try later".to_owned());
        }
        if account.is_some() && peers.values().any(|peer| peer.session.account == account) {
            return Err("that account is playing already; leave there first".to_owned());
        }
        let ticket = (self.witness.is_some() && applicant.hello.can_resume).then(new_secret).transpose()?;
        let Welcome { peer, connection, .. } = self.admission.new_welcome()?;
        Ok((peer, Session { connection, knows: applicant.knows.clone(), account, ticket }))
    }

    /// Says welcome, and returns the client's channel for datagrams if it is to have one.
    fn greet_client(
        &self,
        applicant: &mut Applicant,
        peer: u32,
        session: &Session,
        received: u64,
    ) -> Option<Channel> {
        let clients = self.clients.borrow();
        if clients.waits_for_standby() {
            applicant.link.gate = Some(Gate::at(applicant.link.position()));
        }
        let way = self.datagrams.clone().zip(applicant.source).filter(|_| applicant.hello.takes_datagrams);
        let datagram_key = way.as_ref().and_then(|_| new_secret().ok());
        let continuity = session.ticket.map(|ticket| Continuity {
            ticket,
            received,
            patience_ms: self.admission.endpoint.failover_after.as_millis() as u64,
            standby: clients.feed.as_ref().map(|feed| feed.whereabouts.clone()),
        });
        let Session { connection, account, .. } = session.clone();
        self.admission.greet(
            applicant,
            Welcome { peer, connection, datagram_key, account, continuity, ..Welcome::default() },
        );
        let (socket, source) = way?;
        Some(Channel::new(socket, peer, &datagram_key?, Side::Server(source)))
    }

    fn seat(&mut self, mut applicant: Applicant, logged_on: Option<LoggedOn>, bus: &Bus) -> Result<()> {
        let account = logged_on.as_ref().map(|it| it.account.clone());
        let (id, session) = match self.new_session(&applicant, account) {
            Ok(seat) => seat,
            Err(reason) => {
                self.turn_away(applicant, &reason);
                return Ok(());
            }
        };
        let datagrams = self.greet_client(&mut applicant, id, &session, 0);
        let version = applicant.hello.terms.version;
        post(bus, id, None, Joined { client: id, version, connection: session.connection })?;
        logged_on.map_or(Ok(()), |logged_on| post(bus, id, None, logged_on))?;
        let mut line = Line::new(applicant.link, session.ticket.map(|_| Journal::default()));
        line.datagrams = datagrams;
        self.clients.borrow_mut().peers.insert(id, Peer::new(id, line, session));
        self.intake.joins += 1;
        Ok(())
    }

    fn resume(&mut self, mut applicant: Applicant, claim: &Resumption) {
        let is_theirs = |peer: &&Peer| {
            peer.line.link.ending().is_none()
                && peer.session.ticket.is_some_and(|ticket| ticket.ct_eq(&claim.ticket).into())
        };
        let place = |peer: &Peer| Some((peer.session.clone(), peer.line.journal.as_ref()?.received));
        let found = self.clients.borrow().peers.get(&claim.peer).filter(is_theirs).and_then(place);
        let Some((session, received)) = found else {
            return self.turn_away(applicant, "the session has ended; join anew");
        };
        let datagrams = self.greet_client(&mut applicant, claim.peer, &session, received);
        if let Some(Peer { line, .. }) = self.clients.borrow_mut().peers.get_mut(&claim.peer) {
            line.move_to(applicant.link, claim.received, received);
            line.datagrams = datagrams;
        }
    }
}
