//! A connection to a port with TLS, whose first byte shows whether the client uses it.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use rustls::ServerConfig;

use super::tls::{ALERT, HANDSHAKE, TlsStream};
use crate::Connection;

pub(super) struct Accepted {
    /// Until its first byte has come.
    undecided: Option<TcpStream>,
    chosen: Option<Box<dyn Connection>>,
    config: Arc<ServerConfig>,
    /// For a client on the server's own machine.
    allows_plain: bool,
}

impl Accepted {
    pub fn new(stream: TcpStream, config: Arc<ServerConfig>, allows_plain: bool) -> Self {
        Self { undecided: Some(stream), chosen: None, config, allows_plain }
    }

    fn choose(&mut self) -> io::Result<Box<dyn Connection>> {
        let mut first = [0];
        let peeked = self.undecided.as_ref().map_or(Ok(0), |stream| stream.peek(&mut first))?;
        let mut stream = self.undecided.take().filter(|_| peeked > 0).ok_or(ErrorKind::UnexpectedEof)?;
        match first {
            [HANDSHAKE] => Ok(Box::new(TlsStream::server(stream, self.config.clone())?)),
            _ if self.allows_plain => Ok(Box::new(stream)),
            _ => {
                // Closing on unread bytes would discard the alert.
                let _ = stream.read(&mut [0; 1 << 16]);
                let _ = stream.write_all(&ALERT);
                Err(io::Error::other("the client does not use TLS"))
            }
        }
    }
}

impl Read for Accepted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.chosen {
            Some(connection) => connection.read(buffer),
            None => {
                let chosen = self.choose()?;
                self.chosen.insert(chosen).read(buffer)
            }
        }
    }
}

impl Write for Accepted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.chosen.as_mut().map_or(Err(ErrorKind::WouldBlock.into()), |connection| connection.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.chosen.as_mut().map_or(Ok(()), |connection| connection.flush())
    }
}
