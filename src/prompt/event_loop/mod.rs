//! The event loop of a prompt, in two halves: [`Prompt::poll`] handles all that has happened, and
//! [`Prompt::add_wakeups`] says what to wait for next. The caller can so wait for other things too.

mod discard;
mod keys;

use std::time::{Duration, Instant};

use self::discard::Discard;
use super::jobs::Jobs;
use super::toasts::Toasts;
use crate::error::{Error, Failure, Result};
use crate::question_io::{Editor, Validation};
use crate::style::{Line, Size, Theme};
use crate::system::following::Following;
use crate::system::signals::{self, SIGCONT, SIGTSTP, SIGWINCH, SignalGuard};
use crate::system::task::Task;
use crate::system::wait_limits::WaitLimits;
use crate::system::wakeups::Wakeups;
use crate::system::watchers::Role;
use crate::terminal::{Canvas, Painter, TerminalLease, Tty};
use crate::widgets::{Message, TypedAhead, View, Widget};

/// Keys typed during a short validation stay unread, for whichever prompt comes next. During a
/// longer one they are read, so that Esc works.
const SHORT_VALIDATION: Duration = Duration::from_millis(300);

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
    /// When the prompt was opened, or an editor last ended.
    resumed: Instant,
    /// Keys that are to be discarded before anything else happens.
    discard: Option<Discard>,
    jobs: Jobs,
    /// The canvas that is drawn on unless the widget wants the whole screen.
    canvas: Canvas,
    // These are dropped in this order, so signals are caught until the terminal is restored.
    helper: Option<Helper>,
    lease: TerminalLease,
    _following: Following,
    _signals: SignalGuard,
}

impl Prompt {
    /// Prepares a prompt that is drawn below the cursor.
    pub fn inline(tty: Tty, theme: Theme, wait_limits: WaitLimits) -> Result<Self> {
        Self::new(
            tty,
            if theme.is_plain { Canvas::Plain } else { Canvas::Inline },
            theme,
            wait_limits,
        )
    }

    pub fn full_screen(tty: Tty, theme: Theme, wait_limits: WaitLimits) -> Result<Self> {
        Self::new(tty, Canvas::FullScreen, theme, wait_limits)
    }

    fn new(mut tty: Tty, canvas: Canvas, theme: Theme, wait_limits: WaitLimits) -> Result<Self> {
        tty.deadline = wait_limits.deadline;
        Ok(Self {
            _signals: SignalGuard::start(&[SIGWINCH, SIGTSTP, SIGCONT])?,
            _following: Following::start(Role::Question)?,
            theme,
            wait_limits,
            toasts: Toasts::default(),
            resumed: Instant::now(),
            discard: None,
            jobs: Jobs::default(),
            canvas,
            helper: None,
            lease: TerminalLease::new(tty, canvas),
        })
    }

    /// Says whether another prompt has kept this one from ever being shown.
    pub fn was_always_queued(&self) -> bool {
        self.lease.was_always_queued()
    }

    /// Returns when the person was last seen to be busy with the prompt.
    pub fn last_activity(&self) -> Instant {
        let last_key = self.lease.keyboard.queue.last_key_time.unwrap_or(self.resumed);
        if self.is_editing() { Instant::now() } else { last_key.max(self.resumed) }
    }

    pub fn is_on_screen(&self) -> bool {
        self.lease.is_held()
    }

    fn is_editing(&self) -> bool {
        matches!(self.helper, Some(Helper::Editor(_)))
    }

    /// Runs the widget until it has an event. This is for screens that wait for nothing else.
    pub fn next_event<W: Widget>(&mut self, widget: &mut W) -> Result<W::Event> {
        loop {
            if let Some(event) = self.poll(widget)? {
                return Ok(event);
            }
            if self.wait_limits.expired() {
                return Err(Error::new(Failure::Timeout, "time ran out"));
            }
            let mut wakeups = Wakeups::default();
            wakeups.at(self.wait_limits.deadline);
            self.add_wakeups(widget, &mut wakeups);
            wakeups.wait()?;
        }
    }

    /// Handles all that has happened, and draws. It returns early if the widget has an event.
    pub fn poll<W: Widget>(&mut self, widget: &mut W) -> Result<Option<W::Event>> {
        self.obey_signals()?;
        let result = self.helper_result()?;
        if self.is_editing() {
            return Ok(None);
        }
        // A helper's result may end the question, and the unread keys are then for the next one.
        let mut may_read =
            self.reading_resumes().is_none() && result.is_none() && self.discard.is_none();
        let lease = &mut self.lease;
        if lease.try_take()? {
            match widget.input_rules().typed_ahead {
                TypedAhead::Dropped => lease.keyboard.drop_typed_ahead(&lease.tty)?,
                TypedAhead::TakenIfText => lease.keyboard.drop_bare_enter(&lease.tty)?,
                TypedAhead::Taken => {}
            }
            // The line that has just been read may end the question.
            may_read &= !lease.keyboard.queue.has_keys();
        }
        if lease.is_held() && may_read {
            lease.keyboard.read(&lease.tty, widget.input_rules().lines)?;
            lease.check_presence()?;
        }
        let event = self.feed(widget, result)?;
        if event.is_none() {
            self.draw(widget)?;
        }
        while let Some(job) = widget.take_job() {
            self.jobs.start(job)?;
        }
        Ok(event)
    }

