//! The browser source, OSC, piped sound and the stage.

use crate::rig::browser::{Client, chromium, free_port, serving_state};
use crate::rig::host::{Format, HOLD_STILL, Setup};
use crate::rig::media::{difference, pixels};
use crate::rig::microphone::Microphone;
use crate::rig::player::Player;
use crate::rig::screen::{PICTURE, Screen, settled_shot};
use crate::rig::speech::speech;
use crate::rig::{
    Running, Usage, as_own_host, orbvox, prints, refuses, succeeds, wait_until, wake_ups_elsewhere,
};
use crate::standalone::{Desk, quit};
use rosc::{OscMessage, OscPacket};
use std::io::Write;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Waits until frames stop changing.
fn resting_frame(client: &mut Client) -> Vec<[u8; 4]> {
    let (mut last, mut same) = (client.frame(96), 0);
    wait_until("the frames settle", || {
        let frame = client.frame(96);
        same = if difference(&frame, &last) < 0.01 { same + 1 } else { 0 };
        last = frame;
        same > 15
    });
    last
}

#[track_caller]
fn wait_for_motion(client: &mut Client, from: &[[u8; 4]]) {
    wait_until("the frames change", || difference(&client.frame(96), from) > 2.0);
}

/// The local addresses of a process's TCP and UDP sockets that wait for others, as the kernel has them.
fn listening_addresses(id: u32) -> Vec<String> {
    let descriptors = std::fs::read_dir(format!("/proc/{id}/fd")).unwrap().flatten();
    let held: Vec<_> =
        descriptors.filter_map(|entry| std::fs::read_link(entry.path()).ok()).collect();
    let tables = ["tcp", "udp", "tcp6", "udp6"]
        .map(|name| std::fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default());
    let rows = tables
        .iter()
        .flat_map(|table| table.lines().skip(1))
        .map(|row| row.split_whitespace().collect::<Vec<_>>());
    let ours = rows.filter(|row| {
        held.contains(&format!("socket:[{}]", row[9]).into()) && row[2].ends_with(":0000")
    });
    ours.map(|row| row[1].to_owned()).collect()
}

#[test]
fn nothing_listens_until_asked_and_then_only_on_loopback() {
    let desk = Desk::new();
    let (page, osc) = (free_port(), free_port());
    let asked = format!("--demo --serve {page} --osc {osc}");
    // The second plain run shows that the flags were not remembered.
    for (arguments, ports) in [("--demo", vec![]), (&asked, vec![page, osc]), ("--demo", vec![])] {
        let app = desk.launch(&arguments.split(' ').collect::<Vec<_>>());
        wait_until("it draws", || desk.screen.shot(PICTURE).lit() > 0.05);
        assert_eq!(
            listening_addresses(app.0.id()),
            Vec::from_iter(ports.iter().map(|port| format!("0100007F:{port:04X}")))
        );
        quit(app);
    }
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let message = refuses(desk.command().args([
        "--demo",
        "--serve",
        &taken.local_addr().unwrap().port().to_string(),
    ]));
    assert!(message.contains("is in use by another program"), "{message}");
}

#[test]
fn the_server_answers_only_its_own_page() {
    let (desk, port) = (Desk::new(), free_port());
    let _app = Running::start(desk.command().env_remove("DISPLAY").args([
        "--demo",
        "--serve",
        &port.to_string(),
    ]));
    for (request, status) in [
        ("GET / HTTP/1.1\nHost: localhost:PORT", 200),
        ("GET /frame/16x16 HTTP/1.1\nHost: 127.0.0.1:PORT\nOrigin: http://127.0.0.1:PORT", 200),
        ("GET /frame/16x16 HTTP/1.1\nHost: rebound.example:PORT", 403),
        ("GET /frame/16x16 HTTP/1.1", 403),
        ("GET /frame/16x16 HTTP/1.1\nHost: 127.0.0.1:PORT\nOrigin: https://site.example", 403),
        ("GET /frame/16x16 HTTP/1.1\nHost: 127.0.0.1:PORT\nOrigin: http://127.0.0.1:1", 403),
        ("GET /frame/16x16 HTTP/1.1\nHost: 127.0.0.1:PORT\nOrigin: null", 403),
        ("GET /frame/16x16 HTTP/1.1\nHost: 127.0.0.1:PORT\nSec-Fetch-Site: cross-site", 403),
        ("POST / HTTP/1.1\nHost: 127.0.0.1:PORT", 405),
        ("GET /../Cargo.toml HTTP/1.1\nHost: 127.0.0.1:PORT", 404),
        ("GET /frame/4000x4000 HTTP/1.1\nHost: 127.0.0.1:PORT", 404),
        ("\0nonsense", 400),
    ] {
        assert_eq!(Client::connect(port).ask(request).0, status, "{request}");
    }
}

