//! Where loads wait to begin, and report their end.
//!
//! A load is what one task reads until it has a result: a file with its `.meta`, and whatever its loader reads
//! besides. A task that loads a folder makes one load of each file.
//!
//! Invariant: in play, loads begin only so that a replay can repeat their ends one at a time.
//! - A load waits for those that were running when it came, since one of them may have asked for it.
//! - Loads of one file land together, since each marks the file's asset as loading again when it begins.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use afteraction::adapter::real_now;
use bevy_asset::AssetPath;
use bevy_tasks::IoTaskPool;
use serde::{Deserialize, Serialize};

use crate::background::pools::{self, HAS_THREADS};

/// How long a running load keeps later ones waiting. It may itself be waiting for one of them.
pub(super) const HOLD: Duration = Duration::from_secs(2);
/// A thread that has been away from the gate for so long has surely sent what it had.
const LONGEST_TAIL: Duration = Duration::from_millis(100);

/// A load that has ended.
#[derive(Serialize, Deserialize)]
pub(super) struct Load {
    /// The first path that it asked for.
    pub name: String,
    /// The hash of each file and folder listing that it has read.
    files: BTreeMap<String, u64>,
}

impl Load {
    pub fn changes_since(&self, then: &Self) -> Vec<String> {
        let changed = then.files.iter().filter_map(|(file, hash)| match self.files.get(file) {
            None => {
                Some(format!("the asset file {file:?} was read in the recorded run, but not in this one"))
            }
            Some(now) => {
                (now != hash).then(|| format!("the asset file {file:?} has changed since the recording"))
            }
        });
        let new = self.files.keys().filter(|file| !then.files.contains_key(*file));
        changed
            .chain(new.map(|file| format!("the asset file {file:?} was not read in the recorded run")))
            .collect()
    }
}

pub(super) type TicketId = u64;

enum Phase {
    /// These were running when it came.
    Waiting {
        behind: Vec<TicketId>,
    },
    Running,
    /// Its task has left the gate, and may send a result before that thread does anything else. If it
    /// `may_go_on`, it has not read its file yet.
    Leaving {
        thread: ThreadId,
        since: Instant,
        may_go_on: bool,
    },
    Ended,
}

struct Ticket {
    id: TicketId,
    load: Load,
    asset: AssetPath<'static>,
    task: Waker,
    phase: Phase,
    began: Instant,
    /// How many of its reads are open. Those after the first are its loader's own.
    reads: u32,
}

impl Ticket {
    fn is_waiting(&self) -> bool {
        matches!(self.phase, Phase::Waiting { .. })
    }

    fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Ended)
    }

    fn pass(&mut self) {
        self.phase = Phase::Running;
        self.began = real_now();
        self.task.wake_by_ref();
    }
}

#[derive(Default)]
struct Tickets {
    /// Those that have left or ended are in the order in which they did.
    all: Vec<Ticket>,
    next_id: TicketId,
    is_played: bool,
    /// Set while the channel is emptied, so that a long folder cannot keep that from ending.
    is_paused: bool,
    is_open_for_good: bool,
}

impl Tickets {
    fn find(&mut self, id: TicketId) -> Option<&mut Ticket> {
        self.all.iter_mut().find(|ticket| ticket.id == id)
    }

    /// Whatever this thread was doing before, it has sent its results.
    fn see_thread(&mut self) {
        let here = thread::current().id();
        for ticket in &mut self.all {
            if matches!(ticket.phase, Phase::Leaving { thread, since, .. } if thread == here || real_now() - since > LONGEST_TAIL)
            {
                ticket.phase = Phase::Ended;
            }
        }
    }

    fn has_begun(&self, asset: &AssetPath<'_>) -> bool {
        self.all.iter().any(|ticket| !ticket.is_waiting() && ticket.asset == *asset)
    }

