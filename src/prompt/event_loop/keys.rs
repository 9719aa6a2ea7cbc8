//! Hands keys to the widget, and carries out the effects that it returns.

use std::time::Instant;

use super::{Discard, Helper, Prompt};
use crate::error::Result;
use crate::keys::Key;
use crate::question_io::{Editor, Validation, file_names};
use crate::system::signals;
use crate::system::task::Task;
use crate::terminal::{Canvas, clipboard};
use crate::widgets::{Effect, Message, TrailingKeys, Widget};

impl Prompt {
    /// Hands the widget a helper's result and the waiting keys, until it has an event.
    pub(super) fn feed<W: Widget>(
        &mut self,
        widget: &mut W,
        mut result: Option<Message>,
    ) -> Result<Option<W::Event>> {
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
            self.discard =
                (response.trailing == TrailingKeys::Discard).then_some(Discard::REST_OF_WORD);
            match (response.effect, message) {
                (Effect::Event(event), _) => return Ok(Some(event)),
                (Effect::NotReady, Message::Key(key)) => {
                    if self.lease.keyboard.queue.postpone(key) {
                        return Ok(None);
                    }
                }
                (Effect::None | Effect::NotReady, _) => {}
                (Effect::Complete(typed), _) => {
                    let task = Task::start(move || file_names::completions(&typed))?;
                    self.helper = Some(Helper::Completion { task, started: Instant::now() });
                }
                (Effect::Validate { rules, text, is_secret }, _) => {
                    let validation = Box::new(Validation::start(*rules, text, is_secret)?);
                    self.helper = Some(Helper::Validation { validation, started: Instant::now() });
                }
                (Effect::Edit(text), _) => {
                    self.lease.lend()?;
                    self.helper = Some(Helper::Editor(Editor::open(&text)?));
                }
                (Effect::Copy(text), _) => self.lease.tty.write(clipboard::request(&text))?,
            }
        }
    }

    /// Returns when the widget is to be told that the person has stopped typing.
    pub(super) fn pause_deadline(&self, widget: &impl Widget) -> Option<Instant> {
        Some(self.lease.keyboard.queue.idle_since()? + widget.input_rules().pause?)
    }

    /// Returns the next key for the widget. The keys that work in every prompt are handled here.
    fn next_key(&mut self, widget: &mut impl Widget) -> Result<Option<Key>> {
        loop {
            let lease = &mut self.lease;
            let lines = widget.input_rules().lines;
            let key = match self.wait_limits.expired() {
                // A "no" that is being held back must not lose to a default of yes.
                true => lease.keyboard.queue.pop_now(lines),
                false => lease.keyboard.next_key(lines),
            };
            match key {
                None => return Ok(None),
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
    }
}
