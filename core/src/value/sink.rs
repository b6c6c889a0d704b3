//! The events that make up a value, so that any source of values can feed any consumer.

use super::Kind;

/// The longest tuple whose items each get a position. Longer ones are stored as lists.
pub(super) const MAX_TUPLE: usize = 32;

/// Where a value goes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub node: u32,
    /// The Rust type found there, if known. Only a hint, for folding recursion and naming hazards.
    pub rust_type: &'static str,
}

impl Place {
    #[inline(always)]
    pub fn untyped(node: u32) -> Self {
        Self { node, rust_type: "" }
    }

    /// For stored values that are known to be in a hash table.
    pub fn of_hash_table(node: u32) -> Self {
        Self { node, rust_type: HASH_TABLES[0] }
    }
}

const HASH_TABLES: [&str; 2] = ["std::collections::hash::", "hashbrown::"];

/// Whether a Rust type is a `HashMap` or a `HashSet`, whose order differs from run to run.
#[inline]
pub(super) fn is_hash_table(rust_type: &str) -> bool {
    let rust_type = rust_type.trim_start_matches('&');
    HASH_TABLES.iter().any(|module| rust_type.starts_with(module))
}

/// The name of a field or variant.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub text: &'a str,
    /// Set for static text, whose address then stands for its content.
    pub address: usize,
}

impl<'a> Name<'a> {
    pub const NONE: Name<'static> = Name { text: "", address: 0 };

    #[inline(always)]
    pub fn fixed(text: &'static str) -> Self {
        Self { text, address: text.as_ptr().addr() }
    }

    #[inline(always)]
    pub fn borrowed(text: &'a str) -> Self {
        Self { text, address: 0 }
    }
}

/// A list, map or tuple in progress.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub kind: Kind,
    pub shape: u32,
    pub first_child: u32,
    pub length_offset: usize,
    /// For a sink that hashes each item with its place.
    pub context: u64,
}

impl List {
    #[inline(always)]
    pub fn new(kind: Kind, shape: u32, first_child: u32) -> Self {
        Self { kind, shape, first_child, length_offset: 0, context: 0 }
    }

    /// The position of an item. A map's keys and values count as alternating items.
    #[inline(always)]
    pub fn node_of(&self, item: usize) -> u32 {
        match self.kind {
            Kind::Tuple => self.first_child + item as u32,
            Kind::Map => self.first_child + (item & 1) as u32,
            _ => self.first_child,
        }
    }
}

pub(super) trait Sink {
    /// A struct in progress.
    type Record;

    fn scalar(&mut self, node: u32, kind: Kind, bits: u64);
    fn text(&mut self, node: u32, kind: Kind, bytes: &[u8]);
    /// `Some`, `Label` or `Variant`. Returns the payload's position.
    fn named(&mut self, place: Place, kind: Kind, name: Name<'_>) -> u32;
    fn open_list(&mut self, place: Place, kind: Kind, arity: usize) -> List;
    /// Returns the position of an item. A map's keys and values count as alternating items.
    #[inline(always)]
    fn open_item(&mut self, list: &List, item: usize) -> u32 {
        list.node_of(item)
    }
    fn close_list(&mut self, list: List, length: usize);
    fn open_record(&mut self, place: Place) -> Self::Record;
    /// Returns the position of the field's value.
    fn open_field(&mut self, record: &mut Self::Record, name: Name<'_>) -> u32;
    fn close_field(&mut self, record: &mut Self::Record);
    fn skip_field(&mut self, record: &mut Self::Record, name: Name<'_>);
    fn close_record(&mut self, record: Self::Record);
}
