//! All that joins a client and its server: the link, the datagrams beside it, and the journal that outlasts both.

use std::io::{self, ErrorKind, Read, Write};

use afteraction_format::Packet;

use crate::Refused;
use crate::datagrams::{Channel, MAX_PAYLOAD};
use crate::handshake::Whereabouts;
use crate::journal::Journal;
use crate::link::{Limits, Link, only};
use crate::messages::REFUSED;
use crate::packing::{Batch, Portioner, encode, pack};

const ACKNOWLEDGED: &str = "net.acknowledged";
pub(crate) const STANDBY: &str = "net.standby";
/// In the place of a relayed peer, it marks a message that may be lost.
pub(crate) const UNRELIABLE: u32 = 1;

pub(crate) struct Line {
    pub link: Link,
    pub datagrams: Option<Channel>,
    /// Set if the session can move to a standby.
    pub journal: Option<Journal>,
    /// On a client, what its server has last said of that.
    pub standby: Option<Whereabouts>,
    /// On a standby, until the client has come.
    is_vacant: bool,
    /// How many of the next numbered packets have come over an earlier link too.
    repeats: u64,
    portioner: Portioner,
}

struct Nobody;

impl Read for Nobody {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(ErrorKind::WouldBlock.into())
    }
}

impl Write for Nobody {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Line {
    pub fn new(link: Link, journal: Option<Journal>) -> Self {
        Self {
            link,
            datagrams: None,
            journal,
            standby: None,
            is_vacant: false,
            repeats: 0,
            portioner: Portioner::default(),
        }
    }

    pub fn vacant(journal: Journal, limits: Limits) -> Self {
        Self { is_vacant: true, ..Self::new(Link::new(Box::new(Nobody), limits), Some(journal)) }
    }

    fn send_numbered(&mut self, packet: Result<Vec<u8>, String>) {
        let bytes = match packet {
            Ok(bytes) => bytes,
            Err(reason) => return self.link.end(&reason),
        };
        if !self.is_vacant {
            self.link.send_bytes(&bytes);
        }
        let backlog = self.link.limits.backlog;
        match &mut self.journal {
            Some(journal) if journal.bytes() > backlog => {
                self.link.end(&format!("the receiver is too slow: over {backlog} bytes are unacknowledged"));
            }
            Some(journal) => journal.keep(bytes),
            None => {}
        }
    }

    pub fn send_reliably(&mut self, tick: u64, messages: &Batch<'_>) {
        if !messages.is_empty() {
            self.send_numbered(pack(tick, messages, 0));
        }
    }

    /// What handlers have rejected in a tick.
    pub fn send_refusals(&mut self, tick: u64, refusals: &[Refused]) {
        for some in refusals.chunks(32) {
            let mut packet = Packet { tick: Some(tick), ..Packet::default() };
            let pushed =
                some.iter().try_for_each(|it| packet.push((REFUSED, "", 0), |values| values.push(it)));
            self.send_numbered(pushed.map_err(|error| error.to_string()).and_then(|()| encode(&packet)));
        }
    }

    /// They take the link where no datagram gets through, and so does one that is too large.
    pub fn send_unreliably(&mut self, tick: u64, mut messages: &Batch<'_>) {
        while !messages.is_empty() && !self.is_vacant && self.link.ending().is_none() {
            let datagrams = self.datagrams.as_mut().filter(|it| it.is_open());
            let packed = match datagrams {
                Some(_) => self.portioner.pack_first(tick, messages),
                None => pack(tick, messages, UNRELIABLE).map(|bytes| (bytes, messages.len())),
            };
            let (bytes, count) = match packed {
                Ok(packed) => packed,
                Err(reason) => return self.link.end(&reason),
            };
            match datagrams {
                Some(datagrams) if bytes.len() <= MAX_PAYLOAD => datagrams.send(&bytes),
                _ => self.link.send_bytes(&bytes),
            }
            messages = &messages[count..];
        }
    }

    /// Tells the other side what it need not keep. Returns whether there was anything new.
    pub fn acknowledge(&mut self) -> bool {
        let Some(journal) = self.journal.as_mut().filter(|it| it.acknowledged != it.received) else {
            return false;
        };
        journal.acknowledged = journal.received;
        self.link.send_one(ACKNOWLEDGED, &journal.received);
        true
    }

    /// Goes on over another link. The other side has `confirmed` of ours, and will send its own from `resent_from` on.
    pub fn move_to(&mut self, link: Link, confirmed: u64, resent_from: u64) {
        self.link.lose("the session has moved".to_owned());
        self.link = link;
        self.is_vacant = false;
        let Some(journal) = &mut self.journal else { return };
        self.repeats = journal.received.saturating_sub(resent_from);
        if journal.confirm(confirmed) {
            journal.unconfirmed().for_each(|packet| self.link.send_bytes(packet));
        } else {
            self.link.end("the standby and the client disagree on what was sent; join anew");
        }
    }

    /// What is only about the line itself becomes an empty packet, which still counts against a flood.
    fn sort(&mut self, mut packet: Packet) -> Packet {
        let Some(journal) = &mut self.journal else { return packet };
        if let Some(count) = only(&mut packet, ACKNOWLEDGED) {
            journal.confirm(count);
        } else if let Some(standby) = only(&mut packet, STANDBY) {
            self.standby = standby;
        } else if packet.tick.is_none() || packet.entries.first().is_none_or(|entry| entry.peer == UNRELIABLE)
        {
            return packet;
        } else if self.repeats == 0 {
            journal.received += 1;
            return packet;
        } else {
            self.repeats -= 1;
        }
        Packet { items: packet.items, ..Packet::default() }
    }

    pub fn receive(&mut self) -> Option<Packet> {
        if let Some(packet) = self.link.receive() {
            return Some(self.sort(packet));
        }
        let bytes = self.datagrams.as_mut().filter(|_| self.link.ending().is_none())?.receive()?;
        let decoded = Packet::decode(&bytes, self.link.limits.packet);
        decoded.map_err(|error| self.link.end(&format!("a datagram is oversized or garbled: {error}"))).ok()
    }

    pub fn flush(&mut self) {
        self.link.flush();
        if let Some(datagrams) = self.datagrams.as_mut().filter(|_| self.link.ending().is_none()) {
            datagrams.ping_if_due();
        }
    }

    pub fn bytes_sent(&self) -> u64 {
        self.link.bytes_sent + self.datagrams.as_ref().map_or(0, |datagrams| datagrams.bytes_sent)
    }
}
