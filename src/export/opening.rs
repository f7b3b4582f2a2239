//! Opens an episode's files, and fills in what it leaves unsaid: names, looks and starts.

use super::{Part, Performance, Source};
use crate::media::{Cancel, Pick};
use crate::settings::{Action, LONGEST_NAME, MAX_SPEAKERS, Param, Settings, check_name_length};
use crate::show::{Dressing, cast};
use crate::store::art;
use crate::store::captions::Captions;
use crate::store::episode::{Episode, Role};
use crate::store::preset::Library;
use crate::store::timeline::{self, Cue};
use anyhow::{Result, ensure};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// In letters.
pub const LONGEST_TITLE: usize = 300;

impl Performance {
    /// Every bad or missing file is found here or when the replay starts, before any drawing.
    pub fn open(episode: &Episode, presets: &Library, cancel: &Cancel) -> Result<Self> {
        let captions = episode.captions.as_deref().map(Captions::load).transpose()?.map(Arc::new);
        let named = captions.as_ref().map_or(&[][..], |captions| &captions.speakers);
        let is_one_mixed_recording = named.len() > 1 && have_one_sound(&episode.speakers);
        let mut roles = episode.speakers.clone();
        if is_one_mixed_recording {
            ensure!(
                named.len() <= MAX_SPEAKERS,
                "the captions name {} speakers, and a show holds at most {MAX_SPEAKERS}",
                named.len()
            );
            let unnamed = Role { name: None, preset: None, values: Vec::new(), ..roles[0].clone() };
            roles.resize(roles.len().max(named.len()), unnamed);
            for (role, name) in roles.iter_mut().zip(named) {
                role.name.get_or_insert_with(|| name.clone());
            }
        }
        ensure!(
            (1..=MAX_SPEAKERS).contains(&roles.len()),
            "a show holds 1 to {MAX_SPEAKERS} speakers"
        );

        let mut dressing = open_dressing(episode)?;
        let mut sources = Sources { opened: HashMap::new(), cancel };
        let mut parts = Vec::new();
        for (index, role) in roles.iter().enumerate() {
            let source = sources.of(role)?;
            let is_alone = roles.len() == 1;
            dressing.names.push(name(role, &source, is_alone)?);
            let cast =
                (!is_alone || episode.theme.is_some()).then(|| cast::look(index, episode.theme));
            parts.push(open_part(source, role, episode, &cast.unwrap_or_default(), presets)?);
        }
        line_up(&mut parts, &roles);
        let sound = episode.sound.as_ref().map(|path| sources.at(path)).transpose()?;
        let files = sources
            .opened
            .values()
            .flat_map(Source::files)
            .chain(episode.files().cloned())
            .collect();
        Ok(Self {
            parts,
            is_one_mixed_recording,
            others: Vec::new(),
            sound,
            dressing,
            captions,
            files,
        })
    }

    pub fn add_other(&mut self, source: Source) {
        self.files.extend(source.files());
        self.others.push(source);
    }
}

fn have_one_sound(roles: &[Role]) -> bool {
    let sound = |role: &Role| (role.source.clone(), role.track, role.channel);
    !roles.is_empty() && roles.iter().all(|role| sound(role) == sound(&roles[0]))
}

/// Opens each path once, since a pipe can be read only once.
struct Sources<'a> {
    opened: HashMap<PathBuf, Source>,
    cancel: &'a Cancel,
}

impl Sources<'_> {
    fn at(&mut self, path: &PathBuf) -> Result<Source> {
        if !self.opened.contains_key(path) {
            self.opened.insert(path.clone(), Source::open_until(path, self.cancel)?);
        }
        Ok(self.opened[path].clone())
    }

    fn of(&mut self, role: &Role) -> Result<Source> {
        let [track, channel] = [role.track, role.channel].map(|number| Some(number?.get() - 1));
        let source = role.source.as_ref().map_or(Ok(Source::Demo), |path| self.at(path))?;
        Ok(source.picking(Pick { track, channel }))
    }
}

