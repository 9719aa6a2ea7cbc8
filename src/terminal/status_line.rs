//! The one line on which a spinner or a progress bar moves.
//!
//! Nothing tells a process what others write to its terminal, or what the terminal echoes. So the
//! line is the last row of the screen, and that row is taken out of the scrolling region. The cursor
//! stays where it was, and all other output goes on above as if the row were not there.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::termios::{self, LocalModes};

use super::lock::{Right, try_lock};
use super::{Size, Tty};
use crate::process::command_line::SHELL;
use crate::style::{Line, Theme};
use crate::system::signals::{self, SIGTTOU};
use crate::system::watchers;

/// Lets all rows scroll again. That moves the cursor, so it is saved and restored.
const SCROLL_ALL: &str = "\x1b7\x1b[r\x1b8";
/// Scrolls by one row if the cursor is in the last. Unlike a line feed, a vertical tab keeps the column.
const LEAVE_LAST_ROW: &str = "\x0b\x1b[A";
/// After a resize, the line may be in any rows below the cursor. The cursor steps aside, because
/// in the top left corner tmux would take this for clearing the screen, and save the line.
const ERASE_BELOW: &str = "\x1b[K\x1b7\x1b[C\x1b[J\x1b8";
const ERASE_LAST_ROW: &str = "\x1b7\x1b[9999;1H\x1b[K\x1b8";
const FEWEST_ROWS: usize = 3;

pub struct StatusLine {
    tty: Tty,
    pub theme: Theme,
    /// Of several status lines on one terminal, only the one that has this lock is shown.
    turn: Option<File>,
    /// The size of the screen on which it is shown.
    shown_at: Option<Size>,
    /// A shell that gives the row back if this process is killed.
    guard: Option<Child>,
}

impl StatusLine {
    pub const FRAME_INTERVAL: Duration = Duration::from_millis(100);

    /// Returns `None` if the terminal has no row to spare, or does not know its size.
    pub fn new(mut tty: Tty, theme: Theme) -> Option<Self> {
        tty.known_size().filter(|size| size.rows >= FEWEST_ROWS)?;
        watchers::flush();
        // A stalled terminal must not hold up the work.
        tty.deadline = Some(Instant::now());
        Some(Self { tty, theme, turn: None, shown_at: None, guard: None })
    }

    /// Returns what a prompt writes to have the whole screen. Call this with the right to draw.
    pub(super) fn making_way(tty: &Tty) -> String {
        match try_lock(tty, Right::ShowStatus) {
            Ok(None) => format!("{SCROLL_ALL}{ERASE_BELOW}"),
            _ => String::new(),
        }
    }

    /// Returns how many columns a line may have.
    pub fn columns(&self) -> usize {
        self.tty.size().columns.saturating_sub(2).max(1)
    }

    fn lock(&self, right: Right) -> Option<File> {
        try_lock(&self.tty, right).ok()?
    }

    /// Keeps prompts off the screen until the result is dropped, unless one is there already.
    pub fn exclude_prompts(&self) -> Option<File> {
        self.lock(Right::Draw)
    }

    /// Says whether a program reads single keys, and so may be using the whole screen.
    fn is_screen_taken(&self) -> bool {
        termios::tcgetattr(&self.tty).is_ok_and(|it| !it.local_modes.contains(LocalModes::ICANON))
    }

    /// Draws the line, unless something else is using the screen. A line that `is_prompt` is drawn
    /// even while its command reads single keys.
    pub fn draw(&mut self, line: Line, is_prompt: bool) {
        let size = self.tty.size();
        if !self.tty.is_foreground() || size.rows < FEWEST_ROWS {
            return self.erase();
        }
        self.turn = self.turn.take().or_else(|| self.lock(Right::ShowStatus));
        let Some(_drawing) = self.turn.as_ref().and_then(|_| self.lock(Right::Draw)) else {
            return;
        };
        if self.is_screen_taken() && !is_prompt {
            return;
        }
        self.guard = self.guard.take().or_else(|| start_guard(&self.tty));
        let stale = if self.shown_at.replace(size) == Some(size) { "" } else { ERASE_BELOW };
        let (rows, above) = (size.rows, size.rows - 1);
        let text = self.theme.finish(self.theme.cut(line, self.columns())).render();
        // Each frame sets the region anew, since a prompt or an editor may have reset it.
        self.write(&format!(
            "{SCROLL_ALL}{stale}{LEAVE_LAST_ROW}\x1b7\x1b[1;{above}r\x1b[{rows};1H\x1b[?7l{text}\x1b[K\x1b[?7h\x1b8"
        ));
    }

    /// Takes the line off the screen, and lets another status line have its turn. This also works
    /// in the background, since after Ctrl-Z the shell may have the terminal back already.
    pub fn erase(&mut self) {
        // A prompt that is on the screen has erased it.
        if self.shown_at.take().is_some()
            && let Some(_drawing) = self.lock(Right::Draw)
        {
            let erase = if self.is_screen_taken() { ERASE_LAST_ROW } else { ERASE_BELOW };
            self.write(&format!("{SCROLL_ALL}{erase}"));
        }
        if let Some(mut guard) = self.guard.take() {
            let _ = guard.kill().and_then(|()| guard.wait());
        }
        self.turn = None;
    }

    /// Erases the line, and ends another program's unfinished one, so that a result can follow.
    pub fn finish(&mut self) {
        self.erase();
        watchers::flush();
        if self.tty.is_foreground()
            && !self.is_screen_taken()
            && let Some(_drawing) = self.lock(Right::Draw)
        {
            // A row's worth of spaces wraps only if the cursor was not at the start of a row. A pager
            // may have kept the line from being erased, by showing another screen meanwhile.
            self.write(&format!("{:1$}\r{ERASE_BELOW}", "", self.tty.size().columns));
        }
    }

    fn write(&self, text: &str) {
        let _ = signals::while_blocking(SIGTTOU, || self.tty.write(text));
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.erase();
    }
}

/// The guard's stdin ends when this process does. It has a group of its own, to outlive a KILL for ours.
fn start_guard(tty: &Tty) -> Option<Child> {
    let mut guard = Command::new(SHELL);
    guard.args(["-c", r#"read -r _; printf %s "$0""#, &format!("{SCROLL_ALL}{ERASE_LAST_ROW}")]);
    guard.stdin(Stdio::piped()).stdout(tty.as_fd().try_clone_to_owned().ok()?);
    guard.stderr(Stdio::null()).process_group(0).spawn().ok()
}
