//! A virtual microphone: a private PulseAudio server whose only source is a null sink's monitor.

use super::{Running, prints, wait_until, with_home};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Microphone {
    home: PathBuf,
    pub server: Running,
}

/// Points ALSA and PulseAudio clients at the private server, whether or not it is running.
pub fn client<'a>(command: &'a mut Command, home: &Path) -> &'a mut Command {
    let alsa = "pcm.!default { type pulse }\npcm.pulse { type pulse hint.description Pulse }\n";
    std::fs::write(home.join("alsa.conf"), alsa).unwrap();
    std::fs::write(home.join("client.conf"), "autospawn = no\n").unwrap();
    with_home(command, home)
        .env("ALSA_CONFIG_PATH", home.join("alsa.conf"))
        .env("PULSE_CLIENTCONFIG", home.join("client.conf"))
        .env("PULSE_SERVER", format!("unix:{}", home.join("socket").display()))
}

impl Microphone {
    /// `format` holds the null sink's options, such as `channels=1 rate=16000`.
    pub fn plug_in(home: &Path, format: &str) -> Self {
        let socket = home.join("socket");
        _ = std::fs::remove_file(&socket);
        let mut command = Command::new("pulseaudio");
        command.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]);
        command.arg(format!("--load=module-null-sink sink_name=mic norewinds=1 {format}"));
        command.arg(format!(
            "--load=module-native-protocol-unix auth-anonymous=1 socket={}",
            socket.display()
        ));
        let server = Running::start(with_home(&mut command, home).stderr(Stdio::null()));
        wait_until("the sound server listens", || socket.exists());
        Self { home: home.to_owned(), server }
    }

    pub fn speak(&self, file: &Path) -> Running {
        let mut command = Command::new("paplay");
        Running::start(
            client(&mut command, &self.home).args(["--device=mic", "--latency-msec=100"]).arg(file),
        )
    }

    /// `kind` is `source-outputs` for recording streams, or `sink-inputs` for playing ones.
    pub fn streams(&self, kind: &str) -> usize {
        prints(client(&mut Command::new("pactl"), &self.home).args(["list", "short", kind]))
            .lines()
            .count()
    }
}