    /// How many have ended, if the channel holds the results of just those.
    fn ended(&self) -> Option<usize> {
        let is_leaving = |ticket: &Ticket| matches!(ticket.phase, Phase::Leaving { .. });
        let ended = self.all.iter().filter(|ticket| ticket.has_ended());
        let has_twin =
            |ended: &Ticket| self.all.iter().any(|other| !other.has_ended() && other.asset == ended.asset);
        (!self.all.iter().any(is_leaving) && !ended.clone().any(has_twin)).then(|| ended.count())
    }

    fn pass_where(&mut self, may_pass: impl Fn(&Self, &Ticket) -> bool) {
        for index in 0..self.all.len() {
            if self.all[index].is_waiting() && may_pass(self, &self.all[index]) {
                self.all[index].pass();
            }
        }
    }

    fn is_held(&self, ticket: &Ticket) -> bool {
        let holds = |id: &TicketId| {
            self.all
                .iter()
                .any(|other| other.id == *id && !other.has_ended() && real_now() - other.began < HOLD)
        };
        matches!(&ticket.phase, Phase::Waiting { behind } if behind.iter().any(holds))
    }

    fn join(&mut self, asset: &AssetPath<'static>, task: &Waker) -> TicketId {
        let is_own = |ticket: &&mut Ticket| ticket.task.data() == task.data() && !ticket.has_ended();
        let mut is_sequel = false;
        match self.all.iter_mut().rfind(is_own) {
            Some(Ticket { phase: Phase::Leaving { may_go_on: false, .. }, .. }) => is_sequel = true,
            Some(ticket) => {
                if ticket.reads == 0 {
                    ticket.phase = Phase::Running;
                    ticket.asset = asset.clone();
                }
                ticket.reads += 1;
                return ticket.id;
            }
            None => {}
        }
        self.see_thread();
        let is_running = |ticket: &&Ticket| !ticket.is_waiting() && !ticket.has_ended();
        let behind =
            self.all.iter().filter(is_running).filter(|_| !is_sequel).map(|ticket| ticket.id).collect();
        let goes_at_once = self.is_played && (self.has_begun(asset) || (is_sequel && !self.is_paused));
        let phase =
            if goes_at_once || self.is_open_for_good { Phase::Running } else { Phase::Waiting { behind } };
        let load = Load { name: file_name(asset), files: BTreeMap::new() };
        self.next_id += 1;
        let id = self.next_id;
        self.all.push(Ticket {
            id,
            load,
            asset: asset.clone(),
            task: task.clone(),
            phase,
            began: real_now(),
            reads: 1,
        });
        id
    }
}

