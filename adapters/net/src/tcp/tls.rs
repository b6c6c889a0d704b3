//! TLS 1.3 over a socket that never waits. The handshake goes on whenever it is read from.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use rustls::crypto::aws_lc_rs::default_provider;
use rustls::pki_types::ServerName;
use rustls::version::TLS13;
use rustls::{ClientConfig, ClientConnection, Connection, ServerConfig, ServerConnection};

use super::Identity;
use super::identity::SERVER_NAME;
use super::pinning::{Trust, Verifier};
use crate::error::{NetError, Result};

/// The first byte that a client of TLS sends.
pub(super) const HANDSHAKE: u8 = 0x16;
/// The fatal alert `unexpected_message`, and a byte to make it as long as the preamble that a plain client waits for.
pub(super) const ALERT: [u8; 8] = [0x15, 3, 3, 0, 2, 2, 10, 0];

/// Whether a server has answered as one that wants TLS.
pub(crate) fn is_tls_alert(first_bytes: &[u8; 8]) -> bool {
    *first_bytes == ALERT
}

fn failed(cause: rustls::Error) -> NetError {
    NetError::Tls(cause.to_string())
}

pub(super) fn server_config(identity: &Identity) -> Result<ServerConfig> {
    let builder =
        ServerConfig::builder_with_provider(default_provider().into()).with_protocol_versions(&[&TLS13]);
    let builder = builder.map_err(failed)?.with_no_client_auth();
    let mut config = builder
        .with_single_cert(vec![identity.certificate.clone()], identity.key.clone_key())
        .map_err(failed)?;
    // No client resumes a session.
    config.send_tls13_tickets = 0;
    Ok(config)
}

pub(super) struct TlsStream {
    tls: Connection,
    socket: TcpStream,
}

impl TlsStream {
    pub fn client(socket: TcpStream, trust: Trust) -> Result<Self> {
        let provider = Arc::new(default_provider());
        let verifier = Arc::new(Verifier { trust, algorithms: provider.signature_verification_algorithms });
        let builder = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&TLS13])
            .map_err(failed)?;
        let config = builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth();
        let name = ServerName::try_from(SERVER_NAME).expect("it is a valid name");
        Ok(Self { tls: ClientConnection::new(config.into(), name).map_err(failed)?.into(), socket })
    }

    pub fn server(socket: TcpStream, config: Arc<ServerConfig>) -> io::Result<Self> {
        Ok(Self { tls: ServerConnection::new(config).map_err(io::Error::other)?.into(), socket })
    }

    /// Sends what the socket has room for. Any other failure shows in reading too.
    fn send_waiting(&mut self) {
        while self.tls.wants_write() && self.tls.write_tls(&mut self.socket).is_ok_and(|bytes| bytes > 0) {}
    }

    fn explain(&self, error: rustls::Error) -> io::Error {
        io::Error::other(match error {
            rustls::Error::General(refusal) => refusal,
            rustls::Error::InvalidMessage(_)
                if matches!(self.tls, Connection::Client(_)) && self.tls.is_handshaking() =>
            {
                "the server does not use TLS; update it, or have it listen with `Tcp::listen_as`".to_owned()
            }
            other => other.to_string(),
        })
    }
}

impl Read for TlsStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.tls.reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // Packets have lengths of their own, so a cut is noticed without the closing alert.
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(0),
                read => return read,
            }
            self.send_waiting();
            self.tls.read_tls(&mut self.socket)?;
            let processed = self.tls.process_new_packets();
            self.send_waiting();
            processed.map_err(|error| self.explain(error))?;
        }
    }
}

impl Write for TlsStream {
    /// Until the server has proved who it is, the bytes only wait.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = self.tls.writer().write(bytes);
        self.send_waiting();
        taken
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send_waiting();
        Ok(())
    }
}
