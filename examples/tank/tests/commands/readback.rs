//! Textures of every supported kind come back as the picture that was drawn.

use afteraction::Readback;
use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, R8Unorm, Rgba8Unorm, Rgba8UnormSrgb, Rgba16Float};

#[test]
fn every_format_and_sample_count_reads_back_at_an_odd_width() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("scripts/test installs a Vulkan driver");
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let cleared = |format, sample_count, usage| {
        let size = wgpu::Extent3d { width: 1919, height: 3, depth_or_array_layers: 1 };
        let (dimension, usage) = (wgpu::TextureDimension::D2, usage | wgpu::TextureUsages::RENDER_ATTACHMENT);
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count,
            dimension,
            format,
            usage,
            view_formats: &[],
        });
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r: 1.0, g: 0.2, b: 0.0, a: 0.6 }),
            store: wgpu::StoreOp::Store,
        };
        let attachment = wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        queue.submit([encoder.finish()]);
        Readback::start(&device, &queue, &texture)
    };
    // 0.2 is 51 as it stands, and 124 as light encoded for a screen.
    for (format, green) in
        [(Rgba8Unorm, 51), (Bgra8Unorm, 51), (Rgba8UnormSrgb, 124), (Bgra8UnormSrgb, 124), (Rgba16Float, 124)]
    {
        for (samples, usage) in [(1, wgpu::TextureUsages::COPY_SRC), (4, wgpu::TextureUsages::empty())] {
            let readback = cleared(format, samples, usage).unwrap();
            let next_frame = |_| {
                std::thread::sleep(std::time::Duration::from_millis(2));
                readback.poll(&device).unwrap()
            };
            let image = (0..10_000).find_map(next_frame).unwrap();
            let is_right = |&[r, g, b, a]: &[u8; 4]| [r, b, a] == [255, 0, 153] && g.abs_diff(green) <= 1;
            assert!(
                image.width() == 1919 && image.pixels().iter().all(is_right),
                "{format:?} x{samples}: {:?}",
                image.pixels()[0]
            );
        }
    }
    assert!(
        cleared(Rgba8Unorm, 1, wgpu::TextureUsages::empty()).unwrap_err().to_string().contains("COPY_SRC")
    );
    assert!(cleared(R8Unorm, 1, wgpu::TextureUsages::COPY_SRC).unwrap_err().to_string().contains("R8Unorm"));
}
