//! The layers of noise whose sum is the relief.

use super::dent::{Dent, MAX_DENTS};
use super::field::Layer;
use super::stance::Accent;
use glam::{DVec3, Vec3};
use std::f64::consts::PI;

const MIN_SPIKES: f32 = 0.025;
pub const LAYER_COUNT: usize = 8;
/// The detail is gone at this much hiss, and the prickle starts. So they never both cost time.
const PRICKLE_ONSET: f32 = 0.2;

/// All that one tick needs to move the sphere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub spikes: Vec3,
    pub amplitude: Vec3,
    pub density: f32,
    pub noise_time: DVec3,
    pub push: f32,
    /// The blends toward these two states, 0 … 1.
    pub listening: f32,
    pub thinking: f32,
    /// The share of the thinking time that has gone.
    pub thought: f32,
    /// The share of the way to its target that a radius moves.
    pub follow: f32,
    pub dents: [Option<Dent>; MAX_DENTS],
    pub accent: Accent,
}

impl Shape {
    pub(super) fn layers(&self) -> [Layer; LAYER_COUNT] {
        let Self { push, listening, thinking, noise_time: time, accent, .. } = *self;
        let spikes = self.spikes.max(Vec3::splat(MIN_SPIKES));
        let boosted = spikes * (1.0 + push * self.density);
        let blend = |speaking: f32, listening_weight: f32| {
            (1.0 - thinking)
                * (speaking * (1.0 - listening) + listening_weight * listening)
                * (1.0 - accent.smoothing)
        };
        let rest = 0.14 * blend(1.0, -0.7);
        let spike = 0.25 * push * blend(1.0, 0.4);
        let detail = 0.08 * push * (1.5 * (push - 0.2)).clamp(0.0, 1.0) * blend(1.0, 0.0);
        let detail = detail * (1.0 - accent.hiss / PRICKLE_ONSET).max(0.0);
        let prickle = 0.028 * (accent.hiss - PRICKLE_ONSET).max(0.0);

        let p = f64::from(self.thought);
        let stir = thinking * (0.35 * (0.7 + 0.3 * (5.0 * PI * p).sin()) * (1.0 - p * p)) as f32;
        let stir = stir * (1.0 - accent.stillness);
        let orbit = DVec3::new((2.0 * PI * p).sin(), (2.5 * PI * p).cos(), (3.0 * PI * p).sin());
        let slide = p * DVec3::new(-3.0, 2.5, -3.5);

        [
            (0.6 * rest, 0.5 * spikes, time),
            (0.4 * rest, 0.3 * spikes, 0.7 * time),
            (spike, boosted, 1.3 * time),
            (detail, 2.0 * boosted, 1.8 * time),
            (prickle, Vec3::splat(8.0), DVec3::splat(0.7 * accent.seconds)),
            (0.4 * stir, Vec3::splat(2.0), 3.5 * time + 1.5 * orbit),
            (0.35 * stir, Vec3::ONE, 2.5 * time + slide),
            (0.25 * stir, Vec3::splat(0.5), 1.5 * time),
        ]
        .map(|(weight, frequency, offset)| Layer { weight, frequency, offset })
    }
}
