//! Reads a row of [`Columns`] into a Rust type, by the *stored* schema and by name, so that a later
//! build reads what an earlier one wrote.

mod access;

use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

use self::access::{Enum, ExactFields, ExactTuple, Fields, Items, Pairs, VariantAsMap};
use super::read::deeper;
use super::{Columns, Kind, ValueError};

type Read<T> = Result<T, ValueError>;

/// How closely a value must fit the type that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// It was written from a Rust value.
    Stored,
    /// It was typed by a person: names match in any letter case, and strings may spell numbers.
    Text,
}

impl Columns {
    /// A row as a Rust value.
    #[inline]
    pub fn decode<T: DeserializeOwned>(&mut self, row: usize, strictness: Strictness) -> Read<T> {
        self.decode_with(row, strictness, std::marker::PhantomData)
    }

    /// A row as whatever a seed makes of it.
    #[inline]
    pub fn decode_with<'de, S: DeserializeSeed<'de>>(
        &mut self,
        row: usize,
        strictness: Strictness,
        seed: S,
    ) -> Read<S::Value> {
        let result = self.read_row(row, |columns| {
            let shape = columns.take_shape(0)?;
            seed.deserialize(Reader { columns, shape, depth: 0, strictness })
        });
        if strictness == Strictness::Text { result.map_err(ValueError::for_text) } else { result }
    }

    /// Whether every value of the struct that starts at `shape` has exactly these fields.
    #[inline(always)]
    fn has_exactly(&mut self, shape: u32, fields: &'static [&'static str]) -> bool {
        let key = (fields.as_ptr().addr(), fields.len());
        self.readings.is_empty()
            && (self.shapes[shape as usize].matching_fields == key || self.compare_fields(shape, fields, key))
    }

    #[inline(never)]
    fn compare_fields(&mut self, shape: u32, fields: &[&str], key: (usize, usize)) -> bool {
        let mut link = &self.shapes[shape as usize];
        for name in fields {
            if link.only != Kind::Field || *link.name != **name {
                return false;
            }
            let value = &self.shapes[link.child as usize];
            let node = if value.kind == Kind::Alias { value.child } else { link.child };
            if self.shapes_of(node).any(|shape| self.kind_of(shape) == Kind::Absent) {
                return false;
            }
            link = &self.shapes[link.child as usize + 1];
        }
        let matches = link.only == Kind::End;
        if matches {
            self.shape_mut(shape).matching_fields = key;
        }
        matches
    }
}

/// Reads one value whose shape has been taken already.
struct Reader<'c> {
    columns: &'c mut Columns,
    shape: u32,
    /// Narrow, so that a reader is passed in two registers.
    depth: u16,
    strictness: Strictness,
}

impl<'c> Reader<'c> {
    #[inline(always)]
    fn kind(&self) -> Kind {
        self.columns.kind_of(self.shape)
    }

