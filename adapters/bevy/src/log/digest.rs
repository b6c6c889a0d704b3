//! The hash of a logged value, which is worked out for every change in every frame.
//!
//! Invariant: like the state's hash, it depends on neither the order of fields, the width of numbers nor the bits
//! of a NaN, and it never changes, since recordings store it. It takes one multiplication for each number, which
//! is several times quicker.

use afteraction::bus::ValueError;
use serde::ser::{self, Serialize, Serializer};

/// A hash, and about how many words went into it.
#[derive(Clone, Copy)]
pub(super) struct Digest(pub u64, pub u32);

#[inline]
pub(super) fn digest<T: Serialize + ?Sized>(value: &T) -> Result<Digest, ValueError> {
    let mut digest = Digest(0, 0);
    value.serialize(&mut digest).map(|()| digest)
}

#[inline(always)]
pub(super) fn mix(state: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn mix_bytes(state: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let state = words.iter().fold(state, |state, word| mix(state, u64::from_le_bytes(*word)));
    mix(state, rest.iter().fold(rest.len() as u64, |word, &byte| word << 8 | u64::from(byte)))
}

/// A list ends with its length, and a struct with the sum of its fields.
pub(super) struct Compound<'a> {
    digest: &'a mut Digest,
    end: u64,
}

type Done = Result<(), ValueError>;
type Name = &'static str;

macro_rules! leaves {
    ($($method:ident($($argument:tt: $type:ty),*) => |$state:ident| $next:expr $(, $bytes:expr)?;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Done {
            let $state = self.0;
            self.0 = $next;
            self.1 = self.1.wrapping_add(1 $(+ ($bytes / 8) as u32)?);
            Ok(())
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($argument:tt: $type:ty),*) -> $state:ident $(after $variant:ident)?;)*) => {$(
        type $state = Compound<'a>;

        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Result<Compound<'a>, ValueError> {
            $(self.0 = mix_bytes(self.0, $variant.as_bytes());)?
            Ok(Compound { digest: self, end: 0 })
        }
    )*};
}

impl<'a> Serializer for &'a mut Digest {
    type Ok = ();
    type Error = ValueError;

    leaves! {
        serialize_bool(value: bool) => |state| mix(state, value.into());
        serialize_i8(value: i8) => |state| mix(state, value as u64);
        serialize_i16(value: i16) => |state| mix(state, value as u64);
        serialize_i32(value: i32) => |state| mix(state, value as u64);
        serialize_i64(value: i64) => |state| mix(state, value as u64);
        serialize_i128(value: i128) => |state| mix_bytes(state, &value.to_le_bytes());
        serialize_u8(value: u8) => |state| mix(state, value.into());
        serialize_u16(value: u16) => |state| mix(state, value.into());
        serialize_u32(value: u32) => |state| mix(state, value.into());
        serialize_u64(value: u64) => |state| mix(state, value);
        serialize_u128(value: u128) => |state| mix_bytes(state, &value.to_le_bytes());
        serialize_f32(value: f32) => |state| mix(state, if value.is_nan() { u64::MAX } else { f64::from(value).to_bits() });
        serialize_f64(value: f64) => |state| mix(state, if value.is_nan() { u64::MAX } else { value.to_bits() });
        serialize_char(value: char) => |state| mix(state, value.into());
        serialize_str(value: &str) => |state| mix_bytes(state, value.as_bytes()), value.len();
        serialize_bytes(value: &[u8]) => |state| mix_bytes(state, value), value.len();
        serialize_none() => |state| mix(state, 0);
        serialize_unit() => |state| mix(state, 0);
        serialize_unit_struct(_: Name) => |state| mix(state, 0);
        serialize_unit_variant(_: Name, _: u32, variant: Name) => |state| mix_bytes(state, variant.as_bytes());
    }

    compounds! {
        serialize_seq(_: Option<usize>) -> SerializeSeq;
        serialize_tuple(_: usize) -> SerializeTuple;
        serialize_tuple_struct(_: Name, _: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(_: Name, _: u32, variant: Name, _: usize) -> SerializeTupleVariant after variant;
        serialize_map(_: Option<usize>) -> SerializeMap;
        serialize_struct(_: Name, _: usize) -> SerializeStruct;
        serialize_struct_variant(_: Name, _: u32, variant: Name, _: usize) -> SerializeStructVariant after variant;
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.0 = mix(self.0, 1);
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Done {
        self.0 = mix_bytes(self.0, variant.as_bytes());
        value.serialize(self)
    }

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        false
    }
}

impl Compound<'_> {
    #[inline(always)]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.end += 1;
        value.serialize(&mut *self.digest)
    }

    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Done {
        let mut field = Digest(mix_bytes(0, name.as_bytes()), self.digest.1);
        value.serialize(&mut field)?;
        self.end = self.end.wrapping_add(field.0);
        self.digest.1 = field.1;
        Ok(())
    }
}

macro_rules! states {
    ($($state:ident: $($method:ident($($name:ident)?) = $work:ident),*;)*) => {$(
        impl ser::$state for Compound<'_> {
            type Ok = ();
            type Error = ValueError;

            $(#[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Done {
                self.$work($($name,)? value)
            })*

            #[inline(always)]
            fn end(self) -> Done {
                self.digest.0 = mix(self.digest.0, self.end);
                Ok(())
            }
        }
    )*};
}

states! {
    SerializeSeq: serialize_element() = item;
    SerializeTuple: serialize_element() = item;
    SerializeTupleStruct: serialize_field() = item;
    SerializeTupleVariant: serialize_field() = item;
    SerializeMap: serialize_key() = item, serialize_value() = item;
    SerializeStruct: serialize_field(name) = field;
    SerializeStructVariant: serialize_field(name) = field;
}
