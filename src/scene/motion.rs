//! What advances with each tick: the states, noise time, spin, breathing and dents.

use super::style::{Style, ramp, transition_step};
use crate::analysis::{Reading, TICK_SECONDS};
use crate::body::Moods;
use crate::body::sphere::{Dent, MAX_DENTS, Shape};
use crate::settings::{Param, Settings, State};
use glam::{DQuat, DVec3, Quat, Vec3};

const SPEAKING_HOLD_TICKS: u32 = 40;
const BREATH_FADE_SECONDS: f64 = 0.3;

#[derive(Default)]
pub struct Motion {
    pub moods: Moods,
    /// The body has been speaking within this many ticks. Its mood lasts through short pauses.
    speaking_ticks: u32,
    thought: f64,
    was_thinking: bool,
    noise_time: DVec3,
    spin: DQuat,
    spin_radians_per_second: DVec3,
    /// 0 while the voice is active, 1 at rest.
    restfulness: f32,
    breath_depth: f32,
    /// Newest first.
    dents: [Option<Dent>; MAX_DENTS],
}

impl Motion {
    pub fn dent(&mut self, direction: Vec3) {
        self.dents.rotate_right(1);
        self.dents[0] =
            direction.try_normalize().map(|direction| Dent { direction, age_seconds: 0.0 });
    }

    pub fn tick(
        &mut self,
        reading: &Reading,
        state: State,
        settings: &Settings,
        style: &Style,
    ) -> Shape {
        self.blend_states(state, settings);
        self.noise_time += 0.03 * TICK_SECONDS * settings.vector(Param::DRIFT).as_dvec3();
        self.spin = self.exact_spin(TICK_SECONDS).normalize();
        self.spin_radians_per_second = style.vector(Param::SPIN).as_dvec3().map(f64::to_radians);
        let fade = (TICK_SECONDS / BREATH_FADE_SECONDS) as f32;
        self.restfulness = ramp(self.restfulness, f32::from(!reading.active), fade);
        self.breath_depth = 0.15 * style.value(Param::Breathing) * self.restfulness;
        self.dents = self.dents.map(|dent| dent?.aged(TICK_SECONDS as f32));
        Shape {
            spikes: style.vector(Param::SPIKES),
            amplitude: style.vector(Param::AMPLITUDE),
            density: style.value(Param::Density),
            noise_time: self.noise_time,
            push: reading.push,
            listening: self.moods.listening,
            thinking: self.moods.thinking,
            thought: self.thought as f32,
            follow: if reading.active { 0.3 + 0.4 * settings[Param::Response] } else { 0.25 },
            dents: self.dents,
        }
    }

    fn blend_states(&mut self, state: State, settings: &Settings) {
        let is_thinking = state == State::Thinking;
        if is_thinking && !self.was_thinking {
            self.thought = 0.0;
        }
        self.was_thinking = is_thinking;
        let share = TICK_SECONDS / f64::from(settings[Param::ThinkingTime]);
        self.thought = (self.thought + share).min(1.0);

        let step = transition_step(settings);
        self.speaking_ticks = match state {
            State::Speaking => SPEAKING_HOLD_TICKS,
            State::Idle => self.speaking_ticks.saturating_sub(1),
            _ => 0,
        };
        self.moods.speaking = ramp(self.moods.speaking, f32::from(self.speaking_ticks > 0), step);
        self.moods.thinking =
            ramp(self.moods.thinking, f32::from(is_thinking && self.thought < 1.0), step);
        self.moods.listening =
            ramp(self.moods.listening, f32::from(state == State::Listening), step);
    }

    pub fn has_finished_thinking(&self) -> bool {
        self.thought >= 1.0
    }

    fn exact_spin(&self, seconds_after_tick: f64) -> DQuat {
        self.spin * DQuat::from_scaled_axis(self.spin_radians_per_second * seconds_after_tick)
    }

    pub fn spin(&self, seconds_after_tick: f64) -> Quat {
        self.exact_spin(seconds_after_tick).as_quat()
    }

    /// The factor on the body's scale.
    pub fn breath(&self, seconds: f64) -> f32 {
        1.0 + self.breath_depth * (1.8 * seconds).sin() as f32
    }
}
