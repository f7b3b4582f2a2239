//! A second window with only the picture, for a projector or a corner of the desktop.

use crate::editor::Graphics;
use crate::editor::widgets::{heading, labelled_switch, list};
use crate::playhead::{SharedShow, Viewer};
use egui::{CursorIcon, Key, Sense, Ui, ViewportBuilder, ViewportCommand, ViewportId, WindowLevel};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Debug, PartialEq)]
pub struct StageChoices {
    /// The display's name. `None` is the one that the system picks.
    pub display: Option<String>,
    pub full_screen: bool,
    pub borderless: bool,
    pub on_top: bool,
}

impl Default for StageChoices {
    fn default() -> Self {
        Self { display: None, full_screen: true, borderless: false, on_top: false }
    }
}

pub struct Stage {
    pub choices: StageChoices,
    show: Arc<SharedShow>,
    graphics: Graphics,
    displays: Option<Vec<String>>,
    open: Option<Arc<OpenStage>>,
}

struct OpenStage {
    viewer: Viewer,
    is_dismissed: AtomicBool,
}

impl Stage {
    pub fn new(choices: StageChoices, show: Arc<SharedShow>, graphics: Graphics) -> Self {
        Self { choices, show, graphics, displays: None, open: None }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn toggle(&mut self) {
        if self.open.take().is_none() {
            self.open = Some(Arc::new(OpenStage {
                viewer: self.show.viewer(),
                is_dismissed: false.into(),
            }));
            self.displays = None;
        }
    }

    pub fn controls(&mut self, ui: &mut Ui) {
        heading(ui, "Stage window");
        if labelled_switch(
            ui,
            "Show the stage",
            "A second window with only the picture. Esc closes it",
            self.open.is_some(),
        ) {
            self.toggle();
        }
        let choices = &mut self.choices;
        choices.full_screen ^=
            labelled_switch(ui, "Full screen", "Fills a display", choices.full_screen);
        if choices.full_screen {
            let mut names = self.displays.clone().unwrap_or_default();
            names.extend(
                choices
                    .display
                    .clone()
                    .filter(|absent| !self.displays.iter().flatten().any(|name| name == absent)),
            );
            let named = names.into_iter().map(|name| (Some(name.clone()), name));
            let options = [(None, "Any display".to_owned())].into_iter().chain(named).collect();
            if list(ui, "display", "The display to fill", &mut choices.display, options).clicked() {
                self.displays = None;
            }
        } else {
            let help = "No title bar. Drag the picture to move it. A transparent background shows the desktop";
            choices.borderless ^= labelled_switch(ui, "Borderless", help, choices.borderless);
        }
        choices.on_top ^= labelled_switch(ui, "On top", "Stays over other windows", choices.on_top);
    }

    pub fn show(&mut self, context: &egui::Context, frame: &eframe::Frame) {
        let displays = self.displays.get_or_insert_with(|| {
            let monitors =
                frame.winit_window().into_iter().flat_map(|window| window.available_monitors());
            monitors
                .zip(1..)
                .map(|(monitor, number)| monitor.name().unwrap_or(format!("Display {number}")))
                .collect()
        });
        self.open.take_if(|open| open.is_dismissed.load(Relaxed));
        let Some(open) = self.open.clone() else { return };
        let StageChoices { display, full_screen, borderless, on_top } = self.choices.clone();
        let mut builder = ViewportBuilder::default()
            .with_title("Orbvox stage")
            .with_inner_size([720.0, 720.0])
            .with_transparent(borderless && !full_screen)
            .with_decorations(!borderless)
            .with_window_level(if on_top { WindowLevel::AlwaysOnTop } else { WindowLevel::Normal });
        builder = match displays.iter().position(|name| Some(name) == display.as_ref()) {
            Some(index) if full_screen => builder.with_monitor(index),
            _ => builder.with_fullscreen(full_screen),
        };
        // A new id makes a new window: not every system can change these on an open one.
        let id = ViewportId::from_hash_of(("stage", display, full_screen, borderless));
        let graphics = self.graphics.clone();
        // Deferred, so that it keeps drawing while the editor is minimised.
        context.show_viewport_deferred(id, builder, move |ui, _| {
            ui.request_repaint();
            graphics.paint_frame(ui, ui.content_rect(), open.viewer.advance().frame);
            let picture = ui.interact(ui.content_rect(), ui.scope_id(), Sense::DRAG);
            if full_screen {
                ui.set_cursor_icon(CursorIcon::None);
            } else if picture.drag_started() {
                ui.send_viewport_cmd(ViewportCommand::StartDrag);
            }
            if ui
                .input(|input| input.viewport().close_requested() || input.key_pressed(Key::Escape))
            {
                open.is_dismissed.store(true, Relaxed);
                ui.request_repaint_of(ViewportId::ROOT);
            }
        });
    }
}
