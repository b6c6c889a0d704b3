//! Sorts the fields whose digests differ by what that proves.

use std::collections::BTreeMap;

use afteraction_core::registry::BUS_PART;
use afteraction_core::value::{Kind, Kinds, Path, PathStep};

use super::part::SharedPart;
use crate::FieldSum;
use crate::rules::pattern::{covers, depth, touches};
use crate::terms::Terms;
use crate::types::{TypePair, full_text, is_integer};

/// The fields of a part whose courses over some ticks are not the same, by their common paths.
#[derive(Default)]
pub(super) struct Sorted {
    /// Nothing excuses these.
    pub differing: Vec<Path>,
    /// These may differ only in what a rule allows, or by a change of type.
    pub doubtful: Vec<Path>,
    /// Whether any that a rule leaves out differ.
    pub has_ignored: bool,
}

/// `is_order_free` says that both sides hashed their hash tables as such.
pub(super) fn sort(
    part: &SharedPart,
    terms: &Terms,
    sums: [Vec<FieldSum>; 2],
    is_order_free: bool,
) -> Sorted {
    let pair = terms.types.pair(&part.key);
    let mut fields: BTreeMap<Path, (Kinds, [u32; 2])> = BTreeMap::new();
    for (side, sums) in sums.into_iter().enumerate() {
        for field in sums {
            let (kinds, sums) = fields.entry(pair.halves[side].names.common(&field.path)).or_default();
            kinds.0 |= field.kinds.0;
            sums[side] = sums[side].wrapping_add(field.sum);
        }
    }
    let mut sorted = Sorted::default();
    for (path, (kinds, _)) in
        fields.into_iter().filter(|(path, (_, [a, b]))| a != b && !pair.is_one_sided(path))
    {
        let field = Field {
            part,
            pair,
            text: full_text(&part.key.name, &path, pair.is_by_actor),
            path: &path,
            kinds,
        };
        if field.is_left_out() {
            sorted.has_ignored = true;
        } else if field.may_be_within_rules()
            || field.may_be_retyped(is_order_free)
            || terms.actors.is_in_use() && pair.has_actors()
        {
            sorted.doubtful.push(path);
        } else {
            sorted.differing.push(path);
        }
    }
    sorted
}

struct Field<'f> {
    part: &'f SharedPart,
    pair: &'f TypePair,
    path: &'f [PathStep],
    text: String,
    kinds: Kinds,
}

impl Field<'_> {
    fn is_container(&self) -> bool {
        self.kinds.has(Kind::Seq) || self.kinds.has(Kind::Map)
    }

    /// Whether its digest stands for all that is below it too.
    fn is_lump(&self) -> bool {
        self.part.key.name == BUS_PART || self.kinds.has(Kinds::INNER) && !self.is_container()
    }

    fn is_left_out(&self) -> bool {
        // A variant's digest also says when the enum was that variant, which a rule for its payload leaves in.
        let owner = match self.path.split_last() {
            Some((PathStep::Variant(_), parent)) => {
                full_text(&self.part.key.name, parent, self.pair.is_by_actor)
            }
            _ => self.text.clone(),
        };
        self.part.rules.ignores(&owner) || self.pair.incomparable.iter().any(|path| covers(path, &self.text))
    }

    fn may_be_within_rules(&self) -> bool {
        let rules = &self.part.rules;
        // A container's own digest has its length and keys, which an ignored item changes.
        let reach =
            if self.is_lump() { usize::MAX } else { depth(&self.text) + usize::from(self.is_container()) };
        let bears_on_it = |pattern: &String| touches(pattern, &self.text) && depth(pattern) <= reach;
        let has_floats = self.is_lump() || self.kinds.has(Kind::F32) || self.kinds.has(Kind::F64);
        let has_integers = self.kinds.iter().any(is_integer);
        let mut tolerances = rules.tolerances_in(&self.text).filter(|tolerance| !tolerance.is_exact());
        rules.ignored.iter().any(bears_on_it)
            || rules
                .keys
                .keys()
                .any(|list| touches(list, &self.text) && (self.is_lump() || depth(list) <= depth(&self.text)))
            || tolerances
                .any(|tolerance| has_floats || has_integers && (tolerance.abs >= 1.0 || tolerance.rel > 0.0))
    }

    fn may_be_retyped(&self, is_order_free: bool) -> bool {
        let pair = self.pair;
        let is_set = |path: &[PathStep]| {
            pair.unordered.contains(path)
                && pair.halves.iter().any(|half| half.seen(path).is_some_and(|seen| seen.has(Kind::Seq)))
        };
        // Keys and the items of a set are hashed whole, with their names.
        let changes_keys = |changed: &Path| {
            let mut shared =
                (0..changed.len().min(self.path.len() + 1)).filter(|&end| changed[..end] == self.path[..end]);
            shared.any(|end| changed[end] == PathStep::Key || is_set(&changed[..end]))
        };
        let mut changed = pair
            .respelt
            .iter()
            .chain(&pair.retyped)
            .chain(pair.halves.iter().flat_map(|half| &half.own_fields));
        pair.retyped.iter().any(|retyped| self.path.starts_with(retyped))
            || !is_order_free && (0..=self.path.len()).any(|end| is_set(&self.path[..end]))
            || changed.any(|changed| self.is_lump() || changes_keys(changed))
    }
}

/// The fields that a report names. A list whose length differs stands for its items, and an enum for its variants.
pub(super) fn outermost(differing: &[Path]) -> Vec<Path> {
    let is_choice = |path: &Path| {
        let is_sibling = |other: &Path| {
            other != path && other.len() == path.len() && other.starts_with(&path[..path.len() - 1])
        };
        matches!(path.last(), Some(PathStep::Variant(_))) && differing.iter().any(is_sibling)
    };
    let mut paths: Vec<Path> =
        differing.iter().map(|path| path[..path.len() - usize::from(is_choice(path))].to_vec()).collect();
    paths.sort();
    paths.dedup_by(|path, outer| path.starts_with(outer));
    paths
}
