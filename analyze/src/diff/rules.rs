//! What a comparison tolerates, ignores and renames.

use std::collections::BTreeMap;

pub(crate) use afteraction_core::text::join;
use afteraction_core::text::printable;
use serde::Deserialize;

/// Rules could not be read, or make no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum RulesError {
    #[error("line {line}: {}", printable(.problem))]
    Syntax { line: usize, problem: String },
    #[error("the tolerance for {path:?} is negative or not a number; give 0 or more")]
    BadTolerance { path: String },
    #[error(
        "{from:?} cannot become {to:?}; a field keeps its place, so change only the last part of its path"
    )]
    BadRename { from: String, to: String },
    #[error(
        "{from:?} to {to:?} chains with another rename; renames apply to both recordings, so no name can be both old and new"
    )]
    ChainedRename { from: String, to: String },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tolerance {
    pub abs: f64,
    pub rel: f64,
}

impl Tolerance {
    pub fn is_exact(self) -> bool {
        self == Self::default()
    }

    /// `distance` comes apart, because two large integers can differ by less than a float can show.
    #[inline]
    pub fn allows(self, a: f64, b: f64, distance: f64) -> bool {
        distance.is_finite() && distance <= self.abs + self.rel * a.abs().max(b.abs())
    }
}

/// What a [`Diff`](crate::Diff) tolerates, ignores and renames. By default, nothing.
///
/// A path is the name of a message type or of a part of the state, then any fields, joined by dots:
/// `hit`, `hit.damage`, `tank.pos.0`. It covers all that is below it, and `*` stands for any one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub(crate) everywhere: Tolerance,
    pub(crate) tolerances: BTreeMap<String, Tolerance>,
    pub(crate) ignored: Vec<String>,
    pub(crate) renames: BTreeMap<String, String>,
    pub(crate) ignores_order: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RulesFile {
    abs: f64,
    rel: f64,
    ignore: Vec<String>,
    ignore_order: bool,
    tolerance: toml::Table,
    rename: toml::Table,
}

/// TOML reads an unquoted `hit.damage` as nested tables, so those are joined up again.
fn flatten(prefix: &str, table: toml::Table, entries: &mut Vec<(String, toml::Value)>) {
    for (key, value) in table {
        let path = if prefix.is_empty() { key } else { format!("{prefix}.{key}") };
        match value {
            toml::Value::Table(inner) => flatten(&path, inner, entries),
            value => entries.push((path, value)),
        }
    }
}

impl Rules {
    /// No rules: every difference counts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads rules as `docs/comparing.md` shows them.
    pub fn from_toml(text: &str) -> Result<Self, RulesError> {
        let text = text.trim_start_matches('\u{feff}');
        let syntax = |offset: usize, problem: String| RulesError::Syntax {
            line: text[..offset].matches('\n').count() + 1,
            problem,
        };
        let file: RulesFile = toml::from_str(text)
            .map_err(|error| syntax(error.span().map_or(0, |span| span.start), error.message().to_owned()))?;
        let misread = |path: &str, remedy: &str| {
            let offset = text.find(path).or_else(|| text.find(path.rsplit_once('.')?.0)).unwrap_or(0);
            syntax(offset, format!("{path:?} cannot be read; {remedy}"))
        };
        let mut rules = Self { ignored: file.ignore, ignores_order: file.ignore_order, ..Self::new() }
            .tolerance(file.abs, file.rel)?;
        let (mut tolerances, mut renames) = (Vec::new(), Vec::new());
        flatten("", file.tolerance, &mut tolerances);
        flatten("", file.rename, &mut renames);
        for (key, value) in tolerances {
            let number = value.as_float().or(value.as_integer().map(|integer| integer as f64));
            let known = |path: &str| rules.tolerances.get(path).copied().unwrap_or_default();
            let (path, Tolerance { abs, rel }) = match (key.rsplit_once('.'), number) {
                (Some((path, "abs")), Some(abs)) => (path, Tolerance { abs, ..known(path) }),
                (Some((path, "rel")), Some(rel)) => (path, Tolerance { rel, ..known(path) }),
                _ => {
                    return Err(misread(
                        &key,
                        "write a tolerance as \"hit.damage\" = { abs = 0.5, rel = 0 }",
                    ));
                }
            };
            rules = rules.tolerance_for(path, abs, rel)?;
        }
        for (from, to) in renames {
            rules = rules
                .rename(&from, to.as_str().ok_or_else(|| misread(&from, "give the new path in quotes"))?)?;
        }
        Ok(rules)
    }

