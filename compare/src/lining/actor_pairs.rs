//! Which of B's actors are which of A's.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use afteraction_core::Value;
use afteraction_core::value::ValueTools;

use crate::values::for_each_leaf;

/// Which of B's actors are which of A's. Actors go by their labels: a stable name, or else the id.
#[derive(Clone, Default)]
pub(crate) struct ActorPairs {
    /// For each of B's labels that is not its own in A, the one that is used for it.
    pub common: HashMap<String, String>,
    /// Each as A's and B's, where they differ.
    pub pairs: Vec<[String; 2]>,
    /// The fields in which an imported log names actors.
    pub references: BTreeSet<String>,
    /// Those that hold nothing but labels of actors, and yet agree better as they are.
    pub doubtful: Vec<String>,
}

impl ActorPairs {
    /// Whether any actor of B goes by another label than its own.
    pub fn is_in_use(&self) -> bool {
        !self.common.is_empty()
    }

    pub fn common_label<'l>(&'l self, side: usize, label: &'l str) -> Cow<'l, str> {
        Cow::Borrowed(self.common.get(label).filter(|_| side == 1).map_or(label, String::as_str))
    }

    pub fn has_references(&self, type_name: &str) -> bool {
        self.references.iter().any(|path| crate::rules::pattern::covers(type_name, path))
    }

    /// Rewrites the references in one of B's messages as A has them.
    pub fn follow_references(&self, type_name: &str, value: &mut Value) {
        if !self.has_references(type_name) {
            return;
        }
        for_each_leaf(&mut type_name.to_owned(), value, &mut |path, leaf| {
            let Some(label) = self.common.get(&*leaf.as_key()).filter(|_| self.references.contains(path))
            else {
                return;
            };
            let number = leaf.as_integer().and_then(|_| label.parse().ok());
            *leaf = number.map_or_else(|| Value::Str(label.clone()), Value::I64);
        });
    }
}
