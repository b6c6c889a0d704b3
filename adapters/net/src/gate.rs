//! Holds back what a tick has sent until a standby has that tick.

use std::collections::VecDeque;

/// Positions count the bytes of a connection from its start.
pub(crate) struct Gate {
    pub open_to: u64,
    /// Where each held tick's bytes end.
    ends: VecDeque<(u64, u64)>,
}

impl Gate {
    pub fn at(position: u64) -> Self {
        Self { open_to: position, ends: VecDeque::new() }
    }

    /// All up to this position may go once the state after so many ticks is safe.
    pub fn mark(&mut self, ticks: u64, position: u64) {
        if position > self.ends.back().map_or(self.open_to, |&(_, end)| end) {
            self.ends.push_back((ticks, position));
        }
    }

    pub fn release(&mut self, safe_ticks: u64) {
        while let Some((_, end)) = self.ends.pop_front_if(|(ticks, _)| *ticks <= safe_ticks) {
            self.open_to = end;
        }
    }
}
