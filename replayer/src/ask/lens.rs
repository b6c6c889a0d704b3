//! Reads what stands at some paths of a running game's state, and tells cheaply whether that has changed.

use afteraction_compare::{branches, children};
use afteraction_core::access::Inspect;
use afteraction_core::registry::{BUS_PART, Part};
use afteraction_core::steps::{name_of, splits, steps};
use afteraction_core::text::{below, join, suggest};
use afteraction_core::value::{Columns, PathStep, Pruning, ValueTools};
use afteraction_core::{ActorId, BusError, PartKind, State, Value};
use afteraction_store::ReplayError;

use crate::Result;

/// A value of the state, with its whole path.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// Dotted, and with the actor as a step: `tank.player.health`.
    pub path: String,
    /// What stands there.
    pub value: Value,
}

/// A path as it is followed in the present state.
#[derive(Clone, PartialEq)]
struct Spelling {
    /// With the actor as a step, by its label.
    whole: String,
    /// The steps below the part, with one for the actor. None where any part may be meant.
    steps: Option<Vec<String>>,
}

struct Watched {
    part: Part,
    columns: Columns,
    pruning: Pruning,
    is_prunable: bool,
    fingerprint: Option<u64>,
}

pub(super) struct Lens {
    given: Vec<String>,
    spellings: Vec<Spelling>,
    parts: Vec<Watched>,
    names_version: Option<u64>,
    /// The watched parts as the fields of a struct, without the fields that no path leads to.
    value: Value,
}

/// The part that a path begins with, and the rest. A part's name may hold dots.
fn part_of<'s, 'p>(state: &'s State, path: &'p str) -> Option<(&'s Part, &'p str)> {
    let parts = state.catalog().parts.iter().filter_map(|part| Some((part, below(path, &part.name)?)));
    parts.max_by_key(|(part, _)| part.name.len())
}

fn means_any_part(path: &str) -> bool {
    path.is_empty() || below(path, "*").is_some()
}

/// As in a rule, the path of an actor type may leave out the actor, and then means each.
fn spell(state: &State, path: &str) -> Spelling {
    let Some((part, rest)) = part_of(state, path) else {
        return Spelling { whole: path.to_owned(), steps: None };
    };
    let split = |rest: &str| {
        steps(rest).filter(|step| !step.is_empty()).map(|step| name_of(step).into_owned()).collect()
    };
    if part.kind != PartKind::Actors || rest.is_empty() {
        return Spelling { whole: path.to_owned(), steps: Some(split(rest)) };
    }
    let label_of = |given: &str| match given.parse::<ActorId>() {
        _ if given == "*" || state.find(given).is_some() => Some(given.to_owned()),
        id => id.ok().map(|id| state.name_of(id).map_or_else(|| id.to_string(), str::to_owned)),
    };
    let named = splits(rest).find_map(|(actor, fields)| Some((label_of(&name_of(actor))?, fields)));
    let (actor, fields) = named.unwrap_or(("*".to_owned(), rest));
    Spelling { whole: join(&join(&part.name, &actor), fields), steps: Some(split(&join("*", fields))) }
}

/// Whether a position lies on the way to some steps, or below them.
fn touches(steps: &[String], position: &[PathStep]) -> bool {
    for (wanted, step) in steps.iter().zip(position) {
        match step.name() {
            Some(name) if name.contains('.') => return true,
            Some(name) if wanted != "*" && **name != **wanted => return false,
            _ => {}
        }
    }
    true
}

impl Lens {
    pub fn new(state: &State, paths: Vec<String>) -> Result<Self> {
        let all = &state.catalog().parts;
        if let Some(stray) = paths.iter().find(|path| !means_any_part(path) && part_of(state, path).is_none())
        {
            let root = stray.split('.').next().unwrap_or(stray);
            let remedy = suggest(root, all.iter().map(|part| &*part.name));
            return Err(
                BusError::UnknownName { what: "part of the state", name: root.to_owned(), remedy }.into()
            );
        }
        let is_watched = |part: &&Part| {
            let is_named =
                |path: &String| part_of(state, path).is_some_and(|(named, _)| named.name == part.name);
            paths.iter().any(|path| is_named(path) || means_any_part(path) && *part.name != *BUS_PART)
        };
        let watch = |part: &Part| Watched {
            part: part.clone(),
            columns: Columns::default(),
            pruning: Pruning::default(),
            is_prunable: true,
            fingerprint: None,
        };
        let parts = all.iter().filter(is_watched).map(watch).collect();
        Ok(Self { given: paths, spellings: Vec::new(), parts, names_version: None, value: Value::Unit })
    }

