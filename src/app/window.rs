//! The standalone: the editor in a window of its own.

use super::arguments::WindowOptions;
use super::input::Input;
use super::saved::{self, Saved};
use crate::editor::{Editor, Extras, Folders, Graphics, Host, MIN_SIZE};
use crate::instance::Instance;
use crate::settings::Param;
use crate::settings::preset::is_preset_file;
use crate::tap::Hub;
use anyhow::{Result, anyhow};
use egui::{Ui, ViewportBuilder, ViewportCommand};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const SAVE_EVERY: Duration = Duration::from_secs(2);
const WITHOUT_A_WINDOW: &str =
    "To make a picture without one, run `orbvox render --demo --at 1 -o still.png`";

pub fn run(options: WindowOptions) -> Result<()> {
    let overrides = options.look.values()?;
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        anyhow::bail!("there is no display. {WITHOUT_A_WINDOW}");
    }
    let path = saved::path();
    let loaded = Saved::load(&path).inspect_err(|error| eprintln!("{error:#}"));
    let complaint = loaded.as_ref().err().map(|error| format!("{error:#}"));
    let saved = loaded.unwrap_or_default();
    let instance = Arc::<Instance>::default();
    for (param, value) in saved.settings.iter().chain(overrides) {
        instance.hub.values.set(param, value);
    }

    let mut native = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_app_id("orbvox")
            .with_inner_size(saved.window_size)
            .with_min_inner_size(MIN_SIZE),
        ..Default::default()
    };
    native.wgpu_options.surface = egui_wgpu::SurfaceConfig::LOW_LATENCY;
    let create = |context: &eframe::CreationContext| {
        let (egui, graphics) = (&context.egui_ctx, Graphics::default());
        graphics.set_format(context.wgpu_render_state.as_ref().ok_or("no graphics")?.target_format);
        let closer = egui.clone();
        ctrlc::set_handler(move || closer.send_viewport_cmd(ViewportCommand::Close))?;
        let host = Box::new(instance.hub.clone());
        let mut standalone = Standalone {
            editor: Editor::new(egui, instance.clone(), host, graphics, Folders::of_user()),
            input: Input::start(instance.hub.clone(), saved.input.clone(), options.demo),
            window_size: saved.window_size,
            last_save: Instant::now(),
            instance,
            path,
            saved,
            complaint,
        };
        if let Some(file) = &options.play {
            standalone.open_file(egui, file);
        }
        Ok(Box::new(standalone) as Box<dyn eframe::App>)
    };
    eframe::run_native("Orbvox", native, Box::new(create)).map_err(|error| {
        anyhow!("cannot open a window on the display: {error}. {WITHOUT_A_WINDOW}")
    })
}

impl Host for Arc<Hub> {
    fn set(&self, param: Param, value: f32) {
        self.values.set(param, value);
    }
}

struct Standalone {
    instance: Arc<Instance>,
    editor: Editor,
    input: Input,
    window_size: egui::Vec2,
    path: PathBuf,
    saved: Saved,
    last_save: Instant,
    complaint: Option<String>,
}

impl Standalone {
    fn open_file(&mut self, context: &egui::Context, file: &Path) {
        if is_preset_file(file) {
            return self.editor.load_preset_file(context, file);
        }
        self.editor.offer_for_export(file);
        // A folder may be a take, which is only for export.
        if !file.is_dir() {
            self.input.play(file);
        }
    }

    fn save_changes(&mut self) {
        let settings = self.instance.hub.values.settings();
        let now = Saved { settings, input: self.input.choice(), window_size: self.window_size };
        if now != self.saved {
            if let Err(error) = now.save(&self.path) {
                self.complaint = Some(format!("{error:#}"));
            }
            self.saved = now;
        }
        self.last_save = Instant::now();
    }
}

impl eframe::App for Standalone {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.window_size = ui.content_rect().size().round();
        if let Some(complaint) =
            self.complaint.take().or_else(|| self.input.take_playback_failure())
        {
            self.editor.say(ui, complaint);
        }
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.open_file(ui, file.path());
        }
        let notice = self.input.notice();
        let input_picker = &mut |ui: &mut Ui| self.input.picker(ui);
        self.editor.show(ui, Extras { notice, input_picker: Some(input_picker) });
        if self.last_save.elapsed() > SAVE_EVERY {
            self.save_changes();
        }
    }

    fn on_exit(&mut self) {
        self.save_changes();
        *crate::tap::lock(&self.instance.export) = None;
        self.complaint.iter().for_each(|complaint| eprintln!("{complaint}"));
    }
}
