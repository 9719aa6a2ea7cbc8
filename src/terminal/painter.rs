//! Turns frames into bytes for the terminal, rewriting only the rows that have changed.
//!
//! It never asks the terminal anything, so every move is relative to where it left the cursor.

use std::fmt::Write;

use crate::style::{Frame, Line, Size};
use crate::text;

const ERASE_LINE_END: &str = "\x1b[K";
const ERASE_BELOW: &str = "\x1b[J";
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";
const WRAPPING_OFF: &str = "\x1b[?7l";
const WRAPPING_ON: &str = "\x1b[?7h";

/// The part of the terminal that is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Canvas {
    /// The rows from the cursor down, with paste markers switched on.
    Inline,
    /// The alternate screen, with paste markers and mouse reports switched on.
    FullScreen,
    /// Lines that are only ever appended to, without any escape codes.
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
    /// The terminal's size when `shown` was painted.
    size: Option<Size>,
    /// The terminal wraps its lines anew when it narrows.
    rewraps: bool,
    /// Another program writes to the terminal too, so no row can be trusted to be unchanged.
    pub is_screen_shared: bool,
    out: String,
}

impl Painter {
    /// `size` is the terminal's, if it knows one.
    pub fn new(canvas: Canvas, size: Option<Size>, rewraps: bool) -> Self {
        let mut out = canvas.switch_on().to_owned();
        if let (Canvas::Inline, Some(size)) = (canvas, size) {
            // A row's worth of spaces wraps only if the cursor was not at the start of a row. That
            // keeps an unfinished line of the script's from being painted over.
            let _ = write!(out, "{:1$}\r{ERASE_LINE_END}", "", size.columns);
        }
        Self { canvas, shown: Frame::default(), size: None, rewraps, is_screen_shared: false, out }
    }

    /// Returns the bytes to write for all calls since the last time.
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
            Canvas::Plain => self.append(&frame),
            _ => self.redraw(&frame),
        }
        self.shown = frame;
    }

    fn redraw(&mut self, frame: &Frame) {
        let (old, new) = (&self.shown.lines, &frame.lines);
        let mut row = self.shown.cursor.0;
        let out = &mut self.out;
        // Without wrapping, a character that the terminal draws wider than we count cannot shift
        // the rows below it.
        out.push_str(WRAPPING_OFF);
        for (index, line) in new.iter().enumerate() {
            if old.get(index) == Some(line) && !self.is_screen_shared {
                continue;
            }
            move_to_row(out, &mut row, index);
            // tmux only learns that a row has become shorter if the row is erased whole.
            let _ = match old.get(index).is_some_and(|old| old.width() > line.width()) {
                true => write!(out, "{ERASE_LINE_END}{}", line.render()),
                false => write!(out, "{}{ERASE_LINE_END}", line.render()),
            };
        }
        if new.len() < old.len() {
            move_to_row(out, &mut row, new.len());
        }
        if new.len() < old.len() || self.is_screen_shared {
            out.push_str(ERASE_BELOW);
        }
        move_to_row(out, &mut row, frame.cursor.0);
        if frame.cursor.1 > 0 {
            let _ = write!(out, "\x1b[{}C", frame.cursor.1);
        }
        out.push_str(WRAPPING_ON);
    }

    /// Prints a new block whole. Within a block, only the end of the last line is changed.
    fn append(&mut self, frame: &Frame) {
        let last = frame.lines.last().map_or("", Line::text);
        match self.shown.lines.last().map(Line::text) {
            Some(before) if frame.block == self.shown.block => {
                let same = text::common_prefix(before, last).len();
                self.out.push_str(&"\x08 \x08".repeat(text::width(&before[same..])));
                self.out.push_str(&last[same..]);
            }
            before => {
                self.out.push_str(if before.is_some() { "\r\n" } else { "" });
                self.out
                    .push_str(&frame.lines.iter().map(Line::text).collect::<Vec<_>>().join("\r\n"));
            }
        }
    }

    /// Prints a line that stays. Plain mode then repeats its unfinished line. On other canvases the
    /// next frame is painted below it.
    pub fn interject(&mut self, line: &str, size: Size) {
        if self.canvas != Canvas::Plain {
            self.erase(size);
        }
        let _ = match self.shown.lines.last() {
            Some(unfinished) => write!(self.out, "\r\n{line}\r\n{}", unfinished.text()),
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
                if self.rewraps && self.size.is_some_and(|before| size.columns < before.columns) {
                    let rows = |line: &Line| line.width().max(1).div_ceil(size.columns);
                    row = shown.lines.iter().take(row).map(rows).sum();
                    row += shown.cursor.1 / size.columns;
                }
                // The first row is erased separately, because erasing from the top left corner
                // makes tmux keep a copy of the screen in its history.
                move_to_row(&mut self.out, &mut row, 0);
                let _ = write!(self.out, "{ERASE_LINE_END}\x1b[C{ERASE_BELOW}\r");
            }
        }
    }

    /// Clears the screen, for Ctrl-L. After another program has written, the cursor could be anywhere.
    pub fn start_over(&mut self) {
        self.shown = Frame::default();
        self.out.push_str(if self.canvas == Canvas::Plain { "\r\n" } else { CLEAR_SCREEN });
    }

    /// Replaces the frame with a line that stays.
    pub fn leave(&mut self, line: &Line, size: Size) {
        let is_there = self.canvas == Canvas::Plain
            && self.shown.lines.last().is_some_and(|last| last.text() == line.text());
        self.erase(size);
        if !is_there {
            let _ = write!(self.out, "{}\r\n", line.render());
        }
    }
}

