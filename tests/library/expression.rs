//! How the bodies show the mouth, the pitch and the state. The readings are made up, so that these
//! tests do not depend on how well a voice is heard.

use crate::bodies::{film, flashing_share, halved, screen};
use crate::common::media::{Pixel, difference};
use crate::common::speech::speech;
use crate::picture::{assert_matches_snapshot, settings};
use glam::{UVec2, Vec2, Vec3};
use orbvox::body::sphere::SKINS;
use orbvox::hearing::{Mouth, Reading, Viseme, Viseme::*};
use orbvox::render::{Offscreen, Picture};
use orbvox::settings::{Action, BODY_IDS, Param, State};
use orbvox::show::{Frame, Show};
use orbvox::speaker::{Speaker, camera};

const FIVE_SHAPES: [Viseme; 5] = [A, I, U, M, S];
const CUT_OUT: &str = "background=transparent glow=0";

fn saying(viseme: Viseme, intonation: f32) -> Reading {
    Reading {
        active: true,
        push: if viseme == S { 0.9 } else { 0.35 },
        mixed: Vec3::new(0.4, 0.15, 0.02),
        voice: f32::from(viseme != Rest),
        pitch_hz: if matches!(viseme, Rest | S) { 0.0 } else { 150.0 },
        intonation,
        mouth: Mouth::of(viseme),
        ..Reading::default()
    }
}

fn hold(speaker: &mut Speaker, reading: Reading, ticks: usize) {
    for _ in 0..ticks {
        speaker.imagine(reading);
        speaker.act(if reading.active { State::Speaking } else { State::Idle });
    }
}

fn after(assignments: &str, reading: Reading) -> Speaker {
    let mut speaker = Speaker::new(settings(assignments));
    hold(&mut speaker, Reading::default(), 1);
    hold(&mut speaker, reading, 40);
    speaker
}

fn frame_of(speaker: &mut Speaker) -> Frame {
    let setting = Show::solo(speaker.settings().clone()).frame(0.0).clone();
    Frame { speakers: vec![speaker.frame(0.0)], ..setting }
}

fn draw(offscreen: &mut Offscreen, speaker: &mut Speaker) -> Vec<Pixel> {
    offscreen.draw(&frame_of(speaker)).unwrap().pixels
}

fn still(offscreen: &mut Offscreen, assignments: &str, reading: Reading) -> Vec<Pixel> {
    draw(offscreen, &mut after(assignments, reading))
}

/// The box round what is solid in a square picture, in pixels, with y upward.
#[derive(Debug)]
struct Bounds {
    size: Vec2,
    centre: Vec2,
}

fn solid(pixels: &[Pixel]) -> impl Iterator<Item = Vec2> {
    let side = pixels.len().isqrt();
    let place = move |at: usize| Vec2::new((at % side) as f32, (side - 1 - at / side) as f32);
    (0..pixels.len()).filter(|&at| pixels[at][3] > 128).map(place)
}

impl Bounds {
    fn of(pixels: &[Pixel]) -> Self {
        let [low, high] = [Vec2::min, Vec2::max].map(|end| solid(pixels).reduce(end).unwrap());
        Self { size: high - low + 1.0, centre: low.midpoint(high) }
    }

    fn wideness(&self) -> f32 {
        self.size.x / self.size.y
    }
}

#[test]
fn the_outline_takes_the_mouths_shape_however_the_sphere_is_turned() {
    let offscreen = &mut screen(128, 128);
    for turn in ["", "rotation_z=90 seed=3", "rotation_x=70 rotation_y=-120 spin_z=90 seed=8"] {
        let [rest, a, e, i, o, u, m, _] = Viseme::ALL.map(|viseme| {
            Bounds::of(&still(offscreen, &format!("{CUT_OUT} {turn}"), saying(viseme, 0.0)))
        });
        assert!(a.wideness() < 0.85 && i.wideness() > 1.4, "{a:?} {i:?}");
        assert!([&a, &o, &e, &i].is_sorted_by_key(|shape| shape.wideness()), "{o:?} {e:?}");
        assert!((u.wideness() - 1.0).abs() < 0.1 && u.size.cmplt(0.85 * rest.size).all(), "{u:?}");
        assert!(o.size.y > u.size.y + 8.0 && o.size.y < a.size.y - 8.0, "{o:?}");
        assert!(m.size.cmplt(rest.size).all() && m.wideness() > u.wideness() + 0.1, "{m:?}");
    }
}

