//! Shows a [`Value`] to people, and to scripts as JSON.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Value, ValueTools};

fn not_finite(value: f64) -> &'static str {
    match value {
        f64::INFINITY => "inf",
        f64::NEG_INFINITY => "-inf",
        _ => "NaN",
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unit | Self::None => out.serialize_none(),
            Self::Some(inner) => inner.serialize(out),
            Self::Bool(v) => v.serialize(out),
            Self::U64(v) => v.serialize(out),
            Self::I64(v) => v.serialize(out),
            Self::U128(v) => v.serialize(out),
            Self::I128(v) => v.serialize(out),
            Self::F32(v) if v.is_finite() => v.serialize(out),
            Self::F64(v) if v.is_finite() => v.serialize(out),
            Self::F32(v) => not_finite((*v).into()).serialize(out),
            Self::F64(v) => not_finite(*v).serialize(out),
            Self::Char(v) => v.serialize(out),
            Self::Str(v) => v.serialize(out),
            Self::Bytes(v) => v.serialize(out),
            Self::Actor(id) => out.collect_str(id),
            Self::Seq(items) | Self::Tuple(items) => items.serialize(out),
            Self::Map(entries) if entries.iter().all(|(key, _)| key.is_simple_key()) => {
                out.collect_map(entries.iter().map(|(key, value)| (key.as_key(), value)))
            }
            Self::Map(entries) => entries.serialize(out),
            Self::Struct(fields) => out.collect_map(fields.iter().map(|(name, value)| (&**name, value))),
            Self::Variant(name, None) => out.serialize_str(name),
            Self::Variant(name, Some(payload)) => out.collect_map([(&**name, payload)]),
        }
    }
}

/// One line, with control characters escaped so that it is safe for a terminal.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use crate::text::printable;
        fn list<T>(
            f: &mut fmt::Formatter<'_>,
            [open, close]: [&str; 2],
            items: &[T],
            show: impl Fn(&mut fmt::Formatter<'_>, &T) -> fmt::Result,
        ) -> fmt::Result {
            f.write_str(open)?;
            for (index, item) in items.iter().enumerate() {
                f.write_str(if index == 0 { "" } else { ", " })?;
                show(f, item)?;
            }
            f.write_str(close)
        }
        match self {
            Self::Unit => f.write_str("()"),
            Self::None => f.write_str("none"),
            Self::Some(inner) if *inner.unwrapped() == Self::None => write!(f, "some({inner})"),
            Self::Some(inner) => write!(f, "{inner}"),
            Self::Bool(v) => write!(f, "{v}"),
            Self::U64(v) => write!(f, "{v}"),
            Self::I64(v) => write!(f, "{v}"),
            Self::U128(v) => write!(f, "{v}"),
            Self::I128(v) => write!(f, "{v}"),
            Self::F32(v) => write!(f, "{v:?}"),
            Self::F64(v) => write!(f, "{v:?}"),
            Self::Char(v) => write!(f, "{v:?}"),
            Self::Str(v) => write!(f, "{v:?}"),
            Self::Bytes(v) => write!(f, "{v:?}"),
            Self::Actor(id) => write!(f, "{id}"),
            Self::Seq(items) | Self::Tuple(items) => {
                list(f, ["[", "]"], items, |f, item| write!(f, "{item}"))
            }
            Self::Map(entries) => list(f, ["{", "}"], entries, |f, (key, value)| write!(f, "{key}: {value}")),
            Self::Struct(fields) => {
                list(f, ["{", "}"], fields, |f, (name, value)| write!(f, "{}: {value}", printable(name)))
            }
            Self::Variant(name, None) => f.write_str(&printable(name)),
            Self::Variant(name, Some(payload)) => write!(f, "{}({payload})", printable(name)),
        }
    }
}
