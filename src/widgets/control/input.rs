//! A question that is answered with text: a line, a secret, several lines, or what an editor saves.

use super::{Action, Body, Control, DefaultHint, InputLine, Placement, hints};
use crate::keys::{Key, LineHandling};
use crate::question::{
    END_OF_LIST, EnteredAt, Input, InputMode, Question, RawAnswer, Reply, Value, Verdict,
};
use crate::style::{Line, Size, Theme};
use crate::text;
use crate::widgets::text_field::{Edit, FieldOptions, TextField};
use crate::widgets::{
    Edited, InputRules, Message, SecretProgress, SecretRest, TrailingKeys, TypedAhead,
};

const MOST_ROWS: usize = 12;

pub struct InputControl<'q> {
    question: &'q Question,
    input: &'q Input,
    default: Option<Reply>,
    plain: bool,
    field: TextField,
    /// Under `--twice`, what was typed the first time.
    first: Option<String>,
    /// The file names that Tab could not choose between.
    candidates: Vec<String>,
    /// The last key was Ctrl-X, after which Ctrl-E opens the editor.
    is_after_ctrl_x: bool,
}

impl<'q> InputControl<'q> {
    pub fn new(
        question: &'q Question,
        input: &'q Input,
        Placement { plain, .. }: Placement,
    ) -> Self {
        let multiline = input.mode.is_multiline() || input.mode == InputMode::Editor;
        let mut field =
            TextField::new(FieldOptions { multiline, masked: input.mode.is_secret(), plain });
        field.set(input.initial.as_deref().unwrap_or_default());
        let default = question.accept_default().ok().flatten();
        Self {
            question,
            input,
            default,
            plain,
            field,
            first: None,
            candidates: Vec::new(),
            is_after_ctrl_x: false,
        }
    }

    /// Returns the default if Enter would take it now. Erasing an initial text means "empty".
    fn default_on_enter(&self) -> Option<&Reply> {
        if self.field.is_empty() && !self.has_initial_text() { self.default.as_ref() } else { None }
    }

    fn has_initial_text(&self) -> bool {
        self.input.initial.as_ref().is_some_and(|initial| !initial.is_empty())
    }

    fn entered(&self) -> Verdict<Reply> {
        match self.default_on_enter() {
            Some(default) => Ok(default.clone()),
            None => {
                self.question.accept(&RawAnswer::One(self.field.text().into()), EnteredAt::Prompt)
            }
        }
    }

    fn is_one_line_secret(&self) -> bool {
        matches!(self.input.mode, InputMode::Secret | InputMode::SecretTwice)
    }

    fn ask_again(&mut self) -> Action {
        self.first = Some(self.field.take());
        Action::NextLine
    }

