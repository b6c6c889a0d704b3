//! Speech from a file, in place of a microphone.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::BufReader;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use afteraction::Rng;
use anyhow::{Context, Result};

use super::{FRAME, FRAME_TIME, Mouth, wav};
use crate::protocol::{Filter, Voice};

/// Made with the synthesizer eSpeak NG.
const BOTS_SPEECH: &[u8] = include_bytes!("../../assets/speech.wav");

/// As far as anyone has got with it. A silent frame is none.
struct Coded {
    mouth: Mouth,
    frames: Vec<Option<Vec<u8>>>,
}

/// It is coded once for each filter, however many say it.
pub struct Clip {
    samples: Vec<f32>,
    coded: RefCell<BTreeMap<Filter, Coded>>,
}

impl Clip {
    /// Without a file, it is what bots say.
    pub fn load(file: Option<&Path>) -> Result<Rc<Self>> {
        let mut samples = match file {
            None => wav::read(BOTS_SPEECH)?,
            Some(file) => {
                let opened = std::fs::File::open(file).with_context(|| format!("cannot open {file:?}"))?;
                wav::read(BufReader::new(opened)).with_context(|| {
                    format!("{file:?} cannot be said; give a WAV file that is whole, with PCM or 32-bit float samples, as `sox IN -b 16 OUT.wav` makes")
                })?
            }
        };
        // One more frame lets out what the filter and the codec still hold.
        samples.resize(samples.len().next_multiple_of(FRAME) + FRAME, 0.0);
        Ok(Rc::new(Self { samples, coded: RefCell::default() }))
    }

    fn frames(&self) -> usize {
        self.samples.len() / FRAME
    }

    fn frame(&self, filter: Filter, index: usize) -> Result<Option<Vec<u8>>> {
        let mut all = self.coded.borrow_mut();
        let Coded { mouth, frames } = match all.entry(filter) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Coded { mouth: Mouth::new(filter)?, frames: Vec::new() }),
        };
        for samples in self.samples.chunks(FRAME).take(index + 1).skip(frames.len()) {
            frames.push(mouth.say(samples)?.pop().map(|voice| voice.opus));
        }
        Ok(frames[index].clone())
    }
}

/// Says a clip as time passes.
pub struct Talker {
    clip: Rc<Clip>,
    /// The mean pause between repeats, and what varies it.
    repeats: Option<(Duration, Rng)>,
    time: Duration,
    number: u32,
    pause_frames: u64,
    place: usize,
}

impl Talker {
    pub fn once(clip: Rc<Clip>) -> Self {
        Self { clip, repeats: None, time: Duration::ZERO, number: 0, pause_frames: 0, place: 0 }
    }

    /// It begins at a random point of its round, so that a crowd is no choir.
    pub fn again_and_again(clip: Rc<Clip>, mean_pause: Duration, seed: u64) -> Self {
        let mut random = Rng::new(seed, "talk");
        let pause = mean_pause.div_duration_f32(FRAME_TIME) as u64;
        let start = random.below(pause + clip.frames() as u64);
        let (pause_frames, place) = (pause.saturating_sub(start), start.saturating_sub(pause) as usize);
        Self { repeats: Some((mean_pause, random)), pause_frames, place, ..Self::once(clip) }
    }

    pub fn advance(&mut self, elapsed: Duration, filter: Filter) -> Result<Vec<Voice>> {
        let mut voices = Vec::new();
        self.time += elapsed;
        while let Some(rest) = self.time.checked_sub(FRAME_TIME) {
            self.time = rest;
            self.number = self.number.wrapping_add(1);
            if self.pause_frames > 0 {
                self.pause_frames -= 1;
            } else if self.place < self.clip.frames() {
                voices.extend(
                    self.clip.frame(filter, self.place)?.map(|opus| Voice { number: self.number, opus }),
                );
                self.place += 1;
            }
            if let Some((pause, random)) = self.repeats.as_mut().filter(|_| self.place == self.clip.frames())
            {
                self.pause_frames = random.below(2 * pause.div_duration_f32(FRAME_TIME) as u64 + 1);
                self.place = 0;
            }
        }
        Ok(voices)
    }
}
