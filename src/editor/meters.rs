//! Shows why the body moves or does not: the spectrum, its bands, the level, the push, and the
//! voice's pitch and mouth.

use super::theme;
use crate::hearing::{BAND_EDGES, BINS, Reading, Viseme};
use egui::{
    Align2, Color32, Mesh, Rect, Role, Sense, Shape, Ui, Vec2, WidgetInfo, lerp, pos2, vec2,
};

const BAND_NAMES: [&str; 4] = ["Bass", "Mid", "Treble", "Air"];
const FULL_LEVEL: f32 = 0.5;

/// The frequency axis is a square root, which gives each band a fair share of the width.
pub fn spectrum(ui: &mut Ui, size: Vec2, bins: &[u8; BINS], reading: &Reading) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Spectrum"));
    response.on_hover_text("What the body hears, after auto level. The lines are the band levels");
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, theme::RADIUS, theme::WELL);
    let plot = rect.shrink2(vec2(6.0, 4.0));
    let y_of = |level: f32| plot.bottom() - level * plot.height();
    let color = if reading.active { theme::VOICE } else { theme::DIM };

    let columns = (plot.width() / 2.0).max(1.0) as usize;
    let bin_at = |column: usize| (column * column * BINS / (columns * columns)).min(BINS - 1);
    let (mut area, mut outline) = (Mesh::default(), Vec::new());
    for column in 0..=columns {
        let loudest = bins[bin_at(column)..=bin_at(column + 1)].iter().max();
        let level = f32::from(loudest.copied().unwrap_or(0)) / 255.0;
        let x = lerp(plot.x_range(), column as f32 / columns as f32);
        outline.push(pos2(x, y_of(level)));
        area.colored_vertex(pos2(x, y_of(level)), color.gamma_multiply(0.08 + 0.6 * level));
        area.colored_vertex(pos2(x, plot.bottom()), color.gamma_multiply(0.08));
        if let Some(first) = (2 * column as u32).checked_sub(2) {
            area.add_triangle(first, first + 1, first + 2);
            area.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    painter.add(area);
    painter.add(Shape::line(outline, (1.0, color.gamma_multiply(0.7))));

    let edges = BAND_EDGES.map(|bin| lerp(plot.x_range(), (bin as f32 / BINS as f32).sqrt()));
    for (band, &[left, right]) in edges.array_windows().enumerate() {
        if band > 0 {
            painter.vline(left, rect.y_range(), (1.0, theme::RAISED));
        }
        painter.hline(left + 2.0..=right - 2.0, y_of(reading.bands[band]), (1.5, theme::ACCENT));
        if right - left > 36.0 || band == 3 {
            let corner = pos2(right - 4.0, plot.top());
            painter.text(
                corner,
                Align2::RIGHT_TOP,
                BAND_NAMES[band],
                theme::SMALL_FONT,
                theme::DIM,
            );
        }
    }
}

pub fn level(ui: &mut Ui, reading: &Reading, threshold: f32) {
    let fraction = |level: f32| (level / FULL_LEVEL).sqrt();
    let color = if reading.active { theme::VOICE } else { theme::DIM };
    let help = "The body wakes when the level passes the mark, which Sensitivity moves";
    let bar = meter(ui, "Level", help, reading.level, fraction(reading.level), color);
    let x = lerp(bar.x_range(), fraction(threshold));
    ui.painter().vline(x, bar.y_range().expand(3.0), (2.0, theme::ALERT));
}

pub fn push(ui: &mut Ui, reading: &Reading) {
    let help = "How hard the voice pushes the body. Speech gives about 0.15 to 0.5";
    meter(ui, "Push", help, reading.push, reading.push, theme::ACCENT);
}

pub fn pitch(ui: &mut Ui, reading: &Reading) {
    let help = "The voice's pitch. The dot shows where it lies in this speaker's own range";
    let hz = reading.pitch_hz;
    let text = if hz > 0.0 { format!("{hz:.0} Hz") } else { "–".into() };
    let bar = readout(ui, "Pitch", help, hz, &text);
    if hz > 0.0 {
        let x = lerp(bar.x_range().shrink(3.5), 0.5 + 0.5 * reading.intonation);
        ui.painter().circle_filled(pos2(x, bar.center().y), 3.5, theme::VOICE);
    }
}

pub fn mouth(ui: &mut Ui, Reading { mouth, .. }: &Reading) {
    let help = "The shape of the mouth: a, e, i, o, u, m for closed lips, or s for a hiss";
    let strongest = mouth.strongest();
    let bar = readout(ui, "Mouth", help, strongest as u8 as f32, strongest.id());
    let shapes = &Viseme::ALL[1..];
    let width = bar.width() / shapes.len() as f32;
    for (index, &viseme) in shapes.iter().enumerate() {
        let cell = Rect::from_min_size(
            bar.min + vec2(width * index as f32, 0.0),
            vec2(width, bar.height()),
        );
        let color = theme::RAISED.lerp_to_gamma(theme::VOICE, mouth.share(viseme));
        ui.painter().rect_filled(cell.shrink2(vec2(1.0, 0.0)), 2, color);
    }
}

fn meter(ui: &mut Ui, name: &str, help: &str, value: f32, fraction: f32, color: Color32) -> Rect {
    let bar = readout(ui, name, help, value, &format!("{value:.2}"));
    ui.painter().rect_filled(bar.with_max_x(lerp(bar.x_range(), fraction.min(1.0))), 3, color);
    bar
}

/// A name and a value over an empty bar, which it returns.
fn readout(ui: &mut Ui, name: &str, help: &str, value: f32, text: &str) -> Rect {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 29.0), Sense::hover());
    response.widget_info(|| WidgetInfo {
        value: Some(value.into()),
        ..WidgetInfo::labeled(Role::ProgressIndicator, true, name)
    });
    response.on_hover_text(help);
    let bar = Rect::from_x_y_ranges(rect.x_range(), rect.bottom() - 9.0..=rect.bottom() - 2.0);
    let painter = ui.painter();
    painter.text(rect.left_top(), Align2::LEFT_TOP, name, theme::BODY_FONT, theme::DIM);
    painter.text(rect.right_top(), Align2::RIGHT_TOP, text, theme::BODY_FONT, theme::TEXT);
    painter.rect_filled(bar, 3, theme::WELL);
    bar
}
