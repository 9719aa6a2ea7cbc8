//! Toasts on their way to the prompt that holds this terminal.

use clap::ValueEnum;

use crate::style::Line;
use crate::system::mailbox::LONGEST_MESSAGE;
use crate::system::notes;
use crate::text::level::Level;

#[derive(Clone, Debug)]
pub struct Toast {
    pub level: Level,
    pub text: String,
}

impl Toast {
    /// Sends the toast, and says whether a prompt took it. A long text is cut, since only one row
    /// of it is shown.
    pub fn send(&self) -> bool {
        let text = &self.text[..self.text.floor_char_boundary(LONGEST_MESSAGE - 1)];
        notes::send_to_terminal_holder(&[&[self.level as u8], text.as_bytes()].concat())
    }

    pub fn receive(message: &[u8]) -> Option<Self> {
        let (level, text) = message.split_first()?;
        let level = *Level::value_variants().iter().find(|&&known| known as u8 == *level)?;
        Some(Self { level, text: String::from_utf8_lossy(text).into_owned() })
    }

    /// Formats the toast as a line that stays.
    pub fn as_line(&self) -> Line {
        Line::plain(self.level.as_str()) + ": " + Line::from_output(self.text.as_bytes())
    }
}