#[test]
fn a_short_and_doubtful_syllable_still_reads() {
    let offscreen = &mut screen(128, 128);
    let mut speaker = after(CUT_OUT, saying(M, 0.0));
    let [a, i] = [A, I].map(|viseme| {
        let mouth = Mouth(Viseme::ALL.map(|each| if each == viseme { 0.37 } else { 0.09 }));
        hold(&mut speaker, Reading { mouth, ..saying(viseme, 0.0) }, 6);
        Bounds::of(&draw(offscreen, &mut speaker)).wideness()
    });
    assert!(i > 1.4 * a, "{i} against {a}");
}

#[test]
fn shapes_ease_in_and_never_flicker_and_expression_glides() {
    let width = |speaker: &mut Speaker| speaker.frame(0.0).look.stance.stretch.x;
    let widths = |speaker: &mut Speaker, visemes: [Viseme; 2]| -> Vec<f32> {
        let step = |tick: usize| {
            hold(speaker, saying(visemes[tick % 2], 0.0), 1);
            width(speaker)
        };
        (0..60).map(step).collect()
    };
    let speaker = &mut after("resolution=32", saying(U, 0.0));
    let (from, eased) = (width(speaker), widths(speaker, [E, E]));
    let share = |width: f32| (width - from) / (eased[59] - from);
    assert!(share(eased[0]) < 0.2 && share(eased[5]) > 0.85, "{eased:?}");
    assert!((1.01..1.15).contains(&eased.iter().copied().map(share).fold(0.0, f32::max)));

    let flicker = widths(speaker, [U, E]);
    let turns = flicker.array_windows().filter(|[a, b, c]| (b - a) * (c - b) < 0.0);
    let turns: Vec<_> = turns.map(|[_, turn, _]| share(*turn)).collect();
    assert!(turns.array_windows().filter(|[a, b]| (a - b).abs() > 0.2).count() < 6, "{turns:?}");

    hold(speaker, saying(U, 0.0), 60);
    speaker.apply(Action::Set(Param::Expression, 0.0));
    let fading = widths(speaker, [U, U]);
    assert!(fading[0] < 0.85 && fading.is_sorted() && fading[59] == 1.0, "{fading:?}");
}

#[test]
fn a_hiss_is_a_fine_prickle_and_a_smaller_motion_than_a_vowel() {
    let offscreen = &mut screen(128, 128);
    let mut motion = |look: &str, viseme| {
        let [quiet, loud] = [Reading::default(), saying(viseme, 0.0)]
            .map(|reading| still(offscreen, &format!("{CUT_OUT} {look}"), reading));
        quiet.iter().zip(loud).filter(|(a, b)| (a[3] > 128) != (b[3] > 128)).count()
    };
    assert!(motion("expression=0", S) > motion("expression=0", A));
    assert!([A, I, U].into_iter().all(|vowel| 3 * motion("", S) < 2 * motion("", vowel)));
    let [hiss, vowel] = [S, A].map(|viseme| {
        let frame = after("", saying(viseme, 0.0)).frame(0.0);
        let radius = |meridian| frame.sphere().unwrap().mesh.vertex(70, meridian).0.length();
        (1..180).filter(|&at| radius(at) > radius(at - 1).max(radius(at + 1))).count()
    });
    assert!(hiss > 3 * vowel, "{hiss} peaks against {vowel}");
}

#[test]
fn a_rising_pitch_lifts_the_sphere_and_moves_the_light_of_every_skin() {
    let offscreen = &mut screen(128, 128);
    let heights = [-1.0, 0.0, 1.0]
        .map(|pitch| Bounds::of(&still(offscreen, CUT_OUT, saying(O, pitch))).centre.y);
    assert!(heights.is_sorted_by(|low, high| low + 5.0 < *high), "{heights:?}");
    for skin in SKINS {
        let look = format!("skin={} resolution=48 background=solid backdrop=000000", skin.id);
        let mut frame = frame_of(&mut after(&look, saying(O, 0.0)));
        // The stance stays as it is, so only the light can differ.
        let [low, high] = [-1.0, 1.0].map(|pitch| {
            frame.speakers[0].look.expression.intonation = pitch;
            offscreen.draw(&frame).unwrap().pixels
        });
        assert!(difference(&low, &high) > 0.5, "{}: {}", skin.id, difference(&low, &high));
    }
}

