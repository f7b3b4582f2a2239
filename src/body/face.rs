//! A mask of glowing points. The level opens its mouth, and the spectrum's balance shapes it.

use super::dials::dials;
use super::envelope::{Swell, follow};
use super::{Body, BodyKind, DialBytes, Drawing, Pose, Senses};

pub const KIND: BodyKind = BodyKind {
    own_params: &[],
    new: |_| Box::<Face>::default(),
    drawing: Some(Drawing {
        dials: Dials::WGSL,
        shader: include_str!("../../shaders/bodies/face.wgsl"),
        quads: 10_240,
    }),
};

dials! {
    gaze_x: f32 => "f32",
    gaze_y: f32 => "f32",
    mouth: f32 => "f32",
    jaw: f32 => "f32",
    /// −1 is round, as in "oo", and 1 is wide, as in "ee".
    width: f32 => "f32",
    emphasis: f32 => "f32",
    blink: f32 => "f32",
}

#[derive(Default)]
struct Face {
    dials: Dials,
    jaw: Swell,
    /// The balance of this voice and microphone, from which a vowel departs.
    usual_balance: Option<f32>,
}

impl Body for Face {
    fn tick(&mut self, senses: &Senses) {
        let (dials, moods, voice) = (&mut self.dials, senses.moods, senses.voice());
        follow(&mut dials.emphasis, voice, 0.07, 0.02);
        // The lips come together in the dips between syllables, however loud the phrase is.
        let opening = (1.7 * voice - 0.8 * dials.emphasis - 0.1).clamp(0.0, 1.0);
        follow(&mut dials.mouth, opening * (1.0 - moods.listening), 0.55, 0.45);

        // The lips follow every syllable. The jaw moves many more points, so it must not flash.
        self.jaw.follow(dials.mouth);
        dials.jaw = self.jaw.value;

        let mut width = 0.0;
        if voice > 0.0 {
            let balance = senses.band(1700.0, 3800.0) - senses.band(300.0, 1100.0);
            let usual = self.usual_balance.get_or_insert(-0.2);
            follow(usual, balance, 0.01, 0.01);
            width = (7.0 * (balance - *usual)).clamp(-1.0, 1.0);
        }
        follow(&mut dials.width, width, 0.3, 0.3);

        let roving = 0.35 * (1.0 - moods.listening);
        follow(&mut dials.gaze_x, roving * senses.whim(110, 1) + 0.7 * moods.thinking, 0.25, 0.25);
        follow(
            &mut dials.gaze_y,
            0.4 * roving * senses.whim(110, 2) + 0.8 * moods.thinking,
            0.25,
            0.25,
        );
        let is_blinking = senses.tick % 50 < 6
            && senses.tick > 50
            && senses.whim(50, 3) > 0.6 - 0.55 * moods.listening;
        follow(&mut dials.blink, is_blinking.into(), 0.55, 0.3);
        dials.set_moods(moods);
    }

    fn pose(&mut self, _: f64) -> Pose {
        Pose::Dials(DialBytes::of(&self.dials))
    }
}
