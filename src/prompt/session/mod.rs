//! The loop itself. It returns to its caller with each event, and keeps the screen meanwhile.

mod keys;
mod pause;
mod sleep;

use std::time::Instant;

use super::seat::Seat;
use super::toasts::Toasts;
use crate::error::Result;
use crate::process::helper::{Check, Editor};
use crate::system::mailbox::Mailbox;
use crate::system::signals::{self, SIGCONT, SIGTSTP, SIGWINCH, SignalGuard};
use crate::system::wait_limits::WaitLimits;
use crate::terminal::{Canvas, Frame, Keyboard, Painter, Size, Tty};
use crate::widgets::{Look, Message, Theme, View, Widget};

pub enum Event<R> {
    Report(R),
    /// A worker has news, such as the end of a list.
    Woken,
    /// There may be a remote answer.
    Mail,
    Expired,
}

/// How the caller hears of remote answers.
#[derive(Clone, Copy)]
pub enum News<'a> {
    None,
    Expected(Option<&'a Mailbox>),
}

enum Helper {
    Check(Check, Instant),
    Editor(Editor),
}

pub struct Session {
    theme: Theme,
    wait_limits: WaitLimits,
    keyboard: Keyboard,
    toasts: Toasts,
    /// Keys are to be discarded before anything else happens.
    owes_pause: bool,
    last_mail: Instant,
    // In this order, so that signals are caught until the terminal has been restored.
    helper: Option<Helper>,
    seat: Option<Seat>,
    _signals: SignalGuard,
}

impl Session {
    /// Without a terminal it only waits: for the deadline, or for mail.
    pub fn inline(tty: Option<Tty>, look: Look, wait_limits: WaitLimits) -> Result<Self> {
        let canvas = if look.plain { Canvas::Plain } else { Canvas::Inline };
        Self::new(tty.map(|tty| Seat::new(tty, canvas)), look, wait_limits)
    }

    pub fn full_screen(tty: Tty, look: Look) -> Result<Self> {
        Self::new(Some(Seat::new(tty, Canvas::FullScreen)), look, WaitLimits::default())
    }

    fn new(seat: Option<Seat>, look: Look, wait_limits: WaitLimits) -> Result<Self> {
        Ok(Self {
            _signals: SignalGuard::start(&[SIGWINCH, SIGTSTP, SIGCONT])?,
            theme: Theme::new(look),
            wait_limits,
            keyboard: Keyboard::default(),
            toasts: Toasts::default(),
            owes_pause: false,
            last_mail: Instant::now(),
            helper: None,
            seat,
        })
    }

    pub fn is_queued(&self) -> bool {
        self.seat.as_ref().is_some_and(Seat::is_queued)
    }

    pub fn is_on_screen(&self) -> bool {
        self.seat.as_ref().is_some_and(Seat::is_taken)
    }

    fn is_editing(&self) -> bool {
        matches!(self.helper, Some(Helper::Editor(_)))
    }

    pub fn next<W: Widget>(&mut self, widget: &mut W, news: News) -> Result<Event<W::Report>> {
        loop {
            self.obey_signals()?;
            self.wait_limits.check_watched_pid()?;
            if self.wait_limits.expired() && self.seat.as_ref().is_none_or(Seat::has_tried) {
                return Ok(Event::Expired);
            }
            let result = self.helper_result()?;
            let mut retry = None;
            if !self.is_editing()
                && let Some(seat) = &mut self.seat
            {
                let to_clear = (!widget.takes_typed_ahead()).then_some(&mut self.keyboard);
                retry = seat.try_take(to_clear)?;
            }
            if let Some(report) = self.feed(widget, result)? {
                return Ok(Event::Report(report));
            }
            self.draw(widget)?;
            if let Some(event) = self.sleep(retry, news)? {
                return Ok(event);
            }
        }
    }

    fn obey_signals(&mut self) -> Result<()> {
        signals::check()?;
        if signals::take(SIGTSTP).is_some() {
            match (&mut self.seat, &self.helper) {
                // The editor sees to the screen.
                (Some(seat), Some(Helper::Editor(_))) => seat.turn = None,
                (Some(seat), _) => seat.give_up(),
                (None, _) => {}
            }
            signals::stop();
        }
        if signals::take(SIGCONT).is_some() && !self.is_editing() {
            self.seat.iter_mut().for_each(Seat::reset_if_disturbed);
        }
        Ok(())
    }

    fn helper_result(&mut self) -> Result<Option<Message>> {
        let result = match &mut self.helper {
            Some(Helper::Check(check, _)) => check.verdict()?.map(Message::Checked),
            Some(Helper::Editor(editor)) => editor.text()?.map(Message::Edited),
            None => None,
        };
        if result.is_some() {
            self.end_helper();
        }
        Ok(result)
    }

    fn end_helper(&mut self) {
        if self.helper.take().is_some() {
            self.seat.iter_mut().for_each(Seat::reset_if_disturbed);
        }
    }

    fn draw(&mut self, widget: &mut impl Widget) -> Result<()> {
        self.toasts.expire();
        let Self {
            seat: Some(seat), toasts, theme, helper: None | Some(Helper::Check(..)), ..
        } = self
        else {
            return Ok(());
        };
        seat.read_mail(|toast| {
            if theme.look.plain {
                Some(toast)
            } else {
                toasts.add(toast);
                None
            }
        })?;
        let time_left = self.wait_limits.time_left();
        seat.paint(|painter, terminal| {
            let size = usable(terminal);
            let mut lines = toasts.rows(theme, size);
            let view =
                View { size: Size { rows: size.rows - lines.len(), ..size }, theme, time_left };
            let mut frame = widget.draw(&view);
            let cursor = (lines.len() + frame.cursor.0, frame.cursor.1);
            lines.append(&mut frame.lines);
            painter.paint(Frame { lines, cursor, ..frame }, terminal);
        })
    }

    /// Leaves the line that `line` makes for the given width, if any, and restores the terminal.
    pub fn close(mut self, line: impl FnOnce(&Theme, usize) -> Option<String>) -> Result<()> {
        let was_editing = self.is_editing();
        self.end_helper();
        let Some(seat) = &mut self.seat else { return Ok(()) };
        if was_editing {
            seat.try_take(Some(&mut self.keyboard))?;
        }
        let theme = &self.theme;
        let _ = seat.read_mail(Some);
        let _ = seat.paint(|painter: &mut Painter, terminal| {
            match line(theme, usable(terminal).columns) {
                Some(line) => painter.leave(&line, terminal),
                None => painter.erase(terminal),
            }
        });
        self.pay_pause()
    }
}

/// The last column stays empty: terminals disagree on where the cursor is once it is written.
fn usable(terminal: Size) -> Size {
    Size { columns: terminal.columns.saturating_sub(1).max(1), ..terminal }
}
