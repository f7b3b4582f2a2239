//! What advances with each of the sphere's ticks: its glides, noise time, spin and dents.

use super::dent::{Dent, MAX_DENTS};
use super::relief::Shape;
use super::skins::SKINS;
use super::stance::Accent;
use crate::body::Senses;
use crate::body::envelope::{Patience, Sway, follow};
use crate::body::glide::{Crossfade, Glided, Pace};
use crate::hearing::TICK_SECONDS;
use crate::settings::{Param, Settings};
use glam::{DQuat, DVec3, EulerRot, Quat, Vec3};

/// The rotation parameters turn the body about the view's x, then y, then z.
pub fn rotation_from_degrees(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZEx, x, y, z)
}

pub fn degrees_from_rotation(rotation: Quat) -> Vec3 {
    Vec3::from(rotation.to_euler(EulerRot::XYZEx)).map(f32::to_degrees)
}

pub struct Motion {
    pub glided: Glided,
    pub skins: Crossfade<{ SKINS.len() }>,
    rotation: Quat,
    spin: DQuat,
    spin_radians_per_second: DVec3,
    noise_time: DVec3,
    push_sway: Sway,
    swayed_push: f32,
    /// Newest first, as are the dents. They are as the viewer sees them, until the next tick.
    touches: [Option<Vec3>; MAX_DENTS],
    dents: [Option<Dent>; MAX_DENTS],
}

impl Motion {
    pub fn new(settings: &Settings) -> Self {
        Self {
            glided: Glided::new(settings),
            skins: Crossfade::new(Param::Skin, settings),
            rotation: rotation_from_degrees(settings.vector(Param::ROTATION)),
            spin: DQuat::IDENTITY,
            spin_radians_per_second: DVec3::ZERO,
            noise_time: DVec3::ZERO,
            push_sway: Sway::default(),
            swayed_push: 0.0,
            touches: [None; MAX_DENTS],
            dents: [None; MAX_DENTS],
        }
    }

    pub fn touch(&mut self, direction: Vec3) {
        self.touches.rotate_right(1);
        self.touches[0] = Some(direction);
    }

    pub fn tick(&mut self, senses: &Senses) -> Shape {
        let Senses { settings, reading, moods, .. } = *senses;
        let pace = Pace::of_tick(senses.tick, settings);
        let rotation = rotation_from_degrees(settings.vector(Param::ROTATION));
        if senses.tick == 0 {
            self.rotation = rotation;
        }
        self.dent_where_touched();
        self.glided.tick(settings, pace);
        self.skins.tick(settings, pace);
        self.rotation = pace.glide_rotation(self.rotation, rotation);
        self.noise_time += 0.03 * TICK_SECONDS * settings.vector(Param::DRIFT).as_dvec3();
        self.spin = self.spin_after(TICK_SECONDS).normalize();
        self.spin_radians_per_second =
            self.glided.vector(Param::SPIN).as_dvec3().map(f64::to_radians);
        self.dents = self.dents.map(|dent| dent?.aged(TICK_SECONDS as f32));
        Shape {
            spikes: self.glided.vector(Param::SPIKES),
            amplitude: self.glided.vector(Param::AMPLITUDE),
            density: self.glided.get(Param::Density),
            noise_time: self.noise_time,
            push: self.push(senses),
            listening: moods.listening,
            thinking: moods.thinking,
            thought: moods.thought,
            follow: if reading.active { 0.3 + 0.4 * settings[Param::Response] } else { 0.25 },
            dents: self.dents,
            accent: Accent::of(senses, self.world_from_body(0.0)),
        }
    }

    /// The bumps slide as the push changes. On a body that has a form, that would be a quiver, so
    /// there they keep to the form's pace.
    fn push(&mut self, senses: &Senses) -> f32 {
        let push = senses.expression.tempered(senses.reading.push);
        let aim = self.push_sway.aim(push, Patience::of(14, 0.08));
        follow(&mut self.swayed_push, aim, 0.5, 0.25);
        push + (self.swayed_push - push) * (1.5 * senses.expression.form.smoothing).clamp(0.0, 0.85)
    }

    fn dent_where_touched(&mut self) {
        for touch in std::mem::take(&mut self.touches).into_iter().rev().flatten() {
            let direction = (self.world_from_body(0.0).inverse() * touch).try_normalize();
            self.dents.rotate_right(1);
            self.dents[0] = direction.map(|direction| Dent { direction, age_seconds: 0.0 });
        }
    }

    fn spin_after(&self, seconds: f64) -> DQuat {
        self.spin * DQuat::from_scaled_axis(self.spin_radians_per_second * seconds)
    }

    pub fn world_from_body(&self, seconds_after_tick: f64) -> Quat {
        self.rotation * self.spin_after(seconds_after_tick).as_quat()
    }
}
