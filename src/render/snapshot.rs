//! A frame, copied out of its scene. Copying needs no device, so a scene that is shared is unlocked
//! before anything that could wait for one.

use super::fringe::Outline;
use crate::body::sphere::Mesh;
use crate::body::{BODIES, Pose};
use crate::scene::{Frame, Look, camera};

pub struct Snapshot {
    pub(super) look: Look,
    pub(super) sphere: Option<Geometry>,
    pub(super) dials: [Option<Vec<u8>>; BODIES.len()],
}

#[derive(Default)]
pub struct Geometry {
    pub segments: usize,
    pub stride: usize,
    pub planes: Vec<f32>,
    pub triangles: Vec<[u32; 3]>,
    pub outline: Outline,
}

impl Snapshot {
    /// Puts a copy of `frame` in `slot`, in the memory of the copy that was there.
    pub fn take<'a>(slot: &'a mut Option<Self>, frame: &Frame) -> &'a Self {
        let spare = slot.take().and_then(|old| old.sphere).unwrap_or_default();
        slot.insert(Self {
            look: frame.look.clone(),
            sphere: frame.mesh().map(|mesh| spare.filled(mesh, &frame.look)),
            dials: frame.poses.map(|pose| match pose? {
                Pose::Dials(bytes) => Some(bytes.to_vec()),
                Pose::Mesh(_) => None,
            }),
        })
    }
}

impl Geometry {
    fn filled(mut self, mesh: &Mesh, look: &Look) -> Self {
        if self.segments != mesh.segments() {
            (self.segments, self.stride) = (mesh.segments(), mesh.stride());
            self.triangles = mesh.triangles();
        }
        mesh.planes().clone_into(&mut self.planes);
        self.outline.trace(mesh, look.world_from_body.inverse() * camera::eye(look));
        self
    }
}
