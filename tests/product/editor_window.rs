//! The editor inside a host, on a virtual screen.

use crate::rig::host::{Build, Format, Gesture, HOLD_STILL, Host, Setup};
use crate::rig::player::Player;
use crate::rig::screen::{
    Area, PICTURE, SENSITIVITY, Screen, Shot, settled_shot, wait_for_a_moving_body,
};
use crate::rig::speech::speech;
use crate::rig::vst3::Vst3Host;
use crate::rig::{ONE_ARENA, Usage, as_own_host, wait_until, wake_ups_elsewhere};
use orbvox::settings::Param;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::sleep;
use std::time::Duration;
use x11rb::connection::Connection;
use x11rb::protocol::present::{self, ConnectionExt as _};
use x11rb::protocol::{Event, xproto::ConnectionExt};

const WHOLE: Area = [0, 0, 1040, 680];
const SMALLEST: [u32; 2] = [320, 240];

/// A plugin that is playing, with its editor open. The fields drop in order.
struct Track {
    player: Player,
    host: Box<dyn Host>,
    screen: Screen,
    window: u32,
}

impl Track {
    fn open(format: Format) -> Self {
        Self::open_at(format.load(), WHOLE, 1.0)
    }

    fn open_at(mut host: Box<dyn Host>, area: Area, scale: f64) -> Self {
        let (screen, player) =
            (Screen::from_environment(), Player::start(host.activate(Setup::default())));
        player.automate(&HOLD_STILL);
        let window = screen.window(area);
        assert!(host.open_editor(window, scale));
        Self { player, host, screen, window }
    }

    fn settled(&mut self, area: Area) -> Shot {
        settled_shot(&self.screen, area, || _ = self.host.idle())
    }

    #[track_caller]
    fn wait_for_change(&mut self, what: &str, area: Area, from: &Shot) {
        wait_until(what, || {
            self.host.idle();
            self.screen.shot(area).difference(from) > 0.03
        });
    }
}

impl Drop for Track {
    fn drop(&mut self) {
        self.host.close_editor();
        _ = self.screen.x11.destroy_window(self.window).map(|request| request.check());
    }
}

#[test]
fn speech_and_automation_change_the_picture() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let mut track = Track::open(format);
            let (rest, control) = (track.settled(PICTURE), track.screen.shot(SENSITIVITY));
            track.player.play(&speech(-26.0));
            track.wait_for_change("speech moves the body", PICTURE, &rest);

            track.player.automate(&[(Param::Sensitivity, 0.5), (Param::AutoLevel, 0.0)]);
            track.wait_for_change("the control follows its lane", SENSITIVITY, &control);
            assert!(track.settled(PICTURE).difference(&rest) < 0.001, "speech still moves it");

            let mut skins = vec![rest];
            for skin in [1.0, 2.0] {
                track.player.automate(&[(Param::Skin, skin)]);
                track.wait_for_change("the skin changes", PICTURE, skins.last().unwrap());
                let shot = track.settled(PICTURE);
                assert!(skins.iter().all(|other| shot.difference(other) > 0.1));
                skins.push(shot);
            }
        }
    });
}

#[test]
fn modulation_moves_the_picture_and_not_the_controls() {
    as_own_host(&[], || {
        let mut track = Track::open(Format::Clap);
        let (rest, control) = (track.settled(PICTURE), track.screen.shot(SENSITIVITY));
        track.player.modulate(Param::Sensitivity, -0.5);
        track.player.modulate(Param::Scale, -0.2);
        track.wait_for_change("the body shrinks", PICTURE, &rest);
        track.settled(PICTURE);
        assert_eq!(track.screen.shot(SENSITIVITY).difference(&control), 0.0);
    });
}

#[test]
fn a_drag_writes_one_gesture_at_every_scale() {
    as_own_host(&[], || {
        for (format, scale) in [(Format::Clap, 1.0), (Format::Vst3, 1.5), (Format::Clap, 2.0)] {
            let scaled = |area: Area| area.map(|length| (f64::from(length) * scale) as u16);
            let mut track = Track::open_at(format.load(), scaled(WHOLE), scale);
            let size = [scaled(WHOLE)[2], scaled(WHOLE)[3]].map(u32::from);
            assert_eq!(track.host.editor_size(), size);
            assert_eq!(track.screen.size_of(track.screen.child_of(track.window)), size);
            wait_until("the far corner is drawn", || {
                track.screen.shot(scaled(SENSITIVITY)).lit() > 0.01
            });

            let [from, to, y, _] = scaled([100, 158, 630, 0]);
            let drag =
                format!("mousemove {from} {y} sleep 1 mousedown 1 sleep 1 mousemove {to} {y}");
            track.screen.input(&format!("{drag} sleep 1 mouseup 1"));
            let end = Gesture::End(Param::Sensitivity);
            wait_until("the gesture ends", || track.host.gestures().contains(&end));
            let spec = Param::Sensitivity.spec();
            let [Gesture::Begin(Param::Sensitivity), Gesture::Set(_, fraction), _] =
                track.host.gestures()[..]
            else {
                panic!("{:?}", track.host.gestures())
            };
            assert!(
                (fraction as f32 - spec.fraction_of(spec.default) - 0.2).abs() < 0.01,
                "{fraction}"
            );
            assert!(track.host.value(Param::Sensitivity) < 0.04);
        }
    });
}

