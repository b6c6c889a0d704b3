//! Reads stored values as if their type were another version of itself, without touching them.

use std::sync::Arc;

use super::columns::Reading;
use super::sink::is_hash_table;
use super::{Columns, Kind};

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
