//! Where the bodies, names, art, title and captions stand in the frame. No two of them overlap.
//!
//! Lengths in the designs are for a frame whose shorter side is 1080 pixels.

use super::Dressing;
use glam::{UVec2, Vec2};

/// From one line of text to the next, in ems.
pub const LINE_HEIGHT: f32 = 1.22;
/// What text keeps free on each side, in ems. A plate behind it reaches that far.
pub const TEXT_PADDING: Vec2 = Vec2::new(0.45, 0.24);
/// A name also needs room for its dot.
pub const NAME_PADDING: Vec2 = Vec2::new(1.05, 0.24);
/// The usual width of a letter, in ems. Text that turns out wider shrinks.
const LETTER_WIDTH: f32 = 0.56;
/// Names shrink to this share of their size before they take a second line.
const SMALLEST_UNWRAPPED: f32 = 0.72;
const PHRASE_LETTERS: usize = 50;
/// Large art is worth this much of the bodies' size.
const LARGE_ART_COST: f32 = 0.1;

/// In pixels, from the frame's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Area {
    pub fn whole(frame: UVec2) -> Self {
        Self { corner: UVec2::ZERO, size: frame }
    }

    pub fn far_corner(self) -> UVec2 {
        self.corner + self.size
    }

    /// The area of this size in its middle, or as much as fits.
    pub fn middle(self, size: UVec2) -> Self {
        let size = size.min(self.size);
        Self { corner: self.corner + (self.size - size) / 2, size }
    }

    /// Cuts a piece off its left (axis 0) or top (axis 1).
    fn take(&mut self, axis: usize, length: u32) -> Self {
        let mut piece = *self;
        piece.size[axis] = length.min(self.size[axis]);
        self.corner[axis] += piece.size[axis];
        self.size[axis] -= piece.size[axis];
        piece
    }

    fn narrowed(self, on_each_side: u32) -> Self {
        self.middle(self.size.saturating_sub(UVec2::new(2 * on_each_side, 0)))
    }
}

const ACROSS: usize = 0;
const DOWN: usize = 1;

/// Room for a text, with its padding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    pub area: Area,
    /// The font's size in pixels, unless the text has to shrink.
    pub em: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    pub body: Area,
    pub name: Option<Label>,
}

/// The art and the title. Either may have no size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Header {
    pub area: Area,
    pub art_size: UVec2,
    pub title_room: UVec2,
    pub title_em: f32,
    /// The title follows the art along this axis.
    axis: usize,
    gap: u32,
}

pub struct HeaderPlaces {
    pub art: Area,
    pub title: Area,
}

impl Header {
    pub fn is_title_beside_art(&self) -> bool {
        self.axis == ACROSS
    }

