//! Timed changes as text: a time, then `id=value` pairs. A take's changes have the same form.

use super::parse_assignment;
use super::preset::Library;
use crate::settings::Action;
use crate::settings::{Param, State};
use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;
use std::path::Path;

pub const VERSION: u32 = 1;
pub const LONGEST_LINE: usize = 4096;
const MAX_BYTES: u64 = 32 << 20;
/// A preset is dozens of changes in a few bytes, so the size of the file does not bound them.
const MAX_CUES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub seconds: f64,
    pub action: Action,
}

impl std::fmt::Display for Cue {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.7} ", self.seconds)?;
        match self.action {
            Action::Set(param, value) => {
                write!(out, "{}={}", param.spec().id, param.spec().exact(value))
            }
            Action::Dent(Vec3 { x, y, z }) => write!(out, "dent={x:.5},{y:.5},{z:.5}"),
            Action::Hold(state) => write!(out, "hold={}", state.id()),
            Action::Lost(seconds) => write!(out, "lost={seconds}"),
        }
    }
}

/// Seconds, or `m:ss`, or `h:mm:ss`, each with any decimals.
pub fn parse_time(text: &str) -> Result<f64> {
    let part = |part: &str| part.parse().ok().filter(|number: &f64| (0.0..1e9).contains(number));
    let seconds =
        text.trim().splitn(3, ':').try_fold(0.0, |sum, text| Some(60.0 * sum + part(text)?));
    seconds.with_context(|| {
        format!("`{text}` is no time: use seconds from 0 up, such as 2.5 or 1:02.5")
    })
}

/// To the nearest second, as `m:ss` or `h:mm:ss`.
pub fn format_time(seconds: f64) -> String {
    if seconds <= -0.5 {
        return format!("-{}", format_time(-seconds));
    }
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Which of a preset's parameters a line with `preset=` sets.
type FromPresets<'a> = &'a dyn Fn(Param) -> bool;

/// The cues of a file, in order of time.
pub fn load(file: &Path, presets: &Library, from_presets: FromPresets) -> Result<Vec<Cue>> {
    let read = || {
        let text = super::files::read_text(file, MAX_BYTES)?;
        let mut cues = Vec::new();
        for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
            cues.extend(parse_line(index + 1, line, presets, from_presets)?);
            ensure!(
                cues.len() <= MAX_CUES,
                "line {}: a timeline holds at most {MAX_CUES} changes",
                index + 1
            );
        }
        cues.sort_by(|first, second| first.seconds.total_cmp(&second.seconds));
        anyhow::Ok(cues)
    };
    read().with_context(|| format!("cannot load {}", file.display()))
}

pub fn parse_line(
    number: usize,
    line: &str,
    presets: &Library,
    from_presets: FromPresets,
) -> Result<Vec<Cue>> {
    parse_words(line, presets, from_presets).map_err(|error| anyhow!("line {number}: {error:#}"))
}

fn parse_words(line: &str, presets: &Library, from_presets: FromPresets) -> Result<Vec<Cue>> {
    ensure!(line.len() <= LONGEST_LINE, "it is longer than {LONGEST_LINE} bytes");
    let line = line.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
    let Some(first) = words.next() else { return Ok(Vec::new()) };
    if first.eq_ignore_ascii_case("version") {
        let version = words.next().unwrap_or_default();
        ensure!(version == VERSION.to_string(), "version {version} needs a newer Orbvox");
        ensure!(words.next().is_none(), "the version needs a line of its own");
        return Ok(Vec::new());
    }
    let seconds = parse_time(first)?;
    let mut words = words.peekable();
    let mut actions = Vec::new();
    while let Some(word) = words.next() {
        // A value runs to the next pair, so that a unit or a preset's name may hold spaces.
        let rest = std::iter::from_fn(|| words.next_if(|word| !word.contains('=')));
        actions.extend(parse_action(
            &rest.fold(word.to_owned(), |pair, word| pair + " " + word),
            presets,
            from_presets,
        )?);
    }
    ensure!(
        !actions.is_empty(),
        "a time needs a change after it, such as `{first} state=thinking`"
    );
    Ok(actions.into_iter().map(|action| Cue { seconds, action }).collect())
}

fn parse_action(pair: &str, presets: &Library, from_presets: FromPresets) -> Result<Vec<Action>> {
    let (id, value) = pair.split_once('=').unwrap_or_default();
    let values = match id.to_lowercase().as_str() {
        "dent" => {
            let parts: Result<Vec<f32>, _> =
                value.split(',').map(|part| part.trim().parse()).collect();
            let Ok(&[x, y, z]) = parts.as_deref() else {
                bail!("a dent needs a direction: dent=0,0,1")
            };
            return Ok(vec![Action::Dent(Vec3::new(x, y, z))]);
        }
        "hold" => {
            return Ok(vec![Action::Hold(State::ALL[Param::State.spec().parse(value)? as usize])]);
        }
        "lost" => return Ok(vec![Action::Lost(parse_time(value)? as f32)]),
        "preset" => presets
            .named(value)?
            .settings
            .look()
            .filter(|&(param, _)| from_presets(param))
            .collect(),
        _ => parse_assignment(pair)?,
    };
    Ok(values.into_iter().map(|(param, value)| Action::Set(param, value)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;

    fn line(text: &str) -> Result<Vec<Cue>> {
        parse_line(7, text, &Library { folder: "/nonexistent".into() }, &|_| true)
    }

    #[test]
    fn written_cues_read_back_exactly() {
        let settings = Settings::arbitrary(&mut fastrand::Rng::with_seed(12));
        let sets = settings.iter().map(|(param, value)| Action::Set(param, value));
        for action in sets.chain([
            Action::Dent(Vec3::new(0.5, -0.25, 0.125)),
            Action::Lost(0.25),
            Action::Hold(State::Thinking),
        ]) {
            let cue = Cue { seconds: 10_799.25, action };
            assert_eq!(line(&cue.to_string()).unwrap(), [cue]);
        }
    }

    #[test]
    fn lines_read_as_people_type_them() {
        let cues =
            line("  1:02.5\tState = Thinking  gain=-6 dB color1=#ff0066 # a comment\r").unwrap();
        assert_eq!((cues.len(), cues[0].seconds), (5, 62.5));
        assert_eq!(cues[1].action, Action::Set(Param::Gain, -6.0));
        assert!(
            line("3 preset=Ember")
                .unwrap()
                .iter()
                .any(|cue| cue.action == Action::Set(Param::Skin, 7.0))
        );
        assert!(line("# nothing").unwrap().is_empty() && line("").unwrap().is_empty());
    }

    #[test]
    fn faults_name_their_line() {
        for (text, fault) in [
            ("soon glow=1", "is no time"),
            ("-1 glow=1", "is no time"),
            ("1", "needs a change"),
            ("1 glow", "ID=VALUE"),
            ("1 dent=1,2", "needs a direction"),
            ("version 2", "newer Orbvox"),
            ("version 1 0 glow=1", "a line of its own"),
        ] {
            let message = line(text).unwrap_err().to_string();
            assert!(message.starts_with("line 7: ") && message.contains(fault), "{message}");
        }
    }
}
