//! Small wgpu objects that several passes need.

use super::pipelines::Renderer;
use glam::UVec2;
use wgpu::*;

#[derive(Clone)]
pub struct Uniform {
    pub buffer: Buffer,
    pub group: BindGroup,
}

impl Uniform {
    pub fn new(renderer: &Renderer, label: &str, size: u64) -> Self {
        let buffer = renderer.device.create_buffer(&BufferDescriptor {
            label: Some(label),
            size,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let group = renderer.device.create_bind_group(&BindGroupDescriptor {
            label: Some(label),
            layout: &renderer.uniform_layout,
            entries: &[
                BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() },
                BindGroupEntry {
                    binding: 1,
                    resource: BindingResource::Sampler(&renderer.sampler),
                },
            ],
        });
        Self { buffer, group }
    }
}

/// A texture that one pass draws on, and another reads.
pub struct Readable {
    pub view: TextureView,
    pub group: BindGroup,
}

impl Readable {
    pub fn new(
        renderer: &Renderer,
        label: &str,
        size: UVec2,
        format: TextureFormat,
        other_usage: TextureUsages,
    ) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | other_usage;
        let view = render_target(&renderer.device, label, size, format, usage);
        let group = renderer.device.create_bind_group(&BindGroupDescriptor {
            label: Some(label),
            layout: &renderer.texture_layout,
            entries: &[BindGroupEntry {
                binding: 0,
                resource: BindingResource::TextureView(&view),
            }],
        });
        Self { view, group }
    }
}

pub fn grey(value: f32) -> Color {
    let value = value.into();
    Color { r: value, g: value, b: value, a: value }
}

pub fn begin_pass<'a>(
    encoder: &'a mut CommandEncoder,
    view: &TextureView,
    load: LoadOp<Color>,
) -> RenderPass<'a> {
    let ops = Operations { load, store: StoreOp::Store };
    let target = RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&RenderPassDescriptor {
        label: Some("screen"),
        color_attachments: &[Some(target)],
        ..Default::default()
    })
}

pub fn render_target(
    device: &Device,
    label: &str,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> TextureView {
    let texture = device.create_texture(&TextureDescriptor {
        label: Some(label),
        size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
