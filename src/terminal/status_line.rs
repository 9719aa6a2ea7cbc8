//! The row on which a spinner or a progress bar moves.
//!
//! Nothing tells a process what others write to its terminal, or what the terminal echoes. So status
//! lines have the last rows of the screen, and those are taken out of the scrolling region. The cursor
//! stays where it was, and all other output goes on above as if the rows were not there.
//!
//! Each status line holds one of a set of numbered locks, and finds its row by looking which others
//! are held. One that comes or goes erases all rows, and the others draw theirs again with their
//! next frame.

use std::fs::File;
use std::io::Write;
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
/// After a resize, the line may be in any rows below the cursor. The cursor steps aside, because
/// in the top left corner tmux would take this for clearing the screen, and save the line.
const ERASE_BELOW: &str = "\x1b[K\x1b7\x1b[C\x1b[J\x1b8";
const FEWEST_ROWS: usize = 3;
/// Further status lines wait for a row. So do those that would leave less than half of the screen.
const MOST_LINES: u8 = 16;
/// Another status line that holds its lock for longer than this has been stopped.
const LONGEST_WAIT: Duration = Duration::from_millis(300);

/// Where a status line is on the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    size: Size,
    /// How many status lines are above it, and how many below.
    above: usize,
    below: usize,
}

impl Place {
    /// Returns the codes that erase this row alone, even if the screen has another height by now.
    fn erasing(self) -> String {
        format!("\x1b7\x1b[9999;1H{}\x1b[K\x1b8", "\x1b[A".repeat(self.below))
    }
}

