//! Instrument rings around a mirrored spectrum. The start of a syllable fires a ring. The core
//! takes a figure for each vowel, and two needles on the bezel show the pitch.

use super::dials::dials;
use super::envelope::{Swell, TICK, blend, follow, turn};
use super::{Body, BodyKind, DialBytes, Drawing, Pose, Senses};
use crate::hearing::Viseme;
use std::f32::consts::TAU;
use std::sync::LazyLock;

pub const KIND: BodyKind = BodyKind {
    own_params: &[],
    new: |_| Box::<Reactor>::default(),
    drawing: Some(Drawing {
        dials: Dials::WGSL,
        shader: include_str!("../../shaders/bodies/reactor.wgsl"),
        quads: 1,
    }),
};

const BANDS: usize = 64;
static EDGES_HZ: LazyLock<[f32; BANDS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|edge| 90.0 * (7500.0_f32 / 90.0).powf(edge as f32 / BANDS as f32))
});
const RING_SECONDS: f32 = 0.9;

dials! {
    bands: [[f32; 4]; BANDS / 4] => "array<vec4f, 16>",
    /// The life left in each fired ring, from 1 down to 0. Newest first.
    rings: [f32; 4] => "vec4f",
    /// The core's waves that go round 2, 3, 4 and 16 times.
    waves: [f32; 4] => "vec4f",
    girth: f32 => "f32",
    needle: f32 => "f32",
    spin: f32 => "f32",
    power: f32 => "f32",
    pulse: f32 => "f32",
}

#[derive(Default)]
struct Reactor {
    dials: Dials,
    power: Swell,
}

impl Body for Reactor {
    fn tick(&mut self, senses: &Senses) {
        let (dials, gain) = (&mut self.dials, senses.gain());
        for (index, height) in dials.bands.as_flattened_mut().iter_mut().enumerate() {
            // Speech falls away toward the top, so the floor does too.
            let floor = 0.38 - 0.3 * index as f32 / BANDS as f32;
            let level =
                if gain > 0.0 { senses.band(EDGES_HZ[index], EDGES_HZ[index + 1]) } else { 0.0 };
            // The bars cover much of the picture, so they rise only when the swell does.
            let rise = if self.power.is_rising() { 0.6 } else { 0.0 };
            follow(height, (2.3 * gain * (level - floor)).clamp(0.0, 1.0), rise, 0.05);
        }
        dials.rings = dials.rings.map(|life| (life - TICK / RING_SECONDS).max(0.0));
        if self.power.follow(senses.voice()) {
            dials.rings.rotate_right(1);
            dials.rings[0] = 1.0;
        }
        dials.power = self.power.value;
        follow(&mut dials.pulse, senses.voice(), 0.7, 0.3);
        let [waves @ .., girth] = blend(&senses.expression.lips, |viseme| match viseme {
            Viseme::Rest => [0.0; 5],
            Viseme::A => [0.3, 0.0, 0.05, 0.0, 0.08],
            Viseme::E => [-0.2, 0.0, 0.0, 0.0, 0.05],
            Viseme::I => [-0.42, 0.0, 0.12, 0.0, -0.05],
            Viseme::O => [0.06, 0.0, 0.0, 0.0, -0.05],
            Viseme::U => [0.0, 0.0, 0.0, 0.0, -0.42],
            Viseme::M => [-0.1, 0.16, 0.0, 0.0, -0.3],
            Viseme::S => [0.0, 0.0, 0.0, 0.16, -0.1],
        });
        (dials.waves, dials.girth, dials.needle) = (waves, girth, senses.expression.intonation);
        turn(&mut dials.spin, 0.05 + 0.55 * senses.moods.thinking, TAU);
    }

    fn pose(&mut self, _: f64) -> Pose {
        Pose::Dials(DialBytes::of(&self.dials))
    }
}
