//! Speakers' names that stand in the text, as in `Ana: Hello`. One line cannot tell a name from a
//! sentence with a colon or from `[Music]`, so the habits of the whole file decide.

use super::draft::Draft;
use super::script::ends_sentence;
use std::collections::{HashMap, HashSet};

const LONGEST_LABEL: usize = 60;

/// Words that head a sentence or describe a sound, and are in nobody's name.
const NOT_NAMES: &str = "note warning caution important remember reminder example tip hint step \
    chapter part episode section rule lesson question answer problem solution result update news \
    edit source title subject topic fact reason summary conclusion first second third next last \
    finally one two three number look listen okay ok so well yes no and but plus also again today \
    spoiler disclaimer ps translation subtitles captions \
    music musik musique música musica музыка 音楽 音乐 音樂 음악 applause applaus aplausos \
    applaudissements 拍手 掌声 laughter laughs laugh laughing lachen rires risas risos смех 笑 \
    chuckles giggles sighs sigh gasps coughs coughing groans screams cheers cheering singing sings \
    whispers whispering crosstalk inaudible indistinct unintelligible silence pause noise sound \
    static beep rings ringing playing foreign intro outro theme";
/// Small words within names.
const PARTICLES: &str = "de del della di da do dos du la le van von der den ten al el bin ibn y of";

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Colon,
    Brackets,
}

/// What may be a label.
struct Label<'a> {
    name: &'a str,
    style: Style,
    /// The rest of the line.
    said: &'a str,
    /// Nothing but a label is written so: `>> Ana:`, `[Ana]:` or `(speaker 1)`.
    is_certain: bool,
}

/// A label where it stands.
struct Sighting<'a> {
    label: Label<'a>,
    key: String,
    draft: usize,
    line: usize,
    starts_sentence: bool,
}

/// Moves each label out of its line's text and into its `speaker`.
pub fn take_from_text(drafts: &mut [Draft]) {
    let arrows = take_turn_signs(drafts);
    let sightings = sight(drafts, &arrows);
    let habits = Habits::of(drafts, &sightings);
    let accepted = sightings.iter().filter(|sighting| habits.accept(sighting));
    let found = Vec::from_iter(accepted.map(|Sighting { label, draft, line, .. }| {
        ([*draft, *line], label.name.to_owned(), label.said.len())
    }));
    for ([draft, line], name, said_bytes) in found {
        let line = &mut drafts[draft].lines[line];
        line.keep_last(said_bytes);
        if !name.ends_with('?') {
            line.speaker.get_or_insert(name);
        }
    }
}

/// `>>` and a dash say that someone else speaks. Returns the draft and line of each `>>`.
fn take_turn_signs(drafts: &mut [Draft]) -> HashSet<[usize; 2]> {
    let mut arrows = HashSet::new();
    for (draft_index, draft) in drafts.iter_mut().enumerate() {
        for (line_index, line) in draft.lines.iter_mut().enumerate() {
            let after_dash = line.text.strip_prefix(['-', '–', '—']);
            let after_dash = after_dash
                .filter(|rest| !rest.starts_with(|next: char| next.is_numeric() || next == '-'));
            let after_arrows =
                line.text.strip_prefix(">>").map(|rest| rest.trim_start_matches('>'));
            arrows.extend(after_arrows.map(|_| [draft_index, line_index]));
            if let Some(rest) = after_arrows.or(after_dash) {
                line.keep_last(rest.trim_start().len());
                line.opens_turn = true;
            }
        }
    }
    arrows
}

fn sight<'a>(drafts: &'a [Draft], arrows: &HashSet<[usize; 2]>) -> Vec<Sighting<'a>> {
    let (mut sightings, mut starts_sentence) = (Vec::new(), true);
    for (draft, Draft { lines, .. }) in drafts.iter().enumerate() {
        for (line, content) in lines.iter().enumerate() {
            let ends_cue = |label: &Label| label.said.is_empty() && line + 1 == lines.len();
            if let Some(mut label) = Label::parse(&content.text)
                && (label.is_certain || label.style == Style::Colon || !ends_cue(&label))
            {
                label.is_certain |= label.style == Style::Colon
                    && arrows.contains(&[draft, line])
                    && looks_like_name(label.name);
                let key = label.name.to_lowercase();
                let starts_sentence = starts_sentence || content.opens_turn;
                sightings.push(Sighting { label, key, draft, line, starts_sentence });
            }
            starts_sentence = ends_sentence(&content.text);
        }
    }
    sightings
}

