//! The archive, unpacked outside the checkout and installed by its own steps.

use crate::rig::host::{Build, Format, Setup};
use crate::rig::player::Player;
use crate::rig::screen::{PICTURE, Screen, wait_for_a_moving_body};
use crate::rig::{Running, as_own_host, bundle, media, prints, speech, succeeds, wait_until};
use std::fs::read_to_string;
use std::process::Command;

#[test]
fn each_part_of_the_archive_does_its_job() {
    as_own_host(&[], || {
        let (home, screen) = (std::env::home_dir().unwrap(), Screen::from_environment());
        let name = format!("orbvox-{}-linux-{}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH);
        let archive = bundle(&format!("../dist/{name}.tar.gz"));
        succeeds(Command::new("tar").arg("-xf").arg(archive).current_dir(&home));
        let folder = home.join(name);
        let licences = read_to_string(folder.join("THIRD-PARTY-LICENSES.txt")).unwrap();
        for part in ["\nnice-plug v", "\nwgpu v", "Apache License", "UBUNTU FONT LICENCE"] {
            assert!(licences.contains(part), "{part}");
        }
        let manual = read_to_string(folder.join("INSTALL.md")).unwrap();
        let steps = manual.split("```").nth(1).unwrap().strip_prefix("sh").unwrap();
        succeeds(Command::new("sh").args(["-ec", steps]).current_dir(&folder));
        std::fs::remove_dir_all(folder).unwrap();

        for format in Format::ALL {
            let mut host = format.load_build(Build::Installed);
            let player = Player::start(host.activate(Setup::default()));
            player.play(&speech::speech(-20.0));
            assert!(host.open_editor(screen.window([0, 0, 1040, 680]), 1.0));
            wait_for_a_moving_body(&screen);
            host.close_editor();
            wait_until("it is gone", || screen.shot(PICTURE).lit() == 0.0);
        }
        let program = || Command::new(home.join(".local/bin/orbvox"));
        let report = prints(program().arg("doctor"));
        assert!(!report.contains("Copy orbvox"), "{report}");
        let video = home.join("demo.mp4");
        succeeds(program().args(["render", "--demo", "--to=1", "--size=64x64", "-o"]).arg(&video));
        assert_eq!(media::frames(&video, 64, 64).len(), 30);
        let _app = Running::start(program().arg("--demo"));
        wait_for_a_moving_body(&screen);
    });
}
