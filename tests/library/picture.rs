//! What the renderer draws. `UPDATE_SNAPSHOTS=1 cargo xtask test snapshots` renews the snapshots.

use crate::common::fixture;
use crate::common::media::{difference, laid_over, pixels};
use glam::UVec2;
use orbvox::body::sphere::SKINS;
use orbvox::body::{Pose, SPHERE};
use orbvox::render::{Alpha, Offscreen, Picture};
use orbvox::settings::{Param, Settings};
use orbvox::show::layout::Layout;
use orbvox::show::{Frame, Show};
use orbvox::speaker::Speaker;
use orbvox::store::{parse_assignment, random_look};

pub fn settings(assignments: &str) -> Settings {
    Settings::default()
        .with(assignments.split_whitespace().flat_map(|text| parse_assignment(text).unwrap()))
}

fn portrait(offscreen: &mut Offscreen, settings: Settings) -> Picture {
    offscreen.draw(Show::portrait(settings).frame(0.0)).unwrap()
}

fn square() -> Offscreen {
    Offscreen::new(UVec2::splat(128), Alpha::Straight).unwrap()
}

pub fn assert_matches_snapshot(picture: &Picture, file: &std::path::Path) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(file, picture.to_png().unwrap()).unwrap();
    }
    // Drivers differ a little in rounding and in their derivatives.
    assert!(difference(&picture.pixels, &pixels(file)) < 1.5, "{} has changed", file.display());
}

#[test]
fn snapshots_match() {
    let mut offscreen = square();
    for (name, assignments) in [
        ("default", ""),
        ("chrome", "skin=chrome background=solid"),
        ("wireframe", "skin=gradient wireframe=on glow=2 scale=1.5"),
        ("black_hole", "body=black_hole"),
        ("face", "body=face"),
        ("iris", "body=iris"),
        ("reactor", "body=reactor"),
        ("default-expressive", "expression=1"),
        ("black_hole-expressive", "expression=1 body=black_hole"),
        ("face-expressive", "expression=1 body=face"),
        ("iris-expressive", "expression=1 body=iris"),
        ("reactor-expressive", "expression=1 body=reactor"),
    ] {
        let (picture, file) = (
            portrait(&mut offscreen, settings(&format!("expression=0 {assignments}"))),
            fixture(&format!("snapshots/{name}.png")),
        );
        assert_matches_snapshot(&picture, &file);
    }
}

#[test]
fn every_skin_differs_from_the_others_and_shows_the_relief() {
    let mut offscreen = square();
    let mut seen: Vec<Picture> = Vec::new();
    for skin in SKINS {
        // At this scale the body fills the middle, so only shading can show the relief.
        let mut close_up = |reactivity| {
            let settings =
                settings(&format!("skin={} scale=2 glow=0 reactivity={reactivity}", skin.id));
            let rows = portrait(&mut offscreen, settings).pixels;
            rows.chunks(128)
                .skip(32)
                .take(64)
                .flat_map(|row| row[32..96].to_vec())
                .collect::<Vec<_>>()
        };
        assert!(difference(&close_up(0.0), &close_up(3.0)) > 4.0, "{} hides the relief", skin.id);
        let picture = portrait(&mut offscreen, settings(&format!("skin={}", skin.id)));
        for (other, earlier) in SKINS.iter().zip(&seen) {
            assert!(
                difference(&picture.pixels, &earlier.pixels) > 4.0,
                "{} is like {}",
                skin.id,
                other.id
            );
        }
        seen.push(picture);
    }
}

#[test]
fn a_crossfade_is_the_mix_of_its_two_skins() {
    let mut offscreen = Offscreen::new(UVec2::splat(384), Alpha::Straight).unwrap();
    let mut show = Show::portrait(settings("glow=0"));
    let mut frame = show.frame(0.0).clone();
    let [from, to, half] = [[1.0, 0.0], [0.0, 1.0], [0.5, 0.5]].map(|shares| {
        let Some(Pose::Sphere(sphere)) = &mut frame.speakers[0].poses[SPHERE] else { panic!() };
        (sphere.skins[0], sphere.skins[4]) = shares.into();
        offscreen.draw(&frame).unwrap().pixels
    });
    let mixed: Vec<_> =
        from.iter().zip(to).map(|(a, b)| [0, 1, 2, 3].map(|i| a[i].midpoint(b[i]))).collect();
    assert!(difference(&half, &mixed) < 0.6);
}

