use super::*;
use crate::analysis::{TICK_SAMPLES, demo_voice};
use crate::body::sphere::{MAX_RADIUS, MIN_RADIUS};
use crate::settings::State;
use crate::tap::{Block, Hub, Tap};
use std::sync::Arc;

const SILENCE: Hop = [0.0; TICK_SAMPLES];

fn coarse() -> Settings {
    Settings::default().with([(Param::Resolution, 32.0)])
}

fn radii(scene: &mut Scene) -> Vec<f32> {
    let mesh = scene.frame(0.0).mesh().unwrap();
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
    let mut scene = Scene::new(coarse());
    let (mut least, mut most) = (1f32, 1f32);
    for _ in 0..150 {
        for (param, value) in Settings::arbitrary(&mut rng)
            .with([(Param::Resolution, 32.0), (Param::Body, 0.0)])
            .iter()
        {
            scene.set(param, value);
        }
        scene.apply(Action::Dent(glam::Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5));
        for _ in 0..8 {
            scene.tick(&std::array::from_fn(|_| odd_samples[rng.usize(..odd_samples.len())]));
        }
        for radius in radii(&mut scene) {
            assert!((MIN_RADIUS - 1e-6..=MAX_RADIUS + 1e-6).contains(&radius), "{radius}");
            (least, most) = (least.min(radius), most.max(radius));
        }
    }
    assert!(least < 0.56 && most > 1.44, "the bounds were never tried: {least} … {most}");
}

#[test]
fn minutes_of_speech_leave_no_drift() {
    let still = coarse().with(Param::DRIFT.map(|param| (param, 0.0)));
    let (mut rested, mut spoken) = (Scene::new(still.clone()), Scene::new(still));
    let voice = demo_voice();
    for hop in voice.as_chunks().0.iter().cycle().take(3 * 60 * 60) {
        spoken.tick(hop);
        spoken.frame(0.0);
    }
    for _ in 0..120 {
        rested.tick(&SILENCE);
        spoken.tick(&SILENCE);
    }
    assert!(largest_gap(&radii(&mut rested), &radii(&mut spoken)) < 1e-5);
}

#[test]
fn deforming_only_the_last_moments_gives_the_same_frame() {
    let (mut every, mut last) = (Scene::new(coarse()), Scene::new(coarse()));
    for hop in demo_voice().as_chunks().0.iter().take(200) {
        last.tick(hop);
        every.tick(hop);
        every.frame(0.0);
    }
    assert!(largest_gap(&radii(&mut every), &radii(&mut last)) < 1e-6);
}

#[test]
fn a_change_just_before_the_first_frame_shows_as_in_a_whole_render() {
    for (param, value) in [(Param::Seed, 5.0), (Param::Resolution, 40.0), (Param::SpikesX, 4.0)] {
        let [whole, part] = [true, false].map(|draws_every_tick| {
            let mut scene = Scene::new(coarse());
            for (tick, hop) in demo_voice().as_chunks().0.iter().take(122).enumerate() {
                if tick == 120 {
                    scene.set(param, value);
                }
                scene.tick(hop);
                if draws_every_tick {
                    scene.frame(0.0);
                }
            }
            radii(&mut scene)
        });
        assert!(largest_gap(&whole, &part) < 1e-6, "{param:?}");
    }
}

#[test]
fn thinking_ends_by_itself_until_it_is_entered_again() {
    let mut scene = Scene::new(coarse().with([(Param::ThinkingTime, 1.0)]));
    let mut blend_after = |state: State, ticks| {
        scene.set(Param::State, state as u8 as f32);
        (0..ticks).for_each(|_| _ = scene.tick(&SILENCE));
        scene.motion.moods.thinking
    };
    assert_eq!(blend_after(State::Thinking, 55), 1.0);
    assert_eq!(blend_after(State::Thinking, 30), 0.0);
    assert_eq!(blend_after(State::Idle, 1), 0.0);
    assert_eq!(blend_after(State::Thinking, 20), 1.0);
}

#[test]
fn skins_crossfade_and_colours_glide() {
    let mut scene = Scene::new(coarse());
    scene.tick(&SILENCE);
    scene.set(Param::Skin, 2.0);
    scene.set(Param::Color1Brightness, 0.0);
    let looks: Vec<Look> = (0..60).map(|_| (scene.tick(&SILENCE), scene.look(0.0)).1).collect();
    assert!((looks[9].skins[0] - 0.5).abs() < 1e-5 && (looks[9].skins[2] - 0.5).abs() < 1e-5);
    assert_eq!((looks[19].skins[0], looks[19].skins[2]), (0.0, 1.0));
    assert!(looks[0].colors[0].x > 0.7 && looks[59].colors[0].x == 0.0);
}

/// A host and a display on one simulated clock.
struct Rig {
    hub: Arc<Hub>,
    tap: Tap,
    live: LiveScene,
    sample_rate: f64,
    now: f64,
    delivered_until: f64,
}

impl Rig {
    fn new(sample_rate: f64) -> Self {
        let hub = Arc::<Hub>::default();
        let (tap, mut live) = (hub.new_tap(), LiveScene::new(hub.clone()));
        live.advance(0.0);
        Self { hub, tap, live, sample_rate, now: 0.0, delivered_until: 0.0 }
    }

    fn deliver(&mut self, samples: &[f32]) {
        let sample_rate = self.sample_rate as f32;
        self.tap.write(Block {
            left: samples,
            right: samples,
            other: [&[]; 2],
            sample_rate,
            clock: crate::tap::Clock::Free,
        });
        self.delivered_until += samples.len() as f64 / self.sample_rate;
    }

    fn show(&mut self, fps: f64) {
        self.now += 1.0 / fps;
        self.live.advance(self.now);
    }

