//! Feeds the demo voice to the tap, in real time and silently.

use crate::analysis::{SAMPLE_RATE, demo_voice};
use crate::tap::{Block, Tap};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const BLOCK: usize = 480;

/// Loops until it is dropped.
pub struct Demo {
    _stop: Sender<()>,
}

impl Demo {
    pub fn start(mut tap: Tap) -> Self {
        let (stop, stopped) = mpsc::channel();
        std::thread::spawn(move || {
            let (voice, sample_rate) = (demo_voice(), SAMPLE_RATE as f32);
            let mut due = Instant::now();
            for block in voice.chunks(BLOCK).cycle() {
                tap.write(Block { left: block, right: block, sample_rate, position: None });
                due += Duration::from_secs_f32(block.len() as f32 / sample_rate);
                let wait = due.saturating_duration_since(Instant::now());
                if stopped.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
        });
        Self { _stop: stop }
    }
}
