//! The one form that an imported value has, whatever format it came in.
//!
//! Invariant: it holds only what JSON can say, so that an export which is imported again is the same.

use std::sync::Arc;

use afteraction_core::Value;

pub(crate) type Fields = Vec<(Arc<str>, Value)>;

/// How JSON spells the floats that are not finite.
pub(crate) const NOT_FINITE: [&str; 3] = ["NaN", "inf", "-inf"];

/// One kind for both signs keeps a field in one column.
pub(crate) fn integer(number: i128) -> Value {
    let unsigned = || u64::try_from(number).map_or(Value::I128(number), Value::U64);
    i64::try_from(number).map_or_else(|_| unsigned(), Value::I64)
}

pub(crate) fn double(number: f64) -> Value {
    if number.is_finite() { Value::F64(number) } else { Value::Str(number.to_string()) }
}

#[cfg(any(feature = "mcap", feature = "parquet"))]
pub(crate) fn single(number: f32) -> Value {
    if number.is_finite() { Value::F32(number) } else { Value::Str(number.to_string()) }
}

/// A list of numbers, or Base64 for the likes of a picture, which has more bytes than a message may have items.
#[cfg(any(feature = "mcap", feature = "parquet"))]
pub(crate) fn bytes(bytes: &[u8]) -> Value {
    use base64::prelude::{BASE64_STANDARD, Engine};
    match bytes.len() {
        ..=1024 => Value::Seq(bytes.iter().map(|&byte| Value::I64(byte.into())).collect()),
        _ => Value::Str(BASE64_STANDARD.encode(bytes)),
    }
}

/// A number such as `-12.5` of up to 15 digits, in one pass. Those and their power of ten are exact as floats, so
/// the quotient is rounded correctly.
#[inline]
pub(crate) fn short_number(text: &[u8]) -> Option<Value> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let (sign, unsigned) = if let [b'-', rest @ ..] = text { (-1, rest) } else { (1, text) };
    if !unsigned.first()?.is_ascii_digit() || unsigned.len() > 16 {
        return None;
    }
    let mut digits = 0_i64;
    let mut decimals = None;
    for (index, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if decimals.is_none() => decimals = Some(unsigned.len() - 1 - index),
            _ => return None,
        }
    }
    Some(match decimals {
        None => Value::I64(sign * digits),
        Some(decimals) => Value::F64(sign as f64 * (digits as f64 / POWERS[decimals])),
    })
}

/// A number in plain spelling. A whole one is never rounded: past 128 bits it stays text.
pub(crate) fn number(text: &str) -> Option<Value> {
    if let Ok(small) = text.parse() {
        return Some(Value::I64(small));
    }
    let float = text.parse::<f64>().ok()?;
    if float.abs() < i64::MAX as f64
        || !text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit())
    {
        return Some(double(float));
    }
    let exact = text.parse().map(integer).or_else(|_| text.parse().map(Value::U128));
    Some(exact.unwrap_or_else(|_| Value::Str(text.to_owned())))
}

/// Sorted keys make the same log give the same file, however its objects were written.
///
/// Of two equal keys the last counts, as in JavaScript. Returns such a key.
pub(crate) fn sort_fields(fields: &mut Fields) -> Option<Arc<str>> {
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    let mut repeated = None;
    fields.dedup_by(|later, earlier| {
        let is_same = later.0 == earlier.0;
        if is_same {
            std::mem::swap(later, earlier);
            repeated = Some(later.0.clone());
        }
        is_same
    });
    repeated
}

pub(crate) fn object(mut fields: Fields) -> Value {
    sort_fields(&mut fields);
    Value::Struct(fields)
}

#[cfg(test)]
mod tests {
    use afteraction_core::Rng;
    use afteraction_core::value::is_identical;

    use super::*;

    #[test]
    fn a_short_number_has_the_bits_that_rust_reads() {
        let mut rng = Rng::new(1, "numbers");
        for _ in 0..20_000 {
            let length = 1 + rng.below(15) as u32;
            let mut text = rng.below(10_u64.pow(length)).to_string();
            text.insert(1 + rng.below(text.len() as u64) as usize, '.');
            for text in [format!("-{text}"), text.replace('.', ""), text] {
                assert!(
                    is_identical(&short_number(text.as_bytes()).unwrap(), &number(&text).unwrap()),
                    "{text}"
                );
            }
        }
    }
}
