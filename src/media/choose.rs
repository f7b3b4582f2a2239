//! Finds the voice among a file's tracks and channels.

use super::reader::Mix;
use super::survey::Survey;
use super::{Cancel, Recording, Selection, Track};
use anyhow::{Context, Result, ensure};

const MAX_CHANNELS: usize = 64;
/// A track this far under another holds only what leaked into it.
const LEAK_DB: f32 = 20.0;

/// What the user asked for, counted from 0. `None` leaves the choice to us.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pick {
    pub track: Option<usize>,
    pub channel: Option<usize>,
}

pub struct Choice {
    pub selection: Selection,
    /// What was taken, where the user might have expected something else.
    pub notes: Vec<String>,
}

/// It decodes only when there is a choice to make, so never for one mono or stereo track.
pub fn choose(recording: Recording, pick: Pick, cancel: &Cancel) -> Result<Choice> {
    let name = recording.name.clone();
    let candidates = candidates(&recording, pick).with_context(|| format!("cannot read {name}"))?;
    let (index, survey) = match candidates[..] {
        [only] => (only, None),
        _ => best_track(&recording, &candidates, pick.channel, cancel)?,
    };
    let (track, mut notes) = (&recording.tracks[index], Vec::new());
    if pick.track.is_none() && index != default_track(&recording) {
        let why = match candidates[0] == default_track(&recording) {
            true => "The default track has next to no sound",
            false => "The default track cannot be used",
        };
        notes.push(format!("Took {} of {name}. {why}.", track.label.replacen('T', "t", 1)));
    }
    let as_stereo = track.is_read_as_stereo();
    let mix = match pick.channel {
        Some(channel) => Mix::of_channels(as_stereo, [channel; 2]),
        None if track.channels == 1 && !as_stereo => Mix::of_channels(false, [0, 0]),
        None if track.channels <= 2 => Mix::of_channels(as_stereo, [0, 1]),
        None => {
            let survey = survey.map_or_else(|| Survey::of(&recording, index, None, cancel), Ok)?;
            let mix = survey.mix(track);
            notes.extend(channels_note(&mix, track, &name));
            mix
        }
    };
    Ok(Choice { selection: Selection { recording, track: index, mix }, notes })
}

fn default_track(recording: &Recording) -> usize {
    recording.tracks.iter().position(|track| track.is_default).unwrap_or(0)
}

/// The tracks that fit the pick, with the default first.
fn candidates(recording: &Recording, pick: Pick) -> Result<Vec<usize>> {
    let check = |index: usize| {
        let (count, number) = (recording.tracks.len(), index + 1);
        let track = recording.tracks.get(index);
        let Track { channels, .. } =
            *track.with_context(|| format!("it has no track {number}, only {count}"))?;
        ensure!(channels > 0, "it holds no sound in track {number}");
        ensure!(channels <= MAX_CHANNELS, "it has {channels} channels; the most is {MAX_CHANNELS}");
        let wanted = pick.channel.unwrap_or(0) + 1;
        ensure!(wanted <= channels, "track {number} has no channel {wanted}, only {channels}");
        Ok(index)
    };
    let first = pick.track.unwrap_or(default_track(recording));
    let rest = (0..recording.tracks.len()).filter(|&index| pick.track.is_none() && index != first);
    let fitting: Vec<_> = [first].into_iter().chain(rest).flat_map(check).collect();
    if fitting.is_empty() { check(first).map(|_| fitting) } else { Ok(fitting) }
}

fn best_track(
    recording: &Recording,
    candidates: &[usize],
    channel: Option<usize>,
    cancel: &Cancel,
) -> Result<(usize, Option<Survey>)> {
    let mut surveys = Vec::new();
    for &index in candidates {
        let survey = Survey::of(recording, index, channel, cancel);
        cancel.check()?;
        // One track that cannot be decoded must not hide the others.
        let Ok(survey) = survey else { continue };
        if index == candidates[0] && survey.loudest().surely_has_sound() {
            return Ok((index, Some(survey)));
        }
        surveys.push((index, survey));
    }
    surveys.retain(|(_, survey)| survey.loudest().has_sound());
    let has_speech = surveys.iter().any(|(_, survey)| survey.loudest().is_lively());
    surveys.retain(|(_, survey)| survey.loudest().is_lively() == has_speech);
    let levels_db = surveys.iter().map(|(_, survey)| survey.loudest().loud_db());
    let least_db = levels_db.fold(f32::MIN, f32::max) - LEAK_DB;
    let best = surveys.into_iter().find(|(_, survey)| survey.loudest().loud_db() >= least_db);
    Ok(best.map_or((candidates[0], None), |(index, survey)| (index, Some(survey))))
}

fn channels_note(mix: &Mix, track: &Track, name: &str) -> Option<String> {
    let mut channels: Vec<_> = mix.sides.iter().flatten().map(|part| part.channel + 1).collect();
    channels.sort_unstable();
    channels.dedup();
    let noun = if channels.len() == 1 { "channel" } else { "channels" };
    let list = Vec::from_iter(channels.iter().map(usize::to_string)).join(", ");
    (!mix.as_stereo).then(|| format!("Took {noun} {list} of the {} in {name}.", track.channels))
}
