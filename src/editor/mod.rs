//! The window's contents, the same in the plugin and the standalone.
//!
//! Each frame it reads its instance's state, lets the controls show it, and then gives the commands
//! that they asked for. No control starts anything itself.

mod bars;
mod browser_source;
mod color_picker;
mod edits;
mod file_browser;
mod galleries;
mod icons;
mod meters;
mod navigation;
mod no_voice;
mod painter;
mod panel;
mod picture;
mod presets;
mod preview;
mod requests;
mod scrub_bar;
mod slider;
mod theme;
mod thumbnails;
mod video;
pub mod widgets;

pub use edits::Host;
pub use navigation::Tab;
pub use painter::Graphics;

use crate::body::applies;
use crate::live::{
    Attachment, Command, Instance, PreviewCommand, PreviewStatus, Previewer, Selection,
    VideoCommand, VideoStatus,
};
use crate::lock;
use crate::playhead::Viewer;
use crate::settings::Param;
use crate::store::preset::{Library, is_preset_file};
use edits::Edits;
use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui, Vec2, vec2};
use navigation::Navigation;
use no_voice::NoVoiceHint;
use presets::Presets;
use requests::Requests;
use std::path::Path;
use std::sync::Arc;
use video::{Outcome, VideoTab};

pub const DEFAULT_SIZE: Vec2 = vec2(1040.0, 680.0);
pub const MIN_SIZE: Vec2 = vec2(320.0, 240.0);
pub const MAX_SIZE: Vec2 = vec2(4096.0, 4096.0);
/// A smaller window shows only the picture.
const ROOM_FOR_CONTROLS: Vec2 = vec2(890.0, 400.0);
const MESSAGE_SECONDS: f64 = 8.0;
pub const DEVICE_RESET: &str =
    "The graphics device was reset. Your settings and sound are unaffected.";

pub type TabControls<'a> = &'a mut dyn FnMut(&mut Ui, Tab);

/// What the standalone adds.
#[derive(Default)]
pub struct StandaloneParts<'a> {
    pub notice: Option<String>,
    pub controls: Option<TabControls<'a>>,
}

pub struct Folders {
    pub presets: Library,
    pub videos: std::path::PathBuf,
}

impl Folders {
    pub fn of_user() -> Self {
        Self { presets: Library::of_user(), videos: crate::takes::user_folder() }
    }
}

/// What the Video tab and its preview show in one frame.
struct VideoState {
    status: VideoStatus,
    preview: Option<PreviewStatus>,
}

pub struct Editor {
    instance: Arc<Instance>,
    viewer: Viewer,
    graphics: Graphics,
    edits: Edits,
    presets: Presets,
    navigation: Navigation,
    no_voice: NoVoiceHint,
    requests: Requests,
    video: VideoTab,
    previewer: Previewer,
    /// A message, and when it was first shown.
    message: Option<(String, f64)>,
}

impl Editor {
    pub fn new(
        context: &egui::Context,
        instance: Arc<Instance>,
        host: Box<dyn Host>,
        graphics: Graphics,
        folders: Folders,
    ) -> Self {
        theme::apply(context);
        lock(&instance.takes).folder = folders.videos;
        Self {
            viewer: instance.show.viewer(),
            edits: Edits::new(host, instance.hub.clone()),
            instance,
            graphics,
            presets: Presets::new(folders.presets),
            navigation: Navigation { tab: Some(Tab::Voice), controls_hidden: false },
            no_voice: NoVoiceHint::default(),
            requests: Requests::default(),
            video: VideoTab::default(),
            previewer: Previewer::default(),
            message: None,
        }
    }

    /// Shows a line over the picture for a while.
    pub fn say(&mut self, text: String) {
        self.requests.say(text);
    }

    /// Takes a preset, a show file, captions, a picture or a font. False means that it is none.
    pub fn open_file(&mut self, file: &Path) -> bool {
        let command = match Attachment::of(file) {
            Some(kind) => VideoCommand::Attach(kind, file.to_owned()),
            None if video::is_show_file(file) => VideoCommand::OpenShow(file.to_owned()),
            None if is_preset_file(file) => {
                presets::load_file(file, &mut self.edits, &mut self.requests);
                return true;
            }
            None => return false,
        };
        self.requests.give_and_preview(command);
        self.navigation = Navigation { tab: Some(Tab::Video), controls_hidden: false };
        true
    }

    /// Shows the Video tab with this audio file ready to export.
    pub fn offer_for_export(&mut self, file: &Path) {
        self.requests.give_videos(VideoCommand::OfferFile(file.to_owned()));
        self.requests.for_preview.push(PreviewCommand::Close);
        self.navigation.tab = Some(Tab::Video);
    }

