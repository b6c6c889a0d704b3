//! Protobuf messages, by the descriptors that the file holds.

use std::sync::Arc;

use afteraction_core::Value;
use anyhow::{Context, Result, bail};
use prost_reflect::{DescriptorPool, DynamicMessage, Kind, MapKey, MessageDescriptor, ReflectMessage};

use crate::logged;

pub(super) fn descriptor(name: &str, files: &[u8]) -> Result<MessageDescriptor> {
    let pool = DescriptorPool::decode(files).context("its schema cannot be read")?;
    pool.get_message_by_name(name.trim_start_matches('.'))
        .with_context(|| format!("its schema lacks {name:?}"))
}

pub(super) fn decode(descriptor: &MessageDescriptor, bytes: &[u8]) -> Result<Value> {
    message(&DynamicMessage::decode(descriptor.clone(), bytes)?)
}

/// A zero is not sent, and is a field all the same. Only one that can be unset is a null.
fn message(decoded: &DynamicMessage) -> Result<Value> {
    if let Some(unknown) = decoded.unknown_fields().next() {
        bail!("it has a field number {} that its schema lacks", unknown.number());
    }
    let mut fields = logged::Fields::new();
    for field in decoded.descriptor().fields() {
        let is_unset = field.supports_presence() && !decoded.has_field(&field);
        let value = if is_unset { Value::None } else { convert(&decoded.get_field(&field), &field.kind())? };
        fields.push((field.name().into(), value));
    }
    for (extension, value) in decoded.extensions() {
        fields.push((extension.full_name().into(), convert(value, &extension.kind())?));
    }
    Ok(logged::object(fields))
}

fn key_text(key: &MapKey) -> Arc<str> {
    match key {
        MapKey::Bool(key) => key.to_string().into(),
        MapKey::I32(key) => key.to_string().into(),
        MapKey::I64(key) => key.to_string().into(),
        MapKey::U32(key) => key.to_string().into(),
        MapKey::U64(key) => key.to_string().into(),
        MapKey::String(key) => key.as_str().into(),
    }
}

fn convert(value: &prost_reflect::Value, kind: &Kind) -> Result<Value> {
    use prost_reflect::Value as Decoded;
    Ok(match *value {
        Decoded::Bool(flag) => Value::Bool(flag),
        Decoded::I32(number) => Value::I64(number.into()),
        Decoded::I64(number) => Value::I64(number),
        Decoded::U32(number) => Value::I64(number.into()),
        Decoded::U64(number) => logged::integer(number.into()),
        Decoded::F32(number) => logged::single(number),
        Decoded::F64(number) => logged::double(number),
        Decoded::String(ref text) => Value::Str(text.clone()),
        Decoded::Bytes(ref bytes) => logged::bytes(bytes),
        Decoded::EnumNumber(number) => match kind.as_enum().and_then(|names| names.get_value(number)) {
            Some(named) => Value::Str(named.name().to_owned()),
            None => Value::I64(number.into()),
        },
        Decoded::Message(ref inner) => message(inner)?,
        Decoded::List(ref items) => {
            Value::Seq(items.iter().map(|item| convert(item, kind)).collect::<Result<_>>()?)
        }
        Decoded::Map(ref entries) => {
            let kind = kind.as_message().context("a map has no entry type")?.map_entry_value_field().kind();
            let entries = entries.iter().map(|(key, value)| Ok((key_text(key), convert(value, &kind)?)));
            logged::object(entries.collect::<Result<_>>()?)
        }
    })
}
