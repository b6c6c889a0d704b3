//! Fills triangles with numbers, on the processor. A game's materials could not be made to do that.

use bevy_camera::Camera;
use bevy_ecs::prelude::*;
use bevy_math::{Mat4, Rect, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use bevy_transform::components::GlobalTransform;

/// Where a camera puts the world in a picture.
pub(super) struct View {
    clip_from_world: Mat4,
    pub viewport: Rect,
}

/// Above 0 beyond the near plane. Bevy's depth is 1 there, and falls with distance.
fn beyond_near(point: Vec4) -> f32 {
    point.w - point.z
}

fn on_near_plane(from: Vec4, to: Vec4) -> Vec4 {
    from.lerp(to, beyond_near(from) / (beyond_near(from) - beyond_near(to)))
}

impl View {
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let camera = world.get::<Camera>(entity)?;
        let view_from_world = world.get::<GlobalTransform>(entity)?.to_matrix().inverse();
        Some(Self {
            clip_from_world: camera.clip_from_view() * view_from_world,
            viewport: camera.physical_viewport_rect()?.as_rect(),
        })
    }

    /// A pixel's place and its depth.
    fn in_picture(&self, clip: Vec4) -> Vec3 {
        let device = clip.xyz() / clip.w;
        let share = Vec2::new(device.x + 1.0, 1.0 - device.y) / 2.0;
        (self.viewport.min + share * self.viewport.size()).extend(device.z)
    }

    /// The outline of what is not behind the camera of a flat shape.
    pub fn outline(&self, corners: &[Vec3]) -> Vec<Vec3> {
        let clip = |index: usize| self.clip_from_world * corners[index % corners.len()].extend(1.0);
        let mut outline = Vec::new();
        for (from, to) in (0..corners.len()).map(|index| (clip(index), clip(index + 1))) {
            let [is_seen, is_next_seen] = [from, to].map(|corner| beyond_near(corner) >= 0.0);
            outline.extend(is_seen.then(|| self.in_picture(from)));
            outline.extend((is_seen != is_next_seen).then(|| self.in_picture(on_near_plane(from, to))));
        }
        outline
    }

    pub fn line(&self, ends: [Vec3; 2]) -> Option<[Vec2; 2]> {
        match self.outline(&ends)[..] {
            [from, to] | [from, to, _] if from != to => Some([from.xy(), to.xy()]),
            [from, _, to] => Some([from.xy(), to.xy()]),
            _ => None,
        }
    }
}

pub(super) struct Raster {
    size: UVec2,
    pub numbers: Vec<u32>,
    depths: Vec<f32>,
    /// Nothing is drawn outside it.
    viewport: Rect,
}

impl Raster {
    pub fn new(size: UVec2, background: u32) -> Self {
        let pixels = size.x as usize * size.y as usize;
        Self { size, numbers: vec![background; pixels], depths: vec![0.0; pixels], viewport: Rect::EMPTY }
    }

    /// What is drawn from now on covers all that is there.
    pub fn begin_layer(&mut self, viewport: Rect) {
        self.depths.fill(0.0);
        self.viewport = viewport.intersect(Rect::from_corners(Vec2::ZERO, self.size.as_vec2()));
    }

    /// Fills a convex outline where nothing is nearer. Of two as near, the later wins.
    pub fn fill(&mut self, outline: &[Vec3], number: u32) {
        for index in 2..outline.len() {
            self.fill_triangle([outline[0], outline[index - 1], outline[index]], number);
        }
    }

    fn fill_triangle(&mut self, corners: [Vec3; 3], number: u32) {
        let [a, b, c] = corners.map(Vec3::truncate);
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        let bounds = Rect::from_corners(a, b).union_point(c).intersect(self.viewport);
        let (first, end) = (bounds.min.floor().as_uvec2(), bounds.max.ceil().as_uvec2().min(self.size));
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let pixel = UVec2::new(x, y).as_vec2() + 0.5;
            let [to_a, to_b, to_c] = [a - pixel, b - pixel, c - pixel];
            let weights = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / area;
            // From one corner, so that a level triangle has one depth exactly.
            let depth = corners[0].z
                + weights.y * (corners[1].z - corners[0].z)
                + weights.z * (corners[2].z - corners[0].z);
            let index = y as usize * self.size.x as usize + x as usize;
            if weights.min_element() >= 0.0 && depth >= self.depths[index] {
                self.numbers[index] = number;
                self.depths[index] = depth;
            }
        }
    }
}