fn open_dressing(episode: &Episode) -> Result<Dressing> {
    let image = |file: &Option<PathBuf>| {
        file.as_deref().map(|file| art::load_image(file).map(Arc::new)).transpose()
    };
    let title = episode.title.clone().filter(|title| !title.trim().is_empty());
    let is_short = title.as_ref().is_none_or(|title| title.chars().count() <= LONGEST_TITLE);
    ensure!(is_short, "a title has at most {LONGEST_TITLE} letters");
    Ok(Dressing {
        names: Vec::new(),
        title,
        art: image(&episode.art)?,
        background_image: image(&episode.background_image)?,
        font: episode.font.as_deref().map(art::load_font).transpose()?.map(Arc::from),
        theme: episode.theme,
        has_captions: episode.captions.is_some(),
    })
}

/// Among several speakers, a take goes by its track and a whole file by its own name.
fn name(role: &Role, source: &Source, is_alone: bool) -> Result<String> {
    if let Some(name) = &role.name {
        check_name_length(name)?;
        return Ok(name.clone());
    }
    let found = match source {
        _ if is_alone => String::new(),
        Source::Take(take) => take.track.clone(),
        Source::File(file) => file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        _ => String::new(),
    };
    Ok(found.chars().take(LONGEST_NAME).collect())
}

fn open_part(
    source: Source,
    role: &Role,
    episode: &Episode,
    cast: &[(Param, f32)],
    presets: &Library,
) -> Result<Part> {
    let preset = role.preset.as_ref().map(|name| presets.find(name)).transpose()?;
    let mut chosen = [&episode.values[..], &role.values].concat();
    let (background, look): (Vec<_>, Vec<_>) =
        cast.iter().partition(|(param, _)| param.is_part_of_background());
    if episode.theme.is_some() {
        chosen.splice(0..0, background.iter().copied());
    }
    let sets_background = chosen.iter().any(|(param, _)| param.is_part_of_background());
    let values =
        Vec::from_iter(preset.iter().flat_map(|preset| preset.settings.look()).chain(chosen));

    // The cast look only opens the episode, so that a take's automation still counts.
    let opening = opening_settings(&source)?.with(values.iter().copied());
    let is_free = |&(param, _): &(Param, f32)| {
        is_default(&opening, param) && values.iter().all(|value| value.0 != param)
    };
    let is_unstyled = preset.is_none() && is_unstyled(&opening);
    let has_plain_background = Param::BACKGROUND.iter().all(|&param| is_default(&opening, param));
    let look = look.into_iter().filter(|_| is_unstyled);
    let cast = look.chain(background.into_iter().filter(|_| has_plain_background)).filter(is_free);
    let mut cues = Vec::from_iter(
        cast.map(|(param, value)| Cue { seconds: 0.0, action: Action::Set(param, value) }),
    );
    if let Some(file) = &role.timeline {
        let from_presets = |param: Param| !(sets_background && param.is_part_of_background());
        cues.extend(timeline::load(file, presets, &from_presets)?);
    }
    Ok(Part { source, start_seconds: 0.0, values, timeline: cues.into() })
}

fn opening_settings(source: &Source) -> Result<Settings> {
    let mut settings = Settings::default();
    for cue in source.take().map(|take| take.cues()).transpose()?.into_iter().flatten() {
        match cue? {
            Cue { seconds, .. } if seconds > 0.0 => break,
            Cue { action: Action::Set(param, value), .. } => settings.set(param, value),
            _ => {}
        }
    }
    Ok(settings)
}

/// A trip through a host's lane rounds each value a little.
fn is_default(settings: &Settings, param: Param) -> bool {
    (settings[param] - param.spec().default).abs() < 1e-3
}

/// Nobody has given this speaker colours of their own.
fn is_unstyled(settings: &Settings) -> bool {
    Param::COLORS[..3].iter().flat_map(|color| color.hsv).all(|param| is_default(settings, param))
}

/// The episode starts with the earliest take.
fn line_up(parts: &mut [Part], roles: &[Role]) {
    let on_timeline = |part: &Part| part.source.take().map(|take| take.start_seconds);
    let earliest = parts.iter().filter_map(on_timeline).fold(f64::INFINITY, f64::min);
    for (part, role) in parts.iter_mut().zip(roles) {
        part.start_seconds =
            role.start.or(on_timeline(part).map(|start| start - earliest)).unwrap_or(0.0);
    }
}
