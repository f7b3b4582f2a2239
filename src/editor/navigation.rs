//! Which controls are on show.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    Voice,
    Shape,
    Motion,
    Look,
    Framing,
    Video,
    Live,
    Presets,
    Skins,
}

impl Tab {
    /// Those in the strip of tabs, with their labels.
    pub const STRIP: [(Self, &str); 7] = [
        (Self::Voice, "Voice"),
        (Self::Shape, "Shape"),
        (Self::Motion, "Motion"),
        (Self::Look, "Look"),
        (Self::Framing, "Stage"),
        (Self::Video, "Video"),
        (Self::Live, "Live"),
    ];
}

pub struct Navigation {
    pub tab: Option<Tab>,
    pub controls_hidden: bool,
}

impl Navigation {
    pub fn shows(&self, tab: Tab) -> bool {
        self.tab == Some(tab) && !self.controls_hidden
    }
}
