//! How the sphere takes the shape of a mouth. All of it is in the viewer's axes.
//!
//! The [`Stance`] stretches and lifts the finished mesh as it is drawn. The [`Accent`] is part of
//! the radii: it bends the outline and changes the bumps.

use super::{MAX_RADIUS, SpherePose};
use crate::body::form::Form;
use crate::body::{Expression, Moods, Senses};
use crate::hearing::{TICK_SECONDS, Viseme};
use fearless_simd::prelude::*;
use glam::{Affine3A, Quat, Vec2, Vec3};

/// How far the top of a speaker's range lifts the body, in radii.
const LIFT: f32 = 0.18;
/// A thinking body turns like a wheel with three lobes. One lobe passes in this time.
const LOBE_SECONDS: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub stretch: Vec3,
    pub lift: f32,
}

impl Stance {
    const NEUTRAL: Self = Self { stretch: Vec3::ONE, lift: 0.0 };

    pub fn of(expression: &Expression, moods: Moods) -> Self {
        let (width, height) = (1.0 + expression.form.wider, 1.0 + expression.form.taller);
        // A listener draws in, and leaves the room to whoever speaks.
        let size = 1.0 - expression.amount * (0.1 * moods.listening + 0.04 * moods.thinking);
        Self {
            stretch: size * Vec3::new(width, height, width.min(height)),
            lift: LIFT * expression.intonation - expression.form.sink,
        }
    }

    /// Shrunk, where that is needed to keep this mesh within the radius that the camera frames.
    pub fn fitted(self, pose: &SpherePose) -> Self {
        if self == Self::NEUTRAL {
            return self;
        }
        let reach =
            pose.mesh.reach(self.posed_from_world() * Affine3A::from_quat(pose.world_from_body));
        let fit = (MAX_RADIUS / reach).min(1.0);
        Self { stretch: fit * self.stretch, lift: fit * self.lift }
    }

    pub fn posed_from_world(self) -> Affine3A {
        Affine3A::from_translation(Vec3::Y * self.lift) * Affine3A::from_scale(self.stretch)
    }
}

/// What expression does to the radii. The default does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accent {
    /// The share that is taken from the bumps of speech and of rest, so that the outline reads.
    pub smoothing: f32,
    /// The share that is taken from the stir of thinking, whose bumps look like speech.
    pub stillness: f32,
    /// 0 … 1.
    pub hiss: f32,
    pub seconds: f64,
    pub contour: Option<Contour>,
}

impl Accent {
    pub(super) fn of(senses: &Senses, world_from_body: Quat) -> Self {
        let Senses { expression, moods, .. } = *senses;
        let Form { smile, corners, smoothing, .. } = expression.form;
        let seconds = senses.tick as f64 * TICK_SECONDS;
        let wheel =
            Vec2::from_angle(std::f32::consts::TAU * (seconds / LOBE_SECONDS).fract() as f32);
        let lobes =
            Vec2::Y * smile + 0.06 * expression.amount * moods.thinking * wheel.with_y(-wheel.y);
        let [right, up] = [Vec3::X, Vec3::Y].map(|axis| world_from_body.inverse() * axis);
        let contour = Contour { right, up, lobes, corners };
        Self {
            smoothing: smoothing.max(0.7 * expression.amount * moods.listening),
            stillness: expression.amount,
            hiss: expression.lips.share(Viseme::S),
            seconds,
            contour: (lobes != Vec2::ZERO || corners != 0.0).then_some(contour),
        }
    }
}

/// Waves round the outline, which fade toward the point that faces the viewer.
#[derive(Clone, Copy, Debug)]
pub struct Contour {
    /// The viewer's axes, in the body's own space.
    pub right: Vec3,
    pub up: Vec3,
    /// The cosine and sine parts of a wave that goes round three times. A positive sine is a smile.
    pub lobes: Vec2,
    /// A wave that goes round four times: toward a diamond, or below zero toward a cushion.
    pub corners: f32,
}

impl Contour {
    /// The change of radius in these directions.
    #[inline(always)]
    pub(super) fn offset<S: Simd>(&self, [x, y, z]: [S::f32s; 3]) -> S::f32s {
        let along = |axis: Vec3| x.mul_add(axis.x, y.mul_add(axis.y, z * axis.z));
        let (right, up) = (along(self.right), along(self.up));
        // The waves are parts of the third and fourth powers of right + i·up.
        let (real, imaginary) = (right.mul_sub(right, up * up), (right + right) * up);
        let by_real = right.mul_add(self.lobes.x, up.mul_add(self.lobes.y, real * self.corners));
        let by_imaginary =
            right.mul_sub(self.lobes.y, up.mul_add(self.lobes.x, imaginary * self.corners));
        real.mul_add(by_real, imaginary * by_imaginary)
    }
}
