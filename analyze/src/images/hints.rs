//! Notices when a mistake in describing the frame would explain a failure.

use afteraction_capture::Image;

use super::color::LINEAR;

const SAMPLES: usize = 20_000;

pub(super) fn hint(reference: &Image, actual: &Image) -> Option<&'static str> {
    let (width, count, pixels) = (actual.width() as usize, actual.pixels().len(), actual.pixels());
    let darken = |pixel: [u8; 4]| pixel.map(|byte| (LINEAR[usize::from(byte)] * 255.0).round() as u8);
    let error = |pair: &dyn Fn([u8; 4], usize) -> [[u8; 4]; 2]| {
        let pairs =
            (0..count).step_by((count / SAMPLES) | 1).map(|index| pair(reference.pixels()[index], index));
        pairs
            .map(|[a, b]| (0..3).map(|channel| u64::from(a[channel].abs_diff(b[channel]))).sum::<u64>())
            .sum::<u64>()
    };
    let explanations = [
        (
            error(&|a, at| [a, [pixels[at][2], pixels[at][1], pixels[at][0], 0]]),
            "red and blue are swapped; check the frame's pixel format",
        ),
        (
            error(&|a, at| [a, pixels[count + 2 * (at % width) - width - at]]),
            "it is upside down; check the frame's row order",
        ),
        (error(&|a, at| [a, pixels[at + width - 1 - 2 * (at % width)]]), "it is mirrored from left to right"),
        (
            error(&|a, at| [darken(a), pixels[at]]),
            "its gamma is too dark, as when linear values are taken for sRGB; check the frame's colour space",
        ),
        (
            error(&|a, at| [a, darken(pixels[at])]),
            "its gamma is too bright, as when sRGB is encoded twice; check the frame's colour space",
        ),
    ];
    let as_given = error(&|a, at| [a, pixels[at]]);
    explanations.into_iter().min().filter(|(error, _)| 5 * error < as_given).map(|(_, hint)| hint)
}
