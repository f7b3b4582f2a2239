//! The Video tab: recording takes, and exporting them.

use super::panel::Tab;
use super::widgets::{heading, labelled_switch, list, segments, show_folder, wide_button};
use super::{Editor, theme};
use crate::export::{Format, FrameRate, Job, Performance, Plan, Source};
use crate::lock;
use crate::settings::timeline::format_time;
use crate::settings::{Settings, preset};
use crate::takes::{Status, Take};
use anyhow::Result;
use egui::{Button, ProgressBar, Ui};
use glam::UVec2;
use std::path::{Path, PathBuf};

const SIZES: [(&str, UVec2); 3] = [
    ("Wide", UVec2::new(1920, 1080)),
    ("Square", UVec2::new(1080, 1080)),
    ("Tall", UVec2::new(1080, 1920)),
];

pub struct Video {
    folder: PathBuf,
    /// Each with its label. A dropped file comes first, then takes from the newest.
    sources: Vec<(String, PathBuf)>,
    dropped: Option<PathBuf>,
    chosen: usize,
    /// The recording's state when the list was read.
    listed_at: Option<(bool, Option<PathBuf>)>,
    size: usize,
    format: usize,
    restyle: bool,
    outcome: Option<Result<String, String>>,
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Video {
    pub fn new(folder: PathBuf) -> Self {
        let (sources, dropped, listed_at, outcome) = Default::default();
        Self {
            folder,
            sources,
            dropped,
            chosen: 0,
            listed_at,
            size: 0,
            format: 0,
            restyle: false,
            outcome,
        }
    }

    fn list_sources(&mut self) {
        let before = self.sources.get(self.chosen).map(|(_, path)| path.clone());
        let newest_before = self.sources.first().map(|(_, path)| path.clone());
        let takes = Take::list(&self.folder).into_iter().map(|take| {
            let (length, start) = (format_time(take.seconds), format_time(take.start_seconds));
            (format!("{}: {length}, from {start}", name_of(&take.folder)), take.folder)
        });
        self.sources =
            self.dropped.iter().map(|file| (name_of(file), file.clone())).chain(takes).collect();
        // Someone who picked an older take keeps it. Otherwise the newest is picked.
        let kept = before.filter(|before| Some(before) != newest_before.as_ref());
        self.chosen =
            self.sources.iter().position(|(_, path)| Some(path) == kept.as_ref()).unwrap_or(0);
    }

    fn start(&self, path: &Path, settings: &Settings) -> Result<Job> {
        let source = Source::open(path)?;
        let values = match source {
            Source::Take(_) if self.restyle => preset::look_of(settings).collect(),
            Source::Take(_) => Vec::new(),
            _ => settings.iter().collect(),
        };
        let ((shape, size), format) = (SIZES[self.size], Format::ALL[self.format]);
        let stem = format!("{} {}", name_of(path), shape.to_lowercase());
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut outputs = [stem.clone()].into_iter().chain(numbered).map(|stem| match format {
            Format::Png => self.folder.join(stem),
            _ => self.folder.join(format!("{stem}.{}", format.ending())),
        });
        let mut output = outputs.find(|output| !output.exists()).unwrap_or_default();
        if format == Format::Png {
            output.push("%05d.png");
        }
        std::fs::create_dir_all(&self.folder)?;
        let plan =
            Plan { output, size, rate: FrameRate::default(), from: 0.0, to: None, force: false };
        Job::start(Performance { source, other: None, values, timeline: Vec::new() }, plan)
    }
}

/// What the picture's corner says about the recording.
pub fn recording_label(status: &Status) -> Option<String> {
    let seconds = status.take.as_ref().map_or(0.0, |(_, seconds)| *seconds);
    status.is_armed.then(|| match status.is_rolling {
        true => format!("Recording {}", format_time(seconds)),
        false => "Armed: play or bounce".into(),
    })
}

impl Editor {
    /// Shows the Video tab with this audio file ready to export.
    pub fn offer_for_export(&mut self, file: &Path) {
        (self.video.dropped, self.video.listed_at, self.video.chosen) =
            (Some(file.to_owned()), None, 0);
        self.tab = Some(Tab::Video);
    }

