//! What one plugin instance, or the standalone, keeps whether or not a window is open.

mod command;
mod lineup;
mod link;
mod offered_file;
mod previewer;
mod selection;
mod show_choices;
mod takes;
mod video_choices;
mod videos;

pub use command::Command;
pub use lineup::{Candidate, Lineup, stem};
pub use link::Link;
pub use previewer::{PreviewCommand, PreviewStatus, Previewer};
pub use selection::Selection;
pub use show_choices::{Attachment, ShowChoices};
pub use takes::{ListedTake, Takes};
pub use video_choices::{Aspect, VideoChoices};
pub use videos::{VideoCommand, VideoStatus, Videos};

use crate::playhead::{Clock, SharedShow};
use crate::remote::BrowserSource;
use crate::takes::user_folder;
use crate::tap::Hub;
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// The locks are never for the audio thread. Whoever needs both locks `videos` before `takes`.
pub struct Instance {
    pub hub: Arc<Hub>,
    pub show: Arc<SharedShow>,
    pub link: Arc<Link>,
    pub videos: Mutex<Videos>,
    pub takes: Mutex<Takes>,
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
        let link = Arc::new(Link::new(hub.clone()));
        let asked = link.clone();
        let show =
            Arc::new(SharedShow::new(hub.clone(), clock).with_peers(move || asked.peer_hubs()));
        Self {
            videos: Mutex::default(),
            takes: Mutex::new(Takes::new(link.clone(), user_folder())),
            link,
            page: BrowserSource::new(show.clone()),
            show,
            hub,
        }
    }
}
