//! Peers that all run the whole game on the same inputs. The host puts those in order, a turn for each tick.

mod common;
mod guest;
mod host;

use std::path::Path;
use std::time::Duration;

use afteraction_core::access::Inspect;
use afteraction_core::{Bus, Data, Game};
use common::{Common, NOTICE, STATE};
use guest::Guest;
use host::Host;

use crate::admission::{Admission, agreeable_welcome};
use crate::error::{NetError, Result, refuse};
use crate::link::{Link, only};
use crate::transfer::Transfer;
use crate::{Desync, Endpoint, Listener, Protocol, SERVER};

enum Role {
    Host(Box<Host>),
    Guest(Box<Guest>),
}

/// One peer of a lockstep game with a fixed step.
///
/// Its inputs are the protocol's [`to_server`](Protocol::to_server) types, which the game registers with
/// `input` under the same names. After every tick the peers compare state hashes. If those differ, each
/// stops and writes a [`Desync`].
pub struct Lockstep {
    common: Common,
    role: Role,
}

impl Lockstep {
    pub(crate) fn host(
        endpoint: Endpoint,
        listener: Box<dyn Listener>,
        bus: &mut Bus,
        dump: &Path,
    ) -> Result<Self> {
        let (protocol, admission) = (endpoint.protocol.clone(), Admission::new(endpoint, listener)?);
        Ok(Self { common: Common::new(protocol, bus, dump)?, role: Role::Host(Host::new(admission).into()) })
    }

    pub(crate) fn guest(mut link: Link, protocol: Protocol, bus: &mut Bus, dump: &Path) -> Result<Self> {
        let common = Common::new(protocol, bus, dump)?;
        link.send_one(NOTICE, &common.start);
        Ok(Self { common, role: Role::Guest(Guest { link, peer: None }.into()) })
    }

    pub(crate) fn late_guest(
        mut link: Link,
        protocol: Protocol,
        game: &Game,
        dump: &Path,
    ) -> Result<(Self, Bus)> {
        let welcome = link.wait_for(|link| agreeable_welcome(link, &protocol, |route| route.is_to_server))?;
        let state: Transfer = link.wait_for(|link| only(&mut link.receive()?, STATE))?;
        let mut bus = state.into_bus(game)?;
        let common = Common::new(protocol, &mut bus, dump)?;
        Ok((Self { common, role: Role::Guest(Guest { link, peer: Some(welcome.peer) }.into()) }, bus))
    }

    /// Its peer id, which its inputs carry on every bus. A guest has none until it has been let in.
    pub fn peer(&self) -> Option<u32> {
        match &self.role {
            Role::Host(_) => Some(SERVER),
            Role::Guest(guest) => guest.peer,
        }
    }

    /// Sends an input, which reaches every peer's bus in the same tick. Give none to the bus directly.
    pub fn input<M: Data>(&mut self, bus: &Bus, input: M) -> Result<()> {
        let Some(name) = bus.message_name::<M>().filter(|name| self.common.is_input(name).is_ok()) else {
            return refuse(format!(
                "`{}` is not in the protocol; add it with `to_server`",
                std::any::type_name::<M>()
            ));
        };
        // Trying it alone first keeps a value that cannot be written from spoiling the others.
        let unwritable = |error| NetError::Refused(format!("{name:?} cannot be sent: {error}"));
        afteraction_core::value::Columns::default().push(&input).map_err(unwritable)?;
        self.common.inputs.push((name, "", 0), |values| values.push(&input)).map_err(unwritable)
    }

    /// Runs the ticks that can run, and returns how many. Call it every frame; it never waits.
    ///
    /// The host runs those due after `elapsed` real time, unless a guest is far behind. A guest runs those
    /// that have arrived. A guest that leaves is left out from then on.
    ///
    /// # Errors
    /// [`NetError::Disconnected`] for a guest that has lost its host.
    pub fn advance(&mut self, bus: &mut Bus, elapsed: Duration) -> Result<u32> {
        match &mut self.role {
            Role::Host(host) => host.advance(&mut self.common, bus, elapsed),
            Role::Guest(guest) => guest.advance(&mut self.common, bus),
        }
    }

    /// The desync that has stopped the game, if one has. Go on calling [`advance`](Self::advance) for a
    /// moment, so that the others hear of it.
    pub fn desync(&self) -> Option<&Desync> {
        self.common.desync.as_ref()
    }
}

impl std::fmt::Debug for Lockstep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lockstep").field("peer", &self.peer()).finish_non_exhaustive()
    }
}
