//! The lockstep peer that puts everyone's inputs in order, and holds their hashes against its own.

use std::time::{Duration, Instant};

use afteraction_core::access::Feed;
use afteraction_core::events::Input;
use afteraction_core::text::printable;
use afteraction_core::{Bus, time};
use afteraction_format::Packet;

use super::common::{Common, NOTICE, Notice, STATE};
use crate::admission::Admission;
use crate::desync::REMEMBERED;
use crate::error::{NetError, Result};
use crate::handshake::{Refusal, Role};
use crate::inbox::{Load, Opened, open};
use crate::line::Line;
use crate::link::{brief, only};
use crate::messages::REFUSED;
use crate::transfer::{Transfer, send_large};
use crate::{Endpoint, Refused, SERVER};

/// Every peer must still remember the state that the slowest is about to report.
const MAX_LEAD: u64 = REMEMBERED - 8;
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
/// Of all guests' inputs, which must fit one packet.
const MAX_IN_A_TURN: Load = Load { items: 4 << 20, messages: 32_768 };

struct Seat {
    line: Line,
    peer: u32,
    /// The last state in which it agrees, once it is ready.
    agreed: Option<u64>,
    /// Its inputs in the turn being gathered.
    load: Load,
    /// When the game was last not waiting for it.
    kept_up: Instant,
}

pub(super) struct Host {
    admission: Admission,
    seats: Vec<Seat>,
    has_begun: bool,
    turn: Packet,
    /// Real time that no tick has run for yet.
    backlog: Duration,
}

impl Seat {
    fn is_near(&self, tick: u64) -> bool {
        self.agreed.is_some_and(|agreed| tick - agreed < MAX_LEAD)
    }
}

/// Queues a peer's inputs here, and adds them to the turn for the others, as the host has read them.
fn take_inputs(
    inputs: Vec<Opened>,
    peer: u32,
    turn: &mut Packet,
    common: &Common,
    bus: &Bus,
) -> Result<Vec<Refused>> {
    let mut refusals = Vec::new();
    for Opened { name, message, .. } in inputs {
        match (message, common.protocol.route(&name)) {
            (Ok((kind, message)), Some((_, route))) => {
                turn.push((&name, "", peer), |values| (route.repack)(&*message, values))
                    .map_err(|error| NetError::Refused(format!("{name:?} cannot be relayed: {error}")))?;
                bus.enqueue(Input { kind, actor: None, peer, message })?;
            }
            (message, _) => {
                refusals.extend(message.err().map(|reason| Refused { message: brief(&name), reason }))
            }
        }
    }
    Ok(refusals)
}

impl Host {
    pub fn new(admission: Admission) -> Self {
        Self {
            admission,
            seats: Vec::new(),
            has_begun: false,
            turn: Packet::default(),
            backlog: Duration::ZERO,
        }
    }

    fn most_guests(&self) -> usize {
        self.admission.endpoint.max_peers.saturating_add(self.admission.endpoint.late_guests)
    }

    /// The game's state, for one that asks for it.
    fn consider(&self, role: Role, bus: &Bus) -> Refusal<Option<Transfer>> {
        let Endpoint { max_peers, late_guests, .. } = self.admission.endpoint;
        let seats = if self.has_begun { self.most_guests() } else { max_peers };
        match role {
            Role::Lockstep | Role::LateLockstep
                if self.seats.len() >= seats || (self.has_begun && late_guests == 0) =>
            {
                Err("the game is full or has begun".to_owned())
            }
            Role::Lockstep if self.has_begun => Err("the game has begun; join it late".to_owned()),
            Role::Lockstep => Ok(None),
            Role::LateLockstep => Transfer::of(bus).map(Some),
            _ => Err("this is a lockstep game; join it as one".to_owned()),
        }
    }

