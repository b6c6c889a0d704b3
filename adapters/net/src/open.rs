//! The ways to start an [`Endpoint`].

use std::path::Path;

use afteraction_core::{Bus, Game};

use crate::error::Result;
use crate::handshake::Role;
use crate::{Client, Connection, Endpoint, Listener, Lockstep, Server, Tcp};

impl Endpoint {
    /// Makes a bus the server. Its game must have called [`Protocol::register_server`](crate::Protocol::register_server).
    pub fn serve(self, listener: impl Listener, bus: &mut Bus) -> Result<Server> {
        Server::new(self, Box::new(listener), bus)
    }

    /// Makes a standby for the server at the other end of `connection`. It waits for that server's state, and returns a bus with it.
    ///
    /// [`Server::advance`] then runs the other's ticks, and serves on `listener` once the other is gone.
    /// Both need the same build, [`token`](Self::token) and [`witness`](Self::witness).
    pub fn stand_by(self, connection: impl Connection, listener: Tcp, game: &Game) -> Result<(Server, Bus)> {
        Server::stand_by(self, connection, listener, game)
    }

    /// Makes a bus a client. Its game must have called [`Protocol::register_client`](crate::Protocol::register_client).
    ///
    /// It does not wait for the server's answer, which comes as [`Joined`](crate::Joined) or [`Left`](crate::Left).
    pub fn join(self, connection: impl Connection, bus: &mut Bus) -> Result<Client> {
        Client::new(self, connection, bus)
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
        Lockstep::guest(self.call(connection, self.hello(Role::Lockstep)), self.protocol, bus, dump.as_ref())
    }

    /// Joins a lockstep game that may have begun, if its host takes [`late_guests`](Self::late_guests).
    /// It waits for the host's state, and returns a bus with it.
    pub fn join_lockstep_late(
        self,
        connection: impl Connection,
        game: &Game,
        dump: impl AsRef<Path>,
    ) -> Result<(Lockstep, Bus)> {
        Lockstep::late_guest(
            self.call(connection, self.hello(Role::LateLockstep)),
            self.protocol,
            game,
            dump.as_ref(),
        )
    }
}
