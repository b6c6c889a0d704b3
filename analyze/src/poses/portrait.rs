//! Draws the skinned character at the worst frame, without a GPU or the game's renderer.

use afteraction_capture::{Image, ImageError, Joint, Skeleton, Skin, place_joints, skin_parts, skinned};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::PoseReport;
use super::heat::{flame, largest};
use super::overlay::bounds;

/// The side of one view, and the samples along it for each pixel.
const SIDE: usize = 320;
const SAMPLES: usize = 2;
const FINE: usize = SIDE * SAMPLES;
const UNMOVED: Vec3 = Vec3::splat(205.0);
/// From the front and from behind, so that no side is hidden.
const TURNS: [f32; 2] = [-0.6, 2.55];

/// For each sample, its depth and colour if anything is there.
struct Canvas(Vec<Option<(f32, Vec3)>>);

impl Canvas {
    fn triangle(&mut self, corners: [Vec3; 3], colors: [Vec3; 3]) {
        let [a, b, c] = corners.map(Vec3::xy);
        let (area, normal) =
            ((b - a).perp_dot(c - a), (corners[1] - corners[0]).cross(corners[2] - corners[0]));
        if !area.is_normal() {
            return;
        }
        let facing = normal.normalize_or_zero() * normal.z.signum();
        let light = 0.55 + 0.5 * facing.dot(Vec3::new(-0.35, -0.6, 0.72)).max(0.0);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let span = |low: f32, high: f32| low as usize..(high.ceil() as usize).min(FINE);
        for (y, x) in span(low.y, high.y).flat_map(|y| span(low.x, high.x).map(move |x| (y, x))) {
            let at = Vec2::new(x as f32, y as f32) + 0.5;
            let shares =
                Vec3::new((c - b).perp_dot(at - b), (a - c).perp_dot(at - c), (b - a).perp_dot(at - a))
                    / area;
            let (depth, sample) =
                (shares.dot(corners.map(|corner| corner.z).into()), &mut self.0[y * FINE + x]);
            if shares.min_element() >= 0.0 && sample.is_none_or(|(nearest, _)| depth > nearest) {
                *sample = Some((depth, Mat3::from_cols(colors[0], colors[1], colors[2]) * shares * light));
            }
        }
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        let rows = self.0[y * SAMPLES * FINE + x * SAMPLES..].chunks(FINE).take(SAMPLES);
        let covered = rows.flat_map(|row| &row[..SAMPLES]).flatten();
        let (sum, count) =
            covered.fold((Vec3::ZERO, 0.0), |(sum, count), (_, color)| (sum + *color, count + 1.0));
        (sum / count).extend(255.0 * count / (SAMPLES * SAMPLES) as f32).to_array().map(|level| level as u8)
    }
}

fn draw(
    skin: &Skin,
    points: &[Vec3],
    colors: &[Vec3],
    (low, high): (Vec3, Vec3),
) -> Result<Image, ImageError> {
    let scale = FINE as f32 / (high - low).length() * Vec3::new(1.0, -1.0, 1.0);
    let views = TURNS.map(|turn| {
        let (view, mut canvas) =
            (Mat3::from_rotation_x(0.2) * Mat3::from_rotation_y(turn), Canvas(vec![None; FINE * FINE]));
        let place =
            |corner: u32| view * (points[corner as usize] - low.midpoint(high)) * scale + FINE as f32 / 2.0;
        for triangle in skin_parts(skin).1 {
            canvas.triangle(triangle.map(place), triangle.map(|corner| colors[corner as usize]));
        }
        canvas
    });
    Image::from_fn(2 * SIDE as u32, SIDE as u32, |x, y| {
        views[x as usize / SIDE].pixel(x as usize % SIDE, y as usize)
    })
}

fn placed(skeleton: &Skeleton, joints: &[Joint]) -> Vec<Affine3A> {
    let mut placed = Vec::new();
    place_joints(skeleton, joints, &mut placed);
    placed
}

/// The reference and the actual pose lit, the latter coloured by how far each point has moved, and the
/// largest such distance. None if no frame failed.
pub fn portraits(report: &PoseReport, skin: &Skin) -> Result<Option<([Image; 3], f32)>, ImageError> {
    let ([reference, actual], [before, after]) = match &report.timeline.skeletons[..] {
        [reference, actual] if report.worst.is_some() => ([reference, actual], &report.timeline.worst_poses),
        _ => return Ok(None),
    };
    let (before, after) = (placed(reference, before), placed(actual, after));
    // The skin belongs to the actual skeleton, whose added joints are where they are in both.
    let matched = actual.names().iter().zip(&after).map(|(name, own)| {
        reference.names().iter().position(|known| known == name).map_or(*own, |index| before[index])
    });
    let (before, after) = (skinned(skin, &matched.collect::<Vec<_>>()), skinned(skin, &after));
    let moved = || before.iter().zip(&after).map(|(before, after)| before.distance(*after));
    let (most, frame) = (largest(moved()), bounds(before.iter().chain(&after).copied()));
    let by_error = moved().map(|moved| UNMOVED.lerp(flame(moved / most), (8.0 * moved / most).min(1.0)));
    let lit: Vec<_> =
        skin_parts(skin).0.iter().map(|vertex| Vec3::from(vertex.color).powf(1.0 / 2.2) * 255.0).collect();
    let by_error = draw(skin, &after, &by_error.collect::<Vec<_>>(), frame)?;
    Ok(Some(([draw(skin, &before, &lit, frame)?, draw(skin, &after, &lit, frame)?, by_error], most)))
}
