//! A deserializer that makes a value up.
//!
//! It first tries what asks the most of a reader: extreme numbers, and options and lists that are filled. Where
//! the type refuses that, the latest choice gives way to a plainer one.

use std::collections::BTreeMap;

use serde::de::value::{Error, StrDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess, Visitor,
};

/// A position in a value: the index of each field, item or variant on the way there.
type Place = Vec<usize>;
pub(super) type Choices = BTreeMap<Place, usize>;
type Names = &'static [&'static str];
type Made<T> = Result<T, Error>;

/// So that a tree has a branch, and the branch a leaf.
const MAX_RECURSION: usize = 2;

struct Choice {
    place: Place,
    taken: usize,
    options: usize,
    /// Set for an enum.
    type_name: Option<&'static str>,
}

/// An enum in a value, with the choices that lead to each of its other variants.
pub(super) struct Fork {
    pub type_name: &'static str,
    pub other_ways: Vec<Choices>,
}

#[derive(Default)]
pub(super) struct Sampler {
    forced: Choices,
    retreats: Choices,
    place: Place,
    ancestors: Vec<&'static str>,
    trail: Vec<Choice>,
}

impl Sampler {
    pub fn new(forced: Choices) -> Self {
        Self { forced, ..Self::default() }
    }

    /// Prepares another attempt. Returns false if there is nothing else to try.
    pub fn give_way(&mut self) -> bool {
        let has_another = |it: &Choice| it.taken + 1 < it.options && !self.forced.contains_key(&it.place);
        let latest = std::mem::take(&mut self.trail).into_iter().rfind(has_another);
        self.place.clear();
        self.ancestors.clear();
        latest.map(|choice| self.retreats.insert(choice.place, choice.taken + 1)).is_some()
    }

    pub fn forks(&self) -> impl Iterator<Item = Fork> {
        self.trail.iter().filter_map(|fork| {
            let above = self.trail.iter().filter(|choice| fork.place.starts_with(&choice.place));
            let way_here: Choices = above.map(|choice| (choice.place.clone(), choice.taken)).collect();
            let way_to =
                |variant| way_here.clone().into_iter().chain([(fork.place.clone(), variant)]).collect();
            Some(Fork {
                type_name: fork.type_name?,
                other_ways: (fork.taken + 1..fork.options).map(way_to).collect(),
            })
        })
    }

    fn choose(&mut self, options: usize, type_name: Option<&'static str>) -> usize {
        let taken = self.forced.get(&self.place).or(self.retreats.get(&self.place)).copied().unwrap_or(0);
        self.trail.push(Choice { place: self.place.clone(), taken, options, type_name });
        taken
    }

    fn is_bold(&mut self) -> bool {
        self.choose(2, None) == 0
    }

    fn at<T>(&mut self, index: usize, make: impl FnOnce(&mut Self) -> Made<T>) -> Made<T> {
        self.place.push(index);
        let made = make(self);
        self.place.pop();
        made
    }

    fn named<T>(&mut self, make: impl FnOnce(&mut Self) -> Made<T>) -> Made<T> {
        let name = std::any::type_name::<T>();
        if self.ancestors.iter().filter(|&&ancestor| ancestor == name).count() >= MAX_RECURSION {
            return Err(Error::custom("it is deep enough"));
        }
        self.ancestors.push(name);
        let made = make(self);
        self.ancestors.pop();
        made
    }

    fn items(&mut self, count: usize) -> Items<'_> {
        Items { sampler: self, left: 0..count }
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $extreme:expr),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Made<V::Value> {
            visitor.$visit(if self.is_bold() { $extreme } else { 1 })
        }
    )*};
}

macro_rules! constants {
    ($($method:ident $visit:ident $value:expr),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Made<V::Value> {
            visitor.$visit($value)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Sampler {
    type Error = Error;

    fn is_human_readable(&self) -> bool {
        false
    }

    /// An untagged or flattened type does not say what it wants.
    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Made<V::Value> {
        Err(Error::custom("its shape is not known"))
    }

    // A `usize` comes as a `u64`, and must fit a peer of 32 bits.
    integers!(
        deserialize_u8 visit_u8 u8::MAX, deserialize_u16 visit_u16 u16::MAX, deserialize_u32 visit_u32 u32::MAX,
        deserialize_u64 visit_u64 u32::MAX.into(), deserialize_u128 visit_u128 u128::MAX,
        deserialize_i8 visit_i8 i8::MIN, deserialize_i16 visit_i16 i16::MIN, deserialize_i32 visit_i32 i32::MIN,
        deserialize_i64 visit_i64 i32::MIN.into(), deserialize_i128 visit_i128 i128::MIN
    );

    constants!(
        deserialize_bool visit_bool true, deserialize_f32 visit_f32 0.5, deserialize_f64 visit_f64 0.5,
        deserialize_char visit_char 'a', deserialize_str visit_str "text", deserialize_string visit_str "text",
        deserialize_bytes visit_bytes &[200; 16], deserialize_byte_buf visit_bytes &[200; 16]
    );

    serde::forward_to_deserialize_any! { identifier ignored_any }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Made<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Made<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Made<V::Value> {
        if self.is_bold() { self.at(0, |inner| visitor.visit_some(inner)) } else { visitor.visit_none() }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Made<V::Value> {
        self.named(|inner| visitor.visit_newtype_struct(inner))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Made<V::Value> {
        let count = self.is_bold().into();
        visitor.visit_seq(self.items(count))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Made<V::Value> {
        let pairs = usize::from(self.is_bold());
        visitor.visit_map(self.items(2 * pairs))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Made<V::Value> {
        visitor.visit_seq(self.items(length))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Made<V::Value> {
        self.named(|inner| inner.deserialize_tuple(length, visitor))
    }

    /// As a list, since the names include aliases.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Made<V::Value> {
        self.deserialize_tuple_struct(name, fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: Names, visitor: V) -> Made<V::Value> {
        self.named(|inner| {
            let index = inner.choose(variants.len(), Some(std::any::type_name::<V::Value>()));
            let name = variants.get(index).ok_or_else(|| Error::custom("it has no variants"))?;
            inner.at(index, |sampler| visitor.visit_enum(Variant { sampler, name }))
        })
    }
}

struct Items<'s> {
    sampler: &'s mut Sampler,
    left: std::ops::Range<usize>,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Made<Option<S::Value>> {
        self.left.next().map(|index| self.sampler.at(index, |inner| seed.deserialize(inner))).transpose()
    }
}

impl<'de> MapAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Made<Option<S::Value>> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Made<S::Value> {
        self.next_element_seed(seed)?.ok_or_else(|| Error::custom("no key came first"))
    }
}

struct Variant<'s> {
    sampler: &'s mut Sampler,
    name: &'static str,
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Made<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Made<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Made<S::Value> {
        seed.deserialize(self.sampler)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Made<V::Value> {
        self.sampler.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Made<V::Value> {
        self.sampler.deserialize_tuple(fields.len(), visitor)
    }
}
