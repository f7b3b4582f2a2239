//! What the standalone keeps between runs, and what holds for one run only.

use crate::rig::browser::free_port;
use crate::rig::screen::PICTURE;
use crate::rig::{Running, wait_until};
use crate::standalone::{Desk, quit};
use orbvox::settings::{Param, Settings};
use orbvox::store::document::Document;
use orbvox::store::preset::Library;
use rosc::{OscMessage, OscPacket};
use std::fs;
use std::net::UdpSocket;
use std::os::unix::fs::symlink;

fn open(desk: &Desk, arguments: &str) -> Running {
    let app = desk.launch(&arguments.split(' ').collect::<Vec<_>>());
    wait_until("it draws", || desk.screen.shot(PICTURE).lit() > 0.05);
    app
}

fn zoom_by_hand(desk: &Desk) {
    desk.screen.input("mousemove 380 290 sleep 0.3 click 5 sleep 0.3");
}

/// `None` if the file has no such line.
fn saved<T: std::str::FromStr>(desk: &Desk, id: &str) -> Option<T> {
    let text = fs::read_to_string(desk.settings_file()).unwrap();
    Document::parse_up_to(2, &text).unwrap().take(id).unwrap()
}

fn wait_until_changed(desk: &Desk, param: Param) -> f32 {
    let value = || saved(desk, param.spec().id).unwrap_or(param.spec().default);
    wait_until("the change is saved", || value() != param.spec().default);
    value()
}

#[test]
fn flags_and_osc_hold_for_one_run() {
    let (desk, osc) = (Desk::new(), free_port());
    desk.remember("skin = \"jade\"\nglow = 0.25\nresolution = 32\n");
    let flags = format!("--preset ember --set gain=6 --midi --serve {} --osc {osc}", free_port());
    let app = open(&desk, &format!("--stdin 16000 --speaker Ann=2 --speaker Bo=1 {flags}"));
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    for (id, value) in [("state", "thinking"), ("backdrop", "#ffffff"), ("background", "solid")] {
        let message = OscMessage { addr: format!("/orbvox/{id}"), args: vec![value.into()] };
        let packet = rosc::encoder::encode(&OscPacket::Message(message)).unwrap();
        socket.send_to(&packet, ("127.0.0.1", osc)).unwrap();
    }
    wait_until("the messages have arrived", || desk.screen.shot([4, 60, 8, 8]).lit() == 1.0);
    zoom_by_hand(&desk);
    wait_until_changed(&desk, Param::Scale);
    quit(app);
    for (id, value) in [
        ("skin", "jade"),
        ("glow", "0.25"),
        ("gain", "0"),
        ("state", "auto"),
        ("serve", "false"),
        ("port", "7878"),
        ("midi", "false"),
    ] {
        assert_eq!(saved::<String>(&desk, id).unwrap(), value, "{id}");
    }
    assert_eq!(
        ["name", "channel", "speaker"].map(|id| saved::<String>(&desk, id)),
        [None, None, None]
    );
}

#[test]
fn two_copies_keep_both_changes_through_a_link_and_with_the_window_hidden() {
    let desk = Desk::new();
    desk.remember("resolution = 32\n");
    let real_file = desk.home().join("dotfile.toml");
    fs::rename(desk.settings_file(), &real_file).unwrap();
    symlink("../../dotfile.toml", desk.settings_file()).unwrap();

    let first = open(&desk, "--demo");
    let first_window = desk.screen.window_of_size([1040, 680]);
    desk.screen.input(&format!("windowmove --sync {first_window} 1100 0"));
    let second = open(&desk, "--demo");
    zoom_by_hand(&desk);
    wait_until_changed(&desk, Param::Scale);
    quit(second);
    let scale = saved::<f32>(&desk, "scale");

    // Holding the lock puts off the save until the window has gone.
    let lock = fs::File::open(desk.settings_file().with_file_name(".settings.lock")).unwrap();
    lock.lock().unwrap();
    desk.screen.input("mousemove 1480 290 sleep 0.5 mousedown 1 sleep 0.5 mousemove 1560 350");
    desk.screen.input(&format!("sleep 1 mouseup 1 sleep 0.5 windowunmap --sync {first_window}"));
    drop(lock);
    wait_until_changed(&desk, Param::RotationY);
    quit(first);
    assert_eq!(saved(&desk, "scale"), scale);
    assert!(desk.settings_file().is_symlink());
}

#[test]
fn a_linked_preset_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (link, real_file) = (folder.path().join("mine.toml"), folder.path().join("shared.txt"));
    symlink(&real_file, &link).unwrap();
    let library = Library { folder: folder.path().into() };
    for glow in [0.25, 2.0] {
        library.save("mine", &Settings::default().with([(Param::Glow, glow)])).unwrap();
        assert!(link.is_symlink());
        assert_eq!(library.find(&real_file).unwrap().settings[Param::Glow], glow);
    }
}
