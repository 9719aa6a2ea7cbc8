//! Turns the terminal's bytes into keys.
//!
//! termina says what a sequence means. Where one ends is decided here, since its parser waits
//! forever after Alt-] and holds a paste of any size.

use std::mem;
use std::time::Duration;

use termina::event::{KeyCode, KeyEventKind, Modifiers, MouseButton, MouseEventKind};
use termina::{Event, Parser};

use super::Key;
use crate::limits;

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// How long a lone Esc waits for the rest of a sequence that a slow link has split.
const ESC_WAIT: Duration = Duration::from_millis(100);
/// Alt-] and Alt-Shift-P look like the start of a terminal's reply, which comes in one piece.
const REPLY_WAIT: Duration = Duration::from_millis(20);
const SEQUENCE_WAIT: Duration = Duration::from_secs(1);
/// The rest of a reply that was asked for must not become part of the answer, however slow the link.
const AWAITED_REPLY_WAIT: Duration = Duration::from_secs(60);
const LONGEST_SEQUENCE: usize = 1 << 16;

#[derive(Default)]
pub struct Decoder {
    /// The start of a sequence or a character. During a paste, its last few bytes.
    pending: Vec<u8>,
    paste: Option<Vec<u8>>,
    after_return: bool,
    /// The terminal has been asked for its attributes, and has not replied yet.
    pub awaits_reply: bool,
}

impl Decoder {
    pub fn new(after_return: bool) -> Self {
        Self { after_return, ..Self::default() }
    }

    pub fn is_after_return(&self) -> bool {
        self.after_return
    }

    /// Says whether the last byte completed a key.
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty() && !self.is_pasting()
    }

    pub fn push(&mut self, byte: u8) -> Option<Key> {
        if self.paste.is_some() {
            return self.push_pasted(byte);
        }
        // A control key, or the first byte of a character, breaks off what was not complete.
        let interrupts = match self.pending[..] {
            [] | [ESC] | [ESC, ESC] => false,
            [ESC, b'[', b'M', ..] => byte < 0x20,
            [ESC, b']' | b'P'] => !(0x21..0x40).contains(&byte),
            [ESC, b'_'] => byte != b'G',
            [ESC, b']' | b'P' | b'_', ..] => byte < 0x20 && byte != ESC && byte != BEL,
            [ESC, b'[' | b'O', ..] | [ESC, ESC, ..] => !(0x20..0x7f).contains(&byte),
            _ => byte & 0xc0 != 0x80,
        };
        if interrupts {
            self.pending.clear();
        }
        if mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n' {
            return None;
        }
        self.pending.push(byte);
        if !is_complete(&self.pending) {
            return None;
        }
        let sequence = mem::take(&mut self.pending);
        self.awaits_reply &= !(sequence.starts_with(b"\x1b[?") && byte == b'c');
        if sequence.ends_with(PASTE_START) {
            self.paste = Some(Vec::new());
            return None;
        }
        if sequence == PASTE_END { Some(Key::EndOfLostPaste) } else { meaning(&sequence) }
    }

    fn push_pasted(&mut self, byte: u8) -> Option<Key> {
        let paste = self.paste.as_mut()?;
        if limits::TEXT.allows(paste.len().saturating_sub(PASTE_END.len())) {
            paste.push(byte);
        }
        if byte == ESC || self.pending.len() == PASTE_END.len() {
            self.pending.clear();
        }
        self.pending.push(byte);
        if self.pending != PASTE_END {
            return None;
        }
        self.pending.clear();
        let mut text = self.paste.take()?;
        text.truncate(text.len() - PASTE_END.len());
        if !limits::TEXT.allows(text.len()) {
            return Some(Key::HugePaste);
        }
        Some(Key::Paste(String::from_utf8_lossy(&text).replace("\r\n", "\n").replace('\r', "\n")))
    }

    /// Returns how long to wait for the next byte before calling [`Self::abandon_sequence`]. A
    /// paste is waited for without end, or the rest of it would be taken for keys. Only a lone Esc
    /// ends one early.
    pub fn sequence_timeout(&self) -> Option<Duration> {
        match self.pending[..] {
            [ESC] if self.is_pasting() => Some(SEQUENCE_WAIT),
            _ if self.is_pasting() => None,
            [ESC, b']' | b'P' | b'_'] => Some(REPLY_WAIT),
            [] => None,
            [ESC] if self.awaits_reply => Some(SEQUENCE_WAIT),
            [ESC, b'[', ..] if self.awaits_reply => Some(AWAITED_REPLY_WAIT),
            [ESC] | [ESC, ESC] => Some(ESC_WAIT),
            _ => Some(SEQUENCE_WAIT),
        }
    }

    pub fn is_pasting(&self) -> bool {
        self.paste.is_some()
    }

    pub fn abandon_sequence(&mut self) -> Option<Key> {
        self.paste = None;
        matches!(mem::take(&mut self.pending)[..], [ESC] | [ESC, ESC]).then_some(Key::Esc)
    }
}

