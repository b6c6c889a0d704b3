//! What carries the bytes: TCP, or whatever a game brings.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::Duration;

use crate::error::{NetError, Result};

const CONNECT_WITHIN: Duration = Duration::from_secs(10);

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

    /// Whether only this machine can reach it. Any other listener needs a token.
    fn is_local(&self) -> bool {
        false
    }
}

/// Plain, unencrypted TCP.
#[derive(Debug)]
pub struct Tcp {
    listener: TcpListener,
    address: SocketAddr,
}

fn prepare(stream: TcpStream) -> io::Result<TcpStream> {
    stream.set_nonblocking(true)?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

impl Tcp {
    /// Listens to this machine alone. Port 0 picks a free one.
    pub fn listen(port: u16) -> Result<Self> {
        Self::listen_on((Ipv4Addr::LOCALHOST, port).into())
    }

    /// Listens on any address.
    pub fn listen_on(address: SocketAddr) -> Result<Self> {
        let bind = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            Ok(Self { address: listener.local_addr()?, listener })
        };
        bind().map_err(|cause| NetError::Listen { address, cause })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Connects to a server, such as `127.0.0.1:7777`. It waits for up to ten seconds.
    pub fn connect(address: impl ToSocketAddrs + std::fmt::Debug) -> Result<TcpStream> {
        let attempt = |earlier: io::Result<_>, address| {
            earlier.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_WITHIN))
        };
        address
            .to_socket_addrs()
            .and_then(|all| all.fold(Err(io::ErrorKind::NotFound.into()), attempt))
            .and_then(prepare)
            .map_err(|cause| NetError::Connect { address: format!("{address:?}"), cause })
    }
}

impl Listener for Tcp {
    fn accept(&mut self) -> io::Result<Option<Box<dyn Connection>>> {
        match self.listener.accept() {
            Ok((stream, _)) => Ok(Some(Box::new(prepare(stream)?))),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn is_local(&self) -> bool {
        self.address.ip().is_loopback()
    }
}
