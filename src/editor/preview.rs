//! The preview: the video's own frame in place of the live picture, and its transport below.

use super::icons::{Icon, icon_button};
use super::painter::Graphics;
use super::requests::Requests;
use super::scrub_bar::{Grip, GripAt, ScrubBar};
use super::video::rate_name;
use super::widgets::{beside, heading_text, typed_well};
use super::{picture, theme};
use crate::live::{PreviewCommand, PreviewStatus, Selection, VideoCommand};
use crate::settings::Background;
use crate::store::timeline::{format_time, parse_time};
use egui::{Align2, Color32, Rect, Role, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2};

const MARGIN: f32 = 14.0;
const HEADER_HEIGHT: f32 = 26.0;

pub struct Screen<'a> {
    pub status: &'a PreviewStatus,
    pub selection: &'a Selection,
}

impl Screen<'_> {
    pub fn picture(&self, ui: &mut Ui, graphics: &Graphics, requests: &mut Requests) {
        let Self { status: PreviewStatus { sight, seconds, is_seeking, .. }, selection } = self;
        ui.painter().rect_filled(ui.max_rect(), 0, theme::WELL);
        let inside = ui.max_rect().shrink(MARGIN);
        let (header, room) = inside.split_top_bottom_at_y(inside.top() + HEADER_HEIGHT);
        self.header(&mut ui.new_child(UiBuilder::new().max_rect(header)), requests);

        let (room, size) = (room.with_min_y(room.top() + MARGIN), selection.size.as_vec2());
        let size = vec2(size.x, size.y);
        let fitted = (size * (room.size() / size).min_elem()).round();
        let rect = Rect::from_min_size((room.center() - fitted / 2.0).round(), fitted);
        let response = ui.interact(rect, ui.scope_id().with("preview"), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Previewed frame"));
        if response.clicked() {
            requests.for_preview.push(self.play_or_pause());
        }
        ui.painter().rect(rect, 0, Color32::BLACK, (1.0, theme::LINE), StrokeKind::Outside);
        if let Some(frame) = &sight.frame {
            if frame.backdrop.kind == Background::Transparent && selection.format.holds_alpha() {
                picture::chequers(ui, rect);
            }
            graphics.paint_frame(ui, rect, frame.clone());
        }
        if sight.problem.is_some() && sight.is_settled {
            let text = "No picture: see the message on the right";
            picture::pill(ui, text, Align2::CENTER_CENTER, theme::RAISED);
        } else if *is_seeking {
            let text = match (100.0 * sight.reached_seconds / seconds).floor() {
                percent @ 1.0..100.0 => format!("Seeking {}: {percent}%", format_time(*seconds)),
                _ => format!("Seeking {}", format_time(*seconds)),
            };
            picture::pill(ui, &text, Align2::CENTER_CENTER, theme::RAISED);
        }
    }

    fn header(&self, ui: &mut Ui, requests: &mut Requests) {
        let back = |ui: &mut Ui| {
            if ui.button("Back to live").on_hover_text("Closes the preview").clicked() {
                requests.for_preview.push(PreviewCommand::Close);
            }
        };
        let Selection { size, episode, .. } = self.selection;
        let rate = rate_name(episode.rate.unwrap_or_default());
        let text = format!("{} × {}, {rate} frames a second, without sound", size.x, size.y);
        beside(ui, back, |ui| {
            ui.label(heading_text("Preview"));
            ui.label(text);
        });
    }

    fn play_or_pause(&self) -> PreviewCommand {
        if self.status.is_playing { PreviewCommand::Pause } else { PreviewCommand::Play }
    }

    pub fn transport(&self, ui: &mut Ui, requests: &mut Requests) {
        let (PreviewStatus { sight, seconds, is_seeking, .. }, episode) =
            (self.status, &self.selection.episode);
        if sight.length_seconds.is_none() {
            ui.disable();
        }
        let length = sight.length_seconds.unwrap_or(0.0);
        let bar = ScrubBar {
            length,
            playhead: *seconds,
            from: episode.from.unwrap_or(0.0),
            to: episode.to.unwrap_or(length),
            reached: is_seeking.then_some(sight.reached_seconds),
        };
        let frame = episode.rate.unwrap_or_default().seconds_at(1);
        // A handle stops at the other. A point that is set past the other clears it.
        let dragged = bar.show(ui).map(|grip| match grip {
            Grip::In(seconds) => Grip::In(seconds.min(bar.to - frame)),
            Grip::Out(seconds) => Grip::Out(seconds.max(bar.from + frame)),
            playhead => playhead,
        });
        let (mut from, mut to) = (episode.from, episode.to);
        match self.buttons(ui, &bar, requests).or(dragged) {
            Some(Grip::Playhead(seconds)) => {
                requests.for_preview.push(PreviewCommand::Seek(seconds))
            }
            Some(Grip::In(seconds)) => {
                from = Some(tidy(seconds.min(length - frame))).filter(|&from| from > 0.0);
                to = to.filter(|&to| to > seconds);
            }
            Some(Grip::Out(seconds)) => {
                to = Some(tidy(seconds.max(frame))).filter(|_| seconds < length);
                from = from.filter(|&from| from < tidy(seconds));
            }
            None => {}
        }
        if (from, to) != (episode.from, episode.to) {
            requests.give_videos(VideoCommand::Cut { from, to });
        }
    }

    fn buttons(&self, ui: &mut Ui, bar: &ScrubBar, requests: &mut Requests) -> Option<Grip> {
        let mut point = None;
        let points = |ui: &mut Ui| {
            let points: [(_, _, _, GripAt); 2] =
                [("out", "Ends", bar.to, Grip::Out), ("in", "Starts", bar.from, Grip::In)];
            for (name, verb, seconds, grip) in points {
                let typed = time_field(ui, &format!("Time of {name} point"), seconds);
                let button = ui.button(format!("Set {name}"));
                let button = button.on_hover_text(format!("{verb} the video at the playhead"));
                point =
                    typed.or(button.clicked().then_some(bar.playhead)).map(grip).or(point.take());
                ui.add_space(6.0);
            }
        };
        let playhead = beside(ui, points, |ui| {
            let rewind = icon_button(ui, Icon::Rewind, true, "Rewind", "Goes to the in point");
            let (icon, label, help) = match self.status.is_playing {
                true => (Icon::Pause, "Pause", "So does a click on the picture"),
                false => (Icon::Play, "Play", "It stops at the out point"),
            };
            if icon_button(ui, icon, true, label, help) {
                requests.for_preview.push(self.play_or_pause());
            }
            let typed = time_field(ui, "Time of playhead", bar.playhead);
            ui.label(format!("of {}", format_time(bar.length)));
            typed.or(rewind.then_some(bar.from))
        });
        playhead.map(Grip::Playhead).or(point)
    }
}

/// Whole milliseconds read well in a show file. Rounding down keeps a frame's time on that frame.
fn tidy(seconds: f64) -> f64 {
    (seconds * 1000.0 + 1e-6).floor() / 1000.0
}

fn time_field(ui: &mut Ui, label: &str, seconds: f64) -> Option<f64> {
    let hundredths = (seconds * 100.0).round() as u64;
    let shown = format!("{}.{:02}", format_time((hundredths / 100) as f64), hundredths % 100);
    parse_time(&typed_well(ui, 80.0, label, &shown)?).ok()
}
