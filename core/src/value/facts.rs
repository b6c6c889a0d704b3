//! What only the build that has a Rust type can know of it: its hash tables, and its `#[serde(alias)]` names.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::columns::Reading;
use super::{Columns, Kind, Path, ValueError};

/// Loads a row into a Rust type, and saves it again.
pub type Reload = fn(&mut Columns, usize) -> Result<Columns, ValueError>;

/// How a part of the state is hashed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hashing {
    /// From its saved form, so that any reader can do the same.
    #[default]
    Standard,
    /// By the game's own function.
    Own,
    /// By the game's own function, and every change to the part is also a message.
    Mirrored,
}

/// What a message type or part does not show in its stored values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypeFacts {
    /// How it is hashed, if it is a part.
    pub hashing: Hashing,
    /// The positions of its hash tables.
    pub unordered: BTreeSet<Path>,
    /// Its fields and variants that are read under another name too, each with that name.
    pub aliases: BTreeSet<(Path, Arc<str>)>,
}

impl TypeFacts {
    /// Adds what else is known of the same type.
    pub fn absorb(&mut self, other: &Self) {
        self.hashing = self.hashing.max(other.hashing);
        self.unordered.extend(other.unordered.iter().cloned());
        self.aliases.extend(other.aliases.iter().cloned());
    }
}

/// Gathers the facts of one type from values that this build has just saved.
#[derive(Clone, Debug, Default)]
pub struct FactFinder {
    /// What has been found so far.
    pub facts: TypeFacts,
    probed: BTreeSet<Path>,
}

impl FactFinder {
    /// Finds hash tables, which takes no time to speak of.
    pub fn find_hash_tables(&mut self, columns: &Columns) {
        if (0..columns.shapes.len() as u32).any(|shape| columns.is_unordered(shape)) {
            columns.walk(|visit| {
                if columns.is_unordered(visit.shape) {
                    self.facts.unordered.insert(visit.position.to_vec());
                }
            });
        }
    }

    /// Finds the aliases of the fields and variants that it has not met before.
    ///
    /// serde lists a type's names and aliases together, each alias next to its name, and does not say which
    /// belongs to which. So a neighbour is put in the name's place: it is an alias if the same value loads.
    pub fn find_aliases(&mut self, columns: &Columns, reload: Reload) {
        let mut named = Vec::new();
        columns.walk(|visit| named.extend(columns.named_path(visit).map(|path| (path, visit.shape))));
        let in_use: BTreeSet<Path> = named.iter().map(|(path, _)| path.clone()).collect();
        named.retain(|(path, shape)| has_values(columns, *shape) && self.probed.insert(path.clone()));
        if named.is_empty() {
            return;
        }
        let mut columns = columns.clone();
        columns.read_as(Vec::new());
        let loaded = |columns: &mut Columns, row| reload(columns, row).ok()?.order_free_hash(0).ok();
        let Some(expected) =
            (0..columns.rows).map(|row| loaded(&mut columns, row)).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        for (path, shape) in named {
            let (name, known) =
                (&columns.shapes[shape as usize].name, columns.shapes[shape as usize].known_names);
            let Some(place) = known.iter().position(|known| **known == **name) else { continue };
            let mut is_alias = |candidate: &&&str| {
                let mut sibling = path.clone();
                sibling.last_mut().into_iter().for_each(|step| *step = step.renamed((**candidate).into()));
                let mut readings = vec![Reading::default(); shape as usize + 1];
                readings[shape as usize].name = Some((**candidate).into());
                columns.read_as(readings);
                !in_use.contains(&sibling)
                    && expected.iter().zip(0..).all(|(&hash, row)| loaded(&mut columns, row) == Some(hash))
            };
            let mut aliases: Vec<_> = known[..place].iter().rev().take_while(&mut is_alias).collect();
            aliases.extend(known[place + 1..].iter().take_while(&mut is_alias));
            self.facts.aliases.extend(aliases.into_iter().map(|&alias| (path.clone(), alias.into())));
        }
    }
}

/// False for a field that has only been skipped.
fn has_values(columns: &Columns, id: u32) -> bool {
    let shape = &columns.shapes[id as usize];
    let is_skipped = || columns.shapes_of(shape.child).all(|value| columns.kind_of(value) == Kind::Absent);
    shape.count > 0 && !(shape.kind == Kind::Field && is_skipped())
}
