//! Sounds, with all that shapes their picture.

use super::Source;
use crate::settings::{Action, Background, Param};
use crate::show::Dressing;
use crate::store::captions::Captions;
use crate::store::timeline::Cue;
use anyhow::Result;
use std::iter::Peekable;
use std::path::PathBuf;
use std::sync::Arc;

/// An episode with its files opened. A clone is cheap.
#[derive(Clone)]
pub struct Performance {
    /// One for each speaker. There is at least one.
    pub parts: Vec<Part>,
    /// All parts have the same sound, and the captions say whose it is at each moment.
    pub is_one_mixed_recording: bool,
    /// Voices that take turns with the speakers, and have no body. They replace those in a take.
    pub others: Vec<Source>,
    /// A finished mix, in place of the sum of the parts.
    pub sound: Option<Source>,
    pub dressing: Dressing,
    pub captions: Option<Arc<Captions>>,
    /// The user's files that it was made from, none of which a render may replace.
    pub files: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Part {
    pub source: Source,
    pub start_seconds: f64,
    /// These hold from the start, and over all that a take recorded for them.
    pub values: Vec<(Param, f32)>,
    /// In order of time. These hold over both.
    pub timeline: Arc<[Cue]>,
}

pub(super) type Cues = Peekable<Box<dyn Iterator<Item = Result<Cue>> + Send>>;

/// What a pass over the cues tells before anything is drawn.
#[derive(Default)]
pub(super) struct Survey {
    pub is_ever_transparent: bool,
    pub lost_seconds: f32,
}

impl Part {
    /// The take's cues, then the timeline's, in the episode's time.
    pub(super) fn cues(&self) -> Result<[Cues; 2]> {
        let pinned: Vec<Param> = self.values.iter().map(|&(param, _)| param).collect();
        let is_free = move |cue: &Result<Cue>| match cue.as_ref().map(|cue| cue.action) {
            Ok(Action::Set(param, _)) => !pinned.contains(&param),
            Ok(Action::Hold(_)) => !pinned.contains(&Param::State),
            _ => true,
        };
        // A take's opening values also hold before it starts.
        let start = self.start_seconds;
        let placed = move |cue: Cue| Cue {
            seconds: if cue.seconds > 0.0 { cue.seconds + start } else { 0.0 },
            ..cue
        };
        let recorded: Box<dyn Iterator<Item = _> + Send> = match self.source.take() {
            Some(take) => Box::new(take.cues()?.filter(is_free).map(move |cue| cue.map(placed))),
            None => Box::new(std::iter::empty()),
        };
        let timeline = self.timeline.clone();
        let timeline = (0..timeline.len()).map(move |index| Ok(timeline[index]));
        Ok([recorded, Box::new(timeline)].map(Iterator::peekable))
    }
}

impl Performance {
    pub fn is_ever_transparent(&self) -> Result<bool> {
        Ok(self.survey()?.is_ever_transparent)
    }

    pub(super) fn survey(&self) -> Result<Survey> {
        let mut survey = Survey::default();
        for (index, part) in self.parts.iter().enumerate() {
            let initial = part.values.iter().map(|&(param, value)| Ok(Action::Set(param, value)));
            let later = part.cues()?.into_iter().flatten().map(|cue| cue.map(|cue| cue.action));
            for action in initial.chain(later) {
                match action? {
                    // The first speaker's background is the show's.
                    Action::Set(Param::Background, choice) if index == 0 => {
                        survey.is_ever_transparent |=
                            Background::ALL[choice as usize] == Background::Transparent;
                    }
                    Action::Lost(seconds) => survey.lost_seconds += seconds,
                    _ => {}
                }
            }
        }
        Ok(survey)
    }
}
