use super::LiveShow;
use crate::hearing::{Reading, demo_voice};
use crate::settings::{Hears, Param, State};
use crate::tap::{Block, Hub, Tap, Transport};
use std::sync::Arc;

/// A host and a display on one simulated clock.
struct Rig {
    hub: Arc<Hub>,
    tap: Tap,
    live: LiveShow,
    sample_rate: f64,
    now: f64,
    delivered_until: f64,
}

impl Rig {
    fn new(sample_rate: f64) -> Self {
        let hub = Arc::<Hub>::default();
        let (tap, mut live) = (hub.new_tap(1), LiveShow::new(hub.clone()));
        live.advance(0.0);
        Self { hub, tap, live, sample_rate, now: 0.0, delivered_until: 0.0 }
    }

    /// For a buzz that stands in for speech.
    fn hearing_anything(sample_rate: f64) -> Self {
        let rig = Self::new(sample_rate);
        rig.hub.values.set(Param::Hears, Hears::Anything as u8 as f32);
        rig
    }

    fn deliver(&mut self, samples: &[f32]) {
        let sample_rate = self.sample_rate as f32;
        self.tap.write(Block { voices: &[[samples; 2]], sample_rate, transport: Transport::Free });
        self.delivered_until += samples.len() as f64 / self.sample_rate;
    }

    fn show(&mut self, fps: f64) {
        self.now += 1.0 / fps;
        self.live.advance(self.now);
    }

    /// Returns the show's tick count and reading after each displayed frame.
    fn play(&mut self, audio: &[f32], block: usize, fps: f64) -> Vec<(u64, Reading)> {
        let mut shown = Vec::new();
        self.delivered_until = self.now;
        for samples in audio.chunks(block) {
            self.deliver(samples);
            self.deliver(&[]);
            while self.now + 1.0 / fps <= self.delivered_until + 1e-9 {
                self.show(fps);
                shown.push((self.live.show().ticks(), self.live.show().lead().reading()));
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
    let mut rig = Rig::hearing_anything(48_000.0);
    assert!(rig.play(&vowel(1.0), 8192, 60.0).last().unwrap().1.active);
    assert_eq!(rig.live.frame().speakers[0].look.scale, 1.0);
    (0..60).for_each(|_| rig.show(60.0));
    assert!(!rig.live.show().lead().reading().active);
    assert!((rig.live.frame().speakers[0].look.scale - 1.0).abs() > 1e-4);
}

#[test]
fn after_a_stall_the_newest_audio_shows() {
    for stalled_seconds in [0.8, 10.0] {
        let mut rig = Rig::hearing_anything(48_000.0);
        rig.play(&vowel(0.5), 480, 60.0);
        vowel(stalled_seconds).chunks(480).for_each(|block| rig.deliver(block));
        rig.now += f64::from(stalled_seconds);
        let shown = rig.play(&[0.0; 24_000], 480, 60.0);
        assert!(!shown.last().unwrap().1.active, "still loud after {stalled_seconds} s");
    }
}

#[test]
fn a_change_waits_for_its_sample_and_delay_holds_both_back() {
    let mut rig = Rig::hearing_anything(48_000.0);
    rig.hub.values.set(Param::Delay, 200.0);
    rig.play(&[0.0; 48_000], 480, 60.0);
    rig.hub.values.set(Param::Gain, 3.0);
    for frame in 0..20 {
        let active = rig.play(&vowel(1.0 / 60.0), 800, 60.0)[0].1.active;
        let changed = rig.live.show().lead().settings()[Param::Gain] == 3.0;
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
            rig.live.show().lead().moods().listening == 1.0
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
        let shown = Rig::hearing_anything(rate).play(&phrase(rate), 256, 240.0);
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
