use crate::body::sphere::Mesh;
use crate::body::{BODIES, Pose, SPHERE};
use crate::settings::{Background, SKINS};
use glam::{Quat, Vec3};

/// All that the renderer needs.
pub struct Frame<'a> {
    pub look: Look,
    /// For each body that has a share of the picture.
    pub poses: [Option<Pose<'a>>; BODIES.len()],
}

impl<'a> Frame<'a> {
    pub fn mesh(&self) -> Option<&'a Mesh> {
        match self.poses[SPHERE]? {
            Pose::Mesh(mesh) => Some(mesh),
            Pose::Dials(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The share of each body, and of each skin. Each list sums to 1.
    pub bodies: [f32; BODIES.len()],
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
