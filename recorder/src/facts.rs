//! Gathers, on the worker, what a reader without the game cannot tell from its values.

use std::collections::BTreeMap;
use std::sync::Arc;

use afteraction_core::registry::Catalog;
use afteraction_core::saved::Keyframe;
use afteraction_core::value::{Columns, FactFinder, TypeFacts};
use afteraction_format::{Subject, TickBlock};

pub(crate) struct Facts {
    catalog: Arc<Catalog>,
    /// Finding aliases runs the game's `Deserialize`, which only a recording made for comparison is worth.
    finds_aliases: bool,
    finders: BTreeMap<Subject, FactFinder>,
}

impl Facts {
    pub fn new(catalog: Arc<Catalog>, finds_aliases: bool) -> Self {
        let mut finders: BTreeMap<Subject, FactFinder> = BTreeMap::new();
        for (index, part) in catalog.parts.iter().enumerate() {
            finders.entry(Subject::Part(index)).or_default().facts.hashing = part.hashing;
        }
        Self { catalog, finds_aliases, finders }
    }

    pub fn learn(&mut self, subject: Subject, columns: &Columns) {
        let finder = self.finders.entry(subject).or_default();
        finder.find_hash_tables(columns);
        let reload = match subject {
            Subject::Message(kind) => Some(self.catalog.messages[kind].reload),
            Subject::Part(part) => self.catalog.parts[part].reload,
        };
        if let Some(reload) = reload.filter(|_| self.finds_aliases) {
            finder.find_aliases(columns, reload);
        }
    }

    pub fn learn_messages(&mut self, block: &TickBlock) {
        for (name, stream) in block.type_names().zip(0..) {
            if let Some((kind, columns)) = self.catalog.kind_named(name).zip(block.decoded(stream)) {
                self.learn(Subject::Message(kind.into()), columns);
            }
        }
    }

    pub fn learn_keyframe(&mut self, keyframe: &Keyframe) {
        for saved in &keyframe.parts {
            if let Ok(part) = self.catalog.parts.binary_search_by(|part| part.name.cmp(&saved.name)) {
                self.learn(Subject::Part(part), &saved.columns);
            }
        }
    }

    /// Those that are worth storing.
    pub fn all(&self) -> Vec<(Subject, TypeFacts)> {
        let known = self.finders.iter().filter(|(_, finder)| finder.facts != TypeFacts::default());
        known.map(|(&subject, finder)| (subject, finder.facts.clone())).collect()
    }
}