/// The same on every platform.
pub(super) fn file_name(asset: &AssetPath<'_>) -> String {
    asset.to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

#[derive(Default)]
pub(super) struct Gate {
    tickets: Mutex<Tickets>,
    changed: Condvar,
}

/// The loaders' side.
impl Gate {
    fn tickets(&self) -> MutexGuard<'_, Tickets> {
        self.tickets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Opens a read, as a new load or as a part of the one that this task has.
    pub fn join(&self, asset: &AssetPath<'static>, task: &Waker) -> TicketId {
        let id = self.tickets().join(asset, task);
        self.changed.notify_all();
        id
    }

    pub fn poll_passed(&self, id: TicketId) -> Poll<()> {
        let mut tickets = self.tickets();
        tickets.see_thread();
        if tickets.find(id).is_some_and(|ticket| ticket.is_waiting()) {
            Poll::Pending
        } else {
            Poll::Ready(())
        }
    }

    pub fn see_thread(&self) {
        self.tickets().see_thread();
        self.changed.notify_all();
    }

    /// Closes a read, which may have hashed a file.
    pub fn leave(self: &Arc<Self>, id: TicketId, file: Option<(String, u64)>, may_go_on: bool) {
        let mut tickets = self.tickets();
        let Some(index) = tickets.all.iter().position(|ticket| ticket.id == id) else { return };
        let mut ticket = tickets.all.remove(index);
        ticket.load.files.extend(file);
        ticket.reads -= 1;
        let is_leaving = ticket.reads == 0;
        if is_leaving {
            ticket.phase = Phase::Leaving { thread: thread::current().id(), since: real_now(), may_go_on };
        }
        tickets.all.push(ticket);
        drop(tickets);
        if is_leaving && HAS_THREADS {
            // A thread gets to its own queue only between two tasks.
            let gate = self.clone();
            IoTaskPool::get().spawn_local(async move { gate.see_thread() }).detach();
        }
    }
}

/// The frame's side.
impl Gate {
    pub fn set_played(&self, is_played: bool) {
        self.tickets().is_played = is_played;
    }

    pub fn is_empty(&self) -> bool {
        self.tickets().all.is_empty()
    }

    pub fn has_waiting(&self) -> bool {
        self.tickets().all.iter().any(Ticket::is_waiting)
    }

    pub fn running_assets(&self) -> Vec<AssetPath<'static>> {
        let tickets = self.tickets();
        let running = tickets.all.iter().filter(|ticket| matches!(ticket.phase, Phase::Running));
        running.map(|ticket| ticket.asset.clone()).collect()
    }

    /// Keeps folders from going on. Says how many loads have ended, if the channel holds the results of just those.
    pub fn pause(&self) -> Option<usize> {
        let mut tickets = self.tickets();
        tickets.is_paused = true;
        tickets.see_thread();
        tickets.ended()
    }

    /// In play, lets all loads pass that may.
    pub fn resume(&self) {
        let mut tickets = self.tickets();
        tickets.is_paused = false;
        if tickets.is_played {
            tickets.pass_where(|tickets, ticket| !tickets.is_held(ticket));
            tickets.pass_where(|tickets, ticket| tickets.has_begun(&ticket.asset));
        }
    }

    /// Of the waiting loads with such a name, lets the first by name pass. Returns false if there is none.
    pub fn pass_first(&self, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        let mut tickets = self.tickets();
        let wanted =
            tickets.all.iter_mut().filter(|ticket| ticket.is_waiting() && is_wanted(&ticket.load.name));
        wanted.min_by(|a, b| a.load.name.cmp(&b.load.name)).map(Ticket::pass).is_some()
    }

    pub fn open_for_good(&self) {
        let mut tickets = self.tickets();
        tickets.is_open_for_good = true;
        tickets.pass_where(|_, _| true);
    }

    fn wait_until<T>(&self, patience: Duration, reached: impl Fn(&Tickets) -> Option<T>) -> Option<T> {
        let deadline = real_now() + patience;
        loop {
            pools::tick_here();
            let mut tickets = self.tickets();
            tickets.see_thread();
            let found = reached(&tickets);
            if found.is_some() || real_now() >= deadline {
                return found;
            }
            drop(self.changed.wait_timeout(tickets, Duration::from_millis(1)));
        }
    }

    /// Waits for the loads of these assets, and any that are leaving. Says how many have then ended.
    pub fn wait_for_ends(&self, assets: &[AssetPath<'static>], patience: Duration) -> usize {
        let is_awaited =
            |ticket: &Ticket| matches!(ticket.phase, Phase::Running) && assets.contains(&ticket.asset);
        let ended = |tickets: &Tickets| tickets.ended().filter(|_| !tickets.all.iter().any(is_awaited));
        self.wait_until(patience, ended).unwrap_or(0)
    }

    /// Waits until no load runs. Otherwise gives the name of one that does.
    pub fn wait_for_all(&self, patience: Duration) -> Option<String> {
        let running = |tickets: &Tickets| {
            let running = tickets.all.iter().find(|ticket| !ticket.is_waiting() && !ticket.has_ended());
            running.map(|ticket| ticket.load.name.clone())
        };
        self.wait_until(patience, |tickets| running(tickets).is_none().then_some(()));
        running(&self.tickets())
    }

    /// The first so many that have ended.
    pub fn take_ended(&self, count: usize) -> Vec<Load> {
        let mut tickets = self.tickets();
        let ended = tickets.all.extract_if(.., |ticket| ticket.has_ended());
        ended.take(count).map(|ticket| ticket.load).collect()
    }
}
