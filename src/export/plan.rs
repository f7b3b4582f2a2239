//! What a render is asked to make.

use super::FrameRate;
use glam::UVec2;
use std::ops::Range;
use std::path::PathBuf;

pub struct Plan {
    pub output: PathBuf,
    pub size: UVec2,
    pub rate: FrameRate,
    pub from: f64,
    pub to: Option<f64>,
    pub force: bool,
}

impl Plan {
    /// A range keeps to the frames of a whole render, so that it matches one.
    pub(super) fn frames(&self) -> Range<u64> {
        self.rate.frame_from(self.from)..self.to.map_or(u64::MAX, |to| self.rate.frame_from(to))
    }
}
