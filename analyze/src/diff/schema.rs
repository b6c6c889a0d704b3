//! Finds what each recording's types look like, and how that has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use afteraction_core::value::{Columns, Kind};
use afteraction_store::{self as store, Recording, ReplayError, TickCursor};

use super::TypeChange;
use super::rules::{Rules, covers, join};

/// Positions past these are compared by value, but their types are not followed.
const MAX_PATH_BYTES: usize = 2048;
const MAX_PATHS: usize = 50_000;

/// Visits each shape with the path of its position. A field's or variant's own name is not yet in it.
pub(crate) fn walk(columns: &Columns, mut visit: impl FnMut(&str, u32)) {
    let mut stack: Vec<(u32, Rc<str>)> = vec![(0, "".into())];
    while let Some((node, path)) = stack.pop() {
        for id in columns.shapes_of(node) {
            visit(&path, id);
            let shape = &columns.shapes()[id as usize];
            for (index, child) in shape.children().enumerate().rev().filter(|_| path.len() < MAX_PATH_BYTES) {
                let below = match shape.kind {
                    Kind::Field | Kind::Variant if index == 0 => join(&path, &shape.name).into(),
                    Kind::Tuple => join(&path, &index.to_string()).into(),
                    Kind::Map if index == 0 => continue,
                    Kind::Seq | Kind::Map => join(&path, "*").into(),
                    _ => path.clone(),
                };
                stack.push((child, below));
            }
        }
    }
}

/// Gives fields and variants their new names, and returns the paths that had them.
pub(crate) fn rename(
    columns: &mut Columns,
    stored_type: &str,
    is_actors: bool,
    rules: &Rules,
) -> Vec<String> {
    let mut renamed = Vec::new();
    if !rules.renames.is_empty() {
        walk(columns, |path, id| {
            let shape = &columns.shapes()[id as usize];
            let path = join(within_actor(path, is_actors), &shape.name);
            renamed.extend(
                rules
                    .field_name(stored_type, &path)
                    .filter(|_| shape.kind.has_name())
                    .map(|name| (id, name, path)),
            );
        });
    }
    let apply = |(id, name, path): (u32, &str, String)| {
        columns.shape_mut(id).name = name.into();
        path
    };
    renamed.into_iter().map(apply).collect()
}

/// An actor type is saved as a map, but its paths are those within one actor.
fn within_actor(path: &str, is_actors: bool) -> &str {
    if is_actors { path.trim_start_matches('*').trim_start_matches('.') } else { path }
}

#[derive(Default)]
struct TypeShape {
    /// What has been seen at each path.
    kinds: BTreeMap<String, BTreeSet<Kind>>,
    /// For each struct field's path, that of its struct, and its name.
    fields: BTreeMap<String, (String, String)>,
}

/// A message type and a part may share a name.
type TypeKey = (bool, String);

#[derive(Default)]
pub(crate) struct Schema {
    types: BTreeMap<TypeKey, TypeShape>,
    paths: usize,
    used_renames: BTreeSet<String>,
}

impl Schema {
    pub fn of(recording: &Recording, rules: &Rules) -> Result<Self, ReplayError> {
        let (mut schema, mut cursor) = (Self::default(), TickCursor::new(recording));
        let header = store::header(recording);
        for (is_part, names) in [(false, &header.types), (true, &header.parts)] {
            names.iter().for_each(|name| schema.add(is_part, name, false, &mut Columns::default(), rules));
        }
        for entry in store::tick_entries(recording) {
            let names: Vec<_> = cursor.block(entry.span.first_tick)?.type_names().cloned().collect();
            for (name, stream) in names.iter().zip(0..) {
                schema.add(false, name, false, cursor.values(stream)?, rules);
            }
        }
        for tick in recording.keyframes() {
            for mut part in
                store::keyframe_at(recording, tick)?.into_iter().flat_map(|keyframe| keyframe.parts)
            {
                schema.add(
                    true,
                    &part.name,
                    part.kind == afteraction_core::PartKind::Actors,
                    &mut part.columns,
                    rules,
                );
            }
        }
        Ok(schema)
    }

    fn add(&mut self, is_part: bool, stored: &str, is_actors: bool, columns: &mut Columns, rules: &Rules) {
        let name = rules.type_name(stored);
        let renamed = rename(columns, stored, is_actors, rules);
        self.used_renames.extend(renamed.iter().flat_map(|path| [join(stored, path), join(name, path)]));
        self.used_renames.extend((name != stored).then(|| stored.to_owned()));
        if self.paths >= MAX_PATHS {
            return;
        }
        let TypeShape { kinds, fields } = self.types.entry((is_part, name.to_owned())).or_default();
        let known = kinds.len();
        walk(columns, |path, id| {
            let shape = &columns.shapes()[id as usize];
            if is_actors && path.is_empty() {
                return;
            }
            let path = within_actor(path, is_actors);
            let seen = kinds.entry(path.to_owned()).or_default();
            match shape.kind {
                Kind::Unused | Kind::Alias | Kind::Absent | Kind::None | Kind::Some => {}
                Kind::End => _ = seen.insert(Kind::Field),
                Kind::Variant => _ = seen.insert(Kind::Label),
                kind => _ = seen.insert(kind),
            }
            if shape.kind == Kind::Field {
                fields
                    .entry(join(path, &shape.name))
                    .or_insert_with(|| (path.to_owned(), shape.name.to_string()));
            }
        });
        self.paths += 1 + kinds.len() - known;
    }

