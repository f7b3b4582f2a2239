use super::*;
use crate::body::sphere::{MAX_RADIUS, MIN_RADIUS};
use crate::hearing::demo_voice;
use crate::settings::State;

fn coarse() -> Settings {
    Settings::default().with([(Param::Resolution, 32.0)])
}

fn radii(show: &mut Show) -> Vec<f32> {
    let mesh = &show.frame(0.0).speakers[0].sphere().unwrap().mesh;
    let slots = (0..=32).flat_map(|row| (0..=32).map(move |column| (row, column)));
    slots.map(|(row, column)| mesh.vertex(row, column).0.length()).collect()
}

fn largest_gap(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn the_radius_stays_within_bounds_under_any_settings_and_any_samples() {
    let mut rng = fastrand::Rng::with_seed(6);
    let odd_samples = [f32::NAN, f32::INFINITY, f32::MAX, 1e-42, -1.0, 1.0, 0.0];
    let mut show = Show::solo(coarse());
    let (mut least, mut most) = (1f32, 1f32);
    for _ in 0..150 {
        for (param, value) in Settings::arbitrary(&mut rng)
            .with([(Param::Resolution, 32.0), (Param::Body, 0.0)])
            .iter()
        {
            show.apply(0, Action::Set(param, value));
        }
        show.apply(0, Action::Dent(glam::Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5));
        for _ in 0..8 {
            show.tick([&std::array::from_fn(|_| odd_samples[rng.usize(..odd_samples.len())])]);
        }
        for radius in radii(&mut show) {
            assert!((MIN_RADIUS - 1e-6..=MAX_RADIUS + 1e-6).contains(&radius), "{radius}");
            (least, most) = (least.min(radius), most.max(radius));
        }
    }
    assert!(least < 0.56 && most > 1.44, "the bounds were never tried: {least} … {most}");
}

#[test]
fn minutes_of_speech_leave_no_drift() {
    let still = coarse().with(Param::DRIFT.map(|param| (param, 0.0)));
    let (mut rested, mut spoken) = (Show::solo(still.clone()), Show::solo(still));
    let voice = demo_voice();
    for hop in voice.as_chunks().0.iter().cycle().take(3 * 60 * 60) {
        spoken.tick([hop]);
        spoken.frame(0.0);
    }
    for _ in 0..120 {
        rested.tick([SILENCE]);
        spoken.tick([SILENCE]);
    }
    assert!(largest_gap(&radii(&mut rested), &radii(&mut spoken)) < 1e-5);
}

#[test]
fn deforming_only_the_last_moments_gives_the_same_frame() {
    let (mut every, mut last) = (Show::solo(coarse()), Show::solo(coarse()));
    for hop in demo_voice().as_chunks().0.iter().take(200) {
        last.tick([hop]);
        every.tick([hop]);
        every.frame(0.0);
    }
    assert!(largest_gap(&radii(&mut every), &radii(&mut last)) < 1e-6);
}

#[test]
fn a_change_just_before_the_first_frame_shows_as_in_a_whole_render() {
    for (param, value) in [(Param::Seed, 5.0), (Param::Resolution, 40.0), (Param::SpikesX, 4.0)] {
        let [whole, part] = [true, false].map(|draws_every_tick| {
            let mut show = Show::solo(coarse());
            for (tick, hop) in demo_voice().as_chunks().0.iter().take(122).enumerate() {
                if tick == 120 {
                    show.apply(0, Action::Set(param, value));
                }
                show.tick([hop]);
                if draws_every_tick {
                    show.frame(0.0);
                }
            }
            radii(&mut show)
        });
        assert!(largest_gap(&whole, &part) < 1e-6, "{param:?}");
    }
}

#[test]
fn thinking_ends_by_itself_until_it_is_entered_again() {
    let mut show = Show::solo(coarse().with([(Param::ThinkingTime, 1.0)]));
    let mut blend_after = |state: State, ticks| {
        show.apply(0, Action::Set(Param::State, state as u8 as f32));
        (0..ticks).for_each(|_| show.tick([SILENCE]));
        show.lead().moods().thinking
    };
    assert_eq!(blend_after(State::Thinking, 55), 1.0);
    assert_eq!(blend_after(State::Thinking, 30), 0.0);
    assert_eq!(blend_after(State::Idle, 1), 0.0);
    assert_eq!(blend_after(State::Thinking, 20), 1.0);
}

#[test]
fn skins_crossfade_and_colours_glide() {
    let mut show = Show::solo(coarse());
    show.tick([SILENCE]);
    show.apply(0, Action::Set(Param::Skin, 2.0));
    show.apply(0, Action::Set(Param::Color1Brightness, 0.0));
    let next = |_| {
        show.tick([SILENCE]);
        show.frame(0.0).speakers[0].clone()
    };
    let frames = Vec::from_iter((0..60).map(next));
    let skins = |tick: usize| frames[tick].sphere().unwrap().skins;
    assert!((skins(9)[0] - 0.5).abs() < 1e-5 && (skins(9)[2] - 0.5).abs() < 1e-5);
    assert_eq!((skins(19)[0], skins(19)[2]), (0.0, 1.0));
    assert!(frames[0].look.colors[0].x > 0.7 && frames[59].look.colors[0].x == 0.0);
}

/// Speaker `index` of `count` says the demo's phrase in turn `index`, and the others' microphones
/// hear it at a tenth.
fn round_of_turns(count: usize) -> Vec<Vec<State>> {
    let mut show = Show::solo(coarse()).with((1..count).map(|_| Speaker::new(coarse())));
    let voice = demo_voice();
    let turn = |talker: usize| {
        let mut states = Vec::new();
        for (tick, hop) in voice.as_chunks::<TICK_SAMPLES>().0.iter().enumerate() {
            let gain = |index| if index == talker { 1.0 } else { 0.1 };
            show.tick(&Vec::from_iter(
                (0..count).map(|index| hop.map(|sample| gain(index) * sample)),
            ));
            if tick == 220 {
                states = show.speakers().iter().map(Speaker::state).collect();
            }
        }
        states
    };
    (0..count).map(turn).collect()
}

#[test]
fn any_number_of_speakers_take_turns() {
    for count in [2, 3, 6] {
        for (talker, states) in round_of_turns(count).into_iter().enumerate() {
            let state = |index| if index == talker { State::Speaking } else { State::Listening };
            assert_eq!(states, Vec::from_iter((0..count).map(state)), "of {count}");
        }
    }
}
