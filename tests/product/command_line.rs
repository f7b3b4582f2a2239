//! The commands that need no display, as a user runs them.

use crate::rig::media::pixels;
use crate::rig::{fixture, orbvox, prints, refuses, speech, succeeds, with_home};
use serde_json::Value;
use std::path::Path;

#[test]
fn analyse_prints_a_line_a_tick_for_any_file_name() {
    let folder = tempfile::tempdir().unwrap();
    let name = "-a 'b': $(c) é%d.wav";
    speech::write(&speech::speech(-20.0)[..48_799], &folder.path().join(name), &[]);
    let text = prints(orbvox().current_dir(&folder).args(["analyse", "--", name]));
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.len(), 60);
    for (tick, line) in lines.iter().enumerate() {
        assert_eq!((&line["tick"], line["bands"].as_array().unwrap().len()), (&tick.into(), 4));
        assert_eq!(line["active"], line["level"].as_f64().unwrap() > 0.75 * 0.075);
        assert_eq!(line["active"], line["push"].as_f64().unwrap() > 0.0);
        assert!(line.get("bins").is_none());
    }
    assert!(lines.iter().any(|line| line["active"] == true));
}

#[test]
fn a_still_needs_no_display_repeats_exactly_and_shows_the_voice() {
    let folder = tempfile::tempdir().unwrap();
    let still = |name: &str, setting: &str| {
        let (mut command, file) = (orbvox(), folder.path().join(name));
        command
            .env_remove("DISPLAY")
            .args(["render", "--demo", "--at", "0.75", "--size", "270x181"]);
        succeeds(command.args(["--set", setting, "-o"]).arg(&file));
        pixels(&file)
    };
    let speaking = still("a.png", "skin=radial");
    assert_eq!(speaking.len(), 270 * 181);
    assert!(speaking == still("b.png", "SKIN=Radial"));
    for (name, setting) in
        [("c.png", "sensitivity=0.5"), ("d.png", "seed=7"), ("e.png", "color1=#00ff00")]
    {
        assert!(speaking != still(name, setting), "{setting} changed nothing");
    }
}

#[test]
fn lists_print_the_id_first() {
    let ids = |what| -> Vec<String> {
        let text = prints(orbvox().args(["list", what]));
        text.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
    };
    assert_eq!((ids("params").len(), &*ids("params")[0]), (54, "sensitivity"));
    assert_eq!((ids("skins").len(), &*ids("skins")[1]), (22, "banded"));
    assert_eq!(ids("bodies"), ["sphere", "black_hole", "face", "iris", "reactor"]);
    assert!(ids("presets").len() >= 16 && ids("presets")[0] == "aurora");
    let params: Value =
        serde_json::from_str(&prints(orbvox().args(["list", "params", "--json"]))).unwrap();
    assert_eq!(
        [&params[5]["id"], &params[5]["default"], &params[5]["range"]],
        ["gain", "0.0 dB", "-24 to 24 dB"]
    );
}

#[test]
fn bad_input_is_refused_with_its_cause_and_nothing_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.png"), "precious").unwrap();
    std::fs::write(folder.path().join("text.wav"), "not sound").unwrap();
    for (arguments, cause) in [
        ("analyse --demo --set skn=banded", "`skn` is no parameter: use sensitivity, skin,"),
        ("analyse --demo --set skin=velvet", "use radial, banded, striped,"),
        ("analyse --demo --set sensitivity=3", "use 0.01 to 0.5"),
        ("analyse --demo --set glow=nan", "use 0 to 2"),
        ("analyse --demo --set seed=1.5", "a whole number"),
        ("analyse --demo --set color1=red", "use #rrggbb"),
        ("analyse --demo --set glow", "ID=VALUE"),
        ("analyse --demo --preset velvet", "`velvet` is no preset: use aurora, ember,"),
        ("analyse --demo --preset text.wav", "cannot load text.wav: line 1: "),
        ("analyse missing.wav", "cannot read missing.wav: No such file"),
        ("analyse text.wav", "cannot read text.wav: ffmpeg says"),
        ("render --demo --at 99 -o new.png", "past the end"),
        ("render --demo --at -1 -o new.png", "from 0 up"),
        ("render --demo --at 1 -o new.png --size 99999x10", "from 16 to 4096"),
        ("render --demo -o new.avi", "with .mp4, .mov, .webm, .gif or .png"),
        ("render --demo -o new.mp4 --size 1081x721", "even sides: use 1082x722"),
        ("render --demo -o new.gif --fps 60", "at most 50"),
        ("render --demo -o new.mp4 --fps 0", "use 1 to 240"),
        ("render --demo -o new.mp4 --from 2 --to 1", "after --from"),
        ("render --demo -o new.mp4 --from 99", "past the end"),
        ("render --demo -o new.mp4 --timeline text.wav", "text.wav: line 1: `not` is no time"),
        ("render text.wav -o new.mp4", "cannot read text.wav"),
        ("render . -o new.mp4", "is no take"),
        ("render --demo --at 1 -o old.png", "--force"),
        ("render --demo --at 1 -o nowhere/new.png --size 16x16", "does not exist"),
    ] {
        let message = refuses(orbvox().current_dir(&folder).args(arguments.split(' ')));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    assert_eq!(std::fs::read(folder.path().join("old.png")).unwrap(), b"precious");
}

