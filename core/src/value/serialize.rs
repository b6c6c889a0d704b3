//! Turns any `Serialize` type into [`Sink`] events.

use std::any::type_name;
use std::marker::PhantomData;

use serde::ser::{self, Serialize};

use super::sink::{List, MAX_TUPLE, Name, Place, Sink};
use super::{Kind, ValueError};
use crate::actor_id::ACTOR_ID_NAME;
use crate::limits::MAX_DEPTH;

type Done = Result<(), ValueError>;

#[inline(always)]
pub(super) fn feed<S: Sink, T: Serialize + ?Sized>(sink: &mut S, node: u32, depth: u32, value: &T) -> Done {
    value.serialize(Feeder::<S, T>::new(sink, node, depth))
}

/// Begins a struct that has no Rust type.
pub(super) fn open_struct<S: Sink>(
    sink: &mut S,
    node: u32,
    depth: u32,
) -> Result<RecordFeeder<'_, S>, ValueError> {
    ser::Serializer::serialize_struct(Feeder::<S, Nameless>::new(sink, node, depth), "", 0)
}

/// Feeds one value of type `R`. It is two words, so that it travels in registers.
struct Feeder<'s, S, R: ?Sized> {
    sink: &'s mut S,
    /// From the low bits up: the node, the depth, and whether a `u64` is an actor id.
    position: u64,
    rust_type: PhantomData<R>,
}

const IS_ACTOR: u64 = 1 << 63;

/// Stands for the type of a variant's payload, which has no name of its own.
struct Nameless;

impl<'s, S: Sink, R: ?Sized> Feeder<'s, S, R> {
    #[inline(always)]
    fn new(sink: &'s mut S, node: u32, depth: u32) -> Self {
        Self { sink, position: u64::from(depth) << 32 | u64::from(node), rust_type: PhantomData }
    }

    #[inline(always)]
    fn node(&self) -> u32 {
        self.position as u32
    }

    #[inline(always)]
    fn depth(&self) -> u32 {
        (self.position >> 32) as u16 as u32
    }

    #[inline(always)]
    fn place(&self) -> Place {
        let rust_type = if type_name::<R>() == type_name::<Nameless>() { "" } else { type_name::<R>() };
        Place { node: self.node(), rust_type }
    }

    #[inline(always)]
    fn retyped<T: ?Sized>(self) -> Feeder<'s, S, T> {
        Feeder { sink: self.sink, position: self.position, rust_type: PhantomData }
    }

    #[inline(always)]
    fn deeper(&self) -> Result<u32, ValueError> {
        if self.depth() >= MAX_DEPTH { Err(ValueError::too_deep()) } else { Ok(self.depth() + 1) }
    }

    #[inline(always)]
    fn scalar(self, kind: Kind, bits: u64) -> Done {
        self.sink.scalar(self.node(), kind, bits);
        Ok(())
    }

    #[inline(always)]
    fn text(self, kind: Kind, bytes: &[u8]) -> Done {
        self.sink.text(self.node(), kind, bytes);
        Ok(())
    }

    #[inline(always)]
    fn list(self, kind: Kind, arity: usize) -> Result<ListFeeder<'s, S>, ValueError> {
        let depth = self.deeper()?;
        let list = self.sink.open_list(self.place(), kind, arity);
        Ok(ListFeeder { sink: self.sink, list, depth, arity, items: 0 })
    }

    #[inline(always)]
    fn payload(self, variant: &'static str) -> Result<Feeder<'s, S, Nameless>, ValueError> {
        let depth = self.deeper()?;
        let node = self.sink.named(self.place(), Kind::Variant, Name::fixed(variant));
        Ok(Feeder::new(self.sink, node, depth))
    }
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $kind:ident, $bits:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, $value: $type) -> Done {
            self.scalar(Kind::$kind, $bits)
        }
    )*};
}

impl<'s, S: Sink, R: ?Sized> ser::Serializer for Feeder<'s, S, R> {
    type Ok = ();
    type Error = ValueError;
    type SerializeSeq = ListFeeder<'s, S>;
    type SerializeTuple = ListFeeder<'s, S>;
    type SerializeTupleStruct = ListFeeder<'s, S>;
    type SerializeTupleVariant = ListFeeder<'s, S>;
    type SerializeMap = ListFeeder<'s, S>;
    type SerializeStruct = RecordFeeder<'s, S>;
    type SerializeStructVariant = RecordFeeder<'s, S>;

