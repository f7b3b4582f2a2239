//! A file that the user gave for export, with the track and channel that they picked in it.

use crate::export::Source;
use crate::media::{Cancel, Pick, Track};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub struct OfferedFile {
    pub path: PathBuf,
    pub pick: Pick,
    tracks: Arc<OnceLock<Vec<Track>>>,
    cancel: Cancel,
}

impl OfferedFile {
    /// The tracks are listed in the background, since that waits for ffmpeg.
    pub fn new(path: PathBuf) -> Self {
        let file =
            Self { path, pick: Pick::default(), tracks: Arc::default(), cancel: Cancel::default() };
        let (path, tracks, cancel) = (file.path.clone(), file.tracks.clone(), file.cancel.clone());
        _ = std::thread::Builder::new().name("track list".into()).spawn(move || {
            // A file that cannot be read says why when it is played or exported.
            let found =
                Source::open_until(&path, &cancel).and_then(|source| source.tracks(&cancel));
            tracks.set(found.unwrap_or_default())
        });
        file
    }

    /// Empty until they are known.
    pub fn tracks(&self) -> &[Track] {
        self.tracks.get().map_or(&[], Vec::as_slice)
    }
}

impl Drop for OfferedFile {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
