//! Reads a wgpu texture without stalling the frame.

use std::sync::{Arc, OnceLock};

use wgpu::{TextureFormat, TextureUsages};

use crate::{Frame, Image, ImageError, PixelFormat};

/// A texture on its way to the CPU. Start it after submitting the frame, and poll it in later ones.
#[derive(Debug)]
pub struct Readback {
    buffer: wgpu::Buffer,
    size: wgpu::Extent3d,
    stride: u32,
    format: PixelFormat,
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

fn resolve(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> wgpu::Texture {
    let resolved = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("afteraction resolve"),
        size: texture.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: texture.format(),
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: Some(&resolved.create_view(&Default::default())),
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    });
    resolved
}

impl Readback {
    /// Queues a copy of the texture as it will be after all that has been submitted.
    ///
    /// 8-bit values are taken as a screen would show them, and 16-bit floats as linear light.
    pub fn start(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
    ) -> Result<Self, ImageError> {
        let format = match texture.format().remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => PixelFormat::Rgba8,
            TextureFormat::Bgra8Unorm => PixelFormat::Bgra8,
            TextureFormat::Rgba16Float => PixelFormat::Rgba16Float,
            other => {
                return Err(ImageError::Texture(format!(
                    "it is {other:?}; render to Rgba8, Bgra8 or Rgba16Float"
                )));
            }
        };
        let is_multisampled = texture.sample_count() > 1;
        if !is_multisampled && !texture.usage().contains(TextureUsages::COPY_SRC) {
            return Err(ImageError::Texture("it cannot be copied; add TextureUsages::COPY_SRC".to_owned()));
        }
        let size = wgpu::Extent3d { depth_or_array_layers: 1, ..texture.size() };
        let stride =
            (size.width * format.bytes() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(stride) * u64::from(size.height);
        if bytes > device.limits().max_buffer_size {
            return Err(ImageError::Texture(
                "it is larger than the device's largest buffer; render it smaller".to_owned(),
            ));
        }
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("afteraction readback"),
            size: bytes,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let source = if is_multisampled { resolve(device, &mut encoder, texture) } else { texture.clone() };
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            source.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        queue.submit([encoder.finish()]);
        let mapped = Arc::new(OnceLock::new());
        let signal = mapped.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = signal.set(result));
        Ok(Self { buffer, size, stride, format, mapped })
    }

    /// The picture, once the GPU has delivered it. It never waits.
    pub fn poll(&self, device: &wgpu::Device) -> Result<Option<Image>, ImageError> {
        self.take(device, wgpu::PollType::Poll)
    }

    /// Waits for the picture, where there is no frame to stall.
    pub fn wait(self, device: &wgpu::Device) -> Result<Image, ImageError> {
        self.take(device, wgpu::PollType::wait_indefinitely())?
            .ok_or_else(|| ImageError::Texture("the device never delivered it".to_owned()))
    }

    fn take(&self, device: &wgpu::Device, how: wgpu::PollType) -> Result<Option<Image>, ImageError> {
        let failed = |cause: &dyn std::fmt::Display| ImageError::Texture(cause.to_string());
        device.poll(how).map_err(|cause| failed(&cause))?;
        let Some(mapped) = self.mapped.get() else { return Ok(None) };
        mapped.as_ref().map_err(|cause| failed(cause))?;
        let bytes = self.buffer.get_mapped_range(..).map_err(|cause| failed(&cause))?;
        Frame::new(&bytes, self.size.width, self.size.height, self.format)
            .stride(self.stride as usize)
            .to_image()
            .map(Some)
    }
}
