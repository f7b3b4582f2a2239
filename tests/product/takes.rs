//! Recording takes in the built plugins, and rendering them.

use crate::conversation::{assert_follows_the_dialogue, dialogue, turns};
use crate::rig::host::{Change, Format, HOLD_STILL, Host, Processor, Setup};
use crate::rig::media::{Pixel, difference, frames, pixels, probe};
use crate::rig::player::{pass_through, pass_through_beside};
use crate::rig::screen::{EXPORT, NOTICE, PICTURE, RECORD, Screen, VIDEO_TAB};
use crate::rig::speech::{decode, speech};
use crate::rig::{as_own_host, orbvox, succeeds, wait_until};
use orbvox::settings::Action;
use orbvox::settings::Param;
use orbvox::takes::{Take, user_folder};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const SECOND: usize = 48_000;
const SQUARE: (u32, u32) = (895, 193);
const START: usize = 10 * SECOND;

/// A plugin with recording armed and its editor closed again.
struct ArmedPlugin {
    processor: Box<dyn Processor>,
    host: Box<dyn Host>,
    screen: Screen,
    window: u32,
    position: usize,
}

impl ArmedPlugin {
    fn armed(format: Format) -> Self {
        _ = std::fs::remove_dir_all(user_folder());
        let (mut host, screen) = (format.load(), Screen::from_environment());
        let (processor, window) =
            (host.activate(Setup::default()), screen.window([0, 0, 1040, 680]));
        let mut plugin = Self { processor, host, screen, window, position: START };
        plugin.in_editor(|screen| screen.press(&[VIDEO_TAB, RECORD]));
        assert!(user_folder().is_dir(), "the click missed");
        plugin
    }

    fn in_editor<T>(&mut self, act: impl FnOnce(&Screen) -> T) -> T {
        assert!(self.host.open_editor(self.window, 1.0));
        wait_until("it draws", || self.screen.shot(PICTURE).lit() > 0.05);
        let outcome = act(&self.screen);
        self.host.close_editor();
        outcome
    }

    /// As fast as the plugin lets it. Changes count their samples from the start of `audio`.
    fn play(&mut self, audio: &[f32], changes: &[Change]) {
        for (index, block) in audio.chunks(1056).enumerate() {
            let span = 1056 * index..1056 * index + block.len();
            let due = changes.iter().filter(|change| span.contains(&change.0));
            let due: Vec<_> =
                due.map(|&(at, param, value)| (at - span.start, param, value)).collect();
            pass_through(&mut *self.processor, &[block, block], &due, Some(self.position as i64));
            self.position += block.len();
        }
    }

    fn assert_shows_a_problem(&mut self) {
        self.in_editor(|screen| wait_until("a notice shows", || screen.shot(NOTICE).lit() > 0.005));
    }
}

/// The only take, once it is this long.
fn take_of(seconds: f64) -> Take {
    wait_until("the take is on disk", || {
        Take::list(&user_folder()).iter().any(|take| take.seconds >= seconds)
    });
    let [take] = &Take::list(&user_folder())[..] else { panic!("more than one take") };
    take.clone()
}

fn render(take: &Take, options: &str) -> Vec<Vec<Pixel>> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = orbvox();
    command
        .arg("render")
        .arg(&take.folder)
        .args(["--size", "96x96"])
        .args(options.split_whitespace());
    succeeds(command.arg("-o").arg(folder.path().join("%03d.png")));
    frames(&folder.path().join("%03d.png"), 96, 96)
}

fn first_difference(first: &[Vec<Pixel>], second: &[Vec<Pixel>]) -> Option<usize> {
    first.iter().zip(second).position(|(a, b)| difference(a, b) > 0.02)
}

#[test]
fn a_bounce_renders_with_each_change_on_its_frame() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let mut plugin = ArmedPlugin::armed(format);
            plugin.host.set_offline(true);
            let voice = &speech(-20.0)[..2 * SECOND];
            let mut changes = Vec::from(HOLD_STILL.map(|(param, value)| (0, param, value)));
            changes.extend([(0, Param::Resolution, 48.0), (0, Param::Seed, 7.0)]);
            changes
                .extend([(SECOND, Param::Skin, 1.0), (16 * SECOND / 10, Param::Sensitivity, 0.5)]);
            plugin.play(voice, &changes);

            let take = take_of(2.0);
            assert_eq!((take.start_seconds, take.seconds), (10.0, 2.0));
            let whole = render(&take, "");
            assert_eq!(whole.len(), 60);
            // `--set` holds a parameter still, which shows where its lane first mattered.
            assert_eq!(first_difference(&whole, &render(&take, "--set skin=radial")), Some(30));
            assert_eq!(
                first_difference(&whole, &render(&take, "--set sensitivity=0.075")),
                Some(48)
            );
            assert_eq!(first_difference(&whole, &render(&take, "--set seed=0")), Some(0));
        }
    });
}