#[test]
fn a_missing_ffmpeg_or_display_comes_with_advice() {
    let mut command = orbvox();
    let message =
        refuses(command.env("ORBVOX_FFMPEG_DIR", "/nonexistent").args(["analyse", "README.md"]));
    assert!(message.contains("apt install ffmpeg"), "{message}");
    let message = refuses(orbvox().env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    assert!(message.contains("no display") && message.contains("render --demo"), "{message}");
}

#[test]
fn a_short_path_still_finds_ffmpeg_and_never_the_one_in_the_current_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/bin/false", folder.path().join("ffmpeg")).unwrap();
    let mut command = orbvox();
    command.current_dir(&folder).env("PATH", ".:/nonexistent:").arg("analyse");
    assert!(prints(command.arg(fixture("chromium/voice.flac"))).lines().count() > 60);
}

#[test]
fn the_doctor_says_how_to_mend_what_is_missing() {
    let home = tempfile::tempdir().unwrap();
    let report = |environment: &[(&str, &Path)]| {
        prints(
            with_home(&mut orbvox(), home.path()).envs(environment.iter().copied()).arg("doctor"),
        )
    };
    let has = |report: &str, words: &[&str]| {
        let is_there = report.lines().any(|line| words.iter().all(|word| line.contains(word)));
        assert!(is_there, "{words:?} are not in\n{report}");
    };
    std::fs::create_dir_all(home.path().join(".vst3/orbvox.vst3")).unwrap();
    let usual = report(&[]);
    has(&usual, &["ok", "GPU", "through"]);
    has(&usual, &["ok", "ffmpeg", "version"]);
    has(&usual, &["Audio inputs"]);
    has(&usual, &["ok", ".vst3/orbvox.vst3"]);
    has(&usual, &["missing", "Copy orbvox.clap into", "/.clap"]);

    std::os::unix::fs::symlink("/bin/true", home.path().join("ffmpeg")).unwrap();
    let hidden = ["VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES", "ORBVOX_FFMPEG_DIR"];
    let bare = report(&hidden.map(|name| (name, home.path())));
    has(&bare, &["missing", "GPU", "mesa-vulkan-drivers"]);
    has(&bare, &["missing", "cannot write mp4, mov, webm", "apt install ffmpeg"]);
}

#[test]
fn bash_completes_commands_and_options_and_help_has_examples() {
    let script = r#"source <("$0" completions bash); COMP_WORDS=(orbvox "$@"); COMP_CWORD=$#
        _orbvox orbvox "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    for (typed, offered) in
        [("doc", "doctor"), ("render --tim", "--timeline"), ("list sk", "skins")]
    {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", script]).arg(orbvox().get_program()).args(typed.split(' '));
        assert_eq!(prints(&mut bash).trim(), offered);
    }
    assert_eq!(
        prints(orbvox().arg("--version")),
        concat!("orbvox ", env!("CARGO_PKG_VERSION"), "\n")
    );
    assert!(prints(orbvox().args(["render", "--help"])).contains("Examples:\n  orbvox render"));
}
