//! The event loop of a prompt. It returns to its caller with each event, and keeps the screen.

mod discard;
mod keys;

use std::time::{Duration, Instant};

use self::discard::Discard;
use super::toasts::Toasts;
use crate::error::Result;
use crate::process::helper::{Editor, Validation};
use crate::system::mailbox::Mailbox;
use crate::system::signals::{self, SIGCONT, SIGTSTP, SIGWINCH, SignalGuard};
use crate::system::task::Task;
use crate::system::wait_limits::WaitLimits;
use crate::system::wakeups::Wakeups;
use crate::terminal::{Canvas, Frame, Painter, Size, TerminalLease, Tty};
use crate::widgets::{Look, Message, Theme, View, Widget};

/// Keys typed during a short validation stay unread, for whichever prompt comes next. During a
/// longer one they are read, so that Esc works.
const SHORT_VALIDATION: Duration = Duration::from_millis(300);
const MAIL_POLL: Duration = Duration::from_secs(1);
const MAIL_POLL_WITHOUT_MAILBOX: Duration = Duration::from_millis(50);

pub enum Event<R> {
    Report(R),
    /// A worker may have news, such as the end of a list.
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

/// Work that the widget has asked for and is waiting on.
enum Helper {
    Validation { validation: Box<Validation>, started: Instant },
    Editor(Editor),
    Completion { task: Task<Vec<String>>, started: Instant },
}

pub struct Prompt {
    theme: Theme,
    wait_limits: WaitLimits,
    toasts: Toasts,
    /// Keys that are to be discarded before anything else happens.
    discard: Option<Discard>,
    last_mail: Instant,
    // These are dropped in this order, so signals are caught until the terminal is restored.
    helper: Option<Helper>,
    lease: Option<TerminalLease>,
    _signals: SignalGuard,
}

impl Prompt {
    /// Without a terminal it only waits: for the deadline, or for mail.
    pub fn inline(tty: Option<Tty>, look: Look, wait_limits: WaitLimits) -> Result<Self> {
        Self::new(tty, if look.plain { Canvas::Plain } else { Canvas::Inline }, look, wait_limits)
    }

    pub fn full_screen(tty: Tty, look: Look) -> Result<Self> {
        Self::new(Some(tty), Canvas::FullScreen, look, WaitLimits::default())
    }

    fn new(
        mut tty: Option<Tty>,
        canvas: Canvas,
        look: Look,
        wait_limits: WaitLimits,
    ) -> Result<Self> {
        tty.iter_mut().for_each(|tty| tty.deadline = wait_limits.deadline);
        Ok(Self {
            _signals: SignalGuard::start(&[SIGWINCH, SIGTSTP, SIGCONT])?,
            theme: Theme::new(look),
            wait_limits,
            toasts: Toasts::default(),
            discard: None,
            last_mail: Instant::now(),
            helper: None,
            lease: tty.map(|tty| TerminalLease::new(tty, canvas)),
        })
    }

    pub fn is_queued(&self) -> bool {
        self.lease.as_ref().is_some_and(TerminalLease::was_always_queued)
    }

    pub fn is_on_screen(&self) -> bool {
        self.lease.as_ref().is_some_and(TerminalLease::is_held)
    }

    fn is_editing(&self) -> bool {
        matches!(self.helper, Some(Helper::Editor(_)))
    }

    pub fn next<W: Widget>(&mut self, widget: &mut W, news: News) -> Result<Event<W::Report>> {
        self.obey_signals()?;
        self.wait_limits.check_watched_pid()?;
        let has_expired = self.wait_limits.expired();
        if let Some(report) = self.poll(widget)? {
            return Ok(Event::Report(report));
        }
        if has_expired {
            return Ok(Event::Expired);
        }
        let (mailbox, mail_due) = match news {
            News::None => (None, None),
            News::Expected(mailbox) => (
                mailbox,
                Some(self.last_mail + mailbox.map_or(MAIL_POLL_WITHOUT_MAILBOX, |_| MAIL_POLL)),
            ),
        };
        let mut wakeups = Wakeups::default();
        self.add_wakeups(widget, &mut wakeups);
        wakeups.at(mail_due);
        mailbox.into_iter().for_each(|mailbox| wakeups.when_readable(mailbox));
        wakeups.wait()?;
        if mailbox.is_some_and(|mailbox| !mailbox.collect().is_empty())
            || mail_due.is_some_and(|due| due <= Instant::now())
        {
            self.last_mail = Instant::now();
            return Ok(Event::Mail);
        }
        Ok(Event::Woken)
    }

    /// Handles all that has happened, and draws. It returns early if the widget has a report.
    fn poll<W: Widget>(&mut self, widget: &mut W) -> Result<Option<W::Report>> {
        let result = self.helper_result()?;
        if self.is_editing() {
            return Ok(None);
        }
        let is_reading = self.deaf_until().is_none();
        if let Some(lease) = &mut self.lease {
            if lease.try_take()? && !widget.input_rules().takes_typed_ahead {
                lease.keyboard.drop_typed_ahead(&lease.tty)?;
            }
            // After a helper's result, the question may end, and unread keys are not for it.
            if lease.is_held() && is_reading && result.is_none() && self.discard.is_none() {
                lease.keyboard.read(&lease.tty, widget.input_rules().lines)?;
            }
        }
        let report = self.feed(widget, result)?;
        if report.is_none() {
            self.draw(widget)?;
        }
        Ok(report)
    }

