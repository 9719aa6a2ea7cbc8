//! A question as it is asked elsewhere: by `ask answer`, from what the journal has stored of it.

use std::sync::Arc;

use super::{
    Author, Choices, Chunk, Confirm, ConfirmKind, EnteredAt, Input, InputMode, Kind, Loading,
    Question, RawAnswer, Reply, Select, Value, Verdict,
};
use crate::text::decode::without_line_end;
use crate::text::long_text::shorten_middle;
use crate::text::secrets::Secrets;
use crate::text::{Bytes, visible_lines};

impl Question {
    /// Returns the question as it is stored.
    pub fn for_storage(&self, secrets: &Secrets) -> Self {
        self.without_printed_text()
            .for_elsewhere(secrets)
            .with_part_of_detail(self.stored_detail(secrets).unwrap_or_default())
    }

    fn with_part_of_detail(mut self, part: String) -> Self {
        if let Some(whole) = self.detail.as_ref().filter(|whole| ***whole != part) {
            self.cut_from_lines.get_or_insert(whole.lines().count() as u64);
        }
        self.with_detail(part)
    }

    /// Returns how many lines the detail and a gate's data have, unless this copy has all of them.
    pub fn lines_if_cut(&self) -> Option<u64> {
        let of_data =
            self.gate().filter(|gate| gate.data.is_none()).and_then(|it| it.cut_from_lines);
        [self.cut_from_lines, of_data].into_iter().flatten().reduce(u64::saturating_add)
    }

    /// Returns the question as it may be read outside this process.
    pub fn masked(&self, secrets: &Secrets) -> Self {
        let mut shown = self.clone();
        shown.detail = shown.detail.or_else(|| self.text_above().map(Arc::new));
        shown.adopted.iter_mut().for_each(|adopted| adopted.after.clear());
        secrets.masked_copy(&shown, &[]).unwrap_or(shown)
    }

    /// Returns the question as it may be answered outside this process. What could become an answer
    /// or judge one must not be altered. So if that holds a secret, it is left out.
    pub fn for_elsewhere(&self, secrets: &Secrets) -> Self {
        let mut usable = self.clone();
        let holds_secret = |text: &Bytes| secrets.are_in(text);
        if self.is_secret()
            || self.confirm().is_none() && self.default_values().iter().any(|it| secrets.are_in(it))
        {
            usable.default = None;
        }
        match &mut usable.kind {
            Kind::Confirm(_) => {}
            Kind::Select(select) => {
                select.initial.retain(|value| !holds_secret(value));
                select.recommended.retain(|value| !holds_secret(value));
                select.rules.pattern.take_if(|it| secrets.are_in(it.source().as_bytes()));
            }
            Kind::Input(input) => {
                let is_secret = input.mode.is_secret();
                input.initial.take_if(|initial| is_secret || secrets.are_in(initial.as_bytes()));
                input.rules.pattern.take_if(|it| secrets.are_in(it.source().as_bytes()));
            }
        }
        if self.has_secret_choice(secrets) { usable.without_choices() } else { usable }
            .masked(secrets)
    }

    fn has_secret_choice(&self, secrets: &Secrets) -> bool {
        let list = self.select().map(|select| select.choices.snapshot());
        let list = list.filter(|list| list.can_be_stored());
        list.is_some_and(|list| list.iter().any(|(_, choice)| secrets.are_in(choice.value)))
    }

    /// Returns the question with a detail of at most this many bytes.
    pub fn shortened_to(&self, most: usize) -> Self {
        self.clone().with_part_of_detail(
            self.detail.as_ref().map(|it| shorten_middle(it, most)).unwrap_or_default(),
        )
    }

    /// Returns the question as if its list had been too long to store.
    pub fn without_choices(mut self) -> Self {
        if let Kind::Select(select) = &mut self.kind {
            (select.choices, select.preview_texts) = (Choices::default(), Vec::new());
            select.choices.extend(Chunk::default(), Loading::NotStored);
        }
        self
    }

    /// Returns the detail, followed by the first and last lines of a gate's data.
    pub fn detail_with_preview(&self) -> Option<String> {
        let lines = self
            .detail
            .as_deref()
            .into_iter()
            .chain(self.gate().into_iter().flat_map(|gate| &gate.preview));
        Some(lines.map(String::as_str).collect::<Vec<_>>().join("\n"))
            .filter(|text| !text.is_empty())
    }

    /// Replaces the lines that a gate shows of its data, and returns those that it had.
    pub fn set_gate_preview(&mut self, preview: Vec<String>) -> Vec<String> {
        match &mut self.kind {
            Kind::Confirm(Confirm { kind: ConfirmKind::Gate { gate }, .. }) => {
                std::mem::replace(&mut gate.preview, preview)
            }
            _ => Vec::new(),
        }
    }

