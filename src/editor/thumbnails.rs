//! Small portraits of looks, from the real renderer. Each is kept while it is on screen.

use super::painter::{Graphics, Subject};
use super::theme;
use crate::render::{Canvas, Composite, Renderer};
use crate::settings::{Param, Settings};
use crate::show::Show;
use egui::{Align2, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};
use egui_wgpu::CallbackResources;
use glam::UVec2;
use std::collections::HashMap;
use std::sync::Arc;
use wgpu::CommandEncoder;

const SIDE: f32 = 81.0;
/// Spreads a new gallery's work over a few frames.
const DRAWS_PER_FRAME: u32 = 3;
/// While automation keeps changing the colours, this gives every thumbnail its turn.
const FRAMES_BETWEEN_DRAWS: u64 = 12;

/// A thumbnail with its name under it. Returns true when clicked.
pub fn tile(
    ui: &mut Ui,
    graphics: &Graphics,
    name: &str,
    settings: Settings,
    selected: bool,
) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(SIDE, SIDE + 17.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, selected, name));
    if ui.is_rect_visible(rect) {
        let (painter, square) = (ui.painter(), rect.with_max_y(rect.top() + SIDE));
        painter.rect_filled(square, 0, theme::WELL);
        let portrait = Portrait {
            key: response.id,
            settings: settings.with([(Param::Scale, 1.2)]),
            frame: ui.cumulative_frame_nr(),
        };
        graphics.paint(ui, square, portrait);
        // A thick line in the panel's colour rounds the picture's corners.
        painter.rect_stroke(square, 8, (3.5, theme::PANEL), StrokeKind::Outside);
        if selected || response.hovered() {
            let color = if selected { theme::ACCENT } else { theme::DIM };
            painter.rect_stroke(square, 8, (2.0, color), StrokeKind::Middle);
        }
        let color = if selected { theme::TEXT } else { theme::DIM };
        let painter = painter.with_clip_rect(rect);
        painter.text(rect.center_bottom(), Align2::CENTER_BOTTOM, name, theme::SMALL_FONT, color);
    }
    response.clicked()
}

#[derive(Default)]
struct Thumbnails {
    drawn: HashMap<egui::Id, Thumbnail>,
    frame: u64,
    draws_left: u32,
}

struct Thumbnail {
    composite: Composite,
    shows: (Settings, UVec2),
    drawn_at: u64,
    seen_at: u64,
}

struct Portrait {
    key: egui::Id,
    settings: Settings,
    frame: u64,
}

impl Subject for Portrait {
    fn prepare(
        &self,
        renderer: &Arc<Renderer>,
        kept: &mut CallbackResources,
        encoder: &mut CommandEncoder,
        size: UVec2,
    ) {
        let thumbnails = kept.entry().or_insert_with(Thumbnails::default);
        if thumbnails.frame != self.frame {
            thumbnails.drawn.retain(|_, old| old.seen_at == thumbnails.frame);
            (thumbnails.frame, thumbnails.draws_left) = (self.frame, DRAWS_PER_FRAME);
        }
        let shows = (self.settings.clone(), size);
        let is_due = thumbnails.drawn.get(&self.key).is_none_or(|old| {
            old.shows != shows && self.frame - old.drawn_at >= FRAMES_BETWEEN_DRAWS
        });
        if is_due && thumbnails.draws_left > 0 {
            thumbnails.draws_left -= 1;
            let mut show = Show::portrait(self.settings.clone());
            let composite = Canvas::new(renderer.clone()).prepare(encoder, show.frame(0.0), size);
            let fresh = Thumbnail { composite, shows, drawn_at: self.frame, seen_at: self.frame };
            thumbnails.drawn.insert(self.key, fresh);
        }
        if let Some(thumbnail) = thumbnails.drawn.get_mut(&self.key) {
            thumbnail.seen_at = self.frame;
        }
    }

    fn composite<'a>(&self, kept: &'a CallbackResources) -> Option<&'a Composite> {
        Some(&kept.get::<Thumbnails>()?.drawn.get(&self.key)?.composite)
    }
}
