//! Turns captions into timed phrases, and tells who has the floor in a mixed recording.

use super::mix::Mix;
use crate::media::Cancel;
use crate::show::Phrase;
use crate::store::captions::Captions;
use anyhow::Result;
use std::ops::Range;

/// The phrases that show within `seconds`, in order. `caption_names` holds, for each speaker of the
/// show, the name by which the captions would know them.
pub fn phrases(
    _captions: &Captions,
    _caption_names: &[String],
    _sound: &Mix,
    _seconds: Range<f64>,
    _cancel: &Cancel,
) -> Result<Vec<Phrase>> {
    Ok(Vec::new())
}

/// Who is speaking when, by the captions.
pub struct Floor;

impl Floor {
    pub fn new(_captions: &Captions) -> Self {
        Self
    }

    /// An index into the captions' speakers. Times must not go back.
    pub fn holder_at(&mut self, _seconds: f64) -> usize {
        0
    }
}
