//! What carries the bytes: [`Tcp`](crate::Tcp), or whatever a game brings.

use std::io::{self, Read, Write};
use std::net::{IpAddr, UdpSocket};

/// A reliable, ordered stream of bytes. Anything that reads and writes is one.
///
/// It must never wait: when it has nothing to give or no room, it fails with
/// [`WouldBlock`](io::ErrorKind::WouldBlock). Reading 0 bytes means that it is closed.
pub trait Connection: Read + Write + 'static {}

impl<T: Read + Write + 'static> Connection for T {}

/// Where a server's connections come from.
pub trait Listener: 'static {
    /// The next connection, if one is waiting. It must never wait.
    fn accept(&mut self) -> io::Result<Option<Box<dyn Connection>>>;

    /// Where the connection that was accepted last comes from. Guesses at a token slow down their own source, and
    /// all whose source is not known count as one.
    fn last_source(&self) -> Option<IpAddr> {
        None
    }

    /// A socket that never waits, for the unreliable messages of clients that came by [`Tcp::connect`](crate::Tcp::connect).
    /// Without one, those messages take the connection.
    fn datagrams(&self) -> Option<UdpSocket> {
        None
    }

    /// Whether only this machine can reach it. Any other listener needs a token.
    fn is_local(&self) -> bool {
        false
    }
}
