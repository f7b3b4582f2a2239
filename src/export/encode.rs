//! Feeds frames and sound to the ffmpeg that writes a video file.

use super::output::{Pending, Sink};
use super::soundtrack::Soundtrack;
use super::{Format, Plan, Progress};
use crate::media::{Cancel, Ffmpeg, file_argument};
use crate::render::Picture;
use anyhow::{Context, Result, bail, ensure};
use std::io::Write;

/// The file is converted as BT.709 and says so, or players would guess.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=bilinear+accurate_rnd,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
/// One palette for the whole file would hold every frame in memory.
const PALETTE_A_FRAME: &str = "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4";

/// The fields drop in order, so ffmpeg is gone before its files are deleted.
pub struct Encoder {
    ffmpeg: Ffmpeg,
    frames: Box<dyn Write + Send>,
    output: Pending,
    _soundtrack: Option<Soundtrack>,
}

impl Encoder {
    pub fn start(
        format: Format,
        plan: &Plan,
        output: Pending,
        soundtrack: Option<Soundtrack>,
        alpha: bool,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (size, rate) = (format!("{}x{}", plan.size.x, plan.size.y), plan.rate.to_string());
        let mut command = Ffmpeg::command()?;
        command.args(["-f", "rawvideo", "-pix_fmt", if alpha { "rgba" } else { "rgb0" }]);
        command.args(["-s", &size, "-framerate", &rate, "-i", "-"]);
        if let Some(soundtrack) = &soundtrack {
            soundtrack.hand_to(&mut command);
        }
        command.args(["-vf", if format == Format::Gif { PALETTE_A_FRAME } else { TO_BT709 }]);
        command.args(format.encoder_options(alpha)).arg("-y").arg(file_argument(&output.partial));
        let (ffmpeg, frames) = Ffmpeg::start_with_input(command, cancel)?;
        Ok(Self { ffmpeg, frames, output, _soundtrack: soundtrack })
    }
}

impl Sink for Encoder {
    fn write(&mut self, picture: &Picture) -> Result<()> {
        if self.frames.write_all(picture.pixels.as_flattened()).is_err() {
            self.ffmpeg.finish().context("the encoder failed")?;
            bail!("the encoder stopped before the last frame");
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, _: &Progress) -> Result<()> {
        self.frames = Box::new(std::io::sink());
        self.ffmpeg.finish().context("the encoder failed")?;
        ensure!(self.output.partial.metadata()?.len() > 0, "the encoder wrote nothing");
        self.output.commit()
    }
}
