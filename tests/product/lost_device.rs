//! A graphics device that goes away or stalls, through the driver in `tests/driver`.

use crate::rig::browser::{Client, free_port, serving_state, threads_named};
use crate::rig::host::{Format, Setup};
use crate::rig::player::Player;
use crate::rig::screen::{NOTICE, PICTURE, Screen, wait_for_a_moving_body};
use crate::rig::{Running, as_own_host, bundle, orbvox, speech, wait_until};
use crate::standalone::{Desk, quit};
use orbvox::live::Instance;
use orbvox::remote::PageChoice;
use orbvox::settings::Param;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

const SWITCH: &str = "ORBVOX_TEST_GPU_FAULT";
const EDITOR_THREAD: &str = "editor window";

struct Driver(tempfile::TempDir);

impl Driver {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let library = bundle("../release/examples/libfailing_driver.so");
        let manifest = serde_json::json!({
            "file_format_version": "1.0.0", "ICD": {"library_path": library, "api_version": "1.3.0"},
        });
        std::fs::write(folder.path().join("driver.json"), manifest.to_string()).unwrap();
        Self(folder)
    }

    fn switch(&self) -> PathBuf {
        self.0.path().join("fault")
    }

    fn environment(&self) -> [(&'static str, PathBuf); 3] {
        [
            ("VK_ICD_FILENAMES", self.0.path().join("driver.json")),
            ("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent".into()),
            (SWITCH, self.switch()),
        ]
    }

    fn in_own_host(&self, body: impl FnOnce()) -> Option<String> {
        let environment = self.environment();
        as_own_host(
            &environment.each_ref().map(|(name, path)| (*name, path.to_str().unwrap())),
            body,
        )
    }
}

fn lose_for_a_while(switch: PathBuf) {
    std::fs::write(&switch, "lost").unwrap();
    std::thread::sleep(Duration::from_secs(2));
    std::fs::remove_file(switch).unwrap();
}

fn wait_for_notice_and_motion(screen: &Screen) {
    wait_until("the notice shows", || screen.shot(NOTICE).lit() > 0.005);
    wait_for_a_moving_body(screen);
}

#[test]
fn the_editor_draws_again_and_the_sound_never_stops() {
    let log = Driver::new().in_own_host(|| {
        for format in Format::ALL {
            let (mut host, screen) = (format.load(), Screen::from_environment());
            let player = Player::start(host.activate(Setup::default()));
            player.play(&speech::speech(-20.0));
            assert!(host.open_editor(screen.window([0, 0, 1040, 680]), 1.0));
            wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
            assert!(screen.shot(NOTICE).lit() < 0.005);
            let switch = PathBuf::from(std::env::var_os(SWITCH).unwrap());
            lose_for_a_while(switch.clone());
            wait_for_notice_and_motion(&screen);
            std::fs::write(&switch, "lost").unwrap();
            std::thread::sleep(Duration::from_secs(1));
            host.close_editor();
            std::fs::remove_file(switch).unwrap();
        }
    });
    assert!(log.is_none_or(|log| log.contains("The graphics device was lost")));
}

#[test]
fn the_standalone_opens_its_window_again_and_its_page_recovers() {
    let (desk, driver, port) = (Desk::new(), Driver::new(), free_port());
    let mut command = desk.command();
    command.envs(driver.environment()).args(["--serve", &port.to_string(), "--play"]);
    let app = Running::start(command.arg(desk.speech_file("anull")));
    wait_until("it draws", || desk.screen.shot(PICTURE).lit() > 0.05);
    let mut viewer = Client::connect(port);
    viewer.frame(32);

    std::fs::write(driver.switch(), "lost").unwrap();
    let (status, body) = viewer.ask("GET /frame/32x32 HTTP/1.1\nHost: 127.0.0.1:PORT");
    assert!(status == 500 && body.starts_with(b"the graphics device failed"));
    lose_for_a_while(driver.switch());
    wait_for_notice_and_motion(&desk.screen);
    assert_eq!(Client::connect(port).frame(32).len(), 32 * 32);
    quit(app);
}

#[test]
fn a_render_says_so_and_leaves_nothing() {
    for (fault, cause) in [("lost", "it was lost"), ("unfinished", "it drew nothing for 30 s")] {
        let (driver, folder) = (Driver::new(), tempfile::tempdir().unwrap());
        let mut command = orbvox();
        command.envs(driver.environment()).current_dir(&folder).stderr(Stdio::piped());
        let mut render =
            Running::start(command.args(["render", "--demo", "--fps=240", "-o", "a.png"]));
        wait_until("a frame is written", || {
            let mut staging = std::fs::read_dir(&folder).unwrap().flatten();
            staging.any(|entry| std::fs::read_dir(entry.path()).unwrap().count() > 0)
        });
        std::fs::write(driver.switch(), fault).unwrap();
        assert_eq!(render.wait().code(), Some(1));
        let message = std::io::read_to_string(render.0.stderr.take().unwrap()).unwrap();
        assert!(
            message.contains(&format!("error: the graphics device failed: {cause}")),
            "{message}"
        );
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    }
}

/// Makes the driver hang in this call from now on. Returns a wait for the first thread to get there.
fn stall_in(call: &str) -> impl FnOnce() + use<> {
    let switch = PathBuf::from(std::env::var_os(SWITCH).unwrap());
    std::fs::write(&switch, call).unwrap();
    move || wait_until("the driver hangs", || switch.with_extension("reached").exists())
}

