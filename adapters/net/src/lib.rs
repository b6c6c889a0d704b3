#![doc = include_str!("../README.md")]

mod admission;
#[cfg(feature = "cli")]
mod cli;
mod client;
mod control;
mod desync;
mod endpoint;
mod error;
mod handshake;
mod inbox;
mod lag;
mod link;
mod lockstep;
mod messages;
mod open;
mod outline;
mod protocol;
mod remote;
mod server;
mod tcp;
mod throttle;
mod transport;

#[cfg(feature = "cli")]
pub use cli::{control_command, lag_command};
pub use client::Client;
pub use control::{Controller, Jump, Request, ServerStatus, StoredRecording};
pub use desync::{Desync, DesyncWatch};
pub use endpoint::Endpoint;
pub use error::NetError;
pub use lag::{Delays, Lag, LagReport, LostMessage, ViewDeviation};
pub use lockstep::Lockstep;
pub use messages::{Joined, Left, Refused, Review, SERVER, Stamp, To};
pub use protocol::Protocol;
pub use remote::{NetCtx, NetState};
pub use server::Server;
pub use tcp::{Fingerprint, Identity, Tcp, TcpConnection};
pub use transport::{Connection, Listener};

/// Has the code in the manual compiled.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/desyncs.md")]
    mod desyncs {}
    #[doc = include_str!("../../../docs/remote-control.md")]
    mod remote_control {}
}
