//! Narrows columns to the fields that some paths lead to, so that a watched part costs little in a tick that leaves those alone.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Columns, Kind, PathStep, Reading};

/// The shapes of some columns that matter to a reader.
#[derive(Default)]
pub struct Pruning {
    kept: Vec<u32>,
    /// The shapes of maps' keys that are text.
    text_keys: Vec<u32>,
    /// How many shapes the columns had.
    known_shapes: usize,
}

impl Pruning {
    /// Hides the fields at the paths that `is_wanted` refuses. It must accept all on the way to a wanted path.
    pub fn apply(columns: &mut Columns, is_wanted: impl Fn(&[PathStep]) -> bool) -> Self {
        // A type that recurs has one shape for many paths.
        let recurs = columns.shapes.iter().any(|shape| shape.kind == Kind::Alias);
        let is_wanted = |path: &[PathStep]| recurs || path.contains(&PathStep::Key) || is_wanted(path);
        let mut readings = vec![Reading::default(); columns.shapes.len()];
        let mut is_kept = vec![true; columns.shapes.len()];
        let mut text_keys = Vec::new();
        columns.walk(|visit| {
            let kind = columns.kind_of(visit.shape);
            is_kept[visit.shape as usize] = is_wanted(visit.position);
            let field = columns.named_path(visit).filter(|_| kind == Kind::Field);
            readings[visit.shape as usize].is_hidden = field.is_some_and(|field| !is_wanted(&field));
            text_keys.extend(
                (kind == Kind::Str && visit.position.contains(&PathStep::Key)).then_some(visit.shape),
            );
        });
        columns.read_as(readings);
        let kept = (0..).zip(is_kept).filter_map(|(shape, is_kept)| is_kept.then_some(shape)).collect();
        Self { kept, text_keys, known_shapes: columns.shapes.len() }
    }

    /// Whether the columns have met no new shape since.
    pub fn still_fits(&self, columns: &Columns) -> bool {
        self.known_shapes == columns.shapes.len() && self.known_shapes > 1
    }

    /// Whether a key of a map has a dot in it, and so takes more than one step of a dotted path.
    pub fn has_dotted_key(&self, columns: &Columns) -> bool {
        self.text_keys.iter().any(|&shape| columns.shapes[shape as usize].text.contains(&b'.'))
    }

    /// A number that changes with any wanted value.
    pub fn fingerprint(&self, columns: &Columns) -> u64 {
        self.kept.iter().map(|&shape| &columns.shapes[shape as usize]).fold(0, |hash, shape| {
            let filled =
                [&shape.numbers, &shape.text, &shape.tags].into_iter().filter(|bytes| !bytes.is_empty());
            let hash = hash.rotate_left(7).wrapping_add(shape.count as u64);
            filled.fold(hash, |hash, bytes| xxh3_64_with_seed(bytes, hash))
        })
    }
}