#[test]
fn no_mouth_or_pitch_takes_the_sphere_out_of_its_frame() {
    let offscreen = &mut screen(128, 128);
    let wild =
        format!("{CUT_OUT} resolution=64 amplitude_x=2 amplitude_y=2 amplitude_z=2 spikes_x=5");
    let mut speaker = Speaker::new(settings(&wild));
    let mut farthest = 0f32;
    for (viseme, pitch) in [(U, -1.0), (A, 1.0), (I, 1.0), (A, -1.0), (M, -1.0), (Rest, 0.0)] {
        for _ in 0..8 {
            hold(&mut speaker, Reading { push: 3.0, ..saying(viseme, pitch) }, 2);
            let picture = draw(offscreen, &mut speaker);
            let reach = solid(&picture).map(|place| place.distance(Vec2::splat(63.5)));
            farthest = reach.fold(farthest, f32::max);
        }
    }
    // What is left is the room for the deepest breath.
    assert!((58.0..64.0 / 1.03).contains(&farthest), "{farthest} of 64");
}

#[test]
fn a_stretched_sphere_keeps_its_soft_edge_and_is_dented_under_the_pointer() {
    let offscreen = &mut screen(128, 128);
    let mut speaker = after(CUT_OUT, saying(I, 1.0));
    let picture = draw(offscreen, &mut speaker);
    let edge = (128..127 * 128).filter(|&at| picture[at][3] == 255).filter(|&at| {
        [at - 1, at + 1, at - 128, at + 128].iter().any(|&beside| picture[beside][3] == 0)
    });
    assert!(edge.count() < 10);

    let (look, bounds) = (speaker.frame(0.0).look, Bounds::of(&picture));
    let on_frame = |share: Vec2| (bounds.centre + 0.5 * bounds.size * share - 63.5) / 128.0;
    assert_eq!(camera::pick(&look, on_frame(Vec2::new(0.0, -1.3))), None);
    let point = on_frame(Vec2::new(0.6, 0.4));
    speaker.apply(Action::Dent(camera::pick(&look, point).unwrap()));
    hold(&mut speaker, saying(I, 1.0), 5);
    let frame = speaker.frame(0.0);
    let sphere = frame.sphere().unwrap();
    let vertices = (0..180 * 180).map(|at| sphere.mesh.vertex(at / 180, at % 180).0);
    let deepest = vertices.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap().normalize();
    let posed = look.stance.posed_from_world().transform_point3(sphere.world_from_body * deepest);
    let seen = camera::clip_from_world(Vec2::ONE).project_point3(posed).truncate() / 2.0;
    assert!(seen.distance(point) < 0.025, "{seen} against {point}");
}

#[test]
fn every_body_has_five_shapes_and_shows_the_pitch_but_not_without_expression() {
    let offscreen = &mut screen(128, 128);
    for body in BODY_IDS {
        // Only the mouth and the pitch differ.
        let mut shoot = |more: &str, viseme, pitch| {
            let reading = Reading { push: 0.35, ..saying(viseme, pitch) };
            still(offscreen, &format!("body={body} resolution=64 {more}"), reading)
        };
        let shapes = FIVE_SHAPES.map(|viseme| shoot("", viseme, 0.0));
        for (index, shape) in shapes.iter().enumerate() {
            for (other, viseme) in shapes[..index].iter().zip(FIVE_SHAPES) {
                let changed =
                    shape.iter().zip(other).filter(|(a, b)| difference(&[**a], &[**b]) > 20.0);
                let (changed, own) = (changed.count(), FIVE_SHAPES[index]);
                assert!(changed > 60, "{body}: {own:?} is {changed} pixels from {viseme:?}");
            }
        }
        assert!(difference(&shoot("", A, -0.7), &shoot("", A, 0.7)) > 1.0, "{body}");
        for look in ["expression=0", "state=listening", "state=thinking"] {
            assert!(shoot(look, A, 1.0) == shoot(look, U, -1.0), "{body} speaks with {look}");
        }
    }
}

/// In pixels. The gap is what is dark between the lips and the teeth.
#[derive(Debug)]
struct Lips {
    size: Vec2,
    gap: usize,
}

