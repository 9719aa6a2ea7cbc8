//! The one line on which a spinner or a progress bar moves.
//!
//! It changes no mode of the terminal, so there is nothing to restore. It holds the terminal's lock
//! only while it draws, and leaves the cursor at the start of the line. A prompt can therefore take
//! over at any moment, and paints over it.

use std::fs::File;
use std::time::{Duration, Instant};

use rustix::termios::{self, LocalModes};

use super::Tty;
use super::lock::{Right, try_lock};
use crate::style::{Line, Theme};
use crate::system::watchers;

pub struct StatusLine {
    tty: Tty,
    pub theme: Theme,
    /// Of several status lines on one terminal, only the one that has this lock is shown.
    turn: Option<File>,
    is_drawn: bool,
    /// The last prompt of a command that has been shown while echo is off.
    shown_prompt: Option<Line>,
}

impl StatusLine {
    pub const FRAME_INTERVAL: Duration = Duration::from_millis(100);

    pub fn new(mut tty: Tty, theme: Theme) -> Self {
        watchers::flush();
        // A stalled terminal must not hold up the work.
        tty.deadline = Some(Instant::now());
        Self { tty, theme, turn: None, is_drawn: false, shown_prompt: None }
    }

    /// Returns how many columns a line may have.
    pub fn columns(&self) -> usize {
        self.tty.size().columns.saturating_sub(2).max(1)
    }

    fn lock(&self, right: Right) -> Option<File> {
        self.tty.is_foreground().then(|| try_lock(&self.tty, right).ok()?)?
    }

    /// Draws the line, unless something else is using the terminal. While a command has turned echo
    /// off to ask for a password, that command's `prompt` is shown instead, if it has printed one.
    pub fn draw(&mut self, line: Line, prompt: Option<Line>) {
        self.turn = self.turn.take().or_else(|| self.lock(Right::ShowStatus));
        let Some(_drawing) = self.turn.as_ref().and_then(|_| self.lock(Right::Draw)) else {
            self.is_drawn = false;
            return;
        };
        let (theme, columns) = (self.theme, self.columns());
        let render = |line: Line| theme.finish(theme.cut(line, columns)).render();
        let has_echo =
            termios::tcgetattr(&self.tty).is_ok_and(|it| it.local_modes.contains(LocalModes::ECHO));
        let output = match prompt {
            // A row of spaces wraps only after an unfinished line, which is so not painted over.
            // The cursor rests on a space, where it hides nothing.
            _ if has_echo => {
                let new_row = " ".repeat(if self.is_drawn {
                    0
                } else {
                    self.tty.known_size().map_or(0, |size| size.columns)
                });
                self.shown_prompt = None;
                format!("{new_row}\r\x1b[?7l {}\x1b[K\x1b[?7h\r", render(line))
            }
            Some(prompt) if self.shown_prompt.as_ref() != Some(&prompt) => {
                self.shown_prompt = Some(prompt.clone());
                format!("\r{}\x1b[K", render(prompt))
            }
            // The command has written its prompt over the start of the line.
            _ if self.is_drawn => "\x1b[K".to_owned(),
            _ => String::new(),
        };
        self.is_drawn = has_echo;
        let _ = self.tty.write(output);
    }

    /// Takes the line off the screen, and lets another status line have its turn.
    pub fn erase(&mut self) {
        let is_shown = std::mem::take(&mut self.is_drawn) | self.shown_prompt.take().is_some();
        if is_shown && let Some(_drawing) = self.lock(Right::Draw) {
            let _ = self.tty.write("\r\x1b[K");
        }
        self.turn = None;
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.erase();
    }
}
