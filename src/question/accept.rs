//! The validation that every answer passes, whatever its source. A pattern and a check can take
//! long, so they are applied afterwards, by `question_io::Validation`.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{
    Author, Confirm, CustomAnswer, Input, Kind, List, PickCount, Question, Reply, Select, Value,
    Verdict,
};
use crate::limits;
use crate::text::decode::without_line_end;
use crate::text::{Bytes, quoted, same_when_composed, units};

/// An answer as it was given, before it is known to be valid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RawAnswer {
    One(Bytes),
    /// The text of a variable or a JSON string. For checkboxes, each line is a value.
    Lines(Bytes),
    Many(Vec<Bytes>),
}

impl RawAnswer {
    /// Converts the values of a command line, where each is an argument of its own.
    pub fn from_arguments(mut values: Vec<Bytes>) -> Option<Self> {
        if values.len() > 1 { Some(Self::Many(values)) } else { values.pop().map(Self::One) }
    }

    fn single(&self) -> Verdict<&Bytes> {
        match self {
            Self::One(value) | Self::Lines(value) => Ok(value),
            Self::Many(_) => Err("expected one value, not several".to_owned()),
        }
    }

    /// Returns the values for checkboxes. Empty text is the way to say "none".
    fn values(&self) -> Vec<&[u8]> {
        match self {
            Self::One(value) if value.is_empty() => Vec::new(),
            Self::One(value) => vec![value],
            Self::Lines(text) => {
                let lines = text.split(|&byte| byte == b'\n').map(without_line_end);
                lines.filter(|line| !line.trim_ascii().is_empty()).collect()
            }
            Self::Many(values) => values.iter().map(|value| &**value).collect(),
        }
    }
}

/// Where an answer was entered. That decides whether it may be a form's custom answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnteredAt {
    Prompt,
    /// In a variable, a file, a flag or the arguments of `ask answer`.
    Elsewhere,
}

impl Question {
    pub fn accept(&self, raw: &RawAnswer, entered_at: EnteredAt) -> Verdict<Reply> {
        match &self.kind {
            Kind::Confirm(confirm) => confirm.accept(raw.single()?),
            Kind::Select(select) => select.accept(raw, entered_at),
            Kind::Input(input) => input.accept(raw.single()?, entered_at),
        }
    }

    /// Returns the default's values as they were given.
    pub fn default_values(&self) -> Vec<&[u8]> {
        match &self.default {
            Some(RawAnswer::One(value) | RawAnswer::Lines(value)) if !self.is_multi() => {
                vec![value]
            }
            Some(several) => several.values(),
            None => Vec::new(),
        }
    }

    pub fn accept_default(&self) -> Verdict<Option<Reply>> {
        let Some(default) = &self.default else { return Ok(None) };
        if self.phrase().is_none() {
            return self.accept(default, EnteredAt::Elsewhere).map(Some);
        }
        match units::parse_bool(default.single()?) {
            Some(false) => Ok(Some(Reply::of(Value::Bool(false)))),
            _ => Err("with --phrase it can only be no, since a yes must be typed".to_owned()),
        }
    }

    /// Validates a saved or remote answer against the question as it is now.
    pub fn accept_again(&self, reply: &Reply) -> Verdict<Reply> {
        let raw = match (&self.kind, &reply.value) {
            (Kind::Confirm(confirm), Value::Bool(_)) => {
                // Feedback goes to a script's stdout, so it is kept only if the script has asked
                // for it. The questions that `ask` itself asks print nothing there.
                let takes_feedback = confirm.feedback || self.local.author == Author::Ask;
                let feedback = if takes_feedback { reply.feedback.clone() } else { None };
                return Ok(Reply { feedback, ..reply.clone() });
            }
            (_, Value::Bool(_)) => return Err("expected text".to_owned()),
            (_, Value::Text(text)) => RawAnswer::One(text.clone()),
            (_, Value::List(texts)) => RawAnswer::Many(texts.clone()),
        };
        match self.select() {
            Some(select) if select.has_same_choices_for(reply) => Ok(reply.clone()),
            Some(select) => {
                select.check_still_offered(reply)?;
                self.accept(&raw, EnteredAt::Prompt)
            }
            None => self.accept(&raw, EnteredAt::Prompt),
        }
    }
}

impl Confirm {
    fn accept(&self, text: &[u8]) -> Verdict<Reply> {
        let is_phrase =
            |phrase: &String| same_when_composed(phrase.as_bytes(), without_line_end(text));
        let yes = match (&self.phrase, units::parse_bool(text)) {
            (Some(phrase), Some(false)) if is_phrase(phrase) => {
                return Err(format!(
                    "{} is the --phrase for yes, but also spells no",
                    quoted(phrase)
                ));
            }
            (Some(phrase), _) if is_phrase(phrase) => true,
            (Some(_), Some(false)) => false,
            (Some(phrase), _) => return Err(format!("expected {} for yes, or no", quoted(phrase))),
            (None, Some(yes)) => yes,
            (None, None) => {
                return Err(format!("expected {}, not {}", units::BOOLEANS, quoted(text)));
            }
        };
        Ok(Reply::of(Value::Bool(yes)))
    }
}