#[test]
fn the_faces_lips_open_spread_round_and_close() {
    let offscreen = &mut screen(256, 256);
    // In black, only the lips and the teeth show below the eyes.
    let look = "body=face color1=#000000 color2=#000000 color3=#000000 glow=0 background=solid backdrop=000000";
    let [rest, a, _, i, _, u, m, s] = Viseme::ALL.map(|viseme| {
        let mut picture = still(offscreen, look, Reading { voice: 1.0, ..saying(viseme, 0.0) });
        for (at, pixel) in picture.iter_mut().enumerate() {
            pixel[3] = if at / 256 > 164 && pixel[0] > 30 { 255 } else { 0 };
        }
        let Bounds { size, centre } = Bounds::of(&picture);
        let is_hollow = |rise: &i32| {
            let row = &picture[(255 - centre.y as i32 - rise) as usize * 256..];
            row[centre.x as usize - 2..][..5].iter().all(|pixel| pixel[0] < 12)
        };
        let reach = size.y as i32 / 2 - 2;
        Lips { size, gap: (-reach..=reach).filter(is_hollow).count() }
    });
    let all = format!("{rest:?} {a:?} {i:?} {u:?} {m:?} {s:?}");
    assert!(a.size.y > 1.8 * rest.size.y && a.size.y > 1.4 * s.size.y, "{all}");
    assert!(i.size.x > 1.2 * rest.size.x && u.size.x < 0.7 * rest.size.x, "{all}");
    assert!(m.size.y < 0.75 * rest.size.y && s.size.y > 1.15 * rest.size.y, "{all}");
    assert!(a.gap > 10 && u.gap > 4 && m.gap == 0 && s.gap < 3, "{all}");
}

#[test]
fn the_spheres_states_differ_in_silence_and_thinking_raises_no_bumps() {
    let offscreen = &mut screen(128, 128);
    for skin in ["radial", "chrome", "fresnel", "flat"] {
        let states = ["idle", "listening", "thinking"].map(|state| {
            still(offscreen, &format!("skin={skin} state={state}"), Reading::default())
        });
        let speaking = still(offscreen, &format!("skin={skin}"), saying(E, 0.0));
        for (index, state) in states.iter().enumerate() {
            let mut others = states[..index].iter().chain([&speaking]);
            assert!(others.all(|other| difference(state, other) > 5.0), "{skin} {index}");
        }
    }
    let [plain, expressive] = ["expression=0", ""].map(|look| {
        let frame = after(&format!("state=thinking {look}"), Reading::default()).frame(0.0);
        let vertices =
            (0..180 * 180).map(|at| frame.sphere().unwrap().mesh.vertex(at / 180, at % 180));
        vertices.map(|(position, normal)| position.angle_between(normal)).fold(0.0, f32::max)
    });
    assert!(plain > 0.5 && expressive < 0.2, "slopes of {plain} and {expressive}");
}

const WHITE: &str = "color1=#ffffff color2=#ffffff color3=#ffffff";

#[test]
fn a_gabbling_voice_keeps_the_other_bodies_under_the_flash_limit() {
    let offscreen = &mut screen(256, 192);
    for body in &BODY_IDS[1..] {
        let mut speaker = Speaker::new(settings(&format!("body={body} {WHITE}")));
        let shoot = |tick: usize| {
            let syllable = tick / 7;
            let reading = saying([A, I, O, S, A, U, E, M][syllable % 8], [0.7, -0.7][syllable % 2]);
            let push = reading.push * [1.3, 0.6][syllable % 2];
            hold(&mut speaker, Reading { push, ..reading }, 1);
            halved(draw(offscreen, &mut speaker))
        };
        let share = flashing_share(&(0..100).map(shoot).collect::<Vec<_>>());
        assert!(share < 0.25, "{body}: {share}");
    }
}

#[test]
fn expression_does_not_add_to_the_spheres_flashing_on_speech() {
    let (offscreen, voice) = (&mut screen(128, 96), &speech(-20.0)[..3 * 48_000]);
    for colors in ["", WHITE] {
        let [plain, expressive] = [0, 1].map(|amount| {
            let look = format!("resolution=48 expression={amount} {colors}");
            flashing_share(&film(offscreen, &look, voice, 1))
        });
        assert!(expressive <= plain, "{expressive} against {plain} with {colors}");
    }
}

fn sheet(rows: &[Vec<Vec<Pixel>>], side: usize) -> Picture {
    let lines = rows.iter().flat_map(|row| {
        (0..side)
            .flat_map(move |line| row.iter().flat_map(move |cell| &cell[line * side..][..side]))
    });
    let size = UVec2::new(rows[0].len() as u32, rows.len() as u32) * side as u32;
    Picture { size, pixels: lines.copied().collect() }
}

#[test]
fn the_manuals_snapshots_of_five_mouths_match() {
    let offscreen = &mut screen(160, 160);
    let rows = ["body=sphere", "body=face"].map(|body| {
        let look = format!("{body} background=solid backdrop=0c0a18");
        FIVE_SHAPES.map(|viseme| still(offscreen, &look, saying(viseme, 0.0))).to_vec()
    });
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/mouths.png");
    assert_matches_snapshot(&sheet(&rows, 160), file.as_ref());
}
