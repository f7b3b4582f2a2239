//! What hosts do at the edges of the plugin formats' rules, and beyond them.

use crate::rig::host::{Event, Format, Processor, RawBlock, Setup};
use crate::rig::player::{pass_through, send};
use crate::rig::screen::{PICTURE, RECORD, Screen, VIDEO_TAB};
use crate::rig::{as_own_host, wait_until};
use orbvox::settings::Action;
use orbvox::settings::Param;
use orbvox::takes::{Take, user_folder};

const LENGTH: usize = 64;
/// The samples on each side of a buffer.
const GUARD: usize = 256;

/// Passes a block whose channels are the buffers with these numbers, from 0 to 5. Each output must
/// then hold its input, and all other memory must be as it was.
fn pass_guarded(
    processor: &mut dyn Processor,
    ports @ [input, output, _]: [[usize; 2]; 3],
    events: &[(i32, Event)],
) {
    let start = |buffer: usize| GUARD + buffer * (LENGTH + GUARD);
    let before: Vec<f32> = (0..start(6)).map(|index| index as f32).collect();
    let (mut memory, mut expected) = (before.clone(), before.clone());
    let base = memory.as_mut_ptr();
    let [inputs, outputs, sidechain] =
        &mut ports.map(|port| port.map(|buffer| base.wrapping_add(start(buffer))));
    let (length, position) = (LENGTH, Some(0));
    let block = RawBlock { length, input: inputs, output: outputs, sidechain, events, position };
    // SAFETY: each buffer lies within `memory`.
    unsafe { processor.process_raw(block, &mut |call| call()) };

    for (from, to) in input.into_iter().zip(output) {
        // Where both outputs are one buffer, either input may end up in it.
        let is_replaced = output[0] == output[1] && memory[start(to)] == before[start(input[0])];
        let from = if is_replaced { input[0] } else { from };
        expected[start(to)..][..LENGTH].copy_from_slice(&before[start(from)..][..LENGTH]);
    }
    assert!(memory == expected, "buffers {ports:?}, events {events:?}");
}

#[test]
fn events_at_any_time_stay_within_the_block() {
    let apart = [[0, 1], [2, 3], [4, 5]];
    let times = [0, 1, 30, 63, 64, 65, 100, -1, i32::MAX, i32::MIN];
    let kinds = [
        Event::Change(Param::Gain, 6.0),
        Event::Modulation(Param::Gain, 0.1),
        Event::Note { key: 62, is_down: true },
        Event::Jump(96_000),
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    for format in Format::ALL {
        let mut host = format.load();
        let mut processor = host.activate(Setup::default());
        for (round, time) in times.into_iter().enumerate() {
            for kind in kinds {
                pass_guarded(&mut *processor, apart, &[(time, kind)]);
            }
            let glow = (round % 2 * 2) as f32;
            pass_guarded(&mut *processor, apart, &[(time, Event::Change(Param::Glow, glow))]);
            assert_eq!(host.value(Param::Glow), glow, "{format:?} lost a change at {time}");
        }
        for _ in 0..500 {
            let events = [(); 6].map(|()| (times[rng.usize(..10)], kinds[rng.usize(..4)]));
            pass_guarded(&mut *processor, apart, &events);
        }
        let glow = |value| Event::Change(Param::Glow, value);
        pass_guarded(&mut *processor, apart, &[(-5, glow(2.0)), (10, glow(0.0))]);
        assert_eq!(host.value(Param::Glow), 0.0, "{format:?} let an early change undo a later one");
    }
}

#[test]
fn any_buffers_may_be_shared() {
    for format in Format::ALL {
        let mut host = format.load();
        let mut processor = host.activate(Setup::default());
        for choice in 0..4_usize.pow(6) {
            let ports = [0, 4, 8].map(|port| [0, 2].map(|side| choice >> (port + side) & 3));
            pass_guarded(&mut *processor, ports, &[]);
        }
    }
}

#[test]
fn the_tail_is_always_infinite() {
    for format in Format::ALL {
        let mut host = format.load();
        for _ in 0..2 {
            let mut processor = host.activate(Setup::default());
            assert!(processor.has_infinite_tail(), "{format:?}, before the first block");
            for length in [0, 64] {
                pass_through(&mut *processor, &[&[0.0; 64][..length]; 2], &[], None);
                assert!(processor.has_infinite_tail(), "{format:?}, after {length} samples");
            }
        }
    }
}

#[test]
fn modulation_leaves_the_base_value_alone() {
    let [mut plain, mut modulated] = [(); 2].map(|()| Format::Clap.load());
    let mut processors = [&mut plain, &mut modulated].map(|host| host.activate(Setup::default()));
    let params = Param::ALL.into_iter().filter(|param| param.spec().is_automatable());
    // An offset of 1 holds a parameter at its end, whatever its base.
    for (offset, fraction) in [(0.3, 0.5), (1.0, 0.2), (1.0, 0.7), (-1.0, 0.4)] {
        for param in params.clone() {
            send(&mut *processors[1], &[(0, Event::Modulation(param, offset))]);
            for processor in &mut processors {
                send(
                    &mut **processor,
                    &[(0, Event::Change(param, param.spec().value_at(fraction)))],
                );
            }
            assert_eq!(modulated.value(param), plain.value(param), "{param:?}");
        }
        let saved = [&mut plain, &mut modulated].map(|host| {
            serde_json::from_str::<serde_json::Value>(&host.save()).unwrap()["params"].take()
        });
        assert!(saved[0].is_object() && saved[0] == saved[1], "{saved:?}");
    }
}

#[test]
fn a_take_follows_modulation_and_a_position_sent_in_mid_block() {
    as_own_host(&[], || {
        let (mut host, screen) = (Format::Clap.load(), Screen::from_environment());
        let mut processor = host.activate(Setup::default());
        host.set_offline(true);
        assert!(host.open_editor(screen.window([0, 0, 1040, 680]), 1.0));
        wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
        screen.press(&[VIDEO_TAB, RECORD]);
        host.close_editor();

        // The transport starts 1,000 samples into the block, at ten seconds.
        let events = &[(1000, Event::Jump(480_000)), (3000, Event::Modulation(Param::Glow, 1.0))];
        let mut sound = [[0.25_f32; 4000]; 4];
        let mut channels = sound.each_mut().map(|channel| channel.as_mut_ptr());
        let (input, output) = channels.split_at_mut(2);
        let block =
            RawBlock { length: 4000, input, output, sidechain: &mut [], events, position: None };
        // SAFETY: each channel is as long as the block.
        unsafe { processor.process_raw(block, &mut |call| call()) };
        for position in (483_000..576_000).step_by(3000) {
            pass_through(&mut *processor, &[&[0.25; 3000][..]; 2], &[], Some(position));
        }

        let takes = || Take::list(&user_folder());
        wait_until("it is on disk", || takes().iter().any(|take| take.seconds >= 2.0));
        let [take] = &takes()[..] else { panic!("more than one take") };
        assert_eq!((take.start_seconds, take.seconds), (10.0, 2.0));
        let glows = take.cues().unwrap().filter_map(|cue| match cue.unwrap().action {
            Action::Set(Param::Glow, value) => Some(value),
            _ => None,
        });
        assert_eq!(glows.last(), Some(Param::Glow.spec().value_at(1.0)));
    });
}
