//! The show that a plugin's editor offers after a pass: its preview and its export.

use crate::rig::host::{Format, Setup};
use crate::rig::media::{frames, pixels};
use crate::rig::player::pass_through;
use crate::rig::screen::{EXPORT, PICTURE, PREVIEW, RECORD, Screen, VIDEO_TAB};
use crate::rig::speech::speech;
use crate::rig::{as_own_host, threads_named, wait_until};
use orbvox::takes::user_folder;

#[test]
fn either_editor_exports_the_show_and_a_preview_ends_with_its_editor() {
    as_own_host(&[], || {
        let screen = Screen::from_environment();
        let window = screen.window([0, 0, 1040, 680]);
        let mut hosts = [Format::Clap.load(), Format::Clap.load()];
        let mut processors = hosts.each_mut().map(|host| host.activate(Setup::default()));
        let mut in_editor = |index: usize, act: &mut dyn FnMut()| {
            assert!(hosts[index].open_editor(window, 1.0));
            wait_until("it draws", || screen.shot(PICTURE).lit() > 0.05);
            screen.press(&[VIDEO_TAB]);
            act();
            hosts[index].close_editor();
        };
        let wait_for_threads =
            |name, count| wait_until(name, || threads_named(name).len() == count);
        in_editor(0, &mut || {
            screen.press(&[RECORD]);
            wait_for_threads("take writer", 2);
            for (block, sound) in (0..).zip(speech(-20.0)[9600..][..4800].chunks(960)) {
                for processor in &mut processors {
                    pass_through(&mut **processor, &[sound, sound], &[], Some(960 * block));
                }
            }
            screen.press(&[RECORD]);
            wait_for_threads("take writer", 0);
        });

        let mut videos = Vec::new();
        for index in 0..2 {
            in_editor(index, &mut || {
                screen.press(&[PREVIEW]);
                // The threads that it starts for ffmpeg inherit its name.
                wait_until("it previews", || !threads_named("preview").is_empty());
                screen.press(&[EXPORT]);
                wait_until("a show is written", || shows().len() > index);
            });
            assert!(threads_named("preview").is_empty());
            videos = shows();
        }
        assert_eq!(frames(&videos[0], 1920, 1080).len(), 3);
        assert!(pixels(&videos[0]) == pixels(&videos[1]));
    });
}

fn shows() -> Vec<std::path::PathBuf> {
    let files = user_folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|file| file.file_name().unwrap().to_string_lossy().contains(" show wide"))
        .collect()
}
