//! A looping GIF, written a frame at a time.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use afteraction_store::{Destination, NewFile, ReplayError};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};

use crate::Image;

/// GIF counts in these.
const UNIT: Duration = Duration::from_millis(10);
/// Browsers show a frame that is shorter than this for a tenth of a second.
const LEAST_UNITS: u32 = 2;

/// Which frames to show and for how long, so that rounding never adds up. `times` are each frame's start, and the last one's end.
pub(super) fn timetable(times: &[Duration]) -> Vec<(usize, Duration)> {
    let units = |time: &Duration| (*time - times[0]).div_duration_f64(UNIT);
    let mut starts: Vec<(usize, u32)> = Vec::new();
    for (frame, span) in times.windows(2).enumerate() {
        let earliest = starts.last().map_or(0, |(_, start)| start + LEAST_UNITS);
        let is_over_by_then = earliest > 0 && f64::from(earliest) >= units(&span[1]) - 1e-3;
        if !is_over_by_then {
            starts.push((frame, earliest.max(units(&span[0]).round() as u32)));
        }
    }
    let end = times.last().map_or(0, |end| units(end).round() as u32);
    let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([end]);
    let lengths = starts.iter().zip(ends);
    lengths.map(|(&(frame, start), end)| (frame, UNIT * end.saturating_sub(start).max(LEAST_UNITS))).collect()
}

/// The encoder never gives its writer back, and ends the file only when it is dropped. So it writes here.
#[derive(Clone, Default)]
struct Encoded(Rc<RefCell<Vec<u8>>>);

impl Write for Encoded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct Animation {
    encoder: GifEncoder<Encoded>,
    encoded: Encoded,
    file: NewFile,
    path: PathBuf,
}

fn unwritable(path: &Path, cause: io::Error) -> ReplayError {
    ReplayError::Write { path: path.to_owned(), cause: cause.into() }
}

impl Animation {
    pub fn create(destination: &Destination) -> Result<Self, ReplayError> {
        let path = destination.path().to_owned();
        let encoded = Encoded::default();
        // A faster palette search samples too few pixels, and small objects lose their colours.
        let mut encoder = GifEncoder::new_with_speed(encoded.clone(), 1);
        encoder.set_repeat(Repeat::Infinite).map_err(|cause| unwritable(&path, io::Error::other(cause)))?;
        Ok(Self { encoder, encoded, file: destination.create()?, path })
    }

    pub fn push(&mut self, image: Image, duration: Duration) -> Result<(), ReplayError> {
        let pixels =
            RgbaImage::from_raw(image.width, image.height, image.bytes).expect("an image has all its pixels");
        let delay = Delay::from_saturating_duration(duration);
        let encoded = self.encoder.encode_frame(Frame::from_parts(pixels, 0, 0, delay));
        encoded.map_err(|cause| unwritable(&self.path, io::Error::other(cause)))?;
        self.file.write_all(&self.encoded.0.take()).map_err(|cause| unwritable(&self.path, cause))
    }

    pub fn finish(mut self) -> Result<(), ReplayError> {
        drop(self.encoder);
        self.file.write_all(&self.encoded.0.take()).map_err(|cause| unwritable(&self.path, cause))?;
        self.file.keep()
    }
}
