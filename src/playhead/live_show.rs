//! An instance's show, fed from its tap. Whichever thread shows the picture steps it.

use super::inbox::Inbox;
use super::lineup::Lineup;
use super::pacer::Pacer;
use super::peers::Peers;
use crate::hearing::{Hop, SAMPLE_RATE, TICK_SAMPLES};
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
    lineup: Lineup,
    inbox: Inbox,
    peers: Peers,
    hops: Vec<Hop>,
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
            lineup: Lineup::default(),
            inbox: Inbox::default(),
            peers: Peers::default(),
            hops: Vec::new(),
            pacer: Pacer::default(),
            playhead: 0.0,
            last_advance: None,
            hub,
        }
    }

    /// The lead takes turns with these instances' voices, which get no body here.
    pub fn set_peers(&mut self, peers: impl IntoIterator<Item = Arc<Hub>>) {
        let others = peers.into_iter().filter(|hub| !Arc::ptr_eq(hub, &self.hub));
        self.peers.set(others.map(|hub| hub.voice.clone()).collect());
    }

    /// With another number of guests the voices change places, so the show starts afresh.
    pub fn set_lineup(&mut self, lineup: Lineup) {
        let before = std::mem::replace(&mut self.lineup, lineup);
        if before.guests.len() == self.lineup.guests.len() {
            self.lineup.update(&mut self.show);
        } else {
            self.rest();
        }
    }

    /// Runs the ticks that are due at `now`, in seconds on any steady clock.
    pub fn advance(&mut self, now: f64) {
        let Some(before) = self.last_advance.replace(now) else {
            // In this order, a change that the starting values miss is still to come.
            self.reader.listen();
            self.peers.fetch(0, false);
            self.show = self.lineup.new_show(self.hub.values.settings());
            return;
        };
        let had = self.inbox.len();
        self.reader.drain(|item| self.inbox.receive(item));
        let arrived = self.inbox.len() - had;
        let has_overrun = self.reader.watch().take_overrun();
        if has_overrun {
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

        self.peers.fetch(self.inbox.len(), has_overrun || step.skip > 0.0);

        self.playhead += step.play * RATE;
        while self.playhead >= TICK_SAMPLES as f64 - 1e-3 && self.inbox.len() >= TICK_SAMPLES {
            self.tick();
            self.playhead -= TICK_SAMPLES as f64;
        }
        self.show.forget_all_but(CATCH_UP_TICKS);
    }

    fn tick(&mut self) {
        self.hops.clear();
        // Peers follow all of the tap's voices, so that a sidechain's first sound does not move them.
        self.hops.extend(self.inbox.next_hops(self.peers.are_heard()));
        self.hops.extend(self.peers.next_hops(self.inbox.len()));
        self.inbox.pass_tick().for_each(|action| self.lineup.apply(&mut self.show, action));
        self.show.tick(&self.hops);
    }

    /// Stops listening and frees the mesh, until the next `advance`.
    pub fn rest(&mut self) {
        self.reader.pause();
        self.peers.rest();
        (self.inbox, self.pacer) = Default::default();
        (self.playhead, self.last_advance) = (0.0, None);
        self.show = self.lineup.new_show(self.hub.values.settings());
    }

    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    pub fn show(&self) -> &Show {
        &self.show
    }

    pub fn frame(&mut self) -> &Frame {
        self.show.frame(self.playhead / RATE)
    }
}
