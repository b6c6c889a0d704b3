//! Notices when a shift, or a mistake in describing the frame, would explain a failure.

use afteraction_capture::Image;

use super::color::LINEAR;

const SAMPLES: usize = 20_000;
/// How many of the changed pixels pick the likeliest shift.
const SHIFT_SAMPLES: usize = 400;
const MAX_SHIFT: isize = 8;
/// An explanation must take away all but this part of the error.
const EXPLAINED: u64 = 5;

fn gap(a: [u8; 4], b: [u8; 4]) -> u64 {
    (0..3).map(|channel| u64::from(a[channel].abs_diff(b[channel]))).sum()
}

fn shift_text([right, down]: [isize; 2]) -> String {
    let part = |pixels: isize, [back, forth]: [&str; 2]| {
        let way = if pixels < 0 { back } else { forth };
        match pixels.abs() {
            0 => None,
            1 => Some(format!("one pixel {way}")),
            pixels => Some(format!("{pixels} pixels {way}")),
        }
    };
    let parts = [part(right, ["to the left", "to the right"]), part(down, ["up", "down"])];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    format!("the picture moved {}; look for a shift of the camera or viewport", parts.join(" and "))
}

fn shift(reference: &Image, actual: &Image, changed_pixels: usize) -> Option<String> {
    let (width, height) = (actual.width() as usize, actual.height() as usize);
    let (a, b) = (reference.pixels(), actual.pixels());
    // What has come in from outside is held against the reference's edge.
    let error = |index: usize, [right, down]: [isize; 2]| {
        let x = (index % width).saturating_add_signed(-right).min(width - 1);
        let y = (index / width).saturating_add_signed(-down).min(height - 1);
        gap(a[y * width + x], b[index])
    };
    let rows = (0..height).map(|y| y * width..(y + 1) * width).filter(|row| a[row.clone()] != b[row.clone()]);
    let changed = rows.flatten().filter(|&index| gap(a[index], b[index]) > 0);
    let samples: Vec<usize> = changed.step_by((changed_pixels / SHIFT_SAMPLES) | 1).collect();
    let sampled = |by: [isize; 2]| samples.iter().map(|&index| error(index, by)).sum::<u64>();

    let reach = || -MAX_SHIFT..=MAX_SHIFT;
    let mut shifts: Vec<[isize; 2]> =
        reach().flat_map(|right| reach().map(move |down| [right, down])).collect();
    shifts.sort_by_cached_key(|&by| (sampled(by), by[0].abs() + by[1].abs()));
    // Along an edge, several fit the changed pixels equally. Only the whole picture tells them apart.
    let as_sampled = sampled([0, 0]);
    let likely = shifts.into_iter().take(4).filter(|&by| EXPLAINED * sampled(by) < as_sampled);
    let whole = |by: [isize; 2]| (0..a.len()).map(|index| error(index, by)).sum::<u64>();
    let (least, by) = likely.map(|by| (whole(by), by)).min_by_key(|(error, _)| *error)?;
    (EXPLAINED * least < whole([0, 0])).then(|| shift_text(by))
}

pub(super) fn hint(reference: &Image, actual: &Image, changed_pixels: usize) -> Option<String> {
    misdescribed(reference, actual).map(str::to_owned).or_else(|| shift(reference, actual, changed_pixels))
}

fn misdescribed(reference: &Image, actual: &Image) -> Option<&'static str> {
    let (width, count, pixels) = (actual.width() as usize, actual.pixels().len(), actual.pixels());
    let darken = |pixel: [u8; 4]| pixel.map(|byte| (LINEAR[usize::from(byte)] * 255.0).round() as u8);
    let error = |pair: &dyn Fn([u8; 4], usize) -> [[u8; 4]; 2]| {
        let pairs =
            (0..count).step_by((count / SAMPLES) | 1).map(|index| pair(reference.pixels()[index], index));
        pairs.map(|[a, b]| gap(a, b)).sum::<u64>()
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
    explanations.into_iter().min().filter(|(error, _)| EXPLAINED * error < as_given).map(|(_, hint)| hint)
}
