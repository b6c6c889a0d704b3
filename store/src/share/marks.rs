//! Finds, in a value, what the game has marked as private.

use afteraction_core::Value;
use afteraction_core::steps::{name_of, step_for, steps};
use afteraction_core::text::{below, is_alike, join};
use afteraction_core::value::ValueTools;
use afteraction_format::Privacy;

/// One path that a game has marked.
pub(super) struct Mark {
    pub path: String,
    has_matched: bool,
    /// How many of its steps led to a struct that lacks the next one.
    dead_end: Option<usize>,
    /// An external or note whose name is nearly the marked one. Those are not registered, so only a recording can tell.
    near_miss: Option<String>,
}

/// The paths that repeat marked data. Nobody knows where in one that data stands, so all of it goes, unless it has marks of its own.
pub(super) fn marked_copies(privacy: &Privacy) -> Vec<String> {
    let mut copies: Vec<String> = Vec::new();
    for (copy, original) in &privacy.copies {
        let is_marked =
            |root: &str| privacy.marked.iter().chain(&copies).any(|path| steps_below(path, root).is_some());
        if is_marked(original) && !is_marked(copy) {
            copies.push(copy.clone());
        }
    }
    copies
}

/// What a mark leaves of its path below a name. All of a type named `chat.whisper` lies below `chat`.
fn steps_below<'m>(mark: &'m str, name: &str) -> Option<Vec<&'m str>> {
    match below(mark, name) {
        Some("") => Some(Vec::new()),
        Some(rest) => Some(steps(rest).collect()),
        None => below(name, mark).map(|_| Vec::new()),
    }
}

fn is_near_miss(mark: &str, name: &str) -> bool {
    let own_names = ["external.", "note."]
        .into_iter()
        .find_map(|sort| mark.strip_prefix(sort).zip(name.strip_prefix(sort)));
    own_names.is_some_and(|(marked, name)| is_alike(marked.split('.').next().unwrap_or(marked), name))
}

/// What lies one step below a value, under the name of that step.
fn children(value: &mut Value) -> Vec<(String, &mut Value)> {
    match value {
        Value::Struct(fields) => fields.iter_mut().map(|(name, value)| (name.to_string(), value)).collect(),
        Value::Seq(items) | Value::Tuple(items) => {
            items.iter_mut().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Map(entries) => {
            entries.iter_mut().map(|(key, value)| (key.as_key().into_owned(), value)).collect()
        }
        Value::Variant(name, Some(payload)) => vec![(name.to_string(), payload)],
        _ => Vec::new(),
    }
}

struct Search<'s> {
    found: &'s mut dyn FnMut(&mut Value),
    has_matched: bool,
    /// The most steps that were still to go where a value had no place for the next.
    steps_left: Option<usize>,
}

impl Search<'_> {
    fn follow(&mut self, value: &mut Value, steps: &[&str]) {
        let Some((step, rest)) = steps.split_first() else {
            self.has_matched = true;
            return (self.found)(value);
        };
        if let Value::Some(inner) = value {
            return self.follow(inner, steps);
        }
        if steps == ["*"] && matches!(value, Value::Map(_)) {
            // Its keys are as much a part of each entry.
            return self.follow(value, &[]);
        }
        if let Value::Variant(name, Some(payload)) = value
            && ![&**name, "*"].contains(step)
        {
            // A path may leave out the variant. One that names another variant is no mistake.
            let steps_left = self.steps_left;
            self.follow(payload, steps);
            self.steps_left = steps_left;
            return;
        }
        // An empty list or another variant may well lack it, but a field's name cannot stand for an item.
        let may_lack = match value {
            Value::None | Value::Variant(..) => true,
            Value::Seq(_) => *step == "*" || step.parse::<usize>().is_ok(),
            Value::Map(entries) => entries.is_empty(),
            _ => false,
        };
        let mut fitting = children(value);
        fitting.retain(|(name, _)| *step == "*" || *name == name_of(step));
        if fitting.is_empty() && !may_lack {
            self.steps_left = self.steps_left.max(Some(steps.len()));
        }
        fitting.into_iter().for_each(|(_, child)| self.follow(child, rest));
    }
}

impl Mark {
    pub fn new(path: &str) -> Self {
        Self { path: path.to_owned(), has_matched: false, dead_end: None, near_miss: None }
    }

    /// One that follows from another. It is right as it stands, so it is never widened or reported.
    pub fn implied(path: &str) -> Self {
        Self { has_matched: true, ..Self::new(path) }
    }

    /// Whether it takes in all of a message type or part.
    pub fn covers(&self, name: &str) -> bool {
        below(name, &self.path).is_some()
    }

    /// Whether it takes in any of a message type or part.
    pub fn touches(&self, name: &str) -> bool {
        steps_below(&self.path, name).is_some()
    }

