//! Draws the show, and thumbnails, inside egui's frame and on egui's device.

use crate::lock;
use crate::render::{Alpha, Canvas, Composite, Renderer, WarmUp};
use crate::show::Frame;
use egui::{PaintCallbackInfo, Rect, Ui};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait, ScreenDescriptor};
use glam::{UVec2, Vec2};
use std::sync::{Arc, Mutex, OnceLock};
use wgpu::{CommandBuffer, CommandEncoder, Device, Queue, RenderPass, TextureFormat};

/// Something that fills a rectangle with a picture, which it keeps in `kept` between frames.
pub(super) trait Subject: Send + Sync + 'static {
    fn prepare(
        &self,
        renderer: &Arc<Renderer>,
        kept: &mut CallbackResources,
        encoder: &mut CommandEncoder,
        size: UVec2,
    );

    fn composite<'a>(&self, kept: &'a CallbackResources) -> Option<&'a Composite>;
}

/// What the editor knows about its window's graphics.
#[derive(Clone, Default)]
pub struct Graphics {
    format: Arc<Mutex<Option<TextureFormat>>>,
    failure: Arc<OnceLock<String>>,
}

impl Graphics {
    /// Nothing is drawn until the window's format is known.
    pub fn set_format(&self, format: TextureFormat) {
        *lock(&self.format) = Some(format);
    }

    /// For a new device, to which the failures of the last mean nothing.
    pub fn afresh(&self) -> Self {
        Self { format: self.format.clone(), failure: Arc::default() }
    }

    pub(super) fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    pub fn paint_frame(&self, ui: &Ui, rect: Rect, frame: Frame) {
        let is_stage = ui.viewport_id() != egui::ViewportId::ROOT;
        self.paint(ui, rect, LivePicture { frame, is_stage });
    }

    pub(super) fn paint(&self, ui: &Ui, rect: Rect, subject: impl Subject) {
        if self.failure().is_none() {
            let painting = Painting { graphics: self.clone(), rect, subject };
            ui.painter().add(Callback::new_paint_callback(rect, painting));
        }
    }

    fn fail(&self, cause: &str) {
        if self.failure.set(format!("Drawing failed; reopen this window. {cause}")).is_ok() {
            tracing::error!("Orbvox cannot draw: {cause}");
        }
    }
}

struct Painting<T> {
    graphics: Graphics,
    rect: Rect,
    subject: T,
}

impl<T: Subject> CallbackTrait for Painting<T> {
    fn prepare(
        &self,
        device: &Device,
        queue: &Queue,
        screen: &ScreenDescriptor,
        encoder: &mut CommandEncoder,
        kept: &mut CallbackResources,
    ) -> Vec<CommandBuffer> {
        let Some(format) = *lock(&self.graphics.format) else { return Vec::new() };
        let renderer = Arc::clone(kept.entry().or_insert_with(|| {
            // By default wgpu panics, inside the host.
            let graphics = self.graphics.clone();
            device.on_uncaptured_error(Arc::new(move |error| graphics.fail(&format!("{error}"))));
            Arc::new(Renderer::new(device, queue, format, Alpha::Premultiplied))
        }));
        let [corner, far_corner] = [self.rect.min, self.rect.max]
            .map(|at| (Vec2::new(at.x, at.y) * screen.pixels_per_point).round());
        self.subject.prepare(&renderer, kept, encoder, (far_corner - corner).as_uvec2());
        if let Some(composite) = self.subject.composite(kept) {
            composite.move_to(corner, UVec2::from(screen.size_in_pixels).as_vec2());
        }
        // After the first picture, which should not wait for it.
        kept.entry().or_insert_with(|| WarmUp::start(renderer));
        Vec::new()
    }

    fn paint(
        &self,
        info: PaintCallbackInfo,
        pass: &mut RenderPass<'static>,
        kept: &CallbackResources,
    ) {
        if let Some(composite) = self.subject.composite(kept) {
            // egui clamps its viewport to the screen, which would squash a picture half off it.
            let [width, height] = info.screen_size_px.map(|side| side as f32);
            pass.set_viewport(0.0, 0.0, width, height, 0.0, 1.0);
            composite.paint(pass);
        }
    }
}

struct LivePicture {
    frame: Frame,
    is_stage: bool,
}

/// The editor's, then the stage's.
struct LiveCanvases([LiveCanvas; 2]);

struct LiveCanvas {
    canvas: Canvas,
    composite: Option<Composite>,
}

impl Subject for LivePicture {
    fn prepare(
        &self,
        renderer: &Arc<Renderer>,
        kept: &mut CallbackResources,
        encoder: &mut CommandEncoder,
        size: UVec2,
    ) {
        let new = |()| LiveCanvas { canvas: Canvas::new(renderer.clone()), composite: None };
        let both = kept.entry().or_insert_with(|| LiveCanvases([(); 2].map(new)));
        let live = &mut both.0[usize::from(self.is_stage)];
        live.composite = Some(live.canvas.prepare(encoder, &self.frame, size));
    }

    fn composite<'a>(&self, kept: &'a CallbackResources) -> Option<&'a Composite> {
        kept.get::<LiveCanvases>()?.0[usize::from(self.is_stage)].composite.as_ref()
    }
}
