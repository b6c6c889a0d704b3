//! A slot map that hands out the same keys after it has been saved and restored.
//!
//! `SlotMap` does not save its free list. So no slot here is ever left vacant: a removed value leaves
//! its key on a saved stack, and the slot is freed only for the insert that fills it again.

use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

/// Tells this container's slots from those of a bare `SlotMap`, which draws a warning.
pub(crate) const SLOTS_FIELD: &str = "stable_slots";

/// The key of a value in a [`StableMap`]. It never names a later value in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StableKey(pub(crate) u64);

impl StableKey {
    fn of(key: DefaultKey) -> Self {
        Self(key.data().as_ffi())
    }

    /// Live generations are odd, and `from_ffi` would round an even one up to a real key.
    #[inline]
    fn slot(self) -> Option<DefaultKey> {
        (self.0 >> 32 & 1 == 1).then(|| KeyData::from_ffi(self.0).into())
    }
}

/// A slot map that is safe to keep in game state: restored, it hands out the keys it would have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StableMap<V> {
    stable_slots: SlotMap<DefaultKey, Option<V>>,
    dead: Vec<StableKey>,
}

impl<V> Default for StableMap<V> {
    fn default() -> Self {
        Self { stable_slots: SlotMap::new(), dead: Vec::new() }
    }
}

impl<V> StableMap<V> {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stores a value in the slot that was freed last, or else in a new one.
    pub fn insert(&mut self, value: V) -> StableKey {
        if let Some(dead) = self.dead.pop().and_then(StableKey::slot) {
            self.stable_slots.remove(dead);
        }
        StableKey::of(self.stable_slots.insert(Some(value)))
    }

    /// Takes a value out.
    pub fn remove(&mut self, key: StableKey) -> Option<V> {
        let value = self.stable_slots.get_mut(key.slot()?)?.take()?;
        self.dead.push(key);
        Some(value)
    }

    /// The value, unless it has been removed.
    #[inline]
    pub fn get(&self, key: StableKey) -> Option<&V> {
        self.stable_slots.get(key.slot()?)?.as_ref()
    }

    /// The value, unless it has been removed.
    #[inline]
    pub fn get_mut(&mut self, key: StableKey) -> Option<&mut V> {
        self.stable_slots.get_mut(key.slot()?)?.as_mut()
    }

    /// How many values it holds.
    pub fn len(&self) -> usize {
        self.stable_slots.len().saturating_sub(self.dead.len())
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Keys and values, in the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = (StableKey, &V)> {
        self.stable_slots.iter().filter_map(|(key, value)| Some((StableKey::of(key), value.as_ref()?)))
    }

    /// Keys and values, in the order of their slots.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (StableKey, &mut V)> {
        self.stable_slots.iter_mut().filter_map(|(key, value)| Some((StableKey::of(key), value.as_mut()?)))
    }
}
