//! A black hole in a disk of hot matter. Lows brighten it, mids speed its flow, and highs sparkle.
//! Vowels tip the disk open or spread it, and the pitch drives a jet up or down from its poles.

use super::dials::dials;
use super::envelope::{Sway, Swell, blend, follow, saturate, turn};
use super::{Body, BodyKind, DialBytes, Drawing, Pose, Senses};
use crate::hearing::Viseme;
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
    /// Above zero the disk shows more of its face, and below it more of its edge.
    gape: f32 => "f32",
    /// 0 … 1: how far the disk has drawn in.
    gather: f32 => "f32",
    jet: f32 => "f32",
}

#[derive(Default)]
struct BlackHole {
    dials: Dials,
    heat: Swell,
    rush: f32,
    gape: Sway,
    gather: Sway,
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

        let [gape, gather] = blend(&senses.expression.lips, |viseme| match viseme {
            Viseme::Rest | Viseme::S => [0.0, 0.0],
            Viseme::A => [1.0, 0.15],
            Viseme::E => [0.15, 0.0],
            Viseme::I => [-0.45, 0.0],
            Viseme::O => [0.85, 0.6],
            Viseme::U => [0.5, 1.0],
            Viseme::M => [-0.4, 0.85],
        });
        (dials.gape, dials.gather) = (self.gape.follow(gape), self.gather.follow(gather));
        dials.jet = senses.expression.intonation;
    }

    fn pose(&mut self, _: f64) -> Pose {
        Pose::Dials(DialBytes::of(&self.dials))
    }
}
