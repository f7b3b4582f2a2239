//! Plays and scrubs a preview. Its clock is that of the editor which shows it.

use crate::export::{Preview, Sight};
use crate::store::episode::Episode;
use anyhow::Result;

/// Playing waits for a replay that is this far behind.
const LONGEST_LAG_SECONDS: f64 = 0.5;
/// A shorter wait for a frame is not pointed out.
const UNNOTICED_WAIT_SECONDS: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum PreviewCommand {
    Open,
    Close,
    Play,
    Pause,
    Seek(f64),
}

/// All that the editor shows of a preview.
pub struct PreviewStatus {
    pub sight: Sight,
    /// The time of the frame that is asked for.
    pub seconds: f64,
    pub is_playing: bool,
    pub is_seeking: bool,
}

#[derive(Default)]
pub struct Previewer {
    open: Option<Open>,
    /// Closed ones are kept until their threads have ended, so that closing never waits.
    closing: Vec<Preview>,
}

struct Open {
    preview: Preview,
    /// The name of what it shows. Something else starts at its own in point.
    subject: String,
    /// `None` is the in point.
    seconds: Option<f64>,
    is_playing: bool,
    /// Playing has been asked for, and has yet to find out whether it must rewind.
    is_starting: bool,
    waited_seconds: f64,
}

impl Previewer {
    pub fn obey(&mut self, command: PreviewCommand) -> Result<()> {
        match (command, &mut self.open) {
            (PreviewCommand::Open, Some(open)) => open.preview.try_again(),
            (PreviewCommand::Open, None) => {
                self.open = Some(Open {
                    preview: Preview::start()?,
                    subject: String::new(),
                    seconds: None,
                    is_playing: false,
                    is_starting: false,
                    waited_seconds: 0.0,
                });
            }
            (PreviewCommand::Close, _) => self.close(),
            (PreviewCommand::Play, Some(open)) => {
                (open.is_playing, open.is_starting) = (true, true)
            }
            (PreviewCommand::Pause, Some(open)) => open.is_playing = false,
            (PreviewCommand::Seek(seconds), Some(open)) => open.seconds = Some(seconds),
            (_, None) => {}
        }
        Ok(())
    }

    pub fn close(&mut self) {
        self.closing.retain(|preview| !preview.has_stopped());
        self.closing.extend(self.open.take().map(|open| open.preview));
        self.closing.iter().for_each(Preview::stop);
    }

    /// Call it once for each of the editor's frames, with the time since the last.
    pub fn advance(
        &mut self,
        subject: &str,
        episode: &Episode,
        elapsed_seconds: f64,
    ) -> Option<PreviewStatus> {
        let open = self.open.as_mut()?;
        let (mut sight, rate) = (open.preview.sight(), episode.rate.unwrap_or_default());
        if open.subject != subject {
            (open.subject, open.seconds, open.is_playing) = (subject.to_owned(), None, false);
            sight.length_seconds = None;
        }
        let last_before = |end: f64| rate.seconds_at(rate.frame_from(end).saturating_sub(1));
        let last = sight.length_seconds.map_or(f64::INFINITY, last_before);
        let out = episode.to.map_or(last, last_before).min(last);
        let start = episode.from.unwrap_or(0.0);

        let mut seconds = open.seconds.unwrap_or(start);
        if std::mem::take(&mut open.is_starting) && seconds >= out {
            seconds = start;
        }
        let lag = rate.seconds_at(rate.frame_from(seconds)) - sight.frame_seconds;
        let keeps_up = sight.frame.is_some() && (0.0..LONGEST_LAG_SECONDS).contains(&lag);
        if open.is_playing && keeps_up {
            seconds = (seconds + elapsed_seconds).min(out.max(seconds));
            open.is_playing = seconds < out;
        }
        open.seconds = Some(seconds.min(last));

        let seconds = rate.seconds_at(rate.frame_from(seconds.min(last)));
        open.preview.ask(episode, seconds);
        let sight = open.preview.sight();
        let is_waiting = !(sight.is_settled || open.is_playing && keeps_up);
        open.waited_seconds = if is_waiting { open.waited_seconds + elapsed_seconds } else { 0.0 };
        let is_seeking = open.waited_seconds > UNNOTICED_WAIT_SECONDS;
        Some(PreviewStatus { sight, seconds, is_playing: open.is_playing, is_seeking })
    }
}
