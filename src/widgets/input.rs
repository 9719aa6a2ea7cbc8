//! Written text: a line, a secret, several lines, or whatever an editor saves.

use super::control::{Action, Body, Control, Cue, Head, Place, hints};
use super::field::{Field, Style};
use super::{InputRules, Message, SecretProgress, SecretRest, Theme};
use crate::process::helper::{Edited, Verdict};
use crate::question::{Entry, Given, Input, Question, Reply, Trust};
use crate::terminal::{Key, LineHandling, Size};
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

    /// Returns the default if Enter would take it now. Erasing an initial text means "empty".
    fn default_on_enter(&self) -> Option<&Reply> {
        self.default.as_ref().filter(|_| self.field.is_empty() && !self.has_initial_text())
    }

    fn has_initial_text(&self) -> bool {
        self.input.initial.as_ref().is_some_and(|initial| !initial.is_empty())
    }

    fn entered(&self) -> Verdict<Reply> {
        match self.default_on_enter() {
            Some(default) => Ok(default.clone()),
            None => self.question.accept(&Given::One(self.field.text().into()), Trust::Typed),
        }
    }

    fn is_one_line_secret(&self) -> bool {
        matches!(self.input.entry, Entry::Secret | Entry::SecretTwice)
    }

    fn ask_again(&mut self) -> Action {
        self.first = Some(self.field.take());
        Action::Advanced
    }

    /// Rejects several lines, unless they are the same secret twice for `--twice`.
    fn paste_lines_into_secret(&mut self, pasted: &str) -> Action {
        let text = self.field.take() + pasted;
        match (self.first.take(), &text.lines().collect::<Vec<_>>()[..]) {
            (None, [first, second])
                if first == second && !first.is_empty() && self.input.entry == Entry::SecretTwice =>
            {
                Action::submit(self.question.accept(&Given::One((*first).into()), Trust::Typed))
            }
            _ => Action::Reject(
                "several lines were pasted, but this takes one; for more the script needs --multiline"
                    .to_owned(),
            ),
        }
    }

    fn submit(&mut self) -> Action {
        let takes_default = self.default_on_enter().is_some();
        match (self.first.take(), self.entered()) {
            (Some(first), _) if first != self.field.text() => {
                Action::Reject("the two differ: start again".to_owned())
            }
            (None, Ok(_)) if self.input.entry == Entry::SecretTwice && !takes_default => {
                match self.input.rules.pattern {
                    Some(_) => Action::MatchPattern(self.field.text().into()),
                    None => self.ask_again(),
                }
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
            (Key::PastedLines(text), _) => self.paste_lines_into_secret(text),
            (Key::Paste(text), _) if self.is_one_line_secret() => match text.trim_matches('\n') {
                lines if lines.contains('\n') => self.paste_lines_into_secret(lines),
                line => self.field.insert(line),
            },
            _ => self.field.press(key),
        }
    }

    fn receive(&mut self, message: Message) -> Action {
        match message {
            Message::Edited(Edited::Saved(text)) => {
                self.field.set(&text);
                Action::submit(
                    self.question.accept(&Given::One(text.as_str().into()), Trust::Typed),
                )
            }
            Message::Edited(Edited::Failed { reason, text }) => {
                text.iter().for_each(|text| self.field.set(text));
                Action::Reject(reason)
            }
            Message::Checked(Ok(())) => self.ask_again(),
            Message::Completed(names) => self.complete(names),
            _ => Action::Ignored,
        }
    }

    fn input_rules(&self) -> InputRules {
        let rest = match self.input.entry {
            Entry::SecretTwice if self.first.is_none() => SecretRest::Lines(2),
            Entry::SecretMultiline => SecretRest::UntilCtrlD,
            _ => SecretRest::Lines(1),
        };
        let has_begun = !self.field.is_empty() || self.first.is_some();
        InputRules {
            takes_typed_ahead: matches!(self.input.entry, Entry::Line | Entry::Multiline),
            lines: match self.is_one_line_secret() {
                true => LineHandling::RejectSeveral,
                false => LineHandling::Separate,
            },
            pause: None,
            secret: self.input.entry.is_secret().then_some(SecretProgress { has_begun, rest }),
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
        let default =
            self.default.as_ref().filter(|_| self.first.is_none() && !self.has_initial_text());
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
