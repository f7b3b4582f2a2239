//! Who could be in the video, and the episode that the user's choices make of them.

use super::video_choices::VideoChoices;
use crate::media::Pick;
use crate::settings::Param;
use crate::store::episode::{Episode, Role};
use crate::store::preset::Library;
use crate::takes::{SHOW_FILE, Take};
use std::num::NonZeroUsize;
use std::path::Path;

/// Begins the key of each speaker of a show file.
pub const IN_SHOW_FILE: &str = "show:";

type Values = Vec<(Param, f32)>;

#[derive(Clone)]
pub struct Candidate {
    /// Names this speaker among the choices.
    pub key: String,
    /// The track's or the file's name.
    pub label: String,
    /// For the field that renames them. It may be empty.
    pub name: String,
    pub is_in: bool,
    role: Role,
    /// The name that they go by among several, unless they are given one.
    track: String,
}

#[derive(Clone)]
pub struct Lineup {
    /// Tells this pass or file from any other.
    pub subject: String,
    pub candidates: Vec<Candidate>,
    /// A show file's values for all its speakers.
    values: Values,
}

impl Candidate {
    fn new(key: String, role: Role) -> Self {
        let label = role.source.as_deref().map(stem).unwrap_or_default();
        let name = role.name.clone().unwrap_or_default();
        Self { key, label, name, is_in: true, role, track: String::new() }
    }
}

impl Lineup {
    pub(super) fn of_file(file: &Path, Pick { track, channel }: Pick, values: Values) -> Self {
        let [track, channel] = [track, channel].map(|index| NonZeroUsize::new(index? + 1));
        let role = Role { track, channel, values, ..role_of(file) };
        let candidates = vec![Candidate::new(format!("file:{}", stem(file)), role)];
        Self { subject: subject_of(file), candidates, values: Vec::new() }
    }

    /// `restyled` is a take's id, and the look that it gets in place of its own.
    pub(super) fn of_pass(takes: &[Take], restyled: Option<(&str, Values)>) -> Self {
        let candidate = |take: &Take| {
            let look = restyled.as_ref().filter(|(id, _)| *id == take.id);
            let values = look.map(|(_, look)| look.clone()).unwrap_or_default();
            let role = Role { values, ..role_of(&take.folder) };
            let mut candidate = Candidate::new(format!("take:{}", take.id), role);
            candidate.track.clone_from(&take.track);
            // By its track, a speaker is known again after the next bounce.
            let is_unique = takes.iter().filter(|other| other.track == take.track).count() == 1;
            if is_unique && !take.track.is_empty() {
                (candidate.key, candidate.label) =
                    (format!("track:{}", take.track), take.track.clone());
            }
            candidate
        };
        let subject = takes.iter().map(|take| take.id.clone()).min().unwrap_or_default();
        Self { subject, candidates: takes.iter().map(candidate).collect(), values: Vec::new() }
    }

    pub(super) fn of_show(file: &Path, episode: &Episode) -> Self {
        let candidate = |(index, role): (usize, Role)| {
            let take = role.source.as_deref().and_then(|source| Take::open(source).ok());
            let candidate = Candidate::new(format!("{IN_SHOW_FILE}{index}"), role);
            let track = take.map_or(candidate.label.clone(), |take| take.track);
            Candidate { track, ..candidate }
        };
        let candidates = episode.speakers.iter().cloned().enumerate().map(candidate).collect();
        Self { subject: subject_of(file), candidates, values: episode.values.clone() }
    }

    /// A take of the standalone that had guests keeps a show file, whose first speaker is its own.
    pub(super) fn of_take_with_guests(take: &Take) -> Option<Self> {
        let file = take.folder.join(SHOW_FILE);
        let mut lineup = Self::of_show(&file, &Episode::load(&file, &Library::of_user()).ok()?);
        for (index, candidate) in lineup.candidates.iter_mut().enumerate() {
            candidate.key = format!("take:{}:{index}", take.id);
        }
        Some(Self { subject: take.id.clone(), ..lineup })
    }

    pub(super) fn restyle_lead(mut self, look: Option<Values>) -> Self {
        self.candidates[0].role.values.extend(look.unwrap_or_default());
        self
    }

    pub(super) fn with(mut self, choices: &VideoChoices) -> Self {
        let is_in = |candidate: &Candidate| !choices.show.speaker(&candidate.key).is_left_out;
        let count = self.candidates.iter().filter(|candidate| is_in(candidate)).count();
        // A lone speaker has no name until they are given one.
        let goes_by_track = count != 1 && self.candidates.len() > 1;
        for candidate in &mut self.candidates {
            // Those who were left out of an earlier pass may be all that this one has.
            candidate.is_in = count == 0 || is_in(candidate);
            if let Some(name) = choices.show.speaker(&candidate.key).name {
                candidate.role.name = Some(name.clone()).filter(|name| !name.is_empty());
                candidate.name = name;
            } else if goes_by_track && candidate.name.is_empty() {
                candidate.name.clone_from(&candidate.track);
            }
        }
        self
    }

    pub fn chosen(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| candidate.is_in)
    }

    pub(super) fn episode(&self, choices: &VideoChoices) -> Episode {
        let mut episode = Episode {
            speakers: self.chosen().map(|candidate| candidate.role.clone()).collect(),
            values: self.values.clone(),
            size: Some(choices.size()),
            ..Episode::default()
        };
        choices.show.dress(&mut episode, &self.subject);
        episode
    }
}

fn role_of(source: &Path) -> Role {
    Role { source: Some(source.to_owned()), ..Role::default() }
}

fn subject_of(file: &Path) -> String {
    file.to_string_lossy().into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
