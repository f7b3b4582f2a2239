//! The control for a number: drag it, Shift for fine, double-click to reset, click its value to type.

use super::edits::Edits;
use super::{theme, widgets};
use crate::body::applies;
use crate::settings::{Param, Spec};
use egui::{Align2, CursorIcon, Rect, Response, Sense, Ui, WidgetInfo, lerp, pos2, vec2};

const FINE: f32 = 0.1;

pub fn slider(ui: &mut Ui, edits: &mut Edits, param: Param) {
    if applies(param, edits.settings()) {
        joint_slider(ui, edits, param.spec().name, &[param]);
    }
}

/// One slider that sets all of `params`, and shows the first.
pub fn joint_slider(ui: &mut Ui, edits: &mut Edits, label: &str, params: &[Param]) -> Rect {
    let (spec, value) = (params[0].spec(), edits.get(params[0]));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 32.0));
    let id = ui.scope_id().with(spec.id);
    let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, value.into(), label));
    let response = response.on_hover_text(spec.help).on_hover_cursor(CursorIcon::ResizeHorizontal);
    let track = Rect::from_x_y_ranges(
        rect.x_range().shrink(5.0),
        rect.bottom() - 9.0..=rect.bottom() - 5.0,
    );
    paint(ui, &response, track, spec, value);
    ui.painter().text(
        rect.left_top() + vec2(0.0, 9.0),
        Align2::LEFT_CENTER,
        label,
        theme::BODY_FONT,
        theme::DIM,
    );

    let field = Rect::from_min_size(rect.right_top() - vec2(70.0, 0.0), vec2(70.0, 18.0));
    let typed = widgets::typed_value(ui, field, &format!("{label} value"), &spec.format(value));
    let mut wanted = typed.and_then(|text| spec.read(&text));
    if response.double_clicked() {
        wanted = Some(spec.default);
    } else if response.is_pointer_button_down_on() {
        params.iter().for_each(|&param| _ = edits.hold(param));
        wanted = dragged_fraction(ui, &response, track.width(), spec.fraction_of(value))
            .map(|fraction| spec.value_at(fraction));
    } else {
        ui.data_mut(|data| data.remove::<f32>(id));
    }
    if let Some(value) = wanted {
        edits.set_all(params.iter().map(|&param| (param, value)));
    }
    rect
}

/// The fraction is kept between frames, so that slow drags add up on a whole number too.
fn dragged_fraction(ui: &Ui, response: &Response, width: f32, start: f32) -> Option<f32> {
    let speed = if ui.input(|input| input.modifiers.shift) { FINE } else { 1.0 };
    let moved = response.drag_delta().x * speed / width;
    (moved != 0.0).then(|| {
        ui.data_mut(|data| {
            let fraction = data.get_temp_mut_or(response.id, start);
            *fraction = (*fraction + moved).clamp(0.0, 1.0);
            *fraction
        })
    })
}

fn paint(ui: &Ui, response: &Response, track: Rect, spec: &Spec, value: f32) {
    let x_of = |value| lerp(track.x_range(), spec.fraction_of(value));
    let handle = pos2(x_of(value), track.center().y);
    let rail = track.expand2(vec2(5.0, 0.0));
    let origin = if spec.lane.min < 0.0 { x_of(0.0) } else { rail.left() };
    let filled =
        Rect::from_x_y_ranges(origin.min(handle.x)..=origin.max(handle.x), track.y_range());
    let painter = ui.painter();
    painter.rect_filled(rail, 2, theme::RAISED);
    painter.rect_filled(filled, 2, theme::ACCENT);
    if response.hovered() || response.dragged() {
        painter.circle_filled(handle, 9.0, theme::ACCENT.gamma_multiply(0.3));
    }
    painter.circle_filled(handle, 5.0, theme::TEXT);
}
