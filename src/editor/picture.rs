//! The picture, what the mouse does to it, and what lies over it.

use super::{Editor, theme};
use crate::scene::camera;
use crate::settings::{Background, Param};
use egui::{Align2, Button, Color32, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use glam::{Quat, Vec2, Vec3};

/// Dragging across the shorter side turns the body by this much.
const DRAG_RADIANS: f32 = 3.2;
const ZOOM_PER_POINT: f32 = 0.0015;

impl Editor {
    pub(super) fn picture(&mut self, ui: &mut Ui) {
        let rect = ui.max_rect();
        let response = ui.interact(rect, ui.scope_id().with("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
        let on_frame = |offset: egui::Vec2| Vec2::new(offset.x, -offset.y) / rect.size().min_elem();

        let drag = on_frame(response.drag_delta());
        if drag.is_finite()
            && drag != Vec2::ZERO
            && crate::body::applies(Param::RotationX, self.edits.settings())
        {
            let turn = Quat::from_scaled_axis(Vec3::new(-drag.y, drag.x, 0.0) * DRAG_RADIANS);
            let before =
                camera::rotation_from_degrees(self.edits.settings().vector(Param::ROTATION));
            let degrees = camera::degrees_from_rotation(turn * before);
            self.edits.set_all(Param::ROTATION.into_iter().zip(degrees.to_array()));
        }
        if response.hovered() {
            let zoom = (ui.input(|input| input.smooth_scroll_delta.y) * ZOOM_PER_POINT).exp();
            self.edits.set(Param::Scale, self.edits.get(Param::Scale) * zoom);
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let look = self.instance.scene.live().look();
            if let Some(direction) = camera::pick(&look, on_frame(pointer - rect.center())) {
                self.instance.hub.values.dent(direction);
            }
        }

        // The scene may show a change later than the controls do.
        if self.instance.scene.live().scene().settings().background() == Background::Transparent {
            chequers(ui, rect);
        }
        self.graphics.paint_scene(ui, rect, &self.instance.scene);
    }
}

fn chequers(ui: &Ui, rect: Rect) {
    const SIDE: f32 = 24.0;
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0, Color32::from_gray(34));
    for row in 0..=(rect.height() / SIDE) as usize {
        for column in (row % 2..=(rect.width() / SIDE) as usize).step_by(2) {
            let corner = rect.min + vec2(column as f32, row as f32) * SIDE;
            painter.rect_filled(
                Rect::from_min_size(corner, vec2(SIDE, SIDE)),
                0,
                Color32::from_gray(46),
            );
        }
    }
}

pub fn notice(ui: &mut Ui, text: &str) {
    pill(ui, text, Align2::CENTER_BOTTOM, theme::RAISED);
}

pub fn badge(ui: &mut Ui, text: &str) {
    pill(ui, text, Align2::LEFT_TOP, theme::RECORDING);
}

fn pill(ui: &mut Ui, text: &str, place: Align2, fill: Color32) {
    let room = ui.max_rect().shrink(20.0);
    let galley = ui.painter().layout(text.to_owned(), theme::BODY_FONT, theme::TEXT, room.width());
    let rect = place.align_size_within_rect(galley.size(), room);
    let response = ui.interact(rect, ui.scope_id().with(place), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    ui.painter().rect_filled(rect.expand2(vec2(12.0, 6.0)), 13, fill.gamma_multiply(0.92));
    ui.painter().galley(rect.min, galley, theme::TEXT);
}

/// It shows only while the mouse moves, so that a capture of the window stays clean.
pub fn show_controls_button(ui: &mut Ui) -> bool {
    let is_wanted = ui.input(|input| {
        input.pointer.has_pointer() && input.pointer.time_since_last_movement() < 2.5
    });
    let rect =
        Align2::RIGHT_TOP.align_size_within_rect(vec2(110.0, 26.0), ui.max_rect().shrink(9.0));
    is_wanted && ui.put(rect, Button::new("Show controls")).clicked()
}
