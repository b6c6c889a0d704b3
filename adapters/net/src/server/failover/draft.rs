//! Collects what a tick runs on, for the standby.

use std::cell::RefCell;
use std::rc::Weak;

use afteraction_core::access::{Activity, Claim, Failure, Tap};
use afteraction_core::events::{LentLog, Named, TickLog};
use afteraction_core::{ActorId, Control, State, ValueError};
use afteraction_format::Packet;

use crate::server::clients::Clients;

#[derive(Default)]
pub(super) struct Gathered {
    pub dt_ns: u64,
    /// Each one's actor is the bits of its id, as digits.
    pub inputs: Packet,
    pub externals: Vec<Named>,
    pub error: Option<ValueError>,
}

/// It listens where recorders do, since observers see no externals.
pub(in crate::server) struct Draft {
    pub clients: Weak<RefCell<Clients>>,
    /// The name of each type of message.
    pub names: Vec<String>,
}

impl Draft {
    fn gather(&self, work: impl FnOnce(&mut Gathered)) {
        let Some(clients) = self.clients.upgrade() else { return };
        if let Some(feed) = &mut clients.borrow_mut().feed {
            work(&mut feed.gathered);
        }
    }

    fn inputs(&self, log: &TickLog) -> Result<Packet, ValueError> {
        let mut packet = Packet::default();
        for entry in &log.entries {
            let Some(peer) = entry.origin.peer() else { continue };
            let actor = entry.actor().map(|actor| ActorId::to_bits(actor).to_string()).unwrap_or_default();
            let (kind, row) = (usize::from(entry.kind), entry.row as usize);
            packet.push((&self.names[kind], &actor, peer), |values| {
                log.queues[kind].pack(row..row + 1, values)
            })?;
        }
        Ok(packet)
    }
}

impl Tap for Draft {
    fn activity(&self) -> Activity {
        if self.clients.strong_count() == 0 { Activity::Detached } else { Activity::Idle }
    }

    fn tick_starting(&mut self, log: &TickLog) {
        self.gather(|gathered| match self.inputs(log) {
            Ok(inputs) => *gathered = Gathered { dt_ns: log.dt_ns, inputs, ..Gathered::default() },
            Err(error) => gathered.error = Some(error),
        });
    }

    fn external(&mut self, external: &Named) {
        self.gather(|gathered| gathered.externals.push(external.clone()));
    }

    fn keeps_shapes(&self) -> bool {
        false
    }

    fn claim(&self, _: &Control) -> Claim {
        Claim::None
    }

    fn control(&mut self, _: &State, _: &Control, _: bool) {}
    fn restoring(&mut self, _: &State) {}
    fn restored(&mut self, _: &State, _: bool) {}
    fn tick_ran(&mut self, _: &TickLog) {}
    fn tick_finished(&mut self, _: &State, _: &LentLog) {}
    fn tick_failed(&mut self, _: &LentLog, _: Failure<'_>) {}
    fn interrupted(&mut self, _: Option<&State>) {}
}
