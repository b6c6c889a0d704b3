//! FLIP for sRGB images, after Andersson and others (2020): how much a viewer who flips between two
//! images notices at each pixel, from 0 to 1.

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::color::{LINEAR, opponents, perceived, power, xyz_to_rgb};
use super::tile::{Halfway, MARGIN, Padded, Plane, Row, SIDE, along_rows, boxed, down_columns, gaussian};

/// A 4K screen, 0.7 m wide, seen from 0.7 m.
const PIXELS_PER_DEGREE: f64 = 3840.0 * PI / 180.0;
const COLOR_EXPONENT: f32 = 0.7;
/// Colour distances up to this share of the largest take up most of the scale.
const KNEE: f32 = 0.4;
const KNEE_ERROR: f32 = 0.95;

struct Filters {
    /// The eye's blur for luminance, red-green, and the two lobes of yellow-blue.
    blurs: [Vec<f32>; 4],
    first_lobe_share: f32,
    /// A bell curve and its first and second derivatives, which find edges and points.
    features: [Vec<f32>; 3],
    largest_distance: f32,
}

static FILTERS: LazyLock<Filters> = LazyLock::new(|| {
    let sigma = |spread: f64| (spread / 2.0).sqrt() / PI * PIXELS_PER_DEGREE;
    // The first two are so narrow that taps past 5 add nothing.
    let blurs = [(0.0047, 5), (0.0053, 5), (0.04, 10), (0.025, 10)]
        .map(|(spread, radius)| gaussian(sigma(spread), radius));
    let volume = |height: f64, spread: f64, blur: &[f32]| {
        height * (PI / spread).sqrt() / f64::from(blur[MARGIN]).powi(2)
    };
    let (first, second) = (volume(34.1, 0.04, &blurs[2]), volume(13.5, 0.025, &blurs[3]));

    let feature_sigma = (0.082 / 2.0 * PIXELS_PER_DEGREE) as f32;
    let bell = gaussian(feature_sigma.into(), 9);
    let derivative = |factor: &dyn Fn(f32) -> f32| {
        let taps: Vec<f32> = bell
            .iter()
            .zip(-9i8..)
            .map(|(weight, x)| weight * factor(f32::from(x) / feature_sigma))
            .collect();
        let total = |sign: f32| taps.iter().map(|tap| (tap * sign).max(0.0)).sum::<f32>();
        taps.iter().map(|tap| tap / total(tap.signum())).collect()
    };
    let [green, blue] =
        [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|rgb| perceived(opponents(rgb), &xyz_to_rgb()));
    Filters {
        blurs,
        first_lobe_share: (first / (first + second)) as f32,
        features: [bell.clone(), derivative(&|x| -x), derivative(&|x| x * x - 1.0)],
        largest_distance: distance(green, blue),
    }
});

#[inline(always)]
fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

#[inline(always)]
fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    power((a[0] - b[0]).abs() + length(a[1] - b[1], a[2] - b[2]), COLOR_EXPONENT)
}

/// One image's tile, filtered along its rows by the four blurs and the three feature filters.
struct Filtered([Box<Halfway>; 7]);

impl Filtered {
    /// A row's perceived L, a and b, and how much of an edge and a point each pixel is.
    #[inline(always)]
    fn row(&self, y: usize, filters: &Filters) -> [Row; 5] {
        let (Self(halfway), [bell, edge, point], to_rgb) = (self, &filters.features, xyz_to_rgb());
        let mut blurred = [[0.0; SIDE]; 4];
        for index in 0..4 {
            blurred[index] = down_columns(&halfway[index], &filters.blurs[index], y);
        }
        let edges = [down_columns(&halfway[5], bell, y), down_columns(&halfway[4], edge, y)];
        let points = [down_columns(&halfway[6], bell, y), down_columns(&halfway[4], point, y)];
        let mut seen = [[0.0; SIDE]; 5];
        for x in 0..SIDE {
            let yellow_blue = blurred[3][x] + (blurred[2][x] - blurred[3][x]) * filters.first_lobe_share;
            [seen[0][x], seen[1][x], seen[2][x]] =
                perceived([blurred[0][x], blurred[1][x], yellow_blue], &to_rgb);
            (seen[3][x], seen[4][x]) = (length(edges[0][x], edges[1][x]), length(points[0][x], points[1][x]));
        }
        seen
    }
}

pub(super) struct Flip {
    channels: [Box<Padded>; 3],
    images: [Filtered; 2],
}

impl Flip {
    pub fn new() -> Self {
        Self {
            channels: [(); 3].map(|()| boxed(0.0)),
            images: [(); 2].map(|()| Filtered([(); 7].map(|()| boxed([0.0; SIDE])))),
        }
    }

    #[inline(always)]
    pub fn errors(&mut self, reference: &[[u8; 4]], actual: &[[u8; 4]]) -> Box<Plane> {
        let (filters, linear) = (&*FILTERS, &*LINEAR);
        for (pixels, Filtered(halfway)) in [reference, actual].into_iter().zip(&mut self.images) {
            let [first, second, third] = &mut self.channels;
            for (index, &[r, g, b, _]) in pixels.iter().enumerate().take(first.len()) {
                (first[index], second[index], third[index]) =
                    (linear[usize::from(r)], linear[usize::from(g)], linear[usize::from(b)]);
            }
            for ((first, second), third) in first.iter_mut().zip(second.iter_mut()).zip(third.iter_mut()) {
                [*first, *second, *third] = opponents([*first, *second, *third]);
            }
            let kernels = filters.blurs.iter().chain(&filters.features);
            for ((kernel, channel), target) in kernels.zip([0, 1, 2, 2, 0, 0, 0]).zip(halfway) {
                along_rows(&self.channels[channel], kernel, kernel.len() / 2, target);
            }
        }
        let mut errors: Box<Plane> = boxed([0.0; SIDE]);
        let scale = 1.0 / filters.largest_distance;
        for (y, errors) in errors.iter_mut().enumerate() {
            let (a, b) = (self.images[0].row(y, filters), self.images[1].row(y, filters));
            for x in 0..SIDE {
                let share = distance([a[0][x], a[1][x], a[2][x]], [b[0][x], b[1][x], b[2][x]]) * scale;
                let (below, above) = (
                    share * (KNEE_ERROR / KNEE),
                    KNEE_ERROR + (share - KNEE) * ((1.0 - KNEE_ERROR) / (1.0 - KNEE)),
                );
                let (edge, point) = ((a[3][x] - b[3][x]).abs(), (a[4][x] - b[4][x]).abs());
                let feature =
                    (if edge > point { edge } else { point } * std::f32::consts::FRAC_1_SQRT_2).sqrt();
                errors[x] = power(if share < KNEE { below } else { above }, 1.0 - feature);
            }
        }
        errors
    }
}
