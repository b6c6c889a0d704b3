//! One message type or part as both sides have it: what they share, and what has changed.

use std::collections::{BTreeMap, BTreeSet};

use afteraction_core::value::{Columns, Hashing, Kind, Path, PathStep, Reading};

use super::names::{Names, field_text, full_text};
use super::schema::{Seen, TypeSchema};
use crate::{Rules, TypeChange};

/// How far the schemas of two sides can be believed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typing {
    /// Both come from Rust types, and are whole.
    Declared,
    /// Both come from Rust types, and B's grows as its game runs.
    Growing,
    /// Both are imported logs, where an object may be a struct, a map or an enum, and numbers have no width.
    Inferred,
    /// Only one is an imported log, so their types say nothing of each other.
    Mixed,
}

/// One side's schema under the common names.
#[derive(Clone, Default)]
pub(crate) struct Half {
    pub names: Names,
    /// Each with its stored path.
    pub positions: BTreeMap<Path, (Seen, Path)>,
    /// The fields that the other side's type lacks.
    pub own_fields: BTreeSet<Path>,
}

impl Half {
    pub fn seen(&self, path: &[PathStep]) -> Option<&Seen> {
        self.positions.get(path).map(|(seen, _)| seen)
    }

    pub fn is_struct(&self, path: &[PathStep]) -> bool {
        self.seen(path).is_some_and(|seen| seen.has(Kind::Field))
    }

    fn fields_of<'h>(&'h self, parent: &'h [PathStep]) -> impl Iterator<Item = &'h Path> {
        let below = self.positions.range(parent.to_vec()..).map(|(path, _)| path);
        let below = below.take_while(move |path| path.starts_with(parent));
        below.filter(move |path| matches!(path[parent.len()..], [PathStep::Field(_)]))
    }

    fn is_in_every_struct(&self, field: &[PathStep]) -> bool {
        self.seen(field)
            .zip(self.seen(&field[..field.len() - 1]))
            .is_some_and(|(it, all)| it.uses == all.structs)
    }
}

#[derive(Clone, Default)]
pub(crate) struct TypePair {
    pub name: String,
    pub is_by_actor: bool,
    /// Whether its actors are entities that another part shows.
    pub is_shown: bool,
    pub hashing: Hashing,
    pub halves: [Half; 2],
    pub unordered: BTreeSet<Path>,
    /// Where equal values may hash apart, whatever is done about their names.
    pub retyped: BTreeSet<Path>,
    /// Where the sides' stored names or options differ.
    pub respelt: BTreeSet<Path>,
    /// Whole paths whose values are of another sort altogether.
    pub incomparable: Vec<String>,
    pub changes: Vec<TypeChange>,
}

fn sort_of(kind: Kind) -> Kind {
    use Kind::*;
    match kind {
        U8 | U16 | U32 | U64 | U128 | I8 | I16 | I32 | I64 | I128 | F32 | F64 => F64,
        Label => Str,
        Tuple => Seq,
        other => other,
    }
}

pub(crate) fn is_integer(kind: Kind) -> bool {
    sort_of(kind) == Kind::F64 && !matches!(kind, Kind::F32 | Kind::F64)
}

fn label(seen: &Seen) -> String {
    let labels: Vec<_> = seen.contents().into_iter().map(Kind::label).collect();
    if labels.is_empty() { "option".to_owned() } else { labels.join(" or ") }
}

