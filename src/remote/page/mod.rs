//! Serves the picture to a browser on this machine, and nothing else to anyone.
//!
//! A frame is drawn when it is asked for. So with no viewer nothing runs, and nothing is queued.

mod camera;
mod route;
mod source;

pub use source::{BrowserSource, PageChoice};

use crate::threads::finish_within;
use anyhow::Result;
use camera::Camera;
use route::{Route, route};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const DEFAULT_PORT: u16 = 7878;
const MAX_CONNECTIONS: usize = 16;
const MAX_REQUEST_BYTES: u64 = 16 * 1024;
const IDLE_TIMEOUT: Duration = Duration::from_secs(3);
const WAIT_FOR_THE_END: Duration = Duration::from_secs(1);

/// With these a browser keeps every reply from other sites, and runs no script but ours.
const ISOLATION: &str = "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Content-Security-Policy: default-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/// Dropping it ends every connection and frees the port, whatever the graphics device is doing.
struct PageServer {
    address: SocketAddr,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl PageServer {
    pub fn start(listener: TcpListener, camera: Arc<Camera>) -> Result<Self> {
        let (address, stop) = (listener.local_addr()?, Arc::<AtomicBool>::default());
        let is_stopped = stop.clone();
        let thread = thread::Builder::new().name("page server".into());
        let thread = thread.spawn(move || accept(&listener, &camera, &is_stopped))?;
        Ok(Self { address, stop, thread: Some(thread) })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}

impl Drop for PageServer {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::SeqCst);
        // Only a connection wakes a thread that waits for one.
        _ = TcpStream::connect_timeout(&self.address, WAIT_FOR_THE_END);
        self.thread.take().and_then(|thread| finish_within(thread, WAIT_FOR_THE_END));
    }
}

fn accept(listener: &TcpListener, camera: &Arc<Camera>, stop: &Arc<AtomicBool>) {
    let mut connections: Vec<(TcpStream, JoinHandle<()>)> = Vec::new();
    for stream in listener.incoming().take_while(|_| !stop.load(Ordering::SeqCst)) {
        connections.retain(|(_, thread)| !thread.is_finished());
        let Ok((handle, stream)) = stream.and_then(|stream| Ok((stream.try_clone()?, stream)))
        else {
            // Out of descriptors, most likely. Do not spin.
            thread::sleep(Duration::from_millis(100));
            continue;
        };
        if connections.len() < MAX_CONNECTIONS {
            let (camera, stop) = (camera.clone(), stop.clone());
            let thread = thread::Builder::new().name("page viewer".into()).spawn(move || {
                _ = converse(&stream, &camera, &stop);
                _ = stream.shutdown(Shutdown::Both);
            });
            connections.extend(thread.map(|thread| (handle, thread)));
        }
    }
    for (stream, thread) in connections {
        _ = stream.shutdown(Shutdown::Both);
        _ = thread.join();
    }
}

fn converse(stream: &TcpStream, camera: &Arc<Camera>, stop: &AtomicBool) -> Result<()> {
    stream.set_read_timeout(Some(IDLE_TIMEOUT))?;
    stream.set_write_timeout(Some(IDLE_TIMEOUT))?;
    stream.set_nodelay(true)?;
    let (mut reader, port) = (BufReader::new(stream), stream.local_addr()?.port());
    // Holding it tells the camera that its size is still in use.
    let mut latest = None;
    loop {
        let (mut head, mut limited) = (Vec::new(), reader.by_ref().take(MAX_REQUEST_BYTES));
        while !head.ends_with(b"\r\n\r\n") {
            anyhow::ensure!(limited.read_until(b'\n', &mut head)? > 0, "no whole request");
        }
        match route(&head, port) {
            Ok(Route::Text(kind, text)) => reply(stream, "200 OK", kind, text.as_bytes())?,
            Ok(Route::Frame(size)) => match camera.shoot(size, stop) {
                Ok(picture) => {
                    let pixels = &latest.insert(picture).pixels;
                    reply(stream, "200 OK", "application/octet-stream", pixels.as_flattened())?
                }
                Err(error) => {
                    return reply(
                        stream,
                        "500 Cannot Draw",
                        "text/plain",
                        format!("{error:#}").as_bytes(),
                    );
                }
            },
            Err(status) => return reply(stream, status, "text/plain", status.as_bytes()),
        }
    }
}

fn reply(mut stream: &TcpStream, status: &str, kind: &str, body: &[u8]) -> Result<()> {
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n{ISOLATION}\r\n\r\n"
    );
    stream.write_all(head.as_bytes())?;
    Ok(stream.write_all(body)?)
}
