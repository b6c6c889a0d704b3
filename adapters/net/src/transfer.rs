//! A running game on its way to another process: for a standby, or a late guest of a lockstep game.

use std::fmt::Display;

use afteraction_core::access::{Inspect, InspectBus, Rerun};
use afteraction_core::events::Named;
use afteraction_core::{Bus, Game, TunedGame};
use afteraction_format::{Block, Packer, Packet, Unpacker};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::endpoint::FROM_SERVER_BYTES;
use crate::error::{NetError, Result, refuse};
use crate::handshake::Refusal;
use crate::link::Link;

#[derive(Serialize, Deserialize)]
pub(crate) struct Transfer {
    game: (String, String),
    seed: u64,
    setup: ByteBuf,
    keyframe: ByteBuf,
    hash: u64,
}

pub(crate) fn pack_named(list: &[Named]) -> Refusal<ByteBuf> {
    let mut packet = Packet::default();
    for Named { name, value } in list {
        packet.push((name, "", 0), |values| values.push_value(value)).map_err(|error| error.to_string())?;
    }
    packet.encode().map(ByteBuf::from).map_err(|error| error.to_string())
}

pub(crate) fn unpack_named(bytes: &[u8]) -> Result<Vec<Named>> {
    let Packet { mut streams, entries, .. } = Packet::decode(bytes, FROM_SERVER_BYTES).map_err(garbled)?;
    let mut list = Vec::new();
    for entry in entries {
        let (name, values) = &mut streams[entry.stream];
        list.push(Named { name: name.clone(), value: values.value(entry.row).map_err(garbled)? });
    }
    Ok(list)
}

pub(crate) fn garbled(cause: impl Display) -> NetError {
    NetError::Disconnected(format!(
        "what the server has sent cannot be read: {cause}; run the same build on both"
    ))
}

/// Sends one large message, which does not count against what may wait behind it.
pub(crate) fn send_large(link: &mut Link, name: &str, message: &impl Serialize) {
    let before = link.position();
    link.send_one(name, message);
    link.limits.backlog = link.limits.backlog.saturating_add((link.position() - before) as usize);
}

impl Transfer {
    pub fn of(bus: &Bus) -> Refusal<Self> {
        let unsendable = |cause: &dyn Display| format!("the game's state cannot be sent: {cause}");
        if let Some(part) = bus.unsaved_part() {
            return Err(unsendable(&format!("{part:?} is not saved; give it serde")));
        }
        let keyframe = bus.keyframe().map_err(|error| unsendable(&error))?;
        let block = Packer::default().pack_keyframe(&keyframe).map_err(|error| unsendable(&error))?;
        Ok(Self {
            game: (bus.game().name().to_owned(), bus.game().version().to_owned()),
            seed: bus.seed(),
            setup: pack_named(&[Named { name: "setup".to_owned(), value: bus.stored_setup().clone() }])?,
            keyframe: block.bytes.into(),
            hash: bus.hash_without_order().map_err(|error| unsendable(&error))?,
        })
    }

    pub fn into_bus(self, game: &Game) -> Result<Bus> {
        let (name, version) = &self.game;
        if (&**name, &**version) != (game.name(), game.version()) {
            return refuse(format!(
                "the server runs {name} {version}, and this is {} {}; run the same build on both",
                game.name(),
                game.version()
            ));
        }
        let setup = unpack_named(&self.setup)?.pop().ok_or_else(|| garbled("it has no setup"))?;
        let mut bus = TunedGame::new(game).start_from(&setup.value, self.seed)?;
        let block = Block::parse(self.keyframe.into_vec()).map_err(garbled)?;
        bus.restore_keyframe(&Unpacker::default().keyframe(&block).map_err(garbled)?, false)?;
        if bus.hash_without_order()? != self.hash {
            return refuse(
                "the server's state is not the same once it is loaded here; run the same build on both, and have `check` look at its saving",
            );
        }
        Ok(bus)
    }
}
