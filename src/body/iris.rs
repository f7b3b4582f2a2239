//! One iris. The voice dilates its pupil and sets its fibres shimmering. The pupil takes the
//! vowel's shape, and the eye looks up as the pitch rises.

use super::dials::dials;
use super::envelope::{Sway, Swell, blend, follow, turn};
use super::{Body, BodyKind, DialBytes, Drawing, Pose, Senses};
use crate::hearing::Viseme;
use std::f32::consts::TAU;

pub const KIND: BodyKind = BodyKind {
    own_params: &[],
    new: |_| Box::<Iris>::default(),
    drawing: Some(Drawing {
        dials: Dials::WGSL,
        shader: include_str!("../../shaders/bodies/iris.wgsl"),
        quads: 1,
    }),
};

dials! {
    gaze_x: f32 => "f32",
    gaze_y: f32 => "f32",
    twist: f32 => "f32",
    dilation: f32 => "f32",
    /// Above zero the pupil is tall like a cat's, and below it wide like a goat's.
    slit: f32 => "f32",
    /// 0 … 1: how far a small mouth keeps the pupil from dilating.
    pinch: f32 => "f32",
    frill: f32 => "f32",
    rise: f32 => "f32",
}

#[derive(Default)]
struct Iris {
    dials: Dials,
    swell: Swell,
    slit: Sway,
    pinch: Sway,
}

impl Body for Iris {
    fn tick(&mut self, senses: &Senses) {
        let (dials, moods, voice) = (&mut self.dials, senses.moods, senses.voice());
        self.swell.follow(voice);
        dials.dilation = self.swell.value;

        let [slit, pinch] = blend(&senses.expression.lips, |viseme| match viseme {
            Viseme::Rest => [0.0, 0.0],
            Viseme::A => [1.0, 0.2],
            Viseme::E => [-0.5, 0.25],
            Viseme::I => [-1.0, 0.35],
            Viseme::O => [0.2, 0.5],
            Viseme::U => [0.0, 1.0],
            Viseme::M => [-0.6, 1.0],
            Viseme::S => [0.0, 0.5],
        });
        (dials.slit, dials.pinch) = (self.slit.follow(slit), self.pinch.follow(pinch));
        // The whole pattern moves with this, so it follows the phrase and not the syllable.
        follow(&mut dials.rise, senses.expression.intonation, 0.05, 0.05);
        follow(&mut dials.frill, senses.expression.lips.share(Viseme::S), 0.4, 0.15);

        let reach = 0.12 * (1.0 - moods.listening) + 0.88 * moods.thinking;
        follow(&mut dials.gaze_x, reach * senses.whim(57, 4), 0.16, 0.16);
        follow(&mut dials.gaze_y, reach * (0.25 + 0.6 * senses.whim(57, 5)), 0.16, 0.16);
        turn(&mut dials.twist, 0.012 + 0.12 * moods.thinking, TAU);
    }

    fn pose(&mut self, _: f64) -> Pose {
        Pose::Dials(DialBytes::of(&self.dials))
    }
}
