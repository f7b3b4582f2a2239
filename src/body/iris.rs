//! One iris. The voice dilates its pupil and sets its fibres shimmering.

use super::dials::dials;
use super::envelope::{Swell, follow, turn};
use super::{Body, BodyKind, DialBytes, Drawing, Pose, Senses};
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
}

#[derive(Default)]
struct Iris {
    dials: Dials,
    swell: Swell,
}

impl Body for Iris {
    fn tick(&mut self, senses: &Senses) {
        let (dials, moods, voice) = (&mut self.dials, senses.moods, senses.voice());
        self.swell.follow(voice);
        dials.dilation = self.swell.value;

        let reach = 0.12 * (1.0 - moods.listening) + 0.88 * moods.thinking;
        follow(&mut dials.gaze_x, reach * senses.whim(57, 4), 0.16, 0.16);
        follow(&mut dials.gaze_y, reach * (0.25 + 0.6 * senses.whim(57, 5)), 0.16, 0.16);
        turn(&mut dials.twist, 0.012 + 0.12 * moods.thinking, TAU);
        dials.set_moods(moods);
    }

    fn pose(&mut self, _: f64) -> Pose {
        Pose::Dials(DialBytes::of(&self.dials))
    }
}
