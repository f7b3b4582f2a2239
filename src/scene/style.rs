//! The settings as the picture shows them: gliding toward their values, and fading between looks.

use super::Look;
use super::camera::rotation_from_degrees;
use crate::analysis::TICK_SECONDS;
use crate::body::BODIES;
use crate::settings::{Param, SKINS, Settings};
use glam::{Quat, Vec3};
use std::f64::consts::TAU;

/// The share of the way covered in each tick: a time constant of 75 ms.
const GLIDE: f32 = 0.2;
const PHASE_PERIOD_SECONDS: f64 = 600.0;

pub struct Style {
    glided: [f32; Param::COUNT],
    /// Colours glide as RGB and the orientation as a rotation, so neither goes the long way round.
    colors: [Vec3; Param::COLORS.len()],
    rotation: Quat,
    bodies: Crossfade<{ BODIES.len() }>,
    skins: Crossfade<{ SKINS.len() }>,
}

impl Style {
    pub fn new(settings: &Settings) -> Self {
        Self {
            glided: Param::ALL.map(|param| settings[param]),
            colors: Param::COLORS.map(|color| settings.color(color)),
            rotation: rotation_from_degrees(settings.vector(Param::ROTATION)),
            bodies: Crossfade::showing(settings[Param::Body] as usize),
            skins: Crossfade::showing(settings[Param::Skin] as usize),
        }
    }

    pub fn tick(&mut self, settings: &Settings) {
        let target = Self::new(settings);
        let numbers = self.glided.iter_mut().zip(target.glided);
        let parts = self.colors.iter_mut().flat_map(AsMut::<[f32; 3]>::as_mut);
        for (value, target) in
            numbers.chain(parts.zip(target.colors.iter().flat_map(Vec3::to_array)))
        {
            let gap = target - *value;
            *value = if gap.abs() < 1e-4 { target } else { *value + GLIDE * gap };
        }
        self.rotation = self.rotation.lerp(target.rotation, GLIDE);
        self.bodies.step(settings[Param::Body] as usize, transition_step(settings));
        self.skins.step(settings[Param::Skin] as usize, transition_step(settings));
    }

    pub fn value(&self, param: Param) -> f32 {
        self.glided[param as usize]
    }

    pub fn vector(&self, params: [Param; 3]) -> Vec3 {
        Vec3::from(params.map(|param| self.value(param)))
    }

    pub fn look(&self, settings: &Settings, seconds: f64) -> Look {
        let [first, second, third, backdrop] = self.colors;
        Look {
            bodies: self.bodies.0,
            skins: self.skins.0,
            colors: [first, second, third],
            backdrop,
            background: settings.background(),
            shininess: self.value(Param::Shininess),
            glow: self.value(Param::Glow),
            opacity: self.value(Param::Opacity),
            wireframe: self.value(Param::Wireframe),
            world_from_body: self.rotation,
            scale: self.value(Param::Scale),
            phase: (TAU * (seconds / PHASE_PERIOD_SECONDS).fract()) as f32,
            push: 0.0,
        }
    }
}

/// How far a transition moves in one tick.
pub fn transition_step(settings: &Settings) -> f32 {
    TICK_SECONDS as f32 / settings[Param::Transition]
}

/// Moves by `step`, and lands exactly when what is left is rounding error.
pub fn ramp(value: f32, target: f32, step: f32) -> f32 {
    if (target - value).abs() < step + 1e-5 {
        target
    } else {
        value + step.copysign(target - value)
    }
}

/// Shares that sum to 1. A change in mid-fade starts from the mix on screen.
struct Crossfade<const N: usize>([f32; N]);

impl<const N: usize> Crossfade<N> {
    fn showing(chosen: usize) -> Self {
        Self(std::array::from_fn(|index| f32::from(index == chosen)))
    }

    fn step(&mut self, chosen: usize, step: f32) {
        let before = self.0[chosen];
        if before < 1.0 {
            let after = ramp(before, 1.0, step);
            self.0 = self.0.map(|share| share * (1.0 - after) / (1.0 - before));
            self.0[chosen] = after;
        }
    }
}
