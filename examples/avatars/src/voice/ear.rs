//! Decodes every voice that a listener is sent, and mixes them.

use std::collections::{BTreeMap, VecDeque};

use afteraction_net::JitterBuffer;
use opus::{Channels, Decoder};

use super::layout::MAX_CHANNELS;
use super::{FRAME, Layout, RATE};
use crate::protocol::{HeardVoice, unpacked};

/// A longer gap is a pause, and not loss.
const MAX_CONCEALED_FRAMES: u32 = 5;
/// Until then, the delay that was learned for a speaker is kept.
const FORGOTTEN_AFTER_FRAMES: u32 = 500;
/// Above this, the sum of several voices is bent so that it never clips.
const KNEE: f32 = 0.7;

struct Frame {
    opus: Vec<u8>,
    gains: [f32; MAX_CHANNELS],
}

struct Speaker {
    buffer: JitterBuffer<Frame>,
    decoder: Decoder,
    gains: [f32; MAX_CHANNELS],
    missed: u32,
}

/// What one listener hears.
pub struct Ear {
    layout: Layout,
    speakers: BTreeMap<String, Speaker>,
    mixed: VecDeque<f32>,
}

impl Speaker {
    fn mix_into(&mut self, mix: &mut [f32], layout: Layout) {
        let mut samples = [0.0; FRAME];
        let mut before = self.gains;
        // A frame that cannot be decoded stays silent.
        let _ = match self.buffer.pop() {
            Some(Frame { opus, gains }) => {
                self.gains = gains;
                if self.missed > MAX_CONCEALED_FRAMES {
                    before = self.gains;
                }
                self.missed = 0;
                self.decoder.decode_float(&opus, &mut samples, false)
            }
            None => {
                self.missed += 1;
                if self.missed > MAX_CONCEALED_FRAMES {
                    return;
                }
                // The next frame has a rough copy of this one. Without it, the codec goes on from the last.
                let next = self.buffer.peek().map(|next| &next.opus[..]);
                self.decoder.decode_float(next.unwrap_or_default(), &mut samples, next.is_some())
            }
        };
        for (index, (outputs, sample)) in mix.chunks_mut(layout.channels()).zip(samples).enumerate() {
            // A step in the gain would click.
            let along = index as f32 / FRAME as f32;
            for (channel, output) in outputs.iter_mut().enumerate() {
                *output += sample * (before[channel] + (self.gains[channel] - before[channel]) * along);
            }
        }
    }
}

fn limit(sample: f32) -> f32 {
    let excess = sample.abs() - KNEE;
    if excess <= 0.0 {
        sample
    } else {
        (KNEE + (1.0 - KNEE) * (excess / (1.0 - KNEE)).tanh()).copysign(sample)
    }
}

impl Ear {
    /// It hears nobody yet.
    pub fn new(layout: Layout) -> Self {
        Self { layout, speakers: BTreeMap::new(), mixed: VecDeque::new() }
    }

    /// Takes what has just arrived.
    pub fn hear(&mut self, heard: &HeardVoice) {
        let speaker = self.speakers.entry(heard.said.from.clone()).or_insert_with(|| Speaker {
            buffer: JitterBuffer::default(),
            decoder: Decoder::new(RATE, Channels::Mono).expect("Opus has this rate"),
            gains: [0.0; MAX_CHANNELS],
            missed: MAX_CONCEALED_FRAMES + 1,
        });
        let gains = self.layout.gains(unpacked(heard.way)).map(|share| share * heard.gain);
        for voice in &heard.said.frames {
            speaker.buffer.push(voice.number, Frame { opus: voice.opus.clone(), gains });
        }
    }

    /// Gives the next samples, with the channels in turn. These calls are its clock.
    pub fn fill(&mut self, samples: &mut [f32]) {
        while self.mixed.len() < samples.len() {
            let mut mix = vec![0.0; FRAME * self.layout.channels()];
            self.speakers.values_mut().for_each(|speaker| speaker.mix_into(&mut mix, self.layout));
            self.speakers.retain(|_, speaker| speaker.missed < FORGOTTEN_AFTER_FRAMES);
            self.mixed.extend(mix.into_iter().map(limit));
        }
        let ready = self.mixed.drain(..samples.len());
        samples.iter_mut().zip(ready).for_each(|(sample, mixed)| *sample = mixed);
    }
}