#[test]
fn a_fast_bounce_loses_no_sample_and_a_reopened_project_records_nothing() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let mut plugin = ArmedPlugin::armed(format);
            plugin.host.set_offline(true);
            let voice = speech(-20.0).repeat(15);
            plugin.play(&voice, &[]);
            let take = take_of(voice.len() as f64 / SECOND as f64);
            let recorded = std::fs::read(take.audio()).unwrap();
            let left = recorded[32..]
                .as_chunks()
                .0
                .iter()
                .step_by(2)
                .map(|bytes| f32::from_be_bytes(*bytes));
            assert!(left.eq(voice.iter().copied()));

            let mut reopened = format.load();
            assert!(reopened.restore(&plugin.host.save()));
            let second = &voice[..8000];
            pass_through(
                &mut *reopened.activate(Setup::default()),
                &[second, second],
                &[],
                Some(0),
            );
            drop((reopened, plugin));
            let after = take_of(take.seconds);
            assert_eq!((after.id, after.seconds), (take.id, take.seconds));
        }
    });
}

#[test]
fn the_editor_exports_what_the_command_line_renders_dents_included() {
    as_own_host(&[], || {
        let mut plugin = ArmedPlugin::armed(Format::Clap);
        let voice = speech(-20.0);
        plugin.play(&voice[..4800], &[]);
        assert!(plugin.host.open_editor(plugin.window, 1.0));
        wait_until("it draws", || plugin.screen.shot(PICTURE).lit() > 0.05);
        let clicker = std::thread::spawn(|| Screen::from_environment().click(370, 310));
        while !clicker.is_finished() {
            pass_through(
                &mut *plugin.processor,
                &[&[0.0; 48], &[0.0; 48]],
                &[],
                Some(plugin.position as i64),
            );
            plugin.position += 48;
            std::thread::sleep(Duration::from_millis(5));
        }
        plugin.play(&voice[4800..9600], &[]);
        plugin.screen.press(&[VIDEO_TAB, RECORD, EXPORT]);
        plugin.host.close_editor();

        let take = take_of(0.2);
        assert!(take.cues().unwrap().any(|cue| matches!(cue.unwrap().action, Action::Dent(_))));
        let (exported, rendered) =
            (user_folder().join("0001 wide.mp4"), user_folder().join("again.mp4"));
        wait_until("the video is written", || exported.exists());
        succeeds(orbvox().arg("render").arg(&take.folder).arg("-o").arg(&rendered));
        assert!(
            probe(&exported, "width").contains("1920") && pixels(&exported) == pixels(&rendered)
        );
        assert!(decode(&exported).iter().any(|sample| sample.abs() > 0.05));
    });
}

#[test]
fn each_instance_exports_its_own_take_also_after_reopening() {
    as_own_host(&[], || {
        let (mut first, mut second) =
            (ArmedPlugin::armed(Format::Clap), ArmedPlugin::armed(Format::Vst3));
        second.play(&speech(-20.0)[..SECOND / 5], &[]);
        wait_until("its take has begun", || Take::list(&user_folder()).len() == 1);
        // Elsewhere on the timeline, so that the two are not one pass.
        first.position = 6 * START;
        first.play(&speech(-20.0)[..SECOND / 2], &[]);
        wait_until("both are on disk", || Take::list(&user_folder()).len() == 2);
        second.in_editor(|screen| screen.press(&[VIDEO_TAB, SQUARE]));
        let project = second.host.save();

        drop((first, second.processor, second.host));
        let mut host = Format::Vst3.load();
        assert!(host.restore(&project));
        let mut second = ArmedPlugin { processor: host.activate(Setup::default()), host, ..second };
        second.in_editor(|screen| screen.press(&[VIDEO_TAB, EXPORT]));
        let video = user_folder().join("0001 square.mp4");
        wait_until("the video is written", || video.exists());
        assert_eq!(frames(&video, 1080, 1080).len(), 6);
    });
}

#[test]
fn a_take_is_made_whatever_the_host_gives_as_its_position() {
    as_own_host(&[], || {
        let voice = &speech(-20.0)[4800..][..SECOND];
        let positions: [fn(i64) -> Option<i64>; 4] =
            [|_| Some(0), |played| Some(played * 3 / 2), |played| Some(played / 2), |_| None];
        for (index, position) in positions.into_iter().enumerate() {
            let mut plugin = ArmedPlugin::armed(Format::ALL[index % 2]);
            for (block, samples) in (0..).zip(voice.chunks(512)) {
                pass_through(&mut *plugin.processor, &[samples; 2], &[], position(512 * block));
            }
            drop(plugin);
            assert_eq!(take_of(1.0).seconds, 1.0, "position {index}");
        }
    });
}

static DISK_STALLED: AtomicBool = AtomicBool::new(false);

/// Holds the writer's thread in a signal handler, as a dead disk would hold it in a write.
fn stall_the_writer() {
    extern "C" fn hold(_: i32) {
        while DISK_STALLED.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    let thread = crate::rig::threads_named("take writer")[0];
    DISK_STALLED.store(true, Ordering::SeqCst);
    // SAFETY: the handler only sleeps, and the thread is one of this process's own.
    unsafe {
        libc::signal(libc::SIGUSR1, hold as *const () as usize);
        libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, libc::SIGUSR1);
    }
    std::thread::sleep(Duration::from_millis(100));
}

