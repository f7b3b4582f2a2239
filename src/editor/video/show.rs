//! The controls of a show: its speakers, text, pictures, size and frame rate.

use crate::editor::icons::{Icon, icon_button};
use crate::editor::requests::Requests;
use crate::editor::theme;
use crate::editor::widgets::{bare_switch, beside, heading, list, text_field, title, typed_well};
use crate::export::LONGEST_TITLE;
use crate::live::{Attachment, Candidate, Lineup, Selection, ShowChoices, VideoChoices};
use crate::settings::{LONGEST_NAME, MAX_SPEAKERS, Theme};
use crate::store::{FrameRate, parse_size};
use egui::{Align2, Button, RichText, Role, Ui, WidgetInfo, vec2};

const USUAL_RATES: [&str; 8] = ["23.976", "24", "25", "29.97", "30", "50", "59.94", "60"];

/// Returns the attachment for which the user wants to choose a file.
pub fn controls(
    ui: &mut Ui,
    selection: Option<&Selection>,
    choices: &mut VideoChoices,
    requests: &mut Requests,
) -> Option<Attachment> {
    let show = &mut choices.show;
    let candidates = selection.map_or(&[][..], |selection| &selection.lineup.candidates);
    if let Some(selection) = selection.filter(|_| candidates.len() > 1) {
        speakers(ui, &selection.lineup, show);
    }
    heading(ui, "Show");
    if let [only] = candidates {
        row(ui, "Name", |ui| name_field(ui, only, "None", show));
    }
    row(ui, "Title", |ui| text_field(ui, "Show's title", "None", &mut show.title, LONGEST_TITLE));
    let mut wanted = None;
    let mut file = |ui: &mut Ui, show: &mut ShowChoices, kind| {
        wanted = file_row(ui, kind, show).then_some(kind).or(wanted);
    };
    for kind in [Attachment::Art, Attachment::Captions, Attachment::Sound] {
        file(ui, show, kind);
    }
    heading(ui, "Style");
    row(ui, "Theme", |ui| theme_list(ui, show));
    for kind in [Attachment::BackgroundImage, Attachment::Font] {
        file(ui, show, kind);
    }
    row(ui, "Frame rate", |ui| rate_list(ui, show));
    row(ui, "Size", |ui| size_field(ui, choices, requests));
    wanted
}

fn row<T>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let contents = |ui: &mut Ui| {
        let anchor = ui.allocate_space(vec2(76.0, 26.0)).1.left_center();
        ui.painter().text(anchor, Align2::LEFT_CENTER, label, theme::BODY_FONT, theme::DIM);
        control(ui)
    };
    ui.horizontal(contents).inner
}

fn speakers(ui: &mut Ui, lineup: &Lineup, show: &mut ShowChoices) {
    heading(ui, "Speakers");
    let count = lineup.chosen().count();
    for candidate in &lineup.candidates {
        let mut is_switched = false;
        let switch = |ui: &mut Ui| {
            let label = format!("Include {}", candidate.label);
            let help = "Leaves this speaker, and their sound, in or out";
            ui.add_enabled_ui(count > 1 || !candidate.is_in, |ui| {
                is_switched = bare_switch(ui, &label, help, candidate.is_in);
            });
        };
        ui.push_id(&candidate.key, |ui| {
            beside(ui, switch, |ui| {
                if !candidate.is_in {
                    ui.disable();
                }
                name_field(ui, candidate, &candidate.label, show);
            })
        });
        if is_switched {
            // All are set, since all count as in when all were left out.
            for other in &lineup.candidates {
                let mut choice = show.speaker(&other.key);
                choice.is_left_out = other.is_in == (other.key == candidate.key);
                show.set_speaker(choice);
            }
        }
    }
    if count > MAX_SPEAKERS {
        let warning = format!("A show holds {MAX_SPEAKERS} speakers: leave some out.");
        ui.colored_label(theme::ALERT, warning);
    }
}

fn name_field(ui: &mut Ui, candidate: &Candidate, hint: &str, show: &mut ShowChoices) {
    let (label, mut name) = (format!("Name of {}", candidate.label), candidate.name.clone());
    let help = format!("The name under the body of {}", candidate.label);
    if text_field(ui, &label, hint, &mut name, LONGEST_NAME).on_hover_text(help).changed() {
        let mut choice = show.speaker(&candidate.key);
        choice.name = Some(name);
        show.set_speaker(choice);
    }
}

/// Returns true when the user wants to choose one.
fn file_row(ui: &mut Ui, kind: Attachment, show: &mut ShowChoices) -> bool {
    let (label, help) = match kind {
        Attachment::Art => ("Art", "Cover art: PNG, JPEG or WebP"),
        Attachment::Captions => ("Captions", "SRT, WebVTT or Whisper's JSON"),
        Attachment::Sound => ("Finished mix", "Is heard in place of the sum of the speakers"),
        Attachment::BackgroundImage => ("Background", "A picture that fills the background"),
        Attachment::Font => ("Font", "A TrueType or OpenType font for all text"),
    };
    let file = show.attachments.get(&kind).cloned();
    let name = file.as_ref().and_then(|file| file.file_name()).map(|name| name.to_string_lossy());
    let remove = |ui: &mut Ui| {
        let label = format!("Remove {}", label.to_lowercase());
        if file.is_some() && icon_button(ui, Icon::Cross, true, &label, "The file itself stays") {
            show.attachments.remove(&kind);
        }
    };
    let choose = |ui: &mut Ui| {
        let text = name.as_deref().map_or(RichText::new("Choose…").color(theme::DIM), Into::into);
        let button =
            ui.add(Button::new(text).truncate().min_size(vec2(ui.available_width(), 26.0)));
        button.widget_info(|| WidgetInfo {
            current_text_value: name.as_deref().map(str::to_owned),
            ..WidgetInfo::labeled(Role::Button, true, label)
        });
        button.on_hover_text(help).clicked()
    };
    row(ui, label, |ui| beside(ui, remove, choose))
}

fn theme_list(ui: &mut Ui, show: &mut ShowChoices) {
    let themes = Theme::IDS.iter().map(|&id| (Some(id.to_owned()), title(id)));
    let rows = [(None, "No theme".to_owned())].into_iter().chain(themes).collect();
    let help = "The colours of the background and the text. With none, a background of yours stays";
    list(ui, "theme", help, &mut show.theme, rows);
}

/// Such as `30` or `29.97`.
pub fn rate_name(rate: FrameRate) -> String {
    ((rate.per_second() * 1000.0).round() / 1000.0).to_string()
}

fn rate_list(ui: &mut Ui, show: &mut ShowChoices) {
    let current = rate_name(show.rate().unwrap_or_default());
    let unusual = Some(&*current).filter(|name| !USUAL_RATES.contains(name));
    let row = |name: &str| (name.to_owned(), format!("{name} a second"));
    let (rows, mut picked) = (USUAL_RATES.into_iter().chain(unusual).map(row), current.clone());
    list(ui, "frame rate", "Frames a second", &mut picked, rows.collect());
    if picked != current {
        show.fps = Some(picked);
    }
}

fn size_field(ui: &mut Ui, choices: &mut VideoChoices, requests: &mut Requests) {
    let shown = format!("{} × {}", choices.size().x, choices.size().y);
    match typed_well(ui, ui.available_width(), "Size value", &shown).map(|text| parse_size(&text)) {
        Some(Ok(size)) => choices.set_size(size),
        Some(Err(error)) => requests.say(format!("That is no size: {error}")),
        None => {}
    }
}