    /// Centres the two together, once the title has been set and its size is known.
    pub fn places(&self, title_size: UVec2) -> HeaderPlaces {
        let mut both = self.area.size;
        both[self.axis] = self.art_size[self.axis] + self.gap + title_size[self.axis];
        let mut rest = self.area.middle(both);
        let art = rest.take(self.axis, self.art_size[self.axis]).middle(self.art_size);
        rest.take(self.axis, self.gap);
        HeaderPlaces { art, title: rest.middle(title_size) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub seats: Vec<Seat>,
    pub header: Option<Header>,
    pub caption: Option<Label>,
}

#[derive(Clone, Copy)]
struct Design {
    top: f32,
    bottom: f32,
    text_margin: f32,
    /// Smaller, since a body has air around it within its square.
    body_margin: f32,
    title_em: f32,
    caption_em: f32,
    name_em: f32,
    small_art: f32,
    large_art: f32,
    /// Where large art goes.
    showcase: Heading,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    /// Small art with the title beside it, above the bodies.
    Strip,
    /// Large art over the title, above the bodies.
    Poster,
    /// Large art over the title, left of the bodies.
    Sidebar,
}

const WIDE: Design = Design {
    top: 48.0,
    bottom: 56.0,
    text_margin: 72.0,
    body_margin: 32.0,
    title_em: 50.0,
    caption_em: 58.0,
    name_em: 36.0,
    small_art: 120.0,
    large_art: 420.0,
    showcase: Heading::Sidebar,
};

const SQUARE: Design = Design {
    bottom: 48.0,
    text_margin: 52.0,
    body_margin: 24.0,
    title_em: 46.0,
    caption_em: 54.0,
    name_em: 34.0,
    large_art: 240.0,
    showcase: Heading::Poster,
    ..WIDE
};

/// A phone's app lays its tabs over the top, its text over the bottom and its buttons down one side.
const TALL: Design = Design {
    top: 230.0,
    bottom: 400.0,
    text_margin: 120.0,
    body_margin: 84.0,
    title_em: 54.0,
    caption_em: 66.0,
    name_em: 38.0,
    small_art: 160.0,
    large_art: 300.0,
    showcase: Heading::Poster,
};

impl Layout {
    pub fn new(speakers: usize, dressing: &Dressing, frame: UVec2) -> Self {
        if dressing.leaves_frame_to_one(speakers) {
            let seats = vec![Seat { body: Area::whole(frame), name: None }];
            return Self { seats, header: None, caption: None };
        }
        let design = match frame.x as f32 / frame.y as f32 {
            1.25.. => WIDE,
            0.65.. => SQUARE,
            _ => TALL,
        };
        let draft = Draft { speakers, dressing, frame, design };
        let body_side = |layout: &Self| layout.seats.first().map_or(0, |seat| seat.body.size.x);
        let modest = draft.lay_out(Heading::Strip);
        let least_side = (1.0 - LARGE_ART_COST) * body_side(&modest) as f32;
        let grand = dressing.art.is_some().then(|| draft.lay_out(design.showcase));
        grand.filter(|grand| body_side(grand) as f32 >= least_side).unwrap_or(modest)
    }
}

struct Draft<'a> {
    speakers: usize,
    dressing: &'a Dressing,
    frame: UVec2,
    design: Design,
}

#[derive(Clone, Copy)]
struct Grid {
    columns: u32,
    rows: u32,
    body_side: u32,
    /// From one body's centre to the next.
    pitch: u32,
    name_height: u32,
    name_em: f32,
}

impl Grid {
    fn height(&self) -> u32 {
        self.rows * (self.body_side + self.name_height)
    }
}

/// The height that so many letters are likely to need, with their padding.
fn text_height(letters: usize, width: u32, em: f32, padding: Vec2, most_lines: f32) -> u32 {
    let line_ems = (width as f32 / em - 2.0 * padding.x).max(1.0);
    let lines = (letters as f32 * LETTER_WIDTH / line_ems).ceil().clamp(1.0, most_lines);
    // A tenth of an em is to spare, so that rounding does not shrink the text.
    (em * (lines * LINE_HEIGHT + 2.0 * padding.y + 0.1)) as u32
}

impl Draft<'_> {
    fn scaled(&self, length: f32) -> f32 {
        length * self.frame.min_element() as f32 / 1080.0
    }

    fn pixels(&self, length: f32) -> u32 {
        self.scaled(length) as u32
    }

    fn lay_out(&self, heading: Heading) -> Layout {
        let Design { top, bottom, text_margin, body_margin, caption_em, .. } = self.design;
        let mut rest = Area::whole(self.frame);
        rest.take(DOWN, self.pixels(top));
        rest.size.y = rest.size.y.saturating_sub(self.pixels(bottom));
        let sidebar = (heading == Heading::Sidebar).then(|| self.sidebar(&mut rest));
        let text_column = rest.narrowed(self.pixels(text_margin));
        let banner = self.banner(heading, text_column);
        let em = self.scaled(caption_em);
        let caption_height = match self.dressing.has_captions {
            true => text_height(PHRASE_LETTERS, text_column.size.x, em, TEXT_PADDING, 3.0),
            false => 0,
        };
        let caption_gap = if self.dressing.has_captions { self.pixels(28.0) } else { 0 };
        let banner_height = banner.map_or(0, |banner| banner.area.size.y);
        let height = rest.size.y.saturating_sub(banner_height + caption_gap + caption_height);
        let width = rest.narrowed(self.pixels(body_margin)).size.x;
        let grid = self.grid(UVec2::new(width, height));

        // What is left goes above, between and below the three.
        let air = height.saturating_sub(grid.height()) / 4;
        let mut next = |gap, height| {
            rest.take(DOWN, gap);
            rest.take(DOWN, height)
        };
        let for_text = |band: Area| band.narrowed(self.pixels(text_margin));
        let area = for_text(next(air, banner_height));
        let header = sidebar.or(banner.map(|banner| Header { area, ..banner }));
        let seats = self.seats(grid, next(air, grid.height()));
        let area = for_text(next(air + caption_gap, caption_height));
        Layout { seats, header, caption: self.dressing.has_captions.then_some(Label { area, em }) }
    }

