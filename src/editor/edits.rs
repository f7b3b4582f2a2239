//! Turns what the controls do into host gestures, and into steps that can be undone.
//!
//! A control only calls `set`. Its gesture opens then, and closes once the mouse is up and the
//! control is still, so no control can leave one open.

use crate::lock;
use crate::settings::{Param, Settings};
use crate::tap::Hub;
use egui::Ui;
use std::sync::Arc;

/// Long enough to join the clicks of a wheel, and for a host to send the value back.
const LINGER_SECONDS: f64 = 0.2;
const UNDO_STEPS: usize = 200;

/// Whoever owns the parameters.
pub trait Host: Send {
    /// What the controls show: the values before any modulation.
    fn settings(&self) -> Settings;
    fn begin_gesture(&self, _param: Param) {}
    fn set(&self, param: Param, value: f32);
    /// The user chose a value that the parameter already had, as a preset may.
    fn confirm(&self, _param: Param, _value: f32) {}
    fn end_gesture(&self, _param: Param) {}
}

#[derive(Clone, Copy)]
struct Change {
    param: Param,
    before: f32,
    after: f32,
}

pub struct Edits {
    host: Box<dyn Host>,
    /// It knows which backgrounds came from presets, by whatever way they came.
    hub: Arc<Hub>,
    settings: Settings,
    open: Vec<Change>,
    /// The open gestures come from undo or redo, and make no new step.
    is_replay: bool,
    done: Vec<Vec<Change>>,
    undone: Vec<Vec<Change>>,
    now: f64,
    last_set: f64,
}

impl Edits {
    pub fn new(host: Box<dyn Host>, hub: Arc<Hub>) -> Self {
        Self {
            host,
            hub,
            settings: Settings::default(),
            open: Vec::new(),
            is_replay: false,
            done: Vec::new(),
            undone: Vec::new(),
            now: 0.0,
            last_set: 0.0,
        }
    }

    pub fn begin_frame(&mut self, ui: &Ui) {
        let (now, pressed, down) =
            ui.input(|input| (input.time, input.pointer.any_pressed(), input.pointer.any_down()));
        self.now = now;
        // A host applies an edit a little later. Until then the control shows its own value.
        self.settings =
            self.host.settings().with(self.open.iter().map(|change| (change.param, change.after)));
        if pressed || !down && now - self.last_set > LINGER_SECONDS {
            self.close();
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn get(&self, param: Param) -> f32 {
        self.settings[param]
    }

    /// Opens the gesture, which is how a host in touch mode knows that a control is held.
    pub fn hold(&mut self, param: Param) -> usize {
        self.open.iter().position(|change| change.param == param).unwrap_or_else(|| {
            self.host.begin_gesture(param);
            self.open.push(Change {
                param,
                before: self.settings[param],
                after: self.settings[param],
            });
            self.open.len() - 1
        })
    }

    pub fn set(&mut self, param: Param, value: f32) {
        let value = param.spec().sanitise(value);
        if value != self.settings[param] {
            let index = self.hold(param);
            self.open[index].after = value;
            self.settings.set(param, value);
            self.host.set(param, value);
            self.last_set = self.now;
        }
    }

    pub fn set_all(&mut self, values: impl IntoIterator<Item = (Param, f32)>) {
        for (param, value) in values {
            match param.spec().sanitise(value) == self.settings[param] {
                true => self.host.confirm(param, self.settings[param]),
                false => self.set(param, value),
            }
        }
    }

    /// Sets a look, behind which a background of the user's own stays.
    pub fn show_look(&mut self, look: impl IntoIterator<Item = (Param, f32)>) {
        let changes = lock(&self.hub.backgrounds).spare_the_users(look, &self.settings);
        self.set_all(changes);
    }

    pub fn has_own_background(&self) -> bool {
        lock(&self.hub.backgrounds).is_the_users(&self.settings)
    }

    pub fn take_background_of(&mut self, preset: &Settings) {
        let changes = lock(&self.hub.backgrounds).release(preset);
        self.set_all(changes);
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty() || !self.is_replay && self.open.iter().any(|c| c.before != c.after)
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.close();
        if let Some(step) = self.done.pop() {
            self.set_all(step.iter().map(|change| (change.param, change.before)));
            self.is_replay = true;
            self.undone.push(step);
        }
    }

    pub fn redo(&mut self) {
        self.close();
        if let Some(step) = self.undone.pop() {
            self.set_all(step.iter().map(|change| (change.param, change.after)));
            self.is_replay = true;
            self.done.push(step);
        }
    }

    fn close(&mut self) {
        let mut step = std::mem::take(&mut self.open);
        step.iter().for_each(|change| self.host.end_gesture(change.param));
        step.retain(|change| change.before != change.after);
        if !std::mem::take(&mut self.is_replay) && !step.is_empty() {
            self.undone.clear();
            self.done.drain(..self.done.len().saturating_sub(UNDO_STEPS - 1));
            self.done.push(step);
        }
    }
}

impl Drop for Edits {
    fn drop(&mut self) {
        self.close();
    }
}
