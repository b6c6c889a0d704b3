//! Hashes one side's value as the other side's build would have: without its new fields, under the old
//! names, and with the old options. An equal hash then shows that all shared fields are equal.

use std::collections::BTreeMap;
use std::sync::Arc;

use afteraction_core::value::{Columns, Kind, PathStep, Reading, Visit};

use super::search::{Target, Witness};
use crate::types::TypePair;

/// How many ways of reading unknown fields are tried in one search.
const MAX_ATTEMPTS: usize = 600;
/// After this many searches in vain, the part has long been found to differ.
const MAX_FAILED_SEARCHES: u32 = 3;

/// How a field or variant may have stood in the other build, where no keyframe shows it.
#[derive(Clone, PartialEq)]
enum Guess {
    Absent,
    Present,
    Named(Arc<str>),
    WithoutOption,
    InOption,
}

/// By the name of the field or variant, since a type that recurs has changed alike everywhere.
type Guesses = BTreeMap<PathStep, Guess>;

/// Projects the values of one part.
#[derive(Default)]
pub(super) struct Projector {
    /// Those that last led to the hash.
    guesses: Guesses,
    failed_searches: u32,
}

impl Projector {
    /// Whether a row comes to the other side's hash. A file without digests knows its types from keyframes
    /// alone, so for what is in none of them, the ways in which it may have changed are tried.
    pub fn reaches(
        &mut self,
        pair: &TypePair,
        target: Target,
        is_schema_whole: bool,
        columns: &mut Columns,
        row: usize,
    ) -> bool {
        let is_hash_with = |guesses: &Guesses, columns: &mut Columns| {
            columns.read_as(readings(pair, target.side, guesses, columns));
            target.is_hash_of(pair, columns, row)
        };
        if is_hash_with(&self.guesses, columns) {
            return true;
        }
        if is_schema_whole || self.failed_searches >= MAX_FAILED_SEARCHES {
            return false;
        }
        let open = open_guesses(pair, target.side, columns);
        let singles = open.iter().map(|guess| vec![guess]);
        let doubles = open
            .iter()
            .enumerate()
            .flat_map(|(index, one)| open[..index].iter().map(move |other| vec![one, other]));
        let with = |more: Vec<&(PathStep, Guess)>| {
            self.guesses
                .iter()
                .chain(more.into_iter().map(|(a, b)| (a, b)))
                .map(|(a, b)| (a.clone(), b.clone()))
                .collect()
        };
        let found = singles
            .chain(doubles)
            .take(MAX_ATTEMPTS)
            .map(with)
            .find(|guesses| is_hash_with(guesses, columns));
        self.failed_searches += u32::from(found.is_none());
        found.map(|guesses| self.guesses = guesses).is_some()
    }

    /// A copy of a row in the other side's form, unless it is too large for one.
    pub fn witness(
        &self,
        pair: &TypePair,
        target: Target,
        columns: &mut Columns,
        row: usize,
    ) -> Option<Witness> {
        columns.read_as(readings(pair, target.side, &self.guesses, columns));
        let mut copy = Columns::default();
        columns.peek(row, |columns| copy.push_row(columns, row)).ok()?;
        Some(Witness { target, columns: copy, changed: Vec::new() })
    }
}

/// How to read the other side's columns as `side` would have stored them.
fn readings(pair: &TypePair, side: usize, guesses: &Guesses, columns: &Columns) -> Vec<Reading> {
    let (theirs, ours) = (&pair.halves[side], &pair.halves[1 - side]);
    let mut readings = vec![Reading::default(); columns.shapes().len()];
    columns.walk(|visit| {
        let reading = &mut readings[visit.shape as usize];
        if let Some(path) = columns.named_path(visit).map(|stored| ours.names.common(&stored)) {
            let guess = path.last().and_then(|step| guesses.get(step));
            match (theirs.positions.get(&path), guess) {
                (Some((_, stored)), _) => reading.name = stored.last().and_then(PathStep::name).cloned(),
                (None, Some(Guess::Named(name))) => reading.name = Some(name.clone()),
                (None, Some(guess)) => reading.is_hidden = *guess == Guess::Absent,
                (None, None) => reading.is_hidden = ours.own_fields.contains(&path),
            }
        }
        let position = ours.names.common(visit.position);
        reading.is_unordered = pair.unordered.contains(&position);
        let is_optional = ours.seen(&position).is_some_and(|seen| seen.is_optional());
        let was_optional = match (theirs.seen(&position), position.last().and_then(|step| guesses.get(step)))
        {
            (Some(seen), _) if seen.is_optional() || !seen.contents().is_empty() => seen.is_optional(),
            (_, Some(Guess::WithoutOption)) => false,
            (_, Some(Guess::InOption)) => true,
            _ => is_optional,
        };
        reading.drops_option = is_optional && !was_optional;
        reading.adds_option = was_optional && !is_optional && visit.starts_value;
    });
    readings
}

/// Every guess that the other side's schema does not rule out.
fn open_guesses(pair: &TypePair, side: usize, columns: &Columns) -> Vec<(PathStep, Guess)> {
    let (theirs, ours) = (&pair.halves[side], &pair.halves[1 - side]);
    let mut open = Vec::new();
    let mut add = |step: &PathStep, guess: Guess| {
        let guess = (step.clone(), guess);
        if !open.contains(&guess) {
            open.push(guess);
        }
    };
    columns.walk(|visit: Visit<'_>| {
        let shape = &columns.shapes()[visit.shape as usize];
        let path = columns.named_path(visit).map(|stored| ours.names.common(&stored));
        let Some(path) = path.filter(|path| shape.count > 0 && !theirs.positions.contains_key(path)) else {
            return;
        };
        let step = &path[path.len() - 1];
        theirs.names.earlier_names(&path).into_iter().for_each(|name| add(step, Guess::Named(name)));
        if shape.kind == Kind::Field {
            let is_optional = ours.seen(&path).is_some_and(|seen| seen.is_optional());
            add(step, if ours.own_fields.contains(&path) { Guess::Present } else { Guess::Absent });
            add(step, if is_optional { Guess::WithoutOption } else { Guess::InOption });
        }
    });
    open
}
