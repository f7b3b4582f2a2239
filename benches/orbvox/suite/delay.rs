//! Pipes clicks into the standalone in real time, and watches the screen for each.

use super::rig::browser::{Client, chromium, free_port};
use super::rig::screen::{Area, Screen, Server};
use super::rig::{Running, orbvox, wait_until, with_home};
use super::{Figures, Times};
use std::io::Write;
use std::process::Stdio;
use std::sync::mpsc;
use std::thread::sleep;
use std::time::{Duration, Instant};

const STILL: &str = "version = 1\nauto_level = false\nhears = \"anything\"\nbreathing = 0\nspin_z = 0\ndrift_x = 0\ndrift_y = 0\ndrift_z = 0\n";
/// So little to draw that what remains is Orbvox's own delay.
const LIGHT: &str = "resolution = 32\nglow = 0\nwidth = 320\nheight = 240\n";
const BLOCK: Duration = Duration::from_millis(5);
/// No multiple of a frame, so that clicks fall at every phase.
const BLOCKS_A_CLICK: u32 = 183;

/// The fields drop in order.
struct Show {
    _browser: Option<Running>,
    _app: Running,
    clicks: mpsc::Receiver<Instant>,
    port: u16,
    screen: Screen,
    _server: Server,
    _home: tempfile::TempDir,
}

impl Show {
    fn start(settings: &str, has_window: bool, page_side: Option<u16>) -> Self {
        let (server, home, port) = (Server::start(), tempfile::tempdir().unwrap(), free_port());
        std::fs::create_dir_all(home.path().join(".config/orbvox")).unwrap();
        std::fs::write(
            home.path().join(".config/orbvox/settings.toml"),
            [STILL, settings].concat(),
        )
        .unwrap();
        let mut command = orbvox();
        with_home(&mut command, home.path())
            .env("DISPLAY", if has_window { &server.display } else { "" });
        command
            .args(["--stdin", "48000", "--serve", &port.to_string()])
            .stdin(Stdio::piped())
            .stderr(Stdio::null());
        let mut app = Running(command.spawn().unwrap());
        Client::connect(port);
        let (mut pipe, (clicked, clicks)) = (app.0.stdin.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let (start, mut rng) = (Instant::now(), fastrand::Rng::with_seed(1));
            for block in 1.. {
                // Like a device, it hands a block over when the block has ended.
                sleep((BLOCK * block).saturating_sub(start.elapsed()));
                let is_loud = block % BLOCKS_A_CLICK < 4;
                let samples: [i16; 240] =
                    std::array::from_fn(|_| if is_loud { rng.i16(..) / 2 } else { 0 });
                let is_heard = block % BLOCKS_A_CLICK != 0
                    || clicked.send(start + BLOCK * (block - 1)).is_ok();
                if !is_heard || pipe.write_all(bytemuck::cast_slice(&samples)).is_err() {
                    return;
                }
            }
        });
        let browser = page_side.map(|side| {
            let mut browser = chromium(home.path());
            browser
                .env("DISPLAY", &server.display)
                .arg("--window-position=1100,0")
                .arg(format!("--window-size={side},{side}"));
            Running::start(browser.arg(format!("--app=http://127.0.0.1:{port}/")))
        });
        let screen = Screen::connect(&server.display);
        Self { _browser: browser, _app: app, clicks, port, screen, _server: server, _home: home }
    }

    /// For each area, the delays of the clicks within this time.
    fn delays<const N: usize>(&self, areas: [Area; N], seconds: u64) -> [Times; N] {
        for area in areas {
            wait_until("the body shows", || {
                self.screen.shot(area).0.iter().any(|pixel| pixel[1] < 90 && pixel[2] > 150)
            });
        }
        sleep(Duration::from_secs(3));
        let (start, mut delays) = (Instant::now(), [(); N].map(|()| Vec::new()));
        self.clicks.try_iter().for_each(drop);
        while start.elapsed().as_secs() < seconds {
            let click = self.clicks.recv().unwrap();
            let mut waiting = areas.map(|area| Some(self.screen.shot(area)));
            while waiting.iter().any(Option::is_some)
                && click.elapsed() < Duration::from_millis(800)
            {
                sleep(Duration::from_millis(1));
                for ((rest, area), delays) in waiting.iter_mut().zip(areas).zip(&mut delays) {
                    if rest.take_if(|rest| self.screen.shot(area).difference(rest) > 0.01).is_some()
                    {
                        delays.push(click.elapsed().as_secs_f64() * 1e3);
                    }
                }
            }
        }
        delays.map(Times::new)
    }
}

/// A thin strip through the middle of a body.
fn strip(left: u16, width: u16, height: u16) -> Area {
    [left, height / 2, width, 2]
}

fn loopback_bytes() -> f64 {
    let table = std::fs::read_to_string("/proc/net/dev").unwrap();
    table
        .split_once("lo:")
        .and_then(|(_, row)| row.split_whitespace().next()?.parse().ok())
        .unwrap()
}

pub fn run(out: &mut Figures, minutes: Option<u64>) {
    let (small_window, small_page) = (strip(0, 320, 240), strip(1100, 240, 240));
    if let Some(minutes) = minutes {
        let show = Show::start(LIGHT, true, Some(240));
        for (name, seconds) in [
            ("first_minute", 60),
            ("between", 60 * minutes.saturating_sub(2).max(1)),
            ("last_minute", 60),
        ] {
            let [window, page] = show.delays([small_window, small_page], seconds);
            out.add(format!("window_{name}_ms"), window.median());
            out.add(format!("page_{name}_ms"), page.median());
        }
        return;
    }
    for (name, settings, page_side, area) in [
        ("window_light", LIGHT, None, small_window),
        ("window_default", "", None, strip(0, 740, 640)),
        ("page_light", LIGHT, Some(240), small_page),
        ("page_720", "", Some(720), strip(1100, 720, 720)),
    ] {
        let [delays] = Show::start(settings, page_side.is_none(), page_side).delays([area], 12);
        out.add(format!("{name}_ms"), delays.median());
    }
    let tiny = format!("{LIGHT}scale = 0.25\n");
    let show = Show::start(&tiny, false, None);
    let mut viewer = Client::connect(show.port);
    out.add(
        "server_720_light_frames_a_second",
        1e3 / Times::of(400, |_| _ = viewer.frame(720)).median(),
    );
    drop((viewer, show));
    let show = Show::start(&tiny, false, Some(720));
    show.delays([strip(1100, 720, 720)], 0);
    let before = loopback_bytes();
    sleep(Duration::from_secs(5));
    out.add(
        "page_720_light_frames_a_second",
        (loopback_bytes() - before) / (5.0 * 720.0 * 720.0 * 4.0),
    );
}
