//! Both built plugins under random use. `cargo xtask soak` makes it long.

use crate::rig::host::{Format, Host, MAX_BLOCK, Processor, Setup};
use crate::rig::player::pass_through_beside;
use crate::rig::screen::Screen;
use crate::rig::{ONE_ARENA, Usage, as_own_host, speech};
use fastrand::Rng;
use orbvox::settings::Param;
use std::thread;
use std::time::{Duration, Instant};

const RATES: [f64; 7] = [8_000.0, 22_050.0, 44_100.0, 48_000.0, 88_200.0, 96_000.0, 192_000.0];
/// From one activation to the next.
const ROUND: Duration = Duration::from_secs(2);

/// Plays in real time until the round ends, checks each sample, and returns how many there were.
fn play(processor: &mut dyn Processor, setup: Setup, voice: &[f32], mut rng: Rng) -> usize {
    let (start, mut played, mut position) = (Instant::now(), 0, 0);
    while start.elapsed() < ROUND {
        let longest = [2, 64, 1024, 1024, MAX_BLOCK][rng.usize(..5)];
        let length = rng.usize(..=longest);
        let mut channel = || match rng.u8(..50) {
            0 => (0..length).map(|_| f32::from_bits(rng.u32(..))).collect(),
            _ => voice[played % (voice.len() - MAX_BLOCK)..][..length].to_vec(),
        };
        let channels: [Vec<f32>; 4] = std::array::from_fn(|_| channel());
        let channels = channels.each_ref().map(Vec::as_slice);
        let (main, other) =
            (&channels[..setup.channels], &channels[2..][..setup.sidechain_channels]);

        let (param, at) = (Param::ALL[rng.usize(..Param::COUNT)], rng.usize(..length.max(1)));
        let changes = [(at, param, param.spec().value_at(rng.f32()))];
        let notes = [(at, rng.u8(55..70), rng.bool())];
        let notes = &notes[..usize::from(length > 0 && rng.u8(..10) == 0)];
        position = if rng.u8(..100) == 0 { rng.i64(-100_000..1 << 32) } else { position };
        let transport = (rng.u8(..100) > 0).then_some(position);
        let changes = &changes[..usize::from(length > 0)];
        pass_through_beside(processor, main, other, changes, notes, transport);

        (played, position) = (played + length, position + length as i64);
        let due = Duration::from_secs_f64(played as f64 / setup.sample_rate);
        thread::sleep(due.saturating_sub(start.elapsed()));
    }
    played * setup.channels
}

#[derive(Debug, Default)]
struct Counts {
    activations: usize,
    samples: usize,
    state_loads: usize,
    editor_opens: usize,
}

fn run_round(host: &mut dyn Host, window: u32, voice: &[f32], rng: &mut Rng, counts: &mut Counts) {
    let setup = Setup {
        channels: rng.usize(1..=2),
        sidechain_channels: rng.usize(0..=2),
        sample_rate: RATES[rng.usize(..RATES.len())],
        announced_block: 32 << rng.u8(..8),
    };
    let (mut processor, audio_rng) = (host.activate(setup), rng.fork());
    let (mut state, mut is_open) = (host.save(), false);
    thread::scope(|scope| {
        let audio = scope.spawn(move || play(&mut *processor, setup, voice, audio_rng));
        while !audio.is_finished() {
            match rng.u8(..24) {
                0 if is_open => {
                    host.close_editor();
                    is_open = false;
                }
                0..8 if !is_open => {
                    is_open = host.open_editor(window, [1.0, 1.5][rng.usize(..2)]);
                    assert!(is_open);
                    counts.editor_opens += 1;
                }
                1 => host.resize_editor([rng.u32(..1200), rng.u32(..800)]),
                8 | 9 => state = host.save(),
                10 | 11 => {
                    assert!(host.restore(&state));
                    counts.state_loads += 1;
                }
                _ => _ = host.idle(),
            }
            thread::sleep(Duration::from_millis(40));
        }
        counts.samples += audio.join().unwrap();
    });
    if is_open {
        host.close_editor();
    }
    counts.activations += 1;
}

#[test]
fn random_use_changes_no_sample_and_leaks_nothing() {
    as_own_host(&[ONE_ARENA], || {
        let seconds = std::env::var("ORBVOX_SOAK_SECONDS").map_or(24, |text| text.parse().unwrap());
        let (screen, voice) = (Screen::from_environment(), speech::speech(-22.0));
        let (window, mut rng) = (screen.window([0, 0, 1800, 1200]), Rng::with_seed(18));
        let (mut hosts, mut counts) = (Format::ALL.map(Format::load), Counts::default());
        let start = Instant::now();
        let usages: [Usage; 6] = std::array::from_fn(|sixth| {
            loop {
                for host in &mut hosts {
                    run_round(&mut **host, window, &voice, &mut rng, &mut counts);
                }
                if 6 * start.elapsed().as_secs() >= seconds * (sixth as u64 + 1) {
                    let usage = Usage::now();
                    println!("{} s: {usage:?}, {counts:?}", start.elapsed().as_secs());
                    break usage;
                }
            }
        });
        let [_, early, .., last] = &usages;
        assert_eq!((last.threads, last.descriptors), (early.threads, early.descriptors));
        assert!(last.resident_mib < early.resident_mib + 50.0);
        assert!(last.heap_mib < early.heap_mib + 10.0);
        assert!(counts.editor_opens > 0 && counts.state_loads > 0);
    });
}
