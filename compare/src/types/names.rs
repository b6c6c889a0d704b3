//! Gives the fields and variants of both sides the same names, by the user's rules and by serde's aliases.

use std::collections::BTreeMap;
use std::sync::Arc;

use afteraction_core::steps::{name_of, steps};
use afteraction_core::text::join;
use afteraction_core::value::{Columns, Path, PathStep, Reading, path_text};

use crate::Rules;

/// A path within a type, as rules spell it. An actor type is saved as a map, but its paths are those within one actor.
pub(crate) fn field_text(path: &[PathStep], is_by_actor: bool) -> String {
    path_text(path.strip_prefix(&[PathStep::Item]).filter(|_| is_by_actor).unwrap_or(path))
}

/// How one side's names for one type become the common ones.
#[derive(Clone, Default)]
pub(crate) struct Names {
    /// The rules' new name for each old path within the type.
    by_rule: BTreeMap<String, Arc<str>>,
    /// The new name for each path that is common but for its last step.
    pub by_alias: BTreeMap<Path, Arc<str>>,
    is_by_actor: bool,
}

impl Names {
    pub fn new(rules: &Rules, stored_type: &str, is_by_actor: bool) -> Self {
        let by_rule =
            rules.field_renames(stored_type).map(|(from, to)| (from.to_owned(), name_of(to).into()));
        Self { by_rule: by_rule.collect(), by_alias: BTreeMap::new(), is_by_actor }
    }

    pub fn common(&self, stored: &[PathStep]) -> Path {
        let mut path = Path::with_capacity(stored.len());
        for (step, depth) in stored.iter().zip(1..) {
            path.push(step.clone());
            if step.name().is_some()
                && let Some(name) =
                    self.rule_for(&stored[..depth], &path).map(|rule| rule.1).or(self.by_alias.get(&path))
            {
                path[depth - 1] = step.renamed(name.clone());
            }
        }
        path
    }

    /// A rule may spell the way to a field by the old names or the new.
    fn rule_for(&self, stored: &[PathStep], half_common: &[PathStep]) -> Option<(&String, &Arc<str>)> {
        let rule = |path| self.by_rule.get_key_value(&field_text(path, self.is_by_actor));
        if self.by_rule.is_empty() { None } else { rule(stored).or_else(|| rule(half_common)) }
    }

    /// The old path in the rule that renames a path's last step, if one does.
    pub fn rule_of(&self, stored: &[PathStep]) -> Option<&str> {
        let (last, parent) = stored.split_last().filter(|_| !self.by_rule.is_empty())?;
        let half_common = [&self.common(parent)[..], std::slice::from_ref(last)].concat();
        self.rule_for(stored, &half_common).map(|(from, _)| from.as_str())
    }

    /// The names from which a common path may have got its last step.
    pub fn earlier_names(&self, common: &[PathStep]) -> Vec<Arc<str>> {
        let Some((name, parent)) =
            common.split_last().and_then(|(last, parent)| Some((last.name()?, parent)))
        else {
            return Vec::new();
        };
        let aliases =
            self.by_alias.iter().filter(|(path, new)| *new == name && path[..path.len() - 1] == *parent);
        let rules = self.by_rule.iter().filter(|(_, new)| *new == name);
        let aliases = aliases.filter_map(|(path, _)| path.last()?.name().cloned());
        aliases
            .chain(rules.filter_map(|(from, _)| steps(from).last().map(|step| name_of(step).into())))
            .collect()
    }
}

/// Reads a stored type's fields and variants under the rules' new names, for a game that is to load them.
pub fn renamed_fields(rules: &Rules, stored_type: &str, is_actors: bool, columns: &mut Columns) {
    let names = Names::new(rules, stored_type, is_actors);
    if names.by_rule.is_empty() {
        return;
    }
    let mut readings = vec![Reading::default(); columns.shapes().len()];
    columns.walk(|visit| {
        let common = columns.named_path(visit).map(|path| names.common(&path));
        readings[visit.shape as usize].name = common.and_then(|path| path.last()?.name().cloned());
    });
    columns.read_as(readings);
}

/// A whole path as rules spell it.
pub(crate) fn full_text(type_name: &str, path: &[PathStep], is_by_actor: bool) -> String {
    join(type_name, &field_text(path, is_by_actor))
}
