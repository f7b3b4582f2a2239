//! An instance's show, fed from its tap. Whichever thread shows the picture steps it.

use super::inbox::Inbox;
use super::pacer::Pacer;
use crate::hearing::{SAMPLE_RATE, TICK_SAMPLES};
use crate::settings::Param;
use crate::show::{Frame, Show};
use crate::tap::{Hub, Purpose, Reader};
use std::sync::Arc;

/// A third of a second at 192 kHz.
const RING_FRAMES: usize = 1 << 16;
/// A display that has fallen further behind deforms only this many ticks.
const CATCH_UP_TICKS: usize = 8;
const RATE: f64 = SAMPLE_RATE as f64;

pub struct LiveShow {
    hub: Arc<Hub>,
    reader: Reader,
    show: Show,
    inbox: Inbox,
    pacer: Pacer,
    /// Samples from the end of the latest tick to the playhead.
    playhead: f64,
    last_advance: Option<f64>,
}

impl LiveShow {
    pub fn new(hub: Arc<Hub>) -> Self {
        Self {
            reader: Reader::new(hub.clone(), Purpose::Picture, RING_FRAMES),
            show: Show::solo(hub.values.settings()),
            inbox: Inbox::default(),
            pacer: Pacer::default(),
            playhead: 0.0,
            last_advance: None,
            hub,
        }
    }

    /// Runs the ticks that are due at `now`, in seconds on any steady clock.
    pub fn advance(&mut self, now: f64) {
        let Some(before) = self.last_advance.replace(now) else {
            // In this order, a change that the starting values miss is still to come.
            self.reader.listen();
            self.show = Show::solo(self.hub.values.settings());
            return;
        };
        let had = self.inbox.len();
        self.reader.drain(|item| self.inbox.receive(item));
        let arrived = self.inbox.len() - had;
        if self.reader.watch().take_overrun() {
            // The ring filled while nobody looked, so even its newest audio is old.
            self.inbox.discard(self.inbox.len());
            self.playhead = 0.0;
        }

        let step = self.pacer.step(
            (now - before).max(0.0),
            arrived as f64 / RATE,
            (self.inbox.len() as f64 - self.playhead) / RATE,
            f64::from(self.show.lead().settings()[Param::Delay]) / 1000.0,
        );
        self.inbox.add_silence((step.silence * RATE).ceil() as usize);
        self.inbox.discard((step.skip * RATE) as usize);
        if self.pacer.has_stopped() {
            self.reader.fetch_changes(|item| self.inbox.receive(item));
            self.inbox.hurry_changes();
        }

        self.playhead += step.play * RATE;
        while self.playhead >= TICK_SAMPLES as f64 - 1e-3 && self.inbox.tick(&mut self.show) {
            self.playhead -= TICK_SAMPLES as f64;
        }
        self.show.forget_all_but(CATCH_UP_TICKS);
    }

    /// Stops listening and frees the mesh, until the next `advance`.
    pub fn rest(&mut self) {
        self.reader.pause();
        (self.inbox, self.pacer) = Default::default();
        (self.playhead, self.last_advance) = (0.0, None);
        self.show = Show::solo(self.hub.values.settings());
    }

    pub fn show(&self) -> &Show {
        &self.show
    }

    pub fn frame(&mut self) -> &Frame {
        self.show.frame(self.playhead / RATE)
    }
}
