//! Chooses the values that are hashed though Bevy saw no change, since a game can bypass change detection.
//!
//! Invariant: the choice follows from the tick and the logged values alone, so a replay finds a change in the same frame.

use super::codec::{Codec, Latest};

/// No value goes unchecked for longer.
const ROUND_TICKS: u64 = 60;
/// All values are checked before each multiple of this, where a recorder writes a keyframe by default.
const KEYFRAME_TICKS: u64 = 600;
/// A type with no more words than this is checked whole in every frame. It bounds what values at rest cost.
const WORDS_A_FRAME: u64 = 200_000;

#[derive(Clone, Copy)]
pub(super) enum Sweep {
    None,
    All,
    /// Those whose number leaves this remainder.
    Share(u64),
}

impl Sweep {
    /// For so many values like this one. `tick` is none in a replay of a recording that was made without sweeps.
    pub fn of<C: Codec>(tick: Option<u64>, count: usize, sample: Option<&Latest<C>>) -> Self {
        let words = sample.map_or(0, |sample| u64::from(sample.words).max(1));
        match tick {
            None => Self::None,
            Some(_) if words * count as u64 * C::SLOWNESS <= WORDS_A_FRAME => Self::All,
            Some(tick) if (tick + 1).is_multiple_of(KEYFRAME_TICKS) => Self::All,
            Some(tick) => Self::Share((tick + 1) % ROUND_TICKS),
        }
    }

    #[inline]
    pub fn has(self, number: u64) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Share(remainder) => number % ROUND_TICKS == remainder,
        }
    }
}