#[test]
fn a_transparent_picture_over_a_colour_matches_a_direct_one_and_its_glow_is_not_dark() {
    let mut offscreen = square();
    for look in ["glow=2", "skin=fresnel glow=1", "opacity=0.4 wireframe=on"] {
        let clear =
            portrait(&mut offscreen, settings(&format!("{look} background=transparent"))).pixels;
        assert_eq!([0, 127, 127 * 128, 128 * 128 - 1].map(|corner| clear[corner][3]), [0; 4]);
        for (grey, hex) in [(0.0, "000000"), (255.0, "ffffff")] {
            let direct = portrait(
                &mut offscreen,
                settings(&format!("{look} background=solid backdrop={hex}")),
            );
            assert!(
                difference(&laid_over(&clear, grey), &direct.pixels) < 0.5,
                "{look} over {hex}"
            );
        }
        let halo: Vec<_> = clear[..128 * 14].iter().filter(|pixel| pixel[3] > 0).collect();
        assert!(halo.iter().all(|pixel| pixel[..3].iter().max() == Some(&255)));
        assert!(look != "glow=2" || !halo.is_empty());
    }
}

#[test]
fn the_largest_body_is_never_cut_off() {
    let wild =
        "background=transparent glow=0 reactivity=8 amplitude_x=2 amplitude_y=2 amplitude_z=2";
    for [width, height] in [[320, 180], [180, 180], [180, 320]] {
        let mut show = Show::portrait(settings(&format!("expression=0 {wild}")));
        let mut frame = show.frame(0.0).clone();
        frame.speakers[0].look.scale = 1.0 + 0.15 * Param::Breathing.spec().lane.max;
        let picture = Offscreen::new(UVec2::new(width, height), Alpha::Straight)
            .unwrap()
            .draw(&frame)
            .unwrap();
        let solid = (0..width * height).filter(|&index| picture.pixels[index as usize][3] > 128);
        let centre = UVec2::new(width, height).as_vec2() / 2.0 - 0.5;
        let reach =
            solid.map(|index| UVec2::new(index % width, index / width).as_vec2().distance(centre));
        let reach = reach.fold(0.0, f32::max);
        assert!((85.0..89.8).contains(&reach), "{reach} of 90 at {width}×{height}");
    }
}

#[test]
fn each_speaker_of_a_show_is_drawn_as_if_alone_and_the_backdrop_fills_the_rest() {
    let looks =
        ["skin=jade", "body=iris opacity=0.5", "skin=chrome glow=2", "body=face", "body=reactor"];
    let look =
        |index: usize| settings(&format!("{} background=solid backdrop=304050", looks[index]));
    let mut show = Show::portrait(look(0)).with((1..5).map(|index| Speaker::portrait(look(index))));
    let (size, frame) = (UVec2::new(384, 256), show.frame(0.0));
    let mut wide = Offscreen::new(size, Alpha::Straight).unwrap();
    let mut whole = wide.draw(frame).unwrap().pixels;
    for (index, seat) in Layout::new(5, &frame.dressing, size).seats.iter().enumerate() {
        let alone = Frame { speakers: vec![frame.speakers[index].clone()], ..frame.clone() };
        let (corner, side) = (seat.body.corner, seat.body.size.x);
        let alone = wide.sibling(seat.body.size).unwrap().draw(&alone).unwrap().pixels;
        for (at, alone) in (0..).zip(alone) {
            let among =
                &mut whole[((corner.y + at / side) * size.x + corner.x + at % side) as usize];
            // The dither depends on the place in the frame.
            let is_same = among.iter().zip(alone).all(|(among, alone)| among.abs_diff(alone) <= 1);
            assert!(is_same, "{}", looks[index]);
            *among = [48, 64, 80, 255];
        }
    }
    assert!(whole.iter().all(|&pixel| pixel == [48, 64, 80, 255]));
}

#[test]
fn the_gradient_has_no_bands() {
    let picture = portrait(
        &mut Offscreen::new(UVec2::new(1024, 64), Alpha::Straight).unwrap(),
        settings("glow=0 opacity=0"),
    );
    // Without dither, a ramp this gentle is flat for dozens of pixels and then steps.
    let column =
        |x: usize| (24..40).map(|y| f32::from(picture.pixels[y * 1024 + x][2])).sum::<f32>() / 16.0;
    let steepest = (0..1023).map(|x| (column(x + 1) - column(x)).abs()).fold(0.0, f32::max);
    assert!(steepest < 0.7 && column(470) > column(0) + 10.0, "{steepest}");
}

#[test]
fn a_random_look_always_stands_out_from_its_background() {
    let (mut offscreen, mut rng) = (square(), fastrand::Rng::with_seed(11));
    for _ in 0..60 {
        let look = Settings::default().with(random_look(&mut rng));
        let empty = portrait(&mut offscreen, look.clone().with([(Param::Opacity, 0.0)]));
        assert!(
            difference(&portrait(&mut offscreen, look.clone()).pixels, &empty.pixels) > 7.0,
            "{look:?}"
        );
    }
}
