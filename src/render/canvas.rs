//! One picture's textures and buffers, and the passes that fill them.

use super::pipelines::{BLOOM_FORMAT, DEPTH_FORMAT, LAYER_FORMAT, Renderer};
use super::snapshot::Snapshot;
use super::stage::Stage;
use super::surface::Surface;
use crate::body::BODIES;
use crate::scene::camera;
use glam::{UVec2, Vec2};
use std::sync::Arc;
use wgpu::*;

/// Texels along the frame's shorter side, at each level of the bloom.
const BLOOM_LEVELS: [u32; 4] = [128, 64, 32, 16];
/// The share that each wider level takes of the one before.
const BLOOM_SPREAD: f32 = 0.72;
pub const DIALS_BYTES: u64 = 512;

pub struct Canvas {
    renderer: Arc<Renderer>,
    stage: Uniform,
    dials: [Option<Uniform>; BODIES.len()],
    targets: Option<Targets>,
    surface: Option<Surface>,
}

/// A drawn picture, ready to be laid over its background. It needs none of its canvas's buffers,
/// and holds until that canvas is prepared again.
pub struct Composite {
    renderer: Arc<Renderer>,
    stage: Uniform,
    layer: BindGroup,
    halo: BindGroup,
}

struct Targets {
    frame_size: UVec2,
    layer_size: UVec2,
    depth: TextureView,
    layer: Readable,
    bloom: [Readable; BLOOM_LEVELS.len()],
    halo: Readable,
}

struct Readable {
    view: TextureView,
    group: BindGroup,
}

#[derive(Clone)]
struct Uniform {
    buffer: Buffer,
    group: BindGroup,
}

