//! Turns a tick's outgoing messages into packets.

use afteraction_format::Packet;

use crate::datagrams::MAX_PAYLOAD;
use crate::line::UNRELIABLE;
use crate::protocol::Outgoing;

/// It leaves room for a packet that is a little longer for its weight than the last.
const AIMED_PAYLOAD: usize = MAX_PAYLOAD * 19 / 20;

/// Messages on their way out, each with the name of its route.
pub(crate) type Batch<'a> = [(&'a str, &'a Outgoing<'a>)];

pub(crate) fn push(
    packet: &mut Packet,
    name: &str,
    outgoing: &Outgoing<'_>,
    mark: u32,
) -> Result<(), String> {
    let pushed = packet.push((name, outgoing.about, mark), |values| outgoing.message.pack(values));
    pushed.map_err(|error| format!("{name:?} cannot be sent: {error}"))
}

pub(crate) fn encode(packet: &Packet) -> Result<Vec<u8>, String> {
    packet.encode().map_err(|error| format!("a tick's messages cannot be sent: {error}"))
}

pub(crate) fn pack(tick: u64, messages: &Batch<'_>, mark: u32) -> Result<Vec<u8>, String> {
    let mut packet = Packet { tick: Some(tick), ..Packet::default() };
    messages.iter().try_for_each(|(name, outgoing)| push(&mut packet, name, outgoing, mark))?;
    encode(&packet)
}

/// Cuts unreliable messages into datagrams. It goes by weight, since encoding a packet is most of its cost.
pub(crate) struct Portioner {
    /// The weight that is likely to fit, going by the last full datagram.
    room: usize,
}

impl Default for Portioner {
    fn default() -> Self {
        Self { room: AIMED_PAYLOAD }
    }
}

impl Portioner {
    /// Takes at least one, and ends where one more like the heaviest would not fit.
    fn fill(&self, tick: u64, messages: &Batch<'_>) -> Result<Packet, String> {
        let mut packet = Packet { tick: Some(tick), ..Packet::default() };
        let (mut weight, mut heaviest) = (0, 0);
        for (name, outgoing) in messages {
            push(&mut packet, name, outgoing, UNRELIABLE)?;
            let before = std::mem::replace(&mut weight, packet.weight());
            heaviest = heaviest.max(weight - before);
            if weight + heaviest > self.room {
                break;
            }
        }
        Ok(packet)
    }

    /// A packet of the first few, with their number. Only one that has a single message can be too long.
    pub fn pack_first(&mut self, tick: u64, mut messages: &Batch<'_>) -> Result<(Vec<u8>, usize), String> {
        loop {
            let packet = self.fill(tick, messages)?;
            let (bytes, count) = (encode(&packet)?, packet.entries.len());
            let fits = bytes.len() <= MAX_PAYLOAD;
            // A last one that is nearly empty is mostly schema, and says little.
            if !fits || count < messages.len() {
                self.room = packet.weight() * AIMED_PAYLOAD / bytes.len();
            }
            if fits || count == 1 {
                return Ok((bytes, count));
            }
            messages = &messages[..count - 1];
        }
    }
}