impl TypePair {
    /// Each side comes with its own name for the type.
    pub fn new(name: &str, sides: [(&str, &TypeSchema); 2], rules: &Rules, typing: Typing) -> Self {
        let hashing = sides[0].1.facts.hashing.max(sides[1].1.facts.hashing);
        let is_plain_map = |seen: &Seen| seen.has(Kind::Map) && !seen.is_optional();
        let is_by_actor = sides.iter().any(|(_, schema)| {
            schema.is_actors
                || hashing == Hashing::Mirrored
                    && schema.positions.get(&Path::new()).is_some_and(is_plain_map)
        });
        let is_shown = is_by_actor && sides.iter().any(|(_, schema)| schema.has_entities);
        let mut pair = Self { name: name.to_owned(), is_by_actor, is_shown, hashing, ..Self::default() };
        for (half, (stored_name, _)) in pair.halves.iter_mut().zip(sides) {
            half.names = Names::new(rules, stored_name, is_by_actor);
        }
        pair.adopt_aliases(sides.map(|(_, schema)| schema));
        for (half, (_, schema)) in pair.halves.iter_mut().zip(sides) {
            pair.unordered.extend(schema.facts.unordered.iter().map(|path| half.names.common(path)));
            for (stored, &seen) in &schema.positions {
                let common = half.names.common(stored);
                match half.positions.get_mut(&common) {
                    // Two variants that have become one cannot be told apart again.
                    Some((known, _)) => {
                        known.absorb(seen);
                        pair.retyped.insert(common[..common.len().saturating_sub(1)].to_vec());
                    }
                    None => _ = half.positions.insert(common, (seen, stored.clone())),
                }
            }
        }
        if typing != Typing::Mixed {
            pair.find_own_fields(typing);
            pair.find_retypings(typing);
            pair.changes.retain(|change| {
                !rules.ignores(&afteraction_core::text::join(name, change.field.as_deref().unwrap_or("")))
            });
        }
        pair
    }

    /// One side's aliases rename the other's fields. Where each has the other's name as an alias, B's name stays.
    fn adopt_aliases(&mut self, schemas: [&TypeSchema; 2]) {
        for (owner, other) in [(1, 0), (0, 1)] {
            for (path, alias) in &schemas[owner].facts.aliases {
                let Some((step, parent)) = path.split_last() else { continue };
                let own_names = &self.halves[owner].names;
                let parent = own_names.common(parent);
                let with = |step: PathStep| [&parent[..], &[step]].concat();
                if !own_names.by_alias.contains_key(&with(step.clone())) {
                    let name = own_names.common(path).last().and_then(PathStep::name).cloned();
                    self.halves[other]
                        .names
                        .by_alias
                        .extend(name.map(|name| (with(step.renamed(alias.clone())), name)));
                }
            }
        }
    }

    fn report(&mut self, path: &[PathStep], a: Option<String>, b: Option<String>) {
        let field = Some(field_text(path, self.is_by_actor)).filter(|field| !field.is_empty());
        self.changes.push(TypeChange { type_name: self.name.clone(), field, a, b });
    }

    fn find_own_fields(&mut self, typing: Typing) {
        for side in [0, 1] {
            let (one, other) = (&self.halves[side], &self.halves[1 - side]);
            let mut are_keys_fixed = BTreeMap::new();
            let mut own = Vec::new();
            for (path, (seen, _)) in &one.positions {
                let Some((PathStep::Field(_), parent)) = path.split_last() else { continue };
                if other.positions.contains_key(path) || !other.is_struct(parent) {
                    continue;
                }
                let is_of_the_type = match typing {
                    // The game may yet show a field that only some values have, as in a tagged enum.
                    Typing::Growing => side == 1 || one.is_in_every_struct(path),
                    Typing::Inferred => {
                        !seen.contents().is_empty()
                            && *are_keys_fixed.entry(parent).or_insert_with(|| self.has_fixed_keys(parent))
                    }
                    _ => true,
                };
                own.extend(is_of_the_type.then(|| (path.clone(), label(seen))));
            }
            for (path, label) in own {
                let [a, b] = [0, 1].map(|of| (of == side).then(|| label.clone()));
                self.report(&path, a, b);
                self.halves[side].own_fields.insert(path);
            }
        }
    }

    /// Whether a log's objects at a position are structs. Keys that come and go, or that are numbers, are a
    /// map's, and objects without a key in common are an enum's variants.
    fn has_fixed_keys(&self, parent: &[PathStep]) -> bool {
        let is_fixed = |half: &Half, field: &Path| {
            let is_number =
                field.last().and_then(PathStep::name).is_some_and(|name| name.parse::<i64>().is_ok());
            let is_only_null = half.seen(field).is_some_and(|seen| seen.contents().is_empty());
            is_only_null || !is_number && half.is_in_every_struct(field)
        };
        let [a, b] = &self.halves;
        self.halves.iter().all(|half| half.fields_of(parent).all(|field| is_fixed(half, field)))
            && a.fields_of(parent).any(|field| b.positions.contains_key(field))
    }

