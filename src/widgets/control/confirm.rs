//! A question that is answered with yes or no.
//!
//! A yes is always the whole of what was typed, never a letter inside it. Otherwise `maybe` or a
//! pasted command line would approve something.

use std::time::Duration;

use super::{Action, Body, Control, DefaultHint, InputLine, Placement, hints};
use crate::keys::{Key, LineHandling};
use crate::question::{Confirm, Question, Reply, Value, Verdict};
use crate::style::{Line, Size, Theme};
use crate::text::units;
use crate::widgets::text_field::TextField;
use crate::widgets::{InputRules, Message, TrailingKeys};

/// A `y` that nothing follows for this long is not the start of another word.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The text in the field was typed straight through.
    Typing,
    /// The text was edited, so only Enter submits it. Erasing the end of `yum` is not a yes.
    Edited,
    /// The last text was not understood, and nothing has been typed since.
    Misunderstood,
    /// The answer is no, and the field now takes the reason.
    Explaining,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Button {
    Yes,
    No,
    Keep,
}

impl From<bool> for Button {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

pub struct ConfirmControl<'q> {
    confirm: &'q Confirm,
    default: Option<bool>,
    plain: bool,
    field: TextField,
    stage: Stage,
    /// What was answered before, when a form comes back to this question.
    given: Option<bool>,
    /// The button that the person has moved to.
    moved_to: Option<Button>,
    /// The answer that is marked until the person moves.
    preselected: Option<bool>,
    offers_keep: bool,
    has_mistyped_phrase: bool,
    /// In the tools that `ask` stands in for, Tab goes to and fro. Otherwise it only goes to No.
    can_tab_to_yes: bool,
}

impl<'q> ConfirmControl<'q> {
    pub fn new(
        question: &Question,
        confirm: &'q Confirm,
        Placement { plain, .. }: Placement,
    ) -> Self {
        let default = question.accept_default().ok().flatten().map(|reply| reply.is_yes());
        Self {
            confirm,
            default,
            plain,
            field: TextField::line(plain),
            stage: Stage::Typing,
            given: None,
            moved_to: None,
            preselected: confirm.initial.or(default),
            offers_keep: false,
            has_mistyped_phrase: false,
            can_tab_to_yes: question.adopted.is_some(),
        }
    }

    fn needs_enter(&self) -> bool {
        self.plain || self.confirm.phrase.is_some()
    }

    /// Returns the button that Enter presses.
    fn marked(&self) -> Option<Button> {
        let text = self.field.text().trim();
        if self.field.is_empty() {
            self.moved_to.or(self.given.or(self.preselected).map(Button::from))
        } else if self.offers_keep && ["k", "keep"].iter().any(|it| text.eq_ignore_ascii_case(it)) {
            Some(Button::Keep)
        } else {
            self.typed_answer().map(Button::from)
        }
    }

    /// Returns the yes or no that Enter gives.
    fn on_enter(&self) -> Option<bool> {
        self.marked().filter(|button| *button != Button::Keep).map(|button| button == Button::Yes)
    }

    /// Returns the button that an arrow moves to.
    fn next_to_marked(&self, key: &Key) -> Button {
        match (key, self.marked()) {
            (Key::Left, Some(Button::Keep)) => Button::No,
            (Key::Left, _) => Button::Yes,
            (_, Some(Button::No | Button::Keep)) if self.offers_keep => Button::Keep,
            _ => Button::No,
        }
    }

    /// Returns what the typed text means, if it is understood.
    fn typed_answer(&self) -> Option<bool> {
        let text = self.field.text();
        match &self.confirm.phrase {
            Some(phrase) => Some(text == phrase),
            None if spells_yes(text.trim()) => Some(true),
            None => units::parse_bool(text.as_bytes()),
        }
    }

    fn is_submitted_by_pause(&self) -> bool {
        self.stage == Stage::Typing && !self.needs_enter() && spells_yes(self.field.text())
    }

    fn answer(&mut self, yes: bool, trailing: TrailingKeys) -> Action {
        let typed = self.field.take();
        self.has_mistyped_phrase = !yes
            && !typed.is_empty()
            && self.confirm.phrase.is_some()
            && units::parse_bool(typed.as_bytes()) != Some(false);
        (self.given, self.moved_to) = (Some(yes), None);
        if !yes && self.confirm.feedback {
            self.stage = Stage::Explaining;
            return Action::AskForFeedback(trailing);
        }
        self.stage = Stage::Typing;
        Action::Answer(Reply::of(Value::Bool(yes)), trailing)
    }

