//! What the host and the guests of a lockstep game both do.

use std::path::Path;

use afteraction_core::Bus;
use afteraction_core::access::Inspect;
use afteraction_format::Packet;
use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::{Desync, DesyncWatch, Protocol};

pub(super) const NOTICE: &str = "net.lockstep";
pub(super) const STATE: &str = "net.state";

/// What peers say beside turns and inputs.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Notice {
    /// From a guest, once: what its bus was started as.
    Ready { seed: u64, tick: u64, hash: u64 },
    /// Either way, after every tick.
    State { tick: u64, hash: u64 },
    /// From the host: a guest differs from it here.
    Desync { tick: u64 },
}

/// What both roles have.
pub(super) struct Common {
    pub protocol: Protocol,
    pub watch: DesyncWatch,
    pub start: Notice,
    /// This peer's inputs that have not gone out yet.
    pub inputs: Packet,
    pub desync: Option<Desync>,
}

impl Common {
    pub fn new(protocol: Protocol, bus: &mut Bus, dump: &Path) -> Result<Self> {
        if bus.step_length() == afteraction_core::Step::Variable {
            return refuse("lockstep needs a fixed step; give the game a tick rate");
        }
        let mut inputs = protocol.routes.iter().filter(|route| route.is_to_server);
        let is_input = |name| bus.catalog().input_named(name).is_ok();
        if let Some(route) =
            inputs.find(|route| (route.name_on)(bus) != Some(&route.name) || !is_input(&route.name))
        {
            return refuse(format!("the game lacks {:?}; register the same type with `input`", route.name));
        }
        let mut watch = DesyncWatch::attach(bus, dump)?;
        let start = Notice::Ready { seed: bus.seed(), tick: bus.tick(), hash: watch.note(bus)? };
        Ok(Self { protocol, watch, start, inputs: Packet::default(), desync: None })
    }

    pub fn is_input(&self, name: &str) -> std::result::Result<(), &'static str> {
        self.protocol
            .route(name)
            .filter(|(_, route)| route.is_to_server)
            .map(drop)
            .ok_or(crate::inbox::NOT_ALLOWED)
    }

    pub fn step(&mut self, bus: &mut Bus) -> Result<Notice> {
        bus.step()?;
        Ok(Notice::State { tick: bus.tick(), hash: self.watch.note(bus)? })
    }
}
