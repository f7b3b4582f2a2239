//! One picture: a layer for each speaker, an underlay, and the composite that joins them.

use super::gpu::Uniform;
use super::layer::{Layer, LayerTextures};
use super::pipelines::{Alpha, Renderer};
use super::underlay::Underlay;
use super::uniforms::{FrameUniforms, Panel};
use crate::show::Frame;
use crate::show::layout::{Area, Layout};
use crate::speaker::camera;
use glam::{UVec2, Vec2};
use std::sync::Arc;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

pub struct Canvas {
    renderer: Arc<Renderer>,
    frame: Uniform,
    layers: Vec<Layer>,
    underlay: Option<Underlay>,
}

/// Drawn layers, ready to be laid over their backdrop. It needs none of its canvas's meshes, and
/// holds until that canvas is prepared again.
pub struct Composite {
    renderer: Arc<Renderer>,
    frame: Uniform,
    layers: Vec<LayerTextures>,
    underlay: Option<BindGroup>,
    /// One for each layer, and then the margins.
    panels: Buffer,
}

impl Canvas {
    pub fn new(renderer: Arc<Renderer>) -> Self {
        let frame = Uniform::new(&renderer, "frame", size_of::<FrameUniforms>() as u64);
        Self { renderer, frame, layers: Vec::new(), underlay: None }
    }

    /// Records all but the composite. Submit the encoder before preparing this canvas again.
    pub fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        frame: &Frame,
        size: UVec2,
    ) -> Composite {
        let (renderer, size) = (self.renderer.clone(), size.max(UVec2::ONE));
        let uniforms = FrameUniforms::new(frame.backdrop, size, renderer.alpha == Alpha::Straight);
        renderer.queue.write_buffer(&self.frame.buffer, 0, bytemuck::bytes_of(&uniforms));
        self.layers.resize_with(frame.speakers.len(), || Layer::new(renderer.clone()));

        let layout = Layout::new(frame.speakers.len(), &frame.dressing, size);
        self.underlay = Underlay::is_needed(frame, &layout)
            .then(|| self.underlay.take().unwrap_or_else(|| Underlay::new(&renderer, size)));
        let underlay = self.underlay.as_mut().map(|it| it.update(&renderer, frame, &layout, size));

        let (mut layers, mut areas) = (Vec::new(), Vec::new());
        let cells = layout.seats.iter().map(|seat| seat.body);
        for ((layer, speaker), cell) in self.layers.iter_mut().zip(&frame.speakers).zip(cells) {
            // A body that fits the shorter side needs only the square in the middle.
            let fits = speaker.look.scale <= camera::FITTING_SCALE;
            let area = if fits { cell.middle(UVec2::splat(cell.size.min_element())) } else { cell };
            layers.push(layer.draw(encoder, speaker, area.size.max(UVec2::ONE)));
            areas.push(area);
        }
        let opacities = frame.speakers.iter().map(|speaker| speaker.look.opacity);
        let panel = |(area, opacity): (&Area, f32)| Panel {
            corner: area.corner.as_vec2(),
            size: area.size.as_vec2(),
            opacity,
            rounding: frame.is_seated.into(),
        };
        let margins = uncovered(&areas, size);
        let all = areas.iter().chain(&margins).zip(opacities.chain(std::iter::repeat(0.0)));
        let panels = renderer.device.create_buffer_init(&BufferInitDescriptor {
            label: Some("panels"),
            contents: bytemuck::cast_slice(&Vec::from_iter(all.map(panel))),
            usage: BufferUsages::VERTEX,
        });
        // Compiles now, so that painting does not.
        renderer.composite(underlay.is_some());
        Composite { renderer, frame: self.frame.clone(), layers, underlay, panels }
    }
}

/// Rectangles that fill what these areas leave of the frame.
fn uncovered(areas: &[Area], frame: UVec2) -> Vec<Area> {
    let mut edges =
        Vec::from_iter(areas.iter().flat_map(|area| [area.corner.y, area.far_corner().y]));
    edges.extend([0, frame.y]);
    edges.sort_unstable();
    edges.dedup();
    let mut margins = Vec::new();
    for &[top, bottom] in edges.array_windows() {
        let crossing =
            areas.iter().filter(|area| (area.corner.y..area.far_corner().y).contains(&top));
        let mut spans = Vec::from_iter(crossing.map(|area| (area.corner.x, area.far_corner().x)));
        spans.sort_unstable();
        let mut left = 0;
        for (start, end) in spans.into_iter().chain([(frame.x, frame.x)]) {
            if start > left {
                let (corner, size) =
                    (UVec2::new(left, top), UVec2::new(start - left, bottom - top));
                margins.push(Area { corner, size });
            }
            left = left.max(end);
        }
    }
    margins
}

impl Composite {
    /// Says where in a larger target the picture goes. At first it fills the target.
    pub fn move_to(&self, origin: Vec2, target_size: Vec2) {
        let (offset, placement) =
            (std::mem::offset_of!(FrameUniforms, origin), [origin, target_size]);
        self.renderer.queue.write_buffer(
            &self.frame.buffer,
            offset as u64,
            bytemuck::bytes_of(&placement),
        );
    }

    /// The pass's viewport must be its whole target.
    pub fn paint(&self, pass: &mut RenderPass) {
        pass.set_bind_group(0, &self.frame.group, &[]);
        pass.set_vertex_buffer(0, self.panels.slice(..));
        let pipelines = self.renderer.composite(self.underlay.is_some());
        pass.set_pipeline(&pipelines.body);
        self.underlay.iter().for_each(|underlay| pass.set_bind_group(3, underlay, &[]));
        for (panel, layer) in (0..).zip(&self.layers) {
            pass.set_bind_group(1, &layer.body, &[]);
            pass.set_bind_group(2, &layer.halo, &[]);
            pass.draw(0..4, panel..panel + 1);
        }
        let panels = self.panels.size() as usize / size_of::<Panel>();
        pass.set_pipeline(&pipelines.margin);
        self.underlay.iter().for_each(|underlay| pass.set_bind_group(1, underlay, &[]));
        pass.draw(0..4, self.layers.len() as u32..panels as u32);
    }
}
