//! Both skeletons drawn over each other, for each column of the heat map.

use std::fmt::Write;

use afteraction_capture::Skeleton;
use glam::{Vec2, Vec3};

use super::PoseReport;
use super::heat::largest;

/// The side of one view.
const SIDE: f32 = 300.0;
const STYLE: &str = "path{fill:none;stroke-linecap:round}.a{stroke:#3d8bfd;stroke-width:6;opacity:.55}\
                     .b{stroke:#f4511e;stroke-width:2}";

pub(super) fn bounds(points: impl IntoIterator<Item = Vec3>) -> (Vec3, Vec3) {
    let finite = points.into_iter().filter(|point| point.is_finite());
    finite.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), point| (low.min(point), high.max(point)))
}

fn bones(skeleton: &Skeleton, positions: &[Vec3], project: impl Fn(Vec3) -> Vec2) -> String {
    let mut path = String::new();
    for (&at, parent) in positions.iter().zip(skeleton.parents()) {
        let [from, to] = [parent.map_or(at, |parent| positions[parent]), at].map(&project);
        if from.is_finite() && to.is_finite() {
            let _ = write!(path, "M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y);
        }
    }
    path
}

/// An SVG with a row for each column, which shows the front, the side and the top. It holds no text.
pub fn overlay(report: &PoseReport) -> String {
    let (stretches, skeletons) = (&report.timeline.stretches, &report.timeline.skeletons);
    let boxes: Vec<_> = stretches.iter().map(|stretch| bounds(stretch.positions.concat())).collect();
    let scale = 0.88 * SIDE / largest(boxes.iter().map(|(low, high)| (*high - *low).max_element()));
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" preserveAspectRatio="none"><style>{STYLE}</style>"#,
        3.0 * SIDE,
        stretches.len() as f32 * SIDE
    );
    let views: [fn(Vec3) -> Vec2; 3] =
        [|at| Vec2::new(at.x, -at.y), |at| Vec2::new(at.z, -at.y), |at| Vec2::new(at.x, at.z)];
    for (row, (stretch, (low, high))) in stretches.iter().zip(boxes).enumerate() {
        let _ = write!(svg, "\n<g transform=\"translate(0 {})\">", row as f32 * SIDE);
        for ((skeleton, positions), class) in skeletons.iter().zip(&stretch.positions).zip(['a', 'b']) {
            let path = views.iter().zip([0.5, 1.5, 2.5]).map(|(view, across)| {
                bones(skeleton, positions, |at| {
                    view(at - low.midpoint(high)) * scale + Vec2::new(across, 0.5) * SIDE
                })
            });
            let _ = write!(svg, r#"<path class="{class}" d="{}"/>"#, path.collect::<String>());
        }
        svg += "</g>";
    }
    svg + "\n</svg>\n"
}
