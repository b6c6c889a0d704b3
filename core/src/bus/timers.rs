//! Timers in simulation time.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::ActorId;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SetTimer {
    pub name: String,
    pub actor: Option<ActorId>,
    pub due_ns: u64,
    pub period_ns: Option<u64>,
}

/// Soonest first, and in the order of setting among those due together.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Timers(VecDeque<SetTimer>);

impl Timers {
    pub fn set(&mut self, timer: SetTimer) {
        self.cancel(&timer.name, timer.actor);
        self.insert(timer);
    }

    fn insert(&mut self, timer: SetTimer) {
        self.0.insert(self.0.partition_point(|other| other.due_ns <= timer.due_ns), timer);
    }

    pub fn cancel(&mut self, name: &str, actor: Option<ActorId>) {
        self.0.retain(|timer| timer.actor != actor || timer.name != name);
    }

    pub fn due_ns(&self, name: &str, actor: Option<ActorId>) -> Option<u64> {
        self.0.iter().find(|timer| timer.actor == actor && timer.name == name).map(|timer| timer.due_ns)
    }

    pub fn retain_actors(&mut self, exists: impl Fn(ActorId) -> bool) {
        self.0.retain(|timer| timer.actor.is_none_or(&exists));
    }

    /// The next timer due by `now_ns`. A repeating one comes once for each period that has passed,
    /// and once a tick if its period is zero.
    pub fn pop_due(&mut self, now_ns: u64) -> Option<SetTimer> {
        let timer = self.0.pop_front_if(|timer| timer.due_ns <= now_ns)?;
        if let Some(period_ns) = timer.period_ns {
            let due_ns =
                if period_ns == 0 { now_ns.checked_add(1) } else { timer.due_ns.checked_add(period_ns) };
            due_ns.into_iter().for_each(|due_ns| self.insert(SetTimer { due_ns, ..timer.clone() }));
        }
        Some(timer)
    }
}
