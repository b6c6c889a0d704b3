//! A lockstep peer that runs the host's turns.

use afteraction_core::Bus;
use afteraction_core::access::Feed;
use afteraction_core::events::Input;
use afteraction_core::text::printable;
use afteraction_core::value::Strictness;

use super::common::{Common, NOTICE, Notice};
use crate::Refused;
use crate::admission::agreeable_welcome;
use crate::error::{NetError, Result};
use crate::inbox::{Opened, open};
use crate::link::{Link, only};
use crate::messages::REFUSED;

/// Enough to catch up quickly, while a window stays responsive.
const PACKETS_AT_ONCE: usize = 64;

pub(super) struct Guest {
    pub link: Link,
    pub peer: Option<u32>,
}

impl Guest {
    pub fn advance(&mut self, common: &mut Common, bus: &mut Bus) -> Result<u32> {
        let (Self { link, peer }, first_tick) = (self, bus.tick());
        *peer = peer
            .or_else(|| Some(agreeable_welcome(link, &common.protocol, |route| route.is_to_server)?.peer));
        if !common.inputs.entries.is_empty() {
            link.send(&std::mem::take(&mut common.inputs));
        }
        for _ in (0..PACKETS_AT_ONCE).filter(|_| peer.is_some()) {
            let Some(mut packet) = link.receive() else { break };
            match only(&mut packet, NOTICE) {
                _ if common.desync.is_some() => {}
                // The host's state ends the turn that it belongs to.
                Some(Notice::State { tick, hash }) => {
                    link.send_one(NOTICE, &common.step(bus)?);
                    common.desync = common.watch.compare(bus, tick, hash)?;
                }
                Some(Notice::Desync { tick }) => common.desync = Some(common.watch.dump(bus, tick)?),
                _ if packet.streams.first().is_some_and(|(name, _)| name == REFUSED) => {
                    if let Ok(Refused { message, reason }) = packet.streams[0].1.decode(0, Strictness::Stored)
                    {
                        tracing::warn!(
                            "the host has refused {}: {}",
                            printable(&message),
                            printable(&reason)
                        );
                    }
                }
                _ => {
                    for Opened { name, entry, message } in open(packet, bus, |name| common.is_input(name)) {
                        match message {
                            Ok((kind, message)) => {
                                bus.enqueue(Input { kind, actor: None, peer: entry.peer, message })?
                            }
                            Err(reason) => link.end(&format!("{name:?} cannot be run: {reason}")),
                        }
                    }
                }
            }
        }
        link.flush();
        match link.ending().filter(|_| common.desync.is_none()) {
            Some(reason) => Err(NetError::Disconnected(reason.to_owned())),
            None => Ok((bus.tick() - first_tick) as u32),
        }
    }
}
