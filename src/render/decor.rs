//! Paints a show's background image, art, title, names and captions, each only when it changes.

use super::lettering::{Lettering, Room, Typesetter};
use super::sheet::{RoundedBox, Sheet, color_of};
use crate::show::layout::{Area, Header, Label, Layout, NAME_PADDING, TEXT_PADDING};
use crate::show::{Caption, Dressing, Frame, Inks, Phrase, Presence};
use crate::store::art::Image;
use glam::{UVec2, Vec2, Vec3};
use std::ops::Range;
use std::sync::Arc;

/// A share of the art's shorter side.
const ART_RADIUS: f32 = 0.07;
/// In ems.
const PLATE_RADIUS: f32 = 0.36;
const NAME_RADIUS: f32 = 0.9;
const DOT_SIDE: f32 = 0.44;
/// How far a listener's name, and words still to come, fade toward the ground.
const FADING: f32 = 0.32;

/// It outlives a change of size or dressing, and so spares the fonts and pictures that stay.
#[derive(Default)]
pub struct Decor {
    typesetter: Option<Typesetter>,
    ground: Option<Scaled>,
    art: Option<Scaled>,
    shown: Option<Shown>,
}

/// What the texture holds.
struct Shown {
    dressing: Arc<Dressing>,
    layout: Layout,
    size: UVec2,
    inks: Inks,
    names: Vec<Option<Name>>,
    caption: Option<ShownCaption>,
}

struct Name {
    label: Label,
    lettering: Lettering,
    presence: Option<Presence>,
}

struct ShownCaption {
    phrase: Arc<Phrase>,
    lettering: Lettering,
    word: usize,
    color: Vec3,
}

struct Scaled {
    image: Arc<Image>,
    opacity: f32,
    sheet: Sheet,
}

impl Scaled {
    fn renew(kept: &mut Option<Self>, image: Option<&Arc<Image>>, size: UVec2, opacity: f32) {
        let old = kept.take().filter(|old| old.sheet.area.size == size && old.opacity == opacity);
        *kept = image.map(|image| {
            old.filter(|old| Arc::ptr_eq(&old.image, image)).unwrap_or_else(|| {
                let sheet = Sheet::covered_by(image, Area::whole(size), opacity);
                Self { image: image.clone(), opacity, sheet }
            })
        });
    }
}

impl Decor {
    /// The sheets that differ from the last frame's, in the order in which to lay them down.
    pub fn changes(&mut self, frame: &Frame, layout: &Layout, size: UVec2) -> Vec<Sheet> {
        let (dressing, inks) = (&frame.dressing, frame.inks());
        let font = |dressing: &Dressing| dressing.font.as_ref().map(|font| font.as_ptr());
        if self.shown.as_ref().is_some_and(|old| font(&old.dressing) != font(dressing)) {
            self.typesetter = None;
        }
        let typesetter =
            self.typesetter.get_or_insert_with(|| Typesetter::new(dressing.font.clone()));
        Scaled::renew(
            &mut self.ground,
            dressing.background_image.as_ref(),
            size,
            inks.image_opacity,
        );
        let art_size = layout.header.map_or(UVec2::ZERO, |header| header.art_size);
        Scaled::renew(&mut self.art, dressing.art.as_ref(), art_size, 1.0);
        let painter = Painter { ground: self.ground.as_ref().map(|ground| &ground.sheet), inks };

        let mut sheets = Vec::new();
        self.shown.take_if(|old| {
            !Arc::ptr_eq(&old.dressing, dressing)
                || (&old.layout, old.size, old.inks) != (layout, size, inks)
        });
        let shown = self.shown.get_or_insert_with(|| {
            sheets.push(painter.blank(Area::whole(size)));
            if let Some(header) = &layout.header {
                let title = dressing.title().map(|title| set_title(typesetter, title, header));
                let art = self.art.as_ref().map(|art| &art.sheet);
                sheets.push(painter.header(header, art, &title.unwrap_or_default()));
            }
            let names = layout.seats.iter().enumerate().map(|(speaker, seat)| {
                let label = seat.name?;
                let lettering = typesetter.set(dressing.name(speaker)?, room(label, NAME_PADDING));
                Some(Name { label, lettering, presence: None })
            });
            let (names, dressing, layout) = (names.collect(), dressing.clone(), layout.clone());
            Shown { dressing, layout, size, inks, names, caption: None }
        });

        for (name, &presence) in shown.names.iter_mut().zip(&frame.presences) {
            if let Some(name) = name
                && name.presence.replace(presence) != Some(presence)
            {
                sheets.push(painter.name(name, presence));
            }
        }
        if let Some(label) = layout.caption {
            let old = shown.caption.take();
            let Some(Caption { phrase, word, speaker }) = frame.caption.clone() else {
                sheets.extend(old.map(|_| painter.blank(label.area)));
                return sheets;
            };
            let color = frame.presences.get(speaker).map_or(inks.text, |presence| presence.color);
            let old = old.filter(|old| Arc::ptr_eq(&old.phrase, &phrase));
            let is_new = old.as_ref().is_none_or(|old| (old.word, old.color) != (word, color));
            let set = || typesetter.set(&phrase.text, room(label, TEXT_PADDING));
            let lettering = old.map_or_else(set, |old| old.lettering);
            let caption = shown.caption.insert(ShownCaption { phrase, lettering, word, color });
            sheets.extend(is_new.then(|| painter.caption(label.area, caption)));
        }
        sheets
    }
}

