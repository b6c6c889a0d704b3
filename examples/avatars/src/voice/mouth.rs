//! Turns samples into frames of Opus, and leaves out the silence.

use anyhow::Result;
use opus::{Application, Bitrate, Channels, Encoder};

use super::filter::Effect;
use super::{FRAME, RATE};
use crate::protocol::{Filter, Voice};

const BITS_A_SECOND: i32 = 24_000;
/// It has each frame carry a rough copy of the one before.
const EXPECTED_LOSS_PERCENT: i32 = 5;
const MAX_BYTES: usize = 200;
/// About -50 dB.
const QUIET: f32 = 0.003;
/// So that the ends of words are not cut off.
const HANGOVER_FRAMES: u8 = 10;

/// One speaker's filter and encoder.
pub struct Mouth {
    effect: Effect,
    encoder: Encoder,
    unsent: Vec<f32>,
    number: u32,
    hangover: u8,
}

impl Mouth {
    /// With the codec set up for speech.
    pub fn new(filter: Filter) -> Result<Self> {
        let mut encoder = Encoder::new(RATE, Channels::Mono, Application::Voip)?;
        encoder.set_bitrate(Bitrate::Bits(BITS_A_SECOND))?;
        encoder.set_inband_fec(true)?;
        encoder.set_packet_loss_perc(EXPECTED_LOSS_PERCENT)?;
        Ok(Self { effect: Effect::new(filter), encoder, unsent: Vec::new(), number: 0, hangover: 0 })
    }

    /// Changes the voice from the next sample on.
    pub fn set_filter(&mut self, filter: Filter) {
        self.effect = Effect::new(filter);
    }

    /// Takes the next samples, and returns the frames that are then whole and not silent.
    pub fn say(&mut self, samples: &[f32]) -> Result<Vec<Voice>> {
        self.unsent.extend(samples.iter().map(|&sample| self.effect.run(sample)));
        let mut voices = Vec::new();
        for frame in self.unsent.as_chunks::<FRAME>().0 {
            let power = frame.iter().map(|sample| sample * sample).sum::<f32>() / FRAME as f32;
            self.hangover =
                if power.sqrt() > QUIET { HANGOVER_FRAMES } else { self.hangover.saturating_sub(1) };
            if self.hangover > 0 {
                voices.push(Voice {
                    number: self.number,
                    opus: self.encoder.encode_vec_float(frame, MAX_BYTES)?,
                });
            }
            self.number = self.number.wrapping_add(1);
        }
        self.unsent.drain(..self.unsent.len() / FRAME * FRAME);
        Ok(voices)
    }
}
