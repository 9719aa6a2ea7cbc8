//! Turns frames into bytes for the terminal, rewriting only what has changed. It asks the
//! terminal nothing, so every move is relative to where it left the cursor.

use std::env;
use std::fmt::Write;

use super::{Frame, Size};
use crate::text;

const ERASE_LINE_END: &str = "\x1b[K";
const ERASE_BELOW: &str = "\x1b[J";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Canvas {
    Inline,
    /// The alternate screen, with mouse reports.
    FullScreen,
    /// No escape codes at all.
    Plain,
}

impl Canvas {
    fn switch_on(self) -> &'static str {
        match self {
            Self::Inline => "\x1b[?2004h",
            Self::FullScreen => "\x1b[?1049h\x1b[?2004h\x1b[?1000h\x1b[?1006h\x1b[H\x1b[2J",
            Self::Plain => "",
        }
    }

    pub(super) fn switch_off(self) -> &'static str {
        match self {
            Self::Inline => "\x1b[?2004l",
            Self::FullScreen => "\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?1049l",
            Self::Plain => "",
        }
    }
}

pub struct Painter {
    canvas: Canvas,
    shown: Frame,
    size: Option<Size>,
    /// Another program writes to the terminal too, so no row can be trusted to be unchanged.
    pub is_screen_shared: bool,
    out: String,
}

impl Painter {
    /// `size` is the terminal's, if it knows one.
    pub fn new(canvas: Canvas, size: Option<Size>) -> Self {
        let mut out = canvas.switch_on().to_owned();
        if let (Canvas::Inline, Some(size)) = (canvas, size) {
            // A row's worth of spaces wraps only if the cursor was not at the row's start, which
            // keeps an unfinished line of the script's from being painted over.
            let _ = write!(out, "{:1$}\r{ERASE_LINE_END}", "", size.columns);
        }
        Self { canvas, shown: Frame::default(), size: None, is_screen_shared: false, out }
    }

    /// The bytes to write, for all calls since it was last taken.
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.out)
    }

    pub fn paint(&mut self, frame: Frame, size: Size) {
        if self.size.is_some_and(|before| before != size) && self.canvas != Canvas::Plain {
            self.erase(size);
        }
        self.size = Some(size);
        if frame == self.shown {
            return;
        }
        match self.canvas {
            Canvas::Plain => self.print(&frame),
            _ => self.redraw(&frame),
        }
        self.shown = frame;
    }

    fn redraw(&mut self, frame: &Frame) {
        let (old, new) = (&self.shown.lines, &frame.lines);
        let mut row = self.shown.cursor.0;
        let out = &mut self.out;
        // Without wrapping, a character that the terminal draws wider than we count cannot
        // shift the rows below it.
        out.push_str("\x1b[?7l");
        let is_stale =
            |&(at, line): &(usize, &String)| self.is_screen_shared || old.get(at) != Some(line);
        for (at, line) in new.iter().enumerate().filter(is_stale) {
            move_to_row(out, &mut row, at);
            // Only a row that is erased whole is shorter afterwards to tmux, when it wraps rows anew.
            let shrinks = old.get(at).is_some_and(|old| text::width(old) > text::width(line));
            let _ = match shrinks {
                true => write!(out, "{ERASE_LINE_END}{line}"),
                false => write!(out, "{line}{ERASE_LINE_END}"),
            };
        }
        if new.len() < old.len() {
            move_to_row(out, &mut row, new.len());
            out.push_str(ERASE_BELOW);
        } else if self.is_screen_shared {
            out.push_str(ERASE_BELOW);
        }
        move_to_row(out, &mut row, frame.cursor.0);
        if frame.cursor.1 > 0 {
            let _ = write!(out, "\x1b[{}C", frame.cursor.1);
        }
        out.push_str("\x1b[?7h");
    }

    fn print(&mut self, frame: &Frame) {
        let last = frame.lines.last().map_or("", String::as_str);
        match self.shown.lines.last() {
            Some(before) if frame.round == self.shown.round => {
                let same = before.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count();
                let same = before.floor_char_boundary(same);
                self.out.push_str(&"\x08 \x08".repeat(text::width(&before[same..])));
                self.out.push_str(&last[same..]);
            }
            before => {
                self.out.push_str(if before.is_some() { "\r\n" } else { "" });
                self.out.push_str(&frame.lines.join("\r\n"));
            }
        }
    }

    /// Prints a line that stays. Plain mode then repeats its unfinished line; elsewhere the next frame
    /// is painted below it.
    pub fn interject(&mut self, line: &str, size: Size) {
        if self.canvas != Canvas::Plain {
            self.erase(size);
        }
        let _ = match self.shown.lines.last() {
            Some(unfinished) => write!(self.out, "\r\n{line}\r\n{unfinished}"),
            None => write!(self.out, "{line}\r\n"),
        };
    }

    /// Takes the frame off the screen, whose size is now `size`.
    pub fn erase(&mut self, size: Size) {
        let shown = std::mem::take(&mut self.shown);
        match self.canvas {
            _ if shown.lines.is_empty() => {}
            Canvas::Plain => self.out.push_str("\r\n"),
            Canvas::FullScreen => self.start_over(),
            Canvas::Inline => {
                let mut row = shown.cursor.0;
                if self.size.is_some_and(|before| size.columns < before.columns) && rewraps() {
                    let rows = |line: &String| text::width(line).max(1).div_ceil(size.columns);
                    row = shown.lines.iter().take(row).map(rows).sum();
                    row += shown.cursor.1 / size.columns;
                }
                // The first row apart from the rest: erasing from the top left corner makes
                // tmux keep a copy of the screen in its history.
                move_to_row(&mut self.out, &mut row, 0);
                let _ = write!(self.out, "{ERASE_LINE_END}\x1b[C{ERASE_BELOW}\r");
            }
        }
    }

    /// For Ctrl-L: after another program has written, the cursor could be anywhere.
    pub fn start_over(&mut self) {
        self.shown = Frame::default();
        self.out.push_str(if self.canvas == Canvas::Plain { "\r\n" } else { "\x1b[H\x1b[2J" });
    }

    /// Replaces the frame with the line that stays.
    pub fn leave(&mut self, line: &str, size: Size) {
        let is_there =
            self.canvas == Canvas::Plain && self.shown.lines.last().is_some_and(|l| l == line);
        self.erase(size);
        if !is_there {
            let _ = write!(self.out, "{line}\r\n");
        }
    }
}

/// Down is by line feeds, which also make room at the bottom of the screen.
fn move_to_row(out: &mut String, row: &mut usize, target: usize) {
    out.push('\r');
    if target < *row {
        let _ = write!(out, "\x1b[{}A", *row - target);
    }
    out.push_str(&"\n".repeat(target.saturating_sub(*row)));
    *row = target;
}

/// Whether the terminal wraps its lines anew when it narrows. One that does not say who it is
/// is taken not to: a wrong guess then leaves a stale row, rather than erasing the script's.
fn rewraps() -> bool {
    const NAMES: [&str; 8] =
        ["tmux", "screen", "alacritty", "kitty", "foot", "wezterm", "ghostty", "rxvt-unicode"];
    const VARIABLES: [&str; 7] = [
        "TMUX",
        "STY",
        "VTE_VERSION",
        "KONSOLE_VERSION",
        "WT_SESSION",
        "TERM_PROGRAM",
        "LC_TERMINAL",
    ];
    env::var("TERM").is_ok_and(|term| NAMES.iter().any(|name| term.contains(name)))
        || VARIABLES.iter().any(|variable| env::var_os(variable).is_some())
}
