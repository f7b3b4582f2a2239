//! A swatch that opens a pad for saturation and brightness, a strip of hues, and the exact values.

use super::edits::Edits;
use super::slider::joint_slider;
use super::{theme, widgets};
use crate::settings::{ColorParams, color};
use egui::{
    Color32, Mesh, Popup, PopupCloseBehavior, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use glam::Vec3;

fn color32(hsv: Vec3) -> Color32 {
    let [red, green, blue] = (color::rgb_from_hsv(hsv) * 255.0).round().to_array();
    Color32::from_rgb(red as u8, green as u8, blue as u8)
}

pub fn swatch(ui: &mut Ui, edits: &mut Edits, params: ColorParams, width: f32) {
    let label = params.hsv[0].spec().name.trim_end_matches(" hue");
    let (rect, response) = ui.allocate_exact_size(vec2(width, 30.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, label));
    let outline = Stroke::new(1.0, if response.hovered() { theme::TEXT } else { theme::LINE });
    let fill = color32(edits.settings().vector(params.hsv));
    ui.painter().rect(rect, theme::RADIUS, fill, outline, StrokeKind::Inside);
    if response.double_clicked() {
        edits.set_all(params.hsv.map(|param| (param, param.spec().default)));
    }
    let response = response.on_hover_text(format!("{label}: click to pick, double-click to reset"));
    Popup::from_toggle_button_response(&response)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .gap(6.0)
        .show(|ui| picker(ui, edits, params));
}

fn picker(ui: &mut Ui, edits: &mut Edits, params: ColorParams) {
    ui.set_width(220.0);
    let hsv = edits.settings().vector(params.hsv);
    let on_pad = |at: Vec2| Vec3::new(hsv.x, at.x, 1.0 - at.y);
    let on_strip = |at: Vec2| Vec3::new(360.0 * at.x, 1.0, 1.0);
    let mut picked = pad(ui, "Shades", 120.0, vec2(hsv.y, 1.0 - hsv.z), on_pad);
    let hue = pad(ui, "Hues", 14.0, vec2(hsv.x / 360.0, 0.5), on_strip);
    picked = picked.or(hue.map(|hue| hsv.with_x(hue.x)));

    let hex = color::hex_from_rgb(color::rgb_from_hsv(hsv));
    let typed = widgets::typed_row(ui, "Hex", &hex);
    picked = picked.or(typed.and_then(|text| color::rgb_from_hex(&text)).map(color::hsv_from_rgb));
    if let Some(hsv) = picked {
        edits.set_all(params.hsv.into_iter().zip(hsv.to_array()));
    }
    for (label, param) in ["Hue", "Saturation", "Brightness"].into_iter().zip(params.hsv) {
        joint_slider(ui, edits, label, &[param]);
    }
}

/// Paints `hsv_at` over a unit square, and returns the colour under a held pointer.
fn pad(
    ui: &mut Ui,
    label: &str,
    height: f32,
    marker: Vec2,
    hsv_at: impl Fn(Vec2) -> Vec3,
) -> Option<Vec3> {
    const CELLS: u32 = 12;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, label));
    let mut mesh = Mesh::default();
    for index in 0..(CELLS + 1) * (CELLS + 1) {
        let (column, row) = (index % (CELLS + 1), index / (CELLS + 1));
        let at = vec2(column as f32, row as f32) / CELLS as f32;
        mesh.colored_vertex(rect.lerp_inside(at), color32(hsv_at(at)));
        if column < CELLS && row < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 2, index + CELLS + 1);
        }
    }
    ui.painter().add(mesh);
    for (radius, color) in [(6.0, Color32::BLACK), (5.0, Color32::WHITE)] {
        ui.painter().circle_stroke(rect.lerp_inside(marker), radius, (1.5, color));
    }
    let within = |rect: Rect, pointer| (rect.clamp(pointer) - rect.min) / rect.size();
    response.interact_pointer_pos().map(|pointer| hsv_at(within(rect, pointer)))
}
