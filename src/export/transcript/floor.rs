//! Who is speaking when, by the captions.

use crate::store::captions::Captions;

pub struct Floor {
    /// In order. The first holds from the start.
    turns: Vec<Turn>,
    current: usize,
}

struct Turn {
    start_seconds: f64,
    speaker: usize,
}

impl Floor {
    /// The floor changes hands in the middle of the gap between two people's cues, since speech
    /// may spill over the edge of either.
    pub fn new(captions: &Captions) -> Self {
        let mut turns = vec![Turn { start_seconds: 0.0, speaker: 0 }];
        let mut last_end = 0.0;
        for cue in &captions.cues {
            if let Some(speaker) = cue.speaker {
                turns.push(Turn { start_seconds: cue.start_seconds.midpoint(last_end), speaker });
            }
            last_end = cue.end_seconds;
        }
        turns.dedup_by_key(|turn| turn.speaker);
        Self { turns, current: 0 }
    }

    /// An index into the captions' speakers. Times must not go back.
    pub fn holder_at(&mut self, seconds: f64) -> usize {
        let later = self.turns[self.current + 1..].iter();
        self.current += later.take_while(|turn| turn.start_seconds <= seconds).count();
        self.turns[self.current].speaker
    }
}