    /// The art, as large as fits.
    fn art_size(&self, room: UVec2) -> UVec2 {
        self.dressing.art.as_ref().map_or(UVec2::ZERO, |art| {
            let size = UVec2::from(art.dimensions()).max(UVec2::ONE).as_vec2();
            let fitted = size * (room.as_vec2() / size).min_element();
            fitted.round().as_uvec2().max(UVec2::ONE).min(room)
        })
    }

    fn gap_after_art(&self, length: f32) -> u32 {
        let has_both = self.dressing.art.is_some() && self.dressing.title().is_some();
        if has_both { self.pixels(length) } else { 0 }
    }

    /// Takes its room from the left of `rest`.
    fn sidebar(&self, rest: &mut Area) -> Header {
        // One body leaves room to spare.
        let roominess = if self.speakers == 1 { 1.3 } else { 1.0 };
        rest.take(ACROSS, self.pixels(if self.speakers == 1 { 180.0 } else { 64.0 }));
        let side = self.pixels(roominess * self.design.large_art);
        let area = rest.take(ACROSS, side + self.pixels(56.0));
        let (art_size, gap) = (self.art_size(UVec2::splat(side)), self.gap_after_art(24.0));
        let title_room = area.size.saturating_sub(UVec2::new(0, art_size.y + gap));
        let title_room = title_room.min(UVec2::new(area.size.x, side));
        let title_em = self.scaled(self.design.title_em * roominess.sqrt() * 0.92);
        Header { area, art_size, title_room, title_em, axis: DOWN, gap }
    }

    /// A header above the bodies, at the top of `column`.
    fn banner(&self, heading: Heading, mut column: Area) -> Option<Header> {
        let (axis, art_height) = match heading {
            Heading::Sidebar => return None,
            Heading::Strip if self.dressing.art.is_some() => (ACROSS, self.design.small_art),
            _ => (DOWN, self.design.large_art),
        };
        let art_room = UVec2::new(self.pixels(2.0 * art_height), self.pixels(art_height));
        let (art_size, gap) = (self.art_size(art_room), self.gap_after_art(14.0));
        let title_em = self.scaled(self.design.title_em);
        let width = column.size.x.saturating_sub(if axis == ACROSS { art_size.x + gap } else { 0 });
        let title_height = self.dressing.title().map_or(0, |title| {
            text_height(title.chars().count(), width, title_em, TEXT_PADDING, 2.0)
        });
        let (title_height, height) = match axis {
            ACROSS => (title_height.max(art_size.y), title_height.max(art_size.y)),
            _ => (title_height, art_size.y + gap + title_height),
        };
        let (area, title_room) = (column.take(DOWN, height), UVec2::new(width, title_height));
        (height > 0).then_some(Header { area, art_size, title_room, title_em, axis, gap })
    }

    /// The grid that gives the largest bodies.
    fn grid(&self, room: UVec2) -> Grid {
        let count = self.speakers.max(1) as u32;
        let names = (0..self.speakers).filter_map(|speaker| self.dressing.name(speaker));
        let longest_name = names.map(|name| name.chars().count()).max();
        let overhang = self.pixels(self.design.text_margin - self.design.body_margin);
        let usual_em = self.scaled(self.design.name_em - 2.0 * count.saturating_sub(2) as f32);
        let with_rows = |rows: u32| {
            let columns = count.div_ceil(rows);
            let widest = room.x / columns;
            // All names have one size, at which the longest is likely to fit.
            let width = widest.saturating_sub(2 * overhang);
            let ems = longest_name.unwrap_or(0) as f32 * LETTER_WIDTH + 2.0 * NAME_PADDING.x;
            let name_em =
                (width as f32 / (ems + 0.01)).min(usual_em).max(SMALLEST_UNWRAPPED * usual_em);
            let name_height = longest_name
                .map_or(0, |letters| text_height(letters, width, name_em, NAME_PADDING, 2.0));
            let name_height = name_height.min(room.y / rows);
            let body_side = widest.min(room.y / rows - name_height);
            // Small bodies spread out, but stay a group.
            let pitch = if columns == 1 { widest } else { widest.min(body_side * 3 / 2) };
            Grid { columns, rows, body_side, pitch, name_height, name_em }
        };
        // Of two that are as good, the one with fewer rows.
        let grids = (1..=count).rev().map(with_rows);
        grids.max_by_key(|grid| grid.body_side).unwrap_or(with_rows(1))
    }

