//! Draws the pictures that `test`, `accept`, `shot` and `view` ask for.

use afteraction::{CaptureJob, Frame, PixelFormat};
use macroquad::prelude::*;

use crate::{draw, world};

pub async fn take(mut job: CaptureJob) {
    job.set_renderer("opengl");
    while let Some(request) = job.poll() {
        let target = render_target(request.width, request.height);
        let field = Camera2D::from_display_rect(Rect::new(0.0, 0.0, world::SIZE.x, world::SIZE.y));
        set_camera(&Camera2D { render_target: Some(target.clone()), ..field });
        draw::world(job.bus().get());
        // Changing the camera is what sends the drawing to the GPU.
        set_default_camera();
        let pixels = target.texture.get_texture_data().bytes;
        let frame = Frame::new(&pixels, request.width, request.height, PixelFormat::Rgba8);
        match frame.rows(afteraction::RowOrder::BottomUp).to_image() {
            Ok(image) => job.answer(image, None),
            Err(error) => afteraction::exit(job.fail(error)),
        }
        next_frame().await;
    }
    afteraction::exit(job.finish());
}