    /// Says whether only the process that asks can tell if an answer is valid.
    pub fn needs_asker_to_validate(&self, secrets: &Secrets) -> bool {
        let pattern = self.rules().and_then(|rules| rules.pattern.as_ref());
        self.rules().is_some_and(|rules| rules.check.is_some() || rules.path.is_some())
            || pattern.is_some_and(|pattern| secrets.are_in(pattern.source().as_bytes()))
            || self.has_secret_choice(secrets)
            || self.select().is_some_and(|select| !select.choices.snapshot().can_be_stored())
    }

    /// Says whether this is a `select` whose list was too long to store, or still arriving.
    fn has_unknown_choices(&self) -> bool {
        self.select().is_some_and(|it| matches!(it.choices.snapshot().loading, Loading::NotStored))
    }

    fn takes_only_no(&self) -> bool {
        self.confirm().is_some_and(|it| it.needs_whole_detail) && self.lines_if_cut().is_some()
    }

    /// Prepares a question that another program has written: its colour codes, which could hide text,
    /// are shown as they are, and its answer is neither replayed nor something that a yes depends on.
    pub fn make_inert(&mut self) {
        let mut texts: Vec<_> = self.detail.iter_mut().map(Arc::make_mut).collect();
        if let Kind::Select(select) = &mut self.kind {
            texts.extend(&mut select.preview_texts);
        }
        for text in texts {
            *text = spell_out_blanks(&visible_lines(text).collect::<Vec<_>>().join("\n"));
        }
        self.text = spell_out_blanks(&self.text);
        (self.local.author, self.local.no_cache) = (Author::Ask, true);
    }

    /// Returns the question to show elsewhere. Without its list, a `select` becomes an `input`.
    pub fn for_remote_prompt(&self) -> Self {
        if self.takes_only_no() {
            let mut only = Chunk::default();
            only.push_labelled(b"no", b"No", b"a yes needs all of the text");
            let select = Select { choices: Choices::complete(only), ..Select::default() };
            return Self { kind: Kind::Select(select), ..self.clone() };
        } else if !self.has_unknown_choices() {
            return self.clone();
        }
        let kind = Kind::Input(Input {
            mode: if self.is_multi() { InputMode::Multiline } else { InputMode::Line },
            placeholder: Some("the list is not stored: type the value".to_owned()),
            ..Input::default()
        });
        let default = Bytes(self.default_values().join(&b'\n'));
        Self {
            kind,
            default: self.default.as_ref().map(|_| RawAnswer::One(default)),
            ..self.clone()
        }
    }

    /// Converts the answer to [`Self::for_remote_prompt`] into one to this question.
    pub fn reply_from_remote_prompt(&self, reply: Reply) -> Reply {
        match &reply.value {
            _ if self.takes_only_no() => Reply::of(Value::Bool(false)),
            Value::Text(lines) if self.has_unknown_choices() && self.is_multi() => {
                unlisted_values(lines.split(|&byte| byte == b'\n').map(without_line_end))
            }
            _ => reply,
        }
    }

    /// Validates the values that `ask answer` was given, as far as that is possible elsewhere.
    pub fn accept_remote_values(&self, values: Vec<Bytes>) -> Verdict<Reply> {
        if self.has_unknown_choices() && self.is_multi() {
            return Ok(unlisted_values(values.iter().map(|value| &**value)));
        }
        let question =
            if self.confirm().is_some() { self.clone() } else { self.for_remote_prompt() };
        let raw = RawAnswer::from_arguments(values).unwrap_or(RawAnswer::Many(Vec::new()));
        let reply = question.accept(&raw, EnteredAt::Elsewhere)?;
        question
            .slow_validation(&reply)
            .map(|(rules, text)| rules.match_pattern(&text))
            .transpose()?;
        Ok(reply)
    }
}

/// Names the characters that a model reads and a person does not see, such as Unicode's tags.
fn spell_out_blanks(text: &str) -> String {
    let spell = |c: char| match u32::from(c) {
        code @ (0xad | 0x115f | 0x1160 | 0x2060..=0x2064 | 0x3164 | 0xffa0 | 0xe0000..=0xe01ef) => {
            format!("<U+{code:04X}>")
        }
        _ => c.to_string(),
    };
    text.chars().map(spell).collect()
}

fn unlisted_values<'a>(values: impl Iterator<Item = &'a [u8]>) -> Reply {
    Reply::of(Value::List(values.filter(|value| !value.is_empty()).map(Bytes::from).collect()))
}
