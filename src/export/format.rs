//! The output formats, their limits and their encoder settings.

use super::Plan;
use anyhow::{Context, Result, ensure};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Mp4,
    Mov,
    Webm,
    Gif,
    Png,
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

    /// ffmpeg's options for the output, separated by spaces.
    pub fn encoder_options(self, alpha: bool) -> String {
        let a = if alpha { "a" } else { "" };
        match self {
            Self::Mp4 => format!(
                "-c:v libx264 -preset fast -crf 15 -pix_fmt yuv420p {BT709_TAGS} \
                 -c:a aac -b:a 192k -movflags +faststart -f mp4"
            ),
            Self::Mov => format!(
                "-c:v prores_ks -profile:v 4444 -qscale:v 4 -pix_fmt yuv{a}444p10le {BT709_TAGS} \
                 -c:a pcm_s24le -movflags +write_colr -f mov"
            ),
            Self::Webm => format!(
                "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 5 -row-mt 1 -pix_fmt yuv{a}420p {BT709_TAGS} \
                 -c:a libopus -b:a 160k -f webm"
            ),
            Self::Gif => "-f gif".into(),
            Self::Png => String::new(),
        }
    }
}
