//! Lends the editor to its window's thread, and takes it back if that thread hangs on the GPU.
//! Otherwise the thread would keep the instance and its port alive, and on waking would send edits
//! to a host that has closed the window.

use crate::lock;
use nice_plug::context::gui::GuiContext;
use nice_plug_egui::baseview::{HandlerError, WindowSize};
use nice_plug_egui::{Frame, NiceEguiApp};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, TryLockError, Weak};
use std::time::{Duration, Instant};

/// The lock is never held while drawing, but a disk or a call to the host can hold it up.
const LAID_OUT_WITHIN: Duration = Duration::from_secs(1);

/// The host's end. Dropping it drops the app, unless the window has done so already.
pub struct Loan<App>(Weak<Mutex<Option<App>>>);

/// The window's end. It does nothing once the loan has ended.
pub struct Lent<App>(Arc<Mutex<Option<App>>>);

pub fn lend<App>(app: App) -> (Loan<App>, Lent<App>) {
    let shared = Arc::new(Mutex::new(Some(app)));
    (Loan(Arc::downgrade(&shared)), Lent(shared))
}

impl<App> Drop for Loan<App> {
    fn drop(&mut self) {
        let Some(shared) = self.0.upgrade() else { return };
        let start = Instant::now();
        let app = loop {
            match shared.try_lock() {
                Ok(mut app) => break app.take(),
                Err(TryLockError::Poisoned(app)) => break app.into_inner().take(),
                Err(TryLockError::WouldBlock) if start.elapsed() > LAID_OUT_WITHIN => break None,
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        };
        // Ending a gesture panics in the framework if the host is already destroying the plugin.
        _ = catch_unwind(AssertUnwindSafe(|| drop(app)));
    }
}

impl<App: NiceEguiApp> NiceEguiApp for Lent<App> {
    fn build(
        &mut self,
        egui: egui::Context,
        gui: GuiContext,
        frame: &mut Frame,
    ) -> Result<(), HandlerError> {
        lock(&self.0).as_mut().map_or(Ok(()), |app| app.build(egui, gui, frame))
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut Frame) {
        if let Some(app) = &mut *lock(&self.0) {
            app.ui(ui, frame);
        }
    }

    fn resized(&mut self, size: WindowSize) {
        if let Some(app) = &mut *lock(&self.0) {
            app.resized(size);
        }
    }
}
