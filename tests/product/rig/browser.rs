//! Real Chromium, and plain HTTP, against a page server on loopback.

use super::with_home;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A plugin's state, with only the browser source set.
pub fn serving_state(is_on: bool, port: u16) -> String {
    format!(r#"{{"params":{{}},"fields":{{"serve":"{}","port":"{port}"}}}}"#, u8::from(is_on))
}

/// `process` is an id, or `self`.
pub fn threads_named(process: impl std::fmt::Display, name: &str) -> usize {
    let tasks = std::fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let names = tasks.filter_map(|task| std::fs::read_to_string(task.path().join("comm")).ok());
    names.filter(|found| found.trim_end() == name).count()
}

pub fn chromium(home: &Path) -> Command {
    // Ubuntu has another name for it.
    let mut command = Command::new(if Path::new("/usr/bin/chromium").exists() {
        "chromium"
    } else {
        "chromium-browser"
    });
    command.args([
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--test-type",
    ]);
    command.args(["--disable-background-networking", "--disable-component-update"]);
    command.arg(format!("--user-data-dir={}", home.join("chromium").display()));
    // SAFETY: it has no preconditions.
    if unsafe { libc::geteuid() } == 0 {
        command.arg("--no-sandbox");
    }
    with_home(&mut command, home).stderr(Stdio::null());
    command
}

/// One connection, kept alive.
pub struct Client {
    stream: BufReader<TcpStream>,
    port: u16,
}

impl Client {
    pub fn connect(port: u16) -> Self {
        super::wait_until("the server listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { stream: BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap()), port }
    }

    /// `PORT` in the request stands for the port, and a newline for CRLF.
    pub fn send(&mut self, request: &str) {
        let request =
            format!("{request}\n\n").replace("PORT", &self.port.to_string()).replace('\n', "\r\n");
        self.stream.get_mut().write_all(request.as_bytes()).unwrap();
    }

    /// The status and the body.
    pub fn ask(&mut self, request: &str) -> (u16, Vec<u8>) {
        self.send(request);
        let head: Vec<_> = self
            .stream
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let length =
            head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap()];
        self.stream.read_exact(&mut body).unwrap();
        (head[0][9..12].parse().unwrap(), body)
    }

    pub fn frame(&mut self, side: u32) -> Vec<super::media::Pixel> {
        let (status, body) =
            self.ask(&format!("GET /frame/{side}x{side} HTTP/1.1\nHost: 127.0.0.1:PORT"));
        assert_eq!(status, 200);
        body.as_chunks().0.to_vec()
    }
}
