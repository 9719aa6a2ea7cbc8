//! The loop itself. It returns to its caller with each event, and keeps the screen meanwhile.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::completion;
use super::seat::Seat;
use super::toasts::Toasts;
use crate::error::{Context, Result};
use crate::process::helper::{Check, Editor};
use crate::system::mailbox::Mailbox;
use crate::system::signals::{self, SIGCONT, SIGTSTP, SIGWINCH, Watch};
use crate::system::{bell, bounds::Bounds, wait_readable};
use crate::terminal::{Canvas, Frame, Key, Keyboard, Painter, Size, Tty};
use crate::widgets::{Effect, Look, Message, Pace, Theme, View, Widget};

/// Keys that follow a one-key answer are discarded until a pause this long.
const PAUSE: Duration = Duration::from_millis(200);
/// Someone who pressed a key this recently may be in the middle of a word.
const TYPING: Duration = Duration::from_secs(1);
/// A key that is held down must not put off the timeout for ever.
const LONGEST_OVERTIME: Duration = Duration::from_secs(3);
/// Keys typed during a short check stay unread, for whichever prompt comes next. During a long
/// one they are read, so that Esc works.
const SHORT_CHECK: Duration = Duration::from_millis(300);
/// How often to look for an answer whose sender could not reach the mailbox.
const MAIL_POLL: Duration = Duration::from_secs(1);
const MAIL_POLL_WITHOUT_MAILBOX: Duration = Duration::from_millis(50);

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
    pub theme: Theme,
    bounds: Bounds,
    keyboard: Keyboard,
    toasts: Toasts,
    /// Keys are to be discarded before anything else happens.
    owes_pause: bool,
    last_mail: Instant,
    // In this order, so that signals are caught until the terminal has been restored.
    helper: Option<Helper>,
    seat: Option<Seat>,
    _watch: Watch,
}

impl Session {
    /// Without a terminal it only waits: for the deadline, or for mail.
    pub fn inline(tty: Option<Tty>, look: Look, bounds: Bounds) -> Result<Self> {
        let canvas = if look.plain { Canvas::Plain } else { Canvas::Inline };
        Self::new(tty.map(|tty| Seat::new(tty, canvas)), look, bounds)
    }

    pub fn full_screen(tty: Tty, look: Look) -> Result<Self> {
        Self::new(Some(Seat::new(tty, Canvas::FullScreen)), look, Bounds::default())
    }

