//! What peers tell each other first, and whether they can then talk.

use std::collections::BTreeMap;

use afteraction_core::text::printable;
use serde::{Deserialize, Serialize};

use crate::Protocol;

pub(crate) const HELLO: &str = "net.hello";
pub(crate) const WELCOME: &str = "net.welcome";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Client,
    Controller,
    Lockstep,
}

/// A protocol as it is sent.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Terms {
    name: String,
    pub version: u32,
    oldest: u32,
    /// Each type's field or variant names.
    types: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub role: Role,
    pub token: String,
    pub terms: Terms,
    /// How often the client wants a sign of life.
    pub heartbeat_ms: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub peer: u32,
    pub connection: u64,
    pub terms: Terms,
    /// How often the server wants a sign of life.
    pub heartbeat_ms: u64,
}

impl Terms {
    pub fn of(protocol: &Protocol) -> Self {
        let types = protocol.routes.iter().map(|route| (route.name.clone(), route.outline.clone())).collect();
        Self { name: protocol.name.clone(), version: protocol.version, oldest: protocol.oldest, types }
    }

    /// For each of a protocol's routes, whether the other side knows it. Differences are logged.
    pub fn agree(&self, ours: &Protocol) -> Result<Vec<bool>, String> {
        if self.name != ours.name {
            return Err(format!(
                "{:?} and {:?} are different games; check the address",
                self.name, ours.name
            ));
        }
        if self.oldest.max(ours.oldest) > self.version.min(ours.version) {
            let (old, new) = (self.version.min(ours.version), self.version.max(ours.version));
            return Err(format!("version {old} is too old for version {new}; update the older one"));
        }
        let is_known = |route: &crate::protocol::Route| {
            let (name, theirs) = (printable(&route.name), self.types.get(&route.name));
            let lacked: Vec<_> =
                route.outline.iter().filter(|it| theirs.is_some_and(|theirs| !theirs.contains(it))).collect();
            match theirs {
                None => tracing::info!("a peer of version {} has no message {name}", self.version),
                Some(_) if !lacked.is_empty() => {
                    tracing::info!("{name} lacks {lacked:?} in a peer of version {}", self.version)
                }
                Some(_) => {}
            }
            theirs.is_some()
        };
        Ok(ours.routes.iter().map(is_known).collect())
    }
}
