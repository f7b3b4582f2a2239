//! Follows a conversation between the body's own voice and another speaker's.
//!
//! Each microphone may also hear the other person, and auto level would raise that to full speech.
//! So the turn goes by the balance of the two inputs' own levels.

use super::{Reading, TICK_SECONDS};
use crate::settings::State;

/// Slower than a room's echo dies away, so that the tail of a word keeps the word's balance.
const RELEASE_DB_PER_TICK: f32 = 0.4;
const WIDEST_BALANCE_DB: f32 = 40.0;
const LEARNING_RATE: f32 = 0.05;

/// A turn starts after this many ticks of speech. The body's own is quick, since lips are watched.
const OWN_ONSET_TICKS: u32 = 3;
const OTHER_ONSET_TICKS: u32 = 12;
/// A turn lasts through a pause of this length.
const PAUSE_SECONDS: f32 = 0.8;
/// The other speaker takes the turn only once the body has been quiet this long.
const YIELD_SECONDS: f32 = 0.3;

pub struct Conversation {
    state: State,
    /// Own, then other: the held level, and the ticks of speech in a row.
    peaks_db: [f32; 2],
    runs: [u32; 2],
    /// The usual balance while each speaks. The microphones' gains need not match.
    balances_db: [f32; 2],
    /// Since whoever has the turn last spoke.
    quiet_seconds: f32,
}

impl Default for Conversation {
    fn default() -> Self {
        Self {
            state: State::Idle,
            peaks_db: [-100.0; 2],
            runs: [0; 2],
            balances_db: [10.0, -10.0],
            quiet_seconds: 0.0,
        }
    }
}

impl Conversation {
    pub fn tick(&mut self, own: &Reading, other: &Reading, thinking_seconds: f32) -> State {
        let talker = self.talker([own, other]);
        self.runs = [0, 1]
            .map(|side| if talker == Some(side) { self.runs[side].saturating_add(1) } else { 0 });
        self.quiet_seconds += TICK_SECONDS as f32;
        let is_free = self.state != State::Speaking || self.quiet_seconds > YIELD_SECONDS;
        let next = match self.state {
            State::Speaking if talker == Some(0) => Some(State::Speaking),
            State::Listening if talker == Some(1) => Some(State::Listening),
            _ if self.runs[0] >= OWN_ONSET_TICKS => Some(State::Speaking),
            _ if self.runs[1] >= OTHER_ONSET_TICKS && is_free => Some(State::Listening),
            _ if talker.is_some() => None,
            State::Speaking if self.quiet_seconds > PAUSE_SECONDS => Some(State::Idle),
            State::Listening if self.quiet_seconds > PAUSE_SECONDS => Some(State::Thinking),
            State::Thinking if self.quiet_seconds > thinking_seconds => Some(State::Idle),
            _ => None,
        };
        if let Some(next) = next {
            (self.state, self.quiet_seconds) = (next, 0.0);
        }
        self.state
    }

    /// 0 for the body's own voice, 1 for the other.
    fn talker(&mut self, readings: [&Reading; 2]) -> Option<usize> {
        for (peak, reading) in self.peaks_db.iter_mut().zip(readings) {
            *peak = (*peak - RELEASE_DB_PER_TICK).max(if reading.has_sound {
                reading.input_db
            } else {
                -100.0
            });
        }
        let balance =
            (self.peaks_db[0] - self.peaks_db[1]).clamp(-WIDEST_BALANCE_DB, WIDEST_BALANCE_DB);
        let side = usize::from(balance < self.balances_db[0].midpoint(self.balances_db[1]));
        let reading = readings[side];
        if reading.active
            && reading.input_db >= self.peaks_db[side] - 3.0
            && self.runs[side] >= OTHER_ONSET_TICKS
        {
            self.balances_db[side] += LEARNING_RATE * (balance - self.balances_db[side]);
        }
        reading.active.then_some(side)
    }
}
