//! A show's picture: its text, its art, and who comes forward.

use crate::common::media::{Pixel, laid_over};
use crate::common::prints;
use crate::picture::settings;
use glam::UVec2;
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat};
use orbvox::hearing::demo_voice;
use orbvox::render::{Alpha, Offscreen, Picture};
use orbvox::settings::{Action, Param, Theme};
use orbvox::show::layout::{Area, Layout};
use orbvox::show::{Dressing, Frame, Phrase, Show, Word, cast};
use orbvox::speaker::Speaker;
use orbvox::store::art::{Image, load_font, load_image};
use std::process::Command;
use std::sync::Arc;

const WIDE: UVec2 = UVec2::new(960, 540);
const RED: Pixel = [255, 0, 0, 255];

/// A word starts each second.
pub fn phrase(text: &str, speaker: usize) -> Phrase {
    let word = |(index, word): (usize, &str)| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Word { span: start..start + word.len(), start_seconds: index as f64 }
    };
    let words = Vec::from_iter(text.split(' ').enumerate().map(word));
    let (end_seconds, speaker) = (words.len() as f64, Some(speaker));
    Phrase { text: text.into(), words, start_seconds: 0.0, end_seconds, speaker }
}

fn dressing(names: &[&str], title: &str) -> Dressing {
    Dressing {
        names: names.iter().map(|&name| name.into()).collect(),
        title: Some(title.into()),
        art: Some(Arc::new(Image::from_pixel(8, 8, RED.into()))),
        has_captions: true,
        ..Dressing::default()
    }
}

fn show(dressing: Dressing, caption: &str, assignments: &str) -> Show {
    let chosen = assignments.split_whitespace().chain(["resolution=32"]);
    let chosen =
        Vec::from_iter(chosen.flat_map(|text| orbvox::store::parse_assignment(text).unwrap()));
    let speaker = |index| {
        Speaker::new(settings("").with(cast::look(index, dressing.theme)).with(chosen.clone()))
    };
    let mut show = Show::new(speaker(0)).with((1..dressing.names.len()).map(speaker));
    show.set_phrases(vec![phrase(caption, 0)]);
    show.dress(dressing);
    show.tick([]);
    show
}

fn offscreen() -> Offscreen {
    Offscreen::new(WIDE, Alpha::Straight).unwrap()
}

struct Drawn {
    picture: Picture,
    layout: Layout,
}

impl Drawn {
    fn new(offscreen: &Offscreen, frame: &Frame, size: UVec2) -> Self {
        let picture = offscreen.sibling(size).unwrap().draw(frame).unwrap();
        Self { picture, layout: Layout::new(frame.speakers.len(), &frame.dressing, size) }
    }

    fn cut(&self, area: Area) -> Vec<Pixel> {
        let rows = self.picture.pixels.chunks(self.picture.size.x as usize);
        let rows = rows.skip(area.corner.y as usize).take(area.size.y as usize);
        rows.flat_map(|row| &row[area.corner.x as usize..area.far_corner().x as usize])
            .copied()
            .collect()
    }

    fn caption(&self) -> Area {
        self.layout.caption.unwrap().area
    }

    fn read(&self, area: Area, language: &str) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        // Tesseract knows one colour of ink, so all that differs from the ground is made dark.
        let pixels = self.cut(area);
        let grey = |pixel: &Pixel| {
            let gaps = [0, 1, 2].map(|part| pixel[part].abs_diff(pixels[0][part]));
            let grey = 255 - gaps.into_iter().max().unwrap();
            [grey, grey, grey, 255]
        };
        let png = Picture { size: area.size, pixels: pixels.iter().map(grey).collect() }
            .to_png()
            .unwrap();
        std::fs::write(&file, png).unwrap();
        let mut tesseract = Command::new("tesseract");
        tesseract.env("OMP_THREAD_LIMIT", "1").arg(file.path());
        let text = prints(tesseract.args(["-", "--psm", "6", "-l", language]));
        Vec::from_iter(text.split_whitespace()).join(" ")
    }
}

