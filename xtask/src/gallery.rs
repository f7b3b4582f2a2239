//! Renders the docs' pictures, and the pages that list things, with the built program.

use crate::cargo::{Workspace, output, run};
use anyhow::{Context, Result};
use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SIDE: u32 = 240;
const COLUMNS: usize = 3;
const ANIMATION_PRESETS: [&str; 6] = ["aurora", "soap", "singularity", "oracle", "nebula", "arc"];

const PARAMETERS_HEAD: &str = "\
# Parameters

The same ids serve the host, `--set`, presets, timelines and OSC. A colour also takes one hex value, \
as in `color1=#ff8000`. `cargo xtask gallery` writes this page from the declarations.

| Id | Default | Values | Meaning |
| --- | --- | --- | --- |
";

struct Gallery {
    program: PathBuf,
    voice: PathBuf,
    pictures: PathBuf,
    /// Also the home folder, so that the user's own presets and settings stay out.
    scratch: PathBuf,
}

pub fn write(workspace: &Workspace, voice: Option<&String>) -> Result<()> {
    let (docs, scratch) = (workspace.root.join("docs"), workspace.target.join("gallery"));
    let voice = voice.map_or(Ok("--demo".into()), std::path::absolute)?;
    let gallery =
        Gallery { program: workspace.program(), voice, pictures: docs.join("pictures"), scratch };
    for folder in [&gallery.scratch, &gallery.pictures] {
        _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder)?;
    }
    let loud = gallery.loud_moment()?;
    let mut page = String::from(
        "# Gallery\n\nEach look at rest and speaking. `cargo xtask gallery` renders this page.\n",
    );
    for (title, kind, option) in [
        ("Presets", "presets", "--preset="),
        ("Bodies", "bodies", "--set=body="),
        ("Skins", "skins", "--set=skin="),
    ] {
        page +=
            &format!("\n## {title}\n\n{}|\n{}|\n", "| ".repeat(COLUMNS), "| --- ".repeat(COLUMNS));
        for row in gallery.list(kind)?.chunks(COLUMNS) {
            for id in row.iter().map(|item| &item["id"]) {
                let name = format!("{kind}-{id}.webp");
                gallery.pair(&format!("{option}{id}"), loud, &name)?;
                page += &format!("| ![{id}](pictures/{name}) `{id}` ");
            }
            page += "|\n";
        }
    }
    fs::write(docs.join("gallery.md"), page)?;
    fs::write(docs.join("parameters.md"), gallery.parameters()?)?;
    gallery.icon(&workspace.root.join("packaging/orbvox.png"))?;
    gallery.animation()?;
    gallery.show()?;
    gallery.editor(loud)
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-nostdin", "-loglevel", "error", "-y"]);
    command
}

