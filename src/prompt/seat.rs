//! A prompt's place at the terminal: waiting for it, holding it, and giving it up.

use std::os::unix::process::parent_id;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::process::capture;
use crate::system::mailbox::{self, Mailbox};
use crate::system::signals::{self, SIGTTOU};
use crate::system::streams;
use crate::terminal::toast::Toast;
use crate::terminal::{Canvas, Key, Keyboard, Painter, RawMode, Size, Tty, Turn};
use crate::text;

/// Nothing tells a running job that `fg` has been typed, so it looks.
const BACKGROUND_POLL: Duration = Duration::from_millis(100);
const QUEUE_POLL: Duration = Duration::from_millis(25);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Waiting {
    NotYet,
    Background,
    Queued,
    /// It has had its turn, whether or not it has it now.
    Seen,
}

struct Screen {
    painter: Painter,
    raw: RawMode,
}

pub struct Seat {
    pub tty: Tty,
    pub canvas: Canvas,
    // In this order, so that the terminal is restored before the next prompt may have it.
    screen: Option<Screen>,
    pub turn: Option<Turn>,
    waiting: Waiting,
    told_of_background: bool,
    parent: u32,
    /// Other processes' lines, which would vanish with the alternate screen.
    held: Vec<String>,
}

impl Seat {
    pub fn new(tty: Tty, canvas: Canvas) -> Self {
        let (waiting, parent) = (Waiting::NotYet, parent_id());
        Self {
            tty,
            canvas,
            screen: None,
            turn: None,
            waiting,
            told_of_background: false,
            parent,
            held: Vec::new(),
        }
    }

    pub fn is_taken(&self) -> bool {
        self.screen.is_some()
    }

    pub fn has_tried(&self) -> bool {
        self.waiting != Waiting::NotYet
    }

    /// Whether another prompt has kept this one from ever being seen.
    pub fn is_queued(&self) -> bool {
        self.waiting == Waiting::Queued
    }

    /// Takes the terminal if it is free, and drops what was typed ahead if given the keyboard.
    /// Otherwise says when to try again.
    pub fn try_take(&mut self, to_clear: Option<&mut Keyboard>) -> Result<Option<Duration>> {
        if !self.tty.is_foreground() {
            return self.wait_in_background().map(|()| Some(BACKGROUND_POLL));
        }
        if self.is_taken() {
            return Ok(None);
        }
        self.turn = self.turn.take().or_else(Turn::try_take);
        let Some(turn) = &self.turn else {
            self.note(Waiting::Queued);
            return Ok(Some(QUEUE_POLL));
        };
        capture::await_earlier_output();
        let raw = RawMode::enter(&self.tty, turn, self.canvas)?;
        if let Some(keyboard) = to_clear {
            keyboard.drop_typed_ahead(&self.tty)?;
        }
        self.screen =
            Some(Screen { painter: Painter::new(self.canvas, self.tty.known_size()), raw });
        self.waiting = Waiting::Seen;
        Ok(None)
    }

    fn note(&mut self, waiting: Waiting) {
        if self.waiting != Waiting::Seen {
            self.waiting = waiting;
        }
    }

    fn wait_in_background(&mut self) -> Result<()> {
        self.give_up();
        self.note(Waiting::Background);
        if self.tty.is_closed() {
            return Err(Tty::closed());
        }
        if parent_id() != self.parent {
            return Err(Error::failed(
                "the script has ended, and with it its hold on the terminal",
            ));
        }
        if !std::mem::replace(&mut self.told_of_background, true) {
            let advice = "waiting in the background: type fg, or use timeout --foreground";
            signals::while_blocking(SIGTTOU, || streams::note(advice));
        }
        Ok(())
    }

    /// Draws, if the terminal is ours. `work` gets the terminal's size.
    pub fn paint(&mut self, work: impl FnOnce(&mut Painter, Size)) -> Result<()> {
        let Some(Screen { painter, .. }) =
            self.screen.as_mut().filter(|_| self.tty.is_foreground())
        else {
            return Ok(());
        };
        work(painter, self.tty.size());
        self.tty.write(&painter.take_output())
    }

    /// Prints what other processes have sent, except the toasts that `keep` takes to show for a while.
    pub fn read_mail(&mut self, mut keep: impl FnMut(Toast) -> Option<Toast>) -> Result<()> {
        let messages = self.mailbox().map(Mailbox::collect).unwrap_or_default();
        for message in messages {
            let lines = match (message.split_first(), Toast::receive(&message)) {
                (Some((&mailbox::LINES, lines)), _) => String::from_utf8_lossy(lines).into_owned(),
                (_, toast) => toast
                    .and_then(&mut keep)
                    .map(|toast| text::visible(toast.as_line()))
                    .unwrap_or_default(),
            };
            let lines = text::visible_lines(&lines);
            match self.canvas {
                Canvas::FullScreen => self.held.extend(lines.map(|line| line + "\r\n")),
                _ => self
                    .paint(|painter, size| lines.for_each(|line| painter.interject(&line, size)))?,
            }
        }
        Ok(())
    }

    pub fn mailbox(&self) -> Option<&Mailbox> {
        self.turn.as_ref()?.mailbox.as_ref()
    }

    pub fn suspends(&self, key: &Key) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.raw.suspend_key.as_ref() == Some(key))
    }

    /// Leaves a clean terminal to an editor, but keeps the turn.
    pub fn lend(&mut self) -> Result<()> {
        self.paint(Painter::erase)?;
        self.screen.iter().for_each(|screen| screen.raw.lend());
        Ok(())
    }

    /// After an editor, or a stop that we could not see coming: [`Self::try_take`] starts anew.
    pub fn reset_if_disturbed(&mut self) {
        self.screen.take_if(|screen| !screen.raw.is_intact(&self.tty));
    }

    /// Also of the turn: a stopped job must not keep the shell's next prompt waiting.
    pub fn give_up(&mut self) {
        let _ = self.paint(Painter::erase).and_then(|()| self.read_mail(Some));
        self.screen = None;
        for line in self.held.drain(..) {
            let _ = self.tty.write(&line);
        }
        self.turn = None;
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.give_up();
    }
}
