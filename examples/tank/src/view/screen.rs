//! A window's surface.

use std::sync::Arc;

use anyhow::Context;
use glam::Mat4;
use winit::window::Window;

use super::gpu::{self, Gpu, NO_ADAPTER};
use super::mesh::Mesh;

pub struct Screen {
    pub window: Arc<Window>,
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    /// Its width is 0 whenever the surface must be configured.
    config: wgpu::SurfaceConfiguration,
}

impl Screen {
    pub fn new(window: Arc<Window>) -> anyhow::Result<Self> {
        let instance = gpu::instance();
        let surface = instance.create_surface(window.clone()).context(NO_ADAPTER)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let config = surface.get_default_config(&gpu.adapter, 0, 0).context(NO_ADAPTER)?;
        Ok(Self {
            window,
            gpu,
            surface,
            config: wgpu::SurfaceConfiguration { present_mode: wgpu::PresentMode::AutoVsync, ..config },
        })
    }

    pub fn show(&mut self, camera: Mat4, mesh: &Mesh) {
        use wgpu::CurrentSurfaceTexture::{Occluded, Suboptimal, Success, Timeout};
        let size = (self.window.inner_size().width.max(1), self.window.inner_size().height.max(1));
        if size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => {
                self.gpu.draw(&frame.texture, camera, mesh, false);
                self.gpu.queue.present(frame);
            }
            Timeout | Occluded => {}
            _ => self.config.width = 0,
        }
        self.window.request_redraw();
    }
}
