//! One speaker, drawn premultiplied on a texture of its own, with the halo of its glow.

use super::gpu::{Readable, Uniform, begin_pass, grey, render_target};
use super::pipelines::{BLOOM_FORMAT, DEPTH_FORMAT, LAYER_FORMAT, Renderer};
use super::surface::Surface;
use super::uniforms::LookUniforms;
use crate::body::{BODIES, DialBytes, Pose};
use crate::speaker::SpeakerFrame;
use glam::{UVec2, Vec2};
use std::sync::Arc;
use wgpu::*;

/// Texels along the layer's shorter side, at each level of the bloom.
const BLOOM_LEVELS: [u32; 4] = [128, 64, 32, 16];
/// The share that each wider level takes of the one before.
const BLOOM_SPREAD: f32 = 0.72;

pub struct Layer {
    renderer: Arc<Renderer>,
    look: Uniform,
    dials: [Option<Uniform>; BODIES.len()],
    targets: Option<Targets>,
    surface: Option<Surface>,
}

/// What the composite reads. It holds until its layer is drawn again.
pub struct LayerTextures {
    pub body: BindGroup,
    pub halo: BindGroup,
}

struct Targets {
    layer_size: UVec2,
    depth: TextureView,
    layer: Readable,
    bloom: [Readable; BLOOM_LEVELS.len()],
    halo: Readable,
}

impl Layer {
    pub fn new(renderer: Arc<Renderer>) -> Self {
        let look = Uniform::new(&renderer, "look", size_of::<LookUniforms>() as u64);
        Self { renderer, look, dials: Default::default(), targets: None, surface: None }
    }

    pub fn draw(
        &mut self,
        encoder: &mut CommandEncoder,
        speaker: &SpeakerFrame,
        size: UVec2,
    ) -> LayerTextures {
        self.upload(speaker, size);
        let targets = self.targets.take().filter(|old| old.layer_size == size);
        let targets = targets.unwrap_or_else(|| Targets::new(&self.renderer, size));
        self.draw_bodies(encoder, &targets, speaker);
        self.draw_halo(encoder, &targets, speaker.look.glow);
        let targets = self.targets.insert(targets);
        LayerTextures { body: targets.layer.group.clone(), halo: targets.halo.group.clone() }
    }

    fn upload(&mut self, speaker: &SpeakerFrame, size: UVec2) {
        let renderer = &*self.renderer;
        let look = LookUniforms::new(speaker, size);
        renderer.queue.write_buffer(&self.look.buffer, 0, bytemuck::bytes_of(&look));
        for (pose, dials) in speaker.poses.iter().zip(&mut self.dials) {
            match pose {
                Some(Pose::Sphere(pose)) => {
                    self.surface.take_if(|old| old.segments != pose.mesh.segments());
                    let new = || Surface::new(&renderer.device, &pose.mesh);
                    self.surface.get_or_insert_with(new).upload(renderer, pose, &speaker.look);
                }
                Some(Pose::Dials(bytes)) => {
                    let new = || Uniform::new(renderer, "dials", DialBytes::CAPACITY as u64);
                    let dials = dials.get_or_insert_with(new);
                    renderer.queue.write_buffer(&dials.buffer, 0, bytes.as_slice());
                }
                None => {}
            }
        }
    }

    fn cover(&self, pass: &mut RenderPass, pipeline: &RenderPipeline, source: &Readable) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.look.group, &[]);
        pass.set_bind_group(1, &source.group, &[]);
        pass.draw(0..3, 0..1);
    }

    fn draw_bodies(&self, encoder: &mut CommandEncoder, targets: &Targets, speaker: &SpeakerFrame) {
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
        pass.set_bind_group(0, &self.look.group, &[]);
        if let (Some(surface), Some(pose)) = (&self.surface, speaker.sphere()) {
            surface.draw(&mut pass, &self.renderer, &pose.skins);
        }
        for body in (0..BODIES.len()).filter(|&body| speaker.poses[body].is_some()) {
            if let (Some(drawing), Some(dials)) = (&BODIES[body].drawing, &self.dials[body])
                && let Some(pipeline) = self.renderer.figure(body)
            {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(1, &dials.group, &[]);
                pass.set_blend_constant(grey(speaker.look.bodies[body]));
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

impl Targets {
    fn new(renderer: &Renderer, layer_size: UVec2) -> Self {
        let device = &renderer.device;
        let readable = |label, size, format| {
            Readable::new(renderer, label, size, format, TextureUsages::empty())
        };
        let shape = (layer_size.as_vec2() / layer_size.min_element() as f32).min(Vec2::splat(8.0));
        let bloom = |texels| readable("bloom", (shape * texels as f32).as_uvec2(), BLOOM_FORMAT);
        Self {
            layer_size,
            depth: render_target(device, "depth", layer_size, DEPTH_FORMAT, TextureUsages::empty()),
            layer: readable("layer", layer_size, LAYER_FORMAT),
            bloom: BLOOM_LEVELS.map(bloom),
            halo: bloom(BLOOM_LEVELS[0]),
        }
    }
}
