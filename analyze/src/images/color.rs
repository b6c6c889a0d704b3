//! Colour spaces for FLIP, and powers in a form that the compiler can vectorize.

use std::sync::LazyLock;

/// From linear RGB to XYZ relative to the D65 white, and back.
const TO_XYZ: [[f32; 3]; 3] = [
    [0.433_895_4, 0.376_242_4, 0.189_862_2],
    [0.212_636_8, 0.715_183, 0.072_180_2],
    [0.017_752_4, 0.109_465_6, 0.872_782],
];
static FROM_XYZ: LazyLock<[[f32; 3]; 3]> = LazyLock::new(|| {
    let at = |row: usize, column: usize| f64::from(TO_XYZ[row % 3][column % 3]);
    let cofactor = |r, c| at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
    let determinant: f64 = (0..3).map(|column| at(0, column) * cofactor(0, column)).sum();
    std::array::from_fn(|row| std::array::from_fn(|column| (cofactor(column, row) / determinant) as f32))
});

/// The light that each sRGB byte stands for.
pub(super) static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..=0.040_45 => dark / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    })
});

#[inline(always)]
fn apply(m: &[[f32; 3]; 3], [a, b, c]: [f32; 3]) -> [f32; 3] {
    [
        m[0][0] * a + m[0][1] * b + m[0][2] * c,
        m[1][0] * a + m[1][1] * b + m[1][2] * c,
        m[2][0] * a + m[2][1] * b + m[2][2] * c,
    ]
}

/// Luminance, red against green, and yellow against blue: YCxCz without its scale factors.
#[inline(always)]
pub(super) fn opponents(rgb: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = apply(&TO_XYZ, rgb);
    [y, x - y, y - z]
}

pub(super) fn xyz_to_rgb() -> [[f32; 3]; 3] {
    *FROM_XYZ
}

/// L*a*b* of the nearest colour that a screen can show, with chroma fading in the dark (the Hunt effect).
#[inline(always)]
pub(super) fn perceived([y, red_green, yellow_blue]: [f32; 3], to_rgb: &[[f32; 3]; 3]) -> [f32; 3] {
    let [r, g, b] = apply(to_rgb, [red_green + y, y, y - yellow_blue]);
    let [x, y, z] = apply(&TO_XYZ, [r.clamp(0.0, 1.0), g.clamp(0.0, 1.0), b.clamp(0.0, 1.0)]);
    let (x, y, z) = (compress(x), compress(y), compress(z));
    let lightness = 116.0 * y - 16.0;
    [lightness, 5.0 * lightness * (x - y), 2.0 * lightness * (y - z)]
}

#[inline(always)]
fn compress(value: f32) -> f32 {
    const DELTA: f32 = 6.0 / 29.0;
    let (root, line) = (power(value, 1.0 / 3.0), value * (1.0 / (3.0 * DELTA * DELTA)) + 4.0 / 29.0);
    if value > DELTA * DELTA * DELTA { root } else { line }
}

/// `base` to the `exponent`, to six digits, for exponents from 0 to 1. It is 0 for a base near 0.
#[inline(always)]
pub(super) fn power(base: f32, exponent: f32) -> f32 {
    use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
    /// Adding this rounds to a whole number, which lands in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let octaves = (base.to_bits() as i32).wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let near_one = f32::from_bits(base.to_bits().wrapping_sub((octaves << 23) as u32));
    let (s, s2) = ((near_one - 1.0) / (near_one + 1.0), ((near_one - 1.0) / (near_one + 1.0)).powi(2));
    let log2 =
        octaves as f32 + 2.0 * LOG2_E * s * (1.0 + s2 * (1.0 / 3.0 + s2 * (1.0 / 5.0 + s2 * (1.0 / 7.0))));
    let rounded = exponent * log2 + ROUNDER;
    let t = (exponent * log2 - (rounded - ROUNDER)) * LN_2;
    let fraction = 1.0
        + t * (1.0 + t * (0.5 + t * (1.0 / 6.0 + t * (1.0 / 24.0 + t * (1.0 / 120.0 + t * (1.0 / 720.0))))));
    let result = f32::from_bits(fraction.to_bits().wrapping_add(rounded.to_bits() << 23));
    if base > 1e-30 { result } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::power;

    #[test]
    fn the_quick_power_agrees_with_the_exact_one() {
        for base in [1e-3, 0.1, 0.707, 1.0, 42.5, 300.0] {
            for exponent in [0.1, 0.5, 0.7, 1.0] {
                assert!(
                    (power(base, exponent) / f32::powf(base, exponent) - 1.0).abs() < 1e-5,
                    "{base}^{exponent}"
                );
            }
        }
    }
}
