//! Reads stored values as if their type were another version of itself, without touching them.

use std::sync::Arc;

use super::sink::is_hash_table;
use super::{Columns, Kind};

/// How one shape is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Another name for a field or variant.
    pub name: Option<Arc<str>>,
    /// Passes over a field.
    pub is_hidden: bool,
    /// Takes a list or map for a hash table, whose order means nothing.
    pub is_unordered: bool,
    /// Hashes a `Some` as its content alone.
    pub drops_option: bool,
    /// Hashes a value as if it were in a `Some`.
    pub adds_option: bool,
}

impl Columns {
    /// Reads from now on as a list says, which has an entry for each shape. Returns the list so far.
    pub fn read_as(&mut self, readings: Vec<Reading>) -> Vec<Reading> {
        std::mem::replace(&mut self.readings, readings)
    }

    #[inline(always)]
    pub(super) fn reading(&self, shape: u32) -> Option<&Reading> {
        self.readings.get(shape as usize)
    }

    /// The name under which a field or variant is read.
    #[inline]
    pub(super) fn name_of(&self, shape: u32) -> &Arc<str> {
        let renamed = self.reading(shape).and_then(|reading| reading.name.as_ref());
        renamed.unwrap_or(&self.shapes[shape as usize].name)
    }

    /// Whether a shape is a hash table, by its Rust type or by how it is read.
    pub fn is_unordered(&self, id: u32) -> bool {
        let shape = &self.shapes[id as usize];
        matches!(shape.kind, Kind::Seq | Kind::Map)
            && (is_hash_table(shape.rust_type)
                || self.reading(id).is_some_and(|reading| reading.is_unordered))
    }
}