    fn admit(&mut self, bus: &Bus) {
        for mut applicant in self.admission.applicants() {
            let considered = self.consider(applicant.hello.role, bus);
            let (state, welcome) =
                match considered.and_then(|state| Ok((state, self.admission.new_welcome()?))) {
                    Ok(admitted) => admitted,
                    Err(reason) => {
                        self.admission.turn_away(applicant.link, &reason);
                        continue;
                    }
                };
            let peer = welcome.peer;
            self.admission.greet(&mut applicant, welcome);
            state.iter().for_each(|state| send_large(&mut applicant.link, STATE, state));
            self.seats.push(Seat {
                line: Line::new(applicant.link, None),
                peer,
                agreed: state.map(|_| bus.tick()),
                load: Load::default(),
                kept_up: Instant::now(),
            });
        }
    }

    fn receive(&mut self, common: &mut Common, bus: &Bus) -> Result<()> {
        let (had_desync, guests) = (common.desync.is_some(), self.most_guests());
        for Seat { line, peer, agreed, load, .. } in &mut self.seats {
            // States must get through while the host waits, so what is read is counted by the call.
            let mut read = Load::default();
            while let Some(mut packet) = read.next_packet(line, false) {
                let link = &mut line.link;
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
                    (None, _) => {
                        load.add(&packet);
                        let has_room = load.items <= MAX_IN_A_TURN.items / guests
                            && load.messages <= MAX_IN_A_TURN.messages / guests;
                        let is_input = |name: &str| {
                            if has_room {
                                common.is_input(name)
                            } else {
                                Err("too many inputs wait for one tick")
                            }
                        };
                        link.send_all(
                            REFUSED,
                            &take_inputs(open(packet, bus, is_input), *peer, &mut self.turn, common, bus)?,
                        );
                    }
                }
            }
        }
        for seat in &mut self.seats {
            if seat.is_near(bus.tick()) || common.desync.is_some() {
                seat.kept_up = Instant::now();
            } else if seat.kept_up.elapsed() > seat.line.link.limits.timeout {
                seat.line.link.end(&format!(
                    "the guest is too slow: it has held up the game for {:?}",
                    seat.line.link.limits.timeout
                ));
            }
        }
        if let Some(desync) = common.desync.as_ref().filter(|_| !had_desync) {
            self.seats
                .iter_mut()
                .for_each(|seat| seat.line.link.send_one(NOTICE, &Notice::Desync { tick: desync.tick }));
        }
        for Seat { line: Line { link, .. }, peer, .. } in
            self.seats.extract_if(.., |seat| seat.line.link.ending().is_some())
        {
            tracing::warn!("peer {peer} has left: {}", printable(link.ending().unwrap_or_default()));
            self.admission.see_out(link);
        }
        Ok(())
    }

    pub fn advance(&mut self, common: &mut Common, bus: &mut Bus, elapsed: Duration) -> Result<u32> {
        self.admit(bus);
        self.receive(common, bus)?;
        self.has_begun |= self.seats.iter().filter(|seat| seat.agreed.is_some()).count()
            == self.admission.endpoint.max_peers;
        let ((seconds, per), mut ticks) = (time::headless_rate(bus.step_length()), 0);
        let length = Duration::from_secs(seconds.into()) / per;
        self.backlog = if self.has_begun {
            self.backlog.saturating_add(elapsed).min(MAX_CATCH_UP + length)
        } else {
            Duration::ZERO
        };
        while self.backlog >= length
            && common.desync.is_none()
            && self.seats.iter().all(|seat| seat.is_near(bus.tick()))
        {
            (self.backlog, ticks) = (self.backlog - length, ticks + 1);
            let own = open(std::mem::take(&mut common.inputs), bus, |_| Ok(()));
            if let Some(Refused { message, reason }) =
                take_inputs(own, SERVER, &mut self.turn, common, bus)?.first()
            {
                tracing::warn!("the host's own {message} is left out: {reason}");
            }
            let (turn, state) = (std::mem::take(&mut self.turn), common.step(bus)?);
            for Seat { line: Line { link, .. }, load, .. } in &mut self.seats {
                *load = Load::default();
                if !turn.entries.is_empty() {
                    link.send(&turn);
                }
                link.send_one(NOTICE, &state);
            }
        }
        self.seats.iter_mut().for_each(|seat| seat.line.link.flush());
        Ok(ticks)
    }
}
