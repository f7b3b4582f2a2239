//! A sound with all that shapes its picture.

use super::Source;
use crate::settings::Action;
use crate::settings::{Background, Param};
use crate::store::timeline::Cue;
use anyhow::Result;
use std::iter::Peekable;
use std::path::PathBuf;

pub struct Performance {
    pub source: Source,
    /// Voices that take turns with it, and have no body. They replace those in a take.
    pub others: Vec<Source>,
    /// These hold from the start, and over all that a take recorded for them.
    pub values: Vec<(Param, f32)>,
    /// In order of time. These hold over both.
    pub timeline: Vec<Cue>,
}

pub(super) type Cues = Peekable<Box<dyn Iterator<Item = Result<Cue>> + Send>>;

/// What a pass over the cues tells before anything is drawn.
#[derive(Default)]
pub(super) struct Survey {
    pub is_ever_transparent: bool,
    pub lost_seconds: f32,
}

impl Performance {
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.others.iter().chain([&self.source]).flat_map(Source::files).collect()
    }

    /// The take's cues, then the timeline's.
    pub(super) fn cues(&self) -> Result<[Cues; 2]> {
        let pinned: Vec<Param> = self.values.iter().map(|&(param, _)| param).collect();
        let is_free = move |cue: &Result<Cue>| match cue.as_ref().map(|cue| cue.action) {
            Ok(Action::Set(param, _)) => !pinned.contains(&param),
            Ok(Action::Hold(_)) => !pinned.contains(&Param::State),
            _ => true,
        };
        let recorded: Box<dyn Iterator<Item = _> + Send> = match self.source.take() {
            Some(take) => Box::new(take.cues()?.filter(is_free)),
            None => Box::new(std::iter::empty()),
        };
        Ok([recorded, Box::new(self.timeline.clone().into_iter().map(Ok))].map(Iterator::peekable))
    }

    pub fn is_ever_transparent(&self) -> Result<bool> {
        Ok(self.survey()?.is_ever_transparent)
    }

    pub(super) fn survey(&self) -> Result<Survey> {
        let mut survey = Survey::default();
        let initial = self.values.iter().map(|&(param, value)| Ok(Action::Set(param, value)));
        let later = self.cues()?.into_iter().flatten().map(|cue| cue.map(|cue| cue.action));
        for action in initial.chain(later) {
            match action? {
                Action::Set(Param::Background, index) => {
                    survey.is_ever_transparent |=
                        Background::ALL[index as usize] == Background::Transparent;
                }
                Action::Lost(seconds) => survey.lost_seconds += seconds,
                _ => {}
            }
        }
        Ok(survey)
    }
}
