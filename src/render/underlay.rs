//! One texture with all that lies between the backdrop and the bodies. Only what changes is sent.

use super::decor::Decor;
use super::gpu::Readable;
use super::pipelines::{LAYER_FORMAT, Renderer};
use super::sheet::Sheet;
use crate::show::Frame;
use crate::show::layout::Layout;
use glam::UVec2;
use wgpu::*;

pub struct Underlay {
    decor: Decor,
    size: UVec2,
    texture: Readable,
}

impl Underlay {
    pub fn is_needed(frame: &Frame, layout: &Layout) -> bool {
        let has_names = layout.seats.iter().any(|seat| seat.name.is_some());
        let has_text = has_names || layout.header.is_some() || layout.caption.is_some();
        has_text || frame.dressing.background_image.is_some()
    }

    pub fn new(renderer: &Renderer, size: UVec2) -> Self {
        Self { decor: Decor::default(), size, texture: texture(renderer, size) }
    }

    pub fn update(
        &mut self,
        renderer: &Renderer,
        frame: &Frame,
        layout: &Layout,
        size: UVec2,
    ) -> BindGroup {
        if size != self.size {
            (self.size, self.texture) = (size, texture(renderer, size));
        }
        let sheets = self.decor.changes(frame, layout, size);
        for Sheet { area, pixels } in sheets.iter().filter(|sheet| !sheet.pixels.is_empty()) {
            let origin = Origin3d { x: area.corner.x, y: area.corner.y, z: 0 };
            renderer.queue.write_texture(
                TexelCopyTextureInfo { origin, ..self.texture.view.texture().as_image_copy() },
                pixels.as_flattened(),
                TexelCopyBufferLayout {
                    bytes_per_row: Some(4 * area.size.x),
                    ..Default::default()
                },
                Extent3d { width: area.size.x, height: area.size.y, depth_or_array_layers: 1 },
            );
        }
        self.texture.group.clone()
    }
}

fn texture(renderer: &Renderer, size: UVec2) -> Readable {
    Readable::new(renderer, "underlay", size, LAYER_FORMAT, TextureUsages::COPY_DST)
}
