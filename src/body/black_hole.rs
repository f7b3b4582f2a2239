//! A black hole in a disk of hot matter. Lows brighten it, mids speed its flow, and highs sparkle.

use super::dials::dials;
use super::envelope::{Swell, follow, saturate, turn};
use super::{Body, BodyKind, DialBytes, Drawing, Pose, Senses};
use crate::settings::Param;
use std::f32::consts::TAU;

pub const KIND: BodyKind = BodyKind {
    own_params: &[],
    new: |_| Box::<BlackHole>::default(),
    drawing: Some(Drawing {
        dials: Dials::WGSL,
        shader: include_str!("../../shaders/bodies/black_hole.wgsl"),
        quads: 1,
    }),
};

dials! {
    flow: f32 => "f32",
    inflow: f32 => "f32",
    heat: f32 => "f32",
    /// Only the thin ring follows every syllable.
    pulse: f32 => "f32",
    sparkle: f32 => "f32",
}

#[derive(Default)]
struct BlackHole {
    dials: Dials,
    heat: Swell,
    rush: f32,
}

impl Body for BlackHole {
    fn tick(&mut self, senses: &Senses) {
        let (dials, moods) = (&mut self.dials, senses.moods);
        let weights =
            senses.gain() * senses.settings.vector([Param::Bass, Param::Mid, Param::Treble]);
        self.heat.follow(saturate(5.0 * weights.x * senses.reading.mixed.x));
        follow(&mut self.rush, saturate(14.0 * weights.y * senses.reading.mixed.y), 0.1, 0.04);
        let hiss = saturate(30.0 * weights.z * senses.band(4000.0, 12_000.0));
        follow(&mut dials.sparkle, hiss, 0.15, 0.03);
        follow(&mut dials.pulse, senses.voice(), 0.7, 0.3);
        turn(&mut dials.flow, 0.11 + 0.16 * self.rush + 0.35 * moods.thinking, TAU);
        // The shader's noise repeats after five turns.
        turn(&mut dials.inflow, 0.35 + 4.0 * moods.listening, 5.0 * TAU);
        dials.heat = self.heat.value;
        dials.set_moods(moods);
    }

    fn pose(&mut self, _: f64) -> Pose {
        Pose::Dials(DialBytes::of(&self.dials))
    }
}
