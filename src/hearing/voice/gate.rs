//! Opens at once for a voice, and stays open through the gaps in a phrase.

/// How likely a voice must be to open the gate, and then to keep it open.
const OPENS_AT: f32 = 0.6;
const STAYS_AT: f32 = 0.4;
/// A tick that is surely a voice earns this many ticks of hold, so a brief mistake stays brief.
const SURE: f32 = 0.85;
const HOLD_PER_TICK: u32 = 2;
const LONGEST_HOLD_TICKS: u32 = 24;
/// Mains buzz lies under this. A voice only creaks there, which the hold covers.
pub const LOWEST_VOICE_HZ: f32 = 65.0;
const CLOSING_TICKS: f32 = 5.0;

#[derive(Default)]
pub struct Gate {
    hold_ticks: u32,
    /// From 0, which is shut, to 1.
    pub openness: f32,
    /// Whether a voice sounds in this very tick.
    pub has_voice: bool,
}

impl Gate {
    pub fn tick(&mut self, voice: f32, pitch_hz: f32) {
        let has_pitch = pitch_hz >= LOWEST_VOICE_HZ;
        let voice = if pitch_hz > 0.0 && !has_pitch { 0.0 } else { voice };
        // A fan is too like a whisper for a mere guess to count.
        let opens_at = if has_pitch { OPENS_AT } else { SURE };
        self.has_voice = voice >= if self.openness == 1.0 { STAYS_AT } else { opens_at };
        if voice >= SURE {
            self.hold_ticks = (self.hold_ticks + HOLD_PER_TICK).min(LONGEST_HOLD_TICKS);
        }
        if self.has_voice {
            self.openness = 1.0;
        } else if self.hold_ticks > 0 {
            self.hold_ticks -= 1;
        } else {
            self.openness = (self.openness - 1.0 / CLOSING_TICKS).max(0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_open_after(voiced_ticks: usize) -> usize {
        let mut gate = Gate::default();
        for _ in 0..voiced_ticks {
            gate.tick(1.0, 120.0);
            assert_eq!(gate.openness, 1.0);
        }
        let is_open = |_: &usize| {
            gate.tick(0.0, 0.0);
            gate.openness == 1.0
        };
        (0..100).take_while(is_open).count()
    }

    #[test]
    fn a_phrase_is_held_for_longer_than_a_blip() {
        assert_eq!([1, 600].map(ticks_open_after), [2, 24]);
    }
}
