//! What an instance remembers about its videos, with the project.

use super::show_choices::ShowChoices;
use crate::export::Format;
use crate::store::parse_size;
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
    #[serde(skip_serializing_if = "ShowChoices::is_empty")]
    pub show: ShowChoices,
}

impl VideoChoices {
    pub fn size(&self) -> UVec2 {
        let own = self.show.size.as_deref().and_then(|size| parse_size(size).ok());
        own.unwrap_or(self.aspect.size())
    }

    pub fn set_size(&mut self, size: UVec2) {
        let aspect = Aspect::ALL.into_iter().find(|aspect| aspect.size() == size);
        self.aspect = aspect.unwrap_or(self.aspect);
        self.show.size = aspect.is_none().then(|| format!("{}x{}", size.x, size.y));
    }

    /// Such as `wide` or `1280x720`.
    pub fn size_name(&self) -> String {
        let size = self.size();
        match size == self.aspect.size() {
            true => self.aspect.name().into(),
            false => format!("{}x{}", size.x, size.y),
        }
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VideoMemory {
    /// The ids of the takes that this instance recorded, oldest first.
    pub own_takes: Vec<String>,
    pub choices: VideoChoices,
}
