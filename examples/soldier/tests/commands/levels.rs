//! Small levels, and reading findings.

use std::fmt::Write;

use serde_json::Value;

use crate::shell::Shell;

pub type Point = [f32; 3];

/// An OBJ file. Its faces are wound without care, as a quick export's may be.
#[derive(Clone, Default)]
pub struct Level(pub String);

impl Level {
    /// A rectangle between two corners that share one coordinate.
    pub fn panel(mut self, a: Point, b: Point) -> Self {
        let axis = (0..3).find(|&axis| a[axis] != b[axis]).unwrap();
        let mix = |from: Point, to: Point| {
            std::array::from_fn::<_, 3, _>(|at| if at == axis { to[at] } else { from[at] })
        };
        [a, mix(b, a), b, mix(a, b)].iter().for_each(|[x, y, z]| writeln!(self.0, "v {x} {y} {z}").unwrap());
        Self(self.0 + "f -4 -3 -2 -1\n")
    }

    pub fn walls(self, [x0, y0, z0]: Point, [x1, y1, z1]: Point) -> Self {
        let sides = [([x0, z0], [x1, z0]), ([x0, z1], [x1, z1]), ([x0, z0], [x0, z1]), ([x1, z0], [x1, z1])];
        sides.iter().fold(self, |level, (a, b)| level.panel([a[0], y0, a[1]], [b[0], y1, b[1]]))
    }

    pub fn block(self, low: Point, high: Point) -> Self {
        self.walls(low, high).panel(low, [high[0], low[1], high[2]]).panel([low[0], high[1], low[2]], high)
    }

    /// A floor of 12 by 12 m without the part between two corners.
    pub fn floor_without(self, y: f32, [x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Self {
        let pieces = [[0.0, 0.0, x0, 12.0], [x1, 0.0, 12.0, 12.0], [x0, 0.0, x1, z0], [x0, z1, x1, 12.0]];
        let pieces = pieces.iter().filter(|piece| piece[0] < piece[2] && piece[1] < piece[3]);
        pieces.fold(self, |level, piece| level.panel([piece[0], y, piece[1]], [piece[2], y, piece[3]]))
    }

    /// Walls of 12 by 12 m, without a floor.
    pub fn fence(height: f32) -> Self {
        Self::default().walls([0.0; 3], [12.0, height, 12.0])
    }

    pub fn yard() -> Self {
        Self::fence(5.0).panel([0.0; 3], [12.0, 0.0, 12.0])
    }

    /// Runs a plan on it, with the report in `out`.
    #[track_caller]
    pub fn playtest(&self, shell: &Shell, code: i32, plan: &str, flags: &str) -> Value {
        shell.write("level.obj", &self.0);
        shell.write("plan.toml", plan);
        shell.json(
            code,
            format!("playtest --set level=level.obj --plan plan.toml --out out {flags}").trim_end(),
        )
    }
}

pub fn point(value: &Value) -> Point {
    serde_json::from_value(value.clone()).unwrap()
}

pub fn distance(a: Point, b: Point) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// The findings must be just these, each within a metre and with a recording that verifies.
#[track_caller]
pub fn assert_findings(shell: &Shell, report: &Value, expected: &[(&str, Point)]) {
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.len(), expected.len(), "{report:#}");
    for (finding, &(kind, position)) in findings.iter().zip(expected) {
        assert!(
            finding["kind"] == kind && distance(point(&finding["position"]), position) <= 1.0,
            "{report:#}"
        );
        shell.text(0, &format!("verify {}", finding["recording"].as_str().unwrap()));
    }
}
