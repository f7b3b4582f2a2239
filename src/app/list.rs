//! `orbvox list`: parameters, skins, bodies, presets, themes and devices, for people or for programs.

use super::arguments::Listing;
use super::input;
use crate::body::applies;
use crate::body::sphere::SKINS;
use crate::settings::{BODY_IDS, Param, Theme};
use crate::store::preset::{Library, Preset};
use anyhow::Result;
use serde::Serialize;
use std::io::{Write, stdout};

#[derive(Serialize)]
struct Row {
    id: String,
    about: String,
    #[serde(flatten)]
    values: Option<Values>,
}

#[derive(Serialize)]
struct Values {
    default: String,
    range: String,
}

fn rows(what: Listing) -> Vec<Row> {
    let row = |id: &str, about: String| Row { id: id.into(), about, values: None };
    match what {
        Listing::Params => Vec::from(Param::ALL.map(Param::spec).map(|spec| Row {
            values: Some(Values { default: spec.format(spec.default), range: spec.range() }),
            ..row(spec.id, spec.help.into())
        })),
        Listing::Skins => Vec::from_iter(
            SKINS.iter().map(|skin| row(skin.id, format!("uses {} of the 3 colours", skin.colors))),
        ),
        Listing::Bodies => BODY_IDS.iter().map(|id| row(id, String::new())).collect(),
        Listing::Themes => Theme::IDS.iter().map(|id| row(id, String::new())).collect(),
        Listing::Presets => (Library::of_user().all())
            .filter_map(|preset| preset.inspect_err(|error| eprintln!("{error:#}")).ok())
            .map(|Preset { name, settings }| {
                let shown = if applies(Param::Skin, &settings) { Param::Skin } else { Param::Body };
                row(&name, shown.spec().format(settings[shown]))
            })
            .collect(),
        Listing::Devices => {
            input::list_devices().into_iter().map(|device| row(&device.id, device.name)).collect()
        }
    }
}

pub fn print(what: Listing, as_json: bool) -> Result<()> {
    let rows = rows(what);
    if as_json {
        return Ok(writeln!(stdout(), "{}", serde_json::to_string(&rows)?)?);
    }
    if rows.is_empty() {
        eprintln!("None found.");
    }
    let width = rows.iter().map(|row| row.id.len()).max().unwrap_or(0);
    for Row { id, about, values } in rows {
        let values =
            values.map(|Values { default, range }| format!(". Default {default}; {range}"));
        let line = format!("{id:width$}  {about}{}", values.unwrap_or_default());
        writeln!(stdout(), "{}", line.trim_end())?;
    }
    Ok(())
}