    /// Each row is centred.
    fn seats(&self, grid: Grid, mut stage: Area) -> Vec<Seat> {
        let text_column = Area::whole(self.frame).narrowed(self.pixels(self.design.text_margin));
        let mut seats = Vec::new();
        for _ in 0..grid.rows {
            let in_row = grid.columns.min((self.speakers - seats.len()) as u32);
            let row = stage.take(DOWN, grid.body_side + grid.name_height);
            let mut row = row.middle(row.size.with_x(in_row * grid.pitch));
            for _ in 0..in_row {
                let mut cell = row.take(ACROSS, grid.pitch);
                let body = cell.take(DOWN, grid.body_side).middle(UVec2::splat(grid.body_side));
                let overhang = (text_column.corner.x.saturating_sub(cell.corner.x))
                    .max(cell.far_corner().x.saturating_sub(text_column.far_corner().x));
                let area = cell.narrowed(overhang.max(self.pixels(8.0)));
                let name = self.dressing.name(seats.len());
                seats.push(Seat { body, name: name.map(|_| Label { area, em: grid.name_em }) });
            }
        }
        seats
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::MAX_SPEAKERS;
    use crate::store::art::Image;
    use fastrand::Rng;
    use std::sync::Arc;

    fn any_dressing(rng: &mut Rng) -> Dressing {
        let text = |rng: &mut Rng, most: usize| {
            let most = rng.choice([0, 12, most]).unwrap();
            "x".repeat(rng.usize(..=most))
        };
        Dressing {
            names: (0..rng.usize(..=MAX_SPEAKERS)).map(|_| text(rng, 100)).collect(),
            title: Some(text(rng, 300)),
            art: rng.bool().then(|| Arc::new(Image::new(rng.u32(1..40), rng.u32(1..40)))),
            has_captions: rng.bool(),
            ..Dressing::default()
        }
    }

    fn text_and_art(layout: &Layout) -> Vec<Area> {
        let labels = layout.seats.iter().filter_map(|seat| seat.name).chain(layout.caption);
        let places = layout.header.map(|header| header.places(header.title_room));
        let header = places.into_iter().flat_map(|places| [places.art, places.title]);
        labels.map(|label| label.area).chain(header).collect()
    }

    fn holds(outer: Area, inner: Area) -> bool {
        outer.corner.cmple(inner.corner).all() && inner.far_corner().cmple(outer.far_corner()).all()
    }

    #[test]
    fn at_any_size_all_is_in_the_frame_and_nothing_overlaps() {
        let mut rng = Rng::with_seed(14);
        for _ in 0..20_000 {
            let frame = UVec2::from([(); 2].map(|()| 2f32.powf(12.0 * rng.f32()) as u32));
            let (speakers, dressing) = (rng.usize(1..=MAX_SPEAKERS), any_dressing(&mut rng));
            let layout = Layout::new(speakers, &dressing, frame);
            assert_eq!(layout.seats.len(), speakers);
            let mut areas = text_and_art(&layout);
            areas.extend(layout.seats.iter().map(|seat| seat.body));
            for (index, area) in areas.iter().enumerate() {
                assert!(holds(Area::whole(frame), *area), "{frame} {layout:?}");
                for other in &areas[..index] {
                    let start = area.corner.max(other.corner);
                    let end = area.far_corner().min(other.far_corner());
                    assert!(!start.cmplt(end).all(), "{frame} {layout:?}");
                }
            }
            if let Some(header) = layout.header {
                let places = header.places(header.title_room);
                assert_eq!(
                    (places.art.size, places.title.size),
                    (header.art_size, header.title_room)
                );
            }
            let least = frame.min_element() / 6;
            assert!(
                layout.seats.iter().all(|seat| seat.body.size.x >= least),
                "{frame} {layout:?}"
            );
        }
    }

    #[test]
    fn a_tall_frame_keeps_clear_of_a_phones_buttons() {
        let mut rng = Rng::with_seed(15);
        let clear = Area { corner: UVec2::new(120, 230), size: UVec2::new(840, 1290) };
        for _ in 0..2000 {
            let (speakers, dressing) = (rng.usize(2..=MAX_SPEAKERS), any_dressing(&mut rng));
            let layout = Layout::new(speakers, &dressing, UVec2::new(1080, 1920));
            // A sphere at rest fills under three quarters of its square.
            let bodies = layout.seats.iter().map(|seat| seat.body.middle(seat.body.size * 3 / 4));
            assert!(
                bodies.chain(text_and_art(&layout)).all(|area| holds(clear, area)),
                "{layout:?}"
            );
        }
    }
}
