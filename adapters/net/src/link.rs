//! Packets over a connection: framed, checksummed, compressed and bounded.
//!
//! Invariant: only `wait_for` waits, and no buffer grows past its limit. A link that fails keeps the first
//! reason, and from then on only tries to say goodbye.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::time::{Duration, Instant};

use afteraction_core::Data;
use afteraction_core::value::Strictness;
use afteraction_format::Packet;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zstd::stream::raw::{CParameter, DParameter, Decoder, Encoder, InBuffer, Operation, OutBuffer};

use crate::gate::Gate;
use crate::packing::encode;
use crate::tcp::is_tls_alert;
use crate::{Connection, NetError};

/// Its last byte is the version of the wire format.
const PREAMBLE: [u8; 8] = *b"\x89AANET\n\x01";
const HEADER_BYTES: usize = 12;
/// 8 KiB of history turns each packet's repeated schema into a few bytes.
const WINDOW_LOG: u32 = 13;
/// It builds no Huffman table, which costs more than it saves on so few bytes.
const LEVEL: i32 = -1;
const GOODBYE: &str = "net.goodbye";
const MAX_REASON_CHARS: usize = 500;
const LINGER: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Of one packet from the other side, both in bytes and in decoded items.
    pub packet: usize,
    /// Of what waits to be sent.
    pub backlog: usize,
    pub timeout: Duration,
}

pub(crate) struct Link {
    connection: Box<dyn Connection>,
    pub limits: Limits,
    incoming: Vec<u8>,
    has_preamble: bool,
    outgoing: VecDeque<u8>,
    codec: Option<(Encoder<'static>, Decoder<'static>)>,
    heard: Instant,
    spoke: Instant,
    pub heartbeat: Duration,
    ended: Option<(String, Instant)>,
    is_closed: bool,
    has_heard_goodbye: bool,
    pub bytes_sent: u64,
    pub gate: Option<Gate>,
}

pub(crate) fn brief(text: &str) -> String {
    text.chars().take(MAX_REASON_CHARS).collect()
}

/// The message of a packet, if it is alone and has this name.
pub(crate) fn only<M: Data>(packet: &mut Packet, name: &str) -> Option<M> {
    match &mut packet.streams[..] {
        [(known, values)] if known == name && packet.entries.len() == 1 => {
            values.decode(0, Strictness::Stored).ok()
        }
        _ => None,
    }
}

fn codec() -> std::io::Result<(Encoder<'static>, Decoder<'static>)> {
    let (mut encoder, mut decoder) = (Encoder::new(LEVEL)?, Decoder::new()?);
    encoder.set_parameter(CParameter::WindowLog(WINDOW_LOG))?;
    encoder.set_parameter(CParameter::HashLog(9))?;
    decoder.set_parameter(DParameter::WindowLogMax(WINDOW_LOG))?;
    Ok((encoder, decoder))
}

fn checksum(stored: &[u8], raw_bytes: u32) -> u32 {
    xxh3_64_with_seed(stored, raw_bytes.into()) as u32
}

impl Link {
    pub fn new(connection: Box<dyn Connection>, limits: Limits) -> Self {
        Self {
            connection,
            limits,
            incoming: Vec::new(),
            has_preamble: false,
            outgoing: PREAMBLE.into(),
            codec: codec().ok(),
            heard: Instant::now(),
            spoke: Instant::now(),
            heartbeat: Duration::MAX,
            ended: None,
            is_closed: false,
            has_heard_goodbye: false,
            bytes_sent: 0,
            gate: None,
        }
    }

    /// Why it has ended, if it has.
    pub fn ending(&self) -> Option<&str> {
        self.ended.as_ref().map(|(reason, _)| &**reason)
    }

    /// Ends it, and tells the other side why.
    pub fn end(&mut self, reason: &str) {
        if self.ended.is_none() {
            self.limits.backlog = usize::MAX;
            self.send_one(GOODBYE, &brief(reason));
            self.ended.get_or_insert((brief(reason), Instant::now()));
        }
    }

    /// Whether it has broken off, with no word from either side.
    pub fn is_lost(&self) -> bool {
        self.is_closed && !self.has_heard_goodbye
    }

