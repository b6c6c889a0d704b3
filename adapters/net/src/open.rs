//! The four ways to start an [`Endpoint`].

use std::path::Path;

use afteraction_core::Bus;

use crate::error::Result;
use crate::handshake::Role;
use crate::{Client, Connection, Endpoint, Listener, Lockstep, Server};

impl Endpoint {
    /// Makes a bus the server. Its game must have called [`Protocol::register_server`](crate::Protocol::register_server).
    pub fn serve(self, listener: impl Listener, bus: &mut Bus) -> Result<Server> {
        Server::new(self, Box::new(listener), bus)
    }

    /// Makes a bus a client. Its game must have called [`Protocol::register_client`](crate::Protocol::register_client).
    ///
    /// It does not wait for the server's answer, which comes as [`Joined`](crate::Joined) or [`Left`](crate::Left).
    pub fn join(self, connection: impl Connection, bus: &mut Bus) -> Result<Client> {
        Client::new(self.call(connection, Role::Client), self.protocol, bus)
    }

    /// Hosts a lockstep game, which begins when `guests` others have joined. A desync is written to `dump`.
    pub fn host_lockstep(
        self,
        listener: impl Listener,
        guests: usize,
        bus: &mut Bus,
        dump: impl AsRef<Path>,
    ) -> Result<Lockstep> {
        Lockstep::host(self.max_peers(guests), Box::new(listener), bus, dump.as_ref())
    }

    /// Joins a lockstep game, with a bus that was started as the host's was. A desync is written to `dump`.
    pub fn join_lockstep(
        self,
        connection: impl Connection,
        bus: &mut Bus,
        dump: impl AsRef<Path>,
    ) -> Result<Lockstep> {
        Lockstep::guest(self.call(connection, Role::Lockstep), self.protocol, bus, dump.as_ref())
    }
}