    pub fn show(&mut self, ui: &mut Ui, mut parts: StandaloneParts) {
        ui.request_repaint();
        let moment = self.viewer.advance();
        self.edits.begin_frame(ui);
        self.no_voice.hear(&moment.reading, ui.input(|input| input.stable_dt));
        self.collect_export();

        let room = ui.available_size();
        let has_room = room.x >= ROOM_FOR_CONTROLS.x && room.y >= ROOM_FOR_CONTROLS.y;
        let has_controls = has_room && !self.navigation.controls_hidden;
        let frame = |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));
        if has_controls {
            Panel::top("top").frame(frame(14, 9)).show(ui, |ui| {
                bars::top(ui, &mut self.edits, &mut self.presets, &mut self.navigation)
            });
        }
        let shows_video = has_room && self.navigation.shows(Tab::Video);
        let video = self.video_state(shows_video, ui.input(|input| input.stable_dt));
        let preview = video.as_ref().and_then(|VideoState { status, preview }| {
            Some(preview::Screen {
                status: preview.as_ref()?,
                selection: status.selection.as_ref()?,
            })
        });
        if has_controls {
            if let Some(tab) = self.navigation.tab {
                let side = Panel::right("side").exact_size(292.0).resizable(false);
                side.frame(frame(0, 0)).show(ui, |ui| {
                    ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| {
                        let padded = Frame::new().inner_margin(Margin::symmetric(14, 6));
                        padded.show(ui, |ui| self.show_tab(ui, tab, video.as_ref(), &mut parts))
                    })
                });
            }
            Panel::bottom("bottom").frame(frame(14, 10)).show(ui, |ui| match &preview {
                Some(preview) => preview.transport(ui, &mut self.requests),
                None => bars::bottom(ui, &mut self.edits, &moment),
            });
        }
        CentralPanel::no_frame().show(ui, |ui| {
            if let Some(preview) = &preview {
                preview.picture(ui, &self.graphics, &mut self.requests);
                return self.show_notices(ui, false, None);
            }
            picture::show(ui, moment.frame, &mut self.edits, &self.graphics, &mut self.requests);
            self.show_notices(ui, !self.navigation.controls_hidden, parts.notice.as_deref());
            if has_controls {
                self.no_voice.show(ui, &mut self.edits);
            }
            if has_room && self.navigation.controls_hidden && picture::show_controls_button(ui) {
                self.navigation.controls_hidden = false;
            }
        });
        self.carry_out_requests(ui.input(|input| input.time));
    }

    /// The preview belongs to the Video tab, so leaving that brings back the live picture.
    fn video_state(&mut self, is_shown: bool, elapsed_seconds: f32) -> Option<VideoState> {
        let status = is_shown.then(|| self.instance.video_status(self.edits.settings()));
        let preview = status.as_ref().and_then(VideoStatus::to_preview).and_then(|selection| {
            let Selection { lineup, episode, .. } = selection;
            self.previewer.advance(&lineup.subject, episode, elapsed_seconds.into())
        });
        if preview.is_none() {
            self.previewer.close();
        }
        Some(VideoState { status: status?, preview })
    }

    fn show_tab(
        &mut self,
        ui: &mut Ui,
        tab: Tab,
        video: Option<&VideoState>,
        parts: &mut StandaloneParts,
    ) {
        let Self { instance, graphics, edits, presets, requests, .. } = self;
        let mut standalone =
            |ui: &mut Ui| parts.controls.iter_mut().for_each(|controls| controls(ui, tab));
        match tab {
            Tab::Voice => {
                widgets::heading(ui, "Input");
                standalone(ui);
                panel::voice(ui, edits);
            }
            Tab::Shape => {
                galleries::choices(ui, edits, graphics, "Body", Param::Body);
                panel::shape(ui, edits);
            }
            Tab::Motion => panel::motion(ui, edits),
            Tab::Look => panel::look(ui, edits),
            Tab::Framing => {
                panel::background(ui, edits);
                presets.background_release(ui, edits);
                panel::placement(ui, edits);
            }
            Tab::Video => {
                if let Some(VideoState { status, preview }) = video {
                    self.video.show(ui, status, preview.as_ref(), requests);
                }
            }
            Tab::Live => {
                browser_source::controls(
                    ui,
                    instance.page.choice(),
                    instance.page.address(),
                    requests,
                );
                standalone(ui);
            }
            Tab::Presets => presets.gallery(ui, edits, graphics, requests),
            Tab::Skins => {
                galleries::choices(ui, edits, graphics, "Body", Param::Body);
                if applies(Param::Skin, edits.settings()) {
                    galleries::choices(ui, edits, graphics, "Skins", Param::Skin);
                }
            }
        }
    }

    fn show_notices(&self, ui: &mut Ui, has_badge: bool, of_the_standalone: Option<&str>) {
        let recording = lock(&self.instance.takes).recording();
        if let Some(label) = video::recording_label(&recording).filter(|_| has_badge) {
            picture::badge(ui, &label);
        }
        let message = self.message.as_ref().map(|(text, _)| text.as_str());
        let notices =
            [self.graphics.failure(), message, recording.problem.as_deref(), of_the_standalone];
        if let Some(notice) = notices.into_iter().flatten().next() {
            picture::notice(ui, notice);
        }
    }

    /// Runs whichever tab is open, so that the end of a render is never missed.
    fn collect_export(&mut self) {
        let Some((file, result)) = lock(&self.instance.videos).finished_export() else { return };
        self.report(Outcome::of(&file, result));
    }

    /// In the Video tab, and over the picture if that is closed.
    fn report(&mut self, outcome: Outcome) {
        if !self.navigation.shows(Tab::Video) {
            self.requests.say(outcome.text.clone());
        }
        self.video.outcome = Some(outcome);
    }

    fn carry_out_requests(&mut self, now: f64) {
        let Requests { commands, mut for_preview, mut message } =
            std::mem::take(&mut self.requests);
        for command in commands {
            let is_for_videos = matches!(command, Command::Video(_));
            let answer = self.instance.obey(command, self.edits.settings());
            if answer.is_err() {
                for_preview.clear();
            }
            match Outcome::of_command(answer) {
                Some(outcome) if is_for_videos => self.report(outcome),
                Some(outcome) => message = Some(outcome.text),
                None if is_for_videos => _ = self.video.outcome.take_if(|old| old.is_answer),
                None => {}
            }
        }
        for command in for_preview {
            let answer = self.previewer.obey(command);
            message = answer.err().map(|error| format!("{error:#}")).or(message);
        }
        let lasting = self.message.take().filter(|(_, since)| now - since <= MESSAGE_SECONDS);
        self.message = message.map(|text| (text, now)).or(lasting);
    }
}

#[cfg(test)]
mod tests;