pub struct StatusLine {
    tty: Tty,
    pub theme: Theme,
    /// The number of the lock that gives it a row, and that lock.
    claim: Option<(u8, File)>,
    shown_at: Option<Place>,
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
        Some(Self { tty, theme, claim: None, shown_at: None, guard: None })
    }

    /// Returns what a prompt writes to have the whole screen. Call this with the right to draw.
    pub(super) fn making_way(tty: &Tty) -> String {
        match claimed(tty).next() {
            Some(_) => format!("{SCROLL_ALL}{ERASE_BELOW}"),
            None => String::new(),
        }
    }

    /// Returns how many columns a line may have.
    pub fn columns(&self) -> usize {
        self.tty.size().columns.saturating_sub(2).max(1)
    }

    fn lock(&self, right: Right) -> Option<File> {
        try_lock(&self.tty, right).ok()?
    }

    /// Takes the right to draw, unless a prompt has it. Status lines take turns first, since one
    /// could not tell another's frame from a prompt.
    fn start_drawing(&self) -> Option<(File, Option<File>)> {
        let deadline = Instant::now() + LONGEST_WAIT;
        let turn = loop {
            match try_lock(&self.tty, Right::ArrangeStatus) {
                Ok(None) if Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(1))
                }
                turn => break turn.ok().flatten(),
            }
        };
        Some((self.lock(Right::Draw)?, turn))
    }

    /// Keeps prompts and status lines off the screen until the result is dropped, unless a prompt
    /// is there already.
    pub fn take_screen(&self) -> Option<File> {
        let (drawing, _turn) = self.start_drawing()?;
        self.write(&Self::making_way(&self.tty));
        Some(drawing)
    }

    /// Says whether a program reads single keys, and so may be using the whole screen.
    fn is_screen_taken(&self) -> bool {
        termios::tcgetattr(&self.tty).is_ok_and(|it| !it.local_modes.contains(LocalModes::ICANON))
    }

    /// Claims a row if it has none yet. Call this with the right to draw.
    fn find_place(&mut self, size: Size) -> Option<Place> {
        let most = (size.rows / 2).min(MOST_LINES.into()) as u8;
        if self.claim.is_none() {
            self.claim =
                (0..most).find_map(|number| Some((number, self.lock(Right::ShowStatus(number))?)));
        }
        let (own, _) = self.claim.as_ref()?;
        let (above, below): (Vec<_>, Vec<_>) =
            claimed(&self.tty).filter(|number| number != own).partition(|number| number < own);
        Some(Place { size, above: above.len(), below: below.len() })
    }

    /// Draws the line, unless something else is using the screen. A line that `is_prompt` is drawn
    /// even while its command reads single keys.
    pub fn draw(&mut self, line: Line, is_prompt: bool) {
        let size = self.tty.size();
        let has_shrunk =
            self.claim.as_ref().is_some_and(|&(own, _)| usize::from(own) >= size.rows / 2);
        if !self.tty.is_foreground() || size.rows < FEWEST_ROWS || has_shrunk {
            return self.erase();
        }
        if self.is_screen_taken() && !is_prompt {
            return;
        }
        let Some(_drawing) = self.start_drawing() else { return };
        let Some(place) = self.find_place(size) else { return };
        let count = place.above + 1 + place.below;
        let Some(last_scrolling @ 2..) = size.rows.checked_sub(count) else { return };
        let has_moved = self.shown_at.replace(place) != Some(place);
        if has_moved {
            self.guard_row(place);
        }
        let stale = if has_moved { ERASE_BELOW } else { "" };
        // This scrolls if the cursor is in a status row. Unlike a line feed, a vertical tab keeps the column.
        let make_room = format!("{}\x1b[{count}A", "\x0b".repeat(count));
        let row = size.rows - place.below;
        let text = self.theme.finish(self.theme.cut(line, self.columns())).render();
        // Each frame sets the region anew, since a prompt or an editor may have reset it.
        self.write(&format!(
            "{SCROLL_ALL}{stale}{make_room}\x1b7\x1b[1;{last_scrolling}r\x1b[{row};1H\x1b[?7l{text}\x1b[K\x1b[?7h\x1b8"
        ));
    }

    fn guard_row(&mut self, place: Place) {
        self.guard = self.guard.take().or_else(|| start_guard(&self.tty));
        if let Some(stdin) = self.guard.as_mut().and_then(|guard| guard.stdin.as_mut()) {
            let _ = stdin.write_all(format!("{SCROLL_ALL}{}\n", place.erasing()).as_bytes());
        }
    }

    /// Takes the line off the screen, and gives up its row. This also works in the background, since
    /// after Ctrl-Z the shell may have the terminal back already.
    pub fn erase(&mut self) {
        // A prompt that is on the screen has erased it.
        let drawing = self.shown_at.take().and_then(|place| Some((place, self.start_drawing()?)));
        if let Some((place, _)) = &drawing {
            let erase = if self.is_screen_taken() { &place.erasing() } else { ERASE_BELOW };
            self.write(&format!("{SCROLL_ALL}{erase}"));
        }
        if let Some(mut guard) = self.guard.take() {
            let _ = guard.kill().and_then(|()| guard.wait());
        }
        self.claim = None;
    }

    /// Erases the line, and ends another program's unfinished one, so that a result can follow.
    pub fn finish(&mut self) {
        self.erase();
        watchers::flush();
        if self.tty.is_foreground()
            && !self.is_screen_taken()
            && let Some(_drawing) = self.start_drawing()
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

/// Returns the numbers of the locks that status lines hold.
fn claimed(tty: &Tty) -> impl Iterator<Item = u8> {
    (0..MOST_LINES).filter(|&number| matches!(try_lock(tty, Right::ShowStatus(number)), Ok(None)))
}

/// The guard prints the last line that it has read when its stdin ends, which is when this process
/// does. It has a group of its own, to outlive a KILL for ours.
fn start_guard(tty: &Tty) -> Option<Child> {
    let mut guard = Command::new(SHELL);
    guard.args(["-c", r#"while read -r line; do last=$line; done; printf %s "$last""#]);
    guard.stdin(Stdio::piped()).stdout(tty.as_fd().try_clone_to_owned().ok()?);
    guard.stderr(Stdio::null()).process_group(0).spawn().ok()
}
