//! Toasts on their way to the prompt that holds this terminal.

use crate::style::Line;
use crate::system::mailbox::Message;
use crate::system::notes;
use crate::text::level::Level;

const LONGEST_TEXT: usize = 2048;

#[derive(Clone, Debug)]
pub struct Toast {
    pub level: Level,
    pub text: String,
}

impl Toast {
    /// Sends the toast, and says whether a prompt took it. A long text is cut, since only one row
    /// of it is shown.
    pub fn send(&self) -> bool {
        let text = self.text[..self.text.floor_char_boundary(LONGEST_TEXT)].to_owned();
        notes::send_to_terminal_holder(&Message::Toast { level: self.level, text })
    }

    /// Formats the toast as a line that stays.
    pub fn as_line(&self) -> Line {
        Line::plain(self.level.as_str()) + ": " + Line::from_output(self.text.as_bytes())
    }
}