    /// Rejects several lines, unless they are the same secret twice for `--twice`.
    fn paste_lines_into_secret(&mut self, pasted: &str) -> Action {
        let text = self.field.take() + pasted;
        match (self.first.take(), &text.lines().collect::<Vec<_>>()[..]) {
            (None, [first, second])
                if first == second && !first.is_empty() && self.input.mode == InputMode::SecretTwice =>
            {
                Action::submit(self.question.accept(&RawAnswer::One((*first).into()), EnteredAt::Prompt))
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
            (None, Ok(_)) if self.input.mode == InputMode::SecretTwice && !takes_default => {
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
                Edit::Done => Action::NextLine,
                refused => refused.into(),
            },
            Key::Ctrl('d') => {
                // An Enter just before Ctrl-D only ends the last line, and adds no empty one.
                if let Some(text) = self.field.text().strip_suffix('\n').map(str::to_owned) {
                    self.field.set(&text);
                }
                self.submit()
            }
            _ => self.field.press(key).into(),
        }
    }

    /// Submits the text if this key is the last one that the script reads.
    fn finish_key_reading(&mut self, key: &Key) -> Option<Action> {
        let reading = self.input.key_reading?;
        let typed = match key {
            Key::Char(character) => *character,
            Key::Enter if self.input.mode.is_multiline() => '\n',
            Key::Tab if reading.delimiter == Some('\t') => '\t',
            Key::Ctrl('d') if reading.delimiter == Some('\x04') => '\x04',
            _ => return None,
        };
        let text =
            Some(format!("{}{typed}", self.field.text())).filter(|it| reading.is_complete(it))?;
        // A script may read a password one key at a time.
        let is_secret = self.input.mode.is_secret();
        let trailing = if is_secret { TrailingKeys::Keep } else { TrailingKeys::Discard };
        // A control code cannot be part of an answer, and the end of the text does as well.
        let text = text.strip_suffix(['\t', '\x04']).unwrap_or(&text);
        let reply = self.question.accept(&RawAnswer::One(text.into()), EnteredAt::Prompt);
        Some(reply.map_or_else(Action::Reject, |reply| Action::Answer(reply, trailing)))
    }

    fn complete(&mut self, names: Vec<String>) -> Action {
        let typed = self.field.before_cursor().rsplit('/').next().unwrap_or_default().len();
        let shared = names
            .iter()
            .map(String::as_str)
            .reduce(|shared, name| text::common_prefix(shared, name));
        let action =
            self.field.insert(shared.and_then(|shared| shared.get(typed..)).unwrap_or_default());
        if names.len() < 2 {
            return action.into();
        }
        self.candidates = names;
        Action::NextLine
    }

    fn types_in_body(&self) -> bool {
        self.input.mode.is_multiline() && !self.plain
    }
}

impl Control for InputControl<'_> {
    fn press(&mut self, key: &Key) -> Action {
        self.candidates.clear();
        if let Some(action) = self.finish_key_reading(key) {
            return action;
        }
        let is_after_ctrl_x = std::mem::replace(&mut self.is_after_ctrl_x, *key == Key::Ctrl('x'));
        match (key, self.input.mode) {
            // A secret is left out, since the editor would have it on disk.
            (Key::Ctrl('e'), InputMode::Multiline) if is_after_ctrl_x => {
                Action::Edit(self.field.text().to_owned())
            }
            (Key::Esc, _) | (Key::Ctrl('d'), InputMode::Editor) => Action::Cancel,
            (Key::Ctrl('d'), _) if self.field.is_empty() && self.input.continues_list => {
                Action::submit(Ok(Reply::of(Value::Text(END_OF_LIST.into()))))
            }
            (Key::Ctrl('d'), _) if self.field.is_empty() => Action::Cancel,
            (Key::Enter, InputMode::Editor) => Action::Edit(match &self.default {
                Some(default) if self.field.is_empty() => {
                    default.value.texts().iter().map(|text| text.lossy()).collect()
                }
                _ => self.field.text().to_owned(),
            }),
            (_, InputMode::Editor) => Action::Ignored,
            (Key::Tab, _) if self.input.path.is_some() => {
                Action::Complete(self.field.before_cursor().to_owned())
            }
            (_, entry) if entry.is_multiline() => self.press_in_lines(key),
            (Key::Enter, _) => self.submit(),
            (Key::PastedLines(text), _) => self.paste_lines_into_secret(text),
            (Key::Paste(text), _) if self.is_one_line_secret() => match text.trim_matches('\n') {
                lines if lines.contains('\n') => self.paste_lines_into_secret(lines),
                line => self.field.insert(line).into(),
            },
            _ => self.field.press(key).into(),
        }
    }

    fn receive(&mut self, message: Message) -> Action {
        match message {
            Message::Edited(Edited::Saved(text)) if self.input.mode == InputMode::Multiline => {
                self.field.rewrite(&text);
                Action::NextLine
            }
            Message::Edited(Edited::Saved(text)) => {
                self.field.set(&text);
                Action::submit(
                    self.question.accept(&RawAnswer::One(text.as_str().into()), EnteredAt::Prompt),
                )
            }
            Message::Edited(Edited::Failed { reason, text }) => {
                if let Some(text) = &text {
                    self.field.set(text);
                }
                Action::Reject(reason)
            }
            Message::Validated(Ok(())) => self.ask_again(),
            Message::Completed(names) => self.complete(names),
            _ => Action::Ignored,
        }
    }

