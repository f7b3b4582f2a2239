//! The text files that hold parameter values: TOML, with a version and `id = value` lines.

use super::parse_pair;
use crate::settings::{Kind, Param};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::collections::BTreeMap;
use toml::{Spanned, Value};

pub const MAX_BYTES: u64 = 64 * 1024;
pub const VERSION: i64 = 1;

/// The lines of a file, in order, with ids in lower case.
pub struct Document {
    entries: Vec<Entry>,
}

struct Entry {
    line: usize,
    id: String,
    value: String,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;
        let table: BTreeMap<String, Spanned<Value>> = toml::from_str(text).map_err(|error| {
            anyhow!("line {}: {}", line_at(error.span().map_or(0, |s| s.start)), error.message())
        })?;
        let mut entries: Vec<_> = table
            .into_iter()
            .map(|(id, value)| Entry {
                line: line_at(value.span().start),
                id: id.to_lowercase(),
                value: match value.into_inner() {
                    Value::String(text) => text,
                    other => other.to_string(),
                },
            })
            .collect();
        entries.sort_by_key(|entry| entry.line);
        let mut document = Self { entries };
        match document.take::<i64>("version")? {
            Some(VERSION) => Ok(document),
            Some(other) if other > VERSION => bail!("version {other} needs a newer Orbvox"),
            _ => bail!("line 1: the line `version = {VERSION}` is missing"),
        }
    }

    /// Removes and reads an entry that is not a parameter.
    pub fn take<T: std::str::FromStr>(&mut self, id: &str) -> Result<Option<T>> {
        let Some(index) = self.entries.iter().position(|entry| entry.id == id) else {
            return Ok(None);
        };
        let Entry { line, value, .. } = self.entries.remove(index);
        let parsed = value.parse().ok();
        parsed.map(Some).with_context(|| format!("line {line}: `{value}` is no value for {id}"))
    }

    /// Reads all remaining entries as parameters.
    pub fn values(&self) -> Result<Vec<(Param, f32)>> {
        self.values_of(|_| true)
    }

    pub fn values_of(&self, is_allowed: impl Fn(Param) -> bool) -> Result<Vec<(Param, f32)>> {
        let mut values = Vec::new();
        for Entry { line, id, value } in &self.entries {
            let pairs = parse_pair(id, value).map_err(|error| anyhow!("line {line}: {error}"))?;
            ensure!(is_allowed(pairs[0].0), "line {line}: this kind of file cannot set {id}");
            values.extend(pairs);
        }
        Ok(values)
    }
}

/// The text of a file with these extra entries and these values, which read back exactly.
pub fn compose(extra: &[(&str, Value)], values: impl Iterator<Item = (Param, f32)>) -> String {
    let mut text = format!("version = {VERSION}\n");
    for (id, value) in extra {
        text += &format!("{id} = {value}\n");
    }
    for (param, value) in values {
        let spec = param.spec();
        let quote = if matches!(spec.kind, Kind::Choice(_)) { "\"" } else { "" };
        text += &format!("{} = {quote}{}{quote}\n", spec.id, spec.exact(value));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;

    fn read(text: &str) -> Result<Settings> {
        Ok(Settings::default().with(Document::parse(text)?.values()?))
    }

    #[test]
    fn any_settings_read_back_exactly() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..50 {
            let settings = Settings::arbitrary(&mut rng);
            assert_eq!(read(&compose(&[], settings.iter())).unwrap(), settings);
        }
    }

    #[test]
    fn a_fault_is_reported_with_its_line() {
        for (text, fault) in [
            ("version = 1\n\nglow = 9", "line 3: `9` is no value for glow: use 0 to 2"),
            ("version = 1\nskin = \"jade\nglow = 1", "line 2: "),
            ("version = 1\nglw = 1", "line 2: `glw` is no parameter"),
            ("glow = 1", "`version = 1` is missing"),
            ("version = 2", "needs a newer Orbvox"),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(fault), "{message}");
        }
    }
}
