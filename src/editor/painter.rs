//! Draws the scene inside egui's frame, on egui's device.

use super::thumbnails::Thumbnails;
use crate::render::{Alpha, Canvas, Renderer, WarmUp};
use crate::scene::SharedScene;
use egui::{PaintCallbackInfo, Rect, Ui};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait, ScreenDescriptor};
use glam::{UVec2, Vec2};
use std::sync::{Arc, OnceLock};
use wgpu::{CommandBuffer, CommandEncoder, Device, Queue, RenderPass, TextureFormat};

/// What the editor knows about its window's graphics.
#[derive(Clone, Default)]
pub struct Graphics {
    format: Arc<OnceLock<TextureFormat>>,
    failure: Arc<OnceLock<String>>,
}

impl Graphics {
    /// Nothing is drawn until the window's format is known.
    pub fn set_format(&self, format: TextureFormat) {
        _ = self.format.set(format);
    }

    pub(super) fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    pub fn paint_scene(&self, ui: &Ui, rect: Rect, scene: &Arc<SharedScene>) {
        if self.failure().is_none() {
            let callback = LivePicture {
                graphics: self.clone(),
                scene: scene.clone(),
                rect,
                is_stage: ui.viewport_id() != egui::ViewportId::ROOT,
            };
            ui.painter().add(Callback::new_paint_callback(rect, callback));
        }
    }

    fn fail(&self, cause: &str) {
        if self.failure.set(format!("Drawing failed; reopen this window. {cause}")).is_ok() {
            tracing::error!("Orbvox cannot draw: {cause}");
        }
    }

    pub(super) fn painter<'a>(
        &self,
        device: &Device,
        queue: &Queue,
        resources: &'a mut CallbackResources,
    ) -> Option<&'a mut Painter> {
        let format = *self.format.get()?;
        Some(resources.entry().or_insert_with(|| {
            // By default wgpu panics, inside the host.
            let graphics = self.clone();
            device.on_uncaptured_error(Arc::new(move |error| graphics.fail(&format!("{error}"))));
            Painter::new(Renderer::new(device, queue, format, Alpha::Premultiplied))
        }))
    }
}

pub(super) struct Painter {
    pub renderer: Arc<Renderer>,
    pub thumbnails: Thumbnails,
    /// The editor's, then the stage's.
    pictures: [Canvas; 2],
    warm_up: Option<WarmUp>,
}

impl Painter {
    fn new(renderer: Renderer) -> Self {
        let renderer = Arc::new(renderer);
        let pictures = [(); 2].map(|()| Canvas::new(renderer.clone()));
        Self { renderer, pictures, thumbnails: Thumbnails::default(), warm_up: None }
    }
}

fn in_pixels(at: egui::Pos2, screen: &ScreenDescriptor) -> Vec2 {
    (Vec2::new(at.x, at.y) * screen.pixels_per_point).round()
}

pub(super) fn size_in_pixels(rect: Rect, screen: &ScreenDescriptor) -> UVec2 {
    (in_pixels(rect.max, screen) - in_pixels(rect.min, screen)).as_uvec2()
}

pub(super) fn place(canvas: &Canvas, rect: Rect, screen: &ScreenDescriptor) {
    canvas.move_to(in_pixels(rect.min, screen), UVec2::from(screen.size_in_pixels).as_vec2());
}

/// egui clamps its own viewport to the screen, which would squash a picture that is half off it.
pub(super) fn paint(canvas: &Canvas, info: &PaintCallbackInfo, pass: &mut RenderPass) {
    let [width, height] = info.screen_size_px.map(|side| side as f32);
    pass.set_viewport(0.0, 0.0, width, height, 0.0, 1.0);
    canvas.paint(pass);
}

struct LivePicture {
    graphics: Graphics,
    scene: Arc<SharedScene>,
    is_stage: bool,
    rect: Rect,
}

impl CallbackTrait for LivePicture {
    fn prepare(
        &self,
        device: &Device,
        queue: &Queue,
        screen: &ScreenDescriptor,
        encoder: &mut CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<CommandBuffer> {
        if let Some(painter) = self.graphics.painter(device, queue, resources) {
            let size = size_in_pixels(self.rect, screen);
            painter.pictures[usize::from(self.is_stage)].prepare(
                encoder,
                &self.scene.live().frame(),
                size,
            );
            place(&painter.pictures[usize::from(self.is_stage)], self.rect, screen);
            // After the first picture, which should not wait for it.
            painter.warm_up.get_or_insert_with(|| WarmUp::start(painter.renderer.clone()));
        }
        Vec::new()
    }

    fn paint(
        &self,
        info: PaintCallbackInfo,
        pass: &mut RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(painter) = resources.get::<Painter>() {
            paint(&painter.pictures[usize::from(self.is_stage)], &info, pass);
        }
    }
}
