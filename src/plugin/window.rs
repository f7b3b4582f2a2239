//! Opens, sizes and closes the editor's window, so that no failure there reaches the host.

use super::params::HostParams;
use super::view::View;
use crate::editor::{Graphics, MAX_SIZE, MIN_SIZE};
use crate::scene::Instance;
use crate::tap::lock;
use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{
    Editor, EditorHandle, HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor,
};
use nice_plug_egui::baseview::{self, Window};
use nice_plug_egui::{
    EguiEditorHandle, EguiEditorState, EguiNiceSettings, GraphicsConfig, create_egui_editor,
};
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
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
        logical(lock(&self.params.extras).window_size.clamp(MIN_SIZE, MAX_SIZE))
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
        let view = View { instance, params, graphics, editor: None };
        let state = EguiEditorState::from_size(self.logical_size(), 1.0);
        let editor =
            create_egui_editor(state, Default::default(), settings, view).ok_or("no editor")?;

        // A window that waits for its parent takes no scale at its start, so that is set after.
        let spawn = || editor.spawn(parent, wait_for_parent, None, gui, host);
        let SpawnedEditor { handle, window } =
            catch_unwind(AssertUnwindSafe(spawn)).map_err(|_| "the window could not be made")??;
        let handle = Handle { inner: handle, scale_factor: self.scale_factor.clone() };
        handle.note_scale_factor(&window);
        if let Some(scale_factor) = fallback_scale_factor {
            handle.set_fallback_scale_factor(scale_factor, &window)?;
        }
        Ok(SpawnedEditor { handle, window })
    }

    fn size(&self) -> NativeSize<u32> {
        NativeSize::from_size(self.logical_size().into(), *lock(&self.scale_factor))
    }

    fn resize_hint(&self) -> ResizeHint {
        RESIZABLE
    }
}

/// Choosing the adapter is the one moment at which the framework shows us the surface.
fn graphics_config(graphics: Graphics) -> GraphicsConfig {
    let mut setup = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    setup.native_adapter_selector = Some(Arc::new(move |adapters, surface| {
        use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
        let surface = surface.ok_or("there is no surface to draw on")?;
        let usable = adapters.iter().filter(|adapter| adapter.is_surface_supported(surface));
        let adapter = usable
            .min_by_key(|adapter| match adapter.get_info().device_type {
                DiscreteGpu => 0,
                IntegratedGpu => 1,
                Cpu => 3,
                _ => 2,
            })
            .ok_or("no graphics driver can draw in this window")?;
        let formats = surface.get_capabilities(adapter).formats;
        graphics.set_format(
            egui_wgpu::preferred_framebuffer_format(&formats).map_err(|e| e.to_string())?,
        );
        Ok(adapter.clone())
    }));
    let mut config = GraphicsConfig::default();
    config.wgpu_options.wgpu_setup = setup.into();
    config.wgpu_options.surface = egui_wgpu::SurfaceConfig::LOW_LATENCY;
    config
}

pub struct Handle {
    inner: EguiEditorHandle,
    scale_factor: Arc<Mutex<f64>>,
}

impl Handle {
    fn note_scale_factor(&self, window: &Window) {
        *lock(&self.scale_factor) = window.size().scale_factor;
    }
}

type Outcome = Result<(), baseview::Error>;

impl EditorHandle for Handle {
    type Window = Window;
    type Error = baseview::Error;

    fn run_until_closed(window: Window) -> Outcome {
        window.run_until_closed()
    }

    fn set_parent(&self, parent: ParentWindowHandle, window: &Window) -> Outcome {
        self.inner.set_parent(parent, window).inspect(|()| self.note_scale_factor(window))
    }

    fn show(&self, window: &Window) -> Outcome {
        self.inner.show(window)
    }

    fn hide(&self, window: &Window) -> Outcome {
        self.inner.hide(window)
    }

    /// A host may ask for any size, 0 × 0 included.
    fn set_size(&self, size: NativeSize<u32>, window: &Window) -> Outcome {
        self.inner.set_size(self.adjust_size(size, window).unwrap_or(size), window)
    }

    fn adjust_size(&self, size: NativeSize<u32>, window: &Window) -> Option<NativeSize<u32>> {
        self.inner.adjust_size(size, window)
    }

    fn set_fallback_scale_factor(&self, scale_factor: f64, window: &Window) -> Outcome {
        let scale_factor = if scale_factor.is_nan() { 1.0 } else { scale_factor.clamp(0.5, 4.0) };
        let outcome = self.inner.set_fallback_scale_factor(scale_factor, window);
        outcome.inspect(|()| self.note_scale_factor(window))
    }

    fn host_main_thread_callback(&self, window: &Window) {
        self.inner.host_main_thread_callback(window);
    }

    fn param_value_changed(&self, _: &str, _: f32) {}

    fn param_modulation_changed(&self, _: &str, _: f32) {}
}