impl<'a> Label<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let is_bracketed = text.starts_with(['[', '(', '【']);
        let (name, said, style) = if is_bracketed {
            let (name, said) =
                text.trim_start_matches(['[', '(', '【']).split_once([']', ')', '】'])?;
            (name.trim(), said, Style::Brackets)
        } else {
            let (name, said) = text.split_at(text.find([':', '：'])?);
            // Not 10:30, nor an address.
            let is_joined = said
                .strip_prefix(':')
                .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii() && next != ' '));
            (Some(name.trim()).filter(|_| !is_joined)?, said, Style::Colon)
        };
        let after_colon = said.strip_prefix([':', '：']);
        let is_numbered = name.to_lowercase().strip_prefix("speaker").is_some_and(|number| {
            let number = number.trim_start_matches([' ', '_']);
            number == "?" || number.parse::<u32>().is_ok()
        });
        let is_certain =
            is_numbered || is_bracketed && after_colon.is_some() && !is_common_word(name);
        let is_label = name.contains(char::is_alphabetic)
            && name.chars().count() <= LONGEST_LABEL
            && (is_certain || !text.starts_with('('));
        is_label.then(|| Self {
            name,
            style,
            said: after_colon.unwrap_or(said).trim_start(),
            is_certain,
        })
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

fn is_common_word(name: &str) -> bool {
    name.to_lowercase().split([' ', ',', '_']).any(|word| is_in(NOT_NAMES, word))
}

/// A few words with capitals, and perhaps a remark such as `(she/her)`.
fn looks_like_name(name: &str) -> bool {
    let name = name.split(" (").next().unwrap_or_default();
    let is_part = |word: &str| !word.starts_with(char::is_lowercase) || is_in(PARTICLES, word);
    name.starts_with(|first: char| first.is_alphabetic() && !first.is_lowercase())
        && name.split(' ').count() <= 4
        && name.split(' ').all(is_part)
        && !name.contains(['!', '?', '"', '“', '。', '，', '、'])
        && !is_common_word(name)
}

struct Habits<'a> {
    /// The names that tags or fields give. With those, no other label counts.
    tagged: HashSet<String>,
    counts: HashMap<&'a str, usize>,
    /// How the file labels its speakers, if it does.
    style: Option<Style>,
    /// Nearly every cue has a label, as in Zoom's files, where a name may be anything.
    labels_every_cue: bool,
}

impl<'a> Habits<'a> {
    fn of(drafts: &[Draft], sightings: &'a [Sighting]) -> Self {
        let lines = drafts.iter().flat_map(|draft| &draft.lines);
        let tagged = lines.filter_map(|line| Some(line.speaker.as_ref()?.to_lowercase())).collect();
        let mut counts = HashMap::new();
        sightings.iter().for_each(|sighting| *counts.entry(&*sighting.key).or_default() += 1);

        let heads_cue =
            |sighting: &&Sighting| sighting.line == 0 && sighting.label.style == Style::Colon;
        let is_likely = |sighting: &&Sighting| {
            counts[&*sighting.key] > 1 || looks_like_name(sighting.label.name)
        };
        let headed = sightings.iter().filter(heads_cue).filter(is_likely);
        let headed = headed.filter(|sighting| !is_in(NOT_NAMES, &sighting.key)).count();
        let spoken = drafts.iter().filter(|draft| !is_only_a_sound(draft)).count();
        let labels_every_cue = headed > 1 && 4 * headed >= 3 * spoken;

        // Tools label the first words. Failing that, two names must each come again.
        let first_spoken = drafts.iter().position(|draft| !is_only_a_sound(draft));
        let is_used = |style: &Style| {
            let of_style = sightings.iter().filter(|sighting| sighting.label.style == *style);
            let names =
                Vec::from_iter(of_style.filter(|sighting| looks_like_name(sighting.label.name)));
            let recurring = names.iter().map(|name| &*name.key).filter(|key| counts[key] > 1);
            let opens = names.first().is_some_and(|first| {
                let stands_alone = *style == Style::Colon && first.is_convincing();
                Some(first.draft) <= first_spoken && (stands_alone || names.len() > 1)
            });
            opens || HashSet::<&str>::from_iter(recurring).len() > 1
        };
        let style = [Style::Colon, Style::Brackets].into_iter().find(is_used);
        Self { tagged, counts, style, labels_every_cue }
    }

    fn accept(&self, sighting: &Sighting) -> bool {
        let Sighting { label, key, .. } = sighting;
        if !self.tagged.is_empty() {
            return self.tagged.contains(key);
        }
        let recurs = self.counts[&**key] > 1;
        let is_expected =
            self.labels_every_cue && sighting.line == 0 && label.style == Style::Colon;
        let is_name = looks_like_name(label.name);
        let is_short = label.name.split(' ').count() <= 2 && !is_common_word(label.name);
        label.is_certain
            || is_expected && (recurs || is_name || is_short)
            || self.style == Some(label.style) && is_name && (recurs || sighting.is_convincing())
    }
}

impl Sighting<'_> {
    /// Good enough for a name that comes only once.
    fn is_convincing(&self) -> bool {
        self.starts_sentence
            && self.label.name.starts_with(char::is_uppercase)
            && !self.label.said.starts_with(char::is_lowercase)
    }
}

fn is_only_a_sound(draft: &Draft) -> bool {
    let is_sound =
        |text: &str| text.starts_with(['[', '(', '♪']) && text.ends_with([']', ')', '♪']);
    draft.lines.iter().all(|line| is_sound(&line.text))
}
