//! Hands keys to the widget, and carries out the effects that it returns.

use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Discard, Helper, Prompt};
use crate::error::Result;
use crate::process::helper::{Editor, Validation};
use crate::prompt::completion;
use crate::system::signals;
use crate::system::task::Task;
use crate::terminal::{Canvas, Key, TerminalLease};
use crate::widgets::{Effect, Message, Pace, Widget};

impl Prompt {
    /// Hands the widget a helper's result and the waiting keys, until it has something to report.
    pub(super) fn feed<W: Widget>(
        &mut self,
        widget: &mut W,
        mut result: Option<Message>,
    ) -> Result<Option<W::Report>> {
        loop {
            self.discard_trailing_keys()?;
            let message = match result.take() {
                Some(result) => result,
                None => match self.next_key(widget)? {
                    Some(key) => Message::Key(key),
                    None if self.pause_deadline(widget).is_some_and(|it| it <= Instant::now()) => {
                        Message::Paused
                    }
                    None => return Ok(None),
                },
            };
            let response = widget.handle(message.clone());
            self.discard = (response.pace == Pace::OneKey).then_some(Discard::REST_OF_WORD);
            match (response.effect, message, &mut self.lease) {
                (Effect::Report(report), ..) => return Ok(Some(report)),
                (Effect::Later, Message::Key(key), Some(lease)) => {
                    if lease.keyboard.queue.postpone(key) {
                        return Ok(None);
                    }
                }
                (Effect::None | Effect::Later, ..) => {}
                (Effect::Complete(typed), ..) => {
                    let task = Task::start(move || completion::file_names(&typed))?;
                    self.helper = Some(Helper::Completion { task, started: Instant::now() });
                }
                (Effect::Validate { rules, text, is_secret }, ..) => {
                    let validation = Box::new(Validation::start(rules, text, is_secret)?);
                    self.helper = Some(Helper::Validation { validation, started: Instant::now() });
                }
                (Effect::Edit(text), _, lease) => {
                    lease.iter_mut().try_for_each(TerminalLease::lend)?;
                    self.helper = Some(Helper::Editor(Editor::open(&text)?));
                }
                (Effect::Copy(text), _, lease) => {
                    let request = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
                    lease.iter().try_for_each(|lease| lease.tty.write(&request))?;
                }
            }
        }
    }

    /// Returns when the widget is to be told that the person has stopped typing.
    pub(super) fn pause_deadline(&self, widget: &impl Widget) -> Option<Instant> {
        Some(self.lease.as_ref()?.keyboard.queue.idle_since()? + widget.input_rules().pause?)
    }

    /// Returns the next key for the widget. The keys that work in every prompt are handled here.
    fn next_key(&mut self, widget: &mut impl Widget) -> Result<Option<Key>> {
        while let Some(lease) = &mut self.lease {
            let lines = widget.input_rules().lines;
            let key = match self.wait_limits.expired() {
                // A "no" that is being held back must not lose to a default of yes.
                true => lease.keyboard.queue.pop_now(lines),
                false => lease.keyboard.next_key(lines),
            };
            match key {
                None => break,
                Some(key) if lease.is_suspend_key(&key) => {
                    lease.release();
                    signals::suspend_job();
                }
                // Usually the terminal sends the signal itself, and no key arrives.
                Some(Key::Ctrl('c')) => {
                    signals::interrupt_job();
                    signals::check()?;
                }
                Some(Key::Ctrl('l')) => lease.paint(|painter, _| painter.start_over())?,
                Some(Key::Click { row, column }) => {
                    let above = self.toasts.rows(&self.theme, lease.tty.size()).len();
                    return Ok(Some(Key::Click { row: row.saturating_sub(above), column }));
                }
                Some(key) => {
                    // A line is echoed before it is ended, even if it came all at once.
                    if lease.canvas == Canvas::Plain && !matches!(key, Key::Char(_)) {
                        self.draw(widget)?;
                    }
                    return Ok(Some(key));
                }
            }
        }
        Ok(None)
    }
}
