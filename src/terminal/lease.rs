//! A prompt's use of the terminal: waiting for it, holding it, and giving it back.

use std::time::{Duration, Instant};

use super::presence_check::{Due, PresenceCheck};
use super::toast::Toast;
use super::{Absence, Canvas, Key, Keyboard, Painter, RawMode, Size, StatusLine, Tty, TtyLock};
use crate::environment;
use crate::error::{Error, Result};
use crate::style::Line;
use crate::system::mailbox::{Mailbox, Message};
use crate::system::signals::{self, SIGTTOU};
use crate::system::wakeups::Wakeups;
use crate::system::watchers::TerminalHold;
use crate::system::{notes, processes};

/// Nothing tells a running job that `fg` has been typed, so it checks this often.
const BACKGROUND_INTERVAL: Duration = Duration::from_millis(100);
const QUEUE_INTERVAL: Duration = Duration::from_millis(25);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    /// The terminal is not held, and there is no reason to wait before asking for it.
    Released,
    InBackground,
    /// Another prompt holds the terminal.
    Queued,
    Held,
}

struct Screen {
    painter: Painter,
    raw: RawMode,
    /// This is dropped last, when the keys that are left are those for the next reader.
    _hold: TerminalHold,
}

pub struct TerminalLease {
    pub tty: Tty,
    pub canvas: Canvas,
    pub keyboard: Keyboard,
    screen: Option<Screen>,
    lock: Option<TtyLock>,
    status: Status,
    presence_check: PresenceCheck,
    was_ever_held: bool,
    has_explained_background: bool,
    parent: i32,
    /// Other processes' lines, which would vanish with the alternate screen if printed on it.
    postponed_lines: Vec<String>,
}

impl TerminalLease {
    pub fn new(tty: Tty, canvas: Canvas) -> Self {
        let may_hang = tty.may_be_unattended && tty.deadline.is_none() && canvas != Canvas::Plain;
        Self {
            presence_check: if may_hang { PresenceCheck::Pending } else { PresenceCheck::Unneeded },
            tty,
            canvas,
            keyboard: Keyboard::default(),
            screen: None,
            lock: None,
            status: Status::Released,
            was_ever_held: false,
            has_explained_background: false,
            parent: processes::parent_id(),
            postponed_lines: Vec::new(),
        }
    }

    pub fn is_held(&self) -> bool {
        self.screen.is_some()
    }

    /// Says whether another prompt has kept this one from ever being shown.
    pub fn was_always_queued(&self) -> bool {
        self.status == Status::Queued && !self.was_ever_held
    }

    /// Takes the terminal if it is free, and says whether it has been taken just now.
    pub fn try_take(&mut self) -> Result<bool> {
        if !self.tty.is_foreground() {
            return self.wait_in_background().map(|()| false);
        }
        if self.is_held() {
            return Ok(false);
        }
        if self.lock.is_none() {
            self.lock = TtyLock::try_take(&self.tty)?;
        }
        let Some(lock) = &self.lock else {
            self.status = Status::Queued;
            return Ok(false);
        };
        // This also keeps the prompt from overtaking what the script has just printed, which may be
        // the very plan that it asks about.
        let _hold = TerminalHold::start();
        self.tty.write(StatusLine::making_way(&self.tty))?;
        let raw = RawMode::enter(&self.tty, lock, self.canvas)?;
        self.keyboard.start(&self.tty);
        let painter =
            Painter::new(self.canvas, self.tty.known_size(), environment::terminal_rewraps());
        self.screen = Some(Screen { painter, raw, _hold });
        (self.status, self.was_ever_held) = (Status::Held, true);
        self.presence_check.restart(Instant::now());
        Ok(true)
    }

    /// Fails if the terminal has been silent for too long. Call this after reading its keys.
    pub fn check_presence(&mut self) -> Result<()> {
        if self.keyboard.queue.last_byte_time().is_some() {
            self.presence_check = PresenceCheck::Unneeded;
        }
        match self.presence_check.due(Instant::now()) {
            Some(Due::SendQuery) => self.keyboard.query(&self.tty),
            Some(Due::GiveUp) => Err(Absence::Silent.error()),
            None => Ok(()),
        }
    }

    fn wait_in_background(&mut self) -> Result<()> {
        self.release();
        self.status = Status::InBackground;
        if self.tty.is_closed() {
            return Err(Tty::closed());
        }
        if processes::parent_id() != self.parent {
            return Err(Error::failed("the script has ended, so the terminal is no longer ours"));
        }
        if !std::mem::replace(&mut self.has_explained_background, true) {
            let advice = "waiting in the background: type fg, or use timeout --foreground";
            signals::while_blocking(SIGTTOU, || notes::note(advice));
        }
        Ok(())
    }

