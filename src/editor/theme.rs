//! Near-black violet, so that the body's colours are the brightest thing in the window.

use egui::{
    Color32, Context, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, Theme, vec2,
};

pub const WELL: Color32 = Color32::from_rgb(11, 10, 17);
pub const PANEL: Color32 = Color32::from_rgb(20, 19, 29);
pub const RAISED: Color32 = Color32::from_rgb(35, 33, 50);
pub const LINE: Color32 = Color32::from_rgb(52, 49, 73);
pub const DIM: Color32 = Color32::from_rgb(160, 156, 186);
pub const TEXT: Color32 = Color32::from_rgb(236, 234, 246);
pub const ACCENT: Color32 = Color32::from_rgb(150, 118, 255);
pub const SELECTED: Color32 = Color32::from_rgb(76, 56, 156);
pub const VOICE: Color32 = Color32::from_rgb(72, 214, 240);
pub const ALERT: Color32 = Color32::from_rgb(255, 104, 158);

pub const RECORDING: Color32 = Color32::from_rgb(196, 40, 84);

pub const RADIUS: CornerRadius = CornerRadius::same(6);
pub const BODY_FONT: FontId = FontId::proportional(13.0);
pub const SMALL_FONT: FontId = FontId::proportional(11.0);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    // A zoom would resize the window behind the host's back.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles.insert(TextStyle::Body, BODY_FONT);
        style.text_styles.insert(TextStyle::Button, BODY_FONT);
        style.text_styles.insert(TextStyle::Small, SMALL_FONT);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 7.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size.y = 26.0;
        style.spacing.menu_margin = Margin::same(10);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.menu_corner_radius = CornerRadius::same(10);
        visuals.popup_shadow =
            Shadow { offset: [0, 8], blur: 24, spread: 0, color: Color32::from_black_alpha(140) };
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, DIM),
            (&mut widgets.inactive, RAISED, TEXT),
            (&mut widgets.hovered, LINE, Color32::WHITE),
            (&mut widgets.active, SELECTED, Color32::WHITE),
            (&mut widgets.open, LINE, Color32::WHITE),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
            (widget.fg_stroke.color, widget.corner_radius, widget.expansion) = (text, RADIUS, 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
    });
}
