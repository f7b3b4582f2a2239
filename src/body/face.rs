//! A mask of glowing points. Its lips take the mouth that was heard, and its brows follow the pitch.
//! Without expression, the level opens its mouth and the spectrum's balance shapes it.

use super::dials::dials;
use super::envelope::{Swell, blend, follow};
use super::{Body, BodyKind, DialBytes, Drawing, Pose, Senses};
use crate::hearing::Viseme;

pub const KIND: BodyKind = BodyKind {
    own_params: &[],
    new: |_| Box::<Face>::default(),
    drawing: Some(Drawing {
        dials: Dials::WGSL,
        shader: include_str!("../../shaders/bodies/face.wgsl"),
        quads: 10_560,
    }),
};

dials! {
    gaze_x: f32 => "f32",
    gaze_y: f32 => "f32",
    mouth: f32 => "f32",
    jaw: f32 => "f32",
    /// −1 is round, as in "oo", and 1 is wide, as in "ee".
    width: f32 => "f32",
    /// The same scale, from the mouth that was heard and not from the spectrum's balance.
    spread: f32 => "f32",
    /// Below zero the lips are pressed thin, and above it they pout.
    fullness: f32 => "f32",
    upper_teeth: f32 => "f32",
    lower_teeth: f32 => "f32",
    brows: f32 => "f32",
    nod: f32 => "f32",
    /// Sound that is no voice lights the mask, and leaves its mouth shut.
    flush: f32 => "f32",
    emphasis: f32 => "f32",
    blink: f32 => "f32",
}

#[derive(Default)]
struct Face {
    dials: Dials,
    jaw: Swell,
    flush: Swell,
    /// What the level and the balance alone would make of the mouth.
    opening: f32,
    width: f32,
    /// The balance of this voice and microphone, from which a vowel departs.
    usual_balance: Option<f32>,
}

/// How open, spread and full the lips are, and how much of the upper and the lower teeth shows.
fn lips(viseme: Viseme) -> [f32; 5] {
    match viseme {
        Viseme::Rest => [0.0; 5],
        Viseme::A => [1.4, -0.05, -0.1, 0.5, 0.0],
        Viseme::E => [0.8, 0.5, -0.15, 0.8, 0.0],
        Viseme::I => [0.5, 1.0, -0.3, 1.0, 0.0],
        Viseme::O => [0.95, -0.6, 0.0, 0.0, 0.0],
        Viseme::U => [0.45, -1.0, 0.1, 0.0, 0.0],
        Viseme::M => [0.0, -0.1, -0.6, 0.0, 0.0],
        Viseme::S => [0.55, 0.15, -0.15, 1.0, 1.0],
    }
}

impl Body for Face {
    fn tick(&mut self, senses: &Senses) {
        let (dials, moods, voice) = (&mut self.dials, senses.moods, senses.voice());
        follow(&mut dials.emphasis, voice, 0.07, 0.02);
        // The lips come together in the dips between syllables, however loud the phrase is.
        let opening = (1.7 * voice - 0.8 * dials.emphasis - 0.1).clamp(0.0, 1.0);
        follow(&mut self.opening, opening * (1.0 - moods.listening), 0.55, 0.45);

        let expression = senses.expression;
        let open;
        [open, dials.spread, dials.fullness, dials.upper_teeth, dials.lower_teeth] =
            blend(&expression.lips, lips);
        dials.mouth = (1.0 - expression.amount) * self.opening
            + open * (0.7 + 0.45 * dials.emphasis.max(voice));
        dials.brows = expression.intonation;
        // The whole mask moves with this, so it follows the phrase and not the syllable.
        follow(&mut dials.nod, expression.intonation, 0.07, 0.07);
        self.flush.follow(voice * (1.0 - senses.reading.voice));
        dials.flush = expression.amount * self.flush.value;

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
        follow(&mut self.width, width, 0.3, 0.3);
        dials.width = (1.0 - expression.amount) * self.width;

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
    }

    fn pose(&mut self, _: f64) -> Pose {
        Pose::Dials(DialBytes::of(&self.dials))
    }
}
