//! JSON to and from a [`Value`], keeping the order of keys and 64-bit integers exact.

mod parser;

use afteraction_core::Value;
use afteraction_core::text::is_active;
use afteraction_core::value::ValueTools;
use anyhow::{Context, anyhow};
pub(crate) use parser::{JsonError, Parser};
use serde::{Deserialize, Serialize};

use crate::numbers::Spelling;

/// Reads a document, also one with a bare `NaN` or `Infinity`.
pub fn parse(text: &str) -> Option<Value> {
    Parser::default().whole(text).ok()
}

/// One line of JSON Lines.
pub(crate) fn parse_line(text: &str) -> anyhow::Result<Value> {
    let value = Parser::default().whole(text);
    value.map_err(|error| anyhow!("{error} at column {}; put one JSON object on each line", error.at() + 1))
}

/// The tick of a line in a script.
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

/// A value for a JSON document. Going through text keeps an `f32` as short as it prints.
pub fn document(value: Option<&Value>) -> serde_json::Value {
    let text = serde_json::to_string(&value).expect("a value has only text for keys");
    let mut reader = serde_json::Deserializer::from_str(&text);
    // A value's nesting has a limit of its own, which is above the reader's.
    reader.disable_recursion_limit();
    serde_json::Value::deserialize(&mut reader).expect("it has just been written")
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
