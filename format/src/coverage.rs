//! The block that says which feature combinations occurred in which ticks.

use std::collections::BTreeMap;
use std::sync::Arc;

use afteraction_core::events::{Covered, Described};
use afteraction_core::limits::MAX_MESSAGES_PER_TICK;

use crate::error::{FormatError, Result, within};
use crate::wire::{Budget, Reader};
use crate::{Block, BlockKind, Packer, Span, Unpacker, numbers};

const COUNTS: &str = "feature combinations in one block";

impl Packer {
    /// The combinations of some ticks.
    pub fn pack_coverage(&mut self, span: Span, covered: &[Covered]) -> Result<Block> {
        let mut table: BTreeMap<_, (&Described, Vec<u64>, Vec<u32>)> = BTreeMap::new();
        for Covered { tick, combination, count } in covered {
            let key = (&combination.system, combination.id);
            let (_, ticks, counts) = table.entry(key).or_insert((combination, Vec::new(), Vec::new()));
            ticks.push(*tick);
            counts.push(*count);
        }
        within(covered.len(), MAX_MESSAGES_PER_TICK, COUNTS)?;
        self.pack(BlockKind::COVERAGE, span, |out| {
            out.count(table.len());
            for (Described { system, id, tags, words }, ticks, counts) in table.values() {
                out.varint(*id);
                [system, tags, words].into_iter().try_for_each(|text| out.name(text))?;
                out.count(ticks.len());
                numbers::write(out, ticks, None)?;
                numbers::write(out, counts, None)?;
            }
            Ok(())
        })
    }
}

impl Unpacker {
    /// Reads a block of combinations. They come one after the other, each with all its ticks.
    pub fn coverage(&mut self, block: &Block) -> Result<Vec<Covered>> {
        let (payload, budget, mut covered) = (self.payload(block)?, &mut Budget::default(), Vec::new());
        let input = &mut Reader(&payload);
        for _ in 0..input.count(MAX_MESSAGES_PER_TICK, COUNTS)? {
            let (id, system, tags, words) = (input.varint()?, input.name()?, input.name()?, input.name()?);
            let combination =
                Arc::new(Described { system: system.into(), id, tags: tags.into(), words: words.into() });
            let length = input.count(MAX_MESSAGES_PER_TICK, COUNTS)?;
            within(covered.len() + length, MAX_MESSAGES_PER_TICK, COUNTS)?;
            let ticks: Vec<u64> = numbers::read(input, budget, length, None)?;
            if !ticks.iter().all(|tick| block.frame.span.range().contains(tick)) {
                return Err(FormatError::Malformed("a combination is outside its block's ticks"));
            }
            let counts: Vec<u32> = numbers::read(input, budget, length, None)?;
            let entry = |(tick, count)| Covered { tick, combination: combination.clone(), count };
            covered.extend(ticks.into_iter().zip(counts).map(entry));
        }
        Ok(covered)
    }
}
