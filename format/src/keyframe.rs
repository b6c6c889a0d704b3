//! The block that holds the whole state.

use afteraction_core::limits::MAX_TYPES;
use afteraction_core::registry::AssetInfo;
use afteraction_core::saved::{Keyframe, Moment, Pending, SavedPart};
use afteraction_core::{ActorId, PartKind};

use crate::error::{FormatError, Result, within};
use crate::frame::{Block, BlockKind, Packer, Span, Unpacker};
use crate::wire::{Budget, Reader};
use crate::{labelled, values};

/// Assets loaded at one time.
const MAX_ASSETS: usize = 65_535;

/// By their number in the file.
const PART_KINDS: [PartKind; 6] = [
    PartKind::Bus,
    PartKind::Component,
    PartKind::Projection,
    PartKind::Shared,
    PartKind::Actors,
    PartKind::Polled,
];

impl Packer {
    /// A keyframe block.
    pub fn pack_keyframe(&mut self, keyframe: &Keyframe) -> Result<Block> {
        self.pack_state(BlockKind::KEYFRAME, keyframe)
    }

    /// The block of a state that the game has loaded.
    pub fn pack_restore(&mut self, keyframe: &Keyframe) -> Result<Block> {
        self.pack_state(BlockKind::RESTORE, keyframe)
    }

    fn pack_state(&mut self, kind: BlockKind, keyframe: &Keyframe) -> Result<Block> {
        self.pack(kind, Span::at(keyframe.tick, keyframe.elapsed_ns), |out| {
            out.varint(keyframe.next_seq);
            out.count(within(keyframe.assets.len(), MAX_ASSETS, "assets")?);
            for asset in &keyframe.assets {
                out.name(&asset.name)?;
                out.name(&asset.loader)?;
                out.varint(asset.fingerprint);
            }
            out.count(keyframe.parts.len());
            for part in &keyframe.parts {
                out.section(|out| {
                    out.name(&part.name)?;
                    out.count(PART_KINDS.iter().take_while(|&&kind| kind != part.kind).count());
                    values::write(out, &part.columns, None)
                })?;
            }
            let pending = keyframe.pending.iter();
            labelled::write(
                out,
                pending.map(|p| (p.actor.map_or(0, ActorId::to_bits), &*p.type_name, &p.value)),
            )?;
            if let Some(own) = keyframe.own_clock {
                out.varint(own.tick);
                out.varint(own.elapsed_ns);
            }
            Ok(())
        })
    }
}

impl Unpacker {
    /// Reads the block of a keyframe or of a loaded state.
    pub fn keyframe(&mut self, block: &Block) -> Result<Keyframe> {
        let payload = self.payload(block)?;
        let (input, budget) = (&mut Reader(&payload), &mut Budget::default());
        let next_seq = input.varint()?;
        let mut assets = Vec::new();
        for _ in 0..input.count(MAX_ASSETS, "assets")? {
            let (name, loader) = (input.name()?.to_owned(), input.name()?.to_owned());
            assets.push(AssetInfo { name, loader, fingerprint: input.varint()? });
        }
        let mut parts = Vec::new();
        for _ in 0..input.count(MAX_TYPES, "parts")? {
            let section = &mut input.section()?;
            let (name, id) = (section.name()?.into(), section.byte()?);
            let unknown = || FormatError::Unsupported { what: format!("part kind {id}") };
            let kind = *PART_KINDS.get(usize::from(id)).ok_or_else(unknown)?;
            parts.push(SavedPart { name, kind, columns: values::read(section, budget, 1, None)? });
        }
        let pending = labelled::read(input, budget, |actor, name, value| Pending {
            type_name: name.into(),
            actor: (actor != 0).then_some(ActorId::from_bits(actor)),
            value,
        })?;
        let Span { first_tick: tick, start_ns: elapsed_ns, .. } = block.frame.span;
        let own_clock = match input.0 {
            [] => None,
            _ => Some(Moment { tick: input.varint()?, elapsed_ns: input.varint()? }),
        };
        Ok(Keyframe { tick, elapsed_ns, own_clock, next_seq, assets, parts, pending, clones: Vec::new() })
    }
}
