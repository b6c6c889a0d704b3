//! JSON to and from a [`Value`], keeping the order of keys and 64-bit integers exact.

use std::fmt;

use afteraction_core::Value;
use afteraction_core::text::is_active;
use afteraction_core::value::ValueTools;
use anyhow::{Context, anyhow};
use serde::Serialize;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::numbers::Spelling;

/// Reads a document, also one with a bare `NaN` or `Infinity`.
pub fn parse(text: &str) -> serde_json::Result<Value> {
    let strictly = |text: &str| serde_json::from_str::<Json>(text).map(|json| json.0);
    strictly(text).or_else(|error| strictly(&quote_non_finite(text)).map_err(|_| error))
}

/// Python and others write these bare, which is not JSON. They become what `cat` would print.
fn quote_non_finite(text: &str) -> String {
    let mut is_in_string = false;
    let mut quoted = String::new();
    for piece in text.split_inclusive('"') {
        let bare = || {
            piece.replace("NaN", "\"NaN\"").replace("-Infinity", "\"-inf\"").replace("Infinity", "\"inf\"")
        };
        quoted += &if is_in_string { piece.to_owned() } else { bare() };
        is_in_string ^= piece.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count() % 2 == 0;
    }
    quoted
}

/// One line of JSON Lines. The error leaves out serde_json's own line number, which is always 1.
pub(crate) fn parse_line(text: &str) -> anyhow::Result<Value> {
    parse(text).map_err(|error| {
        let text = error.to_string();
        let problem = text.split(" at line ").next().unwrap_or(&text);
        anyhow!("{problem} at column {}; put one JSON object on each line", error.column())
    })
}

/// The tick of a line in a script or log.
pub(crate) fn tick(value: &Value) -> anyhow::Result<u64> {
    let spelled = value.as_str().map(|text| Spelling::of_whole_numbers().plain(text.trim())).transpose()?;
    let plain = spelled.flatten().map(Value::Str);
    whole_number(plain.as_ref().unwrap_or(value)).filter(|&tick| tick < 1 << 62).with_context(|| {
        format!("the tick {} is not a whole number from 0 up; write it like 120", value.brief())
    })
}

/// Takes a key out of an object, in any letter case. A null counts as missing.
pub(crate) fn take(object: &mut Value, key: &str) -> Option<Value> {
    let Value::Struct(fields) = object else { return None };
    let index = fields.iter().position(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
    Some(fields.remove(index).1).filter(|value| *value != Value::None)
}

/// A whole number that is not negative, however it is written: `3`, `3.0` or `"3"`.
pub(crate) fn whole_number(value: &Value) -> Option<u64> {
    let float = || value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let integer = value.as_integer().or_else(|| value.as_str()?.trim().parse().ok());
    integer
        .or_else(|| float().filter(|float| float.fract() == 0.0).map(|float| float as i128))?
        .try_into()
        .ok()
}

struct Json(Value);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor).map(Json)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    /// One kind for both signs keeps a field in one column.
    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.try_into().map_or(Value::U64(value), Value::I64))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::I64(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::F64(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Str(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element::<Json>().transpose())
            .map(|item| Ok(item?.0))
            .collect::<Result<_, _>>()
            .map(Value::Seq)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry::<String, Json>().transpose());
        entries
            .map(|entry| entry.map(|(key, value)| (key.into(), value.0)))
            .collect::<Result<_, _>>()
            .map(Value::Struct)
    }
}

/// A value for a JSON document. Going through text keeps an `f32` as short as it prints.
pub fn document(value: Option<&Value>) -> serde_json::Value {
    serde_json::to_string(&value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// One line of JSON. It escapes the control characters that JSON allows raw, but that a terminal would act on.
pub fn line(document: &impl Serialize) -> serde_json::Result<String> {
    let line = serde_json::to_string(document)?;
    if line.bytes().all(|byte| byte < 0x7f) {
        return Ok(line);
    }
    Ok(line
        .chars()
        .map(|c| if is_active(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() })
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_nan_is_read_and_one_within_text_is_left_alone() {
        let texts = ["NaN", "-inf", "a \" NaN"].map(|text| Value::Str(text.to_owned()));
        assert_eq!(parse(r#"[NaN, -Infinity, "a \" NaN"]"#).unwrap(), Value::Seq(texts.to_vec()));
    }

    #[test]
    fn a_tick_may_be_spelt_as_a_float_or_as_text_but_must_be_whole() {
        let ticks = ["3", "3.0", "\" 3\"", "3.5", "-1"].map(|text| tick(&parse(text).unwrap()).ok());
        assert_eq!(ticks, [Some(3), Some(3), Some(3), None, None]);
    }
}
