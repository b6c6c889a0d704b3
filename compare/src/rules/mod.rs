//! What a comparison tolerates, ignores, renames and lines up.

mod file;
pub(crate) mod pattern;

use std::collections::BTreeMap;
use std::str::FromStr;

use afteraction_core::steps::steps;
use afteraction_core::text::printable;
use pattern::{covers, depth, touches, with_plain_dots};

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
    #[error(
        "{list:?} cannot be keyed by {field:?}; name a list and a field of its items, as in world.units=id"
    )]
    BadKey { list: String, field: String },
    #[error("{text:?} is not a shift; give how many ticks later B is, such as 3 or -3, or \"auto\"")]
    BadShift { text: String },
}

/// How much later than A the same things happen in B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shift {
    /// So many ticks; fewer than none if B is earlier.
    Ticks(i64),
    /// As many ticks as most values agree on.
    Auto,
}

impl Default for Shift {
    fn default() -> Self {
        Self::Ticks(0)
    }
}

impl FromStr for Shift {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        match text.trim() {
            auto if auto.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            ticks => {
                ticks.parse().map(Self::Ticks).map_err(|_| RulesError::BadShift { text: text.to_owned() })
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// What a comparison tolerates, ignores, renames and lines up. By default, nothing.
///
/// A path is the name of a message type or of a part of the state, then any fields, joined by dots:
/// `hit`, `hit.damage`, `tank.pos.0`. It covers all that is below it, and `*` stands for any one step.
/// A dot within a name is `\.`, or a plain dot if that means nothing else.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub(crate) everywhere: Tolerance,
    pub(crate) tolerances: BTreeMap<String, Tolerance>,
    pub(crate) ignored: Vec<String>,
    /// What is ignored by no rule of the user's, such as what a copy made for others lacks.
    pub(crate) withheld: Vec<String>,
    /// The paths that plain dots do not name, since they spell another field too.
    pub(crate) escaped_only: Vec<String>,
    pub(crate) renames: BTreeMap<String, String>,
    /// For each list, the field that identifies its items.
    pub(crate) keys: BTreeMap<String, String>,
    pub(crate) ignores_order: bool,
    pub(crate) leaves_out_state: bool,
    pub(crate) matches_actors: bool,
    pub(crate) shift: Shift,
}

impl Rules {
    /// No rules: every difference counts.
    pub fn new() -> Self {
        Self::default()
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
        self.ignored.push(path.trim().to_owned());
        self
    }

    /// Lets the messages of a tick come in any order.
    pub fn ignore_order(self) -> Self {
        Self { ignores_order: true, ..self }
    }

    /// Leaves out the state, and compares messages alone.
    pub fn messages_only(self) -> Self {
        Self { leaves_out_state: true, ..self }
    }

    /// Holds each tick of A against a later or earlier one of B. Reports count in A's ticks.
    pub fn shift(self, shift: Shift) -> Self {
        Self { shift, ..self }
    }

    /// Pairs actors whose ids differ, by what they do.
    pub fn match_actors(self) -> Self {
        Self { matches_actors: true, ..self }
    }

    /// Pairs the items of the list at a path by one of their fields, and not by their places.
    pub fn key(mut self, list: &str, field: &str) -> Result<Self, RulesError> {
        if list.is_empty() || field.is_empty() {
            return Err(RulesError::BadKey { list: list.to_owned(), field: field.to_owned() });
        }
        self.keys.insert(list.to_owned(), field.to_owned());
        Ok(self)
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

    /// The other spelling under which a rule may name a path.
    pub(crate) fn respelt(&self, path: &str) -> Option<String> {
        with_plain_dots(path).filter(|_| !self.escaped_only.iter().any(|known| covers(known, path)))
    }

    fn covers(&self, pattern: &str, path: &str) -> bool {
        covers(pattern, path) || self.respelt(path).is_some_and(|plain| covers(pattern, &plain))
    }

    pub(crate) fn ignores(&self, path: &str) -> bool {
        self.ignored.iter().chain(&self.withheld).any(|pattern| self.covers(pattern, path))
    }

    pub(crate) fn tolerance_at(&self, path: &str) -> Tolerance {
        let fitting = self.tolerances.iter().filter(|(pattern, _)| self.covers(pattern, path));
        fitting.max_by_key(|(pattern, _)| depth(pattern)).map_or(self.everywhere, |(_, tolerance)| *tolerance)
    }

    pub(crate) fn type_name<'a>(&'a self, stored: &'a str) -> &'a str {
        self.renames.get(stored).map_or(stored, String::as_str)
    }

    /// Each old path within a type with its new last step. A rule may spell the type by its old name or its new.
    pub(crate) fn field_renames<'a>(
        &'a self,
        stored_type: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let new_type = self.type_name(stored_type);
        let old_types =
            self.renames.iter().filter(move |(_, to)| *to == new_type).map(|(from, _)| from.as_str());
        old_types.chain([new_type]).flat_map(move |type_name| {
            self.renames.iter().filter_map(move |(from, to)| {
                Some((from.strip_prefix(type_name)?.strip_prefix('.')?, steps(to).last()?))
            })
        })
    }

    /// Whether a rule bears on something inside a part, which a hash of the whole cannot honour.
    pub(crate) fn reach_into(&self, name: &str) -> bool {
        self.ignored.iter().chain(&self.withheld).any(|pattern| touches(pattern, name))
            || self.keys_in(name)
            || self.tolerances_in(name).any(|tolerance| !tolerance.is_exact())
    }

    /// Whether a keyed list lies in or around a path.
    pub(crate) fn keys_in(&self, path: &str) -> bool {
        let plain = self.respelt(path);
        self.keys
            .keys()
            .any(|list| touches(list, path) || plain.as_ref().is_some_and(|plain| touches(list, plain)))
    }

    /// The field by which the items of the list at a path are paired.
    pub(crate) fn key_at(&self, path: &str) -> Option<&str> {
        let key =
            |path: &str| self.keys.iter().find(|(list, _)| covers(list, path) && depth(list) == depth(path));
        key(path).or_else(|| key(&self.respelt(path)?)).map(|(_, field)| field.as_str())
    }

    /// Every tolerance that applies to any of what is at a path.
    pub(crate) fn tolerances_in<'a>(&'a self, path: &'a str) -> impl Iterator<Item = Tolerance> + 'a {
        let partial = self
            .tolerances
            .iter()
            .filter(move |(pattern, _)| touches(pattern, path) && !covers(pattern, path));
        partial.map(|(_, tolerance)| *tolerance).chain([self.tolerance_at(path)])
    }

    /// Every path that a rule names, apart from renames.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = String> {
        let keys = self.keys.iter().map(|(list, field)| format!("{list}.*.{field}"));
        self.ignored.iter().chain(self.tolerances.keys()).cloned().chain(keys)
    }
}

/// The name that the rules give a stored message type or part.
pub fn renamed_type<'a>(rules: &'a Rules, stored: &'a str) -> &'a str {
    rules.type_name(stored)
}

/// Whether the rules shift ticks or pair actors, which takes two whole recordings.
pub fn lines_up(rules: &Rules) -> bool {
    rules.matches_actors || rules.shift != Shift::default()
}

/// The `abs` and `rel` that [`Rules::tolerance`] set.
pub fn general_tolerance(rules: &Rules) -> (f64, f64) {
    (rules.everywhere.abs, rules.everywhere.rel)
}

/// The field under which rules and reports know who sent an input.
pub(crate) const PEER: &str = "peer";

/// The name that rules and reports have for a crash.
pub(crate) const CRASH: &str = "aa.crash";
