//! The side panel's tabs of parameters.

use super::edits::Edits;
use super::slider::{joint_slider, slider};
use super::widgets::{choice, heading, labelled_switch, switch};
use super::{color_picker, theme};
use crate::body::applies;
use crate::body::sphere::SKINS;
use crate::settings::{Background, Hears, Param};
use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, vec2};

fn sliders(ui: &mut Ui, edits: &mut Edits, params: &[Param]) {
    params.iter().for_each(|&param| slider(ui, edits, param));
}

pub fn voice(ui: &mut Ui, edits: &mut Edits) {
    let hears_anything = edits.settings().hears() == Hears::Anything;
    if labelled_switch(ui, "Hear anything", Param::Hears.spec().help, hears_anything) {
        edits.set(Param::Hears, f32::from(!hears_anything));
    }
    switch(ui, edits, Param::AutoLevel);
    sliders(ui, edits, &[Param::Gain, Param::Delay]);
    heading(ui, "Reaction");
    sliders(ui, edits, &[Param::Expression, Param::Reactivity, Param::Response, Param::Transients]);
    heading(ui, "Bands");
    sliders(ui, edits, &[Param::Bass, Param::Mid, Param::Treble]);
}

pub fn shape(ui: &mut Ui, edits: &mut Edits) {
    if !applies(Param::Density, edits.settings()) {
        return;
    }
    heading(ui, "Relief");
    axes(ui, edits, Param::SPIKES);
    axes(ui, edits, Param::AMPLITUDE);
    slider(ui, edits, Param::Density);
    heading(ui, "Mesh");
    sliders(ui, edits, &[Param::Seed, Param::Resolution]);
}

pub fn motion(ui: &mut Ui, edits: &mut Edits) {
    heading(ui, "At rest");
    axes(ui, edits, Param::DRIFT);
    slider(ui, edits, Param::Breathing);
    if applies(Param::SpinX, edits.settings()) {
        heading(ui, "Spin");
        sliders(ui, edits, &Param::SPIN);
    }
    heading(ui, "States");
    sliders(ui, edits, &[Param::Transition, Param::ThinkingTime]);
}

pub fn look(ui: &mut Ui, edits: &mut Edits) {
    heading(ui, "Colours");
    let has_skin = applies(Param::Skin, edits.settings());
    let count = if has_skin { SKINS[edits.get(Param::Skin) as usize].colors } else { 3 };
    let width = (ui.available_width() + 6.0) / count as f32 - 6.0;
    ui.horizontal(|ui| {
        for &color in &Param::COLORS[..count] {
            color_picker::swatch(ui, edits, color, width);
        }
    });
    heading(ui, "Surface");
    sliders(ui, edits, &[Param::Shininess, Param::Glow, Param::Opacity]);
    if applies(Param::Wireframe, edits.settings()) {
        switch(ui, edits, Param::Wireframe);
    }
}

pub fn background(ui: &mut Ui, edits: &mut Edits) {
    heading(ui, "Background");
    choice(ui, edits, Param::Background);
    if edits.settings().background() != Background::Transparent {
        color_picker::swatch(ui, edits, Param::COLORS[3], ui.available_width());
    }
}

pub fn placement(ui: &mut Ui, edits: &mut Edits) {
    heading(ui, "Placement");
    slider(ui, edits, Param::Scale);
    sliders(ui, edits, &Param::ROTATION);
}

/// One slider for x, y and z while they are linked, and three otherwise.
fn axes(ui: &mut Ui, edits: &mut Edits, params: [Param; 3]) {
    if !applies(params[0], edits.settings()) {
        return;
    }
    let first = params[0].spec();
    let (name, id) = (first.name.trim_end_matches(" X"), ui.scope_id().with(("split", first.id)));
    let is_split = params.iter().any(|&param| edits.get(param) != edits.get(params[0]))
        || ui.data(|data| data.get_temp(id).unwrap_or(false));
    let row = if is_split {
        let row = joint_slider(ui, edits, first.name, &params[..1]);
        sliders(ui, edits, &params[1..]);
        row
    } else {
        joint_slider(ui, edits, name, &params)
    };

    let chip = Rect::from_min_size(row.min + vec2(88.0, 1.0), vec2(62.0, 16.0));
    let response = ui.interact(chip, id, Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::selected(Role::CheckBox, true, !is_split, format!("Link {name}"))
    });
    let (text, help) = match is_split {
        true => ("link xyz", "Gives all three axes the value of X"),
        false => ("split xyz", "Sets the three axes one by one"),
    };
    ui.painter().rect_filled(chip, 8, if response.hovered() { theme::LINE } else { theme::RAISED });
    ui.painter().text(chip.center(), Align2::CENTER_CENTER, text, theme::SMALL_FONT, theme::DIM);
    if response.on_hover_text(help).clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_split));
        let value = edits.get(params[0]);
        edits.set_all(params.map(|param| (param, value)));
    }
}