fn is_complete(sequence: &[u8]) -> bool {
    match sequence {
        [] | [ESC] | [ESC, b'[' | b'O' | ESC] | [ESC, b'[', b'['] => false,
        _ if sequence.len() > LONGEST_SEQUENCE => true,
        // Late replies to another program's queries, and mouse reports that it left on, are full of
        // letters and digits that nobody typed.
        [ESC, b']' | b'P' | b'_', text @ ..] => matches!(text, [.., BEL] | [.., ESC, _]),
        [ESC, b'[', b'M', position @ ..] => position.len() == 3,
        // rxvt's Shift-Delete and the like.
        [ESC, b'[', number @ .., b'$'] => number.iter().all(u8::is_ascii_digit),
        [ESC, b'[', .., last] => matches!(last, 0x40..=0x7e),
        [ESC, ESC, b'[' | b'O', ..] => is_complete(&sequence[1..]),
        [ESC, b'O' | ESC, _] => true,
        [ESC, character @ ..] | character => {
            !str::from_utf8(character).is_err_and(|error| error.error_len().is_none())
        }
    }
}

fn meaning(sequence: &[u8]) -> Option<Key> {
    Some(match sequence {
        b"\x1bOM" => Key::Enter,
        b"\n" => Key::Ctrl('j'),
        b"\x1f" => Key::Ctrl('_'),
        b"\x08" => Key::Backspace,
        b"\x1b\x08" | b"\x1b\x7f" => Key::WordBackspace,
        b"\x1bOd" | b"\x1b\x1b[D" => Key::WordLeft,
        b"\x1bOc" | b"\x1b\x1b[C" => Key::WordRight,
        // Shift-Tab on the Linux console.
        b"\x1b\t" => Key::BackTab,
        [ESC, ESC, b'[' | b'O', ..] | [ESC, b']' | b'P' | b'_', ..] | [ESC, b'[', b'M', ..] => {
            return None;
        }
        [ESC, ESC, _] => Key::Esc,
        // The keypad in application mode. Its keys are sent as the character plus 64.
        [ESC, b'O', key @ b'j'..=b'y'] => Key::Char(char::from(key - 64)),
        b"\x1bOX" => Key::Char('='),
        // xterm's `modifyOtherKeys` sends `27;MODIFIERS;KEY~` where kitty sends `KEY;MODIFIERSu`.
        [ESC, b'[', b'2', b'7', b';', parameters @ .., b'~'] => {
            let (modifiers, key) = str::from_utf8(parameters).ok()?.split_once(';')?;
            return meaning(format!("\x1b[{key};{modifiers}u").as_bytes());
        }
        [ESC, b'[', .., last] if !b"ABCDFHZ~uM".contains(last) => return None,
        [ESC, b'[', first, ..] if sequence.ends_with(b"M") && *first != b'<' => return None,
        _ => {
            let mut parser = Parser::default();
            parser.parse(sequence, false);
            return translate(parser.pop()?);
        }
    })
}

fn translate(event: Event) -> Option<Key> {
    let key = match event {
        Event::Key(key) => key,
        Event::Mouse(mouse) => {
            let (row, column) = (mouse.row.into(), mouse.column.into());
            return match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Some(Key::Click { row, column }),
                MouseEventKind::ScrollUp => Some(Key::WheelUp),
                MouseEventKind::ScrollDown => Some(Key::WheelDown),
                _ => None,
            };
        }
        _ => return None,
    };
    let other_modifiers = Modifiers::SUPER | Modifiers::HYPER | Modifiers::META;
    if key.kind == KeyEventKind::Release || key.modifiers.intersects(other_modifiers) {
        return None;
    }
    let (ctrl, alt) =
        (key.modifiers.contains(Modifiers::CONTROL), key.modifiers.contains(Modifiers::ALT));
    Some(match key.code {
        KeyCode::Char(c) if c.is_control() || ctrl && alt => return None,
        KeyCode::Char(c) if ctrl => Key::Ctrl(c),
        KeyCode::Char(c) if alt => Key::Alt(c),
        KeyCode::Char(c) => Key::Char(c),
        KeyCode::Enter if !alt => Key::Enter,
        KeyCode::Tab => Key::Tab,
        KeyCode::BackTab => Key::BackTab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Escape => Key::Esc,
        KeyCode::Left if ctrl || alt => Key::WordLeft,
        KeyCode::Right if ctrl || alt => Key::WordRight,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up if key.modifiers == Modifiers::SHIFT => Key::ShiftUp,
        KeyCode::Down if key.modifiers == Modifiers::SHIFT => Key::ShiftDown,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    })
}
