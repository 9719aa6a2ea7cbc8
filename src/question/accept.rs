//! The one validation that every answer passes, whatever its source.

use std::collections::HashMap;
use std::env;
use std::os::unix::ffi::OsStrExt;

use super::{Bytes, Confirm, Count, Input, Kind, List, OwnAnswer, Question, Reply, Select, Value};
use crate::limits;
use crate::text::decode::without_line_end;
use crate::text::{quoted, units};

/// An answer as it was given, before it is known to be valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Given {
    One(Bytes),
    /// From a variable or a JSON string: for checkboxes, one value a line.
    Lines(Bytes),
    Many(Vec<Bytes>),
}

impl Given {
    /// From a command line, where several values are several arguments.
    pub fn from_arguments(mut values: Vec<Bytes>) -> Option<Self> {
        if values.len() > 1 { Some(Self::Many(values)) } else { values.pop().map(Self::One) }
    }

    fn single(&self) -> Result<&Bytes, String> {
        match self {
            Self::One(value) | Self::Lines(value) => Ok(value),
            Self::Many(_) => Err("expected one value, not several".to_owned()),
        }
    }

    /// The values for checkboxes. Empty text is the way to say "none".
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

/// Whether an answer was typed at a prompt, where a form always offers an own answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Typed,
    Written,
}

impl Question {
    /// Validates all but `--check`, which takes a process. The error is the reason.
    pub fn accept(&self, given: &Given, trust: Trust) -> Result<Reply, String> {
        match &self.kind {
            Kind::Confirm(confirm) => confirm.accept(given.single()?),
            Kind::Select(select) => select.accept(given, trust),
            Kind::Input(input) => input.accept(given.single()?),
        }
    }

    /// The default's values as they were given.
    pub fn default_values(&self) -> Vec<&[u8]> {
        match &self.default {
            Some(Given::One(value) | Given::Lines(value)) if !self.is_multi() => vec![value],
            Some(several) => several.values(),
            None => Vec::new(),
        }
    }

    pub fn accept_default(&self) -> Result<Option<Reply>, String> {
        let Some(default) = &self.default else { return Ok(None) };
        if self.phrase().is_none() {
            return self.accept(default, Trust::Written).map(Some);
        }
        match units::parse_bool(default.single()?) {
            Some(false) => Ok(Some(Reply::of(Value::Bool(false)))),
            _ => Err("with --phrase it can only be no, since a yes must be typed".to_owned()),
        }
    }

    /// Validates an answer from a prompt or the journal against the question as it is now.
    pub fn accept_again(&self, reply: &Reply) -> Result<Reply, String> {
        match (&self.kind, &reply.value) {
            (Kind::Confirm(confirm), Value::Bool(_)) => {
                let feedback = reply.feedback.clone().filter(|_| confirm.feedback);
                Ok(Reply { feedback, ..reply.clone() })
            }
            (Kind::Select(select), _) if select.still_holds(reply) => Ok(reply.clone()),
            (_, Value::Text(text)) => self.accept(&Given::One(text.clone()), Trust::Typed),
            (_, Value::List(texts)) => self.accept(&Given::Many(texts.clone()), Trust::Typed),
            (_, Value::Bool(_)) => Err("expected text".to_owned()),
        }
    }
}

