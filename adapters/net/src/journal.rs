//! What lets a session move to another connection with nothing lost and nothing repeated.
//!
//! Both sides count the packets of ticks. Each keeps what it has sent until the other says that it has it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Journal {
    /// How many packets the other side is known to have.
    confirmed: u64,
    unconfirmed: VecDeque<ByteBuf>,
    bytes: usize,
    /// How many have come from the other side.
    pub received: u64,
    /// How many of those it has been told of.
    pub acknowledged: u64,
}

impl Journal {
    pub fn keep(&mut self, packet: Vec<u8>) {
        self.bytes += packet.len();
        self.unconfirmed.push_back(packet.into());
    }

    /// Forgets what the other side has. Returns false if it cannot have just so many.
    pub fn confirm(&mut self, count: u64) -> bool {
        let fresh = count.checked_sub(self.confirmed).filter(|&fresh| fresh <= self.unconfirmed.len() as u64);
        let Some(fresh) = fresh else { return false };
        self.bytes -= self.unconfirmed.drain(..fresh as usize).map(|packet| packet.len()).sum::<usize>();
        self.confirmed = count;
        true
    }

    pub fn confirmed(&self) -> u64 {
        self.confirmed
    }

    pub fn unconfirmed(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.unconfirmed.iter().map(|packet| &packet[..])
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
