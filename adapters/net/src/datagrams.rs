//! The unreliable channel: sealed UDP datagrams beside a connection, with a key that came over that connection.
//!
//! Invariant: a datagram is taken at most once, and nothing in it is believed before its seal has been checked.

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::rc::Rc;
use std::time::{Duration, Instant};

use aws_lc_rs::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};

use crate::handshake::Secret;

/// With its header and seal, it passes any path that IPv6 does.
pub(crate) const MAX_PAYLOAD: usize = 1150;
const HEADER_BYTES: usize = 12;
const MAX_WAITING: usize = 128;
const READ_AT_ONCE: usize = 8192;
/// It also keeps a router's address translation open.
const PING_EVERY: Duration = Duration::from_millis(500);
const DEAF_AFTER: Duration = Duration::from_secs(3);
/// A tick's datagrams from many clients come all at once.
const RECEIVE_BUFFER: usize = 4 << 20;

pub(crate) fn bind(address: SocketAddr) -> std::io::Result<UdpSocket> {
    let socket = UdpSocket::bind(address)?;
    socket.set_nonblocking(true)?;
    if let Err(error) = socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER) {
        tracing::info!("a burst of datagrams may be lost, since their buffer cannot grow: {error}");
    }
    Ok(socket)
}

/// Gives `take` each datagram that is waiting, with the peer id that it claims and its source.
pub(crate) fn drain(socket: &UdpSocket, mut take: impl FnMut(u32, &mut [u8], SocketAddr)) {
    let mut buffer = [0; 1500];
    for _ in 0..READ_AT_ONCE {
        match socket.recv_from(&mut buffer) {
            Ok((length @ HEADER_BYTES.., source)) => {
                take(u32::from_le_bytes(buffer.as_chunks().0[0]), &mut buffer[..length], source);
            }
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => break,
            // Windows reports here that an earlier datagram found nobody.
            _ => {}
        }
    }
}

/// Which of the latest 128 numbers have been seen.
#[derive(Default)]
struct Window {
    newest: u64,
    seen: u128,
}