#[test]
fn the_plugin_serves_with_its_editor_closed_and_rests_with_no_viewer() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let (mut host, port) = (format.load(), free_port());
            let threads = Usage::now().threads;
            assert!(host.restore(&serving_state(true, port)));
            let player = Player::start(host.activate(Setup::default()));
            player.automate(&HOLD_STILL);
            let mut client = Client::connect(port);
            let rest = resting_frame(&mut client);

            let screen = Screen::from_environment();
            assert!(host.open_editor(screen.window([0, 0, 1040, 680]), 1.0));
            host.resize_editor([0, 0]);
            host.close_editor();
            player.play(&speech(-20.0));
            wait_for_motion(&mut client, &rest);

            drop((client, player));
            wait_until("no thread wakes for a second", || {
                let before = wake_ups_elsewhere();
                std::thread::sleep(Duration::from_secs(1));
                wake_ups_elsewhere() == before && Usage::now().threads == threads + 1
            });
            let _viewer = Client::connect(port);
            drop(host);
            assert!(
                TcpListener::bind(("127.0.0.1", port)).is_ok() && Usage::now().threads < threads
            );
        }
    });
}

#[test]
fn chromium_shows_speech_with_true_alpha_and_reconnects() {
    const PAGE: [u16; 4] = [1100, 0, 300, 300];
    let (desk, port) = (Desk::new(), free_port().to_string());
    let microphone = Microphone::plug_in(desk.home(), "");
    desk.remember("background = \"transparent\"\nglow = 2\nwidth = 320\nheight = 240\n");
    let (app, url) = (desk.launch(&["--serve", &port]), format!("http://127.0.0.1:{port}/"));
    Client::connect(port.parse().unwrap()).frame(300);

    let file = desk.home().join("page.png");
    wait_until("a screenshot shows the body", || {
        let mut headless = chromium(desk.home());
        headless.args([
            "--headless",
            "--window-size=500,500",
            "--default-background-color=00000000",
            "--virtual-time-budget=100",
            "--timeout=3000",
        ]);
        succeeds(headless.arg(format!("--screenshot={}", file.display())).arg(&url));
        pixels(&file).iter().any(|pixel| pixel[3] == 255)
    });
    let page = pixels(&file);
    assert_eq!([0, 499, page.len() - 1].map(|corner| page[corner][3]), [0; 3]);
    assert!(
        page.iter().filter(|pixel| (10..200).contains(&pixel[3])).count() > 5000,
        "there is no glow"
    );

    let mut windowed = chromium(desk.home());
    windowed
        .env("DISPLAY", desk.display())
        .args(["--window-position=1100,0", "--window-size=300,300"]);
    let _browser = Running::start(windowed.arg(format!("--app={url}")));
    let is_coloured = |pixel: &&[u8; 3]| pixel[1] < 100;
    let shows_body = || {
        desk.screen.shot(PAGE).0.iter().filter(is_coloured).count() > 10_000
            && desk.screen.shot(PAGE).lit() > 0.8
    };
    wait_until("the page shows the body", shows_body);
    let rest = settled_shot(&desk.screen, PAGE, || ());
    // The page is white. The glow tints it, and leaves the brightest channel at its full value.
    let glow: Vec<_> = rest.0[300 * 10..300 * 35].iter().filter(|pixel| pixel[1] < 250).collect();
    assert!(
        glow.len() > 500 && glow.iter().all(|pixel| pixel.iter().max() >= Some(&252)),
        "{:?}",
        glow.first()
    );

    desk.screen.input(&format!("windowunmap {}", desk.screen.window_of_size([320, 240])));
    let speaker = microphone.speak(&desk.speech_file("anull"));
    wait_until("speech moves it, with the editor out of sight", || {
        desk.screen.shot(PAGE).difference(&rest) > 0.03
    });

    drop((speaker, app));
    wait_until("the page goes blank", || !shows_body());
    let _again = desk.launch(&["--serve", &port]);
    wait_until("the page reconnects", shows_body);
}

#[test]
fn osc_changes_the_picture_after_a_flood_of_rubbish() {
    let (desk, page, osc) = (Desk::new(), free_port(), free_port());
    // With expression, a thinking body never comes to rest.
    desk.remember("expression = 0\n");
    let arguments = format!("--stdin 16000 --serve {page} --osc {osc}");
    let _app = Running::start(desk.command().env_remove("DISPLAY").args(arguments.split(' ')));
    let mut client = Client::connect(page);
    let (socket, mut rng) = (UdpSocket::bind("127.0.0.1:0").unwrap(), fastrand::Rng::with_seed(16));
    for (address, value) in [
        ("/orbvox/skin", "chrome"),
        ("/orbvox/state", "initializing"),
        ("/orbvox/color1", "#00ff00"),
    ] {
        let before = resting_frame(&mut client);
        for _ in 0..20_000 {
            let rubbish: Vec<u8> = (0..rng.usize(..64)).map(|_| rng.u8(..)).collect();
            socket.send_to(&rubbish, ("127.0.0.1", osc)).unwrap();
        }
        let message =
            OscPacket::Message(OscMessage { addr: address.into(), args: vec![value.into()] });
        wait_until(address, || {
            socket.send_to(&rosc::encoder::encode(&message).unwrap(), ("127.0.0.1", osc)).unwrap();
            difference(&client.frame(96), &before) > 1.0
        });
    }
}

