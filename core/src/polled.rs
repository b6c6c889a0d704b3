//! Input that a game asks for ("is this key down?") instead of being told about.

use std::collections::BTreeSet;
use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use crate::Data;

/// A sampled input, recorded whenever it changes.
///
/// Frames and ticks do not pair up: a frame may run no tick or several. The two methods let a brief
/// event such as a press reach exactly one tick. A value that only holds levels needs neither.
pub trait Polled: Data + Default + Clone + PartialEq {
    /// Merges a newer sample into what has gathered since the last tick.
    fn absorb(&mut self, sample: Self) {
        *self = sample;
    }

    /// Forgets what only one tick may see. Runs after every tick.
    fn settle(&mut self) {}
}

/// Which buttons are down, and which went down or up just before this tick.
///
/// Collect the buttons that are down now into a sample: `bus.poll(Buttons::from_iter(down))`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "K: Ord + Deserialize<'de>"))]
pub struct Buttons<K> {
    down: BTreeSet<K>,
    pressed: BTreeSet<K>,
    released: BTreeSet<K>,
}

impl<K> Default for Buttons<K> {
    fn default() -> Self {
        Self { down: BTreeSet::new(), pressed: BTreeSet::new(), released: BTreeSet::new() }
    }
}

impl<K: Ord> FromIterator<K> for Buttons<K> {
    fn from_iter<I: IntoIterator<Item = K>>(down: I) -> Self {
        Self { down: down.into_iter().collect(), ..Self::default() }
    }
}

impl<K: Ord> Buttons<K> {
    /// Adds to a sample the buttons that went down in this frame, where the engine tells. A tap
    /// that is shorter than a frame then counts too.
    #[must_use]
    pub fn with_presses(mut self, pressed: impl IntoIterator<Item = K>) -> Self {
        self.pressed.extend(pressed);
        self
    }

    /// Whether it is held.
    pub fn is_down(&self, button: &K) -> bool {
        self.down.contains(button)
    }

    /// Whether it went down since the tick before, even if it is up again.
    pub fn was_pressed(&self, button: &K) -> bool {
        self.pressed.contains(button)
    }

    /// Whether it went up since the tick before.
    pub fn was_released(&self, button: &K) -> bool {
        self.released.contains(button)
    }
}

impl<K: Data + Ord + Clone> Polled for Buttons<K> {
    fn absorb(&mut self, sample: Self) {
        self.pressed.extend(sample.down.difference(&self.down).cloned());
        self.released.extend(self.down.difference(&sample.down).cloned());
        self.released.extend(sample.pressed.difference(&sample.down).cloned());
        self.pressed.extend(sample.pressed);
        self.down = sample.down;
    }

    fn settle(&mut self) {
        self.pressed.clear();
        self.released.clear();
    }
}

/// [`Buttons`] for an engine whose key type has no serde, such as macroquad's. Keys are stored by their names in `Debug`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Keys(Buttons<String>);

fn name(key: impl Debug) -> String {
    format!("{key:?}")
}

impl Keys {
    /// A sample of the keys that are down now, and those that went down in this frame.
    pub fn new<K: Debug>(down: impl IntoIterator<Item = K>, pressed: impl IntoIterator<Item = K>) -> Self {
        Self(Buttons::from_iter(down.into_iter().map(name)).with_presses(pressed.into_iter().map(name)))
    }

    /// Whether it is held.
    pub fn is_down(&self, key: impl Debug) -> bool {
        self.0.is_down(&name(key))
    }

    /// Whether it went down since the tick before, even if it is up again.
    pub fn was_pressed(&self, key: impl Debug) -> bool {
        self.0.was_pressed(&name(key))
    }

    /// Whether it went up since the tick before.
    pub fn was_released(&self, key: impl Debug) -> bool {
        self.0.was_released(&name(key))
    }
}

impl Polled for Keys {
    fn absorb(&mut self, sample: Self) {
        self.0.absorb(sample.0);
    }

    fn settle(&mut self) {
        self.0.settle();
    }
}
