//! What every picture on one device shares.

use super::fringe::End;
use super::shaders;
use super::uniforms::Panel;
use crate::body::BODIES;
use crate::body::sphere::Mesh;
use crate::body::sphere::SKINS;
use std::sync::OnceLock;
use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
use wgpu::*;

/// The layer holds premultiplied sRGB.
pub const LAYER_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;
pub const BLOOM_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// Each draw fades in over what is there, by the pass's blend constant.
const FADE: BlendState = {
    let fade = BlendComponent {
        src_factor: BlendFactor::Constant,
        dst_factor: BlendFactor::OneMinusConstant,
        operation: BlendOperation::Add,
    };
    BlendState { color: fade, alpha: fade }
};

const OVER: BlendState = BlendState::PREMULTIPLIED_ALPHA_BLENDING;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    /// Replaces the target, as image and video files expect.
    Straight,
    /// Blends over the target.
    Premultiplied,
}

pub struct SkinPipelines {
    pub surface: RenderPipeline,
    pub fringe: RenderPipeline,
}

pub struct CompositePipelines {
    pub body: RenderPipeline,
    pub margin: RenderPipeline,
}

pub struct Renderer {
    pub(super) device: Device,
    pub(super) queue: Queue,
    pub(super) alpha: Alpha,
    pub(super) sampler: Sampler,
    pub(super) uniform_layout: BindGroupLayout,
    pub(super) texture_layout: BindGroupLayout,
    pub(super) gather: RenderPipeline,
    pub(super) blur: RenderPipeline,
    pub(super) finish: RenderPipeline,
    target: TextureFormat,
    /// Without an underlay, and with one.
    composites: [OnceLock<CompositePipelines>; 2],
    skins: [OnceLock<SkinPipelines>; SKINS.len()],
    figures: [OnceLock<RenderPipeline>; BODIES.len()],
}

impl Renderer {
    /// `target` is the format of the pass that `Composite::paint` draws in. It must not be an sRGB one.
    pub fn new(device: &Device, queue: &Queue, target: TextureFormat, alpha: Alpha) -> Self {
        let entry = |binding, ty| BindGroupLayoutEntry {
            binding,
            visibility: ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let layout = |label, entries: &[_]| {
            device.create_bind_group_layout(&BindGroupLayoutDescriptor {
                label: Some(label),
                entries,
            })
        };
        let uniform = BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let sampler = BindingType::Sampler(SamplerBindingType::Filtering);
        let texture = BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable: true },
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform_layout = layout("uniform", &[entry(0, uniform), entry(1, sampler)]);
        let texture_layout = layout("texture", &[entry(0, texture)]);

        let bloom = &shader_module(device, "bloom", shaders::BLOOM);
        let filter = |fragment, blend| {
            let recipe = Recipe {
                module: bloom,
                entry_points: ["cover", fragment],
                groups: &[Some(&uniform_layout), Some(&texture_layout)],
                buffers: &[],
                topology: TriangleStrip,
                target: ColorTargetState { blend, ..BLOOM_FORMAT.into() },
                depth: None,
            };
            recipe.build(device)
        };
        Self {
            gather: filter("gather", None),
            blur: filter("blur", Some(FADE)),
            finish: filter("finish", None),
            sampler: device.create_sampler(&SamplerDescriptor {
                label: Some("smooth"),
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                ..Default::default()
            }),
            device: device.clone(),
            queue: queue.clone(),
            target,
            composites: Default::default(),
            skins: Default::default(),
            figures: Default::default(),
            alpha,
            uniform_layout,
            texture_layout,
        }
    }

