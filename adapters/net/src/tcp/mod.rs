//! TCP, which is plain within this machine and has TLS beyond it.

mod accepted;
mod identity;
mod pinning;
mod tls;

use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream, ToSocketAddrs, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use accepted::Accepted;
pub use identity::{Fingerprint, Identity};
use pinning::Trust;
use rustls::ServerConfig;
use tls::TlsStream;
pub(crate) use tls::is_tls_alert;

use crate::error::{NetError, Result};
use crate::{Connection, Listener, datagrams};

/// After a failover all clients come at once, and one that finds no room waits a second.
const BACKLOG: i32 = 4096;
const CONNECT_WITHIN: Duration = Duration::from_secs(10);

/// A port that a server listens on. What comes from another machine must be encrypted.
#[derive(Debug)]
pub struct Tcp {
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<(Arc<ServerConfig>, Fingerprint)>,
    last_source: Option<IpAddr>,
}

/// A client's connection, from [`Tcp::connect`].
pub struct TcpConnection {
    stream: Box<dyn Connection + Send>,
    pub(crate) ends: Ends,
}

#[derive(Clone, Copy)]
pub(crate) struct Ends {
    pub client: IpAddr,
    pub server: SocketAddr,
}

fn prepare(stream: TcpStream) -> io::Result<TcpStream> {
    stream.set_nonblocking(true)?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}

impl Tcp {
    /// Listens to this machine alone, without encryption. Port 0 picks a free one.
    pub fn listen(port: u16) -> Result<Self> {
        Self::listen_on((Ipv4Addr::LOCALHOST, port).into())
    }

    /// Listens on any address. Beyond loopback it has TLS, with [this user's certificate](Identity::of_user).
    pub fn listen_on(address: SocketAddr) -> Result<Self> {
        if is_loopback(address) {
            Self::bind(address, None)
        } else {
            Self::listen_as(address, &Identity::of_user()?)
        }
    }

    /// Listens with TLS and a given certificate. On loopback, as behind a tunnel, it then takes nothing unencrypted.
    pub fn listen_as(address: SocketAddr, identity: &Identity) -> Result<Self> {
        Self::bind(address, Some((Arc::new(tls::server_config(identity)?), identity.fingerprint())))
    }

    fn bind(address: SocketAddr, tls: Option<(Arc<ServerConfig>, Fingerprint)>) -> Result<Self> {
        let bind = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            socket2::SockRef::from(&listener).listen(BACKLOG)?;
            Ok(Self { address: listener.local_addr()?, listener, tls, last_source: None })
        };
        bind().map_err(|cause| NetError::Listen { address, cause })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What clients know it by, if it has TLS. Give it to them with the address.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.tls.as_ref().map(|(_, fingerprint)| *fingerprint)
    }

    /// Connects to a server, such as `127.0.0.1:7777`. It waits for up to ten seconds.
    ///
    /// Beyond loopback it uses TLS. As with SSH, the fingerprint that an address shows first is remembered for this
    /// user, and any other is then refused before a byte of the game's is sent.
    pub fn connect(address: impl ToSocketAddrs + Debug) -> Result<TcpConnection> {
        let (stream, ends, name) = reach(address)?;
        match is_loopback(ends.server) {
            true => Ok(TcpConnection { stream: Box::new(stream), ends }),
            false => encrypt(stream, ends, Trust::on_first_use(&name)),
        }
    }

    /// Connects with TLS, on loopback too, and only to the server that has this fingerprint.
    pub fn connect_pinned(
        address: impl ToSocketAddrs + Debug,
        fingerprint: Fingerprint,
    ) -> Result<TcpConnection> {
        let (stream, ends, _) = reach(address)?;
        encrypt(stream, ends, Trust::Pinned(fingerprint))
    }

    /// [`connect_pinned`](Self::connect_pinned) if there is a fingerprint, and otherwise [`connect`](Self::connect).
    pub fn connect_with(
        address: impl ToSocketAddrs + Debug,
        fingerprint: Option<Fingerprint>,
    ) -> Result<TcpConnection> {
        match fingerprint {
            Some(fingerprint) => Self::connect_pinned(address, fingerprint),
            None => Self::connect(address),
        }
    }
}

/// Also returns the address as it was given, since a name that is made to resolve elsewhere must not count as a new server.
fn reach(address: impl ToSocketAddrs + Debug) -> Result<(TcpStream, Ends, String)> {
    let name = format!("{address:?}");
    let attempt = |earlier: io::Result<_>, address| {
        earlier.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_WITHIN))
    };
    let connected =
        address.to_socket_addrs().and_then(|all| all.fold(Err(io::ErrorKind::NotFound.into()), attempt));
    let with_ends = |stream: TcpStream| {
        Ok((Ends { client: stream.local_addr()?.ip(), server: stream.peer_addr()? }, stream))
    };
    match connected.and_then(prepare).and_then(with_ends) {
        Ok((ends, stream)) => Ok((stream, ends, name.replace('"', "").to_lowercase())),
        Err(cause) => Err(NetError::Connect { address: name, cause }),
    }
}

fn encrypt(stream: TcpStream, ends: Ends, trust: Trust) -> Result<TcpConnection> {
    Ok(TcpConnection { stream: Box::new(TlsStream::client(stream, trust)?), ends })
}

impl Listener for Tcp {
    fn accept(&mut self) -> io::Result<Option<Box<dyn Connection>>> {
        let (stream, source) = match self.listener.accept() {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(None),
            accepted => accepted?,
        };
        self.last_source = Some(source.ip());
        let stream = prepare(stream)?;
        let Some((config, _)) = &self.tls else { return Ok(Some(Box::new(stream))) };
        let allows_plain = is_loopback(source) && !self.is_local();
        Ok(Some(Box::new(Accepted::new(stream, config.clone(), allows_plain))))
    }

    fn last_source(&self) -> Option<IpAddr> {
        self.last_source
    }

    fn datagrams(&self) -> Option<UdpSocket> {
        let warn = |error| {
            tracing::warn!(
                "unreliable messages will go by TCP, since UDP {} cannot be opened: {error}",
                self.address
            )
        };
        datagrams::bind(self.address).map_err(warn).ok()
    }

    fn is_local(&self) -> bool {
        is_loopback(self.address)
    }
}

impl Read for TcpConnection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for TcpConnection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Debug for TcpConnection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TcpConnection").finish_non_exhaustive()
    }
}