    fn checked(path: &str, abs: f64, rel: f64) -> Result<Tolerance, RulesError> {
        if abs >= 0.0 && rel >= 0.0 {
            Ok(Tolerance { abs, rel })
        } else {
            Err(RulesError::BadTolerance { path: path.to_owned() })
        }
    }

    /// Lets any two numbers match if |a − b| ≤ `abs` + `rel` · max(|a|, |b|).
    pub fn tolerance(self, abs: f64, rel: f64) -> Result<Self, RulesError> {
        Ok(Self { everywhere: Self::checked("all numbers", abs, rel)?, ..self })
    }

    /// A tolerance for the numbers under one path. The longest path that fits applies.
    pub fn tolerance_for(mut self, path: &str, abs: f64, rel: f64) -> Result<Self, RulesError> {
        self.tolerances.insert(path.to_owned(), Self::checked(path, abs, rel)?);
        Ok(self)
    }

    /// Leaves out everything under a path.
    pub fn ignore(mut self, path: &str) -> Self {
        self.ignored.push(path.to_owned());
        self
    }

    /// Lets the messages of a tick come in any order.
    pub fn ignore_order(self) -> Self {
        Self { ignores_order: true, ..self }
    }

    /// Reads a type, part, field or variant under a new name: `hit` as `impact`, or `hit.dmg` as
    /// `hit.damage`. Other rules use the new names.
    pub fn rename(mut self, from: &str, to: &str) -> Result<Self, RulesError> {
        if from.is_empty() || to.is_empty() || to.ends_with('.') {
            return Err(RulesError::BadRename { from: from.to_owned(), to: to.to_owned() });
        }
        if from != to && (self.renames.contains_key(to) || self.renames.values().any(|other| other == from)) {
            return Err(RulesError::ChainedRename { from: from.to_owned(), to: to.to_owned() });
        }
        self.renames.insert(from.to_owned(), to.to_owned());
        Ok(self)
    }

    pub(crate) fn ignores(&self, path: &str) -> bool {
        self.ignored.iter().any(|pattern| covers(pattern, path))
    }

    pub(crate) fn tolerance_at(&self, path: &str) -> Tolerance {
        let fitting = self.tolerances.iter().filter(|(pattern, _)| covers(pattern, path));
        fitting
            .max_by_key(|(pattern, _)| pattern.split('.').count())
            .map_or(self.everywhere, |(_, tolerance)| *tolerance)
    }

    pub(crate) fn type_name<'a>(&'a self, stored: &'a str) -> &'a str {
        self.renames.get(stored).map_or(stored, String::as_str)
    }

    /// The new name of a field, whose rule may spell its type by the old name or the new.
    pub(crate) fn field_name(&self, stored_type: &str, field_path: &str) -> Option<&str> {
        let rule = |type_name: &str| self.renames.get(&join(type_name, field_path));
        rule(stored_type).or_else(|| rule(self.type_name(stored_type)))?.rsplit('.').next()
    }

    /// Whether any rule bears on something inside a type or part, which a hash of the whole cannot honour.
    pub(crate) fn reach_into(&self, name: &str) -> bool {
        let mut patterns = self.ignored.iter().chain(self.tolerances.keys()).chain(self.renames.values());
        patterns.any(|pattern| overlap(pattern, name))
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &str> {
        self.ignored.iter().chain(self.tolerances.keys()).map(String::as_str)
    }
}

fn overlap(pattern: &str, path: &str) -> bool {
    pattern
        .split('.')
        .zip(path.split('.'))
        .all(|(wanted, step)| wanted == step || wanted == "*" || step == "*")
}

pub(crate) fn covers(pattern: &str, path: &str) -> bool {
    overlap(pattern, path) && pattern.split('.').count() <= path.split('.').count()
}

/// The `abs` and `rel` that [`Rules::tolerance`] set.
pub fn general_tolerance(rules: &Rules) -> (f64, f64) {
    (rules.everywhere.abs, rules.everywhere.rel)
}