    /// Visits what it marks in a value of the named type.
    pub fn visit(&mut self, name: &str, value: &mut Value, found: &mut dyn FnMut(&mut Value)) {
        let Some(wanted) = steps_below(&self.path, name) else {
            if self.near_miss.is_none() && is_near_miss(&self.path, name) {
                self.near_miss = Some(name.to_owned());
            }
            return;
        };
        let mut search = Search { found, has_matched: false, steps_left: None };
        search.follow(value, &wanted);
        // `find` and the viewer have a step for the actor, and this value is already one actor's.
        if let (["*", below_actor @ ..], Value::Struct(_)) = (&wanted[..], &*value)
            && !below_actor.is_empty()
        {
            search.follow(value, below_actor);
        }
        self.has_matched |= search.has_matched;
        if let Some(left) = search.steps_left {
            let reached = steps(&self.path).count() - left;
            self.dead_end = Some(self.dead_end.map_or(reached, |known| known.min(reached)));
        }
    }

    /// A mark that fits nothing may be misspelt, or its field renamed. It is then cut back to the last step
    /// that did fit, which leaves out too much and not too little. Returns the path that it had.
    pub fn widen(&mut self) -> Option<String> {
        let cut_back =
            self.dead_end.take().map(|count| steps(&self.path).take(count).collect::<Vec<_>>().join("."));
        let wider = cut_back.or(self.near_miss.take()).filter(|_| !self.has_matched)?;
        Some(std::mem::replace(&mut self.path, wider))
    }

    pub fn has_matched(&self) -> bool {
        self.has_matched
    }
}

/// Whether a value holds a number with a fraction, or numbers side by side.
pub(super) fn has_measure(value: &mut Value) -> bool {
    match value {
        Value::F32(_) | Value::F64(_) => true,
        Value::Some(inner) => has_measure(inner),
        _ => {
            let inside = children(value);
            let numbers = inside.iter().filter(|(_, child)| child.as_f64().is_some()).count();
            numbers >= 2 && numbers == inside.len() || inside.into_iter().any(|(_, child)| has_measure(child))
        }
    }
}

/// Empties a value. Where it can, it leaves one that the game's type still reads.
pub(super) fn blank(value: &mut Value) {
    match value {
        Value::Some(_) | Value::None => *value = Value::None,
        Value::Bool(flag) => *flag = false,
        Value::U64(number) => *number = 0,
        Value::I64(number) => *number = 0,
        Value::U128(number) => *number = 0,
        Value::I128(number) => *number = 0,
        Value::F32(number) => *number = 0.0,
        Value::F64(number) => *number = 0.0,
        Value::Char(letter) => *letter = ' ',
        Value::Str(text) => text.clear(),
        Value::Bytes(bytes) => bytes.clear(),
        Value::Seq(items) => items.clear(),
        Value::Map(entries) => entries.clear(),
        Value::Tuple(items) => items.iter_mut().for_each(blank),
        Value::Struct(fields) => fields.iter_mut().for_each(|(_, value)| blank(value)),
        // Any variant or actor that stayed could be the secret.
        _ => *value = Value::Unit,
    }
}

/// Visits every string and byte string in a value, with the fields that lead to it.
pub(super) fn for_each_text(value: &mut Value, path: &mut String, visit: &mut dyn FnMut(&str, &mut Value)) {
    let mut descend = |step: &str, child: &mut Value, path: &mut String| {
        let length = path.len();
        path.extend([".", &step_for(step)]);
        for_each_text(child, path, visit);
        path.truncate(length);
    };
    match value {
        Value::Struct(fields) => fields.iter_mut().for_each(|(name, field)| descend(name, field, path)),
        Value::Variant(name, Some(payload)) => descend(name, payload, path),
        Value::Seq(items) | Value::Tuple(items) => items.iter_mut().for_each(|item| descend("*", item, path)),
        Value::Map(entries) => {
            entries
                .iter_mut()
                .flat_map(|(key, item)| [key, item])
                .for_each(|child| descend("*", child, path));
        }
        Value::Some(inner) => for_each_text(inner, path, visit),
        Value::Str(_) | Value::Bytes(_) => visit(path, value),
        _ => {}
    }
}

/// Gives new names to the fields in a value, which `rename` is asked for with the path of what holds them.
pub(super) fn rename_fields(
    value: &mut Value,
    path: &str,
    rename: &mut dyn FnMut(&str, &str) -> Option<String>,
) {
    let Value::Struct(fields) = value else {
        if let Value::Some(inner) = value {
            return rename_fields(inner, path, rename);
        }
        return children(value)
            .into_iter()
            .for_each(|(_, item)| rename_fields(item, &join(path, "*"), rename));
    };
    for index in 0..fields.len() {
        if let Some(mut name) = rename(path, &fields[index].0) {
            while fields.iter().any(|(taken, _)| **taken == *name) {
                name.push('\'');
            }
            fields[index].0 = name.into();
        }
        let (name, field) = &mut fields[index];
        rename_fields(field, &join(path, &step_for(name)), rename);
    }
}
