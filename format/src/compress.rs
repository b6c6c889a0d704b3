//! Compresses a payload, each stretch of like bytes apart.

use zstd::zstd_safe::{self, CCtx, CParameter};

use crate::error::{FormatError, Result};
use crate::wire::{Content, Payload};

/// At this level zstd does little more than copy.
const LEVEL_FOR_NOISE: i32 = -50;
/// In a plane a short match is chance, and costs more time and bits than it saves.
const LEAST_MATCH_IN_A_PLANE: u32 = 7;

pub(crate) fn zstd_error(code: usize) -> FormatError {
    FormatError::Compression(zstd_safe::get_error_name(code).to_owned())
}

#[derive(Default)]
pub(crate) struct Compressor {
    zstd: CCtx<'static>,
    compressed: Vec<u8>,
}

impl Compressor {
    /// One zstd frame for each stretch between cuts, so that each has an entropy table of its own.
    pub fn compress(&mut self, payload: &Payload, level: i32) -> Result<&[u8]> {
        let Payload { bytes: raw, cuts, .. } = payload;
        let (mut start, mut length) = (0, 0);
        for &(end, content) in cuts.iter().chain([&(raw.len(), Content::Mixed)]) {
            let stretch = &raw[std::mem::replace(&mut start, end)..end];
            if stretch.is_empty() {
                continue;
            }
            let room = length + zstd_safe::compress_bound(stretch.len());
            self.compressed.resize(room.max(self.compressed.len()), 0);
            // A least match of 0 is the level's own.
            let (level, least_match) = match content {
                Content::Mixed => (level, 0),
                Content::Plane => (level, LEAST_MATCH_IN_A_PLANE),
                Content::Noise => (LEVEL_FOR_NOISE, 0),
            };
            self.zstd.set_parameter(CParameter::CompressionLevel(level)).map_err(zstd_error)?;
            self.zstd.set_parameter(CParameter::MinMatch(least_match)).map_err(zstd_error)?;
            length += self.zstd.compress2(&mut self.compressed[length..], stretch).map_err(zstd_error)?;
        }
        Ok(&self.compressed[..length])
    }
}
