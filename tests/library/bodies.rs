//! The black hole, the face, the iris and the reactor.

use crate::common::media::{Pixel, difference, laid_over};
use crate::common::speech::speech;
use crate::picture::settings;
use glam::UVec2;
use orbvox::render::{Alpha, Offscreen};
use orbvox::settings::Action;
use orbvox::settings::Param;
use orbvox::show::Show;

const BODIES: [&str; 4] = ["black_hole", "face", "iris", "reactor"];
const SECOND: usize = 48_000;

pub fn screen(width: u32, height: u32) -> Offscreen {
    Offscreen::new(UVec2::new(width, height), Alpha::Straight).unwrap()
}

/// A frame after every `step` ticks.
pub fn film(
    offscreen: &mut Offscreen,
    assignments: &str,
    audio: &[f32],
    step: usize,
) -> Vec<Vec<Pixel>> {
    let mut show = Show::solo(settings(assignments));
    let shoot = |hops: &[[f32; 800]]| {
        hops.iter().for_each(|hop| show.tick([hop]));
        offscreen.draw(show.frame(0.0)).unwrap().pixels
    };
    audio.as_chunks().0.chunks(step).map(shoot).collect()
}

fn mean_difference(first: &[Vec<Pixel>], second: &[Vec<Pixel>]) -> f64 {
    first.iter().zip(second).map(|(a, b)| difference(a, b)).sum::<f64>() / first.len() as f64
}

#[test]
fn speech_moves_each_body_as_far_as_sensitivity_and_reactivity_allow() {
    let (offscreen, voice) = (&mut screen(128, 128), &speech(-20.0)[..2 * SECOND]);
    for body in BODIES {
        let mut shoot = |more: &str, audio| {
            film(offscreen, &format!("body={body} state=speaking breathing=0 {more}"), audio, 6)
        };
        let (silent, spoken) = (shoot("", &[0.0; 2 * SECOND]), shoot("", voice));
        let usual = mean_difference(&silent, &spoken);
        assert!(usual > 0.5, "{body} moves by {usual}");
        assert!(spoken == shoot("", voice), "{body} does not repeat");
        assert!(mean_difference(&silent, &shoot("reactivity=0.6", voice)) < 0.8 * usual, "{body}");
        assert!(silent == shoot("reactivity=0", voice), "{body} fakes speech");
        assert!(silent == shoot("sensitivity=0.5 gain=-6", voice), "{body} ignores sensitivity");
        for color in ["color1", "color2", "color3"] {
            assert!(
                mean_difference(&spoken, &shoot(&format!("{color}=#40ff00"), voice)) > 0.5,
                "{body} ignores {color}"
            );
        }
    }
}

#[test]
fn each_body_is_alive_in_silence_and_its_four_states_differ() {
    let offscreen = &mut screen(128, 128);
    for body in BODIES {
        let states = ["idle", "listening", "thinking", "speaking"];
        let films = states.map(|state| {
            film(
                offscreen,
                &format!("body={body} state={state} breathing=0"),
                &[0.0; 3 * SECOND],
                30,
            )
        });
        for (index, one) in films.iter().enumerate() {
            assert!(difference(&one[1], &one[5]) > 0.1, "{body} is frozen when {}", states[index]);
            for (other, name) in films[..index].iter().zip(states) {
                assert!(
                    mean_difference(one, other) > 1.0,
                    "{body}: {name} is like {}",
                    states[index]
                );
            }
        }
    }
}

#[test]
fn each_body_has_true_alpha_and_fits_wide_square_and_tall_frames() {
    let voice = &speech(-14.0)[..SECOND / 4];
    for [width, height] in [[192, 108], [108, 108], [108, 192]] {
        let offscreen = &mut screen(width, height);
        for body in BODIES {
            let mut shoot = |background: &str| {
                film(offscreen, &format!("body={body} reactivity=8 glow=2 {background}"), voice, 15)
                    .remove(0)
            };
            let clear = shoot("background=transparent");
            let is_border = |&at: &u32| {
                [0, width - 1].contains(&(at % width)) || [0, height - 1].contains(&(at / width))
            };
            assert!(
                (0..width * height).filter(is_border).all(|at| clear[at as usize][3] == 0),
                "{body} touches the edge"
            );
            assert!(clear.iter().any(|pixel| pixel[3] > 200));
            for (grey, hex) in [(0.0, "000000"), (255.0, "ffffff")] {
                assert!(
                    difference(
                        &laid_over(&clear, grey),
                        &shoot(&format!("background=solid backdrop={hex}"))
                    ) < 0.5,
                    "{body}"
                );
            }
        }
    }
}