    /// Gives the third answer, if the question has one and this text is its letter.
    fn extra_answer(&self, text: &str, trailing: TrailingKeys) -> Option<Action> {
        let extra =
            self.confirm.extra_key.filter(|it| text.to_lowercase() == it.letter.to_string())?;
        Some(Action::Answer(Reply::of(Value::Text(extra.label.into())), trailing))
    }

    fn enter(&mut self) -> Action {
        if let Some(action) = self.extra_answer(self.field.text(), TrailingKeys::Keep) {
            return action;
        }
        match self.marked() {
            Some(Button::Keep) => {
                (_, self.moved_to) = (self.field.take(), None);
                Action::Keep
            }
            Some(button) => self.answer(button == Button::Yes, TrailingKeys::Keep),
            None if self.confirm.phrase.is_some() => {
                Action::Reject("type the phrase for yes, or anything else for no".to_owned())
            }
            None if self.field.is_empty() && self.offers_keep => {
                Action::Reject("type y or n, or k and Enter for Keep".to_owned())
            }
            None if self.field.is_empty() && self.default.is_some() => {
                Action::Reject("type y or n".to_owned())
            }
            None if self.field.is_empty() => {
                Action::Reject("there is no default: type y or n".to_owned())
            }
            None => {
                self.field.take();
                self.stage = Stage::Misunderstood;
                Action::Reject(NOT_UNDERSTOOD.to_owned())
            }
        }
    }

    fn edit(&mut self, key: &Key) -> Action {
        let was_empty = self.field.is_empty();
        let action = match key {
            Key::Paste(_) if self.confirm.phrase.is_some() => self.field.press(key).into(),
            Key::Paste(_) | Key::PastedLines(_) | Key::HugePaste => {
                Action::Reject("a paste is ignored here: type the answer".to_owned())
            }
            _ => self.field.press(key).into(),
        };
        match key {
            Key::Char(_) | Key::Text(_) if was_empty => self.stage = Stage::Typing,
            Key::Char(_) | Key::Text(_) => {}
            _ if self.field.is_empty() && was_empty => {}
            _ => self.stage = Stage::Edited,
        }
        action
    }

    fn buttons(&self, theme: &Theme, size: Size) -> Vec<Line> {
        let [yes, no] = [true, false].map(|answer| self.confirm.label(answer));
        let keep = self.offers_keep.then_some(("Keep", Button::Keep));
        let buttons = [(yes, Button::Yes), (no, Button::No)].into_iter().chain(keep);
        let buttons: Vec<_> = buttons
            .map(|(label, button)| theme.button(label, self.marked() == Some(button)))
            .collect();
        let row = Line::join(buttons.clone(), " ");
        match self.plain {
            _ if self.stage == Stage::Explaining || size.rows == 0 => Vec::new(),
            true if self.offers_keep => vec![Line::plain(format!("  y: {yes}, n: {no}, k: Keep"))],
            true if self.confirm.has_labels() => vec![Line::plain(format!("  y: {yes}, n: {no}"))],
            true => Vec::new(),
            false if row.width() > size.columns && size.rows >= buttons.len() => buttons,
            false => vec![row],
        }
    }

    fn explain(&mut self, key: &Key) -> Action {
        let feedback = match key {
            Key::Enter => Some(self.field.text().to_owned()).filter(|text| !text.trim().is_empty()),
            Key::Esc => None,
            Key::Ctrl('d') if self.field.is_empty() => None,
            _ => return self.field.press(key).into(),
        };
        Action::Answer(Reply { feedback, ..Reply::of(Value::Bool(false)) }, TrailingKeys::Keep)
    }
}

const NOT_UNDERSTOOD: &str = "that is neither yes nor no: type y or n";

fn spells_yes(text: &str) -> bool {
    ["y", "ye", "yes"].iter().any(|yes| text.eq_ignore_ascii_case(yes))
}

