//! Hands the items of a stored list, map, struct or enum to a serde visitor.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::{Read, Reader, Strictness, no_fields};
use crate::value::sink::List;
use crate::value::{Columns, Kind, ValueError};

/// Reads a field or variant name, in the spelling that the type uses if a person typed it.
#[inline]
fn read_name<'de, S: DeserializeSeed<'de>>(
    seed: S,
    name: &str,
    known: &'static [&'static str],
    strictness: Strictness,
) -> Read<S::Value> {
    let mut name = name;
    if strictness == Strictness::Text && !known.contains(&name) {
        let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
        name = known.iter().find(|known| letters(known) == letters(name)).map_or(name, |known| known);
    }
    seed.deserialize(StrDeserializer::new(name))
}

pub(super) struct Items<'c> {
    pub reader: Reader<'c>,
    pub list: List,
    pub items: usize,
    pub next: usize,
}

impl Items<'_> {
    #[inline(always)]
    fn read<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        if self.next == self.items {
            return Ok(None);
        }
        let item = self.next;
        self.next += 1;
        let index = if self.list.kind == Kind::Map { item / 2 } else { item };
        seed.deserialize(self.reader.at_node(self.list.node_of(item))?).map(Some).map_err(|e| e.inside(index))
    }

    #[cold]
    pub fn ignore_rest(&mut self) -> Read<()> {
        (self.next..self.items).try_for_each(|item| self.reader.at_node(self.list.node_of(item))?.ignore())
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = ValueError;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.read(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items - self.next)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.read(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        self.read(seed)?.ok_or_else(ValueError::malformed)
    }
}

/// A tuple of the very length that the type asks for.
pub(super) struct ExactTuple<'c> {
    pub reader: Reader<'c>,
    pub first: u32,
    pub next: usize,
    pub length: usize,
}

impl<'de> de::SeqAccess<'de> for ExactTuple<'_> {
    type Error = ValueError;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        if self.next == self.length {
            return Ok(None);
        }
        let index = self.next;
        self.next += 1;
        seed.deserialize(self.reader.at_node(self.first + index as u32)?)
            .map(Some)
            .map_err(|e| e.inside(index))
    }

    #[inline(always)]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Read<Option<T>> {
        self.next_element_seed(std::marker::PhantomData)
    }
}

/// A struct with the very fields that the type asks for, read without comparing names.
pub(super) struct ExactFields<'c> {
    pub reader: Reader<'c>,
    pub link: u32,
    pub fields: std::slice::Iter<'static, &'static str>,
}

impl<'de> de::SeqAccess<'de> for ExactFields<'_> {
    type Error = ValueError;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(name) = self.fields.next() else { return Ok(None) };
        let value = self.reader.columns.child_of(self.link);
        self.link = value + 1;
        seed.deserialize(self.reader.at_node(value)?).map(Some).map_err(|error| error.inside(name))
    }

    #[inline(always)]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Read<Option<T>> {
        self.next_element_seed(std::marker::PhantomData)
    }
}

pub(super) struct Fields<'c> {
    pub reader: Reader<'c>,
    pub link: u32,
    pub known: &'static [&'static str],
    /// The shapes of the field whose key has been read, and of its value.
    pub pending: Option<(u32, u32)>,
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.pending = self.reader.columns.take_field(&mut self.link, self.reader.depth.into())?;
        let Some((field, _)) = self.pending else { return Ok(None) };
        self.reader.columns.shape_mut(field).known_names = self.known;
        let (name, strictness) = (self.reader.name_of(field), self.reader.strictness);
        if strictness == Strictness::Text && self.known.is_empty() {
            // The key of a JSON object, which may spell a number or a variant.
            let mut key = Columns::of(name)?;
            return seed.deserialize(Reader { columns: &mut key, shape: 0, depth: 0, strictness }).map(Some);
        }
        read_name(seed, name, self.known, strictness).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        let (field, value) = self.pending.take().ok_or_else(ValueError::malformed)?;
        let value = seed.deserialize(self.reader.at_shape(value));
        let value = value.map_err(|error| error.inside(self.reader.name_of(field)))?;
        self.link = self.reader.columns.take_link_after(field)?;
        Ok(value)
    }
}

/// A list of `[key, value]` tuples, read as a map.
pub(super) struct Pairs<'c> {
    pub reader: Reader<'c>,
    pub node: u32,
    pub left: usize,
    pub value_node: u32,
}

impl<'de> de::MapAccess<'de> for Pairs<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        let columns = &mut *self.reader.columns;
        let shape = columns.take_shape(self.node)?;
        let is_list = matches!(columns.kind_of(shape), Kind::Seq | Kind::Tuple);
        let Some((pair, 2)) = is_list.then(|| columns.take_list(shape)).transpose()? else {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &"a map"));
        };
        self.value_node = pair.node_of(1);
        seed.deserialize(self.reader.at_node(pair.node_of(0))?).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(self.reader.at_node(self.value_node)?)
    }
}

pub(super) struct VariantAsMap<'c> {
    pub reader: Option<Reader<'c>>,
    pub key_read: bool,
}

impl<'de> de::MapAccess<'de> for VariantAsMap<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        match &self.reader {
            Some(reader) if !std::mem::replace(&mut self.key_read, true) => {
                seed.deserialize(StrDeserializer::new(reader.name_of(reader.shape))).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(self.reader.take().ok_or_else(ValueError::malformed)?.into_payload()?)
    }
}

/// A stored variant, or its JSON form: a string, or an object with one key.
pub(super) struct Enum<'c> {
    pub reader: Reader<'c>,
    pub variants: &'static [&'static str],
}

impl<'de> de::EnumAccess<'de> for Enum<'_> {
    type Error = ValueError;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        let (shape, strictness) = (self.reader.shape, self.reader.strictness);
        self.reader.columns.shape_mut(shape).known_names = self.variants;
        let name = match self.reader.kind() {
            Kind::Str => self.reader.columns.take_str(shape)?,
            _ => self.reader.name_of(shape),
        };
        Ok((read_name(seed, name, self.variants, strictness)?, self))
    }
}

impl Enum<'_> {
    #[inline]
    fn read_payload<T>(mut self, read: impl FnOnce(Option<Reader<'_>>) -> Read<T>) -> Read<T> {
        let (kind, shape) = (self.reader.kind(), self.reader.shape);
        if matches!(kind, Kind::Label | Kind::Str) {
            return read(None);
        }
        let value = read(Some(self.reader.at_shape(shape).into_payload()?));
        let value = value.map_err(|error| error.inside(self.reader.name_of(shape)))?;
        if kind == Kind::Field {
            let link = self.reader.columns.take_link_after(shape)?;
            if self.reader.columns.kind_of(link) != Kind::End {
                return Err(de::Error::invalid_type(de::Unexpected::Map, &"one variant of an enum"));
            }
        }
        Ok(value)
    }
}

impl<'de> de::VariantAccess<'de> for Enum<'_> {
    type Error = ValueError;

    #[inline]
    fn unit_variant(self) -> Read<()> {
        self.read_payload(|payload| payload.map_or(Ok(()), Reader::ignore))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        self.read_payload(|payload| match payload {
            Some(payload) => seed.deserialize(payload),
            None => seed.deserialize(().into_deserializer()),
        })
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Read<V::Value> {
        self.read_payload(|payload| match payload {
            Some(payload) => payload.deserialize_tuple(length, visitor),
            None => visitor.visit_unit(),
        })
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Read<V::Value> {
        self.read_payload(|payload| match payload {
            Some(payload) => payload.deserialize_struct("", fields, visitor),
            None => no_fields(visitor),
        })
    }
}
