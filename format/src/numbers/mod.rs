//! One column of numbers, in whichever encoding suits it. Each is lossless, bit for bit.
//!
//! Encodings nest in one order only: a narrower form of floats, then a curve or a dictionary, then planes.

mod curve;
mod dictionary;
mod narrowing;
mod planes;
mod predictor;
mod search;

use afteraction_core::value::Kind;

use crate::error::Result;
use crate::lanes::Lanes;
use crate::wire::{Budget, Effort, Payload, Reader};
use crate::word::Word;
use planes::Layout;

/// The encodings that are not those of [`planes`].
const CURVE: u8 = 9;
const CURVE_IN_LANES: u8 = 10;
const DICTIONARY: u8 = 11;
const DECIMALS: u8 = 12;
const SINGLES: u8 = 13;
const SHORT_SINGLES: u8 = 14;
/// These two stand in place of the lengths of texts, and of the distances to causes.
pub(crate) const REPEATED_TEXTS: u8 = 15;
pub(crate) const PLACES_OF_CAUSES: u8 = 16;

/// A shorter column has too little to gain by another encoding than planes.
const LEAST_TO_TRY: usize = 16;

/// A column, with what is known of it.
#[derive(Clone, Copy)]
struct Column<'c, W> {
    values: &'c [W],
    lanes: Option<&'c Lanes>,
    is_float: bool,
}

impl<W: Word> Column<'_, W> {
    fn write(self, out: &mut Payload) {
        if planes::write_if_constant(out, self.values) {
            return;
        }
        let is_long = self.values.len() >= LEAST_TO_TRY;
        if is_long && out.effort == Effort::Thorough {
            return search::write(out, self);
        }
        if !is_long && out.effort == Effort::Least {
            // A server writes thousands of these in a tick, and choosing would nearly double their cost.
            let layout = Layout { predictor: Default::default(), is_whole: false };
            return planes::write(out, self.values, self.lanes, layout);
        }
        let (predictor, bits_each) = predictor::choose(self.values, self.lanes.map(Lanes::grouping));
        if is_long && self.is_float && out.effort == Effort::Quick && predictor.order > 0 {
            let curve = curve::Curve::through(self.values, self.lanes.filter(|_| predictor.is_grouped));
            if let Some(curve) =
                curve.filter(|curve| (curve.bits() as f32) < bits_each * self.values.len() as f32)
            {
                return curve.write(out);
            }
        }
        planes::write(out, self.values, self.lanes, Layout { predictor, is_whole: false });
    }
}

fn usable(lanes: Option<&Lanes>) -> Option<&Lanes> {
    lanes.filter(|lanes| lanes.is_dense())
}

fn write_charged<W: Word>(
    out: &mut Payload,
    values: &[W],
    lanes: Option<&Lanes>,
    is_float: bool,
) -> Result<()> {
    out.budget.charge_bytes(values.len() * W::BYTES)?;
    Column { values, lanes: usable(lanes), is_float }.write(out);
    Ok(())
}

pub(crate) fn write<W: Word>(out: &mut Payload, values: &[W], lanes: Option<&Lanes>) -> Result<()> {
    write_charged(out, values, lanes, false)
}

/// Takes an encoding's byte, if that is next.
pub(crate) fn take_encoding(input: &mut Reader<'_>, encoding: u8) -> bool {
    input.0.strip_prefix(&[encoding]).map(|rest| input.0 = rest).is_some()
}

/// Any encoding but a narrower form.
fn read_words<W: Word>(input: &mut Reader<'_>, count: usize, lanes: Option<&Lanes>) -> Result<Vec<W>> {
    match input.0.first() {
        _ if count == 0 => Ok(Vec::new()),
        Some(&(CURVE | CURVE_IN_LANES)) if W::BYTES >= 4 => curve::read(input, count, lanes),
        Some(&DICTIONARY) => dictionary::read(input, count, lanes),
        _ => planes::read(input, count, lanes),
    }
}

pub(crate) fn read<W: Word>(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    count: usize,
    lanes: Option<&Lanes>,
) -> Result<Vec<W>> {
    budget.charge_bytes(count.saturating_mul(W::BYTES))?;
    match input.0.first() {
        Some(&(DECIMALS..=SHORT_SINGLES)) if count > 0 && W::BYTES == 8 => {
            Ok(narrowing::read(input, count, usable(lanes))?
                .into_iter()
                .map(|it| W::truncate(it.to_bits()))
                .collect())
        }
        _ => read_words(input, count, usable(lanes)),
    }
}

/// Like [`write`], for the column of a shape.
pub(crate) fn write_bytes(out: &mut Payload, bytes: &[u8], kind: Kind, lanes: Option<&Lanes>) -> Result<()> {
    match kind.width() {
        1 => write(out, bytes, lanes),
        2 => write(out, &u16::from_column(bytes), lanes),
        4 => write_charged(out, &u32::from_column(bytes), lanes, kind == Kind::F32),
        8 => write_charged(out, &u64::from_column(bytes), lanes, kind == Kind::F64),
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
        2 => u16::into_column(read(input, budget, count, lanes)?),
        4 => u32::into_column(read(input, budget, count, lanes)?),
        8 => u64::into_column(read(input, budget, count, lanes)?),
        _ => Vec::new(),
    })
}

