//! Reads messages that are nothing but numbers straight from their columns, which most in a busy run are.

use afteraction_core::value::{Columns, Kind, path_text};

use super::state::NumberPair;
use crate::types::TypePair;
use crate::values::{Number, float_distance};

/// The common path and the shape of each shared number, if a type has nothing else and all in fixed places.
pub(super) fn fixed_numbers(pair: &TypePair, side: usize, columns: &Columns) -> Option<Vec<(String, u32)>> {
    use Kind::*;
    let mut numbers = Vec::new();
    let mut fixed_shapes = 0;
    columns.walk(|visit| {
        let shape = &columns.shapes()[visit.shape as usize];
        let is_number = matches!(shape.kind, U8 | U16 | U32 | U64 | I8 | I16 | I32 | I64 | F32 | F64);
        // An empty struct has no number whose path would show that it is there.
        let is_empty = || columns.shapes().get(shape.child as usize).is_some_and(|child| child.kind == End);
        let is_fixed = is_number || shape.kind == End || matches!(shape.kind, Field | Tuple) && !is_empty();
        fixed_shapes += usize::from(shape.others.is_empty() && is_fixed);
        let path = is_number.then(|| pair.halves[side].names.common(visit.position));
        numbers
            .extend(path.filter(|path| !pair.is_one_sided(path)).map(|path| (path_text(&path), visit.shape)));
    });
    (fixed_shapes == columns.shapes().len()).then_some(numbers)
}

#[inline]
fn number_at(columns: &Columns, shape: u32, row: u32) -> Number {
    fn bytes<const N: usize>(column: &[u8], row: u32) -> [u8; N] {
        column.as_chunks().0[row as usize]
    }
    let shape = &columns.shapes()[shape as usize];
    let column = &shape.numbers[..];
    Number::Integer(match shape.kind {
        Kind::F32 => return Number::Single(f32::from_le_bytes(bytes(column, row))),
        Kind::F64 => return Number::Double(f64::from_le_bytes(bytes(column, row))),
        Kind::U8 => u8::from_le_bytes(bytes(column, row)).into(),
        Kind::U16 => u16::from_le_bytes(bytes(column, row)).into(),
        Kind::U32 => u32::from_le_bytes(bytes(column, row)).into(),
        Kind::I8 => i8::from_le_bytes(bytes(column, row)).into(),
        Kind::I16 => i16::from_le_bytes(bytes(column, row)).into(),
        Kind::I32 => i32::from_le_bytes(bytes(column, row)).into(),
        Kind::I64 => i64::from_le_bytes(bytes(column, row)).into(),
        _ => u64::from_le_bytes(bytes(column, row)).into(),
    })
}

/// The pairs of messages that two streams have in one tick.
#[derive(Default)]
pub(super) struct Batch {
    /// Each pair's index among the items of A.
    pub items: Vec<usize>,
    pub rows: Vec<[u32; 2]>,
}

/// How one field differs over a batch.
pub(super) struct Drift {
    /// The first pair in which it does, as an index among the items of A.
    pub first: usize,
    pub count: u64,
    pub largest: f64,
}

impl Batch {
    #[inline(always)]
    fn drift_by(&self, differs: &mut [bool], distance: impl Fn([u32; 2]) -> Option<f64>) -> Option<Drift> {
        let start = self.rows.iter().position(|&rows| distance(rows).is_some())?;
        // No distance is negative, and a NaN is never the largest unless it is alone.
        let mut drift = Drift { first: self.items[start], count: 0, largest: -1.0 };
        for (&item, &rows) in self.items.iter().zip(&self.rows).skip(start) {
            if let Some(distance) = distance(rows) {
                differs[item] = true;
                drift.count += 1;
                if drift.largest < distance {
                    drift.largest = distance;
                }
            }
        }
        if drift.largest < 0.0 {
            drift.largest = f64::NAN;
        }
        Some(drift)
    }

    /// Compares one field of all its pairs, and marks those that differ.
    pub fn drift(
        &self,
        columns: [&Columns; 2],
        field: &NumberPair,
        is_bitwise: bool,
        differs: &mut [bool],
    ) -> Option<Drift> {
        let [a, b] = [0, 1].map(|side| &columns[side].shapes()[field.shapes[side] as usize]);
        let distance = |x: Number, y: Number| x.distance(y, field.tolerance, is_bitwise);
        // Most of a busy run is floats that are compared exactly.
        let is_plain = field.tolerance.is_exact() && !is_bitwise;
        match (a.kind, b.kind) {
            (Kind::F32, Kind::F32) if is_plain => {
                let (a, b) = (a.numbers.as_chunks().0, b.numbers.as_chunks().0);
                let at = |column: &[[u8; 4]], row: u32| f32::from_le_bytes(column[row as usize]).into();
                self.drift_by(differs, |[x, y]| float_distance(at(a, x), at(b, y)))
            }
            (Kind::F64, Kind::F64) if is_plain => {
                let (a, b) = (a.numbers.as_chunks().0, b.numbers.as_chunks().0);
                let at = |column: &[[u8; 8]], row: u32| f64::from_le_bytes(column[row as usize]);
                self.drift_by(differs, |[x, y]| float_distance(at(a, x), at(b, y)))
            }
            _ => self.drift_by(differs, |[x, y]| {
                distance(number_at(columns[0], field.shapes[0], x), number_at(columns[1], field.shapes[1], y))
            }),
        }
    }
}