impl Uniform {
    fn new(renderer: &Renderer, label: &str, size: u64) -> Self {
        let buffer = renderer.device.create_buffer(&BufferDescriptor {
            label: Some(label),
            size,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let group = renderer.device.create_bind_group(&BindGroupDescriptor {
            label: Some(label),
            layout: &renderer.stage_layout,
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

impl Canvas {
    pub fn new(renderer: Arc<Renderer>) -> Self {
        let stage = Uniform::new(&renderer, "stage", size_of::<Stage>() as u64);
        Self { renderer, stage, dials: Default::default(), targets: None, surface: None }
    }

    /// Records all but the composite. Submit the encoder before preparing this canvas again.
    pub fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        frame: &Snapshot,
        size: UVec2,
    ) -> Composite {
        let renderer = &*self.renderer;
        let frame_size = size.max(UVec2::ONE);
        // A body that fits the shorter side needs only the square in the middle.
        let fits = frame.look.scale <= camera::FITTING_SCALE;
        let layer_size = if fits { UVec2::splat(frame_size.min_element()) } else { frame_size };
        let is_same = |old: &Targets| (old.frame_size, old.layer_size) == (frame_size, layer_size);
        let targets = self.targets.take().filter(is_same);
        let targets = targets.unwrap_or_else(|| Targets::new(renderer, frame_size, layer_size));
        let stage = Stage::new(frame, frame_size, layer_size, renderer.alpha);
        renderer.queue.write_buffer(&self.stage.buffer, 0, bytemuck::bytes_of(&stage));
        if let Some(sphere) = &frame.sphere {
            self.surface.take_if(|old| old.segments != sphere.segments);
            let surface =
                self.surface.get_or_insert_with(|| Surface::new(&renderer.device, sphere));
            surface.upload(renderer, sphere);
        }
        for (bytes, dials) in frame.dials.iter().zip(&mut self.dials) {
            if let Some(bytes) = bytes {
                let dials =
                    dials.get_or_insert_with(|| Uniform::new(renderer, "dials", DIALS_BYTES));
                renderer.queue.write_buffer(&dials.buffer, 0, bytes);
            }
        }
        self.draw_bodies(encoder, &targets, frame);
        self.draw_halo(encoder, &targets, frame.look.glow);
        let targets = self.targets.insert(targets);
        Composite {
            renderer: self.renderer.clone(),
            stage: self.stage.clone(),
            layer: targets.layer.group.clone(),
            halo: targets.halo.group.clone(),
        }
    }

    fn cover(&self, pass: &mut RenderPass, pipeline: &RenderPipeline, source: &Readable) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.stage.group, &[]);
        pass.set_bind_group(1, &source.group, &[]);
        pass.draw(0..3, 0..1);
    }

    fn draw_bodies(&self, encoder: &mut CommandEncoder, targets: &Targets, frame: &Snapshot) {
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("body"),
            color_attachments: &[Some(RenderPassColorAttachment {
                view: &targets.layer.view,
                depth_slice: None,
                resolve_target: None,
                ops: Operations { load: LoadOp::Clear(Color::TRANSPARENT), store: StoreOp::Store },
            })],
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: &targets.depth,
                depth_ops: Some(Operations { load: LoadOp::Clear(1.0), store: StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.stage.group, &[]);
        if let (Some(surface), Some(_)) = (&self.surface, &frame.sphere) {
            surface.draw(&mut pass, &self.renderer, &frame.look.skins);
        }
        for body in (0..BODIES.len()).filter(|&body| frame.dials[body].is_some()) {
            if let (Some(drawing), Some(dials)) = (&BODIES[body].drawing, &self.dials[body])
                && let Some(pipeline) = self.renderer.figure(body)
            {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(1, &dials.group, &[]);
                pass.set_blend_constant(grey(frame.look.bodies[body]));
                pass.draw(0..4, 0..drawing.quads);
            }
        }
    }

    fn draw_halo(&self, encoder: &mut CommandEncoder, targets: &Targets, glow: f32) {
        let Renderer { gather, blur, finish, .. } = &*self.renderer;
        let clear = LoadOp::Clear(Color::TRANSPARENT);
        if glow == 0.0 {
            begin_pass(encoder, &targets.halo.view, clear);
            return;
        }
        let mut filter = |pipeline, source, target: &Readable, share: f32| {
            let load = if share < 1.0 { LoadOp::Load } else { clear };
            let mut pass = begin_pass(encoder, &target.view, load);
            pass.set_blend_constant(grey(share));
            self.cover(&mut pass, pipeline, source);
        };
        filter(gather, &targets.layer, &targets.bloom[0], 1.0);
        for [finer, coarser] in targets.bloom.array_windows() {
            filter(blur, finer, coarser, 1.0);
        }
        for [finer, coarser] in targets.bloom.array_windows().rev() {
            filter(blur, coarser, finer, BLOOM_SPREAD);
        }
        filter(finish, &targets.bloom[0], &targets.halo, 1.0);
    }
}

impl Composite {
    /// Says where in a larger target the picture goes. At first it fills the target.
    pub fn move_to(&self, origin: Vec2, target_size: Vec2) {
        let placement = [origin, target_size];
        self.renderer.queue.write_buffer(
            &self.stage.buffer,
            Stage::ORIGIN_OFFSET,
            bytemuck::bytes_of(&placement),
        );
    }

    /// The pass's viewport must be its whole target.
    pub fn paint(&self, pass: &mut RenderPass) {
        pass.set_bind_group(0, &self.stage.group, &[]);
        pass.set_bind_group(1, &self.layer, &[]);
        pass.set_bind_group(2, &self.halo, &[]);
        pass.set_pipeline(&self.renderer.composite);
        pass.draw(0..4, 0..1);
        pass.set_pipeline(&self.renderer.margin);
        pass.draw(0..4, 1..3);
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

impl Targets {
    fn new(renderer: &Renderer, frame_size: UVec2, layer_size: UVec2) -> Self {
        let device = &renderer.device;
        let readable = |label, size, format| {
            let view = render_target(device, label, size, format, TextureUsages::TEXTURE_BINDING);
            let group = device.create_bind_group(&BindGroupDescriptor {
                label: Some(label),
                layout: &renderer.texture_layout,
                entries: &[BindGroupEntry {
                    binding: 0,
                    resource: BindingResource::TextureView(&view),
                }],
            });
            Readable { view, group }
        };
        let shape = (layer_size.as_vec2() / layer_size.min_element() as f32).min(Vec2::splat(8.0));
        let bloom = |texels| readable("bloom", (shape * texels as f32).as_uvec2(), BLOOM_FORMAT);
        Self {
            frame_size,
            layer_size,
            depth: render_target(device, "depth", layer_size, DEPTH_FORMAT, TextureUsages::empty()),
            layer: readable("layer", layer_size, LAYER_FORMAT),
            bloom: BLOOM_LEVELS.map(bloom),
            halo: bloom(BLOOM_LEVELS[0]),
        }
    }
}
