//! The uniform block of `shaders/stage.wgsl`.

use super::{Alpha, Snapshot};
use crate::scene::camera;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Stage {
    clip_from_world: Mat4,
    world_from_body: Mat4,
    colors: [Vec4; 3],
    backdrop: Vec3,
    eye_distance: f32,
    frame_origin: Vec2,
    target_size: Vec2,
    frame_size: Vec2,
    layer_size: Vec2,
    grid: [u32; 2],
    scale: f32,
    shininess: f32,
    glow: f32,
    opacity: f32,
    sphere_share: f32,
    wireframe: f32,
    phase: f32,
    push: f32,
    background: u32,
    straight_alpha: u32,
}

impl Stage {
    pub const ORIGIN_OFFSET: u64 = std::mem::offset_of!(Self, frame_origin) as u64;

    pub fn new(frame: &Snapshot, frame_size: UVec2, layer_size: UVec2, alpha: Alpha) -> Self {
        let look = &frame.look;
        let extent = layer_size.as_vec2() / frame_size.min_element() as f32;
        Self {
            clip_from_world: camera::clip_from_world(extent),
            world_from_body: Mat4::from_quat(look.world_from_body),
            colors: look.colors.map(|color| color.extend(1.0)),
            backdrop: look.backdrop,
            frame_origin: Vec2::ZERO,
            target_size: frame_size.as_vec2(),
            frame_size: frame_size.as_vec2(),
            layer_size: layer_size.as_vec2(),
            grid: frame
                .sphere
                .as_ref()
                .map_or([1; 2], |sphere| [sphere.stride as u32, sphere.segments as u32]),
            eye_distance: camera::DISTANCE,
            scale: look.scale,
            shininess: look.shininess,
            glow: look.glow,
            opacity: look.opacity,
            sphere_share: look.bodies[crate::body::SPHERE],
            wireframe: look.wireframe,
            phase: look.phase,
            push: look.push,
            background: look.background as u32,
            straight_alpha: u32::from(alpha == Alpha::Straight),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::shaders::{POST, tests::validated};
    use wgpu::naga::TypeInner;

    #[test]
    fn the_layout_matches_the_shader() {
        macro_rules! offsets {
            ($($field:ident)*) => { [$((stringify!($field), std::mem::offset_of!(Stage, $field))),*] };
        }
        let in_rust = offsets!(
            clip_from_world world_from_body colors backdrop eye_distance frame_origin target_size
            frame_size layer_size grid scale shininess glow opacity sphere_share wireframe phase
            push background straight_alpha
        );
        let module = validated(POST);
        let stage = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Stage"));
        let TypeInner::Struct { members, span } = &stage.unwrap().1.inner else { panic!() };
        let in_wgsl: Vec<_> =
            members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect();
        assert_eq!(in_wgsl, in_rust);
        assert_eq!(*span as usize, size_of::<Stage>());
    }
}
