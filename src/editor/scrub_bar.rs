//! The preview's timeline: a playhead, and a handle each for the in and out points.

use super::theme;
use egui::{CursorIcon, Rect, Response, Sense, Ui, WidgetInfo, lerp, pos2, remap_clamp, vec2};

const HANDLE_WIDTH: f32 = 10.0;

/// All are in seconds.
pub struct ScrubBar {
    pub length: f64,
    pub playhead: f64,
    pub from: f64,
    pub to: f64,
    /// How far a seek has come, while one is under way.
    pub reached: Option<f64>,
}

/// What the mouse holds, and the time that it points at.
pub enum Grip {
    Playhead(f64),
    In(f64),
    Out(f64),
}

pub type GripAt = fn(f64) -> Grip;

impl ScrubBar {
    pub fn show(&self, ui: &mut Ui) -> Option<Grip> {
        let (id, rect) = ui.allocate_space(vec2(ui.available_width(), 32.0));
        let track = rect.shrink2(vec2(HANDLE_WIDTH, 9.0));
        let length = self.length.max(f64::EPSILON);
        let x_of = |seconds: f64| lerp(track.x_range(), (seconds / length).clamp(0.0, 1.0) as f32);
        let span = |from, to| Rect::from_x_y_ranges(x_of(from)..=x_of(to), track.y_range());
        let control = |area: Rect, label: &str, seconds: f64| {
            let response = ui.interact(area, id.with(label), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::slider(true, seconds, label));
            response
        };
        let pointed_at = |response: &Response, offset: f32| {
            let x = response.interact_pointer_pos()?.x - offset;
            Some(f64::from(remap_clamp(x, track.x_range(), 0.0..=1.0)) * self.length)
        };

        let painter = ui.painter();
        painter.rect_filled(track, 2, theme::RAISED);
        painter.rect_filled(span(self.from, self.to), 0, theme::SELECTED);
        if let Some(reached) = self.reached {
            let line = span(0.0, reached).with_min_y(track.bottom() - 3.0);
            painter.rect_filled(line, 0, theme::VOICE);
        }
        let bar = control(rect, "Scrub bar", self.playhead);
        let mut grip = pointed_at(&bar, 0.0).map(Grip::Playhead);
        // The handles lie outside the range, so that neither can hide the other.
        let handles: [(_, _, _, GripAt); 2] =
            [("In point", self.from, -0.5, Grip::In), ("Out point", self.to, 0.5, Grip::Out)];
        for (label, seconds, side, gripped) in handles {
            let centre = pos2(x_of(seconds) + side * HANDLE_WIDTH, track.center().y);
            let area = Rect::from_center_size(centre, vec2(HANDLE_WIDTH, 22.0));
            let handle = control(area, label, seconds)
                .on_hover_cursor(CursorIcon::ResizeHorizontal)
                .on_hover_text(format!("{label}. Drag it to export only a part"));
            let is_lit = handle.hovered() || handle.dragged();
            painter.rect_filled(area, 3, if is_lit { theme::TEXT } else { theme::ACCENT });
            painter.vline(centre.x, area.y_range().shrink(7.0), (1.5, theme::PANEL));
            if handle.dragged() {
                grip = pointed_at(&handle, side * HANDLE_WIDTH).map(gripped);
            }
        }
        let x = x_of(self.playhead);
        painter.vline(x, rect.y_range().shrink(2.0), (2.0, theme::TEXT));
        painter.circle_filled(pos2(x, rect.top() + 3.0), 4.0, theme::TEXT);
        grip
    }
}
