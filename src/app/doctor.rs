//! `orbvox doctor`: what this computer has for Orbvox, and how to mend what it lacks.

use super::{input, plugin_folders, saved};
use crate::export::{Encoders, Format};
use crate::media::locate;
use crate::render::{Alpha, Offscreen, best_adapter};
use crate::settings::Settings;
use crate::show::Show;
use crate::store::preset::Library;
use crate::takes;
use anyhow::{Context, Result, ensure};
use std::io::{Write, stdout};
use std::path::Path;

const HOW_TO_GET_AN_INPUT: &str = if cfg!(target_os = "linux") {
    "Plug in a microphone. With PulseAudio or PipeWire, also `sudo apt install libasound2-plugins`"
} else {
    "Plug in a microphone, and allow its use under Privacy in the system's settings"
};

pub fn report() -> Result<()> {
    let mut checks = vec![
        ("GPU".into(), graphics()),
        ("Audio inputs".into(), inputs()),
        ("ffmpeg".into(), ffmpeg()),
    ];
    checks.extend(
        plugin_folders::FORMATS.map(|format| (format.to_uppercase() + " plugin", plugin(format))),
    );
    let mut out = stdout().lock();
    writeln!(out, "Orbvox {}\n", env!("CARGO_PKG_VERSION"))?;
    for (name, outcome) in checks {
        let (mark, text) = match outcome {
            Ok(text) => ("ok", text),
            Err(error) => ("missing", format!("{error:#}")),
        };
        writeln!(out, "{mark:8} {name:13} {}", text.replace('\n', &format!("\n{:23}", "")))?;
    }
    writeln!(out, "\nSettings {}", saved::path().display())?;
    writeln!(out, "Presets  {}", Library::of_user().folder.display())?;
    Ok(writeln!(out, "Takes    {}", takes::user_folder().display())?)
}

fn graphics() -> Result<String> {
    let wgpu::AdapterInfo { name, backend, device_type, .. } = best_adapter()?.get_info();
    let mut offscreen = Offscreen::new(glam::UVec2::splat(64), Alpha::Straight)?;
    offscreen.draw(Show::portrait(Settings::default()).frame(0.0))?;
    let remark = match device_type {
        wgpu::DeviceType::Cpu => {
            "\nThis draws in software. A graphics card with its driver is faster"
        }
        _ => "",
    };
    Ok(format!("{name}, through {backend:?}{remark}"))
}

fn inputs() -> Result<String> {
    let names: Vec<_> = input::list_devices().into_iter().map(|device| device.name).collect();
    ensure!(!names.is_empty(), "{HOW_TO_GET_AN_INPUT}");
    Ok(names.join("\n"))
}

fn ffmpeg() -> Result<String> {
    let mut command = locate::program("ffmpeg")?;
    let file = Path::new(command.get_program()).display().to_string();
    let output =
        command.arg("-encoders").output().with_context(|| format!("cannot start {file}"))?;
    let [encoders, banner] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let lacks = |format: &Format| {
        let Encoders { picture, sound } = format.encoders();
        picture.into_iter().chain(sound).any(|name| !encoders.contains(&format!(" {name} ")))
    };
    let unwritable: Vec<_> = Format::ALL.into_iter().filter(lacks).map(Format::ending).collect();
    ensure!(
        unwritable.is_empty(),
        "{file} cannot write {}. Install a full build with `{}`",
        unwritable.join(", "),
        locate::HOW_TO_INSTALL
    );
    locate::program("ffprobe")?;
    Ok(format!("{file}, version {}", banner.split(' ').nth(2).unwrap_or("unknown")))
}

fn plugin(format: &str) -> Result<String> {
    let (name, folders) = (format!("orbvox.{format}"), plugin_folders::of(format));
    let found = folders.iter().map(|folder| folder.join(&name)).find(|bundle| bundle.exists());
    found.map(|bundle| bundle.display().to_string()).with_context(|| {
        format!("Copy {name} into {}, or run `cargo xtask install`", folders[0].display())
    })
}
