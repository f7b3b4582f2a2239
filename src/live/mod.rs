//! What one plugin instance, or the standalone, keeps whether or not a window is open.

mod command;
mod offered_file;
mod video_choices;
mod videos;

pub use command::Command;
pub use video_choices::{Aspect, VideoChoices};
pub use videos::{ListedTake, Selection, VideoCommand, VideoStatus, Videos};

use crate::playhead::{Clock, SharedShow};
use crate::remote::BrowserSource;
use crate::takes;
use crate::tap::Hub;
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// The locks are never for the audio thread.
pub struct Instance {
    pub hub: Arc<Hub>,
    pub show: Arc<SharedShow>,
    pub videos: Mutex<Videos>,
    pub page: BrowserSource,
}

impl Default for Instance {
    fn default() -> Self {
        let start = Instant::now();
        Self::with_clock(Box::new(move || start.elapsed().as_secs_f64()))
    }
}

impl Instance {
    pub fn with_clock(clock: Clock) -> Self {
        let hub = Arc::<Hub>::default();
        let show = Arc::new(SharedShow::new(hub.clone(), clock));
        Self {
            videos: Mutex::new(Videos::new(hub.clone(), takes::user_folder())),
            page: BrowserSource::new(show.clone()),
            show,
            hub,
        }
    }
}
