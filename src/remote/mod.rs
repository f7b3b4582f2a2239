//! The ways in and out for other programs: MIDI, OSC, and the page for an OBS browser source.

pub mod midi;
pub mod osc;
mod page;

pub use page::{BrowserSource, PageChoice};

use anyhow::anyhow;
use std::io::ErrorKind;
use std::net::SocketAddr;

fn bind_error(address: SocketAddr, error: &std::io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("port {} is in use by another program: choose another", address.port())
        }
        _ => anyhow!("cannot listen on {address}: {error}"),
    }
}
