//! Blends between idle, listening, thinking and speaking.

use crate::body::Moods;
use crate::body::glide::{ramp, transition_step};
use crate::hearing::TICK_SECONDS;
use crate::settings::{Param, Settings, State};

/// The speaking mood lasts through pauses this short.
const SPEAKING_HOLD_TICKS: u32 = 40;

#[derive(Default)]
pub struct States {
    pub moods: Moods,
    state: Option<State>,
    speaking_ticks_left: u32,
    thought: f64,
}

impl States {
    pub fn tick(&mut self, state: State, settings: &Settings) {
        let is_thinking = state == State::Thinking;
        if self.state.replace(state) != Some(state) && is_thinking {
            self.thought = 0.0;
        }
        let share = TICK_SECONDS / f64::from(settings[Param::ThinkingTime]);
        self.thought = (self.thought + share).min(1.0);
        self.speaking_ticks_left = match state {
            State::Speaking => SPEAKING_HOLD_TICKS,
            State::Idle => self.speaking_ticks_left.saturating_sub(1),
            _ => 0,
        };
        let toward = |mood, is_on: bool| ramp(mood, is_on.into(), transition_step(settings));
        self.moods = Moods {
            speaking: toward(self.moods.speaking, self.speaking_ticks_left > 0),
            thinking: toward(self.moods.thinking, is_thinking && self.thought < 1.0),
            listening: toward(self.moods.listening, state == State::Listening),
            thought: self.thought as f32,
        };
    }

    /// Thinking that has run its time shows as idle.
    pub fn shown(&self) -> State {
        self.state
            .filter(|&state| state != State::Thinking || self.thought < 1.0)
            .unwrap_or(State::Idle)
    }
}