impl Control for ConfirmControl<'_> {
    fn press(&mut self, key: &Key) -> Action {
        match key {
            _ if self.stage == Stage::Explaining => self.explain(key),
            Key::Esc => Action::Cancel,
            Key::Ctrl('d') if self.field.is_empty() => Action::Cancel,
            Key::Enter => self.enter(),
            Key::Left | Key::Right if !self.needs_enter() => {
                self.field.take();
                (self.moved_to, self.stage) = (Some(self.next_to_marked(key)), Stage::Typing);
                Action::Changed
            }
            Key::Tab | Key::BackTab if self.field.is_empty() && !self.needs_enter() => {
                self.moved_to =
                    Some((self.can_tab_to_yes && self.on_enter() == Some(false)).into());
                Action::Changed
            }
            Key::Char('n' | 'N') if self.field.is_empty() && !self.needs_enter() => {
                self.answer(false, TrailingKeys::Discard)
            }
            Key::Char(letter) if self.field.is_empty() && !self.needs_enter() => self
                .extra_answer(letter.encode_utf8(&mut [0; 4]), TrailingKeys::Discard)
                .unwrap_or_else(|| self.edit(key)),
            _ => self.edit(key),
        }
    }

    fn receive(&mut self, message: Message) -> Action {
        match message {
            Message::Paused if self.is_submitted_by_pause() => {
                self.answer(true, TrailingKeys::Keep)
            }
            _ => Action::Ignored,
        }
    }

    fn input_rules(&self) -> InputRules {
        if self.stage == Stage::Explaining {
            return InputRules::default();
        }
        let pause = self.is_submitted_by_pause().then_some(PAUSE);
        InputRules { lines: LineHandling::RejectAnyOfSeveral, pause, ..InputRules::default() }
    }

    fn contradicts_default(&self) -> bool {
        match self.stage {
            Stage::Explaining => false,
            Stage::Misunderstood => true,
            // Half-typed text never answers, so a default of no also stands against a `y`.
            _ if self.field.is_empty() => {
                self.marked() == Some(Button::No) && self.default == Some(true)
            }
            _ => self.typed_answer().is_none_or(|yes| !yes && self.default == Some(true)),
        }
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        let answer = match self.field.is_empty() {
            true if self.stage == Stage::Misunderstood => return None,
            true => Ok(self.on_enter()?),
            false => self.typed_answer().ok_or_else(|| NOT_UNDERSTOOD.to_owned()),
        };
        Some(answer.map(|yes| Reply::of(Value::Bool(yes))))
    }

    fn restore(&mut self, reply: &Reply) {
        self.given = Some(reply.is_yes());
    }

    fn start_unmarked(&mut self) {
        self.preselected = None;
    }

    fn offer_keep(&mut self, is_offered: bool) {
        self.offers_keep = is_offered;
        self.moved_to.take_if(|button| *button == Button::Keep && !is_offered);
    }

    fn remark(&self) -> Option<&'static str> {
        self.has_mistyped_phrase.then_some("the phrase did not match")
    }

    fn escape_hint(&self) -> Option<&'static str> {
        (self.stage == Stage::Explaining).then_some("skip")
    }

    fn input_line(&self) -> InputLine<'_> {
        let field = Some(&self.field);
        match &self.confirm.phrase {
            _ if self.stage == Stage::Explaining => InputLine {
                follow_up: Some("What should be done differently?"),
                field,
                ..InputLine::default()
            },
            Some(_) => InputLine { field, ..InputLine::default() },
            None => InputLine {
                default_hint: DefaultHint::YesNo(self.given.or(self.preselected)),
                field,
                ..InputLine::default()
            },
        }
    }

    fn body(&mut self, theme: &Theme, size: Size) -> Body {
        let phrase = match &self.confirm.phrase {
            Some(phrase) if self.stage != Stage::Explaining => phrase,
            _ => return Body { rows: self.buttons(theme, size), cursor: None },
        };
        let instruction = theme.accent(format!("To say yes, type: {phrase}"));
        let rows = instruction.wrap(size.columns.saturating_sub(2)).take(size.rows);
        Body { rows: rows.map(|row| row.indent(2)).collect(), cursor: None }
    }

    fn hints(&self, theme: &Theme) -> Vec<String> {
        let extra = self.confirm.extra_key.map(|key| format!("{} {}", key.letter, key.label));
        let mut keys = match self.on_enter().map(units::yes_or_no) {
            _ if self.stage == Stage::Explaining => hints(["enter send"]),
            _ if self.needs_enter() || !self.field.is_empty() => hints(["enter submit"]),
            _ if self.marked() == Some(Button::Keep) => hints(["y/n answer", "enter keep"]),
            _ if self.offers_keep => hints(["y/n answer", "k+enter keep"]),
            Some(answer) => hints(["y/n answer", &format!("enter {answer}")]),
            None => hints(["y/n answer", &format!("{} move", theme.marks.left_right)]),
        };
        keys.extend(extra);
        keys
    }
}
