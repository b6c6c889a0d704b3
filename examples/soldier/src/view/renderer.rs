//! Draws meshes with wgpu, skinning them in the vertex shader.

use afteraction::{Image, Readback, SkinVertex};
use anyhow::{Context, Result};
use rapier3d::glamx::{Mat4, Vec3};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat};

const SKY: wgpu::Color = wgpu::Color { r: 0.55, g: 0.68, b: 0.85, a: 1.0 };
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// For colours and for object ids.
const FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm];

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Corner([f32; 3], [f32; 3], [u16; 4], [f32; 4]);

/// Triangles on the graphics adapter.
pub struct Mesh(wgpu::Buffer, u32);

/// What one picture shows.
pub struct Shot<'a> {
    pub size: [u32; 2],
    pub camera: Mat4,
    pub eye: Vec3,
    pub bones: Vec<Mat4>,
    /// Each mesh, with the first of its bones and the number of its object.
    pub meshes: Vec<(&'a Mesh, [u32; 2])>,
}

pub struct Renderer {
    pub name: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: [wgpu::RenderPipeline; 2],
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    format: TextureFormat,
) -> wgpu::RenderPipeline {
    let layout = |size: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: size as u64, step_mode, attributes })
    };
    let corner = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint16x4, 3 => Float32x4];
    let instance = wgpu::vertex_attr_array![4 => Uint32, 5 => Uint32];
    let buffers = &[
        layout(size_of::<Corner>(), wgpu::VertexStepMode::Vertex, &corner[..]),
        layout(size_of::<[u32; 2]>(), wgpu::VertexStepMode::Instance, &instance[..]),
    ];
    let (entry_point, targets, options) = (None, &[Some(format.into())], Default::default);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        vertex: wgpu::VertexState { module, entry_point, compilation_options: options(), buffers },
        fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: options(), targets }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_compare: Some(wgpu::CompareFunction::Less),
            depth_write_enabled: Some(true),
            bias: Default::default(),
            stencil: Default::default(),
        }),
        label: Some("skinning"),
        cache: None,
        layout: None,
        multisample: Default::default(),
        multiview_mask: None,
        primitive: Default::default(),
    })
}

impl Renderer {
    pub fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .ok()
            .context("there is no graphics adapter; install a Vulkan driver (Debian: mesa-vulkan-drivers)")?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let module = device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        // Without the driver's version, which follows in brackets.
        let name = adapter.get_info().name.split(" (").take(1).collect::<String>().replace(' ', "-");
        Ok(Self { name, pipelines: FORMATS.map(|format| pipeline(&device, &module, format)), device, queue })
    }

    fn upload(&self, contents: &[impl bytemuck::Pod], usage: BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(contents);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    pub fn mesh(&self, corners: &[SkinVertex]) -> Mesh {
        let corners: Vec<_> =
            corners.iter().map(|it| Corner(it.position, it.color, it.bones, it.weights)).collect();
        Mesh(self.upload(&corners, BufferUsages::VERTEX), corners.len() as u32)
    }

    pub fn draw(&self, shot: &Shot<'_>, as_ids: bool) -> Result<Image> {
        let ([width, height], pipeline) = (shot.size, &self.pipelines[usize::from(as_ids)]);
        let [target, depth] = [FORMATS[usize::from(as_ids)], DEPTH].map(|format| {
            self.device.create_texture(&wgpu::TextureDescriptor {
                format,
                size: wgpu::Extent3d { width, height, ..Default::default() },
                usage: wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::RENDER_ATTACHMENT,
                dimension: wgpu::TextureDimension::D2,
                label: None,
                mip_level_count: 1,
                sample_count: 1,
                view_formats: &[],
            })
        });
        let view = [&shot.camera.to_cols_array()[..], &shot.eye.extend(as_ids.into()).to_array()].concat();
        let bones: Vec<_> = shot.bones.iter().map(Mat4::to_cols_array).collect();
        let buffers = [self.upload(&view, BufferUsages::UNIFORM), self.upload(&bones, BufferUsages::STORAGE)];
        let entry = |binding: u32| wgpu::BindGroupEntry {
            binding,
            resource: buffers[binding as usize].as_entire_binding(),
        };
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &[0, 1].map(entry));
        let bindings =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let instances: Vec<[u32; 2]> = shot.meshes.iter().map(|(_, instance)| *instance).collect();

        let (mut encoder, store) =
            (self.device.create_command_encoder(&Default::default()), wgpu::StoreOp::Store);
        let [color_view, depth_view] =
            [&target, &depth].map(|texture| texture.create_view(&Default::default()));
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(if as_ids { wgpu::Color::BLACK } else { SKY }),
            store,
        };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
        let color = wgpu::RenderPassColorAttachment {
            view: &color_view,
            ops,
            depth_slice: None,
            resolve_target: None,
        };
        let depth =
            wgpu::RenderPassDepthStencilAttachment { view: &depth_view, depth_ops, stencil_ops: None };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.set_vertex_buffer(1, self.upload(&instances, BufferUsages::VERTEX).slice(..));
        for ((Mesh(buffer, count), _), instance) in
            shot.meshes.iter().zip(0..).filter(|((mesh, _), _)| mesh.1 > 0)
        {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..*count, instance..instance + 1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        Ok(Readback::start(&self.device, &self.queue, &target)?.wait(&self.device)?)
    }
}
