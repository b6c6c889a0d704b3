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

/// A number in plain spelling. A whole one is never rounded: past 128 bits it stays text.
#[inline]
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
