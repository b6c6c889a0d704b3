//! Reads messages that are nothing but numbers straight from their columns, which most in a busy run are.

use afteraction_core::value::{Columns, Kind, path_text};

use crate::types::TypePair;
use crate::values::Number;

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
pub(super) fn number_at(columns: &Columns, shape: u32, row: u32) -> Number {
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
