//! The picture, what the mouse does to it, and what lies over it.

use super::edits::Edits;
use super::painter::Graphics;
use super::requests::Requests;
use super::theme;
use crate::body::applies;
use crate::body::sphere::{degrees_from_rotation, rotation_from_degrees};
use crate::live::Command;
use crate::settings::{Background, Param};
use crate::show::Frame;
use crate::show::layout::{Area, Layout};
use crate::speaker::camera;
use egui::{Align2, Button, Color32, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use glam::{Quat, UVec2, Vec2, Vec3};

/// Dragging across the shorter side turns the body by this much.
const DRAG_RADIANS: f32 = 3.2;
const ZOOM_PER_POINT: f32 = 0.0015;

pub fn show(
    ui: &mut Ui,
    frame: Frame,
    edits: &mut Edits,
    graphics: &Graphics,
    requests: &mut Requests,
) {
    let rect = ui.max_rect();
    let response = ui.interact(rect, ui.scope_id().with("picture"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
    let on_frame = |offset: egui::Vec2| Vec2::new(offset.x, -offset.y) / rect.size().min_elem();

    let drag = on_frame(response.drag_delta());
    if drag.is_finite() && drag != Vec2::ZERO && applies(Param::RotationX, edits.settings()) {
        let turn = Quat::from_scaled_axis(Vec3::new(-drag.y, drag.x, 0.0) * DRAG_RADIANS);
        let before = rotation_from_degrees(edits.settings().vector(Param::ROTATION));
        edits.set_all(
            Param::ROTATION.into_iter().zip(degrees_from_rotation(turn * before).to_array()),
        );
    }
    if response.hovered() {
        let zoom = (ui.input(|input| input.smooth_scroll_delta.y) * ZOOM_PER_POINT).exp();
        edits.set(Param::Scale, edits.get(Param::Scale) * zoom);
    }
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked())
        && let Some(direction) = pick(&frame, rect, pointer)
    {
        requests.give(Command::Dent(direction));
    }

    // The frame may show a change later than the controls do.
    if frame.backdrop.kind == Background::Transparent {
        chequers(ui, rect);
    }
    graphics.paint_frame(ui, rect, frame);
}

/// The direction on the first body, wherever it sits, that lies under the pointer.
fn pick(frame: &Frame, rect: Rect, pointer: Pos2) -> Option<Vec3> {
    let [size, pointer] = [rect.size(), pointer - rect.min].map(|it| Vec2::new(it.x, it.y));
    let layout =
        Layout::new(frame.speakers.len(), &frame.dressing, size.as_uvec2().max(UVec2::ONE));
    let Area { corner, size } = layout.seats[0].body;
    let offset = (pointer - corner.as_vec2() - size.as_vec2() / 2.0) / size.min_element() as f32;
    camera::pick(&frame.speakers[0].look, Vec2::new(offset.x, -offset.y))
}

pub fn chequers(ui: &Ui, rect: Rect) {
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

pub fn pill(ui: &mut Ui, text: &str, place: Align2, fill: Color32) {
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
