//! Flat-shaded triangles, in the world or on the screen.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

pub type Color = [f32; 4];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    /// With w = 1 a point in the world, and with w = 0 a pixel.
    position: [f32; 4],
    color: Color,
}

#[derive(Default)]
pub struct Mesh(pub Vec<Vertex>);

impl Mesh {
    fn quad(&mut self, corners: [[f32; 4]; 4], color: Color) {
        self.0.extend([0, 1, 2, 0, 2, 3].map(|corner| Vertex { position: corners[corner], color }));
    }

    /// The corners go anticlockwise as seen from outside.
    pub fn face(&mut self, corners: [Vec3; 4], [red, green, blue, alpha]: Color) {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or_zero();
        let light = 0.35 + 0.75 * normal.dot(Vec3::new(0.55, 0.7, -0.45)).max(0.0);
        self.quad(
            corners.map(|corner| corner.extend(1.0).into()),
            [red * light, green * light, blue * light, alpha],
        );
    }

    /// An upright prism around the origin whose top is `taper` times its base, scaled to `size`.
    pub fn prism(&mut self, place: Mat4, size: Vec3, sides: u8, taper: f32, color: Color) {
        let corner = |side: u8, y: f32| {
            let angle = (f32::from(side) + 0.5) / f32::from(sides) * std::f32::consts::TAU;
            let reach = if y > 0.0 { taper } else { 1.0 };
            place.transform_point3(Vec3::new(angle.sin() * reach, y, angle.cos() * reach) * size)
        };
        let top = place.transform_point3(Vec3::Y * size);
        for side in 0..sides {
            self.face(
                [corner(side, -1.0), corner(side + 1, -1.0), corner(side + 1, 1.0), corner(side, 1.0)],
                color,
            );
            self.face([corner(side, 1.0), corner(side + 1, 1.0), top, top], color);
        }
    }

    pub fn rectangle(&mut self, corner: Vec2, size: Vec2, color: Color) {
        self.quad(
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
                .map(|unit| (corner + unit * size).extend(0.0).extend(0.0).into()),
            color,
        );
    }

    /// Letters are 8 times `scale` pixels square, over a shadow.
    pub fn text(&mut self, corner: Vec2, scale: f32, text: &str, color: Color) {
        for (corner, color) in [(corner + scale.min(2.0), [0.0, 0.0, 0.0, 0.8]), (corner, color)] {
            for (index, letter) in text.chars().enumerate() {
                let rows = font8x8::legacy::BASIC_LEGACY.get(letter as usize).copied().unwrap_or_default();
                for (x, y) in (0..64).map(|bit| (bit % 8, bit / 8)).filter(|&(x, y)| rows[y] >> x & 1 == 1) {
                    self.rectangle(
                        corner + Vec2::new((index * 8 + x) as f32, y as f32) * scale,
                        Vec2::splat(scale),
                        color,
                    );
                }
            }
        }
    }
}
