//! Opens, sizes and closes the editor's window, so that no failure there reaches the host.

use super::adapter::graphics_config;
use super::loan::{Loan, lend};
use super::params::HostParams;
use super::view::View;
use crate::editor::{Graphics, MAX_SIZE, MIN_SIZE};
use crate::live::Instance;
use crate::lock;
use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize, Size};
use nice_plug::editor::{
    Editor, EditorHandle, HostCallbacks, HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor,
};
use nice_plug_egui::baseview;
use nice_plug_egui::{EguiEditorHandle, EguiEditorState, EguiNiceSettings, create_egui_editor};
use std::cell::{Cell, RefCell};
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const RESIZABLE: ResizeHint = ResizeHint::RESIZABLE
    .with_min_max_logical_size(Some(logical(MIN_SIZE)), Some(logical(MAX_SIZE)));

const fn logical(size: egui::Vec2) -> LogicalSize<f32> {
    LogicalSize::new(size.x, size.y)
}

pub struct PluginEditor {
    instance: Arc<Instance>,
    params: Arc<HostParams>,
    /// Pixels to a point, as the last window learned it.
    scale_factor: Arc<Mutex<f64>>,
}

impl PluginEditor {
    pub fn new(instance: Arc<Instance>, params: Arc<HostParams>) -> Self {
        Self { instance, params, scale_factor: Arc::new(Mutex::new(1.0)) }
    }

    fn logical_size(&self) -> LogicalSize<f32> {
        logical(lock(&self.params.window_size).clamp(MIN_SIZE, MAX_SIZE))
    }
}

impl Editor for PluginEditor {
    type Handle = Handle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        fallback_scale_factor: Option<f64>,
        gui: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<Handle>, Box<dyn Error>> {
        let graphics = Graphics::default();
        let settings = EguiNiceSettings::new()
            .with_tile("Orbvox")
            .with_graphics_config(graphics_config(graphics.clone()))
            .with_resize_hint(RESIZABLE)
            // The editor asks for each frame itself, and a hidden one should sleep.
            .with_repaint_poll_interval(Duration::from_secs(3600));
        let (instance, params) = (self.instance.clone(), self.params.clone());
        let view = View {
            instance,
            params,
            graphics,
            scale_factor: self.scale_factor.clone(),
            editor: None,
        };
        let (loan, view) = lend(view);
        #[cfg(patched)]
        baseview::host::ON_STUCK_THREAD.get_or_init(|| crate::threads::leave_behind);
        let state = EguiEditorState::from_size(self.logical_size(), 1.0);
        let editor =
            create_egui_editor(state, Default::default(), settings, view).ok_or("no editor")?;

        let scale_told = Cell::new(*lock(&self.scale_factor));
        let (callbacks, host) = host.map(SharedCallbacks::split).unzip();
        // A new window ignores the host's scale when it picks its size, so that is set after.
        let spawn = || editor.spawn(parent, wait_for_parent, None, gui, host);
        let SpawnedEditor { handle, window } =
            catch_unwind(AssertUnwindSafe(spawn)).map_err(|_| "the window could not be made")??;
        let handle = Handle { inner: handle, scale_factor: self.scale_factor.clone() };
        let window = Window { inner: window, _view: loan, callbacks, scale_told };
        if let Some(scale_factor) = fallback_scale_factor {
            handle.set_fallback_scale_factor(scale_factor, &window)?;
        }
        Ok(SpawnedEditor { handle, window })
    }

    fn size(&self) -> NativeSize<u32> {
        NativeSize::from_size(self.logical_size().into(), *lock(&self.scale_factor))
    }

    /// The framework calls this whether or not a window was ever opened.
    fn track_info_updated(&self, track: nice_plug::plugin::TrackInfo) {
        let mut known = lock(&self.instance.link.seat.track);
        track.name().clone_into(&mut known.name);
        #[cfg(patched)]
        {
            known.number = track.number;
        }
    }

    fn resize_hint(&self) -> ResizeHint {
        RESIZABLE
    }
}

/// The framework's window takes the host's callbacks, and we need them too.
#[derive(Clone)]
struct SharedCallbacks(Rc<RefCell<Box<dyn HostCallbacks>>>);

impl SharedCallbacks {
    fn split(host: HostMethods) -> (Self, HostMethods) {
        let shared = Self(Rc::new(RefCell::new(host.callbacks)));
        (shared.clone(), HostMethods { callbacks: Box::new(shared), ..host })
    }
}

impl HostCallbacks for SharedCallbacks {
    fn request_resize(&mut self, size: Size, scale_factor: f64) -> Result<(), Box<dyn Error>> {
        self.0.try_borrow_mut()?.request_resize(size, scale_factor)
    }

    fn destroyed(&mut self) {
        if let Ok(mut callbacks) = self.0.try_borrow_mut() {
            callbacks.destroyed();
        }
    }
}

pub struct Window {
    inner: baseview::Window,
    /// After `inner`, so that the window has had its chance to close by itself.
    _view: Loan<View>,
    callbacks: Option<SharedCallbacks>,
    /// The scale behind the size that the host last heard from us.
    scale_told: Cell<f64>,
}

pub struct Handle {
    inner: EguiEditorHandle,
    scale_factor: Arc<Mutex<f64>>,
}

impl Handle {
    /// Only an open window knows the screen's scale, and by then the host has sized its frame.
    fn tell_host_of_new_scale(&self, window: &Window) {
        let scale_factor = *lock(&self.scale_factor);
        if window.scale_told.replace(scale_factor) != scale_factor
            && let Some(mut callbacks) = window.callbacks.clone()
        {
            _ = callbacks.request_resize(window.inner.size().physical.into(), scale_factor);
        }
    }
}

type Outcome = Result<(), baseview::Error>;

impl EditorHandle for Handle {
    type Window = Window;
    type Error = baseview::Error;

    fn run_until_closed(window: Window) -> Outcome {
        window.inner.run_until_closed()
    }

    fn set_parent(&self, parent: ParentWindowHandle, window: &Window) -> Outcome {
        self.inner.set_parent(parent, &window.inner)
    }

    fn show(&self, window: &Window) -> Outcome {
        self.inner.show(&window.inner).inspect(|()| self.tell_host_of_new_scale(window))
    }

    fn hide(&self, window: &Window) -> Outcome {
        self.inner.hide(&window.inner)
    }

    /// A host may ask for any size, 0 × 0 included.
    fn set_size(&self, size: NativeSize<u32>, window: &Window) -> Outcome {
        self.inner.set_size(self.adjust_size(size, window).unwrap_or(size), &window.inner)
    }

    fn adjust_size(&self, size: NativeSize<u32>, _: &Window) -> Option<NativeSize<u32>> {
        Some(RESIZABLE.adjust_size(size, size, *lock(&self.scale_factor)))
    }

    fn set_fallback_scale_factor(&self, scale_factor: f64, window: &Window) -> Outcome {
        let scale_factor = if scale_factor.is_nan() { 1.0 } else { scale_factor.clamp(0.5, 4.0) };
        let outcome = self.inner.set_fallback_scale_factor(scale_factor, &window.inner);
        outcome.inspect(|()| self.tell_host_of_new_scale(window))
    }

    fn host_main_thread_callback(&self, window: &Window) {
        self.inner.host_main_thread_callback(&window.inner);
    }

    fn param_value_changed(&self, _: &str, _: f32) {}

    fn param_modulation_changed(&self, _: &str, _: f32) {}
}
