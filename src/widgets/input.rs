//! Written text: a line, a secret, several lines, or whatever an editor saves.

use super::control::{Action, Body, Control, Cue, Head, Place, hints};
use super::field::{Field, Style};
use super::{Message, Theme};
use crate::process::helper::Verdict;
use crate::question::{Entry, Given, Input, Question, Reply, Trust};
use crate::terminal::{Key, Size};
use crate::text;

const MOST_ROWS: usize = 12;

pub struct InputControl<'q> {
    question: &'q Question,
    input: &'q Input,
    default: Option<Reply>,
    plain: bool,
    field: Field,
    /// Under `--twice`, what was typed the first time.
    first: Option<String>,
    /// The file names that Tab could not choose between.
    candidates: Vec<String>,
}

impl<'q> InputControl<'q> {
    pub fn new(question: &'q Question, input: &'q Input, Place { plain, .. }: Place) -> Self {
        let multiline = input.entry.is_multiline() || input.entry == Entry::Editor;
        let mut field = Field::new(Style { multiline, masked: input.entry.is_secret(), plain });
        field.set(input.initial.as_deref().unwrap_or_default());
        let default = question.accept_default().ok().flatten();
        Self { question, input, default, plain, field, first: None, candidates: Vec::new() }
    }

    fn entered(&self) -> Verdict<Reply> {
        match &self.default {
            Some(default) if self.field.is_empty() => Ok(default.clone()),
            _ => self.question.accept(&Given::One(self.field.text().into()), Trust::Typed),
        }
    }

    fn submit(&mut self) -> Action {
        let takes_default = self.field.is_empty() && self.default.is_some();
        match (self.first.take(), self.entered()) {
            (Some(first), _) if first != self.field.text() => {
                Action::Reject("the two differ: start again".to_owned())
            }
            (None, Ok(_)) if self.input.entry == Entry::SecretTwice && !takes_default => {
                self.first = Some(self.field.take());
                Action::Advanced
            }
            (_, entered) => Action::submit(entered),
        }
    }

    fn press_in_lines(&mut self, key: &Key) -> Action {
        match key {
            Key::Enter if self.field.is_empty() && self.default.is_some() => self.submit(),
            Key::Enter => match self.field.insert("\n") {
                Action::Changed => Action::Advanced,
                refused => refused,
            },
            Key::Ctrl('d') => {
                // After a last Enter the cursor stands on a line that was never meant to exist.
                if let Some(text) = self.field.text().strip_suffix('\n').map(str::to_owned) {
                    self.field.set(&text);
                }
                self.submit()
            }
            _ => self.field.press(key),
        }
    }

    fn complete(&mut self, names: Vec<String>) -> Action {
        let typed = self.field.before_cursor().rsplit('/').next().unwrap_or_default().len();
        let shared = names.iter().map(String::as_str).reduce(|shared, name| {
            let same = shared.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
            &shared[..shared.floor_char_boundary(same)]
        });
        let action =
            self.field.insert(shared.and_then(|shared| shared.get(typed..)).unwrap_or_default());
        if names.len() < 2 {
            return action;
        }
        self.candidates = names;
        Action::Advanced
    }

    fn types_in_body(&self) -> bool {
        self.input.entry.is_multiline() && !self.plain
    }
}

impl Control for InputControl<'_> {
    fn press(&mut self, key: &Key) -> Action {
        self.candidates.clear();
        match (key, self.input.entry) {
            (Key::Esc, _) | (Key::Ctrl('d'), Entry::Editor) => Action::Cancel,
            (Key::Ctrl('d'), _) if self.field.is_empty() => Action::Cancel,
            (Key::Enter, Entry::Editor) => Action::Edit(match &self.default {
                Some(default) if self.field.is_empty() => {
                    default.value.texts().iter().map(|text| text.lossy()).collect()
                }
                _ => self.field.text().to_owned(),
            }),
            (_, Entry::Editor) => Action::Ignored,
            (Key::Tab, _) if self.input.path => {
                Action::Complete(self.field.before_cursor().to_owned())
            }
            (_, entry) if entry.is_multiline() => self.press_in_lines(key),
            (Key::Enter, _) => self.submit(),
            _ => self.field.press(key),
        }
    }

    fn receive(&mut self, message: Message) -> Action {
        match message {
            Message::Edited(Ok(text)) => {
                self.field.set(&text);
                Action::submit(
                    self.question.accept(&Given::One(text.as_str().into()), Trust::Typed),
                )
            }
            Message::Edited(Err(reason)) => Action::Reject(reason),
            Message::Completed(names) => self.complete(names),
            _ => Action::Ignored,
        }
    }

    fn rejected(&mut self) {
        if self.input.entry == Entry::SecretTwice || self.plain && self.input.entry != Entry::Editor
        {
            self.field.take();
        }
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        (!self.field.is_empty() || self.default.is_some()).then(|| self.entered())
    }

    fn head(&self) -> Head<'_> {
        let default = self.default.as_ref().filter(|_| self.first.is_none());
        Head {
            follow_up: self.first.is_some().then_some("Type it again"),
            cue: default
                .map_or(Cue::None, |default| Cue::Default(self.question.show(&default.value))),
            field: (!self.types_in_body() && self.input.entry != Entry::Editor)
                .then_some(&self.field),
            placeholder: self
                .input
                .placeholder
                .as_ref()
                .filter(|_| self.first.is_none())
                .map(text::visible),
        }
    }

    fn body(&mut self, theme: &Theme, size: Size) -> Body {
        let (columns, most) = (size.columns.saturating_sub(2), size.rows.min(MOST_ROWS));
        let indent = |row: &str| format!("  {row}");
        if self.types_in_body() {
            let (rows, (row, column)) = self.field.rows(theme, columns, most);
            return Body {
                rows: rows.iter().map(|row| indent(row)).collect(),
                cursor: Some((row, column + 2)),
            };
        }
        let names: Vec<_> = self.candidates.iter().take(200).map(text::visible).collect();
        let names = names.join("  ");
        let rows = text::wrap(&names, columns).filter(|row| !row.is_empty()).take(most);
        Body { rows: rows.map(|row| indent(&theme.dim(row.trim_start()))).collect(), cursor: None }
    }

    fn hints(&self, _: &Theme) -> Vec<String> {
        match self.input.entry {
            Entry::Editor => hints(["enter opens your editor", "esc cancel"]),
            entry if entry.is_multiline() => {
                hints(["ctrl-d submit", "enter new line", "esc cancel"])
            }
            _ if self.input.path => hints(["tab complete", "enter submit", "esc cancel"]),
            _ => hints(["enter submit", "esc cancel"]),
        }
    }
}
