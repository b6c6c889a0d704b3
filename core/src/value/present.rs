//! Shows a [`Value`] to people, and to scripts as JSON.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};

use super::Value;

impl Value {
    /// How it reads as the key of a map, in a path or in JSON.
    #[doc(hidden)]
    pub fn as_key(&self) -> Cow<'_, str> {
        match self {
            Self::Actor(id) => id.to_string().into(),
            Self::Char(c) => c.to_string().into(),
            _ => self.as_str().map_or_else(|| self.to_string().into(), Cow::Borrowed),
        }
    }

    #[doc(hidden)]
    pub fn is_simple_key(&self) -> bool {
        use Value::{Actor, Bool, Char, I64, I128, Str, U64, U128, Variant};
        matches!(
            self,
            Bool(_) | U64(_) | I64(_) | U128(_) | I128(_) | Char(_) | Str(_) | Actor(_) | Variant(_, None)
        )
    }
}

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

impl Value {
    /// As it displays, cut to fit in a line of a report.
    #[doc(hidden)]
    pub fn brief(&self) -> String {
        const LONGEST: usize = 160;
        let mut start = Start { text: String::new(), room: LONGEST };
        match fmt::write(&mut start, format_args!("{self}")) {
            Ok(()) => start.text,
            Err(_) => start.text + "...",
        }
    }
}

/// Fails once it is full, so that the rest of a large value is never formatted.
struct Start {
    text: String,
    room: usize,
}

impl fmt::Write for Start {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        for c in piece.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(c);
        }
        Ok(())
    }
}
