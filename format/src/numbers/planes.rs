//! Numbers as differences of their bits, with the bytes that are always zero left out, for zstd to finish.

use std::borrow::Cow;

use super::predictor::{MAX_ORDER, Predictor, accumulate, difference};
use crate::error::{FormatError, Result};
use crate::lanes::{Lanes, grouping_of};
use crate::wire::{Content, Payload, Reader};
use crate::word::Word;

/// Encoding ids: 0 is a constant, 1 to 4 are orders 0 to 3, and 5 to 8 are orders 1, 2, 3 and 0 within lanes.
const CONSTANT: u8 = 0;
const PLAIN: u8 = 1;
const GROUPED: u8 = PLAIN + MAX_ORDER as u8;
const ONLY_GROUPED: u8 = 8;
/// Added to any of those but the first.
const WHOLE: u8 = 32;

/// The compiler fills whole vector registers only for a loop of fixed length.
const CHUNK: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layout {
    pub predictor: Predictor,
    /// Whether each number's bytes stay together, which suits runs of numbers that come again.
    pub is_whole: bool,
}

impl Layout {
    fn id(self) -> u8 {
        let id = match self.predictor {
            Predictor { order: 0, is_grouped: true } => ONLY_GROUPED,
            Predictor { order, is_grouped } => order as u8 + if is_grouped { GROUPED } else { PLAIN },
        };
        if self.is_whole { id + WHOLE } else { id }
    }

    fn of(id: u8) -> Result<Self> {
        let (order, is_grouped) = match id & !WHOLE {
            plain @ PLAIN..=GROUPED => (plain - PLAIN, false),
            ONLY_GROUPED => (0, true),
            grouped if (GROUPED..ONLY_GROUPED).contains(&grouped) => (grouped - GROUPED, true),
            _ => return Err(FormatError::Unsupported { what: format!("column encoding {id}") }),
        };
        Ok(Self { predictor: Predictor { order: order.into(), is_grouped }, is_whole: id & WHOLE != 0 })
    }
}

/// Returns whether it was. An empty column counts, and has no bytes.
pub(super) fn write_if_constant<W: Word>(out: &mut Payload, values: &[W]) -> bool {
    let Some(&first) = values.first() else { return true };
    let is_constant =
        values.chunks(256).all(|chunk| chunk.iter().fold(true, |same, &value| same & (value == first)));
    if is_constant {
        out.byte(CONSTANT);
        out.varint(first.into());
    }
    is_constant
}

pub(super) fn write<W: Word>(out: &mut Payload, values: &[W], lanes: Option<&Lanes>, layout: Layout) {
    let Predictor { order, is_grouped } = layout.predictor;
    let mut residuals = Cow::Borrowed(values);
    if let Some(grouping) = lanes.filter(|_| is_grouped).map(Lanes::grouping) {
        residuals = grouping.gather(values).into();
        grouping.lanes().for_each(|lane| difference(&mut residuals.to_mut()[lane], order));
    } else if order > 0 {
        difference(residuals.to_mut(), order);
    }
    if order > 0 {
        residuals.to_mut().iter_mut().for_each(|value| *value = value.zigzag());
    }
    out.byte(layout.id());
    let used = residuals.iter().fold(W::default(), |used, &value| used | value);
    let planes = (0..W::BYTES).filter(|&plane| used.byte(plane) != 0);
    out.byte(planes.clone().fold(0, |mask, plane| mask | 1 << plane));
    if layout.is_whole {
        let planes: Vec<usize> = planes.collect();
        return out.run(values.len() * planes.len(), Content::Mixed, |bytes| {
            residuals.iter().for_each(|value| bytes.extend(planes.iter().map(|&plane| value.byte(plane))));
        });
    }
    for plane in planes {
        let (chunks, rest) = residuals.as_chunks::<CHUNK>();
        out.run(values.len(), Content::Plane, |bytes| {
            bytes.reserve(values.len());
            chunks.iter().for_each(|chunk| bytes.extend_from_slice(&chunk.map(|value| value.byte(plane))));
            bytes.extend(rest.iter().map(|value| value.byte(plane)));
        });
    }
}

fn read_planes(input: &mut Reader<'_>, width: usize) -> Result<Vec<usize>> {
    let mask = input.byte()?;
    Ok((0..width).filter(|plane| mask >> plane & 1 == 1).collect())
}

fn merge_plane<W: Word>(values: &mut [W], plane: usize, bytes: &[u8]) {
    let merge = |(value, &byte): (&mut W, &u8)| *value = value.with_byte(plane, byte);
    let (chunks, rest) = values.as_chunks_mut::<CHUNK>();
    let (byte_chunks, rest_bytes) = bytes.as_chunks::<CHUNK>();
    chunks
        .iter_mut()
        .zip(byte_chunks)
        .for_each(|(chunk, bytes)| chunk.iter_mut().zip(&{ *bytes }).for_each(merge));
    rest.iter_mut().zip(rest_bytes).for_each(merge);
}

pub(super) fn read<W: Word>(input: &mut Reader<'_>, count: usize, lanes: Option<&Lanes>) -> Result<Vec<W>> {
    let Layout { predictor: Predictor { order, is_grouped }, is_whole } = match input.byte()? {
        CONSTANT => return Ok(vec![W::truncate(input.varint()?); count]),
        id => Layout::of(id)?,
    };
    let planes = read_planes(input, W::BYTES)?;
    let bytes = input.take(count * planes.len())?;
    let mut values = vec![W::default(); count];
    for (index, &plane) in planes.iter().enumerate() {
        if is_whole {
            let own_bytes = bytes[index..].iter().step_by(planes.len());
            values.iter_mut().zip(own_bytes).for_each(|(value, &byte)| *value = value.with_byte(plane, byte));
        } else {
            merge_plane(&mut values, plane, &bytes[index * count..][..count]);
        }
    }
    if order > 0 {
        values.iter_mut().for_each(|value| *value = value.unzigzag());
    }
    if !is_grouped {
        accumulate(&mut values, order);
        return Ok(values);
    }
    let grouping = grouping_of(lanes)?;
    grouping.lanes().for_each(|lane| accumulate(&mut values[lane], order));
    Ok(grouping.scatter(&values))
}

pub(super) fn skip(input: &mut Reader<'_>, count: usize, width: usize) -> Result<()> {
    match input.byte()? {
        CONSTANT => return input.varint().map(drop),
        id => Layout::of(id)?,
    };
    let planes = read_planes(input, width)?;
    input.take(count * planes.len()).map(drop)
}