    /// A frame with no underlay does not pay for reading one.
    pub(super) fn composite(&self, has_underlay: bool) -> &CompositePipelines {
        self.composites[usize::from(has_underlay)].get_or_init(|| {
            let module = &shader_module(&self.device, "composite", shaders::COMPOSITE);
            let texture = Some(&self.texture_layout);
            let groups = [Some(&self.uniform_layout), texture, texture, texture];
            let panels = |fragment, textures: usize| {
                let blend = (self.alpha == Alpha::Premultiplied).then_some(OVER);
                let recipe = Recipe {
                    module,
                    entry_points: ["panel", fragment],
                    groups: &groups[..=textures + usize::from(has_underlay)],
                    buffers: &[Some(VertexBufferLayout {
                        array_stride: size_of::<Panel>() as u64,
                        step_mode: VertexStepMode::Instance,
                        attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32, 2 => Float32],
                    })],
                    topology: TriangleStrip,
                    target: ColorTargetState { blend, ..self.target.into() },
                    depth: None,
                };
                recipe.build(&self.device)
            };
            let [body, margin] = match has_underlay {
                true => ["composite_on_underlay", "margin_on_underlay"],
                false => ["composite", "margin"],
            };
            CompositePipelines { body: panels(body, 2), margin: panels(margin, 0) }
        })
    }

    /// A body other than the sphere. It adds its light to the layer, times the blend constant.
    pub(super) fn figure(&self, body: usize) -> Option<&RenderPipeline> {
        let drawing = BODIES[body].drawing.as_ref()?;
        Some(self.figures[body].get_or_init(|| {
            let add = BlendComponent { dst_factor: BlendFactor::One, ..FADE.color };
            let recipe = Recipe {
                module: &shader_module(&self.device, "body", &shaders::figure(drawing)),
                entry_points: ["place", "shade"],
                groups: &[Some(&self.uniform_layout); 2],
                buffers: &[],
                topology: TriangleStrip,
                target: ColorTargetState {
                    blend: Some(BlendState { color: add, alpha: add }),
                    ..LAYER_FORMAT.into()
                },
                depth: Some(depth(CompareFunction::Always, false)),
            };
            recipe.build(&self.device)
        }))
    }

    /// Compiles at the first call, from any thread.
    pub(super) fn skin(&self, index: usize) -> &SkinPipelines {
        self.skins[index].get_or_init(|| {
            let skin = &SKINS[index];
            let attributes: [_; Mesh::PLANES] = std::array::from_fn(|plane| {
                [VertexAttribute {
                    format: VertexFormat::Float32,
                    offset: 0,
                    shader_location: plane as u32,
                }]
            });
            let buffers = attributes.each_ref().map(|attributes| {
                let step_mode = VertexStepMode::Vertex;
                Some(VertexBufferLayout { array_stride: 4, step_mode, attributes })
            });
            let module = &shader_module(&self.device, skin.id, &shaders::sphere(skin));
            let on_layer = |vertex, buffers, topology, blend, writes_depth| {
                let recipe = Recipe {
                    module,
                    entry_points: [vertex, "shade"],
                    groups: &[Some(&self.uniform_layout)],
                    buffers,
                    topology,
                    target: ColorTargetState { blend: Some(blend), ..LAYER_FORMAT.into() },
                    // A second skin lands exactly on the first.
                    depth: Some(depth(CompareFunction::LessEqual, writes_depth)),
                };
                recipe.build(&self.device)
            };
            let edges = [Some(VertexBufferLayout {
                array_stride: size_of::<[End; 2]>() as u64,
                step_mode: VertexStepMode::Instance,
                attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4],
            })];
            SkinPipelines {
                surface: on_layer("place", &buffers, TriangleList, FADE, true),
                fringe: on_layer("place_fringe", &edges, TriangleStrip, OVER, false),
            }
        })
    }
}

fn depth(compare: CompareFunction, writes: bool) -> DepthStencilState {
    DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn shader_module(device: &Device, label: &str, source: &str) -> ShaderModule {
    let source = ShaderSource::Wgsl(source.into());
    device.create_shader_module(ShaderModuleDescriptor { label: Some(label), source })
}

struct Recipe<'a> {
    module: &'a ShaderModule,
    /// Vertex, then fragment.
    entry_points: [&'a str; 2],
    groups: &'a [Option<&'a BindGroupLayout>],
    buffers: &'a [Option<VertexBufferLayout<'a>>],
    target: ColorTargetState,
    topology: PrimitiveTopology,
    depth: Option<DepthStencilState>,
}

impl Recipe<'_> {
    fn build(self, device: &Device) -> RenderPipeline {
        let Self { module, entry_points: [vertex, fragment], .. } = self;
        let layout = device.create_pipeline_layout(&PipelineLayoutDescriptor {
            label: Some(fragment),
            bind_group_layouts: self.groups,
            immediate_size: 0,
        });
        device.create_render_pipeline(&RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&layout),
            vertex: VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: self.buffers,
            },
            fragment: Some(FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(self.target)],
            }),
            primitive: PrimitiveState {
                topology: self.topology,
                cull_mode: (self.topology == TriangleList).then_some(Face::Back),
                ..Default::default()
            },
            multisample: Default::default(),
            depth_stencil: self.depth,
            multiview_mask: None,
            cache: None,
        })
    }
}