    #[inline(always)]
    fn at_shape(&mut self, shape: u32) -> Reader<'_> {
        Reader { columns: self.columns, shape, depth: self.depth, strictness: self.strictness }
    }

    #[inline(always)]
    fn at_node(&mut self, node: u32) -> Read<Reader<'_>> {
        let shape = self.columns.take_shape(node)?;
        Ok(self.at_shape(shape))
    }

    #[inline(always)]
    fn descend(self) -> Read<Self> {
        Ok(Self { depth: deeper(self.depth.into())? as u16, ..self })
    }

    #[inline(always)]
    fn into_payload(self) -> Read<Self> {
        let shape = self.columns.take_shape(self.columns.child_of(self.shape))?;
        Self { shape, ..self }.descend()
    }

    /// Lets a field that was an `Option` be read as its content.
    #[inline(always)]
    fn unwrapped(self) -> Read<Self> {
        if self.kind() == Kind::Some { self.into_payload() } else { Ok(self) }
    }

    fn is_text(&self) -> bool {
        self.strictness == Strictness::Text && self.kind() == Kind::Str
    }

    fn ignore(self) -> Read<()> {
        self.columns.shape_mut(self.shape).ignored = true;
        self.columns.skip_shape(self.shape, self.depth.into())
    }

    fn name_of(&self, shape: u32) -> &str {
        self.columns.name_of(shape)
    }

    /// Reads a number or bool that was stored as another kind.
    #[inline(never)]
    fn convert<'de, V: Visitor<'de>>(self, wanted: Kind, visitor: V) -> Read<V::Value> {
        let this = self.unwrapped()?;
        if !this.is_text() {
            return this.deserialize_any(visitor);
        }
        let text = this.columns.take_str(this.shape)?.trim();
        // Spreadsheets write whole numbers as "3.0", and people write flags in many ways.
        let whole =
            text.split_once('.').filter(|(_, rest)| rest.bytes().all(|b| b == b'0')).map_or(text, |p| p.0);
        let is_one_of = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        match wanted {
            Kind::Bool if is_one_of(["true", "yes", "on", "1"]) => visitor.visit_bool(true),
            Kind::Bool if is_one_of(["false", "no", "off", "0"]) => visitor.visit_bool(false),
            Kind::F32 if let Ok(number) = text.parse() => visitor.visit_f32(number),
            Kind::F64 if let Ok(number) = text.parse() => visitor.visit_f64(number),
            _ if let Ok(number) = whole.parse() => visitor.visit_u64(number),
            _ if let Ok(number) = whole.parse() => visitor.visit_i64(number),
            _ if let Ok(number) = whole.parse() => visitor.visit_u128(number),
            _ if let Ok(number) = whole.parse() => visitor.visit_i128(number),
            _ => visitor.visit_str(text),
        }
    }

    #[inline(always)]
    fn visit_list<'de, V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let (list, items) = self.columns.take_list(self.shape)?;
        let mut access = Items { reader: self.descend()?, list, items, next: 0 };
        let value = if list.kind == Kind::Map {
            visitor.visit_map(&mut access)
        } else {
            visitor.visit_seq(&mut access)
        }?;
        if access.next < items {
            access.ignore_rest()?;
        }
        Ok(value)
    }

    #[inline(never)]
    fn visit_fields<'de, V: Visitor<'de>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        let mut access = Fields { link: self.shape, reader: self.descend()?, known, pending: None };
        let value = visitor.visit_map(&mut access)?;
        while de::MapAccess::next_entry::<de::IgnoredAny, de::IgnoredAny>(&mut access)?.is_some() {}
        Ok(value)
    }
}

fn no_fields<'de, V: Visitor<'de>>(visitor: V) -> Read<V::Value> {
    visitor.visit_map(de::value::MapDeserializer::new(std::iter::empty::<((), ())>()))
}

