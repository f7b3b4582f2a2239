//! How much weaker a voice is in another person's microphone than in its own.

/// Words differ by about this much in how well they cross a room.
const MARGIN_DB: f32 = 6.0;
/// The first ticks of speech are averaged.
const SETTLING_TICKS: u32 = 30;
/// After that it rises quickly and falls slowly, since two who talk at once only lower the lead.
const RISING_RATE: f32 = 0.03;
const FALLING_RATE: f32 = 0.002;

#[derive(Clone)]
pub struct Isolation {
    db: f32,
    ticks: u32,
}

impl Default for Isolation {
    fn default() -> Self {
        // Until something is learnt any lead may be bleed, since the gains need not match.
        Self { db: MARGIN_DB, ticks: 0 }
    }
}

impl Isolation {
    /// `lead_db` is how much louder the talker's input is than the other's.
    pub fn learn(&mut self, lead_db: f32) {
        self.ticks = self.ticks.saturating_add(1);
        let rate = match self.is_known() {
            false => 1.0 / self.ticks as f32,
            true if lead_db > self.db => RISING_RATE,
            true => FALLING_RATE,
        };
        self.db += rate * (lead_db - self.db);
    }

    pub fn is_known(&self) -> bool {
        self.ticks > SETTLING_TICKS
    }

    /// Whether bleed alone would give this lead.
    pub fn explains(&self, lead_db: f32) -> bool {
        lead_db > self.db - MARGIN_DB
    }
}