    /// Reads a state, and returns whether anything that is watched may have changed.
    pub fn look(&mut self, state: &State) -> Result<bool> {
        let version = state.names_version()?;
        let mut has_changed = self.names_version.replace(version) != Some(version);
        if has_changed {
            let spellings: Vec<Spelling> = self.given.iter().map(|path| spell(state, path)).collect();
            if spellings != self.spellings {
                self.parts.iter_mut().for_each(|watched| watched.pruning = Pruning::default());
                self.spellings = spellings;
            }
        }
        for watched in &mut self.parts {
            has_changed |= watched.read(state, &self.spellings)?;
        }
        if has_changed {
            self.value = self.build_value(state)?;
        }
        Ok(has_changed)
    }

    fn build_value(&mut self, state: &State) -> Result<Value> {
        let mut fields = Vec::new();
        for Watched { part, columns, .. } in
            self.parts.iter_mut().filter(|watched| watched.columns.rows() > 0)
        {
            let unreadable =
                |cause| BusError::Unreadable { what: format!("the part {:?}", part.name), cause };
            let mut value = columns.part_value(0).map_err(unreadable)?;
            if part.kind != PartKind::Bus {
                value.replace_actors(&|id| state.name_of(id).map(|name| Value::Str(name.to_owned())));
            }
            fields.push((part.name.clone(), value));
        }
        Ok(Value::Struct(fields))
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The paths, as they lead into [`value`](Self::value).
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.spellings.iter().map(|spelling| &*spelling.whole)
    }

    /// All that the paths lead to.
    pub fn branches(&self) -> Vec<Branch> {
        let found = self.paths().flat_map(|path| branches(&self.value, path));
        found.map(|(path, value)| Branch { path, value: value.clone() }).collect()
    }

    /// The error for a path that led to nothing, with what the last state has in its place.
    pub fn unknown_path(&self, state: &State, index: usize) -> ReplayError {
        let path = self.given[index].clone();
        let whole =
            state.partial_snapshot(|_| true).ok().and_then(|snapshot| snapshot.to_value(|_| true).ok());
        let spelt = spell(state, &path).whole;
        let dead_end = spelt.rmatch_indices('.').find_map(|(dot, _)| {
            let (_, parent) = branches(whole.as_ref()?, &spelt[..dot]).into_iter().next()?;
            let known: Vec<_> = children(parent).map(|(key, _)| key).collect();
            let step = spelt[dot + 1..].split('.').next()?;
            (!known.is_empty()).then(|| suggest(step, known.iter().map(|key| &**key)))
        });
        ReplayError::UnknownPath {
            path,
            remedy: dead_end.unwrap_or_else(|| "`state` shows what there is".to_owned()),
        }
    }
}

impl Watched {
    fn read(&mut self, state: &State, spellings: &[Spelling]) -> Result<bool> {
        self.columns.clear();
        state.append_part(&self.part, &mut self.columns)?;
        if !self.pruning.still_fits(&self.columns) {
            self.prune(spellings);
        }
        if self.is_prunable && self.pruning.has_dotted_key(&self.columns) {
            self.is_prunable = false;
            self.prune(spellings);
        }
        let fingerprint = self.pruning.fingerprint(&self.columns);
        Ok(self.fingerprint.replace(fingerprint) != Some(fingerprint))
    }

    fn prune(&mut self, spellings: &[Spelling]) {
        let leads_to = |spelling: &Spelling, position: &[PathStep]| match &spelling.steps {
            Some(steps) => below(&spelling.whole, &self.part.name).is_some() && touches(steps, position),
            None => true,
        };
        let is_wanted =
            |position: &[PathStep]| !self.is_prunable || spellings.iter().any(|it| leads_to(it, position));
        self.pruning = Pruning::apply(&mut self.columns, is_wanted);
        self.fingerprint = None;
    }
}