impl Confirm {
    fn accept(&self, text: &[u8]) -> Result<Reply, String> {
        let yes = match (&self.phrase, units::parse_bool(text)) {
            (Some(phrase), _) if phrase.as_bytes() == without_line_end(text) => true,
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
    fn accept(&self, text: &Bytes) -> Result<Reply, String> {
        let text = if self.path { expand_home(text) } else { text.clone() };
        self.rules.validate(&text).map(|()| Reply::of(Value::Text(text)))
    }
}

pub fn expand_home(path: &[u8]) -> Bytes {
    match (path, env::var_os("HOME")) {
        ([b'~'] | [b'~', b'/', ..], Some(home)) => Bytes([home.as_bytes(), &path[1..]].concat()),
        _ => path.into(),
    }
}

impl Select {
    fn accept(&self, given: &Given, trust: Trust) -> Result<Reply, String> {
        let list = self.choices.snapshot();
        let wanted = if self.multi.is_some() { given.values() } else { vec![&**given.single()?] };
        let mut positions = Vec::new();
        let mut own = None;
        for (value, position) in wanted.iter().zip(find(&list, &wanted)) {
            // A variable that was set from a file with Windows line ends keeps the CR, and a form's
            // label may be quoted with its "(Recommended)".
            let unmarked = str::from_utf8(value).ok().and_then(without_recommendation);
            let trimmed = Some(unmarked.map_or(without_line_end(value), str::as_bytes))
                .filter(|trimmed| trimmed != value);
            match position.or_else(|| find(&list, &[trimmed?])[0]) {
                Some(position) => positions.push(position),
                None if own.is_none() && self.takes_own_answer(trust) => own = Some(*value),
                None => return Err(not_a_choice(value, &list)),
            }
        }
        positions.sort_unstable();
        positions.dedup();
        self.reply(&list, positions, own)
    }

    fn takes_own_answer(&self, trust: Trust) -> bool {
        match self.own_answer {
            OwnAnswer::Nobody => false,
            OwnAnswer::Person => trust == Trust::Typed,
            OwnAnswer::Anyone => true,
        }
    }

    /// The answer made of these rows and an own answer, if it keeps to the rules.
    pub fn reply(
        &self,
        list: &List,
        positions: Vec<usize>,
        own: Option<&[u8]>,
    ) -> Result<Reply, String> {
        own.map(|own| self.rules.validate(own)).transpose()?;
        let picked = positions.iter().filter_map(|&at| Some(list.get(at)?.value));
        let mut values: Vec<Bytes> = picked.chain(own).map(Bytes::from).collect();
        let value = match self.multi {
            Some(count) => count.check(values.len()).map(|()| Value::List(values))?,
            None => Value::Text(values.pop().ok_or("pick one")?),
        };
        Ok(Reply { value, positions, feedback: None })
    }

    /// At a prompt an empty own answer is a slip: the Enter that habit adds to a row's number.
    pub fn objection_to_own(&self, text: &str) -> Option<String> {
        self.rules
            .validate(text.as_bytes())
            .err()
            .or_else(|| text.is_empty().then(|| "write an answer".to_owned()))
    }

    /// Whether the same rows still give the same answer, which tells equal choices apart.
    fn still_holds(&self, reply: &Reply) -> bool {
        let again = self.reply(&self.choices.snapshot(), reply.positions.clone(), None);
        again.is_ok_and(|again| again == *reply)
    }

    /// The first recommended value that is not among the choices.
    pub fn objection_to_recommended(&self) -> Option<String> {
        let list = self.choices.snapshot();
        let missing = self.recommended.iter().find(|value| find(&list, &[value])[0].is_none())?;
        Some(not_a_choice(missing, &list))
    }
}

impl Count {
    fn check(self, ticked: usize) -> Result<(), String> {
        match self.max {
            _ if ticked < self.min => Err(format!("pick at least {}", self.min)),
            Some(max) if ticked > max => Err(format!("pick at most {max}")),
            _ => Ok(()),
        }
    }
}

/// The first position of each value, in one pass over the list.
fn find(list: &List, wanted: &[&[u8]]) -> Vec<Option<usize>> {
    if let [only] = wanted {
        return vec![list.iter().find(|(_, choice)| choice.value == *only).map(|(at, _)| at)];
    }
    let mut found: HashMap<_, _> = wanted.iter().map(|value| (*value, None)).collect();
    for (position, choice) in list.iter() {
        if let Some(first) = found.get_mut(choice.value) {
            first.get_or_insert(position);
        }
    }
    wanted.iter().map(|value| found[value]).collect()
}

fn not_a_choice(value: &[u8], list: &List) -> String {
    const NAMED: usize = 10;
    if !limits::TEXT.allows(value.len()) {
        return limits::TEXT.passed_by("the answer");
    }
    let mut names: Vec<_> = list.iter().take(NAMED).map(|(_, c)| quoted(c.value)).collect();
    if list.len() > NAMED {
        names.push(format!("and {} more", list.len() - NAMED));
    }
    format!("{} is not among the choices ({})", quoted(value), names.join(", "))
}

/// The label without a final "(Recommended)", if it has one.
pub(super) fn without_recommendation(label: &str) -> Option<&str> {
    const RECOMMENDED: &str = "(recommended)";
    let label = label.trim_end();
    let (start, end) = label.split_at_checked(label.len().checked_sub(RECOMMENDED.len())?)?;
    Some(start.trim_end())
        .filter(|start| end.eq_ignore_ascii_case(RECOMMENDED) && !start.is_empty())
}
