//! Gives integers back their widths, which they lose on the way through a [`Value`](super::Value).

use std::collections::BTreeMap;

use super::{Columns, Kind, Path};

impl Columns {
    /// Makes each 64-bit column as narrow as the one at its position in the columns that its values came from.
    /// Nothing can be appended afterwards.
    pub fn narrow_like(&mut self, original: &Columns) {
        let mut kinds: BTreeMap<(Path, bool), Kind> = BTreeMap::new();
        original.walk(|visit| {
            let kind = original.shapes[visit.shape as usize].kind;
            if let Some(is_signed) = signedness(kind) {
                let widest = kinds.entry((visit.position.to_vec(), is_signed)).or_insert(kind);
                *widest = std::cmp::max_by_key(*widest, kind, |kind| kind.width());
            }
        });
        let mut narrowed = Vec::new();
        self.walk(|visit| {
            let is_signed = signedness(self.shapes[visit.shape as usize].kind);
            let kind = is_signed.and_then(|is_signed| kinds.get(&(visit.position.to_vec(), is_signed)));
            narrowed.extend(kind.map(|&kind| (visit.shape, kind)));
        });
        for (shape, kind) in narrowed {
            let shape = &mut self.shapes[shape as usize];
            let numbers = shape.numbers.chunks(shape.kind.width());
            shape.numbers = numbers.flat_map(|number| &number[..kind.width()]).copied().collect();
            if shape.only == shape.kind {
                shape.only = kind;
            }
            shape.kind = kind;
        }
    }
}

fn signedness(kind: Kind) -> Option<bool> {
    match kind {
        Kind::U8 | Kind::U16 | Kind::U32 | Kind::U64 => Some(false),
        Kind::I8 | Kind::I16 | Kind::I32 | Kind::I64 => Some(true),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_gets_back_the_kinds_and_numbers_of_its_type() {
        let mut original = Columns::of(&(7u8, vec![Some(-300i16), None], u64::MAX, 1.5f32)).unwrap();
        let value = original.value(0).unwrap();
        let mut narrowed = Columns::of_value(&value).unwrap();
        narrowed.narrow_like(&original);
        let kinds = |columns: &Columns| columns.shapes().iter().map(|shape| shape.kind).collect::<Vec<_>>();
        assert_eq!((kinds(&narrowed), narrowed.value(0).unwrap()), (kinds(&original), value));
    }
}
