//! An instance that was armed from another's editor. It may turn out to be in another project.

use super::beacon::{LEEWAY_MS, Relation};
use super::open_take::OpenTake;
use super::seat::Seat;
use std::sync::Arc;
use std::time::Duration;

/// Telling two projects apart takes less than this, if the host runs both.
const TOLD_APART_WITHIN: Duration = Duration::from_millis(2 * LEEWAY_MS as u64);

pub struct Follower {
    own: Arc<Seat>,
    /// The instance in whose editor Record was pressed.
    lead: Arc<Seat>,
    lead_had_played_frames: u64,
    has_played_in_step: bool,
    is_stranger: bool,
}

impl Follower {
    pub fn new(own: Arc<Seat>, lead: Arc<Seat>) -> Self {
        let lead_had_played_frames = lead.beacon.played_frames();
        Self { own, lead, lead_had_played_frames, has_played_in_step: false, is_stranger: false }
    }

    /// Once the two have played in step, nothing that a host reports may end the recording.
    pub fn proves_a_stranger(&mut self, is_rolling: bool) -> bool {
        if !self.has_played_in_step {
            let relation = self.own.beacon.relation_to(&self.lead.beacon);
            self.has_played_in_step = is_rolling && relation == Relation::InStep;
            self.is_stranger = relation == Relation::Apart;
        }
        self.is_stranger
    }

    /// Whether the last take is only what another project happened to play or monitor. One that has
    /// run for long may have been watched and wanted, so it stays.
    pub fn is_stray(&self, take: &OpenTake) -> bool {
        match take.start {
            None => {
                self.is_stranger || self.lead.beacon.played_frames() > self.lead_had_played_frames
            }
            Some(_) => self.is_stranger && take.began.elapsed() < TOLD_APART_WITHIN,
        }
    }
}