#[test]
fn any_size_is_survived_and_the_last_is_restored() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let mut track = Track::open(format);
            for size in [[0, 0], [1, 1], [100_000, 1], [800, 500]] {
                track.host.resize_editor(size);
                sleep(Duration::from_millis(300));
            }
            track.settled([100, 60, 300, 300]);
            let mut reopened = format.load();
            assert!(reopened.restore(&track.host.save()));
            let mut track = Track::open_at(reopened, WHOLE, 1.0);
            assert_eq!(track.host.editor_size(), [800, 500]);
            assert_eq!(track.screen.size_of(track.screen.child_of(track.window)), [800, 500]);
        }
    });
}

/// Ardour never lets a window be smaller than the first size that it reads after attaching it.
#[test]
fn ardour_learns_the_smallest_size_and_then_the_saved_one() {
    as_own_host(&[], || {
        let mut track = Track::open(Format::Vst3);
        track.host.resize_editor([1400, 900]);
        wait_until("it has grown", || track.host.editor_size() == [1400, 900]);
        let mut ardour = Vst3Host::load_as("Ardour", Build::Bundle);
        assert!(ardour.restore(&track.host.save()));
        drop(track);

        let screen = Screen::from_environment();
        assert!(ardour.open_editor(screen.window(WHOLE), 1.0));
        assert_eq!(ardour.editor_size(), SMALLEST);
        assert_eq!(ardour.editor_size(), [1400, 900]);
        ardour.idle();
        assert_eq!(ardour.requested_size(), Some([1400, 900]));
        ardour.resize_editor(SMALLEST);
        wait_until("it has shrunk", || ardour.editor_size() == SMALLEST);
    });
}

#[test]
fn keys_reach_the_host_unless_a_field_has_focus() {
    as_own_host(&[], || {
        let mut track = Track::open(Format::Clap);
        track.settled(PICTURE);
        let keys_received = |screen: &Screen| {
            let events = std::iter::from_fn(|| screen.x11.poll_for_event().unwrap());
            events.filter(|event| matches!(event, Event::KeyPress(_))).count()
        };
        track.screen.click(20, 80);
        track.screen.input("key space");
        wait_until("the host gets the space bar", || keys_received(&track.screen) == 1);

        track.screen.click(300, 613);
        track.screen.input("sleep 1 key 0 period 2 Return");
        wait_until("the value is typed", || {
            (track.host.value(Param::Sensitivity) - 0.2).abs() < 1e-4
        });
        assert_eq!(keys_received(&track.screen), 0);
    });
}

#[test]
fn a_hundred_opens_leak_nothing() {
    as_own_host(&[ONE_ARENA], || {
        let (screen, voice) = (Screen::from_environment(), speech(-20.0));
        let window = screen.window(WHOLE);
        for format in Format::ALL {
            let mut after_unload = Vec::new();
            for _ in 0..4 {
                let mut host = format.load();
                let player = Player::start(host.activate(Setup::default()));
                player.play(&voice);
                player.sweep(Param::Sensitivity);
                let threads = Usage::now().threads;
                for opening in 0..25 {
                    assert!(host.open_editor(window, 1.0));
                    if opening % 5 == 0 {
                        wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
                    }
                    host.idle();
                    host.close_editor();
                    assert_eq!(Usage::now().threads, threads, "a thread outlived its editor");
                }
                drop((player, host));
                after_unload.push(Usage::now());
            }
            println!("{format:?}: {after_unload:?}");
            let [_, second, _, last] = &after_unload[..] else { unreachable!() };
            assert_eq!((last.threads, last.descriptors), (second.threads, second.descriptors));
            assert!(last.resident_mib < second.resident_mib + 20.0);
            assert!(last.heap_mib < second.heap_mib + 1.5);
        }
    });
}