    fn add_wakeups<'a>(&'a self, widget: &impl Widget, wakeups: &mut Wakeups<'a>) {
        wakeups.after(self.wait_limits.longest_sleep());
        let Some(lease) = self.lease.as_ref().filter(|_| !self.is_editing()) else { return };
        lease.add_wakeups(wakeups);
        if !lease.is_held() {
            return;
        }
        wakeups.at(self.toasts.next_expiry());
        wakeups.at(self.pause_deadline(widget));
        let next_second = |left: Duration| Duration::new(0, left.subsec_nanos() + 1_000_000);
        wakeups.after(self.wait_limits.time_left().map(next_second));
        match self.deaf_until() {
            Some(until) => wakeups.at(until),
            None => {
                wakeups.when_readable(&lease.tty);
                // While a helper works, the keys in the queue wait for it and not for a moment.
                let lines = if self.helper.is_some() {
                    Default::default()
                } else {
                    widget.input_rules().lines
                };
                wakeups.at(lease.keyboard.queue.next_deadline(lines));
            }
        }
    }

    /// Returns until when keys are left unread.
    fn deaf_until(&self) -> Option<Instant> {
        let Some(Helper::Validation { started, .. } | Helper::Completion { started, .. }) =
            self.helper
        else {
            return None;
        };
        Some(started + SHORT_VALIDATION).filter(|until| *until > Instant::now())
    }

    fn obey_signals(&mut self) -> Result<()> {
        signals::check()?;
        let is_editing = self.is_editing();
        if signals::take(SIGTSTP) {
            match &mut self.lease {
                // The editor restores the screen itself.
                Some(lease) if is_editing => lease.unlock(),
                Some(lease) => lease.release(),
                None => {}
            }
            signals::stop();
        }
        if signals::take(SIGCONT) && !is_editing {
            self.lease.iter_mut().for_each(TerminalLease::reset_if_disturbed);
        }
        Ok(())
    }

    fn helper_result(&mut self) -> Result<Option<Message>> {
        let result = match &mut self.helper {
            Some(Helper::Validation { validation, .. }) => validation.poll()?.map(Message::Checked),
            Some(Helper::Editor(editor)) => editor.text()?.map(Message::Edited),
            Some(Helper::Completion { task, .. }) => task.poll().map(Message::Completed),
            None => None,
        };
        if result.is_some() {
            self.end_helper();
        }
        Ok(result)
    }

    fn end_helper(&mut self) {
        if self.helper.take().is_some() {
            self.lease.iter_mut().for_each(TerminalLease::reset_if_disturbed);
        }
    }

    fn draw(&mut self, widget: &mut impl Widget) -> Result<()> {
        let is_editing = self.is_editing();
        let Self { lease: Some(lease), toasts, theme, .. } = self else { return Ok(()) };
        if is_editing {
            return Ok(());
        }
        toasts.expire();
        if theme.look.plain {
            lease.print_messages()?;
        } else {
            lease.receive_messages()?.into_iter().for_each(|toast| toasts.add(toast));
        }
        let time_left = self.wait_limits.time_left();
        lease.paint(|painter, terminal| {
            let size = usable(terminal);
            let mut lines = toasts.rows(theme, size);
            let view =
                View { size: Size { rows: size.rows - lines.len(), ..size }, theme, time_left };
            let mut frame = widget.draw(&view);
            let cursor = (lines.len() + frame.cursor.0, frame.cursor.1);
            lines.append(&mut frame.lines);
            painter.is_screen_shared = widget.shares_screen();
            painter.paint(Frame { lines, cursor, ..frame }, terminal);
        })
    }

    /// Leaves the line that `line` makes for the given width, if any, and restores the terminal.
    pub fn close(mut self, line: impl FnOnce(&Theme, usize) -> Option<String>) -> Result<()> {
        let was_editing = self.is_editing();
        self.end_helper();
        let Some(lease) = &mut self.lease else { return Ok(()) };
        if was_editing && lease.try_take()? {
            lease.keyboard.drop_typed_ahead(&lease.tty)?;
        }
        let theme = &self.theme;
        let _ = lease.print_messages();
        let _ = lease.paint(|painter: &mut Painter, terminal| {
            match line(theme, usable(terminal).columns) {
                Some(line) => painter.leave(&line, terminal),
                None => painter.erase(terminal),
            }
        });
        self.discard_trailing_keys()
    }
}

/// The last column stays empty: terminals disagree on where the cursor is once it is written.
fn usable(terminal: Size) -> Size {
    Size { columns: terminal.columns.saturating_sub(1).max(1), ..terminal }
}
