//! Small controls that several parts of the editor share.

use super::edits::Edits;
use super::icons::Icon;
use super::theme;
use crate::settings::{Kind, Param};
use egui::text::{CCursor, CCursorRange};
use egui::{
    Align, Align2, Button, Color32, CursorIcon, Key, Layout, Margin, Rect, Response, RichText,
    Role, Sense, Stroke, TextEdit, Ui, UiBuilder, WidgetInfo, lerp, pos2, vec2,
};

/// `black_hole` as "Black hole".
pub fn title(id: &str) -> String {
    let (first, rest) = id.split_at(id.ceil_char_boundary(1));
    first.to_uppercase() + &rest.replace('_', " ")
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    ui.label(heading_text(text));
}

pub(super) fn heading_text(text: &str) -> RichText {
    let text = RichText::new(text.to_uppercase()).font(theme::SMALL_FONT).extra_letter_spacing(1.4);
    text.color(theme::ACCENT)
}

/// Shows a value, and after a click a field to type another. Returns the text once it is entered.
pub(super) fn typed_value(ui: &mut Ui, rect: Rect, label: &str, shown: &str) -> Option<String> {
    let id = ui.scope_id().with(label);
    let field_id = id.with("field");
    let Some(mut text) = ui.data(|data| data.get_temp::<String>(id)) else {
        let response = ui.interact(rect, id, Sense::CLICK).on_hover_cursor(CursorIcon::Text);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
        let anchor = rect.right_center();
        ui.painter().text(anchor, Align2::RIGHT_CENTER, shown, theme::BODY_FONT, theme::TEXT);
        if response.on_hover_text("Click to type a value").clicked() {
            let mut state = TextEdit::load_state(ui, field_id).unwrap_or_default();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(shown.chars().count()));
            state.cursor.set_char_range(Some(all));
            state.store(ui, field_id);
            ui.data_mut(|data| data.insert_temp(id, shown.to_owned()));
            ui.memory_mut(|memory| memory.request_focus(field_id));
        }
        return None;
    };
    let field = TextEdit::singleline(&mut text).id(field_id).char_limit(24);
    let field = field.align(Align2::RIGHT_CENTER).margin(Margin::symmetric(3, 1));
    if ui.new_child(UiBuilder::new().max_rect(rect)).add(field).has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (text != shown && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// A row of labels in one well. Returns the one that was clicked.
pub(super) fn segments(
    ui: &mut Ui,
    width: f32,
    labels: &[String],
    selected: Option<usize>,
    help: &str,
) -> Option<usize> {
    let (id, well) = ui.allocate_space(vec2(width, 26.0));
    ui.painter().rect_filled(well, theme::RADIUS, theme::WELL);
    let layout = |label: &String| {
        ui.painter().layout_no_wrap(label.clone(), theme::BODY_FONT, Color32::PLACEHOLDER)
    };
    let texts: Vec<_> = labels.iter().map(layout).collect();
    let padding =
        (width - texts.iter().map(|text| text.size().x).sum::<f32>()) / texts.len() as f32;
    let (mut left, mut clicked) = (well.left(), None);
    for (index, text) in texts.into_iter().enumerate() {
        let rect = Rect::from_x_y_ranges(left..=left + text.size().x + padding, well.y_range());
        left = rect.right();
        let is_selected = selected == Some(index);
        let response = ui.interact(rect, id.with(index), Sense::CLICK).on_hover_text(help);
        response.widget_info(|| {
            WidgetInfo::selected(Role::RadioButton, true, is_selected, &labels[index])
        });
        if is_selected {
            ui.painter().rect_filled(rect.shrink(2.0), 5, theme::SELECTED);
        }
        let color = if is_selected || response.hovered() { Color32::WHITE } else { theme::DIM };
        ui.painter().galley(rect.center() - text.size() / 2.0, text, color);
        clicked = clicked.or(response.clicked().then_some(index));
    }
    clicked
}

pub(super) fn choice(ui: &mut Ui, edits: &mut Edits, param: Param) {
    let spec = param.spec();
    let Kind::Choice(ids) = spec.kind else { return };
    let labels: Vec<_> = ids.iter().map(|id| title(id)).collect();
    let selected = Some(edits.get(param) as usize);
    if let Some(index) = segments(ui, ui.available_width(), &labels, selected, spec.help) {
        edits.set(param, index as f32);
    }
}

pub(super) fn switch(ui: &mut Ui, edits: &mut Edits, param: Param) {
    let (spec, is_on) = (param.spec(), edits.settings().is_on(param));
    if labelled_switch(ui, spec.name, spec.help, is_on) {
        edits.set(param, f32::from(!is_on));
    }
}

/// Returns true when clicked.
pub fn labelled_switch(ui: &mut Ui, label: &str, help: &str, is_on: bool) -> bool {
    let response = switch_in(ui, ui.available_width(), label, is_on);
    let anchor = response.rect.left_center();
    ui.painter().text(anchor, Align2::LEFT_CENTER, label, theme::BODY_FONT, theme::DIM);
    response.on_hover_text(help).clicked()
}

/// A switch that does not show its label. Returns true when clicked.
pub(super) fn bare_switch(ui: &mut Ui, label: &str, help: &str, is_on: bool) -> bool {
    switch_in(ui, 36.0, label, is_on).on_hover_text(help).clicked()
}

fn switch_in(ui: &mut Ui, width: f32, label: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 24.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), is_on, label));
    let on = ui.animate_bool(response.id, is_on);
    let pill = Align2::RIGHT_CENTER.align_size_within_rect(vec2(32.0, 17.0), rect);
    let knob = pos2(lerp(pill.x_range().shrink(8.5), on), pill.center().y);
    ui.painter().rect_filled(pill, 9, theme::LINE.lerp_to_gamma(theme::ACCENT, on));
    ui.painter().circle_filled(knob, 6.0, theme::TEXT);
    response
}

