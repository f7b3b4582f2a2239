//! Follows a conversation: whose turn it is, and so who speaks, listens and thinks.
//!
//! Each microphone may also hear the other people, and auto level would raise that to full speech.
//! So the turn goes by the balance between the inputs' own levels, pair by pair.

use super::bleed::Isolation;
use crate::hearing::{Reading, TICK_SECONDS};
use crate::settings::{Hears, Param, Settings, State};

/// Slower than a room's echo dies away, so that the tail of a word keeps the word's balance.
const RELEASE_DB_PER_TICK: f32 = 0.4;
const SILENCE_DB: f32 = -100.0;
const WIDEST_BALANCE_DB: f32 = 40.0;
/// How much louder a voice is in its own microphone than in another, until that has been learnt.
const FIRST_LEAD_DB: f32 = 10.0;
const LEARNING_RATE: f32 = 0.05;

/// A turn starts after this many ticks of speech. One's own is quick, since lips are watched.
const OWN_ONSET_TICKS: u32 = 3;
const OTHER_ONSET_TICKS: u32 = 12;
/// A turn lasts through a pause of this length. Readers and orators pause for over a second.
const PAUSE_SECONDS: f32 = 1.5;
/// With `hears=anything`, as version 1 projects and takes have it.
const SOUND_PAUSE_SECONDS: f32 = 0.8;
/// Another takes the turn only once its holder has been quiet this long.
const YIELD_SECONDS: f32 = 0.3;
/// How long a room may go on sounding after a voice.
const ECHO_TICKS: u32 = 30;

#[derive(Default)]
pub struct Turns {
    voices: Vec<Voice>,
    /// Who is talking in this tick.
    talker: Option<usize>,
    /// For how many ticks in a row.
    talking_ticks: u32,
    /// Who last talked for long enough to have the turn.
    pub latest_talker: usize,
}

struct Voice {
    is_active: bool,
    ticks_since_active: u32,
    /// For how many ticks in a row others have talked. Two of them may swap places all the time, as
    /// when they talk at once, or when a sidechain carries a linked instance's voice.
    others_ticks: u32,
    /// From each of the others' inputs.
    isolations: Vec<Isolation>,
    peak_db: f32,
    /// While this voice talks: how much louder its input usually is than each of the others. The
    /// microphones' gains need not match.
    usual_leads_db: Vec<f32>,
    state: State,
    /// Since whoever has the turn last spoke.
    quiet_seconds: f32,
}

impl Turns {
    /// One reading for each voice. Voices may join at the end of the list.
    pub fn hear(&mut self, readings: &[Reading]) {
        self.voices.resize_with(readings.len(), || Voice {
            is_active: false,
            ticks_since_active: u32::MAX,
            others_ticks: 0,
            isolations: Vec::new(),
            peak_db: SILENCE_DB,
            usual_leads_db: Vec::new(),
            state: State::Idle,
            quiet_seconds: 0.0,
        });
        for (voice, reading) in self.voices.iter_mut().zip(readings) {
            let level_db = if reading.has_sound { reading.input_db } else { SILENCE_DB };
            voice.peak_db = (voice.peak_db - RELEASE_DB_PER_TICK).max(level_db);
            voice.usual_leads_db.resize(readings.len(), FIRST_LEAD_DB);
            voice.isolations.resize(readings.len(), Isolation::default());
            voice.is_active = reading.active;
            voice.ticks_since_active =
                if reading.active { 0 } else { voice.ticks_since_active.saturating_add(1) };
        }
        let nearest = (0..readings.len())
            .reduce(|best, next| if self.is_nearer(best, next) { best } else { next });
        let talker = nearest.filter(|&voice| readings[voice].active);
        self.talking_ticks = if talker == self.talker { self.talking_ticks } else { 0 };
        if let Some(talker) = talker
            && readings[talker].input_db >= self.voices[talker].peak_db - 3.0
            && self.talking_ticks >= OTHER_ONSET_TICKS
        {
            self.learn_leads(talker);
        }
        (self.talker, self.talking_ticks) = (talker, self.talking_ticks.saturating_add(1));
        if let Some(talker) = talker.filter(|_| self.talking_ticks >= OWN_ONSET_TICKS) {
            self.latest_talker = talker;
        }
    }

    fn lead_db(&self, voice: usize, over: usize) -> f32 {
        let lead_db = self.voices[voice].peak_db - self.voices[over].peak_db;
        lead_db.clamp(-WIDEST_BALANCE_DB, WIDEST_BALANCE_DB)
    }

    /// Whether the balance is more like that of the first's speech than of the second's.
    fn is_nearer(&self, first: usize, second: usize) -> bool {
        let [own, other] = [(first, second), (second, first)]
            .map(|(voice, over)| self.voices[voice].usual_leads_db[over]);
        self.lead_db(first, second) >= own.midpoint(-other)
    }

    fn learn_leads(&mut self, talker: usize) {
        for other in 0..self.voices.len() {
            let lead_db = self.lead_db(talker, other);
            self.voices[talker].isolations[other].learn(lead_db);
            let usual_db = &mut self.voices[talker].usual_leads_db[other];
            *usual_db += LEARNING_RATE * (lead_db - *usual_db);
        }
    }

    /// Whether this input holds no more than another voice's bleed. Two who talk at once both count.
    pub fn is_bleed(&self, input: usize) -> bool {
        self.voices.iter().enumerate().any(|(source, voice)| {
            let isolation = &voice.isolations[input];
            // Bleed may pass for a voice a moment before its source does.
            let may_be_talking = voice.ticks_since_active < ECHO_TICKS || isolation.is_known();
            source != input
                && may_be_talking
                && self.is_nearer(source, input)
                && isolation.explains(self.lead_db(source, input))
        })
    }

    /// Call it once after each `hear`, for each voice that has a body.
    pub fn step(&mut self, index: usize, settings: &Settings) -> State {
        let pause_seconds = match settings.hears() {
            Hears::Voice => PAUSE_SECONDS,
            Hears::Anything => SOUND_PAUSE_SECONDS,
        };
        let is_alone = self.voices.len() == 1;
        let voice = &mut self.voices[index];
        if is_alone {
            return if voice.is_active { State::Speaking } else { State::Idle };
        }
        voice.quiet_seconds += TICK_SECONDS as f32;
        let is_free = voice.state != State::Speaking || voice.quiet_seconds > YIELD_SECONDS;
        let is_talker = self.talker.map(|talker| talker == index);
        voice.others_ticks =
            if is_talker == Some(false) { voice.others_ticks.saturating_add(1) } else { 0 };
        let next = match (voice.state, is_talker) {
            (State::Speaking, Some(true)) | (State::Listening, Some(false)) => Some(voice.state),
            (_, Some(true)) if self.talking_ticks >= OWN_ONSET_TICKS => Some(State::Speaking),
            (_, Some(false)) if voice.others_ticks >= OTHER_ONSET_TICKS && is_free => {
                Some(State::Listening)
            }
            (State::Speaking, None) if voice.quiet_seconds > pause_seconds => Some(State::Idle),
            (State::Listening, None) if voice.quiet_seconds > pause_seconds => {
                Some(State::Thinking)
            }
            (State::Thinking, None) if voice.quiet_seconds > settings[Param::ThinkingTime] => {
                Some(State::Idle)
            }
            _ => None,
        };
        if let Some(next) = next {
            (voice.state, voice.quiet_seconds) = (next, 0.0);
        }
        voice.state
    }
}
