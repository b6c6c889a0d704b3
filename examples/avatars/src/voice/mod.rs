//! Speech on its way from a mouth to an ear. All of it is outside the game's state, which only passes frames on.

mod clip;
#[cfg(feature = "sound")]
mod device;
mod ear;
mod filter;
mod headset;
mod layout;
mod mouth;
mod wav;

use std::time::Duration;

pub(crate) use clip::{Clip, Talker};
pub use ear::Ear;
pub(crate) use headset::Headset;
pub use layout::Layout;
pub use mouth::Mouth;
pub(crate) use wav::{Depth, WavFile};

/// Samples a second, everywhere.
pub const RATE: u32 = 48_000;
/// The samples of one frame of the codec.
pub const FRAME: usize = 960;
const FRAME_TIME: Duration = Duration::from_millis(20);

/// How many samples so much time has.
pub fn samples_in(time: Duration) -> u64 {
    (time.as_nanos() * u128::from(RATE) / 1_000_000_000) as u64
}
