//! The built plugins, in the tests' hosts.

use super::rig::browser::{Client, free_port};
use super::rig::host::{Block, Build, Format, Processor, Setup};
use super::rig::player::Player;
use super::rig::screen::{Screen, Server};
use super::rig::{Usage, speech, wake_ups_elsewhere};
use super::{Figures, Times, milliseconds};
use orbvox::settings::Param;
use std::hint::black_box;
use std::thread::sleep;
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::present::{ConnectionExt, EventMask};

const PLAIN: Setup =
    Setup { channels: 2, sidechain_channels: 0, sample_rate: 48_000.0, announced_block: 4096 };
/// Half of the live reader's ring, so that no block is dropped.
const BATCH_FRAMES: usize = 32_768;

fn nanoseconds_a_call(processor: &mut dyn Processor, length: usize) -> f64 {
    let (mut input, mut output) = (vec![vec![0.1; length]; 2], vec![vec![0.0; length]; 2]);
    let block = Block {
        input: &mut input,
        output: &mut output,
        sidechain: &mut [],
        changes: &[],
        notes: &[],
        position: None,
    };
    let (calls, mut ms) = (BATCH_FRAMES / length - 1, 0.0);
    processor.process(block, &mut |call| {
        call();
        ms = milliseconds(|| (0..calls).for_each(|_| call()));
    });
    1e6 * ms / calls as f64
}

/// One copy of a stereo block, along a ring as large as the reader's.
fn nanoseconds_a_copy(ring: &mut [f32], length: usize) -> f64 {
    let block = vec![0.1; 2 * length];
    let ms = milliseconds(|| {
        ring.chunks_exact_mut(2 * length).for_each(|part| black_box(part).copy_from_slice(&block))
    });
    1e6 * ms / (ring.len() / block.len()) as f64
}

pub fn callback(out: &mut Figures) {
    const LENGTHS: [usize; 3] = [32, 256, 4096];
    let mut ring = vec![0.0; 4 * BATCH_FRAMES];
    for format in Format::ALL {
        let port = free_port();
        let mut hosts =
            [Build::Bare, Build::Bundle, Build::Bundle].map(|build| format.load_build(build));
        assert!(
            hosts[2]
                .restore(&format!(r#"{{"params":{{}},"fields":{{"serve":"1","port":"{port}"}}}}"#))
        );
        let mut processors = hosts.each_mut().map(|host| host.activate(PLAIN));
        // Before any viewer, since a watched instance also listens to the others in its process.
        for length in LENGTHS {
            let ratios = (0..60).map(|_| {
                let [bare, closed] =
                    [0, 1].map(|at| nanoseconds_a_call(&mut *processors[at], length));
                closed / (bare + nanoseconds_a_copy(&mut ring, length))
            });
            out.add(format!("{format:?}_{length}_closed_ratio"), Times::new(ratios).median());
        }
        let mut viewer = Client::connect(port);
        for length in LENGTHS {
            let rounds: Vec<_> = (0..60)
                .map(|_| {
                    // A frame empties the ring.
                    viewer.frame(16);
                    let [bare, heard, watched] = processors
                        .each_mut()
                        .map(|processor| nanoseconds_a_call(&mut **processor, length));
                    let allowed = bare + nanoseconds_a_copy(&mut ring, length);
                    [watched, heard / allowed, watched / allowed]
                })
                .collect();
            for (index, name) in
                ["watched_ns", "heard_ratio", "watched_ratio"].into_iter().enumerate()
            {
                out.add(
                    format!("{format:?}_{length}_{name}"),
                    Times::new(rounds.iter().map(|round| round[index])).median(),
                );
            }
        }
        drop(processors);
    }
}

pub fn idle(out: &mut Figures) {
    for format in Format::ALL {
        // The first instance loads the library, and starts the framework's one worker.
        let _first = format.load();
        let before = Usage::now();
        let mut hosts: Vec<_> = (0..64).map(|_| format.load()).collect();
        let mut processors: Vec<_> =
            hosts.iter_mut().map(|host| host.activate(Setup::default())).collect();
        let (after, wake_ups) = (Usage::now(), wake_ups_elsewhere());
        for _ in 0..100 {
            for processor in &mut processors {
                super::rig::player::pass_through(
                    &mut **processor,
                    &[&[0.1; 480], &[0.1; 480]],
                    &[],
                    None,
                );
            }
            sleep(Duration::from_millis(10));
        }
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        out.add(format!("{format:?}_mib_each"), (after.resident_mib - before.resident_mib) / 64.0);
        out.add(format!("{format:?}_new_threads"), (after.threads - before.threads) as f64);
        out.add(
            format!("{format:?}_wake_ups_in_a_second"),
            (wake_ups_elsewhere() - wake_ups) as f64,
        );
        out.add(format!("{format:?}_graphics_drivers_loaded"), maps.contains("libvulkan").into());
        drop(processors);
    }
}

/// The gaps between the editor's frames, from the refreshes that it asks the X server for.
fn frame_times(screen: &Screen, seconds: f64) -> Times {
    while screen.x11.poll_for_event().unwrap().is_some() {}
    let (start, mut stamps) = (Instant::now(), Vec::new());
    while start.elapsed().as_secs_f64() < seconds || stamps.len() < 3 {
        if let Event::PresentCompleteNotify(event) = screen.x11.wait_for_event().unwrap() {
            stamps.push(event.ust as f64 / 1e3);
        }
    }
    Times::new(stamps.array_windows().map(|[earlier, later]| later - earlier))
}

pub fn editor(out: &mut Figures) {
    let server = Server::start();
    // SAFETY: no other thread of ours is running.
    unsafe { std::env::set_var("DISPLAY", &server.display) };
    let screen = Screen::from_environment();
    let window = screen.window([0, 0, 1040, 680]);
    for format in Format::ALL {
        let mut host = format.load();
        let player = Player::start(host.activate(Setup::default()));
        player.play(&speech::speech(-22.0));
        let openings = (0..5).map(|_| {
            host.close_editor();
            milliseconds(|| {
                assert!(host.open_editor(window, 1.0));
                while screen.shot([360, 300, 16, 16]).lit() < 0.5 {
                    sleep(Duration::from_millis(2));
                }
            })
        });
        out.add(format!("{format:?}_first_picture_ms"), Times::new(openings).median());

        let id = screen.x11.generate_id().unwrap();
        screen
            .x11
            .present_select_input(id, screen.child_of(window), EventMask::COMPLETE_NOTIFY)
            .unwrap()
            .check()
            .unwrap();
        frame_times(&screen, 4.0);
        let usual = frame_times(&screen, 2.0).median();
        out.add(format!("{format:?}_usual_frame_ms"), usual);
        for (param, values) in [
            (Param::Resolution, [181.0, 179.0, 180.0]),
            (Param::Skin, [13.0, 7.0, 0.0]),
            (Param::Body, [1.0, 3.0, 0.0]),
        ] {
            let longest = values.map(|value| {
                player.automate(&[(param, value)]);
                frame_times(&screen, 1.0).percentile(100)
            });
            out.add(
                format!("{format:?}_{param:?}_longest_frame_ratio"),
                Times::new(longest).percentile(100) / usual,
            );
        }
        host.close_editor();
    }
}
