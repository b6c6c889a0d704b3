//! Holds the types of two sides against each other, so that a refactor is not taken for a change of behaviour.

mod names;
mod pair;
mod schema;

use std::collections::{BTreeMap, BTreeSet};

use afteraction_core::text::join;
use afteraction_core::value::{Columns, TypeFacts};
use afteraction_store::ReplayError;
pub use names::renamed_fields;
pub(crate) use names::{field_text, full_text};
pub(crate) use pair::{TypePair, Typing, is_integer};
pub(crate) use schema::TypeKey;
use schema::{Schema, TypeSchema};

use crate::rules::pattern::{depth, touches, with_plain_dots};
use crate::{Result, Rules, Run, Shortfall, ShortfallKind, TypeChange, shortfall};

/// See the module's documentation. Its keys have the rules' new names.
#[derive(Clone)]
pub(crate) struct Types {
    rules: Rules,
    pub typing: Typing,
    is_surveyed: bool,
    schemas: [Schema; 2],
    /// For each type, the sides' own names.
    stored_names: BTreeMap<TypeKey, [Option<String>; 2]>,
    /// A type that one side lacks is paired with an empty one.
    pairs: BTreeMap<TypeKey, TypePair>,
    /// Rises whenever a pair changes.
    pub generation: u64,
}

fn typing(runs: [&dyn Run; 2]) -> Typing {
    match runs.map(|run| !run.header().types.is_empty()) {
        [true, true] if runs[1].recording().is_none() => Typing::Growing,
        [true, true] => Typing::Declared,
        [false, false] => Typing::Inferred,
        _ => Typing::Mixed,
    }
}

/// Two parts under one name would each be held against the other's counterpart.
pub(crate) fn check_renames(runs: [&dyn Run; 2], rules: &Rules) -> Result<()> {
    for parts in runs.map(|run| &run.header().parts) {
        let names: BTreeSet<&str> = parts.iter().map(|part| rules.type_name(part)).collect();
        if names.len() < parts.len() {
            return Err(ReplayError::Unsupported(
                "a rename gives a part the name of another; remove that rule",
            ));
        }
    }
    Ok(())
}

impl Types {
    /// Knows which types each side has, but nothing of their fields.
    pub fn of_headers(runs: [&dyn Run; 2], rules: &Rules) -> Self {
        let mut types = Self {
            rules: rules.clone(),
            typing: typing(runs),
            is_surveyed: false,
            schemas: runs.map(|run| Schema::of_header(run.header())),
            stored_names: BTreeMap::new(),
            pairs: BTreeMap::new(),
            generation: 0,
        };
        types.pair_all();
        types
    }

