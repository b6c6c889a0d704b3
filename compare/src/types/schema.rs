//! What one side's types look like, as its values have revealed them.

use std::collections::{BTreeMap, BTreeSet};

use afteraction_core::PartKind;
use afteraction_core::registry::BUS_PART;
use afteraction_core::value::{Columns, Kind, Kinds, Path, TypeFacts};
use afteraction_format::{Header, Subject};
use afteraction_store::{Blocks, DetailCursor, Recording, TickCursor};

use crate::Result;

/// Positions past these are compared by value, but their types are not followed.
const MAX_POSITIONS: usize = 50_000;

/// A message type and a part may share a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TypeKey {
    pub is_part: bool,
    pub name: String,
}

impl TypeKey {
    pub fn message(name: &str) -> Self {
        Self { is_part: false, name: name.to_owned() }
    }

    pub fn part(name: &str) -> Self {
        Self { is_part: true, name: name.to_owned() }
    }
}

/// What has been seen at one position.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seen {
    /// With `Field` for any struct, and `Label` for any enum.
    kinds: Kinds,
    /// How many structs stood here.
    pub structs: u64,
    /// For a field, how many structs had it.
    pub uses: u64,
}

impl Seen {
    /// Returns whether that is news.
    fn add(&mut self, kind: Kind) -> bool {
        let before = self.kinds;
        match kind {
            Kind::Unused | Kind::Alias | Kind::Absent => {}
            Kind::End => self.kinds.add(Kind::Field),
            Kind::Variant => self.kinds.add(Kind::Label),
            kind => self.kinds.add(kind),
        }
        self.kinds != before
    }

    pub fn absorb(&mut self, other: Self) {
        self.kinds.0 |= other.kinds.0;
        self.structs += other.structs;
        self.uses += other.uses;
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds.has(kind)
    }

    pub fn is_optional(&self) -> bool {
        self.has(Kind::Some) || self.has(Kind::None)
    }

    /// The kinds of its values, looking through options.
    pub fn contents(&self) -> Vec<Kind> {
        self.kinds.iter().filter(|kind| !matches!(kind, Kind::Some | Kind::None)).collect()
    }
}

#[derive(Clone, Default)]
pub(crate) struct TypeSchema {
    pub positions: BTreeMap<Path, Seen>,
    pub facts: TypeFacts,
    pub is_actors: bool,
    /// Whether it is a map from the ids of entities.
    pub has_entities: bool,
}

/// By the side's own names.
#[derive(Clone, Default)]
pub(crate) struct Schema {
    pub types: BTreeMap<TypeKey, TypeSchema>,
    /// The names of its externals.
    pub externals: BTreeSet<String>,
    positions: usize,
}

impl Schema {
    /// The types that a side has registered, with nothing known of them yet.
    pub fn of_header(header: &Header) -> Self {
        let messages = header.types.iter().map(|name| TypeKey::message(name));
        let keys = messages.chain(header.parts.iter().map(|name| TypeKey::part(name)));
        Self { types: keys.map(|key| (key, TypeSchema::default())).collect(), ..Self::default() }
    }

    /// Reads a whole recording.
    pub fn of_recording(recording: &Recording) -> Result<Self> {
        let header = recording.header();
        let mut schema = Self::of_header(header);
        let mut cursor = TickCursor::new(recording);
        for entry in recording.tick_entries() {
            let names: Vec<_> = cursor.block(entry.span.first_tick)?.type_names().cloned().collect();
            for (name, stream) in names.iter().zip(0..) {
                schema.add(&TypeKey::message(name), &cursor.schema(stream)?);
            }
            let externals = entry.span.range().flat_map(|tick| cursor.current().externals(tick));
            schema.externals.extend(externals.map(|external| external.name.clone()));
        }
        for entry in recording.keyframe_entries() {
            for part in recording.keyframe_in(entry)?.parts {
                let key = TypeKey::part(&part.name);
                schema.add(&key, &part.columns);
                schema.types.entry(key).or_default().is_actors = part.kind == PartKind::Actors;
            }
        }
        for digests in DetailCursor::new(recording).all_digests() {
            let digests = digests?;
            for (subject, facts) in &digests.facts {
                let key = match *subject {
                    Subject::Message(index) => header.types.get(index).map(|name| TypeKey::message(name)),
                    Subject::Part(index) => header.parts.get(index).map(|name| TypeKey::part(name)),
                };
                key.into_iter().for_each(|key| schema.types.entry(key).or_default().facts.absorb(facts));
            }
            // These name the fields that come and go between two keyframes.
            for part in digests.parts {
                let Some(name) = header.parts.get(part.part).filter(|name| *name != BUS_PART) else {
                    continue;
                };
                let fields = part.fields.into_iter().map(|(path, kinds, _)| (path, kinds));
                schema.add_fields(&TypeKey::part(name), fields);
            }
        }
        Ok(schema)
    }

    /// Returns whether the values show anything new.
    pub fn add(&mut self, key: &TypeKey, columns: &Columns) -> bool {
        if !self.types.contains_key(key) {
            self.types.insert(key.clone(), TypeSchema::default());
        }
        let Some(TypeSchema { positions, has_entities, .. }) = self.types.get_mut(key) else { return false };
        *has_entities |= columns.has_entity_keys();
        let known = positions.len();
        let room = known + MAX_POSITIONS.saturating_sub(self.positions);
        let mut has_new_kind = false;
        columns.walk(|visit| {
            let shape = &columns.shapes()[visit.shape as usize];
            if positions.len() < room && !positions.contains_key(visit.position) {
                positions.insert(visit.position.to_vec(), Seen::default());
            }
            let Some(seen) = positions.get_mut(visit.position) else { return };
            has_new_kind |= seen.add(shape.kind);
            if shape.kind == Kind::End {
                seen.structs += shape.count as u64;
            }
            let named = columns
                .named_path(visit)
                .filter(|path| positions.len() < room || positions.contains_key(path));
            if let Some(path) = named {
                positions.entry(path).or_default().uses += shape.count as u64;
            }
        });
        self.positions += positions.len() - known;
        has_new_kind || positions.len() > known
    }

    fn add_fields(&mut self, key: &TypeKey, fields: impl Iterator<Item = (Path, Kinds)>) {
        let positions = &mut self.types.entry(key.clone()).or_default().positions;
        for (path, kinds) in fields {
            let is_known = positions.contains_key(&path);
            if is_known || self.positions < MAX_POSITIONS {
                self.positions += usize::from(!is_known);
                let seen = positions.entry(path).or_default();
                kinds.iter().for_each(|kind| _ = seen.add(kind));
            }
        }
    }
}
