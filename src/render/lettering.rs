//! Shapes a text, fits it to its room, and turns it into pictures of glyphs.

use super::sheet::{Sheet, color_of, premultiplied};
use crate::show::layout::LINE_HEIGHT;
use cosmic_text::fontdb::{Database, Source};
use cosmic_text::{
    Align, Attrs, AttrsList, CacheKeyFlags, Family, FontSystem, Hinting, LayoutGlyph, LayoutLine,
    ShapeLine, Shaping, SwashCache, SwashContent, SwashImage, Weight, Wrap,
};
use glam::{UVec2, Vec2, Vec3};
use std::sync::Arc;

const BUNDLED_FONT: &[u8] = include_bytes!("../../assets/Inter-Bold.otf");
/// Text shrinks to this share of its size before a word is broken.
const SMALLEST_UNBROKEN: f32 = 0.55;
/// In ems. Scripts such as Arabic and Devanagari need taller lines, and their fonts ask for more still.
const TALLEST_LINE: f32 = 1.45;
/// In ems. Capitals and digits stand in the middle of their line.
const HALF_A_CAPITAL: f32 = 0.36;

pub struct Typesetter {
    /// The user's font, if there is one, and ours.
    own: FontSystem,
    /// Those and the system's, which take long to list. A text gets them only if it lacks a glyph, so
    /// that it looks the same whatever was set before it.
    all: Option<FontSystem>,
    attributes: AttrsList,
    rasteriser: SwashCache,
}

#[derive(Clone, Copy)]
pub struct Room {
    pub size: UVec2,
    /// The largest size for the font, in pixels.
    pub em: f32,
    /// In ems.
    pub padding: Vec2,
    /// Otherwise lines start at the side from which they are read.
    pub is_centred: bool,
}

/// A text that is set. It is empty if not even the smallest letters fit.
#[derive(Default)]
pub struct Lettering {
    /// With its padding.
    pub size: UVec2,
    pub em: f32,
    glyphs: Vec<Glyph>,
}

struct Glyph {
    /// The bytes of the text that it stands for.
    span: std::ops::Range<usize>,
    corner: Vec2,
    image: SwashImage,
}

impl Typesetter {
    pub fn new(users_font: Option<Arc<[u8]>>) -> Self {
        let mut fonts = Database::new();
        if let Some(bytes) = users_font {
            fonts.load_font_source(Source::Binary(Arc::new(bytes)));
        }
        fonts.load_font_source(Source::Binary(Arc::new(BUNDLED_FONT)));
        let face = fonts.faces().next().expect("our own font loads").clone();
        let mut own = FontSystem::new_with_locale_and_db("en".into(), fonts);
        // A variable font may be at its thinnest unless it is asked.
        let has_weights = own.get_font(face.id, Weight::BOLD).is_some_and(|font| {
            font.as_swash().variations().any(|axis| {
                axis.tag().to_be_bytes() == *b"wght" && axis.max_value() >= Weight::BOLD.0.into()
            })
        });
        let attributes = Attrs::new()
            .family(face.families.first().map_or(Family::SansSerif, |name| Family::Name(&name.0)))
            .weight(if has_weights { Weight::BOLD } else { face.weight })
            .style(face.style)
            .stretch(face.stretch)
            .cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
        let attributes = AttrsList::new(&attributes);
        Self { own, all: None, attributes, rasteriser: SwashCache::new() }
    }

    pub fn set(&mut self, text: &str, room: Room) -> Lettering {
        let text = &without_controls(text);
        let shape =
            |fonts: &mut _| ShapeLine::new(fonts, text, &self.attributes, Shaping::Advanced, 1);
        let mut shaped = shape(&mut self.own);
        let words = shaped.spans.iter().flat_map(|span| &span.words);
        let fonts = if words.flat_map(|word| &word.glyphs).any(|glyph| glyph.glyph_id == 0) {
            let all = self.all.get_or_insert_with(|| {
                let mut fonts = self.own.db().clone();
                fonts.load_system_fonts();
                FontSystem::new_with_locale_and_db(self.own.locale().into(), fonts)
            });
            shaped = shape(all);
            all
        } else {
            &mut self.own
        };
        let Some(block) = (Paragraph { text, shaped: &shaped }).fitted(room) else {
            return Lettering::default();
        };

        let (em, padding) = (block.em, room.padding * block.em);
        let share_on_the_left = if room.is_centred { 0.5 } else { f32::from(shaped.rtl) };
        let mut glyphs = Vec::new();
        for (index, line) in block.lines.iter().enumerate() {
            let left = padding.x + share_on_the_left * (block.size.x - line.width) - line.left;
            let middle = padding.y + (index as f32 + 0.5) * block.size.y / block.lines.len() as f32;
            for glyph in &line.glyphs {
                let placed = glyph.physical((left, (middle + HALF_A_CAPITAL * em).round()), 1.0);
                if let Some(image) = self.rasteriser.get_image_uncached(fonts, placed.cache_key) {
                    let (x, y) = (placed.x + image.placement.left, placed.y - image.placement.top);
                    let (span, corner) = (glyph.start..glyph.end, Vec2::new(x as f32, y as f32));
                    glyphs.push(Glyph { span, corner, image });
                }
            }
        }
        Lettering { size: (block.size + 2.0 * padding).ceil().as_uvec2(), em, glyphs }
    }
}

