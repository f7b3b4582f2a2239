//! What all of a speaker's bodies share: colours, glow, size, breath and expression.

use crate::body::glide::{Crossfade, Glided, Pace, ramp};
use crate::body::sphere::Stance;
use crate::body::{BODIES, Expression, Moods, Senses};
use crate::hearing::TICK_SECONDS;
use crate::settings::{Param, Settings};
use glam::Vec3;
use std::f64::consts::TAU;

const PHASE_PERIOD_SECONDS: f64 = 600.0;
const BREATH_FADE_SECONDS: f64 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The share of each body. They sum to 1.
    pub bodies: [f32; BODIES.len()],
    /// sRGB, 0 … 1.
    pub colors: [Vec3; 3],
    pub glow: f32,
    pub opacity: f32,
    pub scale: f32,
    /// An angle that comes round every ten minutes. Shaders animate on whole multiples of it.
    pub phase: f32,
    pub push: f32,
    pub moods: Moods,
    pub expression: Expression,
    /// The sphere's. The other bodies shape themselves.
    pub stance: Stance,
}

/// A look on its way to its settings.
pub struct MovingLook {
    glided: Glided,
    colors: [Vec3; 3],
    bodies: Crossfade<{ BODIES.len() }>,
    /// 0 while the voice is active, 1 at rest.
    restfulness: f32,
    push: f32,
    moods: Moods,
    expression: Expression,
}

fn colors(settings: &Settings) -> [Vec3; 3] {
    std::array::from_fn(|index| settings.color(Param::COLORS[index]))
}

impl MovingLook {
    pub fn new(settings: &Settings) -> Self {
        Self {
            glided: Glided::new(settings),
            colors: colors(settings),
            bodies: Crossfade::new(Param::Body, settings),
            restfulness: 0.0,
            push: 0.0,
            moods: Moods::default(),
            expression: Expression::default(),
        }
    }

    pub fn tick(&mut self, senses: &Senses) {
        let Senses { reading, settings, expression, .. } = *senses;
        let pace = Pace::of_tick(senses.tick, settings);
        self.glided.tick(settings, pace);
        self.bodies.tick(settings, pace);
        for (color, target) in self.colors.iter_mut().zip(colors(settings)) {
            *color = pace.glide_color(*color, target);
        }
        let fade = (TICK_SECONDS / BREATH_FADE_SECONDS) as f32;
        self.restfulness = ramp(self.restfulness, f32::from(!reading.active), fade);
        self.push = expression.tempered(reading.push);
        (self.moods, self.expression) = (senses.moods, *expression);
    }

    pub fn at(&self, seconds: f64) -> Look {
        let breath_depth = 0.15 * self.glided.get(Param::Breathing) * self.restfulness;
        Look {
            bodies: self.bodies.shares,
            colors: self.colors,
            glow: self.glided.get(Param::Glow),
            opacity: self.glided.get(Param::Opacity),
            scale: self.glided.get(Param::Scale)
                * (1.0 + breath_depth * (1.8 * seconds).sin() as f32),
            phase: (TAU * (seconds / PHASE_PERIOD_SECONDS).fract()) as f32,
            push: self.push,
            moods: self.moods,
            expression: self.expression,
            stance: Stance::of(&self.expression, self.moods),
        }
    }
}