macro_rules! numbers {
    ($($method:ident => $kind:ident, $visit:ident, $type:ty;)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            if self.kind() == Kind::$kind {
                visitor.$visit(<$type>::from_le_bytes(self.columns.take_number(self.shape)?))
            } else {
                self.convert(Kind::$kind, visitor)
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = ValueError;

    #[inline(never)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let (kind, shape) = (self.kind(), self.shape);
        match kind {
            Kind::Unused | Kind::Alias | Kind::Absent => Err(ValueError::malformed()),
            Kind::Unit => visitor.visit_unit(),
            Kind::None => visitor.visit_none(),
            Kind::Bool => visitor.visit_bool(self.columns.take_bits(shape)? != 0),
            Kind::U8 | Kind::U16 | Kind::U32 | Kind::U64 | Kind::Actor => {
                visitor.visit_u64(self.columns.take_bits(shape)?)
            }
            Kind::I8 | Kind::I16 | Kind::I32 | Kind::I64 => {
                visitor.visit_i64(kind.sign_extend(self.columns.take_bits(shape)?))
            }
            Kind::F32 => visitor.visit_f32(f32::from_le_bytes(self.columns.take_number(shape)?)),
            Kind::F64 => visitor.visit_f64(f64::from_le_bytes(self.columns.take_number(shape)?)),
            Kind::Char => visitor.visit_char(self.columns.take_char(shape)?),
            Kind::U128 => visitor.visit_u128(u128::from_le_bytes(self.columns.take_wide(shape)?)),
            Kind::I128 => visitor.visit_i128(i128::from_le_bytes(self.columns.take_wide(shape)?)),
            Kind::Str => visitor.visit_str(self.columns.take_str(shape)?),
            Kind::Bytes => visitor.visit_bytes(self.columns.take_bytes(shape)?),
            Kind::Some => visitor.visit_some(self.into_payload()?),
            Kind::Seq | Kind::Tuple | Kind::Map => self.visit_list(visitor),
            Kind::Field | Kind::End => self.visit_fields(&[], visitor),
            // Enums look as they do in JSON, which is what serde's buffered representations expect.
            Kind::Label => visitor.visit_str(self.name_of(shape)),
            Kind::Variant => visitor.visit_map(VariantAsMap { reader: Some(self), key_read: false }),
        }
    }

    numbers! {
        deserialize_u8 => U8, visit_u8, u8;
        deserialize_u16 => U16, visit_u16, u16;
        deserialize_u32 => U32, visit_u32, u32;
        deserialize_u64 => U64, visit_u64, u64;
        deserialize_i8 => I8, visit_i8, i8;
        deserialize_i16 => I16, visit_i16, i16;
        deserialize_i32 => I32, visit_i32, i32;
        deserialize_i64 => I64, visit_i64, i64;
        deserialize_f32 => F32, visit_f32, f32;
        deserialize_f64 => F64, visit_f64, f64;
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.kind() == Kind::Bool {
            visitor.visit_bool(self.columns.take_number(self.shape)? != [0])
        } else {
            self.convert(Kind::Bool, visitor)
        }
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.convert(Kind::U128, visitor)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.convert(Kind::I128, visitor)
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.kind() == Kind::Str {
            visitor.visit_str(self.columns.take_str(self.shape)?)
        } else {
            self.unwrapped()?.deserialize_any(visitor)
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let this = self.unwrapped()?;
        match this.kind() {
            // JSON has only lists of numbers.
            Kind::Seq | Kind::Tuple => visitor.visit_byte_buf(de::Deserialize::deserialize(this)?),
            _ => this.deserialize_any(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.kind() {
            Kind::None | Kind::Unit => visitor.visit_none(),
            Kind::Some => visitor.visit_some(self.into_payload()?),
            _ => visitor.visit_some(self.descend()?),
        }
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.kind() {
            Kind::Unit | Kind::None => {}
            _ => self.ignore()?,
        }
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Read<V::Value> {
        self.deserialize_unit(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.kind() {
            Kind::Seq | Kind::Tuple => self.visit_list(visitor),
            Kind::Bytes => {
                visitor.visit_seq(SeqDeserializer::new(self.columns.take_bytes(self.shape)?.iter().copied()))
            }
            _ => self.unwrapped()?.deserialize_any(visitor),
        }
    }

    #[inline(always)]
    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Read<V::Value> {
        let shape = &self.columns.shapes[self.shape as usize];
        if shape.kind == Kind::Tuple && shape.arity as usize == length {
            let first = shape.child;
            return visitor.visit_seq(ExactTuple { reader: self.descend()?, first, next: 0, length });
        }
        self.unwrapped()?.deserialize_any(visitor)
    }

    #[inline(always)]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let mut this = self.unwrapped()?;
        if this.kind() != Kind::Seq {
            return this.deserialize_any(visitor);
        }
        // JSON shows a map with compound keys as a list of pairs.
        let (list, left) = this.columns.take_list(this.shape)?;
        this = this.descend()?;
        visitor.visit_map(Pairs { reader: this, node: list.first_child, left, value_node: 0 })
    }

    #[inline(always)]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        if self.columns.has_exactly(self.shape, fields) {
            return visitor.visit_seq(ExactFields {
                link: self.shape,
                reader: self.descend()?,
                fields: fields.iter(),
            });
        }
        let this = self.unwrapped()?;
        match this.kind() {
            Kind::Field | Kind::End => this.visit_fields(fields, visitor),
            Kind::Unit => no_fields(visitor),
            _ => this.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        let reader = self.unwrapped()?;
        match reader.kind() {
            Kind::Label | Kind::Variant | Kind::Str | Kind::Field => {
                visitor.visit_enum(Enum { reader, variants })
            }
            _ => reader.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.ignore()?;
        visitor.visit_unit()
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}
