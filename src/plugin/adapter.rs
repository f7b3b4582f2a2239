//! Chooses the graphics device for the editor's window.

use crate::editor::Graphics;
use nice_plug_egui::GraphicsConfig;
use std::sync::Arc;

/// Choosing the adapter is the one moment at which the framework shows us the surface.
pub fn graphics_config(graphics: Graphics) -> GraphicsConfig {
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
    if cfg!(windows) {
        // There a timer on the host's own thread draws the frames, and must not wait for a refresh.
        config.wgpu_options.surface.present_mode = wgpu::PresentMode::AutoNoVsync;
    }
    config
}
