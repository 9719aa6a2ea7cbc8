//! Hands keys to the widget, and carries out the effects that it returns.

use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Helper, Session};
use crate::error::Result;
use crate::process::helper::{Check, Editor};
use crate::prompt::completion;
use crate::prompt::seat::Seat;
use crate::system::{signals, waker};
use crate::terminal::{Canvas, Key, Keyboard};
use crate::widgets::{Effect, Message, Pace, Widget};

impl Session {
    /// Hands the widget a helper's result and the waiting keys, until it has something to report.
    pub(super) fn feed<W: Widget>(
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
                    waker::wake();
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
}