    fn has_match(&self, pattern: &str) -> bool {
        let fits = |name: &str, path: &str| covers(pattern, &join(name, path));
        self.types.iter().any(|((_, name), shape)| shape.kinds.keys().any(|path| fits(name, path)))
    }
}

pub(crate) fn unmatched_rules(schemas: &[Schema; 2], rules: &Rules) -> Vec<String> {
    let unmatched =
        rules.patterns().filter(|pattern| !schemas.iter().any(|schema| schema.has_match(pattern)));
    let unused =
        rules.renames.keys().filter(|from| !schemas.iter().any(|schema| schema.used_renames.contains(*from)));
    unmatched
        .chain(unused.map(String::as_str))
        .map(|path| format!("the rule for {path:?} matches nothing"))
        .collect()
}

/// What has changed about one type, so that values are not blamed for it.
#[derive(Default)]
pub(crate) struct Reshaping {
    pub is_one_sided: bool,
    /// The names of fields that only one side has.
    pub one_sided_fields: BTreeSet<String>,
    /// Paths whose values are of another sort altogether.
    pub incomparable: Vec<String>,
}

pub(crate) type Reshapings = BTreeMap<TypeKey, Reshaping>;

fn labels(kinds: &BTreeSet<Kind>) -> String {
    let labels: Vec<_> = kinds.iter().map(|kind| kind.label()).collect();
    if labels.is_empty() { "option".to_owned() } else { labels.join(" or ") }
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

/// `is_typed` is false for imported logs, whose numbers have no declared width and whose types no list.
pub(crate) fn changes([a, b]: &[Schema; 2], is_typed: bool, rules: &Rules) -> (Vec<TypeChange>, Reshapings) {
    let (mut changes, mut reshapings) = (Vec::new(), Reshapings::new());
    for key @ (is_part, name) in a.types.keys().chain(b.types.keys()).collect::<BTreeSet<_>>() {
        let mut report = |field: Option<&str>, a: Option<String>, b: Option<String>| {
            if !rules.ignores(&join(name, field.unwrap_or(""))) {
                changes.push(TypeChange { type_name: name.clone(), field: field.map(str::to_owned), a, b });
            }
        };
        let (Some(a), Some(b)) = (a.types.get(key), b.types.get(key)) else {
            if is_typed {
                let what = |schema: &Schema| {
                    schema.types.get(key).map(|_| if *is_part { "part" } else { "message type" }.to_owned())
                };
                report(None, what(a), what(b));
                reshapings.entry(key.clone()).or_default().is_one_sided = true;
            }
            continue;
        };
        let is_struct = |shape: &TypeShape, path: &str| {
            shape.kinds.get(path).is_some_and(|kinds| kinds.contains(&Kind::Field))
        };
        for (one, other) in [(a, b), (b, a)] {
            for (path, (parent, field)) in &one.fields {
                // In a log, null is the same as missing, and objects without a key in common are an enum's variants.
                let is_field = || {
                    let is_shared = |(known, (owner, _)): (&String, &(String, String))| {
                        owner == parent && other.fields.contains_key(known)
                    };
                    is_typed
                        || (one.kinds.get(path).is_some_and(|kinds| !kinds.is_empty())
                            && one.fields.iter().any(is_shared))
                };
                if !other.fields.contains_key(path) && is_struct(other, parent) && is_field() {
                    let what =
                        |shape: &TypeShape| shape.fields.get(path).and(shape.kinds.get(path)).map(labels);
                    report(Some(path), what(a), what(b));
                    reshapings.entry(key.clone()).or_default().one_sided_fields.insert(field.clone());
                }
            }
        }
        for (path, kinds_a, kinds_b) in
            a.kinds.iter().filter_map(|(path, kinds)| Some((path, kinds, b.kinds.get(path)?)))
        {
            let may_be_enum = |kind| !is_typed && matches!(kind, Kind::Str | Kind::Field);
            let are_alike = |a, b| sort_of(a) == sort_of(b) || (may_be_enum(a) && may_be_enum(b));
            let is_comparable = kinds_a.iter().any(|&a| kinds_b.iter().any(|&b| are_alike(a, b)));
            if !kinds_a.is_empty()
                && !kinds_b.is_empty()
                && kinds_a.is_disjoint(kinds_b)
                && (is_typed || !is_comparable)
            {
                report(
                    Some(path).filter(|path| !path.is_empty()).map(String::as_str),
                    Some(labels(kinds_a)),
                    Some(labels(kinds_b)),
                );
                let reshaping = reshapings.entry(key.clone()).or_default();
                reshaping.incomparable.extend((!is_comparable).then(|| join(name, path)));
            }
        }
    }
    (changes, reshapings)
}