#[test]
fn four_instances_keep_to_themselves() {
    as_own_host(&[], || {
        let areas = [0, 1, 2, 3].map(|index| [340 * index, 0, 320, 240]);
        let mut tracks = Vec::new();
        for (index, area) in areas.into_iter().enumerate() {
            let mut track = Track::open_at(Format::ALL[index / 3].load(), area, 1.0);
            track.host.resize_editor(SMALLEST);
            track.player.automate(&[(Param::Skin, (index % 3) as f32), (Param::Resolution, 48.0)]);
            tracks.push(track);
        }
        let rest: Vec<Shot> =
            tracks.iter_mut().zip(areas).map(|(track, area)| track.settled(area)).collect();
        assert!(rest.array_windows().all(|[one, next]| one.difference(next) > 0.05));

        drop(tracks.remove(0));
        tracks[0].player.play(&speech(-20.0));
        tracks[0].wait_for_change("the one with speech moves", areas[1], &rest[1]);
        for index in [2, 3] {
            assert_eq!(tracks[0].screen.shot(areas[index]).difference(&rest[index]), 0.0);
        }
    });
}

#[test]
fn without_a_gpu_the_host_lives_and_the_log_says_why() {
    let hidden = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"];
    let log = as_own_host(&hidden.map(|name| (name, "/nonexistent")), || {
        for format in Format::ALL {
            let (mut host, screen) = (format.load(), Screen::from_environment());
            let player = Player::start(host.activate(Setup::default()));
            player.play(&speech(-20.0));
            assert!(!host.open_editor(screen.window(WHOLE), 1.0));
            player.automate(&[(Param::Glow, 2.0)]);
            wait_until("audio still flows", || host.value(Param::Glow) == 2.0);
        }
    });
    assert!(log.is_none_or(|log| log.contains("surface") && !log.contains("panicked")));
}

#[test]
fn a_parent_destroyed_first_harms_nothing() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let mut track = Track::open(format);
            track.settled(PICTURE);
            track.screen.x11.destroy_window(track.window).unwrap().check().unwrap();
            sleep(Duration::from_millis(500));
            track.host.idle();
            track.host.close_editor();
            track.window = track.screen.window(WHOLE);
            assert!(track.host.open_editor(track.window, 1.0));
            assert!(track.settled(PICTURE).lit() > 0.1);
        }
    });
}

#[test]
fn a_hidden_editor_rests_and_resumes() {
    as_own_host(&[], || {
        let (mut host, screen) = (Format::Vst3.load(), Screen::from_environment());
        let window = screen.window(WHOLE);
        assert!(host.open_editor(window, 1.0));
        wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
        screen.x11.unmap_window(window).unwrap().check().unwrap();
        wait_until("no thread wakes for a second", || {
            let before = wake_ups_elsewhere();
            sleep(Duration::from_secs(1));
            wake_ups_elsewhere() == before
        });
        screen.x11.map_window(window).unwrap().check().unwrap();
        wait_for_a_moving_body(&screen);
    });
}

#[test]
fn frames_are_requested_for_the_next_refresh() {
    as_own_host(&[], || {
        let mut track = Track::open(Format::Clap);
        track.host.resize_editor(SMALLEST);
        track.player.automate(&[(Param::Resolution, 32.0), (Param::Glow, 0.0)]);
        let (x11, editor) = (&track.screen.x11, track.screen.child_of(track.window));
        let mask = present::EventMask::COMPLETE_NOTIFY;
        x11.present_select_input(x11.generate_id().unwrap(), editor, mask)
            .unwrap()
            .check()
            .unwrap();
        let mut refreshes = Vec::new();
        wait_until("two frames fall on neighbouring refreshes", || {
            while let Some(Event::PresentCompleteNotify(event)) = x11.poll_for_event().unwrap() {
                refreshes.push(event.msc);
            }
            refreshes.array_windows().any(|[first, second]| second - first == 1)
        });
    });
}

#[test]
fn the_surface_is_configured_once_for_each_size() {
    struct Counter(AtomicUsize);
    impl log::Log for Counter {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            let is_configuring = record.args().to_string().starts_with("configuring surface");
            self.0.fetch_add(is_configuring.into(), Ordering::Relaxed);
        }
        fn flush(&self) {}
    }
    static CONFIGURATIONS: Counter = Counter(AtomicUsize::new(0));
    as_own_host(&[], || {
        log::set_logger(&CONFIGURATIONS).unwrap();
        log::set_max_level(log::LevelFilter::Debug);
        Track::open_at(Format::Clap.load_build(Build::Linked), WHOLE, 1.0).settled(PICTURE);
        assert_eq!(CONFIGURATIONS.0.load(Ordering::Relaxed), 1);
    });
}
