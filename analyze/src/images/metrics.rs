//! The metrics, from sums that add up over tiles and over the views of a rig.

use std::f64::consts::FRAC_PI_2;

use serde::Serialize;

/// How alike two images are. Channels are 0 to 255, and alpha is left out. An infinite or undefined value is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The mean absolute error.
    pub mae: f64,
    /// The mean squared error.
    pub mse: f64,
    /// Its square root.
    pub rmse: f64,
    /// The peak signal-to-noise ratio, in decibels.
    pub psnr: Option<f64>,
    /// The reference's variance over the squared error, in decibels.
    pub snr: Option<f64>,
    /// The actual image's energy over the reference's, averaged over channels.
    pub structural_content: Option<f64>,
    /// The two images' product over the actual one's energy, averaged over channels.
    pub cross_correlation: f64,
    /// The share of each pixel's light that both have, averaged; 1 if they are identical.
    pub czekanowski: f64,
    /// 1 minus the mean angle between colours, in right angles.
    pub angle_moment: f64,
    /// The structural similarity; none if a side is under 11 pixels.
    pub ssim: Option<f64>,
    /// The mean FLIP error, from 0 to 1.
    pub flip_mean: f64,
}

/// Whole numbers stay exact in these up to 2⁵³, far beyond the largest image.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub pixels: f64,
    pub changed: f64,
    pub antialiased: f64,
    pub ssim_samples: f64,
    pub ssim_loss: f64,
    pub flip: f64,
    absolute_error: f64,
    squared_error: f64,
    unshared_light: f64,
    angle: f64,
    reference: f64,
    /// For each channel, the sums of reference², actual² and their product.
    products: [[f64; 3]; 3],
}

impl Sums {
    pub fn merge(mut self, other: &Self) -> Self {
        self.pixels += other.pixels;
        self.changed += other.changed;
        self.antialiased += other.antialiased;
        self.ssim_samples += other.ssim_samples;
        self.ssim_loss += other.ssim_loss;
        self.flip += other.flip;
        self.absolute_error += other.absolute_error;
        self.squared_error += other.squared_error;
        self.unshared_light += other.unshared_light;
        self.angle += other.angle;
        self.reference += other.reference;
        self.products
            .as_flattened_mut()
            .iter_mut()
            .zip(other.products.as_flattened())
            .for_each(|(sum, more)| *sum += more);
        self
    }

    /// A row of one tile, which is short enough for 32-bit sums.
    #[inline(always)]
    pub fn add_row(&mut self, reference: &[[u8; 4]], actual: &[[u8; 4]]) {
        self.pixels += reference.len() as f64;
        for (channel, products) in self.products.iter_mut().enumerate() {
            let (mut sum, mut error, mut aa, mut bb, mut ab) = (0, 0, 0, 0, 0);
            for (&a, &b) in reference.iter().zip(actual) {
                let (a, b) = (
                    u32::from_le_bytes(a) >> (8 * channel) & 0xff,
                    u32::from_le_bytes(b) >> (8 * channel) & 0xff,
                );
                (sum, error, aa, bb, ab) =
                    (sum + a, error + a.abs_diff(b), aa + a * a, bb + b * b, ab + a * b);
            }
            self.reference += f64::from(sum);
            self.absolute_error += f64::from(error);
            self.squared_error += f64::from(aa + bb - 2 * ab);
            products.iter_mut().zip([aa, bb, ab]).for_each(|(total, more)| *total += f64::from(more));
        }
    }

    /// In the units of 8 bits, with their fractions.
    pub fn add_pixel_16(&mut self, reference: [u16; 4], actual: [u16; 4]) {
        let [a, b] =
            [reference, actual].map(|[r, g, b, _]| [r, g, b].map(|sample| f64::from(sample) / 257.0));
        self.pixels += 1.0;
        for ((a, b), products) in a.into_iter().zip(b).zip(&mut self.products) {
            self.reference += a;
            self.absolute_error += (a - b).abs();
            self.squared_error += (a - b).powi(2);
            products.iter_mut().zip([a * a, b * b, a * b]).for_each(|(total, more)| *total += more);
        }
        if a != b {
            self.add_changed_pixel(a, b);
        }
    }

    pub fn add_changed_pixel(&mut self, a: [f64; 3], b: [f64; 3]) {
        let sum = |term: &dyn Fn(usize) -> f64| term(0) + term(1) + term(2);
        self.changed += 1.0;
        self.unshared_light += sum(&|c| (a[c] - b[c]).abs()) / sum(&|c| a[c] + b[c]);
        let cross =
            sum(&|c| (a[(c + 1) % 3] * b[(c + 2) % 3] - a[(c + 2) % 3] * b[(c + 1) % 3]).powi(2)).sqrt();
        let dot = sum(&|c| a[c] * b[c]);
        // Black has no direction, and counts as a right angle from any colour.
        self.angle += if dot == 0.0 { FRAC_PI_2 } else { (cross / dot).atan() };
    }

    pub fn metrics(&self) -> Metrics {
        let samples = 3.0 * self.pixels;
        let channel_mean =
            |term: &dyn Fn([f64; 3]) -> f64| self.products.into_iter().map(term).sum::<f64>() / 3.0;
        let mse = self.squared_error / samples;
        let variance = channel_mean(&|[aa, ..]| aa) / self.pixels - (self.reference / samples).powi(2);
        let finite = |value: f64| value.is_finite().then_some(value);
        let decibels = |signal: f64| finite(10.0 * (signal / mse).log10());
        Metrics {
            mae: self.absolute_error / samples,
            mse,
            rmse: mse.sqrt(),
            psnr: decibels(255.0 * 255.0),
            snr: decibels(variance),
            structural_content: finite(channel_mean(&|[aa, bb, _]| if aa == bb { 1.0 } else { bb / aa })),
            cross_correlation: channel_mean(&|[aa, bb, ab]| {
                if bb == 0.0 { f64::from(aa == 0.0) } else { ab / bb }
            }),
            czekanowski: 1.0 - self.unshared_light / self.pixels,
            angle_moment: 1.0 - self.angle / FRAC_PI_2 / self.pixels,
            ssim: finite(1.0 - self.ssim_loss / self.ssim_samples),
            flip_mean: self.flip / self.pixels,
        }
    }
}
