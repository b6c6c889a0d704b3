//! Lends each tick's log to the recorders' threads, and takes it back to be used again.
//!
//! Messages need not be `Clone` or `Sync`, so all recorders of a bus read the one log, in turn.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::log::TickLog;

/// A tick's log, for as long as any recorder needs it.
#[derive(Clone)]
pub struct LentLog {
    /// The tick's number.
    pub tick: u64,
    /// Its length.
    pub dt_ns: u64,
    /// How many messages it has.
    pub messages: usize,
    log: Arc<Mutex<TickLog>>,
}

impl LentLog {
    /// Reads it. The last reader also drops its notes and shapes, which spares the game's thread that work.
    pub fn read<T>(self, read: impl FnOnce(&TickLog) -> T) -> T {
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        let result = read(&log);
        // The other holder is the lender.
        if Arc::strong_count(&self.log) <= 2 {
            log.clear_extras();
        }
        result
    }
}

#[derive(Default)]
pub(super) struct Lender {
    /// The oldest first, which is the order in which they come back.
    lent: VecDeque<Arc<Mutex<TickLog>>>,
    /// The last of these is the likeliest to be in the cache.
    returned: Vec<Arc<Mutex<TickLog>>>,
}

impl Lender {
    /// Swaps a log for a spare one.
    pub fn lend(&mut self, log: &mut TickLog) -> LentLog {
        while let Some(returned) = self.lent.pop_front_if(|lent| Arc::strong_count(lent) == 1) {
            self.returned.push(returned);
        }
        let spare = self.returned.pop().unwrap_or_else(|| Arc::new(Mutex::new(log.fresh())));
        let lent =
            LentLog { tick: log.tick, dt_ns: log.dt_ns, messages: log.entries.len(), log: spare.clone() };
        std::mem::swap(log, &mut spare.lock().unwrap_or_else(PoisonError::into_inner));
        self.lent.push_back(spare);
        lent
    }
}
