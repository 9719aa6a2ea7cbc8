//! The boxes that whiptail and dialog have in common.

use std::time::Duration;

use super::{Host, Outcome, question_text};
use crate::digest::{Digester, sha256};
use crate::error::Result;
use crate::question::{
    Adopted, Choices, Chunk, Confirm, Input, InputMode, Kind, Pause, PickCount, Question, Reply,
    Rules, Select, Value,
};
use crate::text::Bytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoxKind {
    YesNo,
    Message,
    Info,
    Input,
    Password,
    Text,
    Menu,
    Checklist,
    Radiolist,
    Gauge,
}

impl BoxKind {
    /// `name` is the option without its dashes.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "yesno" => Self::YesNo,
            "msgbox" => Self::Message,
            "infobox" => Self::Info,
            "inputbox" => Self::Input,
            "passwordbox" => Self::Password,
            "textbox" => Self::Text,
            "menu" => Self::Menu,
            "checklist" => Self::Checklist,
            "radiolist" => Self::Radiolist,
            "gauge" => Self::Gauge,
            _ => return None,
        })
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Menu | Self::Checklist | Self::Radiolist)
    }

    /// Says whether it prints a result, and so has a Cancel button unless that is turned off.
    pub fn has_result(self) -> bool {
        self.is_list() || matches!(self, Self::Input | Self::Password)
    }
}

#[derive(Clone, Default)]
pub struct BoxOptions {
    pub title: String,
    pub backtitle: String,
    pub yes_label: Option<String>,
    pub no_label: Option<String>,
    pub cancel_label: Option<String>,
    pub lacks_cancel: bool,
    pub starts_on_no: bool,
    pub default_item: Option<Bytes>,
    pub hides_tags: bool,
    pub max_length: Option<usize>,
    pub timeout: Option<Duration>,
}

pub struct Item {
    pub tag: Bytes,
    pub text: Bytes,
    /// dialog's `--item-help`.
    pub help: Bytes,
    pub is_on: bool,
}

pub struct DialogBox {
    pub kind: BoxKind,
    /// For a text box, the content of its file.
    pub text: String,
    /// The text that an input starts with, or the percentage of a gauge.
    pub initial: Option<Bytes>,
    pub items: Vec<Item>,
    pub options: BoxOptions,
}

pub enum Button {
    /// OK or Yes, with the texts that are the result.
    Ok(Vec<Bytes>),
    /// Cancel or No.
    Cancel,
    Escape,
    TimedOut,
}

/// Returns the text of a box, in which `\n` stands for a line end.
pub fn box_text(argument: &[u8]) -> String {
    question_text(argument).replace("\\n", "\n").trim().to_owned()
}

impl DialogBox {
    pub fn show(&self, host: &mut dyn Host) -> Result<Button> {
        let (title, done) = (&self.options.title, Ok(Button::Ok(Vec::new())));
        let question = match self.kind {
            BoxKind::Info => return host.note(title, &self.text).and(done),
            BoxKind::Gauge => {
                let start = self.initial.as_ref().and_then(|it| it.lossy().trim().parse().ok());
                return host.gauge(self.question_text(), start.unwrap_or(0.0)).and(done);
            }
            BoxKind::Message => {
                host.note(title, &self.text)?;
                host.keep_message(format!("{title}\n{}", self.text).trim());
                self.pause()
            }
            BoxKind::Text => {
                let digest = &sha256(&self.text)[..16];
                host.keep_message(
                    format!("{title}\n(a text whose SHA-256 starts with {digest})").trim(),
                );
                self.pause().with_detail(self.text.clone())
            }
            _ if self.kind.is_list() && self.items.is_empty() => return done,
            _ => self.question(),
        };
        let has_cancel = question.local.cancel_label.is_some();
        Ok(match host.ask(question, self.options.timeout)? {
            Outcome::Answered(Reply { value: Value::Bool(false), .. }) => Button::Cancel,
            Outcome::Answered(reply) => Button::Ok(reply.value.texts().to_vec()),
            Outcome::Cancelled if has_cancel => Button::Cancel,
            Outcome::Cancelled => Button::Escape,
            Outcome::TimedOut => Button::TimedOut,
        })
    }

    fn question_text(&self) -> String {
        [&self.text, &self.options.title]
            .into_iter()
            .find(|text| !text.is_empty())
            .map_or("?".to_owned(), String::clone)
    }

    fn pause(&self) -> Question {
        let mut pause = Question::pause("Press Enter to continue", Pause::UntilEnter);
        pause.header = Some(self.options.title.clone())
            .filter(|title| self.kind == BoxKind::Text && !title.is_empty());
        pause.local.declared_key =
            Some(Digester::new("message").add(&self.options.title).add(&self.text).finish());
        pause
    }

    fn question(&self) -> Question {
        let options = &self.options;
        let kind = match self.kind {
            BoxKind::YesNo => Kind::Confirm(Confirm {
                initial: Some(!options.starts_on_no),
                yes_label: options.yes_label.clone(),
                no_label: options.no_label.clone(),
                ..Confirm::default()
            }),
            kind if kind.is_list() => Kind::Select(self.list()),
            kind => Kind::Input(Input {
                mode: if kind == BoxKind::Password { InputMode::Secret } else { InputMode::Line },
                initial: self.initial.as_ref().map(|text| text.lossy().into_owned()),
                rules: Rules { max_length: options.max_length, ..Rules::default() },
                ..Input::default()
            }),
        };
        let mut question = Question::new(self.question_text(), kind);
        question.header = Some(options.title.clone())
            .filter(|title| !title.is_empty() && *title != question.text);
        let (title, backtitle) = (options.title.clone(), options.backtitle.clone());
        question.adopted = Some(Adopted { title, backtitle, ..Adopted::default() });
        if self.kind.has_result() && !options.lacks_cancel {
            question.local.starts_on_cancel = options.starts_on_no;
            question.local.cancel_label =
                Some(options.cancel_label.clone().unwrap_or("Cancel".to_owned()));
        }
        question
    }

    fn list(&self) -> Select {
        let mut chunk = Chunk::default();
        for Item { tag, text, help, .. } in &self.items {
            let label = match text.trim_ascii() {
                [] => tag.to_vec(),
                text if self.options.hides_tags => text.to_vec(),
                text => [tag, text].join(&b'\t'),
            };
            chunk.push_labelled(tag, &label, help);
        }
        let tags = |is_wanted: &dyn Fn(&Item) -> bool| {
            self.items
                .iter()
                .filter(|it| is_wanted(it))
                .map(|it| it.tag.clone())
                .collect::<Vec<_>>()
        };
        let mut initial = match self.kind {
            BoxKind::Menu => [
                tags(&|item| Some(&item.tag) == self.options.default_item.as_ref()),
                tags(&|_| true),
            ]
            .concat(),
            _ => tags(&|item| item.is_on),
        };
        let multi = match self.kind {
            BoxKind::Checklist => Some(PickCount::default()),
            // With nothing on, Enter returns nothing.
            BoxKind::Radiolist if initial.is_empty() => Some(PickCount { min: 0, max: Some(1) }),
            _ => None,
        };
        initial.truncate(if multi.is_some() { usize::MAX } else { 1 });
        Select { choices: Choices::complete(chunk), multi, initial, ..Select::default() }
    }
}
