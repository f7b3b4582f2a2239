//! The browser source with several instances and several viewers, and the memory that pictures take.

use crate::rig::browser::{Client, free_port, serving_state, threads_named};
use crate::rig::host::{Format, Host};
use crate::rig::screen::{PICTURE, settled_shot};
use crate::rig::{Running, as_own_host, status_field, wait_until};
use crate::standalone::Desk;
use orbvox::live::Instance;
use orbvox::remote::PageChoice;
use std::net::{TcpListener, TcpStream};

fn saved_port(host: &mut dyn Host) -> u16 {
    let state: serde_json::Value = serde_json::from_str(&host.save()).unwrap();
    state["fields"]["port"].as_str().unwrap().parse().unwrap()
}

#[test]
fn a_duplicated_track_gets_an_address_of_its_own_that_lasts() {
    as_own_host(&[], || {
        for format in Format::ALL {
            let open = |state: &str| {
                let mut host = format.load();
                assert!(host.restore(state));
                host
            };
            let original = serving_state(true, free_port());
            let mut tracks = [(); 3].map(|()| open(&original));
            let ports = tracks.each_mut().map(|host| saved_port(&mut **host));
            assert!(ports[0] < ports[1] && ports[1] < ports[2], "{ports:?}");
            let project = tracks.each_mut().map(|host| host.save());

            // A connection that survives shows that the server was not started again.
            let [first, mut second, third] = tracks;
            drop(first);
            let mut viewer = Client::connect(ports[1]);
            for state in [&original, &project[1]] {
                assert!(second.restore(state));
                assert_eq!((saved_port(&mut *second), viewer.frame(16).len()), (ports[1], 256));
            }
            drop((second, third));

            let mut reopened = [2, 0, 1].map(|track| (track, open(&project[track])));
            for (track, host) in &mut reopened {
                assert_eq!(saved_port(&mut **host), ports[*track]);
                TcpStream::connect(("127.0.0.1", ports[*track])).unwrap();
            }
        }
    });
}

#[test]
fn switching_on_finds_a_free_port_unless_the_user_named_one() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, instance) = (taken.local_addr().unwrap().port(), Instance::default());
    let page = &instance.page;
    page.restore(PageChoice { is_on: false, port });
    page.switch(true);
    let address = format!("http://127.0.0.1:{}/", page.choice().port);
    assert_ne!(page.choice().port, port);
    assert_eq!((page.address(), page.asked().port), (Some(Ok(address)), port));

    page.insist_on(PageChoice { is_on: true, port });
    assert!(page.address().unwrap().unwrap_err().contains(&format!("port {port} is in use")));
}

fn resident_mib(app: &Running) -> u64 {
    status_field(format!("/proc/{}/status", app.0.id()), "VmRSS") / 1024
}

#[test]
fn viewers_share_one_device_which_goes_with_the_last() {
    let (desk, port) = (Desk::new(), free_port());
    let arguments = ["--demo", "--set", "resolution=32", "--serve", &port.to_string()];
    let app = Running::start(desk.command().env_remove("DISPLAY").args(arguments));
    let mut viewers = vec![Client::connect(port)];
    wait_until("the shaders are compiled", || {
        viewers[0].frame(64);
        threads_named(app.0.id(), "shader warm-up") == 0
    });
    let with_one = resident_mib(&app);

    // `connect` also knocks once, which takes one of the 16 places for a moment.
    for side in 65..75 {
        viewers.push(Client::connect(port));
        for (viewer, side) in viewers.iter_mut().zip((0..=side).rev()) {
            assert_eq!(viewer.frame(side).len() as u32, side * side);
        }
    }
    viewers.clear();
    (0..100).for_each(|_| _ = Client::connect(port).frame(64));
    let grown = resident_mib(&app).saturating_sub(with_one);
    assert!(grown < 40, "{grown} MiB more");
    wait_until("the device is closed", || threads_named(app.0.id(), "page camera") == 0);
    assert_eq!(Client::connect(port).frame(16).len(), 256);
}

#[test]
fn thumbnails_that_scroll_away_take_no_memory() {
    const PRESET_BUTTON: (u32, u32) = (150, 22);
    const GALLERY: [u16; 4] = [760, 200, 260, 380];
    let desk = Desk::new();
    desk.remember("resolution = 32\n");
    let presets = desk.settings_file().with_file_name("presets");
    std::fs::create_dir(&presets).unwrap();
    for number in 0..200 {
        let preset = format!("version = 1\nseed = {number}");
        std::fs::write(presets.join(format!("{number}.toml")), preset).unwrap();
    }
    let app = desk.launch(&["--stdin", "16000"]);
    wait_until("it draws", || desk.screen.shot(PICTURE).lit() > 0.05);
    desk.screen.press(&[PRESET_BUTTON]);
    let scroll = || desk.screen.input("mousemove 890 400 click --repeat 4 --delay 60 5");
    // The built-in presets bring every shader into use.
    (0..6).for_each(|_| scroll());
    let top = settled_shot(&desk.screen, GALLERY, || ());
    let before = resident_mib(&app);
    let bottom = settled_shot(&desk.screen, GALLERY, scroll);
    let grown = resident_mib(&app).saturating_sub(before);
    assert!(bottom.difference(&top) > 0.01 && grown < 30, "{grown} MiB more");
}
