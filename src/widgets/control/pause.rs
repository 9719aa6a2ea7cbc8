//! Waits for a key after a message.

use super::{Action, Control, InputLine, hints};
use crate::keys::{Key, LineHandling};
use crate::question::{Reply, Value, Verdict};
use crate::style::Theme;
use crate::widgets::{InputRules, TrailingKeys};

pub struct PauseControl;

impl Control for PauseControl {
    fn press(&mut self, key: &Key) -> Action {
        match key {
            Key::Esc | Key::Ctrl('d') => Action::Cancel,
            Key::Enter => Action::Answer(Reply::of(Value::Bool(true)), TrailingKeys::Keep),
            _ => Action::Ignored,
        }
    }

    fn input_rules(&self) -> InputRules {
        InputRules { lines: LineHandling::RejectAnyOfSeveral, ..InputRules::default() }
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        None
    }

    fn restore(&mut self, _: &Reply) {}

    fn input_line(&self) -> InputLine<'_> {
        InputLine::default()
    }

    fn hints(&self, _: &Theme) -> Vec<String> {
        hints(["enter continue"])
    }
}
