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

impl Dressing {
    pub fn name(&self, speaker: usize) -> Option<&str> {
        visible(self.names.get(speaker)?)
    }

    pub fn title(&self) -> Option<&str> {
        visible(self.title.as_ref()?)
    }

    /// Whether one body is all that there is to lay out.
    pub fn leaves_frame_to_one(&self, speakers: usize) -> bool {
        let has_text = self.name(0).or(self.title()).is_some() || self.has_captions;
        speakers == 1 && !has_text && self.art.is_none()
    }
}

fn visible(text: &str) -> Option<&str> {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
    (!text.is_empty()).then_some(text)
}