impl Window {
    fn is_first_sight(&mut self, number: u64) -> bool {
        let bits = |distance: u64| u32::try_from(distance).unwrap_or(u32::MAX);
        if number > self.newest {
            self.seen = self.seen.unbounded_shl(bits(number - self.newest));
            self.newest = number;
        }
        let bit = 1_u128.unbounded_shl(bits(self.newest - number));
        let is_new = bit & !self.seen != 0;
        self.seen |= bit;
        is_new
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Side {
    /// With its server's address.
    Client(SocketAddr),
    /// With the address that the client's connection comes from. Answering any other would let a client aim the server at a stranger.
    Server(IpAddr),
}

pub(crate) struct Channel {
    socket: Rc<UdpSocket>,
    peer: u32,
    key: LessSafeKey,
    side: Side,
    destination: Option<SocketAddr>,
    sent: u64,
    window: Window,
    /// When the last one came, and whether it said that ours get through.
    heard: Option<(Instant, bool)>,
    ping_due: Instant,
    waiting: VecDeque<Vec<u8>>,
    pub bytes_sent: u64,
}

fn nonce(is_from_server: bool, number: u64) -> Nonce {
    let mut bytes = [is_from_server.into(); 12];
    bytes[..8].copy_from_slice(&number.to_le_bytes());
    Nonce::assume_unique_for_key(bytes)
}

impl Channel {
    pub fn new(socket: Rc<UdpSocket>, peer: u32, key: &Secret, side: Side) -> Self {
        let key = UnboundKey::new(&CHACHA20_POLY1305, key).expect("a secret is as long as its key");
        Self {
            socket,
            peer,
            key: LessSafeKey::new(key),
            side,
            destination: if let Side::Client(server) = side { Some(server) } else { None },
            sent: 0,
            window: Window::default(),
            heard: None,
            ping_due: Instant::now(),
            waiting: VecDeque::new(),
            bytes_sent: 0,
        }
    }

    fn is_server(&self) -> bool {
        matches!(self.side, Side::Server(_))
    }

    fn hears(&self) -> bool {
        self.heard.is_some_and(|(when, _)| when.elapsed() < DEAF_AFTER)
    }

    /// Whether datagrams have lately got through both ways.
    pub fn is_open(&self) -> bool {
        self.hears() && self.heard.is_some_and(|(_, is_heard)| is_heard)
    }

    pub fn send(&mut self, payload: &[u8]) {
        let Some(destination) = self.destination else { return };
        self.sent += 1;
        let header = [&self.peer.to_le_bytes()[..], &self.sent.to_le_bytes()].concat();
        let mut body = [&[self.hears().into()], payload].concat();
        let nonce = nonce(self.is_server(), self.sent);
        if self.key.seal_in_place_append_tag(nonce, Aad::from(&header), &mut body).is_ok() {
            // One that finds no room is lost, like any other.
            self.bytes_sent += self.socket.send_to(&[header, body].concat(), destination).unwrap_or(0) as u64;
        }
        self.ping_due = Instant::now() + PING_EVERY;
    }

    pub fn ping_if_due(&mut self) {
        if Instant::now() >= self.ping_due {
            self.send(&[]);
        }
    }

    pub fn take(&mut self, datagram: &mut [u8], source: SocketAddr) {
        if matches!(self.side, Side::Server(client) if client.to_canonical() != source.ip().to_canonical()) {
            return;
        }
        let Some((header, body)) = datagram.split_first_chunk_mut::<HEADER_BYTES>() else { return };
        let number = u64::from_le_bytes(header[4..].as_chunks().0[0]);
        let opened = self.key.open_in_place(nonce(!self.is_server(), number), Aad::from(header), body);
        let Ok([is_heard, payload @ ..]) = opened else { return };
        if !self.window.is_first_sight(number) {
            return;
        }
        if number == self.window.newest {
            if !self.hears() || *is_heard == 0 {
                self.ping_due = Instant::now();
            }
            self.heard = Some((Instant::now(), *is_heard != 0));
            if self.is_server() {
                self.destination = Some(source);
            }
        }
        if !payload.is_empty() {
            self.waiting.push_back(payload.to_vec());
            self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));
        }
    }

    /// For a client, which has its socket to itself.
    pub fn read_socket(&mut self) {
        drain(&self.socket.clone(), |_, datagram, source| self.take(datagram, source));
    }

    pub fn receive(&mut self) -> Option<Vec<u8>> {
        self.waiting.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_taken_once_and_not_when_it_is_too_old() {
        let mut window = Window::default();
        let taken = [1, 3, 2, 3, 2, 130, 2, 3, 4, u64::MAX, 131].map(|number| window.is_first_sight(number));
        assert_eq!(taken, [true, true, true, false, false, true, false, false, true, true, false]);
    }

    /// Sealed by another library, from the manual's description: peer 2's first, with the key 7, 7, 7.
    const GOLDEN: &str = "020000000100000000000000cbf4eaef53e48b00332e8743b20764a5d2cf0017d45a";

    #[test]
    fn only_a_whole_datagram_from_the_clients_machine_is_taken_and_only_once() {
        let source: SocketAddr = "127.0.0.1:9".parse().unwrap();
        let socket = Rc::new(bind((source.ip(), 0).into()).unwrap());
        let mut server = Channel::new(socket.clone(), 2, &[7; 32], Side::Server(source.ip()));
        let golden = hex::decode(GOLDEN).unwrap();
        for index in 0..golden.len() {
            let mut changed = golden.clone();
            changed[index] ^= 1;
            server.take(&mut changed, source);
        }
        server.take(&mut golden.clone(), "127.0.0.2:9".parse().unwrap());
        assert_eq!(server.receive(), None);
        (0..2).for_each(|_| server.take(&mut golden.clone(), source));
        assert_eq!([server.receive(), server.receive()], [Some(b"voice".to_vec()), None]);

        let mut client = Channel::new(socket, 2, &[7; 32], Side::Client(source));
        client.take(&mut golden.clone(), source);
        assert_eq!(client.receive(), None, "its own datagram, sent back");
    }
}