    fn new(seat: Option<Seat>, look: Look, bounds: Bounds) -> Result<Self> {
        Ok(Self {
            _watch: Watch::start(&[SIGWINCH, SIGTSTP, SIGCONT])?,
            theme: Theme::new(look),
            bounds,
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

    pub fn next<W: Widget>(&mut self, widget: &mut W, news: News) -> Result<Event<W::Report>> {
        loop {
            self.obey_signals()?;
            self.bounds.check_race()?;
            if self.bounds.expired() && self.seat.as_ref().is_none_or(Seat::has_tried) {
                return Ok(Event::Expired);
            }
            let result = self.helper_result()?;
            let mut retry = None;
            if let Some(seat) =
                self.seat.as_mut().filter(|_| !matches!(self.helper, Some(Helper::Editor(_))))
            {
                retry = seat
                    .try_take(Some(&mut self.keyboard).filter(|_| !widget.takes_typed_ahead()))?;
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
        if signals::take(SIGCONT).is_some() && !matches!(self.helper, Some(Helper::Editor(_))) {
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

    /// Hands the widget a helper's result and the waiting keys, until it has something to report.
    fn feed<W: Widget>(
        &mut self,
        widget: &mut W,
        mut result: Option<Message>,
    ) -> Result<Option<W::Report>> {
        loop {
            self.pay_pause()?;
            let message = match result.take() {
                Some(result) => result,
                None => match self.next_key(widget)? {
                    Some(key) => Message::Key(key),
                    None => return Ok(None),
                },
            };
            let response = widget.handle(message.clone());
            self.owes_pause = response.pace == Pace::OneKey;
            match (response.effect, message) {
                (Effect::Report(report), _) => return Ok(Some(report)),
                (Effect::Later, Message::Key(key)) => {
                    let keys = &mut self.keyboard.keys;
                    match keys.iter().position(|key| *key == Key::Esc) {
                        Some(esc) => drop(keys.drain(..esc)),
                        None => {
                            keys.push_front(key);
                            return Ok(None);
                        }
                    }
                }
                (Effect::None | Effect::Later, _) => {}
                (Effect::Complete(typed), _) => {
                    result = Some(Message::Completed(completion::file_names(&typed)))
                }
                (Effect::Check(question, text), _) => match Check::start(question, &text)? {
                    Some(check) => self.helper = Some(Helper::Check(check, Instant::now())),
                    None => result = Some(Message::Checked(Ok(()))),
                },
                (Effect::Edit(text), _) => {
                    self.seat.iter_mut().try_for_each(Seat::lend)?;
                    self.keyboard = Keyboard::default();
                    self.helper = Some(Helper::Editor(Editor::open(&text)?));
                }
                (Effect::Copy(text), _) => {
                    let request = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
                    self.seat.iter().try_for_each(|seat| seat.tty.write(&request))?;
                }
            }
        }
    }

    /// The next key for the widget; those that are the loop's own are dealt with here.
    fn next_key(&mut self, widget: &mut impl Widget) -> Result<Option<Key>> {
        while let (Some(seat), Some(key)) = (&mut self.seat, self.keyboard.keys.pop_front()) {
            match key {
                key if seat.suspends(&key) => {
                    seat.give_up();
                    self.keyboard = Keyboard::default();
                    signals::suspend_job();
                    bell::ring();
                }
                Key::Ctrl('l') => seat.paint(|painter, _| painter.start_over())?,
                Key::Click { row, column } => {
                    let above = self.toasts.rows(&self.theme, seat.tty.size()).len();
                    return Ok(Some(Key::Click { row: row.saturating_sub(above), column }));
                }
                key => {
                    // A line is echoed before it is ended, also when it came all at once.
                    if seat.canvas == Canvas::Plain && !matches!(key, Key::Char(_)) {
                        self.draw(widget)?;
                    }
                    return Ok(Some(key));
                }
            }
        }
        Ok(None)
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
        let time_left = self.bounds.time_left();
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

    /// Waits for anything at all to happen, and returns what is the caller's to know.
    fn sleep<R>(&mut self, retry: Option<Duration>, news: News) -> Result<Option<Event<R>>> {
        let (mailbox, mail_due) = match news {
            News::None => (None, None),
            News::Expected(mailbox) => (
                mailbox,
                Some(self.last_mail + mailbox.map_or(MAIL_POLL_WITHOUT_MAILBOX, |_| MAIL_POLL)),
            ),
        };
        let seat = self
            .seat
            .as_ref()
            .filter(|seat| seat.is_taken() && !matches!(self.helper, Some(Helper::Editor(_))));
        let deaf_until = match self.helper {
            Some(Helper::Check(_, started)) => {
                Some(started + SHORT_CHECK).filter(|until| *until > Instant::now())
            }
            _ => None,
        };
        let tty = seat.map(|seat| &seat.tty).filter(|_| deaf_until.is_none());
        let toasts = seat.and_then(Seat::mailbox);
        let next_second = self.bounds.time_left().filter(|_| seat.is_some());
        let next_second = next_second
            .map(|left| Duration::new(0, left.subsec_nanos()) + Duration::from_millis(1));
        let moments = [
            mail_due,
            deaf_until,
            self.keyboard.due().filter(|_| tty.is_some()),
            self.toasts.next_expiry(),
        ];
        let moments = moments.map(|moment| Some(moment?.saturating_duration_since(Instant::now())));
        let longest = [self.bounds.longest_sleep(), retry, next_second]
            .into_iter()
            .chain(moments)
            .flatten()
            .min();

        let fds = [
            Some(bell::listen()?),
            tty.map(Tty::as_fd),
            mailbox.map(AsFd::as_fd),
            toasts.map(AsFd::as_fd),
        ];
        let [rung, typed, mailed, _] = wait_readable(fds, longest).or_failed("wait")?;
        signals::check()?;
        match tty {
            Some(tty) if typed && tty.is_foreground() => self.keyboard.read(tty)?,
            Some(_) if !typed => self.keyboard.idle(),
            _ => {}
        }
        if mailed || mail_due.is_some_and(|due| due <= Instant::now()) {
            mailbox.map(Mailbox::collect);
            self.last_mail = Instant::now();
            return Ok(Some(Event::Mail));
        }
        Ok(rung.then(|| {
            bell::silence();
            Event::Woken
        }))
    }

    /// For when something other than the person ends a question: what they are in the middle of
    /// typing must reach nothing else.
    pub fn interrupt_typing(&mut self) {
        let is_typing = self.keyboard.last_heard.is_some_and(|heard| heard.elapsed() < TYPING);
        let has_unread =
            self.seat.as_ref().is_some_and(|seat| seat.is_taken() && seat.tty.waiting() > 0);
        self.owes_pause |= is_typing || has_unread || self.keyboard.is_pasting();
    }

    /// Discards keys up to an Enter or a pause.
    fn pay_pause(&mut self) -> Result<()> {
        let owed = std::mem::take(&mut self.owes_pause);
        let Some(seat) = self.seat.as_ref().filter(|seat| owed && seat.is_taken()) else {
            return Ok(());
        };
        let mut quiet_since = Instant::now();
        loop {
            if let Some(enter) = self.keyboard.keys.iter().position(|key| *key == Key::Enter) {
                self.keyboard.keys.drain(..=enter);
                return Ok(());
            }
            self.keyboard.keys.clear();
            signals::check()?;
            let pause = if self.keyboard.is_pasting() { TYPING } else { PAUSE };
            let is_overdue =
                self.bounds.deadline.is_some_and(|deadline| deadline.elapsed() > LONGEST_OVERTIME);
            let Some(left) = pause.checked_sub(quiet_since.elapsed()).filter(|_| !is_overdue)
            else {
                return Ok(());
            };
            if wait_readable([Some(seat.tty.as_fd())], Some(left)).or_failed("wait")? == [true] {
                // The answer has been given, and stands whatever becomes of the terminal.
                if !seat.tty.is_foreground() || self.keyboard.read(&seat.tty).is_err() {
                    return Ok(());
                }
                quiet_since = Instant::now();
            }
        }
    }

    /// Leaves the line that `line` makes for the given width, if any, and restores the terminal.
    pub fn close(mut self, line: impl FnOnce(&Theme, usize) -> Option<String>) -> Result<()> {
        let was_editing = matches!(self.helper, Some(Helper::Editor(_)));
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
