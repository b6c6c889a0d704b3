//! A column of few distinct numbers, as those numbers and each one's index among them.

use rustc_hash::FxHashMap;

use super::planes::{self, Layout};
use super::{DICTIONARY, predictor};
use crate::error::{FormatError, Result};
use crate::lanes::Lanes;
use crate::wire::{Payload, Reader};
use crate::word::Word;

const MAX_ENTRIES: usize = 1 << 16;

pub(super) struct Dictionary<W> {
    /// Rising, so that their differences are small.
    entries: Vec<W>,
    pub indices: Vec<u16>,
}

impl<W: Word> Dictionary<W> {
    /// There is none unless a number comes twice on average.
    pub fn of(values: &[W]) -> Option<Self> {
        let mut places: FxHashMap<u64, u16> = FxHashMap::default();
        for &value in values {
            places.insert(value.into(), 0);
            if places.len() > MAX_ENTRIES.min(values.len() / 2) {
                return None;
            }
        }
        let mut entries: Vec<u64> = places.keys().copied().collect();
        entries.sort_unstable();
        places.extend(entries.iter().copied().zip(0..=u16::MAX));
        let indices = values.iter().map(|&value| places[&value.into()]).collect();
        Some(Self { entries: entries.into_iter().map(W::truncate).collect(), indices })
    }

    pub fn write(&self, out: &mut Payload, lanes: Option<&Lanes>, layout: Layout) {
        out.byte(DICTIONARY);
        out.count(self.entries.len());
        let (predictor, _) = predictor::choose(&self.entries, None);
        planes::write(out, &self.entries, None, Layout { predictor, is_whole: false });
        planes::write(out, &self.indices, lanes, layout);
    }
}

pub(super) fn read<W: Word>(input: &mut Reader<'_>, count: usize, lanes: Option<&Lanes>) -> Result<Vec<W>> {
    input.byte()?;
    let length = input.count(MAX_ENTRIES.min(count), "entries in a column's dictionary")?.max(1);
    let entries: Vec<W> = planes::read(input, length, None)?;
    let entry = |index: u16| entries.get(usize::from(index)).copied();
    let values: Option<_> = planes::read(input, count, lanes)?.into_iter().map(entry).collect();
    values.ok_or(FormatError::Malformed("a number is not in its column's dictionary"))
}
