//! The fixed camera. The frame's shorter side always holds the largest body at scale 1.

use super::Look;
use crate::body::sphere::MAX_RADIUS;
use glam::{Mat4, Quat, Vec2, Vec3};

pub const DISTANCE: f32 = 7.0;
/// Up to this scale nothing is cut off. It leaves room for the deepest breath.
pub const FITTING_SCALE: f32 = 1.04;
const FRAMED_RADIUS: f32 = MAX_RADIUS * FITTING_SCALE;

fn half_view_tangent() -> f32 {
    (FRAMED_RADIUS / DISTANCE).asin().tan()
}

/// The direction of the main light. It climbs from the side to overhead as the pitch rises.
pub fn key_light(look: &Look) -> Vec3 {
    const AT_REST: Vec3 = Vec3::new(-0.5494, 0.6493, 0.5259);
    Quat::from_rotation_z(-0.55 * look.expression.intonation) * AT_REST
}

/// `extent` is the target's size, in units of the frame's shorter side.
pub fn clip_from_world(extent: Vec2) -> Mat4 {
    let vertical_view = 2.0 * (half_view_tangent() * extent.y).atan();
    let (near, far) = (DISTANCE - 2.0 * FRAMED_RADIUS, DISTANCE + 2.0 * FRAMED_RADIUS);
    glam::camera::rh::proj::directx::perspective(vertical_view, extent.x / extent.y, near, far)
        * Mat4::from_translation(Vec3::NEG_Z * DISTANCE)
}

/// The camera, in the world's axes and the body's units, as the sphere has it before its stance.
pub fn eye(look: &Look) -> Vec3 {
    look.stance.posed_from_world().inverse().transform_point3(Vec3::Z * DISTANCE / look.scale)
}

/// The direction, from the body's centre, of what lies under a point. The point is measured from
/// the frame's centre, upward, in units of its shorter side.
pub fn pick(look: &Look, point: Vec2) -> Option<Vec3> {
    let eye = eye(look);
    let ray = ((2.0 * half_view_tangent() * point).extend(-1.0) / look.stance.stretch).normalize();
    let nearest = eye - ray * eye.dot(ray);
    // Bumps stand out past the unit sphere.
    (nearest.length() < 1.15).then(|| {
        let hit = nearest - ray * (1.0 - nearest.length_squared()).max(0.0).sqrt();
        hit.normalize()
    })
}