    scalars! {
        serialize_bool(v: bool) => Bool, v.into();
        serialize_u8(v: u8) => U8, v.into();
        serialize_u16(v: u16) => U16, v.into();
        serialize_u32(v: u32) => U32, v.into();
        serialize_i8(v: i8) => I8, v as u64;
        serialize_i16(v: i16) => I16, v as u64;
        serialize_i32(v: i32) => I32, v as u64;
        serialize_i64(v: i64) => I64, v as u64;
        serialize_f32(v: f32) => F32, v.to_bits().into();
        serialize_f64(v: f64) => F64, v.to_bits();
        serialize_char(v: char) => Char, v.into();
        serialize_unit_struct(_name: &'static str) => Unit, 0;
    }

    #[inline(always)]
    fn serialize_u64(self, v: u64) -> Done {
        let kind = if self.position & IS_ACTOR == 0 { Kind::U64 } else { Kind::Actor };
        self.scalar(kind, v)
    }

    fn serialize_u128(self, v: u128) -> Done {
        self.text(Kind::U128, &v.to_le_bytes())
    }

    fn serialize_i128(self, v: i128) -> Done {
        self.text(Kind::I128, &v.to_le_bytes())
    }

    #[inline]
    fn serialize_str(self, v: &str) -> Done {
        self.text(Kind::Str, v.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, v: &[u8]) -> Done {
        self.text(Kind::Bytes, v)
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.scalar(Kind::None, 0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        let depth = self.deeper()?;
        let node = self.sink.named(self.place(), Kind::Some, Name::NONE);
        feed(self.sink, node, depth, value)
    }

    #[inline]
    fn serialize_unit(self) -> Done {
        self.scalar(Kind::Unit, 0)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Done {
        self.sink.named(self.place(), Kind::Label, Name::fixed(variant));
        Ok(())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Done {
        let position = if name == ACTOR_ID_NAME { self.position | IS_ACTOR } else { self.position };
        value.serialize(Self { position, ..self })
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Done {
        let payload = self.payload(variant)?;
        value.serialize(payload.retyped::<T>())
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self::SerializeSeq, ValueError> {
        self.list(Kind::Seq, 0)
    }

    #[inline(always)]
    fn serialize_tuple(self, len: usize) -> Result<Self::SerializeTuple, ValueError> {
        if len > MAX_TUPLE { self.list(Kind::Seq, 0) } else { self.list(Kind::Tuple, len) }
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<ListFeeder<'s, S>, ValueError> {
        self.serialize_tuple(len)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<ListFeeder<'s, S>, ValueError> {
        self.payload(variant)?.serialize_tuple(len)
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap, ValueError> {
        self.list(Kind::Map, 0)
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<RecordFeeder<'s, S>, ValueError> {
        let depth = self.deeper()?;
        let record = self.sink.open_record(self.place());
        Ok(RecordFeeder { sink: self.sink, record, depth })
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<RecordFeeder<'s, S>, ValueError> {
        self.payload(variant)?.serialize_struct(name, len)
    }

    // These two see the container's own type, even behind a `Box` or a transparent wrapper.
    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Done {
        let mut list = self.retyped::<I>().list(Kind::Seq, 0)?;
        items.into_iter().try_for_each(|item| list.item(&item))?;
        list.close()
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(self, entries: I) -> Done {
        let mut list = self.retyped::<I>().list(Kind::Map, 0)?;
        entries.into_iter().try_for_each(|(key, value)| list.item(&key).and_then(|()| list.item(&value)))?;
        list.close()
    }

    // Part of the format: it changes the bytes of `Uuid`, `SocketAddr` and bitflags.
    fn is_human_readable(&self) -> bool {
        false
    }
}

struct ListFeeder<'s, S> {
    sink: &'s mut S,
    list: List,
    depth: u32,
    arity: usize,
    items: usize,
}

#[cold]
fn wrong_length() -> ValueError {
    ValueError::new(
        "a tuple or map wrote another number of items than it declared",
        Some("fix its Serialize"),
    )
}

impl<S: Sink> ListFeeder<'_, S> {
    #[inline(always)]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        if self.list.kind == Kind::Tuple && self.items == self.arity {
            return Err(wrong_length());
        }
        let node = self.sink.open_item(&self.list, self.items);
        self.items += 1;
        feed(self.sink, node, self.depth, value)
    }

    #[inline(always)]
    fn close(self) -> Done {
        let length = match self.list.kind {
            Kind::Tuple if self.items != self.arity => return Err(wrong_length()),
            Kind::Map if self.items % 2 == 1 => return Err(wrong_length()),
            Kind::Map => self.items / 2,
            _ => self.items,
        };
        self.sink.close_list(self.list, length);
        Ok(())
    }
}

macro_rules! list_traits {
    ($($name:ident: $($method:ident),+;)*) => {$(
        impl<S: Sink> ser::$name for ListFeeder<'_, S> {
            type Ok = ();
            type Error = ValueError;

            $(#[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
                self.item(value)
            })+

            #[inline(always)]
            fn end(self) -> Done {
                self.close()
            }
        }
    )*};
}

list_traits! {
    SerializeSeq: serialize_element;
    SerializeTuple: serialize_element;
    SerializeTupleStruct: serialize_field;
    SerializeTupleVariant: serialize_field;
    SerializeMap: serialize_key, serialize_value;
}

pub(super) struct RecordFeeder<'s, S: Sink> {
    sink: &'s mut S,
    record: S::Record,
    depth: u32,
}

macro_rules! record_traits {
    ($($name:ident),*) => {$(
        impl<S: Sink> ser::$name for RecordFeeder<'_, S> {
            type Ok = ();
            type Error = ValueError;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Done {
                let node = self.sink.open_field(&mut self.record, Name::fixed(name));
                feed(self.sink, node, self.depth, value).map_err(|error| error.inside(name))?;
                self.sink.close_field(&mut self.record);
                Ok(())
            }

            #[inline]
            fn skip_field(&mut self, name: &'static str) -> Done {
                self.sink.skip_field(&mut self.record, Name::fixed(name));
                Ok(())
            }

            #[inline(always)]
            fn end(self) -> Done {
                self.sink.close_record(self.record);
                Ok(())
            }
        }
    )*};
}

record_traits!(SerializeStruct, SerializeStructVariant);
