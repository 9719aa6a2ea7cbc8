//! What a person can do at a terminal.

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
    Left,
    Right,
    WordLeft,
    WordRight,
    WordBackspace,
    Home,
    End,
    PageUp,
    PageDown,
    /// Text, with its line breaks as LF. It is never a key, whatever it holds.
    Paste(String),
    /// A paste past the limit.
    HugePaste,
    /// A paste ends whose start another program has read.
    EndOfLostPaste,
    /// The left button, counted from 0.
    Click {
        row: usize,
        column: usize,
    },
    WheelUp,
    WheelDown,
}