    fn find_retypings(&mut self, typing: Typing) {
        let [a, b] = &self.halves;
        let shared = a
            .positions
            .iter()
            .filter_map(|(path, a)| Some((path.clone(), a.clone(), b.positions.get(path)?.clone())));
        for (path, (seen_a, stored_a), (seen_b, stored_b)) in shared.collect::<Vec<_>>() {
            if stored_a.last() != stored_b.last() {
                self.respelt.insert(path.clone());
                // The user knows of a rename that a rule makes.
                if self.halves[0]
                    .names
                    .rule_of(&stored_a)
                    .or(self.halves[1].names.rule_of(&stored_b))
                    .is_none()
                {
                    let named = |stored: &Path| Some(format!("named {}", stored.last()?.name()?));
                    self.report(&path, named(&stored_a), named(&stored_b));
                }
            }
            let (kinds_a, kinds_b) = (seen_a.contents(), seen_b.contents());
            let is_inferred = typing == Typing::Inferred;
            let may_be_enum = |kind| is_inferred && matches!(kind, Kind::Str | Kind::Field);
            let are_alike = |a, b| sort_of(a) == sort_of(b) || may_be_enum(a) && may_be_enum(b);
            let is_comparable = kinds_a.iter().any(|&a| kinds_b.iter().any(|&b| are_alike(a, b)));
            let are_both_known = !kinds_a.is_empty() && !kinds_b.is_empty();
            let is_same_kind =
                kinds_a.iter().any(|kind| kinds_b.contains(kind)) || is_inferred && is_comparable;
            let is_retyped = are_both_known && !is_same_kind;
            let is_plain = |seen: &Seen| !seen.is_optional() && !seen.contents().is_empty();
            let is_wrapped = !is_inferred
                && (is_plain(&seen_a) && seen_b.is_optional() || is_plain(&seen_b) && seen_a.is_optional());
            if is_retyped || is_wrapped {
                let text = |seen: &Seen| match is_wrapped && seen.has(Kind::Some) {
                    true => format!("optional {}", label(seen)),
                    false => label(seen),
                };
                self.report(&path, Some(text(&seen_a)), Some(text(&seen_b)));
            }
            if is_wrapped {
                self.respelt.insert(path.clone());
            }
            if is_retyped && !is_comparable {
                self.incomparable.push(full_text(&self.name, &path, self.is_by_actor));
            }
            if is_retyped && !kinds_a.iter().chain(&kinds_b).all(|&kind| is_integer(kind)) {
                self.retyped.insert(path);
            }
        }
    }

    /// Whether the hashes of equal values differ, unless one side's is worked out anew.
    pub fn is_reshaped(&self) -> bool {
        !self.respelt.is_empty() || self.halves.iter().any(|half| !half.own_fields.is_empty())
    }

    /// Whether a common path is, or lies in, a field that only one side has.
    pub fn is_one_sided(&self, path: &[PathStep]) -> bool {
        (1..=path.len()).any(|depth| self.halves.iter().any(|half| half.own_fields.contains(&path[..depth])))
    }

    /// Whether values may refer to actors.
    pub fn has_actors(&self) -> bool {
        let has_ids = |half: &Half| half.positions.values().any(|(seen, _)| seen.has(Kind::Actor));
        self.is_by_actor || self.halves.iter().any(has_ids)
    }

    /// How to read a side's values so that they have the common names, and only the shared fields.
    pub fn readings(&self, side: usize, columns: &Columns) -> Vec<Reading> {
        let half = &self.halves[side];
        let mut readings = vec![Reading::default(); columns.shapes().len()];
        columns.walk(|visit| {
            let reading = &mut readings[visit.shape as usize];
            if let Some(stored) = columns.named_path(visit) {
                let common = half.names.common(&stored);
                reading.is_hidden = half.own_fields.contains(&common);
                reading.name = common
                    .last()
                    .filter(|&step| Some(step) != stored.last())
                    .and_then(PathStep::name)
                    .cloned();
            } else if !self.unordered.is_empty()
                && matches!(columns.shapes()[visit.shape as usize].kind, Kind::Seq | Kind::Map)
            {
                reading.is_unordered = self.unordered.contains(&half.names.common(visit.position));
            }
        });
        if readings.iter().all(|reading| *reading == Reading::default()) { Vec::new() } else { readings }
    }
}
