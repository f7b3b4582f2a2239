//! The uniform blocks of `shaders/look.wgsl` and `shaders/composite.wgsl`.

use crate::body::SPHERE;
use crate::show::Backdrop;
use crate::speaker::{SpeakerFrame, camera};
use glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec4};

/// Declares a block, pads it as WGSL does, and lists its offsets for the test.
macro_rules! uniforms {
    ($name:ident, padded_by $padding:literal { $($field:ident: $type:ty,)* }) => {
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name { $(pub $field: $type,)* padding: [u32; $padding] }

        #[cfg(test)]
        impl $name {
            const OFFSETS: &[(&str, usize)] =
                &[$((stringify!($field), std::mem::offset_of!(Self, $field))),*];
        }
    };
}

uniforms!(LookUniforms, padded_by 0 {
    clip_from_world: Mat4,
    world_from_body: Mat4,
    colors: [Vec4; 3],
    stretch: Vec3,
    lift: f32,
    key: Vec3,
    expression: f32,
    layer_size: Vec2,
    grid: [u32; 2],
    eye_distance: f32,
    scale: f32,
    shininess: f32,
    glow: f32,
    opacity: f32,
    sphere_share: f32,
    wireframe: f32,
    phase: f32,
    push: f32,
    listening: f32,
    thinking: f32,
    speaking: f32,
});

impl LookUniforms {
    pub fn new(speaker: &SpeakerFrame, layer_size: UVec2) -> Self {
        let (look, sphere) = (&speaker.look, speaker.sphere());
        Self {
            clip_from_world: camera::clip_from_world(
                layer_size.as_vec2() / layer_size.min_element() as f32,
            ),
            world_from_body: Mat4::from_quat(
                sphere.map_or(Quat::IDENTITY, |pose| pose.world_from_body),
            ),
            colors: look.colors.map(|color| color.extend(1.0)),
            stretch: look.stance.stretch,
            lift: look.stance.lift,
            key: camera::key_light(look),
            expression: look.expression.amount,
            layer_size: layer_size.as_vec2(),
            grid: sphere
                .map_or([1; 2], |pose| [pose.mesh.stride() as u32, pose.mesh.segments() as u32]),
            eye_distance: camera::DISTANCE,
            scale: look.scale,
            shininess: sphere.map_or(1.0, |pose| pose.shininess),
            glow: look.glow,
            opacity: look.opacity,
            sphere_share: look.bodies[SPHERE],
            wireframe: sphere.map_or(0.0, |pose| pose.wireframe),
            phase: look.phase,
            push: look.push,
            listening: look.moods.listening,
            thinking: look.moods.thinking,
            speaking: look.moods.speaking,
            padding: Default::default(),
        }
    }
}

uniforms!(FrameUniforms, padded_by 1 {
    backdrop: Vec3,
    background: u32,
    origin: Vec2,
    target_size: Vec2,
    size: Vec2,
    straight_alpha: u32,
});

impl FrameUniforms {
    /// For a frame that fills its target.
    pub fn new(backdrop: Backdrop, size: UVec2, has_straight_alpha: bool) -> Self {
        Self {
            backdrop: backdrop.color,
            background: backdrop.kind as u32,
            origin: Vec2::ZERO,
            target_size: size.as_vec2(),
            size: size.as_vec2(),
            straight_alpha: has_straight_alpha.into(),
            padding: Default::default(),
        }
    }
}

/// One rectangle of the composite, in pixels of the frame.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Panel {
    pub corner: Vec2,
    pub size: Vec2,
    pub opacity: f32,
    /// 1 fades the halo out in a circle, and 0 leaves it.
    pub rounding: f32,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::shaders::{BLOOM, COMPOSITE, tests::validated};
    use wgpu::naga::TypeInner;

    #[test]
    fn the_layouts_match_the_shaders() {
        for (source, name, offsets, size) in [
            (BLOOM, "Look", LookUniforms::OFFSETS, size_of::<LookUniforms>()),
            (COMPOSITE, "Frame", FrameUniforms::OFFSETS, size_of::<FrameUniforms>()),
        ] {
            let module = validated(source);
            let block = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
            let TypeInner::Struct { members, span } = &block.unwrap().1.inner else { panic!() };
            let in_wgsl: Vec<_> =
                members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect();
            assert_eq!((&in_wgsl[..], *span as usize), (offsets, size));
        }
    }
}
