//! Stops a piece of work from any thread, also while it is blocked on ffmpeg.

use super::process_tree::ProcessTree;
use crate::lock;
use anyhow::{Result, ensure};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};

/// Its clones share one state.
#[derive(Clone, Default)]
pub struct Cancel {
    is_cancelled: Arc<AtomicBool>,
    processes: Arc<Mutex<Vec<Weak<ProcessTree>>>>,
}

impl Cancel {
    /// Ends every ffmpeg that was started under it, so that a blocked read or write returns.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, SeqCst);
        lock(&self.processes).iter().filter_map(Weak::upgrade).for_each(|tree| tree.end());
    }

    pub fn check(&self) -> Result<()> {
        ensure!(!self.is_cancelled.load(SeqCst), "cancelled; nothing was written");
        Ok(())
    }

    pub(super) fn cover(&self, tree: &Arc<ProcessTree>) {
        let mut processes = lock(&self.processes);
        processes.retain(|known| known.strong_count() > 0);
        processes.push(Arc::downgrade(tree));
        if self.check().is_err() {
            tree.end();
        }
    }
}
