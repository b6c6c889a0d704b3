//! Measures how wide a hole is with rays, more finely than the survey's grid.

use glam::Vec3;

use super::survey::Survey;
use super::sweep::{Rays, around};

const ROOM_SAMPLES: u8 = 20;
const MAX_MEASURED_CELLS: usize = 200;

/// How far a point over nothing is from the nearest floor or wall, up to what any bot needs.
pub(super) fn room_at(survey: &Survey, rays: &Rays<'_>, point: Vec3) -> f32 {
    let ([knee, _], most) = (survey.body.knee_and_head(), 2.0 * survey.body.radius);
    let is_open = |at: Vec3| rays.cast(at + Vec3::Y * knee, Vec3::NEG_Y, knee + survey.body.height).is_none();
    around().fold(most, |room, along| {
        let room = rays.cast(point + Vec3::Y * knee, along, room).map_or(room, |hit| hit.distance);
        let mut distances =
            (0..ROOM_SAMPLES).map(|sample| most * f32::from(sample) / f32::from(ROOM_SAMPLES));
        distances
            .find(|&distance| distance >= room || !is_open(point + along * distance))
            .map_or(room, |found| found.min(room))
    })
}

/// Where a hole is widest, to a fraction of a cell. Of equals, the first is taken.
pub(super) fn widest(survey: &Survey, rays: &Rays<'_>, cells: &[Vec3]) -> Vec3 {
    let best = |points: &mut dyn Iterator<Item = Vec3>| {
        let rooms = points.map(|point| (point, room_at(survey, rays, point)));
        rooms.min_by(|a, b| b.1.total_cmp(&a.1)).map_or(cells[0], |(point, _)| point)
    };
    [0.5, 0.25, 0.12].iter().fold(
        best(&mut cells.iter().copied().take(MAX_MEASURED_CELLS)),
        |point, share| {
            best(
                &mut std::iter::once(point)
                    .chain(around().map(|along| point + along * share * survey.grid.cell)),
            )
        },
    )
}