#[test]
fn names_title_and_caption_can_be_read_back_in_any_shape_and_on_any_ground() {
    let (names, title) = (["Amara", "Jonas"], "Why whales sing");
    let caption = "Nobody expected the ocean to be this loud";
    let plain = dressing(&names, title);
    let stripes = Image::from_fn(40, 40, |x, _| if x % 2 == 0 { [255; 4] } else { RED }.into());
    let offscreen = offscreen();
    for (size, dressing, assignments) in [
        (WIDE, plain.clone(), ""),
        (UVec2::splat(640), Dressing { theme: Some(Theme::Paper), ..plain.clone() }, ""),
        (UVec2::new(540, 960), plain.clone(), "background=transparent"),
        (WIDE, Dressing { background_image: Some(Arc::new(stripes)), ..plain.clone() }, ""),
    ] {
        let mut drawn =
            Drawn::new(&offscreen, show(dressing, caption, assignments).frame(1.5), size);
        // White is the hardest video for white letters.
        drawn.picture.pixels = laid_over(&drawn.picture.pixels, 255.0);
        let labels = drawn.layout.seats.iter().map(|seat| seat.name.unwrap().area);
        let others = [(drawn.layout.header.unwrap().area, title), (drawn.caption(), caption)];
        for (area, text) in labels.zip(names).chain(others) {
            let read = drawn.read(lettered_part(&drawn, area), "eng");
            assert!(read.contains(text), "`{read}` for `{text}` at {size}");
        }
    }
}

/// Around the pixels that stand out from grey text's ground. Tesseract is lost in the edge of a plate.
fn lettered_part(drawn: &Drawn, area: Area) -> Area {
    let (pixels, width) = (drawn.cut(area), area.size.x as usize);
    let is_grey =
        |pixel: Pixel| pixel[0].abs_diff(pixel[2]) < 60 && pixel[0].abs_diff(pixel[1]) < 60;
    let is_stroke = |at: &usize| {
        let [left, middle, right] = [at - 3, *at, at + 3].map(|at| pixels[at]);
        let has_one_ground = left[1].abs_diff(right[1]) < 40;
        is_grey(middle) && has_one_ground && left[1].abs_diff(middle[1]) > 90
    };
    let rows = (0..area.size.y as usize).flat_map(|row| row * width + 3..(row + 1) * width - 3);
    let places =
        rows.filter(is_stroke).map(|at| UVec2::new((at % width) as u32, (at / width) as u32));
    let (start, end) =
        places.fold((area.size, UVec2::ZERO), |(start, end), at| (start.min(at), end.max(at)));
    let corner = (area.corner + start).saturating_sub(UVec2::new(6, 3));
    Area { corner, size: area.corner + end + UVec2::new(8, 5) - corner }
}

#[test]
fn other_scripts_read_correctly() {
    let offscreen = offscreen();
    for (language, text) in [
        ("ara", "مرحبا بكم في البرنامج"),
        ("heb", "ברוכים הבאים לתוכנית"),
        ("hin", "हिंदी में आपका स्वागत है"),
        ("chi_sim", "欢迎收听我们的节目"),
    ] {
        let dressing = Dressing { theme: Some(Theme::Paper), ..dressing(&["A"], "") };
        let mut show = show(dressing, text, "color1=000000");
        let last_word = text.split(' ').count() as f64 - 0.5;
        let drawn = Drawn::new(&offscreen, show.frame(last_word), UVec2::new(1280, 720));
        let read = drawn.read(drawn.caption(), language);
        assert!(read.replace(' ', "").contains(&text.replace(' ', "")), "`{read}` for `{text}`");
    }
}

#[test]
fn the_spoken_word_lights_up_and_the_line_stays() {
    let mut show =
        show(dressing(&["A"], ""), "one two three", "background=transparent color1=00ff00");
    let offscreen = offscreen();
    let lines = [0.5, 1.5, 2.5, 3.5].map(|seconds| {
        let drawn = Drawn::new(&offscreen, show.frame(seconds), WIDE);
        (drawn.cut(drawn.caption()), drawn.caption().size.x as usize)
    });
    let mut last_column = 0;
    for (line, width) in &lines[..3] {
        assert!(line.iter().zip(&lines[0].0).all(|(now, first)| now[3] == first[3]));
        let lit = (0..line.len()).filter(|&at| line[at] == [0, 255, 0, 255]).map(|at| at % width);
        assert!(lit.clone().min().unwrap() > last_column);
        last_column = lit.max().unwrap();
    }
    assert!(lines[3].0.iter().all(|pixel| pixel[3] == 0));
}

