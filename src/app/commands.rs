//! The commands that need no display.

use super::arguments::{AnalyseOptions, Listing, RenderOptions};
use super::capture;
use crate::analysis::Analyser;
use crate::export;
use crate::settings::preset::{Library, Preset};
use crate::settings::{Param, SKINS, document};
use anyhow::{Result, ensure};
use serde::Serialize;
use std::io::{BufWriter, Write, stdout};

#[derive(Serialize)]
struct TickLine<'a> {
    tick: u64,
    bands: [f32; 4],
    level: f32,
    active: bool,
    push: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    bins: Option<&'a [u8]>,
}

pub fn analyse(options: AnalyseOptions) -> Result<()> {
    let settings = options.look.settings()?;
    let (mut voice, mut analyser) = (options.source.open()?, Analyser::default());
    let mut out = BufWriter::with_capacity(1 << 16, stdout().lock());
    let mut tick = 0;
    while let Some(hop) = voice.next_hop()? {
        let reading = analyser.tick(&hop, &settings);
        let line = TickLine {
            tick,
            bands: reading.bands,
            level: reading.level,
            active: reading.active,
            push: reading.push,
            bins: options.bins.then_some(analyser.bins()),
        };
        serde_json::to_writer(&mut out, &line).map_err(std::io::Error::from)?;
        writeln!(out)?;
        tick += 1;
    }
    Ok(out.flush()?)
}

pub fn render(options: RenderOptions) -> Result<()> {
    let (settings, output) = (options.look.settings()?, &options.output);
    let is_png = output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    ensure!(is_png, "a still is a PNG file: end the name {} with .png", output.display());
    ensure!(options.force || !output.exists(), "{} exists; --force replaces it", output.display());
    let picture = export::still(options.source.open()?, settings, options.at, options.size)?;
    document::write_atomically(output, &picture.to_png()?)
}

pub fn list(what: Listing) -> Result<()> {
    let rows: Vec<(String, String)> = match what {
        Listing::Params => Vec::from(Param::ALL.map(Param::spec).map(|spec| {
            let default = spec.format(spec.default);
            (spec.id.into(), format!("{}. Default {default}; {}", spec.help, spec.range()))
        })),
        Listing::Skins => (SKINS.iter())
            .map(|skin| (skin.id.into(), format!("uses {} of the 3 colours", skin.colors)))
            .collect(),
        Listing::Presets => (Library::of_user().all())
            .filter_map(|preset| preset.inspect_err(|error| eprintln!("{error:#}")).ok())
            .map(|Preset { name, settings }| {
                (name, Param::Skin.spec().format(settings[Param::Skin]))
            })
            .collect(),
        Listing::Devices => {
            capture::list_devices().into_iter().map(|device| (device.id, device.name)).collect()
        }
    };
    if rows.is_empty() {
        eprintln!("None found.");
    }
    let width = rows.iter().map(|(id, _)| id.len()).max().unwrap_or(0);
    Ok(rows.iter().try_for_each(|(id, text)| writeln!(stdout(), "{id:width$}  {text}"))?)
}
