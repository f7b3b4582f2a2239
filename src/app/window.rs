//! The standalone: the editor in a window of its own.

use super::arguments::WindowOptions;
use super::session::Session;
use super::stage::Stage;
use crate::editor::{Editor, Extras, Folders, Graphics, Host, MIN_SIZE, Tab};
use crate::settings::Param;
use crate::settings::preset::is_preset_file;
use crate::tap::Hub;
use anyhow::{Result, anyhow, ensure};
use egui::{Ui, ViewportBuilder, ViewportCommand, ViewportId};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

const SAVE_EVERY: Duration = Duration::from_secs(2);
const WITHOUT_A_WINDOW: &str =
    "To make a picture without one, run `orbvox render --demo --at 1 -o still.png`";

pub fn run(options: WindowOptions) -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    ensure!(has_display || options.serve.is_some(), "there is no display. {WITHOUT_A_WINDOW}");
    let session = Session::start(&options)?;
    if !has_display {
        eprintln!("There is no display, so only the page shows the picture. Ctrl-C quits.");
        let (interrupt, interrupted) = mpsc::channel();
        ctrlc::set_handler(move || _ = interrupt.send(()))?;
        return Ok(interrupted.recv()?);
    }

    let mut native = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_app_id("orbvox")
            .with_inner_size(session.saved.window_size)
            .with_min_inner_size(MIN_SIZE)
            // This lets the painter keep alpha, which the stage needs.
            .with_transparent(true),
        // The editor itself is opaque: some drivers leave a window with alpha black.
        window_builder: Some(Box::new(|window| window.with_transparent(false))),
        ..Default::default()
    };
    native.wgpu_options.surface = egui_wgpu::SurfaceConfig::LOW_LATENCY;
    let create = |context: &eframe::CreationContext| {
        let (egui, graphics, instance) =
            (&context.egui_ctx, Graphics::default(), &session.instance);
        graphics.set_format(context.wgpu_render_state.as_ref().ok_or("no graphics")?.target_format);
        let closer = egui.clone();
        ctrlc::set_handler(move || {
            closer.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::Close)
        })?;
        let mut stage =
            Stage::new(session.saved.stage.clone(), instance.scene.clone(), graphics.clone());
        if options.stage {
            stage.toggle();
        }
        let host = Box::new(instance.hub.clone());
        let mut editor = Editor::new(egui, instance.clone(), host, graphics, Folders::of_user());
        options.play.iter().for_each(|file| editor.offer_for_export(file));
        let window_size = session.saved.window_size;
        Ok(Box::new(Standalone { editor, stage, session, window_size, last_save: Instant::now() })
            as Box<dyn eframe::App>)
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
    editor: Editor,
    stage: Stage,
    session: Session,
    window_size: egui::Vec2,
    last_save: Instant,
}

impl Standalone {
    fn open_file(&mut self, context: &egui::Context, file: &Path) {
        if is_preset_file(file) {
            return self.editor.load_preset_file(context, file);
        }
        self.editor.offer_for_export(file);
        // A folder may be a take, which is only for export.
        if !file.is_dir() {
            self.session.input.play(file);
        }
    }

    fn save_changes(&mut self) {
        self.session.save_changes(|saved| {
            (saved.window_size, saved.stage) = (self.window_size, self.stage.choices.clone())
        });
        self.last_save = Instant::now();
    }
}

impl eframe::App for Standalone {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.window_size = ui.content_rect().size().round().max(MIN_SIZE);
        if let Some(complaint) =
            self.session.complaint.take().or_else(|| self.session.input.take_playback_failure())
        {
            self.editor.say(ui, complaint);
        }
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.open_file(ui, file.path());
        }
        let notice = self.session.input.notice();
        let controls = &mut |ui: &mut Ui, tab| match tab {
            Tab::Voice => self.session.input.picker(ui),
            Tab::Live => {
                self.stage.controls(ui);
                self.session.midi.controls(ui);
            }
            _ => {}
        };
        self.editor.show(ui, Extras { notice, controls: Some(controls) });
        self.stage.show(ui, frame);
        if self.last_save.elapsed() > SAVE_EVERY {
            self.save_changes();
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0; 4]
    }

    fn on_exit(&mut self) {
        self.save_changes();
    }
}