/// Passes over a column, without decoding it where it can.
pub(crate) fn skip(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    (count, width): (usize, usize),
    lanes: Option<&Lanes>,
) -> Result<()> {
    match input.0.first() {
        _ if count * width == 0 => Ok(()),
        Some(&(CURVE | CURVE_IN_LANES)) => curve::skip(input),
        Some(&(DICTIONARY..=SHORT_SINGLES)) => read_bytes(input, budget, (count, width), lanes).map(drop),
        _ => planes::skip(input, count, width),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use afteraction_core::Rng;

    use super::*;

    const EFFORTS: [Effort; 3] = [Effort::Least, Effort::Quick, Effort::Thorough];

    /// Returns its bytes, once they have been read back and passed over.
    fn round_trip<W: Word + std::fmt::Debug>(values: &[W], lanes: Option<&Lanes>, effort: Effort) -> Vec<u8> {
        let mut out = Payload::with(effort);
        write_charged(&mut out, values, lanes, W::BYTES >= 4).unwrap();
        let [read_from, skipped] = &mut [Reader(&out.bytes); 2];
        assert_eq!(read::<W>(read_from, &mut Budget::default(), values.len(), lanes).unwrap(), values);
        skip(skipped, &mut Budget::default(), (values.len(), W::BYTES), lanes).unwrap();
        assert!(read_from.0.is_empty() && skipped.0.is_empty());
        out.bytes
    }

    fn taking_turns(length: u64, lane_count: u64) -> Option<std::rc::Rc<Lanes>> {
        Lanes::new((0..length).map(|index| (index % lane_count) as u32).collect(), lane_count as usize)
    }

    /// Floats as games and logs have them, now and then with one that no encoding expects.
    fn floats(rng: &mut Rng, length: u64, lane_count: u64) -> Vec<f64> {
        let (style, speed) = (rng.below(6), rng.below(100) as f64 / 1000.0);
        let wave =
            |index: u64| 40.0 * ((index / lane_count) as f64 * speed + (index % lane_count) as f64).sin();
        let mut floats: Vec<f64> = (0..length)
            .map(|index| match style {
                0 => wave(index),
                1 => (wave(index) as f32).into(),
                2 => (wave(index) as f32).to_string().parse().unwrap(),
                3 => (wave(index) * 100.0).round() / 100.0 + 0.0,
                4 => wave(rng.below(9) * lane_count),
                _ => wave(index).max(0.0).copysign(-1.0),
            })
            .collect();
        if length > 0 && rng.below(3) == 0 {
            let odd = [f64::NAN, -f64::NAN, f64::INFINITY, -0.0, 5e-324, 1e-40, 1e30, f64::MAX, 1e-30];
            floats[rng.below(length) as usize] = odd[rng.below(odd.len() as u64) as usize];
        }
        floats
    }

    #[test]
    fn any_column_of_any_width_comes_back_bit_for_bit() {
        let mut rng = Rng::new(0, "columns");
        for round in 0..300 {
            let (length, lane_count) = (rng.below(200), 1 + rng.below(6));
            let (degree, noise) = (rng.below(4) as u32, 1 << rng.below(64));
            let curve = |index: u64| {
                (index % lane_count)
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    .wrapping_add((index / lane_count).pow(degree))
            };
            let numbers: Vec<u64> =
                (0..length).map(|index| curve(index).wrapping_add(rng.below(noise))).collect();
            let effort = EFFORTS[round % 3];
            for lanes in [None, taking_turns(length, lane_count).as_deref()] {
                round_trip(&Vec::from_iter(numbers.iter().map(|&it| it as u8)), lanes, effort);
                round_trip(&Vec::from_iter(numbers.iter().map(|&it| it as u16)), lanes, effort);
                round_trip(&Vec::from_iter(numbers.iter().map(|&it| it as u32)), lanes, effort);
                round_trip(&numbers, lanes, effort);
            }
        }
    }

    #[test]
    fn floats_come_back_from_every_encoding_and_no_damage_to_one_panics() {
        let mut rng = Rng::new(0, "floats");
        let mut encodings = BTreeSet::new();
        for round in 0..400 {
            let (length, lane_count) =
                (if round % 100 == 2 { 7000 } else { rng.below(600) }, 1 + rng.below(4));
            let floats = floats(&mut rng, length, lane_count);
            let (lanes, effort) = (taking_turns(length, lane_count), EFFORTS[round % 3]);
            let singles = Vec::from_iter(floats.iter().map(|&it| (it as f32).to_bits()));
            encodings.extend(round_trip(&singles, lanes.as_deref(), effort).first().copied());
            let mut bytes =
                round_trip(&Vec::from_iter(floats.iter().map(|it| it.to_bits())), lanes.as_deref(), effort);
            encodings.extend(bytes.first().copied());
            assert!(
                effort != Effort::Least || bytes.first() < Some(&8),
                "a packet has only the encodings of format 1"
            );

            let read_from = |bytes: &[u8]| {
                read::<u64>(&mut Reader(bytes), &mut Budget::default(), floats.len(), lanes.as_deref())
            };
            for _ in 0..bytes.len().min(8) {
                assert!(read_from(&bytes[..rng.below(bytes.len() as u64) as usize]).is_err());
            }
            for _ in 0..bytes.len().min(8) {
                let place = rng.below(bytes.len().min(24) as u64) as usize;
                bytes[place] = rng.below(256) as u8;
                assert!(read_from(&bytes).map_or(true, |read| read.len() == floats.len()));
            }
        }
        assert!((CURVE..=SHORT_SINGLES).all(|encoding| encodings.contains(&encoding)), "{encodings:?}");
    }

    #[test]
    fn a_constant_takes_two_bytes_however_long_it_is() {
        assert_eq!(round_trip(&[9u64; 5000], None, Effort::Thorough), [0, 9]);
    }

    #[test]
    fn an_unknown_encoding_is_named() {
        let read = read::<u16>(&mut Reader(&[200]), &mut Budget::default(), 4, None);
        assert!(matches!(read, Err(crate::FormatError::Unsupported { .. })));
    }
}
