//! Places a voice among the loudspeakers. The listener faces the top of the screen.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

pub const MAX_CHANNELS: usize = 6;

/// Degrees clockwise from ahead, each with its channel. The ring is closed at both ends.
const RING: [(f32, usize); 7] =
    [(-250.0, 5), (-110.0, 4), (-30.0, 0), (0.0, 2), (30.0, 1), (110.0, 5), (250.0, 4)];

/// A set of loudspeakers.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Layout {
    /// Left and right
    #[default]
    Stereo,
    /// Left, right, centre, bass, left surround and right surround
    #[value(name = "5.1")]
    Surround,
}

impl Layout {
    /// How many loudspeakers it has.
    pub fn channels(self) -> usize {
        match self {
            Self::Stereo => 2,
            Self::Surround => MAX_CHANNELS,
        }
    }

    /// A voice is shared between two loudspeakers, so that its power is the same from every direction.
    pub(super) fn gains(self, way: Vec2) -> [f32; MAX_CHANNELS] {
        let (left, right, share) = match self {
            Self::Stereo => (0, 1, (way.x + 1.0) / 2.0),
            Self::Surround => {
                let degrees = way.x.atan2(-way.y).to_degrees();
                let after = RING.partition_point(|&(at, _)| at <= degrees).clamp(1, RING.len() - 1);
                let ((from, left), (to, right)) = (RING[after - 1], RING[after]);
                (left, right, (degrees - from) / (to - from))
            }
        };
        let mut gains = [0.0; MAX_CHANNELS];
        (gains[right], gains[left]) = (share * FRAC_PI_2).sin_cos();
        gains
    }
}