pub(super) fn value_button(ui: &mut Ui, label: &str, value: &str, is_open: bool) -> Response {
    let response = ui.add(Button::new("").selected(is_open).min_size(vec2(142.0, 26.0)));
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(value.to_owned()),
        ..WidgetInfo::labeled(Role::ComboBox, true, label)
    });
    let inside = response.rect.shrink2(vec2(10.0, 0.0));
    let painter = ui.painter_at(inside.with_max_x(inside.right() - 11.0));
    let caption = painter.text(
        inside.left_center(),
        Align2::LEFT_CENTER,
        label,
        theme::SMALL_FONT,
        theme::DIM,
    );
    let start = caption.right_center() + vec2(7.0, 0.0);
    painter.text(start, Align2::LEFT_CENTER, value, theme::BODY_FONT, theme::TEXT);
    Icon::Down.paint(
        ui.painter(),
        inside.right_center() - vec2(4.0, 0.0),
        Stroke::new(1.3, theme::DIM),
    );
    response
}

pub(super) fn wide_button(ui: &mut Ui, label: &str, fill: Option<Color32>) -> Response {
    let button = Button::new(label);
    ui.add_sized(
        [ui.available_width(), 32.0],
        match fill {
            Some(fill) => button.fill(fill),
            None => button,
        },
    )
}

/// A label, and a value that can be typed over.
pub(super) fn typed_row(ui: &mut Ui, label: &str, shown: &str) -> Option<String> {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), 20.0));
    ui.painter().text(row.left_center(), Align2::LEFT_CENTER, label, theme::BODY_FONT, theme::DIM);
    typed_value(ui, row.with_min_x(row.right() - 70.0), &format!("{label} value"), shown)
}

/// A row with `end` at its right, added from right to left, and `rest` in the room that is left.
pub(super) fn beside<T>(
    ui: &mut Ui,
    end: impl FnOnce(&mut Ui),
    rest: impl FnOnce(&mut Ui) -> T,
) -> T {
    let row = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let contents = |ui: &mut Ui| {
        end(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), rest).inner
    };
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), contents).inner
}

/// A text field that fills its row.
pub(super) fn text_field(
    ui: &mut Ui,
    label: &str,
    hint: &str,
    text: &mut String,
    most_letters: usize,
) -> Response {
    let field = TextEdit::singleline(text).id_salt(label).hint_text(hint).char_limit(most_letters);
    let field = field.align(Align2::LEFT_CENTER).margin(Margin::symmetric(8, 4));
    let response = ui.add_sized([ui.available_width(), 26.0], field);
    ui.accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

/// A value in a well that can be typed over. Returns the text once it is entered.
pub(super) fn typed_well(ui: &mut Ui, width: f32, label: &str, shown: &str) -> Option<String> {
    let (_, well) = ui.allocate_space(vec2(width, 26.0));
    ui.painter().rect_filled(well, theme::RADIUS, theme::WELL);
    typed_value(ui, well.shrink2(vec2(8.0, 3.0)), label, shown)
}

/// A drop-down list of values with their names.
pub fn list<T: PartialEq>(
    ui: &mut Ui,
    id: &str,
    help: &str,
    picked: &mut T,
    options: Vec<(T, String)>,
) -> Response {
    let name = options.iter().find(|(option, _)| option == picked).map_or("", |(_, name)| name);
    let list = egui::ComboBox::from_id_salt(id)
        .width(ui.available_width())
        .height(320.0)
        .truncate()
        .selected_text(name);
    let list = list.show_ui(ui, |ui| {
        for (option, name) in options {
            ui.selectable_value(picked, option, name);
        }
    });
    list.response.on_hover_text(help)
}
