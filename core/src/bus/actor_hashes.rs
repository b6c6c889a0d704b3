//! The hashes of a table of actors, kept from tick to tick and brought up to date for those that were borrowed.
//!
//! Invariant: they equal those that hashing all of the table gives.

use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use crate::ActorId;
use crate::value::{self, FieldHasher, ValueError, word_of_actor};

/// Past one actor in so many, hashing them all costs less.
const MOST_BORROWED: usize = 4;
/// So many more are hashed anew each time, to find out an actor that changes unseen.
const AUDITED: usize = 64;

pub(super) struct ActorHashes<A> {
    /// Each actor's id and hash.
    words: Vec<[u8; 16]>,
    /// Without the shares of the borrowed actors.
    pub fields: FieldHasher,
    borrowed: FxHashSet<usize>,
    next_audited: usize,
    /// Borrowing knows nothing of serde.
    take_out: fn(&mut FieldHasher, ActorId, &A) -> Result<(), ValueError>,
}

/// Why kept hashes are of no more use.
pub(super) enum Stale {
    /// They can be made anew.
    ForNow,
    /// An actor has changed without being borrowed.
    ForGood,
}

/// A table of one actor. Its share differs from that actor's in a larger table by a constant, which cancels.
struct Alone<'a, A>(ActorId, &'a A);

impl<A: Serialize> Serialize for Alone<'_, A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.0, self.1)])
    }
}

fn word_of<A: Serialize>(id: ActorId, actor: Option<&A>) -> Result<[u8; 16], Stale> {
    let hash = value::hash(actor.ok_or(Stale::ForNow)?).map_err(|_| Stale::ForNow)?;
    Ok(word_of_actor(id.to_bits(), hash))
}

impl<A> ActorHashes<A> {
    /// To be called before an actor may change. Returns whether the hashes are still worth keeping.
    pub fn borrow(&mut self, row: usize, id: ActorId, actor: &A) -> bool {
        !self.borrowed.insert(row)
            || self.borrowed.len() * MOST_BORROWED <= self.words.len()
                && (self.take_out)(&mut self.fields, id, actor).is_ok()
    }

    pub fn hash(&self) -> u64 {
        xxh3_64(self.words.as_flattened())
    }
}

impl<A: Serialize> ActorHashes<A> {
    /// `fields` has just hashed all of these actors.
    pub fn new(ids: &[ActorId], actors: &[Option<A>], fields: &FieldHasher) -> Option<Self> {
        let words = ids.iter().zip(actors).map(|(&id, actor)| word_of(id, actor.as_ref()).ok());
        Some(Self {
            words: words.collect::<Option<_>>()?,
            fields: fields.clone(),
            borrowed: FxHashSet::default(),
            next_audited: 0,
            take_out: |fields, id, actor| fields.subtract(&Alone(id, actor)),
        })
    }

    pub fn update(&mut self, ids: &[ActorId], actors: &[Option<A>]) -> Result<(), Stale> {
        // In the table's order, new fields are met as they would be in all of it.
        let mut borrowed = Vec::from_iter(self.borrowed.drain());
        borrowed.sort_unstable();
        for row in borrowed {
            let actor = actors[row].as_ref().ok_or(Stale::ForNow)?;
            self.words[row] = word_of(ids[row], Some(actor))?;
            self.fields.include(&Alone(ids[row], actor)).map_err(|_| Stale::ForNow)?;
        }
        for _ in 0..AUDITED.min(ids.len()) {
            let row = (self.next_audited + 1) % ids.len();
            self.next_audited = row;
            if self.words[row] != word_of(ids[row], actors[row].as_ref())? {
                return Err(Stale::ForGood);
            }
        }
        Ok(())
    }
}
