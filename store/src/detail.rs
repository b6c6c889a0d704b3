//! Reads what a recording holds of the state between keyframes. It keeps the blocks that it is in.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use afteraction_format::{
    BlockEntry, BlockKind, FieldDigests, FormatError, Held, OrderFreeHashes, PartValues, Unpacker,
};

use crate::Recording;
use crate::error::{ReplayError, Result};

/// No block of these kinds covers more.
const LONGEST_BLOCK_TICKS: u64 = 4096;

/// See the module's documentation. Ticks are those after which the state is wanted.
pub struct DetailCursor {
    recording: Recording,
    unpacker: Unpacker,
    /// The blocks of each kind, by their first tick.
    entries: BTreeMap<BlockKind, Vec<BlockEntry>>,
    order_free: Option<(Range<u64>, OrderFreeHashes)>,
    digests: Option<Rc<FieldDigests>>,
    values: BTreeMap<usize, PartValues>,
    /// Which part each block of values is of, by its offset, once it has been looked into.
    owners: BTreeMap<u64, usize>,
}

/// What a later version has put in an optional block is as good as absent.
fn unless_newer<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(ReplayError::Unreadable { cause: FormatError::Unsupported { .. }, .. }) => Ok(None),
        read => read.map(Some),
    }
}

impl DetailCursor {
    /// A cursor that is in no block yet.
    pub fn new(recording: &Recording) -> Self {
        let of_kind = |kind| {
            let mut entries: Vec<_> =
                recording.0.entries.iter().filter(|entry| entry.kind == kind).copied().collect();
            entries.sort_by_key(|entry| entry.span.first_tick);
            (kind, entries)
        };
        Self {
            recording: recording.clone(),
            unpacker: Unpacker::default(),
            entries: [BlockKind::ORDER_FREE, BlockKind::DIGESTS, BlockKind::VALUES].map(of_kind).into(),
            order_free: None,
            digests: None,
            values: BTreeMap::new(),
            owners: BTreeMap::new(),
        }
    }

    /// The blocks of a kind that have a tick, the latest to begin first.
    fn covering(&self, kind: BlockKind, tick: u64) -> impl Iterator<Item = BlockEntry> + use<'_> {
        let entries = &self.entries[&kind];
        let begun = entries[..entries.partition_point(|entry| entry.span.first_tick <= tick)].iter().rev();
        let near = begun.take_while(move |entry| tick - entry.span.first_tick < LONGEST_BLOCK_TICKS);
        near.filter(move |entry| tick < entry.span.end_tick()).copied()
    }

    /// Hash 2 of a part, which is stored only if it has a hash table.
    pub fn order_free_hash(&mut self, part: usize, tick: u64) -> Result<Option<u32>> {
        if !self.order_free.as_ref().is_some_and(|(ticks, _)| ticks.contains(&tick)) {
            let Some(entry) = self.covering(BlockKind::ORDER_FREE, tick).next() else { return Ok(None) };
            let hashes =
                unless_newer(self.recording.0.decode(&entry, |block| self.unpacker.order_free(block)))?;
            self.order_free = Some((entry.span.range(), hashes.unwrap_or_default()));
        }
        Ok(self.order_free.as_ref().and_then(|(_, hashes)| hashes.get(part, tick)))
    }

    /// The block of field digests that has a tick.
    pub fn digests(&mut self, tick: u64) -> Result<Option<Rc<FieldDigests>>> {
        if !self.digests.as_ref().is_some_and(|digests| digests.span.range().contains(&tick)) {
            let Some(entry) = self.covering(BlockKind::DIGESTS, tick).next() else { return Ok(None) };
            self.digests = self.digests_in(&entry)?.map(Rc::new);
        }
        Ok(self.digests.clone())
    }

    fn digests_in(&mut self, entry: &BlockEntry) -> Result<Option<FieldDigests>> {
        unless_newer(self.recording.0.decode(entry, |block| self.unpacker.digests(block)))
    }

    /// Every block of field digests, in order.
    pub fn all_digests(&mut self) -> impl Iterator<Item = Result<FieldDigests>> {
        let entries = self.entries[&BlockKind::DIGESTS].clone();
        entries.into_iter().filter_map(|entry| self.digests_in(&entry).transpose())
    }

    /// The fingerprint of the build that made the recording, from the first intact block that could have it.
    pub fn build(&mut self) -> Option<u64> {
        self.all_digests().flatten().next()?.build
    }

    /// The block that has a part's value after a tick, and where in it that is.
    pub fn value(&mut self, part: usize, tick: u64) -> Result<Option<(&mut PartValues, Held)>> {
        if !self.values.get(&part).is_some_and(|values| values.span.range().contains(&tick)) {
            self.values.remove(&part);
            self.load_values(part, tick)?;
        }
        let found = self.values.get_mut(&part).map(|values| {
            let held = values.held[(tick - values.span.first_tick) as usize];
            (values, held)
        });
        Ok(found.filter(|(_, held)| *held != Held::Unknown))
    }

    fn load_values(&mut self, part: usize, tick: u64) -> Result<()> {
        for entry in self.covering(BlockKind::VALUES, tick).collect::<Vec<_>>() {
            let contents = &self.recording.0;
            if !self.owners.contains_key(&entry.offset) {
                let owner = contents.decode(&entry, |block| self.unpacker.part_of_values(block))?;
                self.owners.insert(entry.offset, owner);
            }
            if self.owners[&entry.offset] == part {
                let values = unless_newer(contents.decode(&entry, |block| self.unpacker.part_values(block)))?;
                self.values.extend(values.map(|values| (part, values)));
                break;
            }
        }
        Ok(())
    }
}
