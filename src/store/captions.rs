//! Captions, from SRT, WebVTT and Whisper's JSON.

use anyhow::{Result, bail};
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct Captions {
    /// The people whom it names, in the order in which they first speak.
    pub speakers: Vec<String>,
}

impl Captions {
    pub fn load(file: &Path) -> Result<Self> {
        bail!("cannot read {}", file.display())
    }
}
