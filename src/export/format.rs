//! The output formats, their limits and their encoder settings.

use super::Plan;
use anyhow::{Context, Result, ensure};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Mp4,
    Mov,
    Webm,
    Gif,
    Png,
}

/// ffmpeg's names for the encoders that a format needs.
pub struct Encoders {
    pub picture: Option<&'static str>,
    pub sound: Option<&'static str>,
}

const BT709_TAGS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";

impl Format {
    pub const ALL: [Self; 5] = [Self::Mp4, Self::Mov, Self::Webm, Self::Gif, Self::Png];

    pub fn ending(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn of(path: &Path) -> Result<Self> {
        let ending = path.extension().unwrap_or_default();
        let format =
            Self::ALL.into_iter().find(|format| ending.eq_ignore_ascii_case(format.ending()));
        format.with_context(|| {
            format!("end the name {} with .mp4, .mov, .webm, .gif or .png", path.display())
        })
    }

    pub fn holds_alpha(self) -> bool {
        !matches!(self, Self::Mp4 | Self::Gif)
    }

    pub(super) fn check(self, plan: &Plan) -> Result<()> {
        let even = plan.size.map(|side| side.next_multiple_of(2));
        ensure!(
            self != Self::Mp4 || plan.size == even,
            "an .mp4 needs even sides: use {}x{}",
            even.x,
            even.y
        );
        ensure!(
            self != Self::Gif || plan.rate.per_second() <= 50.0,
            "a .gif holds at most 50 frames a second"
        );
        Ok(())
    }

    pub fn encoders(self) -> Encoders {
        let (picture, sound) = match self {
            Self::Mp4 => (Some("libx264"), Some("aac")),
            Self::Mov => (Some("prores_ks"), Some("pcm_s24le")),
            Self::Webm => (Some("libvpx-vp9"), Some("libopus")),
            Self::Gif => (Some("gif"), None),
            Self::Png => (None, None),
        };
        Encoders { picture, sound }
    }

    /// ffmpeg's options for the output.
    pub fn encoder_options(self, alpha: bool) -> Vec<String> {
        let a = if alpha { "a" } else { "" };
        let tuning = match self {
            Self::Mp4 => format!(
                "-preset fast -crf 15 -pix_fmt yuv420p {BT709_TAGS} -b:a 192k -movflags +faststart"
            ),
            Self::Mov => format!(
                "-profile:v 4444 -qscale:v 4 -pix_fmt yuv{a}444p10le {BT709_TAGS} \
                 -movflags +write_colr"
            ),
            Self::Webm => format!(
                "-crf 20 -b:v 0 -cpu-used 5 -row-mt 1 -pix_fmt yuv{a}420p {BT709_TAGS} -b:a 160k"
            ),
            Self::Gif | Self::Png => String::new(),
        };
        let (Encoders { picture, sound }, container) = (self.encoders(), self.ending());
        let named = [("-c:v", picture), ("-c:a", sound), ("-f", Some(&container))];
        let named = named.into_iter().filter_map(|(option, name)| Some([option, name?])).flatten();
        named.chain(tuning.split_whitespace()).map(str::to_owned).collect()
    }
}