#[test]
fn the_speaker_comes_forward_and_a_frame_is_the_same_whatever_was_drawn_before() {
    let size = UVec2::new(320, 180);
    let new = || {
        show(
            dressing(&["Amara", "Jonas"], "Title"),
            "one two",
            "color1=ff8000 color2=ff8000 color3=ff8000",
        )
    };
    let (mut whole, mut part, mut offscreen) = (new(), new(), offscreen().sibling(size).unwrap());
    let (voice, mut last) = (demo_voice(), -1.0);
    for (tick, hop) in voice.as_chunks().0.iter().take(200).enumerate() {
        for show in [&mut whole, &mut part] {
            show.apply(
                0,
                Action::Set(Param::BackdropBrightness, if tick < 30 { 1.0 } else { 0.0 }),
            );
            show.tick([&[0.0; 800], hop]);
        }
        let prominence = whole.frame(0.0).presences[1].prominence;
        assert!(tick == 0 || (prominence - last).abs() < 0.15, "it jumps at {tick}");
        last = prominence;
        if tick % 10 == 0 {
            offscreen.draw(whole.frame(0.0)).unwrap();
        }
    }
    let drawn = Drawn::new(&offscreen, part.frame(0.0), size);
    let after_others = offscreen.draw(whole.frame(0.0)).unwrap().pixels;
    let mut parts = after_others.as_flattened().iter().zip(drawn.picture.pixels.as_flattened());
    assert!(parts.all(|(whole, part)| whole.abs_diff(*part) <= 1));

    let [listener, speaker] = [0, 1].map(|seat| {
        let body = drawn.cut(drawn.layout.seats[seat].body);
        Vec::from_iter(body.iter().map(|pixel| f32::from(pixel[0])).filter(|&red| red > 70.0))
    });
    let mean = |reds: &[f32]| reds.iter().sum::<f32>() / reds.len() as f32;
    assert!(speaker.len() as f32 > 1.3 * listener.len() as f32);
    assert!(mean(&speaker) > 1.05 * mean(&listener), "{} {}", mean(&speaker), mean(&listener));
}

#[test]
fn no_body_leaves_its_seat() {
    let (offscreen, voice) = (offscreen(), demo_voice());
    for look in ["reactivity=8 amplitude_x=2 amplitude_y=2 amplitude_z=2", "", "body=reactor"] {
        let assignments = format!("{look} scale=2 glow=0 background=transparent");
        let mut show = show(dressing(&["A", "B"], ""), "", &assignments);
        for hops in voice.as_chunks().0.chunks(20).take(10) {
            hops.iter().for_each(|hop| show.tick([hop]));
            let drawn = Drawn::new(&offscreen, show.frame(0.0), UVec2::new(480, 270));
            let seat = drawn.layout.seats[0].body;
            let (pixels, side) = (drawn.cut(seat), seat.size.x);
            let solid = (0..side * side).filter(|&at| pixels[at as usize][3] > 128);
            let centre = seat.size.as_vec2() / 2.0 - 0.5;
            let distances =
                solid.map(|at| UVec2::new(at % side, at / side).as_vec2().distance(centre));
            let reach = distances.fold(0.0, f32::max) / (centre.x + 1.5);
            assert!((0.7..1.0).contains(&reach), "{reach} with {look}");
        }
    }
}

#[test]
fn six_speakers_draw_little_more_than_one() {
    let squares = |count: usize| -> usize {
        let mut show =
            Show::solo(settings("")).with((1..count).map(|_| Speaker::new(settings(""))));
        show.apply(0, Action::Set(Param::Resolution, 180.0));
        show.tick([]);
        let speakers = show.frame(0.0).speakers.iter();
        speakers.map(|speaker| speaker.sphere().unwrap().mesh.segments().pow(2)).sum()
    };
    assert_eq!(squares(1), 180 * 180);
    assert!(squares(6) < squares(1) * 5 / 4);
}

