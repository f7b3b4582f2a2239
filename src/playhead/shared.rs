//! One live show for all who look at it: the editor, the stage and browser sources.

use super::{Lineup, LiveShow};
use crate::hearing::{BINS, Reading};
use crate::lock;
use crate::show::Frame;
use crate::tap::Hub;
use std::sync::{Arc, Mutex};

/// Seconds on any steady clock.
pub type Clock = Box<dyn Fn() -> f64 + Send + Sync>;

/// Its lock never leaves this file, so nothing can hold it while waiting for a GPU.
pub struct SharedShow {
    watched: Mutex<Watched>,
    clock: Clock,
    find_peers: Box<dyn Fn() -> Vec<Arc<Hub>> + Send + Sync>,
}

struct Watched {
    live: LiveShow,
    viewers: usize,
}

/// The show as it is now.
pub struct Moment {
    pub frame: Frame,
    /// What the lead speaker heard.
    pub reading: Reading,
    pub bins: [u8; BINS],
}

impl SharedShow {
    pub fn new(hub: Arc<Hub>, clock: Clock) -> Self {
        let watched = Mutex::new(Watched { live: LiveShow::new(hub), viewers: 0 });
        Self { watched, clock, find_peers: Box::new(Vec::new) }
    }

    /// `find` gives the instances whose voices this one takes turns with. It is asked for each frame,
    /// so never while the show rests.
    pub fn with_peers(self, find: impl Fn() -> Vec<Arc<Hub>> + Send + Sync + 'static) -> Self {
        Self { find_peers: Box::new(find), ..self }
    }

    pub fn set_lineup(&self, lineup: Lineup) {
        lock(&self.watched).live.set_lineup(lineup);
    }

    pub fn lineup(&self) -> Lineup {
        lock(&self.watched).live.lineup().clone()
    }

    pub fn viewer(self: &Arc<Self>) -> Viewer {
        lock(&self.watched).viewers += 1;
        Viewer(self.clone())
    }
}

/// The show runs while a viewer steps it, and rests once the last has gone.
pub struct Viewer(Arc<SharedShow>);

impl Viewer {
    /// Never for the audio thread.
    pub fn advance(&self) -> Moment {
        let peers = (self.0.find_peers)();
        let live = &mut lock(&self.0.watched).live;
        live.set_peers(peers);
        live.advance((self.0.clock)());
        let (reading, bins) = (live.show().lead().reading(), *live.show().lead().bins());
        Moment { frame: live.frame().clone(), reading, bins }
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let mut watched = lock(&self.0.watched);
        watched.viewers -= 1;
        if watched.viewers == 0 {
            watched.live.set_peers([]);
            watched.live.rest();
        }
    }
}