fn room(label: Label, padding: Vec2) -> Room {
    Room { size: label.area.size, em: label.em, padding, is_centred: true }
}

/// A title such as "Episode 12: Whales" breaks at its colon, if that costs no size and no line.
fn set_title(typesetter: &mut Typesetter, title: &str, header: &Header) -> Lettering {
    let is_centred = !header.is_title_beside_art();
    let room =
        Room { size: header.title_room, em: header.title_em, padding: TEXT_PADDING, is_centred };
    let plain = typesetter.set(title, room);
    let in_two = title.split_once(": ").map(|(first, second)| {
        let [first, second] = [first, second].map(|part| part.replace(' ', "\u{a0}"));
        typesetter.set(&format!("{first}: {second}"), room)
    });
    in_two.filter(|in_two| in_two.em == plain.em && in_two.size.y == plain.size.y).unwrap_or(plain)
}

struct Painter<'a> {
    ground: Option<&'a Sheet>,
    inks: Inks,
}

impl Painter<'_> {
    fn blank(&self, area: Area) -> Sheet {
        self.ground.map_or_else(|| Sheet::clear(area), |ground| ground.part(area))
    }

    fn faded(&self, share: f32) -> Vec3 {
        self.inks.text.lerp(self.inks.opposite, FADING * share)
    }

    fn on_plate(
        &self,
        sheet: &mut Sheet,
        place: Area,
        lettering: &Lettering,
        color_of_span: impl Fn(&Range<usize>) -> Vec3,
    ) {
        let plate = RoundedBox::around(place, PLATE_RADIUS * lettering.em);
        sheet.fill(plate, self.inks.opposite.extend(1.0) * self.inks.plate_opacity);
        lettering.paint(sheet, plate.corner, color_of_span);
    }

    fn header(&self, header: &Header, art: Option<&Sheet>, title: &Lettering) -> Sheet {
        let (mut sheet, places) = (self.blank(header.area), header.places(title.size));
        if let Some(art) = art {
            let size = art.area.size;
            let outline = RoundedBox::around(places.art, ART_RADIUS * size.min_element() as f32);
            sheet.paint(outline.corner, size, |at| {
                color_of(art.pixels[(at.y * size.x + at.x) as usize]) * outline.cover(at.as_vec2())
            });
        }
        self.on_plate(&mut sheet, places.title, title, |_| self.inks.text);
        sheet
    }

    /// A tag with a dot of its speaker's colour, which fills with that colour during their turn.
    fn name(&self, Name { label, lettering, .. }: &Name, presence: Presence) -> Sheet {
        let Inks { text, opposite, plate_opacity, .. } = self.inks;
        let (mut sheet, em) = (self.blank(label.area), lettering.em);
        let tag = RoundedBox::around(label.area.middle(lettering.size), NAME_RADIUS * em);
        let (accent, on_color) = (self.inks.accent(presence.color), Inks::ON_DARK.opposite);
        // It changes over quickly, since halfway the letters are close to the tag's own colour.
        let lit = (2.5 * presence.prominence - 0.5).clamp(0.0, 1.0);
        let unlit = match plate_opacity {
            0.0 => text.extend(1.0) * 0.08,
            _ => opposite.extend(1.0) * plate_opacity,
        };
        sheet.fill(tag, unlit.lerp(Inks::ON_DARK.accent(presence.color).extend(1.0), lit));

        let size = Vec2::splat((DOT_SIDE * em).round());
        let corner = tag.corner + Vec2::new(0.6 * em, 0.5 * (tag.size.y - size.y));
        sheet.fill(RoundedBox { corner, size, radius: em }, accent.lerp(on_color, lit).extend(1.0));
        let color = if lit > 0.5 { on_color } else { self.faded((-presence.prominence).max(0.0)) };
        lettering.paint(&mut sheet, tag.corner + Vec2::X * (0.34 * em).round(), |_| color);
        sheet
    }

    fn caption(&self, area: Area, caption: &ShownCaption) -> Sheet {
        let ShownCaption { phrase, lettering, word, color } = caption;
        let spoken = phrase.words.get(*word).map_or(0..0, |word| word.span.clone());
        let (mut sheet, accent) = (self.blank(area), self.inks.accent(*color));
        self.on_plate(&mut sheet, area.middle(lettering.size), lettering, |span| {
            if span.start >= spoken.end {
                self.faded(1.0)
            } else if span.end > spoken.start {
                accent
            } else {
                self.inks.text
            }
        });
        sheet
    }
}