    /// Adds the next try for the terminal or, once it is held, messages from other processes.
    pub fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        match self.status {
            Status::Released => wakeups.after(Duration::ZERO),
            Status::InBackground => wakeups.after(BACKGROUND_INTERVAL),
            Status::Queued => wakeups.after(QUEUE_INTERVAL),
            Status::Held => {
                wakeups.at(self.presence_check.next_moment());
                if let Some(mailbox) = self.mailbox() {
                    wakeups.when_readable(mailbox);
                }
            }
        }
    }

    /// Draws, if the terminal is held. `draw` is given the terminal's size.
    pub fn paint(&mut self, draw: impl FnOnce(&mut Painter, Size)) -> Result<()> {
        let Some(screen) = &mut self.screen else {
            return Ok(());
        };
        if !self.tty.is_foreground() {
            return Ok(());
        }
        draw(&mut screen.painter, self.tty.size());
        self.tty.write(screen.painter.take_output())
    }

    /// Takes down what is drawn, and goes on to draw on another canvas.
    pub fn set_canvas(&mut self, canvas: Canvas) -> Result<()> {
        if canvas == self.canvas {
            return Ok(());
        }
        self.paint(Painter::erase)?;
        let earlier = std::mem::replace(&mut self.canvas, canvas);
        let Some(screen) = &mut self.screen else { return Ok(()) };
        self.tty.write(earlier.switch_off())?;
        screen.raw.set_canvas(canvas);
        screen.painter =
            Painter::new(canvas, self.tty.known_size(), environment::terminal_rewraps());
        self.tty.write(self.postponed_lines.drain(..).collect::<String>())
    }

    /// Prints the notes that other processes have sent, and returns their toasts.
    pub fn receive_messages(&mut self) -> Result<Vec<Toast>> {
        let mut toasts = Vec::new();
        let messages = self.mailbox().into_iter().flat_map(Mailbox::messages);
        for message in Vec::from_iter(messages.map(|(message, _)| message)) {
            match message {
                Message::Lines(lines) => self.print(&lines.lossy())?,
                Message::Toast { level, text } => toasts.push(Toast { level, text }),
                _ => {}
            }
        }
        Ok(toasts)
    }

    /// Prints all that other processes have sent, toasts included, as lines that stay.
    pub fn print_messages(&mut self) -> Result<()> {
        let toasts = self.receive_messages()?;
        toasts.iter().try_for_each(|toast| self.print(&toast.as_line().render()))
    }

    fn print(&mut self, lines: &str) -> Result<()> {
        // They come from another `ask` of this user, which has made them safe and may have styled them.
        let has_colour = self.canvas != Canvas::Plain && environment::allows_colour();
        let lines = Line::from_text(lines)
            .map(|line| if has_colour { line } else { line.without_styles() }.render());
        if self.canvas == Canvas::FullScreen {
            self.postponed_lines.extend(lines.map(|line| line + "\r\n"));
            return Ok(());
        }
        self.paint(|painter, size| lines.for_each(|line| painter.interject(&line, size)))
    }

    fn mailbox(&self) -> Option<&Mailbox> {
        self.lock.as_ref()?.mailbox.as_ref()
    }

    pub fn is_suspend_key(&self, key: &Key) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.raw.suspend_key.as_ref() == Some(key))
    }

    /// Leaves a clean terminal to an editor, but keeps other prompts waiting.
    pub fn lend(&mut self) -> Result<()> {
        self.paint(Painter::erase)?;
        self.keyboard.finish(&self.tty);
        if let Some(screen) = &self.screen {
            screen.raw.lend();
        }
        Ok(())
    }

    /// Lets other prompts have the terminal while an editor that it was lent to is stopped.
    pub fn unlock(&mut self) {
        self.lock = None;
    }

    /// Makes [`Self::try_take`] start anew if an editor or a shell has changed the terminal.
    pub fn reset_if_disturbed(&mut self) {
        if self.screen.take_if(|screen| !screen.raw.is_in_effect(&self.tty)).is_some() {
            self.status = Status::Released;
        }
    }

    /// Erases the prompt, restores the terminal, and lets the next prompt have it.
    pub fn release(&mut self) {
        let _ = self.paint(Painter::erase).and_then(|()| self.print_messages());
        if self.is_held() && self.tty.is_foreground() {
            self.keyboard.finish(&self.tty);
        }
        self.screen = None;
        for line in self.postponed_lines.drain(..) {
            let _ = self.tty.write(&line);
        }
        (self.lock, self.status) = (None, Status::Released);
    }
}

impl Drop for TerminalLease {
    fn drop(&mut self) {
        self.release();
    }
}
