//! What the controls ask for during one frame. The editor carries it out afterwards.

use crate::live::Command;

#[derive(Default)]
pub struct Requests {
    pub commands: Vec<Command>,
    /// A line to show over the picture.
    pub message: Option<String>,
}

impl Requests {
    pub fn give(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn say(&mut self, text: String) {
        self.message = Some(text);
    }
}
