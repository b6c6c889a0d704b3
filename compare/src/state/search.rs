//! Finds the value that a file holds only as a hash, where one number is off by a little.
//!
//! The hash has 32 bits and at most 2^14 values are tried, so one search in 260,000 finds a wrong one.

use afteraction_core::Value;
use afteraction_core::value::{Columns, Hashing, Kind, Path};

use crate::terms::Terms;
use crate::types::TypePair;

const LARGEST_STEP: i64 = 100;
const ODDS_AGAINST_UNCHANGED: i64 = 30;
const MAX_ATTEMPTS: usize = 1 << 14;
/// Each attempt hashes the whole part. This many items take a few seconds.
const MAX_ITEMS_HASHED: usize = 40_000_000;

/// One side's value in the form of the other, whose hash it lacks.
pub(super) struct Witness {
    pub target: Target,
    pub columns: Columns,
    /// The fields that are known to have changed in this tick.
    pub changed: Vec<Path>,
}

/// The numbers of one field.
#[derive(Clone, Copy)]
struct Column {
    shape: u32,
    count: usize,
    has_changed: bool,
}

/// A step to add to one number of a column.
#[derive(Clone, Copy)]
struct Change {
    shape: u32,
    index: usize,
    step: i64,
}

/// Small steps in short columns that have just changed come first. Otherwise a tile map that differs later
/// on would use up the search.
fn likeliest_first(columns: Vec<Column>) -> impl Iterator<Item = Change> {
    let with_steps = |column| (1..=LARGEST_STEP).map(move |step| (column, step));
    let mut rounds: Vec<(Column, i64)> = columns.into_iter().flat_map(with_steps).collect();
    rounds.sort_by_key(|&(column, step)| {
        let odds = if column.has_changed { 1 } else { ODDS_AGAINST_UNCHANGED };
        column.count as i64 * step * odds
    });
    rounds.into_iter().flat_map(|(Column { shape, count, .. }, step)| {
        (0..count).flat_map(move |index| [step, -step].map(|step| Change { shape, index, step }))
    })
}

/// A number's bytes after adding a step to it.
fn stepped(kind: Kind, bytes: &[u8], step: i64) -> Option<Vec<u8>> {
    let mut wide = [0; 8];
    wide[..bytes.len()].copy_from_slice(bytes);
    let bits = u64::from_le_bytes(wide);
    let changed = match kind {
        Kind::Bool => (step == 1).then_some(bits ^ 1)?,
        Kind::F32 => (f32::from_bits(bits as u32) + step as f32).to_bits().into(),
        Kind::F64 => (f64::from_bits(bits) + step as f64).to_bits(),
        _ => bits.wrapping_add_signed(step),
    };
    Some(changed.to_le_bytes()[..bytes.len()].to_vec())
}

impl Witness {
    /// The values of A and B under the common names, if changing one number in these fields gives the hash.
    pub fn values(mut self, pair: &TypePair, fields: &[Path]) -> Option<[Value; 2]> {
        let attempts = MAX_ATTEMPTS.min(MAX_ITEMS_HASHED / self.columns.items().max(1));
        let mut changes = likeliest_first(self.numbers_in(pair, fields)).take(attempts);
        let mut own = self.columns.clone();
        changes.find(|&change| self.try_change(pair, change))?;
        let side = self.target.side;
        let mut values = [&mut own, &mut self.columns].map(|columns| {
            Terms::read_in_common(pair, side, columns);
            columns.part_value(0).ok()
        });
        if side == 0 {
            values.reverse();
        }
        let [a, b] = values;
        Some([a?, b?])
    }

    fn numbers_in(&self, pair: &TypePair, fields: &[Path]) -> Vec<Column> {
        let mut numbers = Vec::new();
        self.columns.walk(|visit| {
            let shape = &self.columns.shapes()[visit.shape as usize];
            let is_number = matches!(shape.kind, Kind::Bool | Kind::F32 | Kind::F64)
                || crate::types::is_integer(shape.kind);
            let position = pair.halves[self.target.side].names.common(visit.position);
            if is_number && !shape.kind.has_text() && fields.contains(&position) {
                let count = shape.numbers.len() / shape.kind.width();
                numbers.push(Column {
                    shape: visit.shape,
                    count,
                    has_changed: self.changed.contains(&position),
                });
            }
        });
        numbers
    }

    /// Leaves the number changed if that gives the hash.
    fn try_change(&mut self, pair: &TypePair, Change { shape, index, step }: Change) -> bool {
        let kind = self.columns.shapes()[shape as usize].kind;
        let place = index * kind.width()..(index + 1) * kind.width();
        let before = self.columns.shapes()[shape as usize].numbers[place.clone()].to_vec();
        let Some(after) = stepped(kind, &before, step) else { return false };
        self.columns.shape_mut(shape).numbers[place.clone()].copy_from_slice(&after);
        let is_found = self.target.is_hash_of(pair, &mut self.columns, 0);
        if !is_found {
            self.columns.shape_mut(shape).numbers[place].copy_from_slice(&before);
        }
        is_found
    }
}

/// A hash that the side without values has stored.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub side: usize,
    pub hash: u32,
    pub is_order_free: bool,
}

impl Target {
    pub fn new(side: usize, hash: u32, order_free: Option<u32>) -> Self {
        Self { side, hash: order_free.unwrap_or(hash), is_order_free: order_free.is_some() }
    }

    /// Whether equal values on the other side would come to this hash.
    pub fn can_be_reached(self, pair: &TypePair) -> bool {
        pair.hashing == Hashing::Standard
            && pair.halves[self.side].own_fields.is_empty()
            && (self.is_order_free || pair.unordered.is_empty())
    }

    /// Whether a row has it, as its columns are being read.
    pub fn is_hash_of(self, pair: &TypePair, columns: &mut Columns, row: usize) -> bool {
        let hash = columns.peek(row, |columns| match (self.is_order_free, pair.is_by_actor) {
            (true, _) => columns.order_free_hash(row),
            (false, true) => columns.hash_as_actors(row),
            (false, false) => columns.hash(row),
        });
        hash.is_ok_and(|hash| hash as u32 == self.hash)
    }
}
