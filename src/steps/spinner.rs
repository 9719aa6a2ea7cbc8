//! `ask spin`: a spinner that stands in for a step's output.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::WhileKeysAreRead;
use super::held_output::{Disposal, HeldOutput};
use crate::process::supervisor::Companion;
use crate::style::Line;
use crate::system::notes;
use crate::system::streams::Stream;
use crate::system::uncounted::Uncounted;
use crate::system::wakeups::Wakeups;
use crate::terminal::StatusLine;
use crate::text::excerpt::Excerpt;
use crate::text::{escape, units};

/// How much of the output's end is searched for its latest line.
const TAIL: usize = 2048;
/// An unfinished line that is younger than this may be a prompt.
const PROMPT_AGE: Duration = Duration::from_millis(400);

/// An editor starts with this, even if it reads its keys from another terminal than it writes to.
const ALTERNATE_SCREEN: &[u8] = b"\x1b[?1049h";

/// The output that a spinner hides. Both of the command's streams write to it.
pub struct HiddenOutput(Mutex<Hidden>);

struct Hidden {
    /// This is `None` once the output has been revealed, after which it passes through.
    held: Option<HeldOutput>,
    stderr: Uncounted,
    tail: Vec<u8>,
    last_write: Instant,
    may_hold_secret: bool,
    wants_screen: bool,
}

impl HiddenOutput {
    pub fn new() -> Self {
        Self(Mutex::new(Hidden {
            held: Some(HeldOutput::new()),
            stderr: Uncounted::varying(Stream::Stderr, None),
            tail: Vec::new(),
            last_write: Instant::now(),
            may_hold_secret: false,
            wants_screen: false,
        }))
    }

    fn lock(&self) -> MutexGuard<'_, Hidden> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, bytes: &[u8]) -> io::Result<()> {
        let hidden = &mut *self.lock();
        let Some(held) = &mut hidden.held else { return hidden.stderr.write(bytes) };
        // Too much output must not fail the command, and its end matters most.
        if held.add(bytes).is_err() {
            *held = HeldOutput::new();
            held.add(&[b"ask: earlier output is left out\n", bytes].concat())?;
        }
        hidden.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(TAIL)..]);
        hidden.tail.drain(..hidden.tail.len().saturating_sub(TAIL));
        hidden.last_write = Instant::now();
        hidden.wants_screen |= memchr::memmem::find(bytes, ALTERNATE_SCREEN).is_some();
        Ok(())
    }

    /// Keeps the output from ever being shown.
    pub fn mark_secret(&self) {
        self.lock().may_hold_secret = true;
    }

    fn reveal(&self) {
        let mut hidden = self.lock();
        if let Some(held) = hidden.held.take()
            && !hidden.may_hold_secret
        {
            // Under `make -j`, another job's prompt may be on the screen.
            let _ = held.for_each_block(|block| match notes::send_to_open_prompt(block) {
                true => Ok(()),
                false => hidden.stderr.write(block),
            });
        }
    }

    /// Shows the output of a try that has failed.
    pub fn finish(&self, disposal: Disposal, status: &StatusLine) {
        match disposal {
            Disposal::Succeeded => {}
            Disposal::FailedWithSecret => {
                notes::note("the output is not shown, because it may hold a secret")
            }
            Disposal::Failed => {
                let _screen = status.take_screen();
                if self.lock().tail.last().is_some_and(|&last| last != b'\n') {
                    let _ = self.add(b"\n");
                }
                self.reveal();
            }
        }
    }

    /// Returns the latest line, and whether it may be a prompt.
    fn latest_line(&self) -> (Line, bool) {
        let hidden = self.lock();
        let text = if hidden.may_hold_secret {
            Vec::new()
        } else {
            escape::without_control_sequences(&hidden.tail)
        };
        let line = Excerpt::of_whole(&text).last_lines(1).concat();
        (
            Line::from_output(line.as_bytes()),
            !text.ends_with(b"\n") && !line.is_empty() && hidden.last_write.elapsed() < PROMPT_AGE,
        )
    }
}

/// Moves while the command runs.
pub struct Spinner<'a> {
    title: &'a str,
    status: &'a mut StatusLine,
    output: &'a HiddenOutput,
    /// Says whether the command reads single keys.
    wants_keys: &'a dyn Fn() -> bool,
    on_keys: WhileKeysAreRead,
    started: Instant,
    /// This is `None` once the spinner has made way for good.
    next_frame: Option<Instant>,
}

impl<'a> Spinner<'a> {
    pub fn new(
        title: &'a str,
        status: &'a mut StatusLine,
        output: &'a HiddenOutput,
        wants_keys: &'a dyn Fn() -> bool,
        on_keys: WhileKeysAreRead,
    ) -> Self {
        let started = Instant::now();
        Self { title, status, output, wants_keys, on_keys, started, next_frame: Some(started) }
    }

    fn draw(&mut self) {
        let (theme, elapsed) = (self.status.theme, self.started.elapsed());
        let frame = (elapsed.as_millis() / StatusLine::FRAME_INTERVAL.as_millis()) as usize;
        let mark = theme.accent(theme.marks.spinner[frame % theme.marks.spinner.len()]);
        let title = theme.cut(theme.title(self.title), self.status.columns().saturating_sub(10));
        let (latest, may_be_prompt) = self.output.latest_line();
        let line = mark
            + " "
            + title
            + theme.hint(format!(" {}  {}", units::elapsed(elapsed), latest.text().trim()));
        self.status.draw(line, may_be_prompt || self.on_keys == WhileKeysAreRead::Stay);
    }
}

impl Companion for Spinner<'_> {
    fn poll(&mut self) {
        // A pager or an editor that nobody can see would look like a hang.
        let yields_to_keys = self.on_keys == WhileKeysAreRead::MakeWay && (self.wants_keys)();
        if self.next_frame.take_if(|_| yields_to_keys || self.output.lock().wants_screen).is_some()
        {
            self.status.erase();
            self.output.reveal();
        }
        if self.next_frame.is_some_and(|due| due <= Instant::now()) {
            self.draw();
            self.next_frame = Some(Instant::now() + StatusLine::FRAME_INTERVAL);
        }
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        wakeups.at(self.next_frame);
    }

    fn stop(&mut self) {
        self.status.erase();
    }
}

impl Drop for Spinner<'_> {
    fn drop(&mut self) {
        self.status.finish();
    }
}
