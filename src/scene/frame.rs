use crate::body::Mesh;
use crate::settings::{Background, SKINS};
use glam::{Quat, Vec3};

/// All that the renderer needs.
pub struct Frame<'a> {
    pub look: Look,
    pub mesh: &'a Mesh,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The share of each skin. They sum to 1.
    pub skins: [f32; SKINS.len()],
    /// sRGB, 0 … 1.
    pub colors: [Vec3; 3],
    pub backdrop: Vec3,
    pub background: Background,
    pub shininess: f32,
    pub glow: f32,
    pub opacity: f32,
    pub wireframe: f32,
    pub world_from_body: Quat,
    pub scale: f32,
    /// An angle that comes round every ten minutes. Shaders animate on whole multiples of it.
    pub phase: f32,
    pub push: f32,
}