/// Runs `body`, which must end by itself. Then the driver goes on, and the named thread must end.
fn outlast_stall(thread: &str, body: impl FnOnce()) {
    let switch = PathBuf::from(std::env::var_os(SWITCH).unwrap());
    let (done, watchdog) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        if watchdog.recv_timeout(Duration::from_secs(60)).is_err() {
            std::process::abort();
        }
    });
    body();
    done.send(()).unwrap();
    assert!(threads_named("self", thread) > 0);
    std::fs::remove_file(&switch).unwrap();
    wait_until("the thread that hung has ended", || threads_named("self", thread) == 0);
    std::fs::remove_file(switch.with_extension("reached")).unwrap();
}

/// Runs `body` while a viewer's frame hangs in this call of the driver.
fn while_stalled_in(call: &str, port: u16, body: impl FnOnce()) {
    let wait_for_the_hang = stall_in(call);
    let mut viewer = Client::connect(port);
    viewer.send("GET /frame/32x32 HTTP/1.1\nHost: 127.0.0.1:PORT");
    wait_for_the_hang();
    outlast_stall("page camera", body);
}

#[test]
fn a_stalled_device_holds_up_no_call_of_the_host_and_unloading_is_safe() {
    Driver::new().in_own_host(|| {
        for format in Format::ALL {
            for call in ["vkWaitSemaphores", "vkCreateGraphicsPipelines"] {
                let (mut host, port, other_port) = (format.load(), free_port(), free_port());
                assert!(host.restore(&serving_state(true, port)));
                while_stalled_in(call, port, || {
                    assert!(host.save().contains(&port.to_string()));
                    assert!(host.restore(&serving_state(false, port)));
                    TcpListener::bind(("127.0.0.1", port)).unwrap();
                    assert!(host.restore(&serving_state(true, other_port)));
                    let page = "GET / HTTP/1.1\nHost: 127.0.0.1:PORT";
                    assert_eq!(Client::connect(other_port).ask(page).0, 200);
                    drop(host);
                    TcpListener::bind(("127.0.0.1", other_port)).unwrap();
                });
            }
        }
    });
}

#[test]
fn a_stalled_device_leaves_the_show_to_the_editor() {
    Driver::new().in_own_host(|| {
        let (instance, port) = (Instance::default(), free_port());
        instance.page.insist_on(PageChoice { is_on: true, port });
        while_stalled_in("vkQueueSubmit", port, || {
            let editor = instance.show.viewer();
            let phase = || editor.advance().frame.speakers[0].look.phase;
            wait_until("the show runs for a second", || phase() > std::f32::consts::TAU / 600.0);
        });
    });
}

#[test]
fn a_stalled_editor_holds_up_no_call_of_the_host_and_unloading_is_safe() {
    Driver::new().in_own_host(|| {
        for format in Format::ALL {
            let (mut host, screen, port) = (format.load(), Screen::from_environment(), free_port());
            let player = Player::start(host.activate(Setup::default()));
            player.play(&speech::speech(-20.0));
            player.sweep(Param::Scale);
            assert!(host.open_editor(screen.window([0, 0, 1040, 680]), 1.0));
            wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
            stall_in("vkQueueSubmit")();
            outlast_stall(EDITOR_THREAD, || {
                // A drag of the frame. One wait for each step would run into the watchdog.
                (900..1000).for_each(|width| host.resize_editor([width, 600]));
                host.editor_size();
                host.idle();
                assert!(host.restore(&serving_state(true, port)));
                assert!(host.save().contains(&port.to_string()));
                host.close_editor();
                let scale = host.value(Param::Scale);
                wait_until("the sound goes on", || host.value(Param::Scale) != scale);
                drop(player);
                drop(host);
                drop(screen);
                // The thread that hangs keeps nothing of the instance alive.
                TcpListener::bind(("127.0.0.1", port)).unwrap();
            });
        }
    });
}

#[test]
fn a_stalled_editor_catches_up_with_the_host() {
    Driver::new().in_own_host(|| {
        let (mut host, screen) = (Format::Clap.load(), Screen::from_environment());
        let parent = screen.window([0, 0, 1040, 680]);
        assert!(host.open_editor(parent, 1.0));
        wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
        stall_in("vkQueueSubmit")();
        (900..=910).for_each(|width| host.resize_editor([width, 600]));
        std::fs::remove_file(std::env::var_os(SWITCH).unwrap()).unwrap();
        wait_until("it has the last size", || host.editor_size() == [910, 600]);
        host.resize_editor([1000, 640]);
        wait_until("it still obeys", || screen.size_of(screen.child_of(parent)) == [1000, 640]);
        host.close_editor();
    });
}

#[test]
fn a_stalled_editor_that_never_opens_is_given_up() {
    Driver::new().in_own_host(|| {
        for format in Format::ALL {
            let (mut host, screen, port) = (format.load(), Screen::from_environment(), free_port());
            assert!(host.restore(&serving_state(true, port)));
            let wait_for_the_hang = stall_in("vkCreateDevice");
            outlast_stall(EDITOR_THREAD, || {
                assert!(!host.open_editor(screen.window([0, 0, 1040, 680]), 1.0));
                wait_for_the_hang();
                drop(host);
                drop(screen);
                TcpListener::bind(("127.0.0.1", port)).unwrap();
            });
        }
    });
}
