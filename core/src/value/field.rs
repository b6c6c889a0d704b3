//! Reads one numeric field straight from its column, in any order and without building a row.

use super::{Columns, Kind, Value};
use crate::steps::{name_of, steps};

impl Columns {
    /// The shape at a dotted path, if every row has a number there and nothing else shares its column.
    pub fn number_column(&self, path: &str) -> Option<u32> {
        let only = |node: u32| Some(&self.shapes[node as usize]).filter(|shape| shape.others.is_empty());
        let mut node = 0;
        for step in steps(path).filter(|_| !path.is_empty()).map(name_of) {
            while only(node)?.kind == Kind::Field && *only(node)?.name != *step {
                node = only(node)?.child + 1;
            }
            let shape = only(node)?;
            node = match shape.kind {
                Kind::Field => shape.child,
                Kind::Tuple => shape.children().nth(step.parse().ok()?)?,
                _ => return None,
            };
        }
        let shape = only(node)?;
        ((Kind::U8..=Kind::F64).contains(&shape.kind) && shape.count == self.rows).then_some(node)
    }

    /// A row's number in a column that [`number_column`](Self::number_column) has found.
    #[inline]
    pub fn number(&self, column: u32, row: usize) -> Value {
        let shape = &self.shapes[column as usize];
        let bytes = &shape.numbers[row * shape.kind.width()..][..shape.kind.width()];
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match shape.kind {
            Kind::F32 => Value::F32(f32::from_bits(bits as u32)),
            Kind::F64 => Value::F64(f64::from_bits(bits)),
            Kind::U8 | Kind::U16 | Kind::U32 | Kind::U64 => Value::U64(bits),
            kind => Value::I64(kind.sign_extend(bits)),
        }
    }
}
