//! What the controls ask for during one frame. The editor carries it out afterwards.

use crate::live::{Command, PreviewCommand, VideoCommand};

#[derive(Default)]
pub struct Requests {
    pub commands: Vec<Command>,
    pub for_preview: Vec<PreviewCommand>,
    /// A line to show over the picture.
    pub message: Option<String>,
}

impl Requests {
    pub fn give(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn give_videos(&mut self, command: VideoCommand) {
        self.give(Command::Video(command));
    }

    /// For a command that brings in a file. The preview shows it, or what is wrong with it.
    pub fn give_and_preview(&mut self, command: VideoCommand) {
        self.give_videos(command);
        self.for_preview.push(PreviewCommand::Open);
    }

    pub fn say(&mut self, text: String) {
        self.message = Some(text);
    }
}