#[test]
fn bodies_crossfade_and_leave_nothing_behind() {
    let offscreen = &mut screen(128, 128);
    let (mut visited, mut stayed) =
        (Show::solo(settings("glow=0")), Show::solo(settings("glow=0")));
    let mut show = |show: &mut Show, ticks| {
        (0..ticks).for_each(|_| show.tick([&[0.0; 800]]));
        offscreen.draw(show.frame(0.0)).unwrap().pixels
    };
    let mut before = show(&mut visited, 1);
    for body in [1.0, 2.0, 3.0, 4.0, 0.0] {
        visited.apply(0, Action::Set(Param::Body, body));
        let (halfway, after) = (show(&mut visited, 10), show(&mut visited, 10));
        let whole = difference(&before, &after);
        assert!(
            [&before, &after]
                .iter()
                .all(|end| (0.3..0.75).contains(&(difference(end, &halfway) / whole))),
            "{body}"
        );
        before = after;
    }
    assert!(difference(&before, &show(&mut stayed, 101)) < 0.01);
}

/// The largest share of a 10° field that flashes more than three times within a second, by the
/// general flash rule of WCAG 2.3.1. Frames are 128 × 96, a screen of 1024 × 768 in 8 × 8 blocks.
pub fn flashing_share(frames: &[Vec<Pixel>]) -> f64 {
    let linear = |part: u8| ((f32::from(part) / 255.0 + 0.055) / 1.055).powf(2.4);
    let luminance =
        |[r, g, b, _]: Pixel| 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    let flashes = |pixel: usize| {
        let (mut low, mut high, mut is_rising, mut turns) = (f32::MAX, f32::MIN, None, Vec::new());
        for (index, now) in frames.iter().map(|frame| luminance(frame[pixel])).enumerate() {
            (low, high) = (low.min(now), high.max(now));
            let (rose, fell) = (now - low >= 0.1 && low < 0.8, high - now >= 0.1 && now < 0.8);
            if rose && is_rising != Some(true) || fell && is_rising != Some(false) {
                (is_rising, low, high) = (Some(is_rising.map_or(rose, |was| !was)), now, now);
                turns.push(index);
            }
        }
        turns.windows(7).any(|seven| seven[6] - seven[0] < 60)
    };
    let flashing: Vec<bool> = (0..128 * 96).map(flashes).collect();
    let in_field = |left: usize, top: usize| {
        (0..43 * 32).filter(|at| flashing[(top + at / 43) * 128 + left + at % 43]).count()
    };
    let fields =
        (0..=85).step_by(5).flat_map(|left| (0..=64).step_by(4).map(move |top| (left, top)));
    fields.map(|(left, top)| in_field(left, top)).max().unwrap() as f64 / (43.0 * 32.0)
}

/// From 256 × 192 to 128 × 96.
pub fn halved(frame: Vec<Pixel>) -> Vec<Pixel> {
    let block =
        |at: usize| [0, 1, 256, 257].map(|offset| frame[at / 128 * 512 + at % 128 * 2 + offset]);
    (0..128 * 96)
        .map(|at| [0, 1, 2, 3].map(|part| block(at).iter().map(|pixel| pixel[part] / 4).sum()))
        .collect()
}

#[test]
fn no_body_flashes_more_than_three_times_a_second() {
    let strobe: Vec<_> = (0..120).map(|frame| vec![[(frame / 7 % 2) * 200; 4]; 128 * 96]).collect();
    assert_eq!(flashing_share(&strobe), 1.0);

    let (offscreen, mut rng) = (&mut screen(256, 192), fastrand::Rng::with_seed(17));
    let mut bursts = |hz: usize| -> Vec<f32> {
        (0..2 * SECOND)
            .map(|at| (rng.f32() - 0.5) * f32::from(at * hz % SECOND < SECOND / 4))
            .collect()
    };
    let sounds = [speech(-20.0)[..2 * SECOND].to_vec(), bursts(4), bursts(6)];
    let harsh =
        "color1=#ffffff color2=#ffffff color3=#ffffff glow=2 response=1 transients=1 reactivity=8";
    for body in BODIES {
        for (look, sound) in [
            ("", 0),
            (harsh, 1),
            ("color1=#ffffff color2=#ffffff color3=#ffffff", 1),
            (harsh, 2),
            ("state=thinking", 0),
            ("state=listening", 0),
        ] {
            let frames = film(offscreen, &format!("body={body} {look}"), &sounds[sound], 1);
            let share = flashing_share(&frames.into_iter().map(halved).collect::<Vec<_>>());
            assert!(share < 0.25, "{body} with {look}: {share}");
        }
    }
}