#[test]
fn a_guest_on_a_second_channel_or_device_moves_their_body_with_no_display() {
    for guest in ["Bo=2", "Bo=alsa:pulse@2"] {
        let (desk, port) = (Desk::new(), free_port());
        let microphone = Microphone::plug_in(desk.home(), "channels=2");
        // The first body is held, so all motion is the guest's.
        desk.remember("state = \"idle\"\nresolution = 32\n");
        let speech = desk.speech_file("pan=stereo|c1=c0");
        let flags = format!("--speaker Ann=1 --speaker {guest} --serve {port}");
        let app = Running::start(desk.command().env_remove("DISPLAY").args(flags.split(' ')));
        let streams = if guest.contains('@') { 2 } else { 1 };
        wait_until("the streams are open", || microphone.streams("source-outputs") == streams);
        let mut client = Client::connect(port);
        let rest = resting_frame(&mut client);
        let _speaker = microphone.speak(&speech);
        wait_until("the guest moves", || difference(&client.frame(96), &rest) > 1.0);
        quit(app);
    }
}

#[test]
fn piped_sound_is_paced_to_real_time() {
    let (desk, port) = (Desk::new(), free_port());
    let mut command = desk.command();
    command.env_remove("DISPLAY").args(["--stdin", "48000", "--serve", &port.to_string()]);
    let mut app = Running(command.stdin(Stdio::piped()).spawn().unwrap());
    let start = Instant::now();
    app.0.stdin.take().unwrap().write_all(&[1; 3 * 96_000]).unwrap();
    // The pipe and the reader hold less than a second of it.
    assert!(start.elapsed() > Duration::from_secs(2));
    assert_eq!(Client::connect(port).frame(16).len(), 256);
}

#[test]
fn the_agent_example_in_the_docs_thinks_and_speaks() {
    let example = include_str!("../../docs/live.md")
        .split("```bash\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert!(example.lines().count() <= 10);
    let (desk, page) = (Desk::new(), free_port());
    let script = desk.home().join("agent.sh");
    std::fs::write(&script, example).unwrap();
    succeeds(Command::new("shellcheck").arg(&script));
    desk.remember("");
    let mut bash = Command::new("bash");
    let path = format!(
        "{}:/usr/bin:/bin",
        std::path::Path::new(orbvox().get_program()).parent().unwrap().display()
    );
    crate::rig::microphone::client(&mut bash, desk.home()).env("PATH", path).env_remove("DISPLAY");
    bash.env("OSC_PORT", free_port().to_string()).arg(script).args(["--serve", &page.to_string()]);
    let agent = Running::start(bash.process_group(0));
    let _whole_pipeline = crate::rig::Group(agent.0.id());

    let mut client = Client::connect(page);
    let mut motion = Vec::new();
    wait_until("it has spoken and is at rest", || {
        motion.push(client.frame(96));
        let is_still = motion.len() > 150
            && difference(&motion[motion.len() - 20], &motion[motion.len() - 1]) < 0.01;
        is_still
            && motion.iter().filter(|frame| difference(frame, motion.last().unwrap()) > 1.0).count()
                > 60
    });
}

#[test]
fn the_stage_fills_the_display_and_runs_with_the_editor_minimised() {
    let desk = Desk::new();
    let mut manager = Command::new("openbox");
    let _manager = Running::start(
        crate::rig::with_home(&mut manager, desk.home())
            .env("DISPLAY", desk.display())
            .stderr(Stdio::null()),
    );
    let find = |title: &str| {
        let mut search = Command::new("xdotool");
        prints(search.env("DISPLAY", desk.display()).args([
            "search",
            "--sync",
            "--onlyvisible",
            "--name",
            title,
        ]))
        .trim()
        .parse::<u32>()
        .unwrap()
    };
    std::thread::sleep(Duration::from_secs(1));
    desk.remember("stage_display = \"screen\"\nresolution = 48\n");
    let port = free_port();
    let app = desk.launch(&["--demo", "--stage", "--serve", &port.to_string()]);
    let stage = find("^Orbvox stage$");
    wait_until("the stage fills the display", || desk.screen.size_of(stage) == [2200, 1400]);
    desk.screen.input(&format!("windowminimize {}", find("^Orbvox$")));
    let middle = [700, 300, 800, 800];
    wait_until("it shows the body", || desk.screen.shot(middle).lit() > 0.5);
    for _ in 0..3 {
        let before = desk.screen.shot(middle);
        wait_until("it moves", || desk.screen.shot(middle).difference(&before) > 0.03);
    }
    desk.screen.input(&format!("windowactivate --sync {stage} key Escape"));
    wait_until("Esc closes it", || desk.screen.shot(middle).lit() < 0.01);
    let mut viewer = Client::connect(port);
    let first = viewer.frame(64);
    wait_until("the page moves with no window showing", || {
        crate::rig::media::difference(&viewer.frame(64), &first) > 2.0
    });
    quit(app);
    assert!(
        std::fs::read_to_string(desk.settings_file())
            .unwrap()
            .contains("stage_display = \"screen\"")
    );
}
