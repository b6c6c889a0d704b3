//! The system's microphone and loudspeakers.

use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Stream, StreamConfig};

use super::{Ear, Layout, RATE};

/// 5 ms. A device's own choice can be most of the delay.
const PERIOD: u32 = 240;

fn open(channels: usize, build: impl Fn(StreamConfig) -> Result<Stream, cpal::Error>) -> Result<Stream> {
    let config = |buffer_size| StreamConfig { channels: channels as u16, sample_rate: RATE, buffer_size };
    let stream = build(config(BufferSize::Fixed(PERIOD))).or_else(|_| build(config(BufferSize::Default)))?;
    stream.play()?;
    Ok(stream)
}

/// A device that has failed does so again for every period.
fn warn_once(what: &'static str) -> impl FnMut(cpal::Error) + Send {
    let mut has_warned = false;
    move |error| {
        if !std::mem::replace(&mut has_warned, true) {
            eprintln!("warning: the {what} has faltered: {error}");
        }
    }
}

pub fn loudspeakers(ear: &Arc<Mutex<Ear>>, layout: Layout) -> Result<Stream> {
    let device = cpal::default_host().default_output_device().context("the system has none")?;
    open(layout.channels(), |config| {
        let ear = ear.clone();
        let play = move |samples: &mut [f32], _: &_| {
            ear.lock().unwrap_or_else(PoisonError::into_inner).fill(samples);
            // ALSA has the surround pair ahead of centre and bass.
            if cfg!(target_os = "linux") && layout == Layout::Surround {
                samples.chunks_exact_mut(6).for_each(|channels| channels[2..].rotate_left(2));
            }
        };
        device.build_output_stream(config, play, warn_once("sound"), None)
    })
}

pub fn microphone() -> Result<(Stream, Receiver<Vec<f32>>)> {
    let device = cpal::default_host().default_input_device().context("the system has none")?;
    let (sender, periods) = sync_channel(200);
    let stream = open(1, |config| {
        let sender = sender.clone();
        let capture = move |samples: &[f32], _: &_| _ = sender.try_send(samples.to_vec());
        device.build_input_stream(config, capture, warn_once("microphone"), None)
    })?;
    Ok((stream, periods))
}