    fn input_rules(&self) -> InputRules {
        let rest = match self.input.mode {
            InputMode::SecretTwice if self.first.is_none() => SecretRest::Lines(2),
            InputMode::SecretMultiline => SecretRest::UntilCtrlD,
            _ => SecretRest::Lines(1),
        };
        let has_begun = !self.field.is_empty() || self.first.is_some();
        InputRules {
            typed_ahead: match self.input.mode {
                InputMode::Line if self.input.continues_list => TypedAhead::Taken,
                // In an adopted script, an input may well be a `[Y/n]`.
                _ if self.question.can_approve() => TypedAhead::Dropped,
                InputMode::Line | InputMode::Multiline if self.draft().is_some() => {
                    TypedAhead::TakenIfText
                }
                InputMode::Line | InputMode::Multiline => TypedAhead::Taken,
                _ => TypedAhead::Dropped,
            },
            lines: match self.is_one_line_secret() {
                true if self.input.key_reading.is_some() => LineHandling::OneKey,
                true => LineHandling::RejectSeveral,
                false => LineHandling::Separate,
            },
            pause: None,
            secret: self.input.mode.is_secret().then_some(SecretProgress { has_begun, rest }),
        }
    }

    fn rejected(&mut self) {
        if self.input.mode == InputMode::SecretTwice
            || self.plain && self.input.mode != InputMode::Editor
        {
            self.field.take();
        }
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        (!self.field.is_empty() || self.default.is_some()).then(|| self.entered())
    }

    fn input_line(&self) -> InputLine<'_> {
        let default_hint = match &self.default {
            // An empty default only says that the field may stay empty.
            Some(default) if default.written().is_some_and(|text| text.is_empty()) => {
                DefaultHint::None
            }
            Some(default) if self.first.is_none() && !self.has_initial_text() => {
                DefaultHint::Text(self.question.show(&default.value))
            }
            _ => DefaultHint::None,
        };
        InputLine {
            follow_up: self.first.is_some().then_some("Type it again"),
            default_hint,
            field: (!self.types_in_body() && self.input.mode != InputMode::Editor)
                .then_some(&self.field),
            placeholder: (self.input.placeholder.as_deref())
                .filter(|_| self.first.is_none() && !self.types_in_body()),
        }
    }

    fn restore(&mut self, reply: &Reply) {
        self.field.set(&reply.written().map(|text| text.lossy()).unwrap_or_default());
    }

    fn start_unmarked(&mut self) {
        self.field.take();
        self.default = None;
    }

    fn body(&mut self, theme: &Theme, size: Size) -> Body {
        let (columns, most) = (size.columns.saturating_sub(2), size.rows.min(MOST_ROWS));
        if self.types_in_body() {
            let (rows, (row, column)) = self.field.rows(theme, columns, most);
            let placeholder = self.input.placeholder.as_ref().filter(|_| self.field.is_empty());
            let rows = placeholder.map_or(rows, |text| vec![theme.hint(text)]);
            let edge = theme.accent(theme.marks.divider) + " ";
            let rows = rows.into_iter().map(|row| edge.clone() + row).collect();
            return Body { rows, cursor: Some((row, column + 2)) };
        }
        let names = theme.hint(self.candidates[..self.candidates.len().min(200)].join("  "));
        let rows = names.wrap(columns).filter(|row| !row.is_empty()).take(most);
        let align =
            |row: Line| row.skip_columns(usize::from(row.text().starts_with(' '))).indent(2);
        Body { rows: rows.map(align).collect(), cursor: None }
    }

    fn hints(&self, _: &Theme) -> Vec<String> {
        match self.input.mode {
            InputMode::Editor => hints(["enter opens your editor"]),
            InputMode::Multiline => {
                hints(["ctrl-d submit", "enter new line", "ctrl-x ctrl-e editor"])
            }
            entry if entry.is_multiline() => hints(["ctrl-d submit", "enter new line"]),
            _ if self.input.path.is_some() => hints(["tab complete", "enter submit"]),
            _ => hints(["enter submit"]),
        }
    }
}