    /// Reads the whole of each side that is a file, unless that has been done.
    pub fn survey(&mut self, runs: [&dyn Run; 2]) -> Result<()> {
        if !std::mem::replace(&mut self.is_surveyed, true) {
            let [a, b] = runs.map(Run::recording);
            let surveyed = std::thread::scope(|scope| {
                let helper =
                    b.map(|b| std::thread::Builder::new().spawn_scoped(scope, || Schema::of_recording(b)));
                let of_a = a.map(Schema::of_recording);
                let of_b = match helper {
                    Some(Ok(helper)) => {
                        Some(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    }
                    // A browser has no second thread.
                    _ => b.map(Schema::of_recording),
                };
                [of_a, of_b]
            });
            for (schema, surveyed) in self.schemas.iter_mut().zip(surveyed) {
                if let Some(surveyed) = surveyed {
                    *schema = surveyed?;
                }
            }
            self.pair_all();
        }
        Ok(())
    }

    fn pair_all(&mut self) {
        for (side, schema) in self.schemas.iter().enumerate() {
            for stored in schema.types.keys() {
                let key = TypeKey { name: self.rules.type_name(&stored.name).to_owned(), ..*stored };
                self.stored_names.entry(key).or_default()[side] = Some(stored.name.clone());
            }
        }
        for key in self.stored_names.keys().cloned().collect::<Vec<_>>() {
            self.pair_up(key);
        }
    }

    fn pair_up(&mut self, key: TypeKey) {
        let none = TypeSchema::default();
        let sides = [0, 1].map(|side| {
            let name =
                self.stored_names.get(&key).and_then(|names| names[side].as_deref()).unwrap_or(&key.name);
            let stored = TypeKey { name: name.to_owned(), ..key };
            (name, self.schemas[side].types.get(&stored).unwrap_or(&none))
        });
        let pair = TypePair::new(&key.name, sides, &self.rules, self.typing);
        self.pairs.insert(key, pair);
        self.generation += 1;
    }

    /// Takes in values that B's game has just given. If they show anything new, its facts must follow.
    pub fn add_values(&mut self, stored: &TypeKey, values: &Columns) -> bool {
        self.schemas[1].add(stored, values)
    }

    pub fn add_facts(&mut self, stored: &TypeKey, facts: &TypeFacts) {
        self.schemas[1].types.entry(stored.clone()).or_default().facts.absorb(facts);
        self.pair_up(TypeKey { name: self.rules.type_name(&stored.name).to_owned(), ..*stored });
    }

    pub fn pair(&self, key: &TypeKey) -> &TypePair {
        static UNKNOWN: std::sync::LazyLock<TypePair> = std::sync::LazyLock::new(TypePair::default);
        self.pairs.get(key).unwrap_or(&UNKNOWN)
    }

    /// Whether only one side has registered a type. A log registers none.
    pub fn is_one_sided(&self, key: &TypeKey) -> bool {
        matches!(self.typing, Typing::Declared | Typing::Growing)
            && self.stored_names.get(key).is_some_and(|names| names.contains(&None))
    }

    fn compared(&self) -> impl Iterator<Item = (&TypeKey, &TypePair)> {
        let is_left_out =
            |key: &TypeKey| self.rules.ignores(&key.name) || key.is_part && self.rules.leaves_out_state;
        self.pairs.iter().filter(move |(key, _)| !is_left_out(key))
    }

    /// Whether the rules leave nothing of the game's own to compare.
    pub fn is_all_left_out(&self) -> bool {
        let is_own = |key: &TypeKey| !key.name.starts_with("aa.");
        self.pairs.keys().any(is_own) && !self.compared().any(|(key, _)| is_own(key))
    }

    /// Whether the game has state, and the rules leave all of it out.
    pub fn is_state_left_out(&self) -> bool {
        let is_own_part = |key: &TypeKey| key.is_part && !key.name.starts_with("aa.");
        self.pairs.keys().any(is_own_part) && !self.compared().any(|(key, _)| is_own_part(key))
    }

    pub fn changes(&self) -> Vec<TypeChange> {
        let mut changes = Vec::new();
        for (key, pair) in self.compared() {
            if self.is_one_sided(key) {
                let what = if key.is_part { "part" } else { "message type" };
                let [a, b] =
                    self.stored_names[key].each_ref().map(|name| name.as_ref().map(|_| what.to_owned()));
                changes.push(TypeChange { type_name: key.name.clone(), field: None, a, b });
            }
            changes.extend(pair.changes.iter().cloned());
        }
        changes
    }

    /// The fields that were not compared, although they may have a counterpart.
    pub fn shortfalls(&self) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        for (key, pair) in self.compared() {
            let unpaired = |reason: String, remedy: String| {
                shortfall(ShortfallKind::Unpaired, reason, remedy).named(&key.name)
            };
            // A game that replays is held to the recorded messages, whatever types it has.
            let has_uncompared_messages =
                self.typing == Typing::Declared && pair.halves.iter().any(|half| !half.positions.is_empty());
            if self.is_one_sided(key) && (key.is_part || has_uncompared_messages) {
                shortfalls.push(self.lone_type(key));
            }
            let [removed, added] = pair.halves.each_ref().map(|half| {
                let paths = half.own_fields.iter().map(|path| full_text(&key.name, path, pair.is_by_actor));
                paths.filter(|path| !self.rules.ignores(path)).collect::<Vec<_>>()
            });
            // A field that has only gone leaves nothing to compare with. One that may have moved does.
            if let ([old, ..], [new, ..]) = (&removed[..], &added[..]) {
                shortfalls.push(unpaired(
                    format!("{} has gone, and {} is new", removed.join(", "), added.join(", ")),
                    format!(
                        "for a rename, use #[serde(alias)] or --rename {old}={new}; otherwise --ignore {old}"
                    ),
                ));
            }
            for path in pair.incomparable.iter().filter(|path| !self.rules.ignores(path)) {
                let reason = format!("{path} holds another sort of value on each side");
                shortfalls.push(unpaired(reason, format!("leave it out with --ignore {path}")));
            }
        }
        shortfalls
    }