    pub(super) fn video_tab(&mut self, ui: &mut Ui) {
        heading(ui, "Take");
        let status = self.record_button(ui);
        let state = (status.is_rolling, status.take.map(|(folder, _)| folder));
        if self.video.listed_at.replace(state.clone()) != Some(state) {
            self.video.list_sources();
        }
        heading(ui, "Export");
        self.export_choices(ui);
        self.export_button(ui);
        match &self.video.outcome {
            Some(Ok(text)) => _ = ui.label(text),
            Some(Err(text)) => _ = ui.colored_label(theme::ALERT, text),
            None => {}
        }
        if ui.button("Show folder").on_hover_text("Opens the folder of takes and videos").clicked()
        {
            self.video.outcome =
                Some(show_folder(&self.video.folder).map_err(|error| error.to_string()));
        }
    }

    fn record_button(&mut self, ui: &mut Ui) -> Status {
        let mut recorder = lock(&self.instance.recorder);
        let status = recorder.status();
        let help =
            "Keeps the sound and every change while the track plays, also with this window closed";
        let label = if status.is_armed { "Stop recording" } else { "Record take" };
        if wide_button(ui, label, status.is_armed.then_some(theme::RECORDING))
            .on_hover_text(help)
            .clicked()
        {
            match status.is_armed {
                true => recorder.disarm(),
                false => recorder.arm(&self.video.folder, &lock(&self.instance.track)),
            }
        }
        status
    }

    fn export_choices(&mut self, ui: &mut Ui) {
        let (video, width) = (&mut self.video, ui.available_width());
        let mut takes: Vec<_> =
            video.sources.iter().map(|(label, _)| label.clone()).enumerate().collect();
        takes.extend(takes.is_empty().then(|| (0, "No takes yet".into())));
        let help = "The take, its length, and its place on the timeline";
        if list(ui, "take", help, &mut video.chosen, takes).clicked() {
            video.list_sources();
        }
        let sizes = SIZES.map(|(name, _)| name.to_owned());
        let help = "1920 × 1080, 1080 × 1080 or 1080 × 1920, at 30 frames a second";
        video.size = segments(ui, width, &sizes, Some(video.size), help).unwrap_or(video.size);
        let formats = Format::ALL.map(|format| format.ending().to_uppercase());
        let help = "MP4 plays everywhere. MOV, WEBM and PNG keep a transparent background";
        video.format =
            segments(ui, width, &formats, Some(video.format), help).unwrap_or(video.format);
        let help = "Uses the look on screen now, in place of the recorded one";
        video.restyle ^= labelled_switch(ui, "Use the current look", help, video.restyle);
    }

    fn export_button(&mut self, ui: &mut Ui) {
        let mut slot = lock(&self.instance.export);
        if let Some(job) = &*slot {
            ui.add(
                ProgressBar::new(job.progress.fraction())
                    .text(job.progress.summary())
                    .corner_radius(theme::RADIUS),
            );
            if ui.add(Button::new("Cancel")).on_hover_text("Stops, and leaves no file").clicked() {
                job.progress.cancel();
            }
            return;
        }
        let source = self.video.sources.get(self.video.chosen);
        let button = ui.add_enabled_ui(source.is_some(), |ui| {
            wide_button(ui, "Export video", Some(theme::SELECTED))
        });
        let clicked = button.inner.on_hover_text("Renders in the background").clicked();
        if let Some((_, path)) = source.filter(|_| clicked) {
            match self.video.start(path, self.edits.settings()) {
                Ok(job) => (*slot, self.video.outcome) = (Some(job), None),
                Err(error) => self.video.outcome = Some(Err(format!("{error:#}"))),
            }
        }
    }

    /// Runs whichever tab is open, so that the end of a render is never missed.
    pub(super) fn collect_export(&mut self) {
        let Some(outcome) = lock(&self.instance.export).as_mut().and_then(Job::outcome) else {
            return;
        };
        let Some(job) = lock(&self.instance.export).take() else { return };
        let outcome = outcome
            .map(|report| format!("Wrote {} {}", job.output.display(), report.notes.join(" ")))
            .map_err(|error| format!("No video: {error:#}"));
        if self.tab != Some(Tab::Video) || self.controls_hidden {
            self.say(outcome.clone().unwrap_or_else(|text| text));
        }
        self.video.outcome = Some(outcome);
    }
}
