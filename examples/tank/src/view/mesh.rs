//! Flat-shaded triangles, in the world or on the screen.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::world::{Color, Shape};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    /// With w = 1 a point in the world, and with w = 0 a pixel.
    pub position: [f32; 4],
    pub color: Color,
    /// An index into the mesh's objects.
    pub object: u32,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub objects: Vec<String>,
}

impl Mesh {
    /// Names the object that what follows belongs to.
    pub fn begin(&mut self, object: &str) {
        if self.objects.last().is_none_or(|last| last != object) {
            self.objects.push(object.to_owned());
        }
    }

    fn quad(&mut self, corners: [[f32; 4]; 4], color: Color) {
        let object = self.objects.len().saturating_sub(1) as u32;
        self.vertices.extend([0, 1, 2, 0, 2, 3].map(|corner| Vertex {
            position: corners[corner],
            color,
            object,
        }));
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

    pub fn shape(&mut self, shape: &Shape) {
        self.begin(&shape.path);
        let top = shape.place.transform_point3(Vec3::Y);
        for side in 0..shape.sides {
            let [left, right] = [side, side + 1].map(|side| shape.corner(side, true));
            self.face([shape.corner(side, false), shape.corner(side + 1, false), right, left], shape.color);
            self.face([left, right, top, top], shape.color);
        }
    }

    /// Two thin ribbons at right angles, so that it shows from any side.
    pub fn line(&mut self, from: Vec3, to: Vec3) {
        let (first, second) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
        for aside in [first * 0.04, second * 0.04] {
            self.quad(
                [from - aside, from + aside, to + aside, to - aside].map(|corner| corner.extend(1.0).into()),
                [1.0; 4],
            );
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
