//! Pictures as files.

use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use afteraction_store::{Destination, ReplayError};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngDecoder, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::pixels::check_size;
use crate::{Image, ImageError};

impl Image {
    /// Reads a PNG, JPEG or BMP, whatever its name, and turns it as its EXIF data says.
    ///
    /// Stored values are taken as they are, without colour management.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        let unreadable = |cause: &dyn Display| ImageError::Read {
            path: path.as_ref().to_owned(),
            cause: cause.to_string().trim().to_owned(),
        };
        let reader = ImageReader::open(&path)
            .and_then(ImageReader::with_guessed_format)
            .map_err(|cause| unreadable(&cause))?;
        let mut decoder = reader.into_decoder().map_err(|cause| unreadable(&cause))?;
        let (width, height) = decoder.dimensions();
        check_size(width, height).map_err(|cause| unreadable(&cause))?;
        let orientation = decoder.orientation().map_err(|cause| unreadable(&cause))?;
        let color_profile = decoder.icc_profile().map_err(|cause| unreadable(&cause))?;
        let mut decoded = DynamicImage::from_decoder(decoder).map_err(|cause| unreadable(&cause))?;
        decoded.apply_orientation(orientation);
        let has_16_bits = decoded.color().bytes_per_pixel() > decoded.color().channel_count();
        Ok(Self {
            width: decoded.width(),
            height: decoded.height(),
            sixteen_bits: has_16_bits.then(|| decoded.to_rgba16().into_raw()),
            color_profile,
            bytes: decoded.into_rgba8().into_raw(),
        })
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        self.encode(CompressionType::Default)
    }

    fn encode(&self, compression: CompressionType) -> Vec<u8> {
        let mut png = Vec::new();
        let mut encoder = PngEncoder::new_with_quality(&mut png, compression, FilterType::Adaptive);
        if let Some(profile) = &self.color_profile {
            encoder.set_icc_profile(profile.clone()).expect("PNG has profiles");
        }
        let written = match &self.sixteen_bits {
            Some(samples) => {
                let bytes: Vec<u8> = samples.iter().flat_map(|sample| sample.to_ne_bytes()).collect();
                encoder.write_image(&bytes, self.width, self.height, ExtendedColorType::Rgba16)
            }
            None => encoder.write_image(&self.bytes, self.width, self.height, ExtendedColorType::Rgba8),
        };
        written.expect("memory takes any valid image");
        png
    }

    /// Writes a PNG file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ImageError> {
        let path = path.as_ref();
        Destination::new(path).overwrite(true).write(self.to_png()).map_err(|error| {
            let cause = match error {
                ReplayError::Write { cause, .. } => cause.to_string(),
                other => other.to_string(),
            };
            ImageError::Write { path: path.to_owned(), cause }
        })
    }
}

/// Whether a file is an animated PNG, of which [`Image::open`] reads one frame.
pub fn is_animated_png(path: &Path) -> bool {
    let decoder = File::open(path).ok().and_then(|file| PngDecoder::new(BufReader::new(file)).ok());
    decoder.is_some_and(|decoder| decoder.is_apng().unwrap_or(false))
}

/// A PNG file that is larger than [`Image::to_png`] gives, but made many times faster.
pub fn quick_png(image: &Image) -> Vec<u8> {
    image.encode(CompressionType::Fast)
}

/// A JPEG file, for where many pictures must be small. It has no transparency.
pub fn small_jpeg(image: &Image) -> Vec<u8> {
    const QUALITY: u8 = 70;
    let colors: Vec<u8> =
        image.pixels().iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut jpeg = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut jpeg, QUALITY);
    let written = encoder.write_image(&colors, image.width, image.height, ExtendedColorType::Rgb8);
    written.expect("memory takes any valid image");
    jpeg
}

/// As `{png: bytes}`, which the viewer shows as a screenshot where it finds it in a note.
impl Serialize for Image {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_struct("Image", 1)?;
        fields.serialize_field("png", serde_bytes::Bytes::new(&quick_png(self)))?;
        fields.end()
    }
}
