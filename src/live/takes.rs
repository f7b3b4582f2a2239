//! An instance's takes: recording them, knowing its own, and finding the rest of a pass.

use super::link::Link;
use crate::takes::{Status, Take};
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

const REMEMBERED_TAKES: usize = 200;
/// While anyone records, in this process or another.
const LISTED_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone, PartialEq)]
pub struct ListedTake {
    pub take: Take,
    pub is_own: bool,
}

pub struct Takes {
    pub folder: PathBuf,
    link: Arc<Link>,
    /// Own takes from before the project was opened.
    restored: Vec<String>,
    listed: Arc<[ListedTake]>,
    last_look: Option<Look>,
}

struct Look {
    signs: Signs,
    time: Instant,
    /// Nothing had changed since the look before, and no take was being written.
    was_calm: bool,
}

/// What can be seen of a change without reading the takes.
#[derive(PartialEq)]
struct Signs {
    folder_changed: Option<SystemTime>,
    recorded: usize,
    is_rolling: bool,
    armed: usize,
}

impl Takes {
    pub(super) fn new(link: Arc<Link>, folder: PathBuf) -> Self {
        Self { folder, link, restored: Vec::new(), listed: Arc::default(), last_look: None }
    }

    /// Arms every instance of the project.
    pub fn record(&mut self) {
        self.link.arm_project(&self.folder);
    }

    /// Stops every instance of the project.
    pub fn stop_recording(&mut self) {
        self.link.disarm_project();
    }

    pub fn recording(&self) -> Status {
        self.link.status()
    }

    /// Leaves the project's other instances, and waits until the take is written.
    pub fn finish(&mut self) {
        self.link.leave();
    }

    /// The ids of the takes that this instance recorded, oldest first.
    pub fn own_ids(&self) -> Vec<String> {
        let (recorded, mut own) = (self.link.own_status().takes, self.restored.clone());
        own.retain(|id| !recorded.contains(id));
        own.extend(recorded);
        own.drain(..own.len().saturating_sub(REMEMBERED_TAKES));
        own
    }

    pub fn restore(&mut self, own_ids: Vec<String>) {
        self.restored = own_ids;
        self.list_again();
    }

    /// The next listing reads the disk.
    pub fn list_again(&mut self) {
        self.last_look = None;
    }

    /// The instance's own takes come first, and the newest first among each. It is the same `Arc`
    /// until something changes. It may read the disk, so ask only while the answer is on screen.
    pub fn list(&mut self) -> Arc<[ListedTake]> {
        let recording = self.recording();
        let signs = Signs {
            folder_changed: self.folder.metadata().and_then(|folder| folder.modified()).ok(),
            recorded: recording.takes.len(),
            is_rolling: recording.is_rolling,
            armed: recording.armed_peers + usize::from(recording.is_armed),
        };
        let unchanged = self.last_look.as_ref().filter(|look| look.signs == signs);
        if !unchanged.is_some_and(|look| look.was_calm || look.time.elapsed() < LISTED_EVERY) {
            let takes = self.read();
            let was_calm =
                unchanged.is_some() && !takes.iter().any(|listed| listed.take.is_being_written);
            self.last_look = Some(Look { signs, time: Instant::now(), was_calm });
            if *self.listed != takes {
                self.listed = takes.into();
            }
        }
        self.listed.clone()
    }

    fn read(&self) -> Vec<ListedTake> {
        let own = self.own_ids();
        let listed = |take: Take| ListedTake { is_own: own.contains(&take.id), take };
        let mut takes = Vec::from_iter(Take::list(&self.folder).into_iter().map(listed));
        takes.sort_by_cached_key(|listed| {
            std::cmp::Reverse(own.iter().position(|id| *id == listed.take.id))
        });
        takes
    }

    /// See [`Take::pass_among`]. There may be more than a show holds.
    pub fn pass_of(&mut self, take: &Take) -> Vec<Take> {
        take.pass_among(self.list().iter().map(|listed| &listed.take))
    }

    pub fn rename(&mut self, take: &Take, name: &str) -> Result<Take> {
        self.list_again();
        take.rename(name)
    }

    pub fn delete(&mut self, take: Take) -> Result<()> {
        self.list_again();
        take.delete()
    }
}

impl Drop for Takes {
    fn drop(&mut self) {
        self.finish();
    }
}
