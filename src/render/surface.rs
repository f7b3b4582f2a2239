//! The sphere's buffers, and its draws.

use super::Renderer;
use super::fringe::Outline;
use super::gpu::grey;
use crate::body::sphere::{Mesh, SpherePose};
use crate::speaker::{Look, camera};
use wgpu::util::DeviceExt;
use wgpu::*;

pub struct Surface {
    pub segments: usize,
    planes: Buffer,
    indices: Buffer,
    edges: Buffer,
    outline: Outline,
}

fn vertex_buffer(device: &Device, label: &str, bytes: usize) -> Buffer {
    let (label, usage) = (Some(label), BufferUsages::VERTEX | BufferUsages::COPY_DST);
    device.create_buffer(&BufferDescriptor {
        label,
        size: bytes as u64,
        usage,
        mapped_at_creation: false,
    })
}

impl Surface {
    pub fn new(device: &Device, mesh: &Mesh) -> Self {
        Self {
            segments: mesh.segments(),
            planes: vertex_buffer(device, "mesh planes", size_of_val(mesh.planes())),
            indices: device.create_buffer_init(&util::BufferInitDescriptor {
                label: Some("mesh indices"),
                contents: bytemuck::cast_slice(&mesh.triangles()),
                usage: BufferUsages::INDEX,
            }),
            edges: vertex_buffer(device, "outline", 1 << 16),
            outline: Outline::default(),
        }
    }

    pub fn upload(&mut self, renderer: &Renderer, pose: &SpherePose, look: &Look) {
        renderer.queue.write_buffer(&self.planes, 0, bytemuck::cast_slice(pose.mesh.planes()));
        self.outline.trace(&pose.mesh, pose.world_from_body.inverse() * camera::eye(look));
        let edges: &[u8] = bytemuck::cast_slice(&self.outline.edges);
        if edges.len() as u64 > self.edges.size() {
            self.edges = vertex_buffer(&renderer.device, "outline", 2 * edges.len());
        }
        renderer.queue.write_buffer(&self.edges, 0, edges);
    }

    pub fn draw(&self, pass: &mut RenderPass, renderer: &Renderer, skins: &[f32]) {
        let plane_bytes = self.planes.size() / Mesh::PLANES as u64;
        for plane in 0..Mesh::PLANES as u32 {
            pass.set_vertex_buffer(plane, self.planes.slice(u64::from(plane) * plane_bytes..));
        }
        pass.set_index_buffer(self.indices.slice(..), IndexFormat::Uint32);
        let mut drawn = 0.0;
        // A share under one 8-bit step is not worth a draw.
        for (index, &share) in skins.iter().enumerate().filter(|(_, share)| **share > 1.0 / 255.0) {
            drawn += share;
            pass.set_blend_constant(grey(share / drawn));
            pass.set_pipeline(&renderer.skin(index).surface);
            pass.draw_indexed(0..(self.indices.size() / 4) as u32, 0, 0..1);
        }
        let strongest =
            (0..skins.len()).max_by(|&a, &b| skins[a].total_cmp(&skins[b])).unwrap_or(0);
        pass.set_pipeline(&renderer.skin(strongest).fringe);
        pass.set_vertex_buffer(0, self.edges.slice(..));
        pass.draw(0..4, 0..self.outline.edges.len() as u32);
    }
}
