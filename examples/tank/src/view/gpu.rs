//! Puts triangles in a window with wgpu.

use std::sync::Arc;

use anyhow::Context;
use glam::{Mat4, Vec2};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use winit::window::Window;

use super::mesh::{Mesh, Vertex};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SKY: [f32; 4] = [0.42, 0.58, 0.8, 1.0];

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    pipeline: wgpu::RenderPipeline,
    arena: wgpu::Buffer,
    /// Empty until the surface is configured, and whenever it must be again.
    depth: Option<wgpu::TextureView>,
}

fn buffer(device: &wgpu::Device, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

fn pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
    };
    let target = wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..format.into() };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(vertices)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl Gpu {
    pub fn new(window: Arc<Window>, arena: &Mesh) -> anyhow::Result<Self> {
        const NO_ADAPTER: &str =
            "no graphics adapter can draw here; install a Vulkan driver (Debian: mesa-vulkan-drivers)";
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window).context(NO_ADAPTER)?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).context(NO_ADAPTER)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).context(NO_ADAPTER)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let arena = buffer(&device, bytemuck::cast_slice(&arena.0), wgpu::BufferUsages::VERTEX);
        Ok(Self {
            pipeline: pipeline(&device, config.format),
            device,
            queue,
            surface,
            config,
            arena,
            depth: None,
        })
    }

    fn fit(&mut self, width: u32, height: u32) -> wgpu::TextureView {
        if let Some(depth) =
            self.depth.clone().filter(|_| (self.config.width, self.config.height) == (width, height))
        {
            return depth;
        }
        (self.config.width, self.config.height) = (width, height);
        self.surface.configure(&self.device, &self.config);
        let depth = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        self.depth.insert(depth.create_view(&Default::default())).clone()
    }

    pub fn draw(&mut self, size: Vec2, camera: Mat4, mesh: &Mesh) {
        use wgpu::CurrentSurfaceTexture::{Occluded, Suboptimal, Success, Timeout};
        let depth = self.fit(size.x as u32, size.y as u32);
        let frame = match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => frame,
            Timeout | Occluded => return,
            _ => return self.depth = None,
        };
        let uniforms = [&camera.to_cols_array()[..], &[size.x, size.y, 0.0, 0.0], &SKY].concat();
        let uniforms = buffer(&self.device, bytemuck::cast_slice(&uniforms), wgpu::BufferUsages::UNIFORM);
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });
        let moving = buffer(&self.device, bytemuck::cast_slice(&mesh.0), wgpu::BufferUsages::VERTEX);

        let [r, g, b, a] = SKY.map(f64::from);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        for vertices in [&self.arena, &moving] {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..(vertices.size() / size_of::<Vertex>() as u64) as u32, 0..1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
    }
}