    pub fn silence(&self) -> Duration {
        self.heard.elapsed()
    }

    pub fn forget_silence(&mut self) {
        self.heard = Instant::now();
    }

    /// How many bytes it has been given to send, from its start.
    pub fn position(&self) -> u64 {
        self.bytes_sent + self.outgoing.len() as u64
    }

    pub fn is_holding_back(&self) -> bool {
        !self.is_closed && self.gate.as_ref().is_some_and(|gate| gate.open_to < self.position())
    }

    /// Ends it without a word.
    pub fn lose(&mut self, reason: String) {
        self.ended.get_or_insert((reason, Instant::now()));
        self.is_closed = true;
    }

    pub fn send_one(&mut self, name: &str, message: &impl Serialize) {
        self.send_all(name, std::slice::from_ref(message));
    }

    /// In packets that are small enough for any peer.
    pub fn send_all(&mut self, name: &str, messages: &[impl Serialize]) {
        for some in messages.chunks(32) {
            let mut packet = Packet::default();
            match some
                .iter()
                .try_for_each(|message| packet.push((name, "", 0), |values| values.push(message)))
            {
                Ok(()) => self.send(&packet),
                Err(error) => self.lose(format!("{name:?} cannot be sent: {error}")),
            }
        }
    }

    pub fn send(&mut self, packet: &Packet) {
        match encode(packet) {
            Ok(bytes) => self.send_bytes(&bytes),
            Err(reason) => self.end(&reason),
        }
    }

    pub fn send_bytes(&mut self, raw: &[u8]) {
        if self.outgoing.len() > self.limits.backlog {
            self.end(&format!("the receiver is too slow: over {} bytes are waiting", self.limits.backlog));
        }
        if self.ended.is_some() {
            return;
        }
        let Some(stored) = self.compress(raw) else { return self.lose("compression has failed".to_owned()) };
        let header = [stored.len() as u32, raw.len() as u32, checksum(&stored, raw.len() as u32)];
        self.outgoing.extend(header.map(u32::to_le_bytes).as_flattened());
        self.outgoing.extend(&stored);
        self.spoke = Instant::now();
    }

    fn compress(&mut self, raw: &[u8]) -> Option<Vec<u8>> {
        let ((encoder, _), mut stored) = (self.codec.as_mut()?, Vec::with_capacity(stored_limit(raw.len())));
        let (mut input, mut output) = (InBuffer::around(raw), OutBuffer::around(&mut stored));
        encoder.run(&mut input, &mut output).ok()?;
        (input.pos() == raw.len() && encoder.flush(&mut output).ok()? == 0).then_some(())?;
        Some(stored)
    }

    /// Sends what the connection has room for, with a sign of life if one is due.
    pub fn flush(&mut self) {
        if self.outgoing.is_empty() && self.spoke.elapsed() >= self.heartbeat {
            self.send(&Packet::default());
        }
        while !self.outgoing.is_empty() && !self.is_closed {
            let waiting = self.outgoing.as_slices().0;
            let allowed = self.gate.as_ref().map_or(u64::MAX, |gate| gate.open_to - self.bytes_sent);
            if allowed == 0 {
                break;
            }
            match self.connection.write(&waiting[..allowed.min(waiting.len() as u64) as usize]) {
                Ok(0) => break,
                Ok(count) => {
                    self.outgoing.drain(..count);
                    self.bytes_sent += count as u64;
                }
                // Any other error shows in reading too, after whatever the other side has last said.
                Err(_) => break,
            }
        }
        let _ = self.connection.flush();
    }

    /// Reads once, and returns whether anything came.
    fn fill(&mut self) -> bool {
        let mut chunk = [0; 8192];
        let cut = if self.incoming.is_empty() { "" } else { " in the middle of a message" };
        match self.connection.read(&mut chunk) {
            Ok(0) => self.lose(format!("the connection was closed{cut}")),
            Ok(count) => {
                self.incoming.extend_from_slice(&chunk[..count]);
                return true;
            }
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(error) => self.lose(format!("the connection was lost{cut}: {error}")),
        }
        false
    }

