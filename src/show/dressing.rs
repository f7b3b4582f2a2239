//! All that a show has besides its bodies, and that stays the same from start to end.

use crate::settings::Theme;
use crate::store::art::Image;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Dressing {
    /// One for each speaker, in order. A name may be empty or missing.
    pub names: Vec<String>,
    pub title: Option<String>,
    pub art: Option<Arc<Image>>,
    pub background_image: Option<Arc<Image>>,
    /// The bytes of the user's font file.
    pub font: Option<Arc<[u8]>>,
    pub theme: Option<Theme>,
    /// The layout keeps room for them, also while none shows.
    pub has_captions: bool,
}
