//! What an instance remembers about its videos, with the project.

use crate::export::Format;
use glam::UVec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    #[default]
    Wide,
    Square,
    Tall,
}

impl Aspect {
    pub const ALL: [Self; 3] = [Self::Wide, Self::Square, Self::Tall];

    pub fn name(self) -> &'static str {
        ["wide", "square", "tall"][self as usize]
    }

    pub fn size(self) -> UVec2 {
        UVec2::from([[1920, 1080], [1080, 1080], [1080, 1920]][self as usize])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VideoChoices {
    /// The id of a take that was picked by hand. `None` is the instance's own newest.
    pub take: Option<String>,
    pub aspect: Aspect,
    /// `None` is MP4, or MOV for a transparent background.
    pub format: Option<Format>,
    /// Uses the look on screen in place of the recorded one.
    pub restyle: bool,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VideoMemory {
    /// The ids of the takes that this instance recorded, oldest first.
    pub own_takes: Vec<String>,
    pub choices: VideoChoices,
}
