//! Doubles that stand for less: decimals of a few places, singles, or singles that have been printed and parsed.
//!
//! Invariant: a form is used only if every number comes back from it with the same bits.

use super::{Column, DECIMALS, SHORT_SINGLES, SINGLES, read_words};
use crate::error::{FormatError, Result};
use crate::lanes::Lanes;
use crate::wire::{Payload, Reader};
use crate::word::Word;

/// Each of these is exact.
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
    1e19, 1e20, 1e21, 1e22,
];
/// Adding and then subtracting this rounds a smaller number to a whole one, without a call.
const ROUNDER: f64 = (1u64 << 52) as f64;

pub(super) enum Narrowed {
    Decimals { places: u8, least: i64, above_least: Vec<u64> },
    Singles { encoding: u8, bits: Vec<u32> },
}

/// Half goes to even.
fn rounded(number: f64) -> f64 {
    if number.abs() < ROUNDER { (number.abs() + ROUNDER - ROUNDER).copysign(number) } else { number }
}

/// The decimal with the fewest places that is nearest to a single, as a double.
fn short_decimal(single: f32) -> f64 {
    let exact = f64::from(single);
    let mut decimals = POWERS_OF_TEN.iter().map(|power| rounded(exact * power) / power);
    decimals.find(|&decimal| decimal as f32 == single).unwrap_or(exact)
}

fn from_decimal(digits: i64, places: u8) -> f64 {
    digits as f64 / POWERS_OF_TEN[usize::from(places)]
}

fn as_decimal(number: f64, places: u8) -> Option<i64> {
    let digits = rounded(number * POWERS_OF_TEN[usize::from(places)]);
    (digits.abs() < ROUNDER && from_decimal(digits as i64, places).to_bits() == number.to_bits())
        .then_some(digits as i64)
}

impl Narrowed {
    pub fn decimals(numbers: &[f64]) -> Option<Self> {
        let mut places = 0;
        for &number in numbers {
            places =
                (places..POWERS_OF_TEN.len() as u8).find(|&places| as_decimal(number, places).is_some())?;
        }
        let digits: Vec<i64> =
            numbers.iter().map(|&number| as_decimal(number, places)).collect::<Option<_>>()?;
        let least = digits.iter().copied().min()?;
        Some(Self::Decimals {
            places,
            least,
            above_least: digits.iter().map(|it| it.abs_diff(least)).collect(),
        })
    }

    pub fn singles(numbers: &[f64]) -> Option<Self> {
        let narrowed = |encoding: u8, widen: fn(f32) -> f64| {
            // Processors disagree on what becomes of a NaN, and of the tiniest numbers.
            let fits = |number: f64| {
                let single = number as f32;
                (single.is_normal() || single == 0.0) && widen(single).to_bits() == number.to_bits()
            };
            let bits = numbers.iter().map(|&number| fits(number).then(|| (number as f32).to_bits()));
            Some(Self::Singles { encoding, bits: bits.collect::<Option<_>>()? })
        };
        narrowed(SINGLES, f64::from).or_else(|| narrowed(SHORT_SINGLES, short_decimal))
    }

    pub fn write(&self, out: &mut Payload, lanes: Option<&Lanes>) {
        match self {
            Self::Decimals { places, least, above_least } => {
                out.bytes.extend([DECIMALS, *places]);
                out.varint((*least as u64).zigzag());
                Column { values: above_least, lanes, is_float: false }.write(out);
            }
            Self::Singles { encoding, bits } => {
                out.byte(*encoding);
                Column { values: bits, lanes, is_float: true }.write(out);
            }
        }
    }
}

pub(super) fn read(input: &mut Reader<'_>, count: usize, lanes: Option<&Lanes>) -> Result<Vec<f64>> {
    let encoding = input.byte()?;
    if encoding != DECIMALS {
        let widen = if encoding == SINGLES { f64::from } else { short_decimal };
        return Ok(read_words(input, count, lanes)?.into_iter().map(f32::from_bits).map(widen).collect());
    }
    let places = Some(input.byte()?).filter(|&places| usize::from(places) < POWERS_OF_TEN.len());
    let places = places.ok_or(FormatError::Malformed("a decimal has too many places"))?;
    let least = input.varint()?.unzigzag();
    let digits =
        read_words::<u64>(input, count, lanes)?.into_iter().map(|above| least.wrapping_add(above) as i64);
    Ok(digits.map(|digits| from_decimal(digits, places)).collect())
}

#[cfg(test)]
mod tests {
    use super::short_decimal;

    #[test]
    fn a_single_gets_the_double_that_its_printed_form_is_parsed_as() {
        for double in [57.292168, -0.6929134, 85.6, 1.1920929e-7, 16_777_216.0, -0.0_f64] {
            assert_eq!(short_decimal(double as f32).to_bits(), double.to_bits());
        }
    }
}