    /// Returns the scene's tick count and reading after each displayed frame.
    fn play(&mut self, audio: &[f32], block: usize, fps: f64) -> Vec<(u64, Reading)> {
        let mut shown = Vec::new();
        self.delivered_until = self.now;
        for samples in audio.chunks(block) {
            self.deliver(samples);
            self.deliver(&[]);
            while self.now + 1.0 / fps <= self.delivered_until + 1e-9 {
                self.show(fps);
                shown.push((self.live.scene().ticks(), self.live.scene().reading()));
            }
        }
        shown
    }
}

fn vowel(seconds: f32) -> Vec<f32> {
    (0..(seconds * 48_000.0) as usize).map(|n| (n % 400) as f32 / 800.0 - 0.25).collect()
}

#[test]
fn block_size_never_changes_the_analysis() {
    let voice = demo_voice();
    for sample_rate in [48_000.0, 44_100.0] {
        let readings = |block| -> std::collections::BTreeMap<_, _> {
            Rig::new(sample_rate).play(&voice, block, 240.0).into_iter().collect()
        };
        let reference = readings(1);
        assert!(reference.values().any(|reading| reading.push > 0.2));
        for block in [558, 1056, 8192] {
            let other = readings(block);
            assert!(other.len() + 2 >= reference.len());
            assert!(other.values().zip(reference.values()).all(|(a, b)| a == b), "{block}");
        }
    }
}

#[test]
fn bursts_are_played_evenly_and_small_blocks_with_little_delay() {
    for (block, most_ticks_behind) in [(64, 1), (4096, 6)] {
        let shown = Rig::new(48_000.0).play(&vowel(6.0), block, 60.0);
        let uneven = shown[60..].windows(2).filter(|pair| pair[1].0 - pair[0].0 != 1).count();
        assert!(uneven <= 2, "{uneven} uneven frames with blocks of {block}");
        assert!(shown.len() as u64 - shown.last().unwrap().0 <= most_ticks_behind);
    }
}

#[test]
fn the_body_breathes_within_a_second_of_the_host_stopping() {
    let mut rig = Rig::new(48_000.0);
    assert!(rig.play(&vowel(1.0), 8192, 60.0).last().unwrap().1.active);
    assert_eq!(rig.live.look().scale, 1.0);
    (0..60).for_each(|_| rig.show(60.0));
    assert!(!rig.live.scene().reading().active);
    assert!((rig.live.look().scale - 1.0).abs() > 1e-4);
}

#[test]
fn after_a_stall_the_newest_audio_shows() {
    for stalled_seconds in [0.8, 10.0] {
        let mut rig = Rig::new(48_000.0);
        rig.play(&vowel(0.5), 480, 60.0);
        vowel(stalled_seconds).chunks(480).for_each(|block| rig.deliver(block));
        rig.now += f64::from(stalled_seconds);
        let shown = rig.play(&[0.0; 24_000], 480, 60.0);
        assert!(!shown.last().unwrap().1.active, "still loud after {stalled_seconds} s");
    }
}

#[test]
fn a_change_waits_for_its_sample_and_delay_holds_both_back() {
    let mut rig = Rig::new(48_000.0);
    rig.hub.values.set(Param::Delay, 200.0);
    rig.play(&[0.0; 48_000], 480, 60.0);
    rig.hub.values.set(Param::Gain, 3.0);
    for frame in 0..20 {
        let active = rig.play(&vowel(1.0 / 60.0), 800, 60.0)[0].1.active;
        let changed = rig.live.scene().settings()[Param::Gain] == 3.0;
        assert!(frame >= 11 || !(active || changed), "early, at frame {frame}");
        assert!(frame < 15 || (active && changed), "late, at frame {frame}");
    }
}

#[test]
fn a_transition_takes_a_third_of_a_second_at_60_and_120_frames_a_second() {
    for fps in [60.0, 120.0] {
        let mut rig = Rig::new(48_000.0);
        (0..60).for_each(|_| rig.show(fps));
        rig.hub.values.set(Param::State, State::Listening as u8 as f32);
        let frames = (1..200).find(|_| {
            rig.show(fps);
            rig.live.scene().motion.moods.listening == 1.0
        });
        let seconds = f64::from(frames.unwrap()) / fps;
        assert!((seconds - 1.0 / 3.0).abs() <= 1.01 / 120.0, "{seconds} s at {fps}");
    }
}

#[test]
fn sample_rate_never_changes_the_push() {
    // Syllables of a voice with harmonics up to 7 kHz, computed afresh at each rate.
    let phrase = |rate: f64| -> Vec<f32> {
        let sample = |seconds: f64| {
            let harmonic = |k: f64| (std::f64::consts::TAU * 140.0 * k * seconds + k * k).sin() / k;
            let syllable = (9.0 * seconds).sin().max(0.0).powi(2);
            0.15 * syllable * (1..=50).map(f64::from).map(harmonic).sum::<f64>()
        };
        (0..(2.0 * rate) as usize).map(|n| sample(n as f64 / rate) as f32).collect()
    };
    let total_push = |rate: f64| -> f32 {
        let shown = Rig::new(rate).play(&phrase(rate), 256, 240.0);
        let ticks: std::collections::BTreeMap<_, _> = shown.into_iter().collect();
        ticks.values().take(110).map(|reading| reading.push).sum()
    };
    let reference = total_push(48_000.0);
    assert!(reference > 10.0);
    for rate in [16_000.0, 24_000.0, 44_100.0, 96_000.0, 192_000.0] {
        let ratio = total_push(rate) / reference;
        assert!((ratio - 1.0).abs() < 0.05, "{ratio} at {rate} Hz");
    }
}
