//! Joints against time, coloured by their error.

use afteraction_capture::{Image, ImageError};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::PoseReport;
use super::timeline::Cell;

/// A stretch of time: a column of the heat maps, and a frame of the overlay.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    /// Its worst frame, if it has any.
    pub tick: Option<u64>,
    /// Whether that is the worst of all.
    pub is_worst: bool,
}

/// The columns of a report's pictures.
pub fn columns(report: &PoseReport) -> Vec<Column> {
    let worst = report.worst.as_ref().map(|worst| worst.tick);
    let ticks = report.timeline.stretches.iter().map(|stretch| stretch.worst.map(|(.., tick)| tick));
    ticks.map(|tick| Column { tick, is_worst: tick.is_some() && tick == worst }).collect()
}

/// From yellow at 0 to dark red at 1, in sRGB.
pub(super) fn flame(share: f32) -> Vec3 {
    let stops = [Vec3::new(255.0, 224.0, 102.0), Vec3::new(245.0, 124.0, 32.0), Vec3::new(178.0, 10.0, 44.0)];
    let along = share.clamp(0.0, 1.0) * 2.0;
    if along < 1.0 { stops[0].lerp(stops[1], along) } else { stops[1].lerp(stops[2], along - 1.0) }
}

/// The largest that is finite, and never 0.
pub(super) fn largest(errors: impl Iterator<Item = f32>) -> f32 {
    errors.filter(|error| error.is_finite()).fold(f32::MIN_POSITIVE, f32::max)
}

/// For local and for model space, with a pixel for each joint and column. None if no frame was compared.
pub fn heat_maps(report: &PoseReport) -> Result<Option<[Image; 2]>, ImageError> {
    const CLEAR: [u8; 4] = [0; 4];
    const WITHIN_TOLERANCE: [u8; 4] = [90, 150, 220, 70];
    let stretches = &report.timeline.stretches;
    let draw = |error: fn(&Cell) -> f32, stands_out: fn(&Cell, f32) -> bool| {
        let most = largest(stretches.iter().flat_map(|stretch| &stretch.cells).map(error));
        Image::from_fn(stretches.len() as u32, report.joints.len() as u32, |x, y| {
            let cell = &stretches[x as usize].cells[y as usize];
            match error(cell) / most {
                share if stands_out(cell, share) => {
                    flame(share).extend(255.0).to_array().map(|level| level as u8)
                }
                share if share > 1e-3 => WITHIN_TOLERANCE,
                _ => CLEAR,
            }
        })
    };
    if report.frames == 0 || report.joints.is_empty() {
        return Ok(None);
    }
    Ok(Some([
        draw(|cell| cell.local, |cell, _| cell.is_at_fault)?,
        draw(|cell| cell.model, |_, share| share > 0.02)?,
    ]))
}
