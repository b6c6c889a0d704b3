//! The lockstep peer that puts everyone's inputs in order, and holds their hashes against its own.

use std::time::Duration;

use afteraction_core::driver::{self, Input};
use afteraction_core::text::printable;
use afteraction_core::{Bus, time};
use afteraction_format::Packet;

use super::{Common, NOTICE, Notice};
use crate::SERVER;
use crate::desync::REMEMBERED;
use crate::door::Door;
use crate::error::{NetError, Result};
use crate::handshake::Role;
use crate::inbox::{Allowance, open};
use crate::link::{Link, only};
use crate::messages::REFUSED;

/// Every peer must still remember the state that the slowest is about to report.
const MAX_LEAD: u64 = REMEMBERED - 8;
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

struct Seat {
    link: Link,
    peer: u32,
    /// The last state in which it agrees, once it is ready.
    agreed: Option<u64>,
    allowance: Allowance,
}

pub(super) struct Host {
    door: Door,
    seats: Vec<Seat>,
    has_begun: bool,
    turn: Packet,
    /// Real time that no tick has run for yet.
    backlog: Duration,
    /// Counts calls, as allowances cannot go by ticks while the host waits.
    calls: u64,
}

/// Queues a peer's inputs here, and adds them to the turn for the others.
fn take_inputs(
    mut packet: Packet,
    peer: u32,
    turn: &mut Packet,
    common: &Common,
    bus: &Bus,
    mut link: Option<&mut Link>,
) -> Result<()> {
    for entry in std::mem::take(&mut packet.entries) {
        match open(&mut packet, &entry, bus, |name| common.is_input(name)) {
            Ok((kind, message)) => {
                let (name, source) = &mut packet.streams[entry.stream];
                turn.push((name, "", peer), |values| values.push_row(source, entry.row))
                    .map_err(|error| NetError::Refused(format!("{name:?} cannot be relayed: {error}")))?;
                driver::enqueue(bus, Input { kind, actor: None, peer, message })?;
            }
            Err(refused) => link.iter_mut().for_each(|link| link.send_one(REFUSED, &refused)),
        }
    }
    Ok(())
}

impl Host {
    pub fn new(door: Door) -> Self {
        Self {
            door,
            seats: Vec::new(),
            has_begun: false,
            turn: Packet::default(),
            backlog: Duration::ZERO,
            calls: 0,
        }
    }

    fn admit(&mut self) {
        let mut free = self.seats.len()..if self.has_begun { 0 } else { self.door.endpoint.max_peers };
        let entrants = self.door.admit(|role| match role {
            Role::Lockstep => free.next().map(drop).ok_or("the game is full or has begun"),
            _ => Err("this is a lockstep game; join it as one"),
        });
        let seat = |it: crate::door::Entrant| Seat {
            link: it.link,
            peer: it.peer,
            agreed: None,
            allowance: Allowance::default(),
        };
        self.seats.extend(entrants.into_iter().map(seat));
    }

    fn receive(&mut self, common: &mut Common, bus: &Bus) -> Result<()> {
        let (had_desync, mut inputs) = (common.desync.is_some(), self.turn.entries.len());
        self.calls += 1;
        for Seat { link, peer, agreed, allowance } in &mut self.seats {
            allowance.renew(self.calls);
            while let Some(mut packet) = allowance.next_packet(link, false) {
                match (only::<Notice>(&mut packet, NOTICE), *agreed) {
                    _ if common.desync.is_some() || packet.entries.is_empty() => {}
                    (Some(start), None) if start == common.start => *agreed = Some(bus.tick()),
                    (_, None) => {
                        link.end("the peers' games begin differently; give them the same setup and seed")
                    }
                    (Some(Notice::State { tick, hash }), Some(before))
                        if tick == before + 1 && tick <= bus.tick() =>
                    {
                        (*agreed, common.desync) = (Some(tick), common.watch.compare(bus, tick, hash)?);
                    }
                    (Some(_), _) => link.end("a state was reported out of turn"),
                    // Only while the host waits can inputs pile up like this.
                    (None, _) if inputs > 100_000 => link.end("too many inputs wait for one tick"),
                    (None, _) => {
                        inputs += packet.entries.len();
                        take_inputs(packet, *peer, &mut self.turn, common, bus, Some(link))?;
                    }
                }
            }
        }
        if let Some(desync) = common.desync.as_ref().filter(|_| !had_desync) {
            self.seats
                .iter_mut()
                .for_each(|seat| seat.link.send_one(NOTICE, &Notice::Desync { tick: desync.tick }));
        }
        for Seat { link, peer, .. } in self.seats.extract_if(.., |seat| seat.link.ending().is_some()) {
            tracing::warn!("peer {peer} has left: {}", printable(link.ending().unwrap_or_default()));
            self.door.see_out(link);
        }
        Ok(())
    }

    pub fn advance(&mut self, common: &mut Common, bus: &mut Bus, elapsed: Duration) -> Result<u32> {
        self.admit();
        self.receive(common, bus)?;
        self.has_begun |=
            self.seats.iter().filter(|seat| seat.agreed.is_some()).count() == self.door.endpoint.max_peers;
        let ((seconds, per), mut ticks) = (time::headless_rate(bus.step_length()), 0);
        let length = Duration::from_secs(seconds.into()) / per;
        self.backlog = if self.has_begun {
            self.backlog.saturating_add(elapsed).min(MAX_CATCH_UP + length)
        } else {
            Duration::ZERO
        };
        let is_near = |seat: &Seat, tick: u64| seat.agreed.is_some_and(|agreed| tick - agreed < MAX_LEAD);
        while self.backlog >= length
            && common.desync.is_none()
            && self.seats.iter().all(|seat| is_near(seat, bus.tick()))
        {
            (self.backlog, ticks) = (self.backlog - length, ticks + 1);
            take_inputs(std::mem::take(&mut common.inputs), SERVER, &mut self.turn, common, bus, None)?;
            let (turn, state) = (std::mem::take(&mut self.turn), common.step(bus)?);
            for Seat { link, .. } in &mut self.seats {
                if !turn.entries.is_empty() {
                    link.send(&turn);
                }
                link.send_one(NOTICE, &state);
            }
        }
        self.seats.iter_mut().for_each(|seat| seat.link.flush());
        Ok(ticks)
    }
}
