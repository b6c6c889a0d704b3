//! Changes a voice, a sample at a time.

use std::f32::consts::{PI, TAU};

use biquad::{Biquad, Coefficients, DirectForm2Transposed, Q_BUTTERWORTH_F32, ToHertz, Type};

use super::RATE;
use crate::protocol::Filter;

const ROBOT_HZ: f32 = 60.0;
/// 25 ms. A longer one sounds smoother, and adds delay.
const GRAIN: usize = 1200;

pub enum Effect {
    None,
    /// A telephone's band, overdriven.
    Radio([DirectForm2Transposed<f32>; 2]),
    /// Ring modulation, with its phase in turns.
    Robot(f32),
    Pitch(Shifter),
}

/// Two heads read the recent past at another speed. Each is faded out while it jumps back.
pub struct Shifter {
    ratio: f32,
    past: Vec<f32>,
    newest: usize,
    phase: f32,
}

impl Shifter {
    fn new(ratio: f32) -> Self {
        Self { ratio, past: vec![0.0; GRAIN + 2], newest: 0, phase: 0.0 }
    }

    fn head(&self, phase: f32) -> f32 {
        let age = phase * GRAIN as f32;
        let at = |age: usize| self.past[(self.newest + self.past.len() - age) % self.past.len()];
        let sample = at(age as usize) * (1.0 - age.fract()) + at(age as usize + 1) * age.fract();
        sample * (PI * phase).sin().powi(2)
    }

    fn run(&mut self, sample: f32) -> f32 {
        self.newest = (self.newest + 1) % self.past.len();
        self.past[self.newest] = sample;
        self.phase = (self.phase + (1.0 - self.ratio) / GRAIN as f32).rem_euclid(1.0);
        self.head(self.phase) + self.head((self.phase + 0.5).fract())
    }
}

fn pass(kind: Type<f32>, hertz: f32) -> DirectForm2Transposed<f32> {
    let coefficients = Coefficients::from_params(kind, (RATE as f32).hz(), hertz.hz(), Q_BUTTERWORTH_F32);
    DirectForm2Transposed::new(coefficients.expect("it is below half the rate"))
}

impl Effect {
    pub fn new(filter: Filter) -> Self {
        match filter {
            Filter::Natural => Self::None,
            Filter::Radio => Self::Radio([pass(Type::HighPass, 500.0), pass(Type::LowPass, 2800.0)]),
            Filter::Robot => Self::Robot(0.0),
            Filter::Giant => Self::Pitch(Shifter::new(0.7)),
            Filter::Pixie => Self::Pitch(Shifter::new(1.5)),
        }
    }

    pub fn run(&mut self, sample: f32) -> f32 {
        match self {
            Self::None => sample,
            Self::Radio([high, low]) => low.run(0.4 * (4.0 * high.run(sample)).tanh()),
            Self::Robot(phase) => {
                *phase = (*phase + ROBOT_HZ / RATE as f32).fract();
                sample * (TAU * *phase).sin()
            }
            Self::Pitch(shifter) => shifter.run(sample),
        }
    }
}
