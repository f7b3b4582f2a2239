//! The text files that hold parameter values: TOML, with a version and `id = value` lines.

use super::parse_pair;
use crate::settings::{Kind, Param};
use anyhow::{Context, Result, anyhow, bail, ensure};
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

pub const MAX_BYTES: u64 = 64 * 1024;
pub const VERSION: i64 = 1;

/// The lines of a file, in order, with ids in lower case.
pub struct Document {
    /// Where it starts.
    pub line: usize,
    entries: Vec<Entry>,
}

struct Entry {
    line: usize,
    id: String,
    value: String,
    /// The tables, if the value is a list of them, as `[[speaker]]` makes.
    sections: Vec<Document>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_up_to(VERSION, text)
    }

    /// For a kind of file whose later versions only add to the first.
    pub fn parse_up_to(newest: i64, text: &str) -> Result<Self> {
        let line_starts = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset + 1));
        let line_at = |offset: usize| line_starts.partition_point(|&start| start <= offset) + 1;
        let table = DeTable::parse(text).map_err(|error| {
            anyhow!("line {}: {}", line_at(error.span().map_or(0, |s| s.start)), error.message())
        })?;
        let mut document = Self::of_table(table.get_ref(), 1, text, &line_at);
        match document.take::<i64>("version")? {
            Some(other) if other > newest => bail!("version {other} needs a newer Orbvox"),
            Some(VERSION..) => Ok(document),
            _ => bail!("line 1: the line `version = {VERSION}` is missing"),
        }
    }

    fn of_table(
        table: &DeTable,
        line: usize,
        text: &str,
        line_at: &dyn Fn(usize) -> usize,
    ) -> Self {
        let section = |item: &Spanned<DeValue>| {
            Some(Self::of_table(
                item.get_ref().as_table()?,
                line_at(item.span().start),
                text,
                line_at,
            ))
        };
        let mut entries = Vec::from_iter(table.iter().map(|(id, value)| {
            Entry {
                line: line_at(value.span().start),
                id: id.get_ref().to_lowercase(),
                value: match value.get_ref() {
                    DeValue::String(text) => text.to_string(),
                    DeValue::Float(number) => number.as_str().to_owned(),
                    DeValue::Integer(number) => {
                        i64::from_str_radix(number.as_str(), number.radix())
                            .map_or_else(|_| number.to_string(), |number| number.to_string())
                    }
                    _ => text[value.span()].to_owned(),
                },
                sections: value
                    .get_ref()
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(section)
                    .collect(),
            }
        }));
        entries.sort_by_key(|entry| entry.line);
        Self { line, entries }
    }

    /// Removes and reads an entry that is not a parameter.
    pub fn take<T: std::str::FromStr>(&mut self, id: &str) -> Result<Option<T>> {
        self.take_with(id, |value| {
            value.parse().ok().with_context(|| format!("`{value}` is no value for {id}"))
        })
    }

    /// An error of `read` gets the entry's line.
    pub fn take_with<T>(
        &mut self,
        id: &str,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(index) = self.entries.iter().position(|entry| entry.id == id) else {
            return Ok(None);
        };
        let Entry { line, value, .. } = self.entries.remove(index);
        read(&value).map(Some).with_context(|| format!("line {line}"))
    }

    /// Removes every `[[id]]` section.
    pub fn take_sections(&mut self, id: &str) -> Vec<Self> {
        let named =
            self.entries.extract_if(.., |entry| entry.id == id && !entry.sections.is_empty());
        let mut sections = Vec::from_iter(named.flat_map(|entry| entry.sections));
        sections.sort_by_key(|section| section.line);
        sections
    }

    /// Reads all remaining entries as parameters.
    pub fn values(&self) -> Result<Vec<(Param, f32)>> {
        self.values_of(|_| true)
    }

    pub fn values_of(&self, is_allowed: impl Fn(Param) -> bool) -> Result<Vec<(Param, f32)>> {
        let mut values = Vec::new();
        for Entry { line, id, value, .. } in &self.entries {
            let pairs = parse_pair(id, value).map_err(|error| anyhow!("line {line}: {error}"))?;
            ensure!(is_allowed(pairs[0].0), "line {line}: this kind of file cannot set {id}");
            values.extend(pairs);
        }
        Ok(values)
    }
}

/// The text of a file with these extra entries and these values, which read back exactly.
pub fn compose(extra: &[(&str, Value)], values: impl Iterator<Item = (Param, f32)>) -> String {
    format!("version = {VERSION}\n{}", compose_section(extra, values))
}

pub fn compose_section(
    extra: &[(&str, Value)],
    values: impl Iterator<Item = (Param, f32)>,
) -> String {
    let mut text = String::new();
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
