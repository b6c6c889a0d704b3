//! Hashes the state after each tick, in the ways that a later comparison needs.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::State;
use crate::BusError;
use crate::value::{FieldHasher, Hashing, Kinds, Path};

/// The course of one field over some ticks, in 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digest {
    /// It had this hash after each of them; 0 if it had no value.
    Steady(u32),
    /// It changed, and this is its [`sum`](Self::sum).
    Varying(u32),
}

impl Digest {
    /// A number that is equal for equal courses. Those of adjoining stretches add up to that of the whole.
    pub fn sum(self, ticks: Range<u64>) -> u32 {
        let at = |hash: u32, tick| xxh3_64_with_seed(&hash.to_le_bytes(), tick) as u32;
        match self {
            Self::Steady(0) => 0,
            Self::Steady(hash) => at(hash, ticks.end).wrapping_sub(at(hash, ticks.start)),
            Self::Varying(sum) => sum,
        }
    }

    /// The digest of two adjoining stretches.
    pub fn join(self, ticks: Range<u64>, next: Self, next_end: u64) -> Self {
        match self {
            Self::Steady(_) if self == next => self,
            _ => Self::Varying(next.sum(ticks.end..next_end).wrapping_add(self.sum(ticks))),
        }
    }
}

/// A field's course in the open window.
#[derive(Clone, Copy)]
struct Course {
    /// Up to the tick `since`.
    earlier: Option<Digest>,
    hash: u32,
    since: u64,
}

impl Course {
    fn until(self, window_start: u64, tick: u64) -> Option<Digest> {
        let latest = Digest::Steady(self.hash);
        let joined =
            self.earlier.map_or(latest, |earlier| earlier.join(window_start..self.since, latest, tick));
        if tick > self.since { Some(joined) } else { self.earlier }
    }
}

/// A part as it was last hashed by field.
#[derive(Default)]
struct ByField {
    /// The part's plain hash then.
    hash: Option<u64>,
    hasher: FieldHasher,
    order_free_hash: Option<u32>,
}

/// The trackers of a bus share this, so that a file and a ring do not both hash a part by field.
#[derive(Clone, Default)]
pub(super) struct SharedFields(Arc<Mutex<ByField>>);

impl SharedFields {
    fn lock(&self) -> MutexGuard<'_, ByField> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Tracked {
    hash: Option<u64>,
    has_changed: bool,
    order_free_hash: Option<u32>,
    fields: SharedFields,
    courses: Vec<Course>,
}

/// Follows the parts of one bus, by their indices in its catalog.
pub struct Tracker {
    parts: Vec<Tracked>,
    window_start: u64,
}

impl Tracker {
    /// Begins a window at the present tick.
    pub fn new(state: &State) -> Self {
        Self {
            parts: state
                .by_field
                .iter()
                .map(|fields| Tracked { fields: fields.clone(), ..Tracked::default() })
                .collect(),
            window_start: state.recorded_tick(),
        }
    }

    /// Hashes the state after a tick. A part that has not changed costs its plain hash alone.
    pub fn observe(&mut self, state: &State) -> Result<(), BusError> {
        let tick = state.recorded_tick().saturating_sub(1);
        for (part, tracked) in state.catalog.parts.iter().zip(&mut self.parts) {
            let hash = state.part_hash(part)?;
            tracked.has_changed = tracked.hash.replace(hash) != Some(hash);
            if !tracked.has_changed || part.hashing != Hashing::Standard {
                continue;
            }
            let fields = &mut *tracked.fields.lock();
            if fields.hash.take() != Some(hash) {
                state.follow_fields(part, &mut fields.hasher)?;
                let whole = fields.hasher.has_hash_table().then(|| state.whole_hash(part)).transpose()?;
                fields.order_free_hash = whole.map(|whole| whole.total() as u32);
            }
            fields.hash = Some(hash);
            tracked.order_free_hash = fields.order_free_hash;
            let unseen = Course { earlier: None, hash: 0, since: self.window_start };
            tracked.courses.resize(fields.hasher.shares().len(), unseen);
            for (course, hash) in tracked.courses.iter_mut().zip(fields.hasher.shares()) {
                if course.hash != hash {
                    *course = Course { earlier: course.until(self.window_start, tick), hash, since: tick };
                }
            }
        }
        Ok(())
    }

    /// A part's hash, as a block of ticks stores it.
    pub fn hash(&self, part: usize) -> u32 {
        self.parts[part].hash.unwrap_or(0) as u32
    }

    /// Hash 2 of a part, once it has had a hash table in it.
    pub fn order_free_hash(&self, part: usize) -> Option<u32> {
        self.parts[part].order_free_hash
    }

    /// Whether a part's hash is not the one before.
    pub fn has_changed(&self, part: usize) -> bool {
        self.parts[part].has_changed
    }

    /// The first tick of the open window.
    pub fn window_start(&self) -> u64 {
        self.window_start
    }

    /// A part's fields so far, unless it is not hashed by field.
    pub fn fields(&self, part: usize) -> Option<Vec<(Path, Kinds)>> {
        let tracked = &self.parts[part];
        let mut fields = tracked.fields.lock().hasher.fields().filter(|_| !tracked.courses.is_empty())?;
        // Another tracker may have met more of them since.
        fields.truncate(tracked.courses.len());
        Some(fields)
    }

    /// The fields of a part that changed in a tick, which must be the last that was observed.
    pub fn changed_fields(&self, part: usize, tick: u64) -> Vec<Path> {
        let fields = self.fields(part).unwrap_or_default().into_iter().zip(&self.parts[part].courses);
        fields.filter(|(_, course)| course.since == tick).map(|((path, _), _)| path).collect()
    }

    /// Ends the window before a tick, and begins the next. Returns the digests by part and field.
    pub fn close_window(&mut self, end: u64) -> Vec<Vec<Digest>> {
        let start = std::mem::replace(&mut self.window_start, end);
        let close = |course: &mut Course| {
            let digest = course.until(start, end).unwrap_or(Digest::Steady(0));
            *course = Course { earlier: None, hash: course.hash, since: end };
            digest
        };
        self.parts.iter_mut().map(|part| part.courses.iter_mut().map(close).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Digest::{Steady, Varying};

    #[test]
    fn a_digest_does_not_depend_on_where_its_windows_were_cut() {
        let early_cut = Steady(7).join(0..3, Steady(7).join(3..10, Steady(9), 20), 20);
        let late_cut = Steady(7).join(0..10, Steady(9), 15).join(0..15, Steady(9), 20);
        assert!(matches!(early_cut, Varying(_)));
        assert_eq!(early_cut, late_cut);
    }

    #[test]
    fn a_change_that_comes_a_tick_later_has_another_digest() {
        assert_ne!(Steady(7).join(0..10, Steady(9), 20), Steady(7).join(0..11, Steady(9), 20));
    }
}