    fn parse(&mut self) -> Result<Option<Packet>, String> {
        if !self.has_preamble {
            match self.incoming.first_chunk::<8>() {
                None => return Ok(None),
                Some(&PREAMBLE) => drop(self.incoming.drain(..PREAMBLE.len())),
                Some(other) if other[..7] == PREAMBLE[..7] => {
                    return Err("the peers have different wire formats; update the older one".to_owned());
                }
                Some(other) if is_tls_alert(other) => {
                    return Err(
                        "the server takes only TLS from here; connect with its fingerprint".to_owned()
                    );
                }
                Some(_) => return Err("the other side is no afteraction peer; check the port".to_owned()),
            }
            self.has_preamble = true;
        }
        let Some((header, rest)) = self.incoming.split_first_chunk::<HEADER_BYTES>() else { return Ok(None) };
        let [stored_bytes, raw_bytes, sum] =
            std::array::from_fn(|field| u32::from_le_bytes(header.as_chunks().0[field]));
        let limit = self.limits.packet;
        if raw_bytes as usize > limit || stored_bytes as usize > stored_limit(limit) {
            return Err(format!("a packet is oversized or garbled: the limit is {limit} bytes"));
        }
        let Some(stored) = rest.get(..stored_bytes as usize) else { return Ok(None) };
        let garbled = |cause: &dyn std::fmt::Display| format!("a packet is garbled: {cause}");
        let (_, decoder) = self.codec.as_mut().ok_or("there is no memory for decompression")?;
        if checksum(stored, raw_bytes) != sum {
            return Err(garbled(&"its checksum is wrong"));
        }
        let mut raw = vec![0; raw_bytes as usize + 1];
        let progress = decoder.run_on_buffers(stored, &mut raw).map_err(|error| garbled(&error))?;
        if (progress.bytes_read, progress.bytes_written) != (stored.len(), raw_bytes as usize) {
            return Err(garbled(&"it is not as long as it says"));
        }
        self.incoming.drain(..HEADER_BYTES + stored_bytes as usize);
        let mut packet = Packet::decode(&raw[..raw_bytes as usize], limit)
            .map_err(|error| format!("a packet is oversized or garbled: {error}"))?;
        packet.items = packet.items.max(raw.len());
        Ok(Some(packet))
    }

    /// The next whole packet, which is empty for a sign of life. Only a whole one counts as hearing
    /// from the other side, so a trickle of bytes keeps nothing open.
    pub fn receive(&mut self) -> Option<Packet> {
        while self.ended.is_none() {
            match self.parse() {
                Ok(Some(mut packet)) => match only::<String>(&mut packet, GOODBYE) {
                    Some(reason) => {
                        self.has_heard_goodbye = true;
                        self.lose(brief(&reason));
                    }
                    None => {
                        self.heard = Instant::now();
                        return Some(packet);
                    }
                },
                Ok(None) if self.fill() => {}
                Ok(None) if self.heard.elapsed() > self.limits.timeout => {
                    self.end(&format!("the connection was silent for {:?}", self.limits.timeout));
                }
                Ok(None) => break,
                Err(reason) => self.end(&reason),
            }
        }
        None
    }

    /// Waits for an answer, or for the end of the link.
    pub fn wait_for<T>(&mut self, mut answer: impl FnMut(&mut Self) -> Option<T>) -> Result<T, NetError> {
        let started = Instant::now();
        loop {
            self.flush();
            match (answer(self), self.ending()) {
                (Some(answer), _) => return Ok(answer),
                (None, Some(reason)) => return Err(NetError::Disconnected(reason.to_owned())),
                (None, None) if started.elapsed() > self.limits.timeout => {
                    self.end("the server has not answered")
                }
                (None, None) => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }

    /// Keeps an ended link open a little, since closing on unread bytes would discard the goodbye.
    /// Returns whether to go on.
    pub fn linger(&mut self) -> bool {
        self.flush();
        self.incoming.clear();
        self.fill();
        !self.is_closed && self.ended.as_ref().is_some_and(|(_, since)| since.elapsed() < LINGER)
    }
}

/// What so many bytes may grow to when they do not compress.
fn stored_limit(raw_bytes: usize) -> usize {
    raw_bytes + raw_bytes / 64 + 128
}

impl Drop for Link {
    fn drop(&mut self) {
        self.end("the other side has left");
        self.flush();
    }
}
