//! The editor inside a host's window. One is made for each opening.

use super::params::HostParams;
use crate::editor::{DEVICE_RESET, Editor, Folders, Graphics, Host, StandaloneParts};
use crate::live::Instance;
use crate::lock;
use crate::settings::{Param, Settings};
use egui::{CentralPanel, Ui, vec2};
use nice_plug::context::gui::GuiContext;
use nice_plug_egui::baseview::{HandlerError, WindowSize};
use nice_plug_egui::{Frame, KeyCapture, NiceEguiApp};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

pub struct View {
    pub instance: Arc<Instance>,
    pub params: Arc<HostParams>,
    pub graphics: Graphics,
    pub scale_factor: Arc<Mutex<f64>>,
    pub editor: Option<Editor>,
}

impl NiceEguiApp for View {
    fn build(
        &mut self,
        egui: egui::Context,
        gui: GuiContext,
        frame: &mut Frame,
    ) -> Result<(), HandlerError> {
        *lock(&self.scale_factor) = frame.baseview_window().scale_factor();
        let host = Box::new(Automation { gui, params: self.params.clone() });
        // The framework builds a second time only on a new device.
        let is_rebuilt = self.editor.take().is_some();
        let (instance, graphics) = (self.instance.clone(), self.graphics.afresh());
        let editor =
            self.editor.insert(Editor::new(&egui, instance, host, graphics, Folders::of_user()));
        if is_rebuilt {
            editor.say(DEVICE_RESET.into());
        }
        Ok(())
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut Frame) {
        show_or_apologise(ui, &mut self.editor, |editor, ui| {
            editor.show(ui, StandaloneParts::default())
        });
        let is_typing = ui.text_edit_focused();
        frame.set_key_capture(if is_typing {
            KeyCapture::CaptureAll
        } else {
            KeyCapture::IgnoreAll
        });
        if !is_typing {
            // A focused button would take the host's space bar as a click.
            ui.memory_mut(|memory| memory.stop_text_input());
        }
    }

    fn resized(&mut self, size: WindowSize) {
        *lock(&self.scale_factor) = size.scale_factor;
        *lock(&self.params.window_size) =
            vec2(size.logical.width as f32, size.logical.height as f32);
    }
}

/// A panic ends the editor, and nothing else.
fn show_or_apologise<T>(ui: &mut Ui, editor: &mut Option<T>, show: impl FnOnce(&mut T, &mut Ui)) {
    match editor {
        Some(live) => {
            if catch_unwind(AssertUnwindSafe(|| show(live, ui))).is_err() {
                *editor = None;
                ui.request_repaint();
            }
        }
        None => {
            let apology =
                "The editor failed. Your sound is unaffected. Close and reopen this window.";
            CentralPanel::default_margins().show(ui, |ui| ui.label(apology));
        }
    }
}

struct Automation {
    gui: GuiContext,
    params: Arc<HostParams>,
}

// SAFETY, for each call: the pointer is to one of this plugin's parameters, which `params` keeps alive.
impl Host for Automation {
    fn settings(&self) -> Settings {
        self.params.base_settings()
    }

    fn begin_gesture(&self, param: Param) {
        unsafe { self.gui.raw_begin_set_parameter(self.params.get(param).pointer()) }
    }

    fn set(&self, param: Param, value: f32) {
        let fraction = param.spec().fraction_of(value);
        unsafe { self.gui.raw_set_parameter_normalized(self.params.get(param).pointer(), fraction) }
    }

    fn end_gesture(&self, param: Param) {
        unsafe { self.gui.raw_end_set_parameter(self.params.get(param).pointer()) }
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::{Harness, kittest::Queryable};

    #[test]
    fn a_panic_in_the_editor_leaves_a_message() {
        let mut editor = Some(());
        let mut harness =
            Harness::new_ui(move |ui| super::show_or_apologise(ui, &mut editor, |_, _| panic!()));
        harness.run();
        assert!(harness.query_by_label_contains("The editor failed").is_some());
    }
}