impl Gallery {
    fn orbvox(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.scratch).env("XDG_CONFIG_HOME", &self.scratch);
        command
    }

    fn render(&self, output: &str, options: &[&str]) -> Result<PathBuf> {
        run(self
            .orbvox()
            .arg("render")
            .arg(&self.voice)
            .args(options)
            .args(["--force", "-o", output]))?;
        Ok(self.scratch.join(output))
    }

    fn list(&self, kind: &str) -> Result<Vec<HashMap<String, String>>> {
        Ok(serde_json::from_str(&output(self.orbvox().args(["list", kind, "--json"]))?)?)
    }

    fn parameters(&self) -> Result<String> {
        let mut page = String::from(PARAMETERS_HEAD);
        for row in self.list("params")? {
            let [id, default, range, about] =
                ["id", "default", "range", "about"].map(|key| &row[key]);
            page += &format!("| `{id}` | {default} | {range} | {about}. |\n");
        }
        Ok(page)
    }

    /// When, from the third second on, the push of an "ah" stays highest for a tenth of a second.
    fn loud_moment(&self) -> Result<f64> {
        let analysis = output(self.orbvox().arg("analyse").arg(&self.voice))?;
        let push = |line| {
            let tick: serde_json::Value = serde_json::from_str(line).ok()?;
            if tick["mouth"] == "a" { tick["push"].as_f64() } else { Some(0.0) }
        };
        let pushes: Vec<f64> = analysis.lines().take(600).filter_map(push).collect();
        let held =
            pushes.windows(6).map(|window| window.iter().copied().fold(1.0, f64::min)).enumerate();
        let (tick, _) =
            held.skip(120).max_by(|a, b| a.1.total_cmp(&b.1)).context("the voice is too short")?;
        Ok((tick + 5) as f64 / 60.0)
    }

    fn pair(&self, look: &str, seconds: f64, name: &str) -> Result<()> {
        let common = [look, &format!("--size={0}x{0}", 2 * SIDE), &format!("--at={seconds}")];
        let rest = self.render(
            "rest.png",
            &[&common[..], &["--set=sensitivity=0.5", "--set=gain=-24"]].concat(),
        )?;
        let speaking = self.render("speaking.png", &common)?;
        let mut command = ffmpeg();
        command.arg("-i").arg(rest).arg("-i").arg(speaking);
        command.args([
            "-filter_complex",
            &format!("hstack,scale=-1:{SIDE}:flags=lanczos"),
            "-quality",
            "82",
        ]);
        run(command.arg(self.pictures.join(name)))
    }

    fn icon(&self, file: &Path) -> Result<()> {
        let look = ["--set=background=transparent", "--set=scale=1.35", "--set=glow=0"];
        let icon = self.render(
            "icon.png",
            &[&look[..], &["--set=expression=0", "--at=3.2", "--size=256x256"]].concat(),
        )?;
        run(ffmpeg().arg("-i").arg(icon).args(["-pred", "mixed"]).arg(file))
    }

    fn animation(&self) -> Result<()> {
        let cues = ANIMATION_PRESETS.iter().zip(0..).map(|(name, index)| {
            format!(
                "{} preset={name}\n",
                0.3 + 1.3 * f64::from(index) - f64::from(index == 0) * 0.3
            )
        });
        fs::write(self.scratch.join("tour.txt"), cues.collect::<String>())?;
        let film = self.render(
            "tour.mov",
            &["--size=800x450", "--fps=20", "--from=0.3", "--to=8.1", "--timeline=tour.txt"],
        )?;
        self.loop_of(&film, 560, "tour.webp")
    }

    /// The captions are those of the recording that the README credits.
    fn show(&self) -> Result<()> {
        fs::write(self.scratch.join("show.vtt"), include_str!("../show.vtt"))?;
        self.render("cover.png", &["--preset=singularity", "--at=4", "--size=600x600"])?;
        let content = ["--title=Northanger Abbey", "--art=cover.png", "--captions=show.vtt"];
        let part = ["--size=1280x720", "--fps=20", "--from=5.6", "--to=12"];
        self.loop_of(&self.render("show.mov", &[&content[..], &part].concat())?, 800, "show.webp")
    }

    fn loop_of(&self, film: &Path, width: u32, name: &str) -> Result<()> {
        let mut command = ffmpeg();
        command.arg("-i").arg(film);
        command.args(["-vf", &format!("scale={width}:-1:flags=lanczos,format=bgra")]);
        command.args(["-c:v", "libwebp_anim", "-quality", "62", "-loop", "0"]);
        run(command.arg(self.pictures.join(name)))
    }

    fn editor(&self, seconds: f64) -> Result<()> {
        let mut screen = Command::new("Xvfb");
        screen.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1040x680x24",
            "-nolisten",
            "tcp",
            "-terminate",
        ]);
        let mut screen = screen.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut number = String::new();
        BufReader::new(screen.stdout.take().context("no display")?).read_line(&mut number)?;
        let display = format!(":{}", number.trim());
        let mut app = self.orbvox();
        app.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        let is_demo = self.voice == Path::new("--demo");
        let mut app = app.args((!is_demo).then_some("--play")).arg(&self.voice).spawn()?;

        let open_presets =
            format!("sleep 1.5 mousemove 180 22 click 1 mousemove 600 22 sleep {}", seconds - 1.4);
        let shot =
            run(Command::new("xdotool").env("DISPLAY", &display).args(open_presets.split(' ')))
                .and_then(|()| {
                    let mut grab = ffmpeg();
                    grab.args([
                        "-f",
                        "x11grab",
                        "-draw_mouse",
                        "0",
                        "-video_size",
                        "1040x680",
                        "-i",
                        &display,
                    ]);
                    run(grab
                        .args(["-frames:v", "1", "-pix_fmt", "bgra", "-quality", "92"])
                        .arg(self.pictures.join("editor.webp")))
                });
        for process in [&mut app, &mut screen] {
            process.kill()?;
            process.wait()?;
        }
        shot
    }
}
