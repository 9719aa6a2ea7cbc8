//! Keys, and how the terminal's bytes become keys. Nothing here does any I/O.

mod decoder;
mod queue;

pub use decoder::Decoder;
pub use queue::{KeyQueue, LineHandling};

/// Something that a person does at a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Alt(char),
    Enter,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Esc,
    Up,
    Down,
    ShiftUp,
    ShiftDown,
    Left,
    Right,
    WordLeft,
    WordRight,
    WordBackspace,
    Home,
    End,
    PageUp,
    PageDown,
    /// More characters at once than anybody types, all on one line.
    Text(String),
    /// Text between paste markers, with its line breaks as LF. Nothing in it acts as a key.
    Paste(String),
    /// Several lines that arrived at once without paste markers.
    PastedLines(String),
    /// A paste that is over the limit.
    HugePaste,
    /// The end marker of a paste whose start another program has read.
    EndOfLostPaste,
    /// A click of the left button. Rows and columns count from 0.
    Click {
        row: usize,
        column: usize,
    },
    WheelUp,
    WheelDown,
}

impl Key {
    /// Says whether pasting text could have produced this key.
    fn is_text(&self) -> bool {
        matches!(self, Self::Char(_) | Self::Text(_) | Self::Enter | Self::Tab)
    }

    fn into_text(self) -> Option<String> {
        match self {
            Self::Char(c) => Some(c.into()),
            Self::Text(text) | Self::Paste(text) => Some(text),
            Self::Enter => Some("\n".to_owned()),
            Self::Tab => Some("\t".to_owned()),
            _ => None,
        }
    }
}