impl Input {
    fn accept(&self, text: &Bytes, entered_at: EnteredAt) -> Verdict<Reply> {
        let unquoted = if entered_at == EnteredAt::Prompt { without_quotes(text) } else { None };
        let text = match &self.path {
            Some(path) => expand_home(unquoted.as_ref().unwrap_or(text), path.home.as_deref()),
            None => text.clone(),
        };
        self.rules.validate(&text).map(|()| Reply::of(Value::Text(text)))
    }
}

/// Undoes what a terminal does to the path of a file that is dropped on it: it adds quotes or
/// backslashes, and often a space at the end.
pub fn without_quotes(path: &[u8]) -> Option<Bytes> {
    let path = str::from_utf8(path).ok()?.trim();
    let is_quoted =
        ['\'', '"'].iter().any(|&quote| path.starts_with(quote) && path.ends_with(quote));
    let is_escaped = path.starts_with('/') && path.contains("\\ ");
    if !is_quoted && !is_escaped {
        return None;
    }
    match &shlex::split(path)?[..] {
        [word] => Some(word.as_str().into()),
        _ => None,
    }
}

pub fn expand_home(path: &[u8], home: Option<&[u8]>) -> Bytes {
    match (path, home) {
        ([b'~'] | [b'~', b'/', ..], Some(home)) => Bytes([home, &path[1..]].concat()),
        _ => path.into(),
    }
}

impl Select {
    fn accept(&self, raw: &RawAnswer, entered_at: EnteredAt) -> Verdict<Reply> {
        let list = self.choices.snapshot();
        let wanted = if self.multi.is_some() { raw.values() } else { vec![&**raw.single()?] };
        let mut positions = Vec::new();
        let mut custom = None;
        for (value, position) in wanted.iter().zip(find(&list, &wanted)) {
            // A variable that was set from a file with Windows line ends keeps the CR, and a form's
            // label may be quoted with its "(Recommended)".
            let unmarked = str::from_utf8(value).ok().and_then(without_recommendation);
            let trimmed = unmarked.map_or(without_line_end(value), str::as_bytes);
            let alike = || list.iter().find(|(_, it)| same_when_composed(it.value, trimmed));
            match position.or_else(|| Some(alike()?.0)) {
                Some(position) => positions.push(position),
                None if custom.is_none() && self.takes_custom_answer(entered_at) => {
                    custom = Some(*value)
                }
                None => positions.push(find_ignoring_case(&list, trimmed)?),
            }
        }
        if !self.keeps_order {
            positions.sort_unstable();
        }
        let mut seen = std::collections::HashSet::new();
        positions.retain(|position| seen.insert(*position));
        self.reply(&list, positions, custom)
    }

    fn takes_custom_answer(&self, entered_at: EnteredAt) -> bool {
        match self.custom_answer {
            CustomAnswer::Nobody => false,
            CustomAnswer::Person => entered_at == EnteredAt::Prompt,
            CustomAnswer::Anyone => true,
        }
    }

    /// Builds the answer that consists of these choices and a custom answer, if that is valid.
    pub fn reply(
        &self,
        list: &List,
        positions: Vec<usize>,
        custom: Option<&[u8]>,
    ) -> Verdict<Reply> {
        custom.map(|custom| self.rules.validate(custom)).transpose()?;
        let picked = positions.iter().filter_map(|&position| Some(list.get(position)?.value));
        let mut values: Vec<Bytes> = picked.chain(custom).map(Bytes::from).collect();
        let value = match self.multi {
            Some(count) => count.check(values.len()).map(|()| Value::List(values))?,
            None => Value::Text(values.pop().ok_or("pick one")?),
        };
        Ok(Reply { value, positions, feedback: None })
    }

    /// Validates a custom answer at a prompt. An empty one is a slip there, because people add an
    /// Enter to a row's number out of habit.
    pub fn validate_custom(&self, text: &str) -> Verdict {
        self.rules.validate(text.as_bytes())?;
        if text.is_empty() { Err("write an answer".to_owned()) } else { Ok(()) }
    }

    /// Says whether an answer's positions still hold its values. That tells equal choices apart.
    fn has_same_choices_for(&self, reply: &Reply) -> bool {
        let again = self.reply(&self.choices.snapshot(), reply.positions.clone(), None);
        again.is_ok_and(|again| again == *reply)
    }

