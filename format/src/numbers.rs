//! One column of numbers: predicted, then split into byte planes. It works on bits, so it is lossless.

use crate::error::{FormatError, Result};
use crate::lanes::Lanes;
use crate::predictor::{MAX_ORDER, Predictor, accumulate, choose, difference};
use crate::wire::{Budget, Content, Payload, Reader};
use crate::word::Word;

/// Encoding ids: 0 is a constant, 1 to 4 are orders 0 to 3, and 5 to 7 are orders 1 to 3 within lanes.
const CONSTANT: u8 = 0;
const PLAIN: u8 = 1;
const GROUPED: u8 = PLAIN + MAX_ORDER as u8;

/// The compiler fills whole vector registers only for a loop of fixed length.
const CHUNK: usize = 16;

pub(crate) fn write<W: Word>(out: &mut Payload, values: &[W], lanes: Option<&Lanes>) -> Result<()> {
    out.budget.charge_bytes(values.len() * W::BYTES)?;
    let Some(&first) = values.first() else { return Ok(()) };
    if values.chunks(256).all(|chunk| chunk.iter().fold(true, |same, &value| same & (value == first))) {
        out.byte(CONSTANT);
        out.varint(first.into());
        return Ok(());
    }
    let grouping = lanes.filter(|lanes| lanes.is_dense()).map(Lanes::grouping);
    let Predictor { order, is_grouped } = choose(values, grouping);
    out.byte(order as u8 + if is_grouped { GROUPED } else { PLAIN });
    if order == 0 {
        write_planes(out, values);
        return Ok(());
    }
    let mut residuals: Vec<W>;
    if let Some(grouping) = grouping.filter(|_| is_grouped) {
        residuals = grouping.order.iter().map(|&position| values[position as usize]).collect();
        (0..grouping.ends.len()).for_each(|lane| difference(&mut residuals[grouping.lane(lane)], order));
    } else {
        residuals = values.to_vec();
        difference(&mut residuals, order);
    }
    residuals.iter_mut().for_each(|value| *value = value.zigzag());
    write_planes(out, &residuals);
    Ok(())
}

fn write_planes<W: Word>(out: &mut Payload, values: &[W]) {
    let used = values.iter().fold(W::default(), |used, &value| used | value);
    let planes = || (0..W::BYTES).filter(|&plane| used.byte(plane) != 0);
    out.byte(planes().fold(0, |mask, plane| mask | 1 << plane));
    for plane in planes() {
        let (chunks, rest) = values.as_chunks::<CHUNK>();
        out.run(values.len(), Content::Plane, |bytes| {
            bytes.reserve(values.len());
            chunks.iter().for_each(|chunk| bytes.extend_from_slice(&chunk.map(|value| value.byte(plane))));
            bytes.extend(rest.iter().map(|value| value.byte(plane)));
        });
    }
}

pub(crate) fn read<W: Word>(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    count: usize,
    lanes: Option<&Lanes>,
) -> Result<Vec<W>> {
    budget.charge_bytes(count.saturating_mul(W::BYTES))?;
    if count == 0 {
        return Ok(Vec::new());
    }
    let (order, is_grouped) = match input.byte()? {
        CONSTANT => return Ok(vec![W::truncate(input.varint()?); count]),
        id @ PLAIN..=GROUPED => (usize::from(id - PLAIN), false),
        id if usize::from(id - GROUPED) <= MAX_ORDER => (usize::from(id - GROUPED), true),
        id => return Err(FormatError::Unsupported { what: format!("column encoding {id}") }),
    };
    let mask = input.byte()?;
    let mut values = vec![W::default(); count];
    for plane in (0..W::BYTES).filter(|plane| mask >> plane & 1 == 1) {
        let merge = |(value, &byte): (&mut W, &u8)| *value = value.with_byte(plane, byte);
        let ((chunks, rest), (byte_chunks, rest_bytes)) =
            (values.as_chunks_mut::<CHUNK>(), input.take(count)?.as_chunks::<CHUNK>());
        chunks
            .iter_mut()
            .zip(byte_chunks)
            .for_each(|(chunk, bytes)| chunk.iter_mut().zip(&{ *bytes }).for_each(merge));
        rest.iter_mut().zip(rest_bytes).for_each(merge);
    }
    if order > 0 {
        values.iter_mut().for_each(|value| *value = value.unzigzag());
    }
    if !is_grouped {
        accumulate(&mut values, order);
        return Ok(values);
    }
    let lanes = lanes.filter(|lanes| lanes.is_dense());
    let grouping = lanes.ok_or(FormatError::Malformed("a column is grouped, but has no lanes"))?.grouping();
    (0..grouping.ends.len()).for_each(|lane| accumulate(&mut values[grouping.lane(lane)], order));
    let mut ordered = vec![W::default(); count];
    grouping.order.iter().zip(values).for_each(|(&position, value)| ordered[position as usize] = value);
    Ok(ordered)
}

