//! ROS 2 messages in CDR, by the definitions that the file holds.

use std::collections::HashMap;
use std::sync::Arc;

use afteraction_core::Value;
use afteraction_core::limits::MAX_MESSAGE_TEXT_BYTES;
use anyhow::{Context, Result, bail, ensure};
use mcapdecode_core::Value as Decoded;
use mcapdecode_ros2_common::{ResolvedSchema, ResolvedType, decode_cdr_to_value};

use crate::logged;

const MAX_NESTING: usize = 64;
/// The byte that ROS sends for a message without fields.
const PADDING: &str = "structure_needs_at_least_one_member";

pub(super) struct Schema(ResolvedSchema);

/// The fields that ROS puts around the request or response in a service's event.
const EVENT: &str = "Info info\nRequest[<=1] request\nResponse[<=1] response";
const EVENT_INFO: &str =
    "uint8 event_type\nbuiltin_interfaces/Time stamp\nchar[16] client_gid\nint64 sequence_number";

/// A definition as the parser takes it. A bag stores nothing for an empty message, and the service's own text for its events.
fn definition(kind: &str, name: &str, text: &str) -> String {
    let (own, dependencies) = text.split_at(text.find("\n===").unwrap_or(text.len()));
    let package = name.split('/').next().unwrap_or_default();
    let section = |name: &str, body: &str| format!("\n===\nMSG: {package}/srv/{name}\n{body}");
    match own.split_once("---").filter(|_| name.ends_with("_Event")) {
        _ if kind != "ros2msg" => text.to_owned(),
        Some((request, response)) => {
            let parts =
                [section("Info", EVENT_INFO), section("Request", request), section("Response", response)];
            format!("{EVENT}{}{dependencies}", parts.concat())
        }
        None => format!("#\n{text}"),
    }
}

impl Schema {
    pub fn new(kind: &str, name: &str, text: &[u8]) -> Result<Self> {
        let resolve = if kind == "ros2idl" {
            mcapdecode_ros2idl::resolve_schema
        } else {
            mcapdecode_ros2msg::resolve_schema
        };
        let schema = Self(
            resolve(name, &definition(kind, name, str::from_utf8(text)?))
                .context("its definition cannot be read")?,
        );
        schema.nesting(&schema.0.root, 0, &mut HashMap::new())?;
        Ok(schema)
    }

    /// The decoder trusts a definition, so one that holds itself or a vast array is refused here.
    fn nesting<'s>(
        &'s self,
        name: &'s [String],
        depth: usize,
        known: &mut HashMap<&'s [String], usize>,
    ) -> Result<usize> {
        let below = known.get(name).copied();
        ensure!(
            depth + below.unwrap_or(0) < MAX_NESTING,
            "its definition is nested more than {MAX_NESTING} levels deep"
        );
        if let Some(below) = below {
            return Ok(below);
        }
        let mut deepest = 0;
        for field in self.0.structs.get(name).into_iter().flat_map(|definition| &definition.fields) {
            ensure!(
                field.fixed_len <= Some(MAX_MESSAGE_TEXT_BYTES),
                "its array {:?} is too long",
                field.name
            );
            if let ResolvedType::Struct(inner) = item_type(&field.ty) {
                deepest = deepest.max(1 + self.nesting(inner, depth + 1, known)?);
            }
        }
        known.insert(name, deepest);
        Ok(deepest)
    }

    pub fn decode(&self, bytes: &[u8]) -> Result<Value> {
        self.convert(&decode_cdr_to_value(&self.0, bytes)?, &ResolvedType::Struct(self.0.root.clone()))
    }

    /// The decoder gives a struct's fields by position.
    fn convert(&self, value: &Decoded, type_: &ResolvedType) -> Result<Value> {
        Ok(match (value, item_type(type_)) {
            (&Decoded::Bool(flag), _) => Value::Bool(flag),
            (&Decoded::I8(number), _) => Value::I64(number.into()),
            (&Decoded::I16(number), _) => Value::I64(number.into()),
            (&Decoded::I32(number), _) => Value::I64(number.into()),
            (&Decoded::I64(number), _) => Value::I64(number),
            (&Decoded::U8(number), _) => Value::I64(number.into()),
            (&Decoded::U16(number), _) => Value::I64(number.into()),
            (&Decoded::U32(number), _) => Value::I64(number.into()),
            (&Decoded::U64(number), _) => logged::integer(number.into()),
            (&Decoded::F32(number), _) => logged::single(number),
            (&Decoded::F64(number), _) => logged::double(number),
            (Decoded::String(text), _) => Value::Str(text.to_string()),
            (Decoded::Bytes(bytes) | Decoded::Uint8List(bytes), _) => logged::bytes(bytes),
            (Decoded::List(items) | Decoded::Array(items), _) => {
                Value::Seq(items.iter().map(|item| self.convert(item, type_)).collect::<Result<_>>()?)
            }
            (Decoded::Struct(values), ResolvedType::Struct(name)) => {
                let fields =
                    self.0.structs[name].fields.iter().zip(values).filter(|(field, _)| field.name != PADDING);
                let field = fields
                    .map(|(field, value)| Ok((Arc::from(&*field.name), self.convert(value, &field.ty)?)));
                logged::object(field.collect::<Result<_>>()?)
            }
            _ => bail!("it does not fit its definition"),
        })
    }
}

fn item_type(type_: &ResolvedType) -> &ResolvedType {
    match type_ {
        ResolvedType::Sequence { elem, .. } => item_type(elem),
        other => other,
    }
}