/// Moves down by line feeds, which also make room at the bottom of the screen.
fn move_to_row(out: &mut String, row: &mut usize, target: usize) {
    out.push('\r');
    if target < *row {
        let _ = write!(out, "\x1b[{}A", *row - target);
    }
    out.push_str(&"\n".repeat(target.saturating_sub(*row)));
    *row = target;
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU16;

    use super::*;

    const SIZE: Size = Size { columns: 20, rows: 6 };

    fn frame(lines: &[&str], cursor: (usize, usize)) -> Frame {
        Frame { lines: lines.iter().map(Line::plain).collect(), cursor, block: 0 }
    }

    fn screen_after(output: &str) -> vt100::Screen {
        let [rows, columns] = [6, 20].map(|size| NonZeroU16::new(size).unwrap());
        let mut parser = vt100::Parser::new(rows, columns, 0);
        parser.process(output.as_bytes());
        parser.screen().clone()
    }

    #[test]
    fn a_smaller_frame_leaves_nothing_of_the_larger_one() {
        let mut painter = Painter::new(Canvas::Inline, Some(SIZE), false);
        painter.paint(frame(&["a long line", "second", "third"], (2, 1)), SIZE);
        painter.paint(frame(&["short"], (0, 3)), SIZE);
        let screen = screen_after(&format!("unfinished{}", painter.take_output()));
        assert_eq!(
            screen.contents().split_whitespace().collect::<Vec<_>>(),
            ["unfinished", "short"]
        );
        assert_eq!(screen.cursor_position(), (1, 3));
    }

    #[test]
    fn an_unchanged_row_is_rewritten_only_on_a_shared_screen() {
        for is_screen_shared in [false, true] {
            let mut painter =
                Painter { is_screen_shared, ..Painter::new(Canvas::Inline, None, false) };
            painter.paint(frame(&["same", "old"], (0, 0)), SIZE);
            painter.take_output();
            painter.paint(frame(&["same", "new"], (0, 0)), SIZE);
            assert_eq!(painter.take_output().contains("same"), is_screen_shared);
        }
    }

    #[test]
    fn plain_mode_edits_its_last_line_with_backspaces() {
        let mut painter = Painter::new(Canvas::Plain, Some(SIZE), false);
        painter.paint(frame(&["Name? a猫"], (0, 0)), SIZE);
        painter.paint(frame(&["Name? ab"], (0, 0)), SIZE);
        assert_eq!(painter.take_output(), "Name? a猫\x08 \x08\x08 \x08b");
    }
}