#[test]
fn only_a_bounce_waits_for_a_stalled_disk_and_not_for_long() {
    as_own_host(&[], || {
        let (second, too_much) = (vec![0.1; SECOND], vec![0.1; 15 * SECOND]);
        let sleeps =
            || crate::rig::status_field("/proc/thread-self/status", "voluntary_ctxt_switches");
        for format in Format::ALL {
            let mut plugin = ArmedPlugin::armed(format);
            plugin.host.set_offline(true);
            plugin.play(&second, &[]);
            take_of(1.0);

            plugin.host.set_offline(false);
            stall_the_writer();
            let before = sleeps();
            plugin.play(&too_much, &[]);
            assert!(sleeps() - before < 10, "{format:?} waited in real time");
            DISK_STALLED.store(false, Ordering::SeqCst);
            take_of(11.0);
            plugin.play(&second, &[]);
            let take = take_of(17.0);
            assert!(
                take.cues()
                    .unwrap()
                    .any(|cue| matches!(cue.unwrap().action, Action::Lost(4.0..4.2)))
            );
            plugin.assert_shows_a_problem();
            drop(plugin);

            let mut plugin = ArmedPlugin::armed(format);
            plugin.host.set_offline(true);
            stall_the_writer();
            let start = Instant::now();
            plugin.play(&too_much, &[]);
            assert!(start.elapsed() >= Duration::from_secs(5));
            plugin.assert_shows_a_problem();
            DISK_STALLED.store(false, Ordering::SeqCst);
            take_of(10.0);
        }
    });
}

#[test]
fn a_full_disk_ends_the_take_with_an_error_and_releases_the_bounce() {
    let log = as_own_host(&[], || {
        let mut plugin = ArmedPlugin::armed(Format::Vst3);
        let limit = |bytes| libc::rlimit { rlim_cur: bytes, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: both calls only change this test process's own limits.
        unsafe {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::setrlimit(libc::RLIMIT_FSIZE, &limit(1 << 20));
        }
        plugin.host.set_offline(true);
        plugin.play(&vec![0.1; 60 * SECOND], &[]);
        unsafe { libc::setrlimit(libc::RLIMIT_FSIZE, &limit(libc::RLIM_INFINITY)) };
        plugin.assert_shows_a_problem();
        assert!(take_of(2.7).seconds < 2.8);
    });
    assert!(log.is_none_or(|log| log.contains("The take ended early: File too large")));
}

#[test]
#[ignore = "writes 4 GB; run with `cargo xtask test -- --ignored`"]
fn a_take_holds_three_hours() {
    as_own_host(&[], || {
        let mut plugin = ArmedPlugin::armed(Format::Clap);
        plugin.host.set_offline(true);
        let mut minute = speech(-20.0);
        minute.resize(60 * SECOND, 0.0);
        (0..180).for_each(|_| plugin.play(&minute, &[]));
        plugin.play(&minute[..SECOND], &[(SECOND / 2, Param::Skin, 13.0)]);
        let (take, still) = (take_of(10_801.0), user_folder().join("end.png"));
        let at = |options: &str| {
            let options = format!("--size 64x64 --force {options}");
            succeeds(
                orbvox()
                    .arg("render")
                    .arg(&take.folder)
                    .args(options.split(' '))
                    .arg("-o")
                    .arg(&still),
            );
            pixels(&still)
        };
        assert!(difference(&at("--at 3:00:00.9"), &at("--at 3:00:00.9 --set skin=radial")) > 5.0);
    });
}

#[test]
fn a_take_keeps_the_other_speaker_and_held_notes() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let mut plugin = ArmedPlugin::armed(format);
            plugin.host.set_offline(true);
            let [own, other] = dialogue().map(|track| [track, vec![0.0; 3 * SECOND]].concat());
            for (block, (own, other)) in own.chunks(4800).zip(other.chunks(4800)).enumerate() {
                let notes: &[_] = match block {
                    280 => &[(100, 64, true), (200, 36, true)],
                    290 => &[(100, 64, false)],
                    _ => &[],
                };
                let position = Some(4800 * block as i64);
                pass_through_beside(
                    &mut *plugin.processor,
                    &[own, own],
                    &[other, other],
                    &[],
                    notes,
                    position,
                );
            }
            let take = take_of(30.0);
            let turns = turns(&crate::rig::prints(orbvox().arg("analyse").arg(&take.folder)));
            assert_follows_the_dialogue(&turns[..8], &format!("{format:?}"));
            assert_eq!(turns[8..], [("thinking".into(), 28), ("idle".into(), 29)]);
            let dent = take
                .cues()
                .unwrap()
                .map(Result::unwrap)
                .find(|cue| matches!(cue.action, Action::Dent(_)));
            assert_eq!((dent.unwrap().seconds * SECOND as f64).round(), 280.0 * 4800.0 + 200.0);
        }
    });
}
