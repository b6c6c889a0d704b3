//! What peers tell each other first, and whether they can then talk.

use std::collections::BTreeMap;

use afteraction_core::text::printable;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::protocol::Route;
use crate::{Protocol, samples};

pub(crate) const HELLO: &str = "net.hello";
pub(crate) const WELCOME: &str = "net.welcome";

pub(crate) type Secret = [u8; 32];

/// Fails with what the peer is told.
pub(crate) type Refusal<T> = Result<T, String>;

pub(crate) fn new_secret() -> Refusal<Secret> {
    let mut secret = Secret::default();
    getrandom::fill(&mut secret).map_err(|cause| format!("the server has no random numbers: {cause}"))?;
    Ok(secret)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    #[default]
    Client,
    Controller,
    Lockstep,
    LateLockstep,
    Standby,
}

/// A protocol as it is sent.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Terms {
    name: String,
    pub version: u32,
    oldest: u32,
    /// Only the names count.
    types: BTreeMap<String, Vec<String>>,
    /// A packet for each type.
    #[serde(default)]
    samples: Vec<ByteBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Logon {
    pub account: String,
    pub password: String,
    pub is_new: bool,
}

/// A client's claim to a session that began with another server.
#[derive(Serialize, Deserialize)]
pub(crate) struct Resumption {
    pub peer: u32,
    pub ticket: Secret,
    /// How many of the server's numbered packets it has.
    pub received: u64,
}

/// Where clients find a standby.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Whereabouts {
    /// None for the machine of the present server.
    pub host: Option<String>,
    pub port: u16,
    pub fingerprint: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StandbyOffer {
    /// What the server has written into the witness, which shows that both have the same.
    pub proof: String,
    pub whereabouts: Whereabouts,
    pub has_accounts: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Hello {
    pub role: Role,
    pub token: String,
    pub terms: Terms,
    /// How often the client wants a sign of life.
    pub heartbeat_ms: u64,
    pub takes_datagrams: bool,
    pub can_resume: bool,
    pub logon: Option<Logon>,
    pub resumption: Option<Resumption>,
    pub standby: Option<StandbyOffer>,
}

/// What a client needs to go on with a standby.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Continuity {
    pub ticket: Secret,
    /// How many of the client's numbered packets the server has.
    pub received: u64,
    /// After so much silence, the standby may have taken over.
    pub patience_ms: u64,
    pub standby: Option<Whereabouts>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Welcome {
    pub peer: u32,
    pub connection: u64,
    pub terms: Terms,
    /// How often the server wants a sign of life.
    pub heartbeat_ms: u64,
    pub datagram_key: Option<Secret>,
    pub account: Option<String>,
    pub continuity: Option<Continuity>,
}

impl Terms {
    pub fn of(protocol: &Protocol, is_server: bool) -> Self {
        Self {
            name: protocol.name.clone(),
            version: protocol.version,
            oldest: protocol.oldest,
            types: protocol.routes.iter().map(|route| (route.name.clone(), Vec::new())).collect(),
            samples: protocol.samples(is_server).iter().cloned().map(ByteBuf::from).collect(),
        }
    }

    /// For each of a protocol's routes, whether the other side knows it. `is_received` picks those that this side reads.
    pub fn agree(&self, ours: &Protocol, is_received: fn(&Route) -> bool) -> Refusal<Vec<bool>> {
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
        for some in &self.samples {
            samples::check(some, ours, self.version, is_received)?;
        }
        let is_known = |route: &Route| {
            let is_known = self.types.contains_key(&route.name);
            if !is_known {
                tracing::info!(
                    "a peer of version {} has no message {}",
                    self.version,
                    printable(&route.name)
                );
            }
            is_known
        };
        Ok(ours.routes.iter().map(is_known).collect())
    }
}
