//! WAV files, in and out.

use std::fs::File;
use std::io::{BufWriter, Read};
use std::path::Path;
use std::time::Duration;

use afteraction::recording::{Destination, NewFile};
use anyhow::{Result, ensure};
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType, WindowFunction,
};

use super::{Ear, FRAME, Layout, RATE, samples_in};

/// The format counts its bytes in 32 bits.
const MAX_BYTES: u64 = u32::MAX as u64 - 100;

/// A program that writes to a pipe cannot go back, and so claims about 2 GiB.
const UNKNOWN_LENGTH: u64 = 0x7fff_0000;

fn resample(samples: Vec<f32>, rate: u32) -> Result<Vec<f32>> {
    if rate == RATE {
        return Ok(samples);
    }
    let quality = SincInterpolationParameters {
        sinc_len: 32,
        f_cutoff: None,
        interpolation: SincInterpolationType::Linear,
        oversampling_factor: 64,
        window: WindowFunction::Hann2,
    };
    let mut resampler =
        Async::new_sinc(f64::from(RATE) / f64::from(rate), 1.0, &quality, 1024, 1, FixedAsync::Input)?;
    let input = InterleavedSlice::new(&samples, 1, samples.len())?;
    Ok(resampler.process_all(&input, samples.len(), None)?.take_data())
}

/// As one channel at our rate.
pub fn read(source: impl Read) -> Result<Vec<f32>> {
    let reader = WavReader::new(source)?;
    let WavSpec { channels, sample_rate, bits_per_sample, sample_format } = reader.spec();
    ensure!((4000..=384_000).contains(&sample_rate), "it has {sample_rate} samples a second");
    let full_scale = 2_f32.powi(i32::from(bits_per_sample) - 1);
    let is_open_ended = u64::from(reader.len()) * u64::from(bits_per_sample / 8) >= UNKNOWN_LENGTH;
    let samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match sample_format {
        SampleFormat::Float => Box::new(reader.into_samples()),
        SampleFormat::Int => {
            Box::new(reader.into_samples::<i32>().map(|sample| Ok(sample? as f32 / full_scale)))
        }
    };
    let is_end =
        |sample: &hound::Result<f32>| is_open_ended && matches!(sample, Err(hound::Error::IoError(_)));
    let all: Vec<f32> = samples.take_while(|sample| !is_end(sample)).collect::<hound::Result<_>>()?;
    ensure!(!all.is_empty(), "it has no samples");
    ensure!(all.iter().all(|sample| sample.is_finite()), "it has samples that are no numbers");
    let mean = |at_once: &[f32]| (at_once.iter().sum::<f32>() / f32::from(channels)).clamp(-1.0, 1.0);
    resample(all.chunks(channels.into()).map(mean).collect(), sample_rate)
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Depth {
    /// 16-bit PCM
    #[default]
    Pcm16,
    /// 32-bit floating point
    Float,
}

/// What an ear hears, on its way into a file. The file gets its name only when it is whole.
pub struct WavFile {
    writer: WavWriter<BufWriter<File>>,
    unfinished: NewFile,
    written: u64,
}

impl WavFile {
    pub fn create(path: &Path, layout: Layout, depth: Depth, overwrite: bool) -> Result<Self> {
        ensure!(
            overwrite || !path.exists(),
            "{path:?} exists; choose another name, or add --force to replace it"
        );
        let unfinished = Destination::new(path).overwrite(overwrite).private().create()?;
        let (bits_per_sample, sample_format) = match depth {
            Depth::Pcm16 => (16, SampleFormat::Int),
            Depth::Float => (32, SampleFormat::Float),
        };
        let spec =
            WavSpec { channels: layout.channels() as u16, sample_rate: RATE, bits_per_sample, sample_format };
        Ok(Self {
            writer: WavWriter::new(BufWriter::new(unfinished.handle()?), spec)?,
            unfinished,
            written: 0,
        })
    }

    /// Makes the file so long.
    pub fn listen_until(&mut self, length: Duration, ear: &mut Ear) -> Result<()> {
        let WavSpec { channels, bits_per_sample, sample_format, .. } = self.writer.spec();
        let wanted = samples_in(length);
        let bytes = wanted * u64::from(channels * bits_per_sample / 8);
        ensure!(bytes <= MAX_BYTES, "a WAV file holds at most 4 GiB; render a shorter stretch");
        while self.written < wanted {
            let count = (wanted - self.written).min(FRAME as u64);
            let mut samples = vec![0.0; count as usize * usize::from(channels)];
            ear.fill(&mut samples);
            samples.into_iter().try_for_each(|sample| match sample_format {
                SampleFormat::Float => self.writer.write_sample(sample),
                SampleFormat::Int => self.writer.write_sample((sample * f32::from(i16::MAX)).round() as i16),
            })?;
            self.written += count;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finalize()?;
        Ok(self.unfinished.keep()?)
    }
}