/// Each byte of a control or a line break becomes a space, so that places in the text still hold.
fn without_controls(text: &str) -> String {
    let plain = |letter: char| match letter.is_control() || "\u{2028}\u{2029}".contains(letter) {
        true => std::iter::repeat_n(' ', letter.len_utf8()),
        false => std::iter::repeat_n(letter, 1),
    };
    text.chars().flat_map(plain).collect()
}

struct Paragraph<'a> {
    text: &'a str,
    shaped: &'a ShapeLine,
}

struct Block {
    lines: Vec<Line>,
    size: Vec2,
    em: f32,
}

struct Line {
    glyphs: Vec<LayoutGlyph>,
    left: f32,
    width: f32,
}

impl Paragraph<'_> {
    /// As large as fits, in lines of even length.
    fn fitted(&self, room: Room) -> Option<Block> {
        let sizes = std::iter::successors(Some(room.em), |em| Some(0.95 * em));
        sizes.take_while(|&em| em >= 1.0).find_map(|em| {
            let space = room.size.as_vec2() - 2.0 * em * room.padding;
            let may_break_words = em < SMALLEST_UNBROKEN * room.em;
            let wrap = if may_break_words { Wrap::WordOrGlyph } else { Wrap::Word };
            let mut best = self.wrapped(em, space.x.max(0.0), wrap);
            if !best.size.cmple(space).all() {
                return None;
            }
            let mut too_narrow = 0.0;
            for _ in 0..if best.lines.len() > 1 { 7 } else { 0 } {
                let width = best.size.x.midpoint(too_narrow);
                match self.wrapped(em, width, wrap) {
                    even if even.size.y <= best.size.y && even.size.x <= width => best = even,
                    _ => too_narrow = width,
                }
            }
            Some(best)
        })
    }

    fn wrapped(&self, em: f32, width: f32, wrap: Wrap) -> Block {
        let lines =
            self.shaped.layout(em, Some(width), wrap, Some(Align::Left), None, Hinting::Disabled);
        let tallest =
            lines.iter().map(|line| line.max_ascent + line.max_descent).fold(0.0, f32::max);
        let lines = Vec::from_iter(lines.into_iter().filter_map(|line| self.trimmed(line)));
        let line_height = tallest.clamp(LINE_HEIGHT * em, TALLEST_LINE * em);
        // A single line may reach into its padding.
        let line_height = if lines.len() > 1 { line_height } else { LINE_HEIGHT * em };
        let width = lines.iter().map(|line| line.width).fold(0.0, f32::max);
        Block { size: Vec2::new(width, lines.len() as f32 * line_height), lines, em }
    }

    fn trimmed(&self, LayoutLine { mut glyphs, .. }: LayoutLine) -> Option<Line> {
        let is_space = |text: &str| !text.is_empty() && text.trim().is_empty();
        glyphs.retain(|glyph| !self.text.get(glyph.start..glyph.end).is_some_and(is_space));
        let left = glyphs.iter().map(|glyph| glyph.x).reduce(f32::min)?;
        let right = glyphs.iter().map(|glyph| glyph.x + glyph.w).reduce(f32::max)?;
        Some(Line { glyphs, left, width: right - left })
    }
}

impl Lettering {
    /// `color_of_span` gives the colour for some bytes of the text. Emoji keep their own.
    pub fn paint(
        &self,
        sheet: &mut Sheet,
        corner: Vec2,
        color_of_span: impl Fn(&std::ops::Range<usize>) -> Vec3,
    ) {
        for Glyph { span, corner: offset, image } in &self.glyphs {
            let color = color_of_span(span).extend(1.0);
            let size = UVec2::new(image.placement.width, image.placement.height);
            sheet.paint(corner + *offset, size, |at| {
                let index = (at.y * size.x + at.x) as usize;
                match image.content {
                    SwashContent::Mask => color * (f32::from(image.data[index]) / 255.0),
                    _ => premultiplied(color_of(image.data.as_chunks().0[index])),
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::show::layout::TEXT_PADDING;

    #[test]
    fn long_text_wraps_or_shrinks_and_loses_no_letter() {
        let (mut typesetter, mut rng) = (Typesetter::new(None), fastrand::Rng::with_seed(5));
        for _ in 0..150 {
            let alphabet = rng.choice(["WM", "Wgjé Åiy", "a b\n\0\u{85}Ж"]).unwrap();
            let alphabet = Vec::from_iter(alphabet.chars());
            let letters = (0..rng.usize(1..=300)).map(|_| alphabet[rng.usize(..alphabet.len())]);
            let text = String::from_iter(letters);
            let size = UVec2::new(rng.u32(200..1800), rng.u32(50..300));
            let room = Room { size, em: 50.0, padding: TEXT_PADDING, is_centred: rng.bool() };
            let lettering = typesetter.set(&text, room);
            assert!(lettering.size.cmple(size).all());
            let expected = text.chars().filter(|letter| letter.is_alphabetic()).count();
            assert_eq!(lettering.glyphs.len(), expected, "{text:?}");
            for Glyph { corner, image, .. } in &lettering.glyphs {
                let far =
                    *corner + UVec2::new(image.placement.width, image.placement.height).as_vec2();
                assert!(corner.min_element() >= 0.0 && far.cmple(lettering.size.as_vec2()).all());
            }
        }
        assert!(typesetter.all.is_none(), "the system's fonts were listed for nothing");
    }
}