/// Like [`write`], for little-endian numbers of `width` bytes.
pub(crate) fn write_bytes(
    out: &mut Payload,
    bytes: &[u8],
    width: usize,
    lanes: Option<&Lanes>,
) -> Result<()> {
    match width {
        1 => write(out, bytes, lanes),
        2 => write(out, &u16::from_column(bytes), lanes),
        4 => write(out, &u32::from_column(bytes), lanes),
        8 => write(out, &u64::from_column(bytes), lanes),
        _ => Ok(()),
    }
}

pub(crate) fn read_bytes(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    (count, width): (usize, usize),
    lanes: Option<&Lanes>,
) -> Result<Vec<u8>> {
    Ok(match width {
        1 => read(input, budget, count, lanes)?,
        2 => u16::to_column(&read(input, budget, count, lanes)?),
        4 => u32::to_column(&read(input, budget, count, lanes)?),
        8 => u64::to_column(&read(input, budget, count, lanes)?),
        _ => Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use afteraction_core::Rng;

    use super::*;

    fn written<W: Word>(values: &[W], lanes: Option<&Lanes>) -> Vec<u8> {
        let mut out = Payload::default();
        write(&mut out, values, lanes).unwrap();
        out.bytes
    }

    fn comes_back<W: Word + std::fmt::Debug>(numbers: &[u64], lanes: Option<&Lanes>) {
        let values: Vec<W> = numbers.iter().map(|&number| W::truncate(number)).collect();
        let bytes = written(&values, lanes);
        let input = &mut Reader(&bytes);
        assert_eq!(read::<W>(input, &mut Budget::default(), values.len(), lanes).unwrap(), values);
        assert!(input.0.is_empty());
    }

    #[test]
    fn any_column_of_any_width_comes_back_bit_for_bit() {
        let mut rng = Rng::new(0, "columns");
        for _ in 0..300 {
            let (length, lane_count) = (rng.below(200), 1 + rng.below(6));
            let (degree, noise) = (rng.below(4) as u32, 1 << rng.below(64));
            let ids: Vec<u32> = (0..length).map(|index| (index % lane_count) as u32).collect();
            let curve = |index: u64| {
                (index % lane_count)
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    .wrapping_add((index / lane_count).pow(degree))
            };
            let numbers: Vec<u64> =
                (0..length).map(|index| curve(index).wrapping_add(rng.below(noise))).collect();
            for lanes in [None, Lanes::new(ids, lane_count as usize).as_deref()] {
                comes_back::<u8>(&numbers, lanes);
                comes_back::<u16>(&numbers, lanes);
                comes_back::<u32>(&numbers, lanes);
                comes_back::<u64>(&numbers, lanes);
            }
        }
    }

    #[test]
    fn a_constant_takes_two_bytes_however_long_it_is() {
        assert_eq!(written(&[9u64; 5000], None), [CONSTANT, 9]);
    }

    #[test]
    fn a_column_that_is_cut_short_or_of_an_unknown_encoding_is_an_error() {
        let bytes = written(&[1u16, 900, 3, 70], None);
        let read_from = |bytes| read::<u16>(&mut Reader(bytes), &mut Budget::default(), 4, None);
        assert!((0..bytes.len()).all(|length| read_from(&bytes[..length]).is_err()));
        assert!(matches!(read_from(&[200]), Err(FormatError::Unsupported { .. })));
    }
}
