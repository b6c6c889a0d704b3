//! A recording as one side of a comparison.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::ops::Range;
use std::sync::mpsc::{IntoIter, sync_channel};

use afteraction_core::saved::Keyframe;
use afteraction_core::value::{Kinds, Path};
use afteraction_format::{Header, Held, TickBlock};
use afteraction_store::{Blocks, DetailCursor, Recording, TickCursor};

use crate::{FieldSum, PartValue, Result, Run, Source};

/// See the module's documentation.
pub struct StoredRun {
    recording: Recording,
    ticks: TickCursor,
    detail: DetailCursor,
    /// The tick that was last asked for, and its keyframe if it has one.
    keyframe: Option<(u64, Option<Keyframe>)>,
    /// Blocks that another thread has decoded, in order.
    ahead: Option<Peekable<IntoIter<TickBlock>>>,
}

fn decoded(cursor: &mut TickCursor, tick: u64) -> Result<TickBlock> {
    let stream_count = cursor.block(tick)?.type_names().len();
    for stream in 0..stream_count {
        cursor.values(stream as u16)?;
    }
    Ok(std::mem::take(cursor.block(tick)?))
}

impl StoredRun {
    /// A run that has read nothing yet.
    pub fn new(recording: &Recording) -> Self {
        Self {
            recording: recording.clone(),
            ticks: TickCursor::new(recording),
            detail: DetailCursor::new(recording),
            keyframe: None,
            ahead: None,
        }
    }

    /// Has a thread decode the blocks of some rising stretches before they are asked for. It ends when the run is dropped.
    pub(crate) fn read_ahead(&mut self, stretches: Vec<Range<u64>>) {
        let (sender, blocks) = sync_channel(0);
        let mut cursor = TickCursor::new(&self.recording);
        let decode_all = move || {
            let mut tick = 0;
            for stretch in stretches {
                tick = stretch.start.max(tick);
                while tick < stretch.end {
                    // The comparison then reads on by itself, and meets the same error.
                    let block = decoded(&mut cursor, tick).ok()?;
                    tick = block.span().end_tick();
                    sender.send(block).ok()?;
                }
            }
            Some(())
        };
        // Without a thread, there is just nothing to receive.
        let _ = std::thread::Builder::new().spawn(decode_all);
        self.ahead = Some(blocks.into_iter().peekable());
    }
}

impl Run for StoredRun {
    fn header(&self) -> &Header {
        self.recording.header()
    }

    fn recording(&self) -> Option<&Recording> {
        Some(&self.recording)
    }

    fn block(&mut self, tick: u64) -> Result<TickBlock> {
        let ahead = self.ahead.as_mut().and_then(|ahead| {
            while ahead.next_if(|block| block.span().end_tick() <= tick).is_some() {}
            ahead.next_if(|block| block.span().first_tick <= tick)
        });
        ahead.map_or_else(|| decoded(&mut self.ticks, tick), Ok)
    }

    fn order_free_hash(&mut self, part: usize, tick: u64) -> Result<Option<u32>> {
        self.detail.order_free_hash(part, tick)
    }

    fn part(&mut self, part: usize, state_tick: u64) -> Result<Option<PartValue<'_>>> {
        if let Some(tick) = state_tick.checked_sub(1)
            && let Some((values, held)) = self.detail.value(part, tick)?
        {
            let value = if let Held::Row(row) = held { Some((&mut values.columns, row)) } else { None };
            return Ok(Some(PartValue { value, source: Source::EveryTick }));
        }
        if self.keyframe.as_ref().is_none_or(|(tick, _)| *tick != state_tick) {
            self.keyframe = Some((state_tick, self.recording.keyframe_at(state_tick)?));
        }
        let Some((_, Some(keyframe))) = &mut self.keyframe else { return Ok(None) };
        let name = &self.recording.header().parts[part];
        let saved = keyframe.parts.iter_mut().find(|saved| *saved.name == **name);
        Ok(Some(PartValue { value: saved.map(|saved| (&mut saved.columns, 0)), source: Source::Keyframe }))
    }

    fn window(&mut self, tick: u64) -> Result<Option<Range<u64>>> {
        let digests = self.detail.digests(tick)?.filter(|digests| !digests.parts.is_empty());
        Ok(digests.and_then(|digests| digests.windows().find(|window| window.contains(&tick))))
    }

    fn digests(&mut self, part: usize, ticks: Range<u64>) -> Result<Option<Vec<FieldSum>>> {
        let mut sums: BTreeMap<Path, (Kinds, u32)> = BTreeMap::new();
        let mut reached = ticks.start;
        while reached < ticks.end {
            let Some(block) = self.detail.digests(reached)? else { return Ok(None) };
            let fields = block.parts.iter().find(|digests| digests.part == part);
            let window = block.windows().enumerate().find(|(_, window)| window.start == reached);
            let (Some(fields), Some((index, window))) = (fields, window) else { return Ok(None) };
            for (path, kinds, digests) in &fields.fields {
                let (all_kinds, sum) = sums.entry(path.clone()).or_default();
                all_kinds.0 |= kinds.0;
                *sum = sum.wrapping_add(digests[index].sum(window.clone()));
            }
            reached = window.end;
        }
        let sums = sums.into_iter().map(|(path, (kinds, sum))| FieldSum { path, kinds, sum });
        Ok((reached == ticks.end).then(|| sums.collect()))
    }
}