    /// Rejects an answer that picked a choice which has gone. It must not pass for a custom answer.
    fn check_still_offered(&self, reply: &Reply) -> Verdict {
        let picked = reply.value.texts().iter().take(reply.positions.len());
        self.check_among_choices(&picked.map(|value| &**value).collect::<Vec<_>>())
    }

    pub fn validate_recommended(&self) -> Verdict {
        self.check_among_choices(&self.recommended.iter().map(|value| &**value).collect::<Vec<_>>())
    }

    fn check_among_choices(&self, values: &[&[u8]]) -> Verdict {
        let list = self.choices.snapshot();
        match values.iter().zip(find(&list, values)).find(|(_, position)| position.is_none()) {
            Some((missing, _)) => Err(not_a_choice(missing, &list)),
            None => Ok(()),
        }
    }
}

impl PickCount {
    fn check(self, ticked: usize) -> Verdict {
        match self.max {
            _ if ticked < self.min => Err(format!("pick at least {}", self.min)),
            Some(max) if ticked > max => Err(format!("pick at most {max}")),
            _ => Ok(()),
        }
    }
}

/// Finds the first position of each value, in one pass over the list.
fn find(list: &List, wanted: &[&[u8]]) -> Vec<Option<usize>> {
    match wanted {
        [] => return Vec::new(),
        [only] => {
            return vec![
                list.iter().find(|(_, it)| it.value == *only).map(|(position, _)| position),
            ];
        }
        _ => {}
    }
    let mut found: HashMap<_, _> = wanted.iter().map(|value| (*value, None)).collect();
    for (position, choice) in list.iter() {
        if let Some(first) = found.get_mut(choice.value) {
            first.get_or_insert(position);
        }
    }
    wanted.iter().map(|value| found[value]).collect()
}

/// Finds the one choice that equals a value apart from letter case and surrounding spaces.
fn find_ignoring_case(list: &List, value: &[u8]) -> Verdict<usize> {
    let fold = |text: &[u8]| {
        str::from_utf8(text).ok().map(|text| text.trim().nfc().collect::<String>().to_lowercase())
    };
    let folded = fold(value);
    let is_alike = |choice: &[u8]| match choice.is_ascii() {
        true => {
            choice.trim_ascii().eq_ignore_ascii_case(folded.as_deref().map_or(value, str::as_bytes))
        }
        false => folded.is_some() && fold(choice) == folded,
    };
    let mut alike: Vec<(usize, &[u8])> = Vec::new();
    for (position, choice) in list.iter().filter(|(_, choice)| is_alike(choice.value)) {
        if alike.len() < MOST_NAMED && alike.iter().all(|(_, other)| *other != choice.value) {
            alike.push((position, choice.value));
        }
    }
    match alike[..] {
        [] => Err(not_a_choice(value, list)),
        [(position, _)] => Ok(position),
        _ => {
            let names: Vec<_> = alike.iter().map(|(_, choice)| quoted(choice)).collect();
            Err(format!("{} could mean {}; write one exactly", quoted(value), names.join(" or ")))
        }
    }
}

/// The most choices that a message lists.
const MOST_NAMED: usize = 10;

fn not_a_choice(value: &[u8], list: &List) -> String {
    if !limits::TEXT.allows(value.len()) {
        return limits::TEXT.exceeded_by("the answer");
    }
    if list
        .iter()
        .any(|(_, it)| it.value != value && crate::text::without_colour(it.value) == value)
    {
        return format!(
            "{} is a choice only without its colour codes; --ansi removes them",
            quoted(value)
        );
    }
    let mut names: Vec<_> = list.iter().take(MOST_NAMED).map(|(_, it)| quoted(it.value)).collect();
    if list.len() > MOST_NAMED {
        names.push(format!("and {} more", list.len() - MOST_NAMED));
    }
    let is_not_utf8 = || list.iter().any(|(_, it)| str::from_utf8(it.value).is_err());
    let remark = if !value.is_ascii() && is_not_utf8() {
        "; the list is not UTF-8, so save it as that"
    } else if str::from_utf8(value).is_err() {
        "; the answer is not UTF-8, but perhaps Windows-1252"
    } else {
        ""
    };
    format!("{} is not among the choices ({}){remark}", quoted(value), names.join(", "))
}

/// If a label ends in "(Recommended)", returns it without that.
pub fn without_recommendation(label: &str) -> Option<&str> {
    const RECOMMENDED: &str = "(recommended)";
    let label = label.trim_end();
    let (start, end) = label.split_at_checked(label.len().checked_sub(RECOMMENDED.len())?)?;
    Some(start.trim_end())
        .filter(|start| end.eq_ignore_ascii_case(RECOMMENDED) && !start.is_empty())
}