#[test]
fn the_longest_texts_draw_at_the_smallest_sizes() {
    let name = "W\0\n\u{202e}".repeat(25);
    let mut dressing = dressing(&[&*name; 6], &"ש\u{2029}a\r".repeat(75));
    dressing.background_image = Some(Arc::new(Image::from_pixel(1, 900, RED.into())));
    let (mut show, offscreen) = (show(dressing, &"m".repeat(50), ""), offscreen());
    for size in [[1, 1], [16, 16], [16, 900], [900, 16], [61, 97]] {
        let pixels = Drawn::new(&offscreen, show.frame(0.0), size.into()).picture.pixels;
        assert!(size[0] == 1 || pixels[0][0] > 150, "the image does not cover {size:?}");
    }
}

#[test]
fn art_keeps_its_shape_and_its_alpha_and_hidden_colours_stay_hidden() {
    let halves = Image::from_fn(600, 300, |x, _| {
        if x < 301 { [255, 0, 0, 128] } else { [0, 255, 0, 0] }.into()
    });
    let dressing = Dressing { art: Some(Arc::new(halves)), ..dressing(&[""], "") };
    let drawn =
        Drawn::new(&offscreen(), show(dressing, "", "background=transparent").frame(0.0), WIDE);
    let place = drawn.layout.header.unwrap().places(UVec2::ZERO).art;
    assert!(place.size.x.abs_diff(2 * place.size.y) <= 1);
    let seen = Vec::from_iter(drawn.cut(place).into_iter().filter(|pixel| pixel[3] > 0));
    assert!(seen.iter().all(|pixel| pixel[..3] == RED[..3]));
    let half_opaque = seen.iter().filter(|pixel| pixel[3] == 128).count() as f32;
    assert!((0.47..0.51).contains(&(half_opaque / place.size.element_product() as f32)));
}

#[test]
fn the_users_font_is_used() {
    let serif = load_font("/usr/share/fonts/truetype/noto/NotoSerif-Regular.ttf".as_ref()).unwrap();
    let (mut offscreen, caption) = (offscreen(), "Letters with small feet");
    let [ours, theirs] = [None, Some(serif.into())].map(|font| {
        let mut show = show(Dressing { font, ..dressing(&["A"], "") }, caption, "");
        let frame = show.frame(3.5);
        let layout = Layout::new(1, &frame.dressing, WIDE);
        Drawn { picture: offscreen.draw(frame).unwrap(), layout }
    });
    assert!(ours.cut(ours.caption()) != theirs.cut(theirs.caption()));
    assert_eq!(theirs.read(theirs.caption(), "eng"), caption);
}

#[test]
fn images_are_known_by_their_content_and_turned_as_their_exif_says() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cover.gif");
    let white_on_the_left =
        image::RgbImage::from_fn(32, 16, |x, _| [if x < 16 { 255 } else { 0 }; 3].into());
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        white_on_the_left.save_with_format(&file, format).unwrap();
        let image = load_image(&file).unwrap();
        assert!(image.dimensions() == (32, 16) && image[(4, 12)][0] > 240, "{format:?}");
    }
    let mut encoder = JpegEncoder::new(std::fs::File::create(&file).unwrap());
    let turn_clockwise = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(turn_clockwise.into()).unwrap();
    encoder.write_image(&white_on_the_left, 32, 16, ExtendedColorType::Rgb8).unwrap();
    let image = load_image(&file).unwrap();
    assert!(image.dimensions() == (16, 32) && image[(8, 4)][0] > 240 && image[(8, 28)][0] < 15);
}

#[test]
fn a_bad_image_or_font_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bad.png");
    let refuses = |cause: &str| {
        let message = format!("{:#}", load_image(&file).unwrap_err());
        assert!(message.contains("bad.png") && message.contains(cause), "{message}");
    };
    refuses("No such file");
    std::fs::write(&file, "GIF89a").unwrap();
    refuses("not a PNG, JPEG or WebP");
    let message = format!("{:#}", load_font(&file).unwrap_err());
    assert!(message.contains("bad.png: it is not a TrueType or OpenType font"), "{message}");

    let whole = Picture { size: UVec2::splat(64), pixels: vec![RED; 64 * 64] }.to_png().unwrap();
    std::fs::write(&file, &whole[..whole.len() - 40]).unwrap();
    refuses("cannot load");
    let encoder = png::Encoder::new(std::fs::File::create(&file).unwrap(), 9000, 9000);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[]).unwrap();
    refuses("9000×9000 pixels, and an image may have up to 64 million");
    std::fs::File::create(&file).unwrap().set_len(1 << 32).unwrap();
    refuses("larger than 64 MiB");
}