    pub fn add_wakeups<'a>(&'a self, widget: &impl Widget, wakeups: &mut Wakeups<'a>) {
        if self.is_editing() {
            return;
        }
        self.lease.add_wakeups(wakeups);
        if !self.lease.is_held() {
            return;
        }
        wakeups.at(self.toasts.next_expiry());
        wakeups.at(self.pause_deadline(widget));
        let next_second = |left: Duration| Duration::new(0, left.subsec_nanos() + 1_000_000);
        wakeups.after(self.wait_limits.time_left().map(next_second));
        if let Some(moment) = self.reading_resumes() {
            return wakeups.at(moment);
        }
        wakeups.when_readable(&self.lease.tty);
        // While a helper works, the keys in the queue wait for it and not for a moment in time.
        let lines =
            if self.helper.is_some() { Default::default() } else { widget.input_rules().lines };
        wakeups.at(self.lease.keyboard.queue.next_deadline(lines));
    }

    /// Returns until when keys are left unread, if they are.
    fn reading_resumes(&self) -> Option<Instant> {
        match self.helper {
            Some(Helper::Validation { started, .. } | Helper::Completion { started, .. }) => {
                Some(started + SHORT_VALIDATION).filter(|until| *until > Instant::now())
            }
            _ => None,
        }
    }

    fn obey_signals(&mut self) -> Result<()> {
        signals::check()?;
        if signals::take(SIGTSTP) {
            // An editor restores the screen itself.
            if self.is_editing() {
                self.lease.unlock()
            } else {
                self.lease.release()
            }
            signals::stop();
        }
        if signals::take(SIGCONT) && !self.is_editing() {
            self.lease.reset_if_disturbed();
        }
        Ok(())
    }

    fn helper_result(&mut self) -> Result<Option<Message>> {
        let result = match &mut self.helper {
            Some(Helper::Validation { validation, .. }) => {
                validation.poll()?.map(Message::Validated)
            }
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
            self.resumed = Instant::now();
            self.lease.reset_if_disturbed();
        }
    }

    fn draw(&mut self, widget: &mut impl Widget) -> Result<()> {
        if self.is_editing() {
            return Ok(());
        }
        self.lease.set_canvas(if widget.wants_full_screen() {
            Canvas::FullScreen
        } else {
            self.canvas
        })?;
        let Self { lease, toasts, theme, .. } = self;
        toasts.expire();
        if theme.is_plain {
            lease.print_messages()?;
        } else {
            lease.receive_messages()?.into_iter().for_each(|toast| toasts.add(toast));
        }
        let time_left = self.wait_limits.time_left();
        lease.paint(|painter, terminal_size| {
            let size = usable(terminal_size);
            let toasts = toasts.rows(theme, size);
            let size = Size { rows: size.rows - toasts.len(), ..size };
            let mut frame = widget.draw(&View { size, theme, time_left });
            frame.prepend(toasts);
            frame.lines = frame.lines.into_iter().map(|line| theme.finish(line)).collect();
            painter.is_screen_shared = widget.shares_screen();
            painter.paint(frame, terminal_size);
        })
    }

    /// Replaces the prompt with the line that `last_line` makes for the terminal's width, if any,
    /// and restores the terminal.
    pub fn close(&mut self, last_line: impl FnOnce(&Theme, usize) -> Option<Line>) -> Result<()> {
        let was_editing = self.is_editing();
        self.end_helper();
        let Self { lease, theme, .. } = self;
        if was_editing && lease.try_take()? {
            lease.keyboard.drop_typed_ahead(&lease.tty)?;
        }
        // The answer has been given, and it counts whatever becomes of the terminal.
        let _ = lease.set_canvas(self.canvas);
        let _ = lease.print_messages();
        let _ = lease.paint(|painter: &mut Painter, size| {
            match last_line(theme, usable(size).columns) {
                Some(line) => painter.leave(&theme.finish(line), size),
                None => painter.erase(size),
            }
        });
        self.discard_trailing_keys()?;
        self.lease.release();
        Ok(())
    }
}

/// Leaves the last column empty, because terminals disagree on where the cursor is once that is
/// written.
fn usable(terminal: Size) -> Size {
    Size { columns: terminal.columns.saturating_sub(1).max(1), ..terminal }
}
