//! The one form in which pictures are kept.

use std::ops::Range;

use crate::ImageError;

const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 1 << 26;
/// Noise of ±2 levels on one colour shows nothing either.
const BLANK_SPREAD: u8 = 4;

pub(crate) fn check_size(width: u32, height: u32) -> Result<(), ImageError> {
    let fits =
        width.max(height) <= MAX_SIDE && (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)));
    if fits { Ok(()) } else { Err(ImageError::Size { width, height }) }
}

/// A picture in 8-bit sRGB with alpha, from the top left. One from a 16-bit file also keeps what that stored.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) bytes: Vec<u8>,
    pub(crate) sixteen_bits: Option<Vec<u16>>,
    pub(crate) color_profile: Option<Vec<u8>>,
}

impl Image {
    pub(crate) fn new(width: u32, height: u32, bytes: Vec<u8>) -> Self {
        Self { width, height, bytes, sixteen_bits: None, color_profile: None }
    }

    /// A picture with the red, green, blue and alpha that `pixel` gives for each x and y.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut pixel: impl FnMut(u32, u32) -> [u8; 4],
    ) -> Result<Self, ImageError> {
        check_size(width, height)?;
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        (0..height).for_each(|y| pixels.extend((0..width).map(|x| pixel(x, y))));
        Ok(Self::new(width, height, pixels.into_flattened()))
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Its pixels, row by row.
    #[inline]
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.bytes.as_chunks().0
    }

    /// Its pixels, row by row. A 16-bit picture has 8 from then on.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.sixteen_bits = None;
        self.bytes.as_chunks_mut().0
    }

    /// Whether its file had 16 bits a channel.
    #[inline]
    pub fn has_16_bits(&self) -> bool {
        self.sixteen_bits.is_some()
    }

    /// One of [`pixels`](Self::pixels) without any rounding, from 0 to 65,535.
    ///
    /// # Panics
    /// If there is no such pixel.
    #[inline]
    pub fn pixel_16(&self, index: usize) -> [u16; 4] {
        match &self.sixteen_bits {
            Some(samples) => samples.as_chunks().0[index],
            None => self.pixels()[index].map(|byte| u16::from(byte) * 257),
        }
    }

    /// The ICC profile of its file, which is not applied.
    pub fn color_profile(&self) -> Option<&[u8]> {
        self.color_profile.as_deref()
    }

    /// Whether it is all one colour.
    pub fn is_blank(&self) -> bool {
        (0..4).all(|channel| {
            let levels = self.pixels().iter().map(|pixel| pixel[channel]);
            let (low, high) =
                levels.fold((u8::MAX, 0), |(low, high), level| (low.min(level), high.max(level)));
            high - low <= BLANK_SPREAD
        })
    }

    /// Takes a run of pixels from another picture, with all their bits.
    ///
    /// # Panics
    /// If either lacks those pixels.
    pub fn copy_pixels(&mut self, from: &Self, pixels: Range<usize>) {
        if from.has_16_bits() && !self.has_16_bits() {
            self.sixteen_bits =
                Some((0..self.pixels().len()).flat_map(|index| self.pixel_16(index)).collect());
        }
        if let Some(samples) = &mut self.sixteen_bits {
            pixels.clone().for_each(|index| samples.as_chunks_mut().0[index] = from.pixel_16(index));
        }
        self.bytes.as_chunks_mut().0[pixels.clone()].copy_from_slice(&from.pixels()[pixels]);
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}