    fn lone_type(&self, key: &TypeKey) -> Shortfall {
        let is_in_a = self.stored_names[key][0].is_some();
        let side = match (self.typing, is_in_a) {
            (Typing::Growing, true) => "the recording",
            (Typing::Growing, false) => "the game",
            (_, true) => "A",
            (_, false) => "B",
        };
        let is_counterpart = |other: &&TypeKey| {
            other.is_part == key.is_part && self.stored_names[*other][usize::from(!is_in_a)].is_none()
        };
        let other =
            self.compared().map(|(other, _)| other).find(is_counterpart).map(|other| other.name.as_str());
        let name = key.name.as_str();
        let (sort, subject) = if key.is_part { ("part", "the part") } else { ("type", "the messages of") };
        let remedy = match other.map(|other| if is_in_a { (name, other) } else { (other, name) }) {
            Some((old, new)) => format!("for a rename, use --rename {old}={new}; otherwise --ignore {name}"),
            None => {
                format!("leave it out with --ignore {name}, or record again with this {sort} on both sides")
            }
        };
        shortfall(ShortfallKind::Unpaired, format!("{subject} {name}, which only {side} has"), remedy)
            .named(name)
    }

    fn field_paths(&self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for (key, pair) in &self.pairs {
            let positions = pair.halves.iter().flat_map(|half| half.positions.keys());
            paths.extend(positions.map(|path| full_text(&key.name, path, pair.is_by_actor)));
        }
        paths
    }

    /// Keeps a rule for the `x` of `pos` from also covering a key `pos.x` beside it.
    pub fn tell_dotted_keys_apart(&mut self, rules: &mut Rules) {
        let paths = self.field_paths();
        let has_twin = |path: &&String| with_plain_dots(path).is_some_and(|plain| paths.contains(&plain));
        rules.escaped_only = paths.iter().filter(has_twin).cloned().collect();
        if !rules.escaped_only.is_empty() {
            self.rules.clone_from(rules);
            self.pair_all();
        }
    }

    /// A warning for each rule that names nothing on either side.
    pub fn unmatched_rules(&self) -> Vec<String> {
        let externals: BTreeSet<String> =
            self.schemas.iter().flat_map(|schema| schema.externals.clone()).collect();
        let mut paths = self.field_paths();
        paths.extend(paths.iter().filter_map(|path| self.rules.respelt(path)).collect::<Vec<_>>());
        paths.insert(crate::rules::CRASH.to_owned());
        let mut renamed = externals.clone();
        for (key, pair) in &self.pairs {
            paths.extend([key.name.clone(), join(&key.name, crate::rules::PEER)]);
            for (half, stored_name) in pair.halves.iter().zip(&self.stored_names[key]) {
                renamed.extend(stored_name.clone().filter(|stored| *stored != key.name));
                for (_, stored) in half.positions.values() {
                    let type_names = stored_name.iter().chain([&key.name]);
                    renamed.extend(
                        half.names
                            .rule_of(stored)
                            .iter()
                            .flat_map(|rule| type_names.clone().map(|name| join(name, rule))),
                    );
                }
            }
        }
        let is_matched = |pattern: &String| {
            let names_a_field = |path: &String| touches(pattern, path) && depth(pattern) <= depth(path);
            paths.iter().any(names_a_field) || externals.iter().any(|name| touches(pattern, name))
        };
        let unmatched = self.rules.patterns().filter(|pattern| !is_matched(pattern));
        let unused = self.rules.renames.keys().filter(|from| !renamed.contains(*from)).cloned();
        unmatched.chain(unused).map(|path| format!("the rule for {path:?} matches nothing")).collect()
    }
}
