//! The promises about the audio thread.

use crate::rig::host::{Build, Format, MAX_BLOCK, Setup};
use crate::rig::player::{pass_through, pass_through_beside};
use crate::rig::screen::Screen;
use crate::rig::{allocations, as_own_host, wake_ups_elsewhere};
use orbvox::playhead::LiveShow;
use orbvox::settings::Param;
use orbvox::tap::{Block, Hub, Transport};
use std::sync::Arc;

#[test]
fn audio_passes_bit_for_bit_with_no_latency() {
    let mut rng = fastrand::Rng::with_seed(8);
    for (format, channels) in Format::ALL.into_iter().flat_map(|format| [(format, 1), (format, 2)])
    {
        let mut host = format.load();
        let mut processor = host.activate(Setup { channels, ..Setup::default() });
        assert_eq!(host.latency(), 0);
        for length in [0, 1, 558, 1056, MAX_BLOCK] {
            // Any bits: NaNs, infinities and subnormals too.
            let audio: Vec<f32> = (0..2 * length).map(|_| f32::from_bits(rng.u32(..))).collect();
            let (left, right) = audio.split_at(length);
            let changes = [(length / 3, Param::Gain, 24.0), (length / 2, Param::Gain, -24.0)];
            pass_through(&mut *processor, &[left, right][..channels], &changes, Some(0));
        }
    }
}

#[test]
fn the_callback_never_allocates() {
    as_own_host(&[], || {
        assert_eq!(allocations::during(|| drop(std::hint::black_box(Box::new(1)))), 2);
        let (screen, audio) = (Screen::from_environment(), [0.25; MAX_BLOCK]);
        for format in Format::ALL {
            let mut host = format.load_build(Build::Linked);
            let mut processor = host.activate(Setup::default());
            let mut play = |blocks: usize| {
                let run = |block: usize| {
                    let audio = &audio[..[64, 512, MAX_BLOCK][block % 3]];
                    let fraction = (block % 2) as f32;
                    let changes =
                        Param::ALL.map(|param| (9, param, param.spec().value_at(fraction)));
                    let position = (!block.is_multiple_of(7)).then_some(block as i64);
                    std::thread::sleep(std::time::Duration::from_millis(2));
                    let notes = [(10, 62, block.is_multiple_of(2)), (20, 36, true)];
                    pass_through_beside(
                        &mut *processor,
                        &[audio, audio],
                        &[audio, audio],
                        &changes[..50],
                        &notes,
                        position,
                    )
                };
                // A thread that has never run the plugin before, as a host's may be.
                std::thread::scope(|scope| {
                    scope.spawn(|| (0..blocks).map(run).sum::<usize>()).join()
                })
            };
            assert_eq!(play(50).unwrap(), 0, "{format:?}, editor closed");
            // This covers taking the editor's ring, and overrunning it.
            assert!(host.open_editor(screen.window([0, 0, 1040, 680]), 1.0));
            assert_eq!(play(800).unwrap(), 0, "{format:?}, editor open");
            host.close_editor();
            assert_eq!(play(50).unwrap(), 0, "{format:?}, editor closed again");
        }
    });
}

#[test]
fn the_callback_never_allocates_or_frees_as_linked_instances_come_and_go() {
    let (hub, audio) = (Arc::<Hub>::default(), [0.25; MAX_BLOCK]);
    let mut tap = hub.new_tap(2);
    let mut play = || {
        let voices = &[[&audio[..]; 2]; 2];
        let block = || Block { voices, sample_rate: 48_000.0, transport: Transport::Free };
        assert_eq!(allocations::during(|| (0..20).for_each(|_| tap.write(block()))), 0);
    };
    let mut shows = Vec::from_iter((0..8).map(|_| LiveShow::new(Arc::default())));
    for show in &mut shows {
        show.set_peers([hub.clone()]);
        show.advance(0.0);
        play();
        show.advance(0.1);
    }
    while let Some(show) = shows.pop() {
        assert!(hub.voice.has_listeners());
        drop(show);
        play();
    }
    assert!(!hub.voice.has_listeners());
}

#[test]
fn automation_wakes_no_other_thread() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let mut host = format.load();
            let mut processor = host.activate(Setup::default());
            let automate = || {
                std::thread::sleep(std::time::Duration::from_millis(200));
                let before = wake_ups_elsewhere();
                for block in 0..200 {
                    let changes = [(0, Param::Glow, (block % 2) as f32)];
                    pass_through(&mut *processor, &[&[0.0; 64], &[0.0; 64]], &changes, None);
                    std::thread::sleep(std::time::Duration::from_millis(1));
                }
                wake_ups_elsewhere() - before
            };
            assert_eq!(std::thread::scope(|scope| scope.spawn(automate).join().unwrap()), 0);
            assert!(!host.idle(), "{format:?} asked for the main thread");
        }
    });
}

#[test]
fn the_sidechain_may_be_missing_or_of_any_width() {
    as_own_host(&[], || {
        let (voice, other) = ([&[0.25; 600][..]; 2], [&[-0.5; 600][..]; 2]);
        for format in Format::ALL {
            for (channels, sidechain_channels) in
                [1, 2].into_iter().flat_map(|main| [0, 1, 2].map(|side| (main, side)))
            {
                let mut host = format.load();
                let mut processor =
                    host.activate(Setup { channels, sidechain_channels, ..Setup::default() });
                for given in [sidechain_channels, 0] {
                    pass_through_beside(
                        &mut *processor,
                        &voice[..channels],
                        &other[..given],
                        &[],
                        &[],
                        None,
                    );
                }
            }
        }
    });
}
