//! The world from above, drawn on the CPU, for machines without a graphics adapter.

use afteraction::{ColorSpace, Frame, Image, PixelFormat};
use anyhow::Context;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Transform};

use super::mesh::Mesh;

/// `metres` is how much of the ground the picture's height shows.
pub fn draw(
    mesh: &Mesh,
    [width, height]: [u32; 2],
    centre: Vec3,
    metres: f32,
    as_ids: bool,
) -> anyhow::Result<Image> {
    let mut pixels = Pixmap::new(width, height).context("the picture is too large; ask for a smaller one")?;
    pixels.fill(tiny_skia::Color::BLACK);
    let size = Vec2::new(width as f32, height as f32);
    // A mesh lists things from the ground up, so later triangles rightly cover earlier ones.
    for triangle in mesh.vertices.as_chunks::<3>().0 {
        let corners = triangle.map(|vertex| match Vec4::from(vertex.position) {
            pixel if pixel.w == 0.0 => pixel.xy(),
            point => size / 2.0 + (centre - point.xyz()).xz() * size.y / metres,
        });
        let [low, high] = [Vec2::min, Vec2::max].map(|pick| pick(pick(corners[0], corners[1]), corners[2]));
        let mut outline = PathBuilder::new();
        outline.move_to(corners[0].x, corners[0].y);
        corners[1..].iter().for_each(|corner| outline.line_to(corner.x, corner.y));
        let Some(outline) =
            outline.finish().filter(|_| high.cmpge(Vec2::ZERO).all() && low.cmple(size).all())
        else {
            continue;
        };
        let [r, g, b, a] = if as_ids {
            (triangle[0].object | 0xff << 24).to_le_bytes()
        } else {
            triangle[0].color.map(|channel| (channel * 255.0) as u8)
        };
        let mut paint = Paint { anti_alias: false, ..Paint::default() };
        paint.set_color_rgba8(r, g, b, a);
        pixels.fill_path(&outline, &paint, FillRule::Winding, Transform::identity(), None);
    }
    let space = if as_ids { ColorSpace::Srgb } else { ColorSpace::Linear };
    Ok(Frame::new(pixels.data(), width, height, PixelFormat::Rgba8).color_space(space).to_image()?)
}
