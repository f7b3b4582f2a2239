//! Buttons whose faces are a few lines, so that they need no font.

use super::theme;
use egui::{Button, Painter, Pos2, Role, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

#[derive(Clone, Copy)]
pub enum Icon {
    Previous,
    Next,
    Down,
    Undo,
    Redo,
    Dice,
    Expand,
    Play,
    Pause,
    Rewind,
    Pencil,
    Bin,
    Cross,
}

/// Returns true when clicked.
pub fn icon_button(ui: &mut Ui, icon: Icon, enabled: bool, label: &str, help: &str) -> bool {
    let response = ui.add_enabled(enabled, Button::new("").min_size(vec2(28.0, 26.0)));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, enabled, label));
    let color = if enabled { theme::TEXT } else { theme::DIM };
    icon.paint(ui.painter(), response.rect.center(), Stroke::new(1.3, color));
    response.on_hover_text(format!("{label}. {help}")).clicked()
}

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, stroke: Stroke) {
        let mirror = vec2(if matches!(self, Self::Next | Self::Redo) { -1.0 } else { 1.0 }, 1.0);
        let line = |points: &[[f32; 2]]| {
            let points = points.iter().map(|&point| centre + mirror * Vec2::from(point));
            painter.add(Shape::line(points.collect(), stroke));
        };
        match self {
            Self::Previous | Self::Next => line(&[[2.0, -4.5], [-2.5, 0.0], [2.0, 4.5]]),
            Self::Down => line(&[[-4.0, -2.0], [0.0, 2.0], [4.0, -2.0]]),
            Self::Undo | Self::Redo => {
                line(&[[-2.5, -6.0], [-6.0, -2.5], [-2.5, 1.0]]);
                line(&[
                    [-6.0, -2.5],
                    [2.0, -2.5],
                    [4.8, -1.3],
                    [6.0, 1.5],
                    [4.8, 4.3],
                    [2.0, 5.5],
                    [-1.0, 5.5],
                ]);
            }
            Self::Play => {
                let corners = [[-3.5, -5.5], [5.5, 0.0], [-3.5, 5.5]];
                let corners = corners.map(|corner| centre + Vec2::from(corner)).to_vec();
                painter.add(Shape::convex_polygon(corners, stroke.color, Stroke::NONE));
            }
            Self::Pause => {
                for x in [-3.0, 3.0] {
                    let bar = egui::Rect::from_center_size(centre + vec2(x, 0.0), vec2(3.0, 11.0));
                    painter.rect_filled(bar, 1, stroke.color);
                }
            }
            Self::Rewind => {
                line(&[[-4.0, -5.0], [-4.0, 5.0]]);
                line(&[[4.0, -4.5], [-0.5, 0.0], [4.0, 4.5]]);
            }
            Self::Pencil => {
                line(&[
                    [-5.5, 5.5],
                    [-4.8, 2.0],
                    [3.0, -5.8],
                    [5.8, -3.0],
                    [-2.0, 4.8],
                    [-5.5, 5.5],
                ]);
            }
            Self::Bin => {
                line(&[[-6.0, -3.5], [6.0, -3.5]]);
                line(&[[-2.0, -3.5], [-2.0, -6.0], [2.0, -6.0], [2.0, -3.5]]);
                line(&[[-4.5, -3.5], [-3.8, 6.0], [3.8, 6.0], [4.5, -3.5]]);
            }
            Self::Cross => {
                line(&[[-4.0, -4.0], [4.0, 4.0]]);
                line(&[[-4.0, 4.0], [4.0, -4.0]]);
            }
            Self::Dice => {
                let face = egui::Rect::from_center_size(centre, Vec2::splat(14.0));
                painter.rect_stroke(face, 3, stroke, StrokeKind::Middle);
                for offset in [-3.2, 0.0, 3.2] {
                    painter.circle_filled(centre + Vec2::splat(offset), 1.3, stroke.color);
                }
            }
            Self::Expand => {
                for [x, y] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
                    line(&[[6.5 * x, 2.0 * y], [6.5 * x, 5.5 * y], [2.5 * x, 5.5 * y]]);
                }
            }
        }
    }
}
