#![doc = include_str!("../README.md")]

mod accounts;
mod admission;
#[cfg(feature = "cli")]
mod cli;
mod client;
mod control;
mod datagrams;
mod desync;
mod endpoint;
mod error;
mod gate;
mod handshake;
mod inbox;
mod jitter;
mod journal;
mod lag;
mod line;
mod link;
mod lockstep;
mod messages;
mod open;
mod packing;
mod protocol;
mod remote;
mod samples;
mod server;
mod splice;
mod tcp;
mod throttle;
mod transfer;
mod transport;
mod witness;

#[cfg(feature = "sqlite")]
pub use accounts::Sqlite;
pub use accounts::{Account, AccountStore};
#[cfg(feature = "cli")]
pub use cli::{control_command, lag_command, splice_command};
pub use client::Client;
pub use control::{Controller, Jump, Request, ServerStatus, StoredRecording};
pub use desync::{Desync, DesyncWatch};
pub use endpoint::Endpoint;
pub use error::NetError;
pub use jitter::JitterBuffer;
pub use lag::{Delays, Lag, LagReport, LostMessage, ViewDeviation};
pub use lockstep::Lockstep;
pub use messages::{Joined, Left, LoggedOn, Refused, Review, SERVER, Stamp, To};
pub use protocol::Protocol;
pub use remote::{NetCtx, NetState};
pub use server::Server;
pub use splice::splice;
pub use tcp::{Fingerprint, Identity, Tcp, TcpConnection};
pub use transport::{Connection, Listener};

/// Has the code in the manual compiled.
#[cfg(doctest)]
mod manual {
    #[cfg(feature = "sqlite")]
    #[doc = include_str!("../../../docs/accounts.md")]
    mod accounts {}
    #[doc = include_str!("../../../docs/failover.md")]
    mod failover {}
    #[doc = include_str!("../../../docs/desyncs.md")]
    mod desyncs {}
    #[doc = include_str!("../../../docs/remote-control.md")]
    mod remote_control {}
}
