//! Raw pixels as a renderer has them.

use crate::pixels::check_size;
use crate::{Image, ImageError};

/// The channels of a pixel, in the order of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum PixelFormat {
    Rgba8,
    Bgra8,
    Rgb8,
    Bgr8,
    /// Little-endian.
    Rgba16Float,
    /// Little-endian.
    Rgba32Float,
}

/// Which row comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowOrder {
    /// As in wgpu, Vulkan and most files.
    TopDown,
    /// As in OpenGL.
    BottomUp,
}

/// What a frame's colour values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorSpace {
    /// They are what a screen would be sent.
    Srgb,
    /// They are amounts of light, and are clamped to 1.
    Linear,
}

/// A renderer's pixels. Rows are top-down and tightly packed, 8-bit formats sRGB and floats linear,
/// unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    bytes: &'a [u8],
    width: u32,
    height: u32,
    format: PixelFormat,
    stride: Option<usize>,
    rows: RowOrder,
    space: ColorSpace,
}

impl PixelFormat {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Rgb8 | Self::Bgr8 => 3,
            Self::Rgba8 | Self::Bgra8 => 4,
            Self::Rgba16Float => 8,
            Self::Rgba32Float => 16,
        }
    }
}

fn to_byte(value: f32, space: ColorSpace) -> u8 {
    let shown = match space {
        ColorSpace::Srgb => value,
        ColorSpace::Linear if value <= 0.003_130_8 => 12.92 * value,
        ColorSpace::Linear => 1.055 * value.powf(1.0 / 2.4) - 0.055,
    };
    (shown * 255.0).round() as u8
}

impl<'a> Frame<'a> {
    /// Describes some pixels.
    pub fn new(bytes: &'a [u8], width: u32, height: u32, format: PixelFormat) -> Self {
        let space = if format.bytes() > 4 { ColorSpace::Linear } else { ColorSpace::Srgb };
        Self { bytes, width, height, format, stride: None, rows: RowOrder::TopDown, space }
    }

    /// Sets the bytes from one row's start to the next. With it, the buffer may go on past the last row.
    pub fn stride(self, stride: usize) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// Sets which row comes first.
    pub fn rows(self, rows: RowOrder) -> Self {
        Self { rows, ..self }
    }

    /// Sets what the colour values mean.
    pub fn color_space(self, space: ColorSpace) -> Self {
        Self { space, ..self }
    }

    /// The stride, if the buffer's length agrees with it.
    fn checked_stride(&self, row: usize) -> Result<usize, ImageError> {
        let (given, height) = (self.bytes.len(), self.height as usize);
        let stride = self.stride.unwrap_or(row);
        let needed = stride.saturating_mul(height - 1).saturating_add(row);
        if stride < row || given < needed {
            return Err(ImageError::Layout { needed, row, given, stride });
        }
        if self.stride.is_none() && given > needed {
            // The last row may lack its padding. Where both fit, rows are likelier to be aligned.
            let layouts = [(given - row, height - 1), (given, height)];
            let exact = layouts.into_iter().filter(|&(bytes, rows)| rows > 0 && bytes.is_multiple_of(rows));
            let strides = exact.map(|(bytes, rows)| bytes / rows);
            let stride = strides.max_by_key(|stride| stride.trailing_zeros()).unwrap_or(given / height);
            return Err(ImageError::Padded { needed, given, stride });
        }
        Ok(stride)
    }

    /// Converts it to 8-bit sRGB.
    ///
    /// # Errors
    /// If the buffer is too short, or is too long and has no stride. Padded rows would be read skewed.
    pub fn to_image(&self) -> Result<Image, ImageError> {
        check_size(self.width, self.height)?;
        let (row, height) = (self.width as usize * self.format.bytes(), self.height as usize);
        let stride = self.checked_stride(row)?;
        let shown: [u8; 256] = std::array::from_fn(|byte| to_byte(byte as f32 / 255.0, self.space));
        let from_bytes = |[r, g, b]: [u8; 3], alpha| {
            [shown[usize::from(r)], shown[usize::from(g)], shown[usize::from(b)], alpha]
        };
        let from_floats = |rgba: [f32; 4]| {
            std::array::from_fn(|c| to_byte(rgba[c], if c < 3 { self.space } else { ColorSpace::Srgb }))
        };
        let convert = |p: &[u8]| match self.format {
            PixelFormat::Rgba8 | PixelFormat::Rgb8 => {
                from_bytes([p[0], p[1], p[2]], p.get(3).copied().unwrap_or(255))
            }
            PixelFormat::Bgra8 | PixelFormat::Bgr8 => {
                from_bytes([p[2], p[1], p[0]], p.get(3).copied().unwrap_or(255))
            }
            PixelFormat::Rgba16Float => {
                from_floats(std::array::from_fn(|c| half::f16::from_le_bytes(p.as_chunks().0[c]).into()))
            }
            PixelFormat::Rgba32Float => {
                from_floats(std::array::from_fn(|c| f32::from_le_bytes(p.as_chunks().0[c])))
            }
        };
        let mut pixels = Vec::with_capacity(self.width as usize * height);
        for y in (0..height).map(|y| if self.rows == RowOrder::TopDown { y } else { height - 1 - y }) {
            pixels.extend(self.bytes[y * stride..][..row].chunks_exact(self.format.bytes()).map(convert));
        }
        Ok(Image::new(self.width, self.height, pixels.into_flattened()))
    }
}
