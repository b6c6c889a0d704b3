//! Reads where actors are from the messages of one block.

use std::ops::Range;

use afteraction_core::ActorId;
use afteraction_format::Slot;
use afteraction_store::{ReplayError, TickCursor};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fields::{Field, named_value};
use crate::positions::{Position, point};

pub(crate) const DESPAWNED: &str = "aa.despawned";

/// Whose position a message gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    /// The messages that are about no actor, with the field of this index.
    Nobody(usize),
    Actor(ActorId),
}

/// Each with a label, which is empty unless it is an item's.
pub(crate) type Points = Vec<(String, Vec<f32>)>;

pub(crate) struct Sighting {
    pub tick: u64,
    pub subject: Subject,
    /// The index of its field, and what it has there. None if the actor has despawned.
    pub found: Option<(usize, Points)>,
}

#[derive(Clone, Copy)]
struct Candidate {
    tick: u64,
    slot: Slot,
    subject: Subject,
    /// None for a despawn.
    field: Option<usize>,
}

/// The messages of some ticks that may say where somebody is, the latest first.
fn candidates(cursor: &TickCursor, fields: &[Field], ticks: Range<u64>) -> Vec<Candidate> {
    let block = cursor.current();
    let role_of = |name: &str| match fields.iter().position(|field| field.name == name) {
        None if name != DESPAWNED => None,
        field => Some(field),
    };
    let roles: Vec<_> = block.type_names().map(|name| role_of(name)).collect();
    if roles.iter().all(Option::is_none) {
        return Vec::new();
    }
    let messages = ticks.rev().flat_map(|tick| block.messages(tick).rev().map(move |index| (tick, index)));
    let candidate = |(tick, index)| {
        let slot = block.slot(index);
        let field = roles[usize::from(slot.stream)]?;
        let subject = block.actor(slot).map(Subject::Actor).or(field.map(Subject::Nobody))?;
        Some(Candidate { tick, slot, subject, field })
    };
    messages.filter_map(candidate).collect()
}

/// The columns of a position's coordinates, if every message of a type has them.
fn columns_of(
    cursor: &mut TickCursor,
    stream: u16,
    position: &Position<'_>,
) -> Result<Option<Vec<u32>>, ReplayError> {
    let values = cursor.values(stream)?;
    let first = values.value(0).ok().filter(|_| !position.has_items());
    let paths = first.and_then(|first| position.coordinates(&first));
    Ok(paths.and_then(|paths| paths.iter().map(|path| values.number_column(path)).collect()))
}

/// What some candidates say, the latest first. One without a position has no points.
fn read(
    cursor: &mut TickCursor,
    fields: &[Field],
    chosen: &[Candidate],
) -> Result<Vec<Sighting>, ReplayError> {
    let positions: Vec<_> = fields.iter().map(|field| Position::new(&field.path)).collect();
    let mut columns_by_stream = FxHashMap::default();
    let mut sightings = Vec::with_capacity(chosen.len());
    // Values are cheap to read only in the order in which they were sent.
    for &Candidate { tick, slot, subject, field } in chosen.iter().rev() {
        let Some(field) = field else {
            sightings.push(Sighting { tick, subject, found: None });
            continue;
        };
        if !columns_by_stream.contains_key(&slot.stream) {
            let columns = columns_of(cursor, slot.stream, &positions[field])?;
            columns_by_stream.entry(slot.stream).or_insert(columns);
        }
        let points = match &columns_by_stream[&slot.stream] {
            Some(columns) => {
                let values = cursor.values(slot.stream)?;
                let found =
                    point(columns.iter().map(|&column| values.number(column, slot.row as usize).as_f64()));
                Vec::from_iter(found.map(|point| (String::new(), point)))
            }
            None => positions[field].points(&named_value(cursor, tick, slot)?),
        };
        sightings.push(Sighting { tick, subject, found: Some((field, points)) });
    }
    sightings.reverse();
    Ok(sightings)
}

/// Where each subject was in some ticks of the cursor's block, the latest first, and how many messages were passed over for it.
///
/// `stretch_of` divides a subject's ticks into stretches, or leaves them out. At least the last position of each stretch is read.
pub(crate) fn sight(
    cursor: &mut TickCursor,
    fields: &[Field],
    ticks: Range<u64>,
    stretch_of: impl Fn(Subject, u64) -> Option<u64>,
) -> Result<(Vec<Sighting>, usize), ReplayError> {
    let all = candidates(cursor, fields, ticks);
    let mut reached = FxHashMap::default();
    let mut begins_stretch = |&Candidate { subject, tick, .. }: &Candidate| {
        stretch_of(subject, tick).is_some_and(|stretch| reached.insert(subject, stretch) != Some(stretch))
    };
    let chosen: Vec<_> = all.iter().filter(|it| it.field.is_none() || begins_stretch(it)).copied().collect();
    let mut sightings = read(cursor, fields, &chosen)?;

    // An empty list says that its items have gone. Any other message without a position says nothing.
    let says_nothing = |sighting: &Sighting| match &sighting.found {
        Some((field, points)) => points.is_empty() && !Position::new(&fields[*field].path).has_items(),
        None => false,
    };
    let mut seen = FxHashSet::default();
    let latest = sightings.iter().filter(|sighting| seen.insert(sighting.subject));
    let missed: FxHashSet<_> =
        latest.filter(|it| says_nothing(it)).map(|sighting| sighting.subject).collect();
    if !missed.is_empty() {
        let theirs: Vec<_> =
            all.iter().filter(|candidate| missed.contains(&candidate.subject)).copied().collect();
        sightings.retain(|sighting| !missed.contains(&sighting.subject));
        sightings.extend(read(cursor, fields, &theirs)?);
    }
    sightings.retain(|sighting| !says_nothing(sighting));
    Ok((sightings, all.len()))
}
