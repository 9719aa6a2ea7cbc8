//! The file of `--answers`: a JSON object from a question's id, or its text, to a value.

mod wildcard;

use super::json::{Document, Node};
use crate::error::{Error, Result};
use crate::question::{RawAnswer, consent, text_digest};
use crate::text::{quoted, same_but_for_case};

const WILDCARD: &str = "wildcard";
const SHAPE: &str = r#"an object of answers, such as {"env": "staging"}"#;

pub struct AnswersFile {
    document: Document,
    pub entries: Vec<FileEntry>,
}

pub struct FileEntry {
    pub key: String,
    values: Values,
    has_wildcards: bool,
    /// Its fields as they are written, unless it may hold a secret.
    written: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SuppliedValue {
    Answer(RawAnswer),
    /// `{"cancelled": true}`, which stands for Esc.
    Cancelled,
}

enum Values {
    Always(Located),
    /// `{"each": […]}`, which has one value for each question that matches the entry.
    Each {
        offset: usize,
        values: Vec<Located>,
    },
}

impl Values {
    fn offset(&self) -> usize {
        let (Self::Always(Located { offset, .. }) | Self::Each { offset, .. }) = self;
        *offset
    }
}

struct Located {
    /// This is `None` for null, which supplies nothing.
    value: Option<SuppliedValue>,
    given_for: Option<Box<GivenFor>>,
    offset: usize,
}

#[derive(Debug)]
pub struct SuppliedAnswer {
    pub value: SuppliedValue,
    /// The variable, or the file and line, that it came from.
    pub origin: String,
    pub given_for: Option<Box<GivenFor>>,
}

/// What was shown when an exported answer of an adopted script was given. A part that is `None` was
/// written as null, and matches anything.
#[derive(Clone, Debug)]
pub struct GivenFor {
    pub title: Option<String>,
    pub backtitle: Option<String>,
    pub message: Option<String>,
    /// Unlike the others, this also matches anything if it is missing.
    pub after: Option<String>,
    /// The text that the script had filled in. This too matches anything if it is missing.
    pub initial: Option<String>,
    pub labels: Option<Vec<String>>,
    pub is_secret: bool,
    has_wildcards: bool,
}

impl GivenFor {
    /// Compares a title or a label with the one that is shown now.
    pub fn fits(&self, written: &str, shown: &str) -> bool {
        written == shown || self.has_wildcards && wildcard::matches(written, shown)
    }
}

impl FileEntry {
    fn parse(key: String, node: Node) -> Result<Self> {
        let mut values = values(node)?;
        let mut has_wildcards = field(node, WILDCARD)?.map_or(Ok(false), Node::flag)?;
        let all = match &mut values {
            Values::Always(value) => std::slice::from_mut(value),
            Values::Each { values, .. } => values,
        };
        has_wildcards |= all.iter().flat_map(|it| &it.given_for).any(|it| it.has_wildcards);
        all.iter_mut()
            .flat_map(|it| &mut it.given_for)
            .for_each(|it| it.has_wildcards = has_wildcards);
        let is_secret = all.iter().flat_map(|it| &it.given_for).any(|it| it.is_secret);
        Ok(Self { key, values, has_wildcards, written: (!is_secret).then(|| node.on_one_line()) })
    }

    fn all(&self) -> &[Located] {
        match &self.values {
            Values::Always(value) => std::slice::from_ref(value),
            Values::Each { values, .. } => values,
        }
    }

    pub fn is_for(&self, name: &str) -> bool {
        self.key == name || self.has_wildcards && wildcard::matches(&self.key, name)
    }

    /// Says whether its values are picked by the line before each question, rather than in order.
    pub fn goes_by_line(&self) -> bool {
        let has_line = |it: &Located| it.given_for.as_ref().is_some_and(|it| it.after.is_some());
        matches!(self.values, Values::Each { .. }) && self.all().iter().any(has_line)
    }

    /// Returns the turn, from 1, of the free value for a question after one of these lines. If none
    /// fits, it is that of any free value, for which the question will be refused.
    pub fn turn_after(&self, lines: &[String], is_free: impl Fn(u64) -> bool) -> u64 {
        let after = |it: &'_ Located| it.given_for.as_ref().and_then(|it| it.after.clone());
        let free = || (1..).zip(self.all().iter().map(after)).filter(|(turn, _)| is_free(*turn));
        let for_line = |line: &String| {
            free()
                .find(|(_, after)| after.as_ref().is_some_and(|it| text_digest::matches(it, line)))
        };
        let found = lines.iter().find_map(for_line).or_else(|| free().find(|(_, it)| it.is_none()));
        found.or_else(|| free().next()).map_or(self.all().len() as u64 + 1, |(turn, _)| turn)
    }

    /// Returns the turns, from 1, of the noes that an export has written.
    pub fn exported_noes(&self) -> impl Iterator<Item = u64> {
        let is_enter_no = consent::takes_enter_for_no(&self.key);
        let is_no = move |it: &Located| match &it.value {
            Some(SuppliedValue::Answer(RawAnswer::One(text) | RawAnswer::Lines(text))) => {
                ["n", "no", "false"]
                    .iter()
                    .any(|no| text.trim_ascii().eq_ignore_ascii_case(no.as_bytes()))
                    || is_enter_no && text.is_empty()
            }
            _ => false,
        };
        (1..)
            .zip(self.all())
            .filter(move |(_, it)| it.given_for.is_some() && is_no(it))
            .map(|(turn, _)| turn)
    }

    /// If a question differs from the key only in its numbers or its default, this returns the entry that would fit it.
    pub fn rewritten_for(&self, question: &str, may_show_value: bool) -> Option<String> {
        let key = serde_json::Value::from(
            wildcard::for_other_numbers(&self.key, question)
                .or_else(|| wildcard::for_other_default(&self.key, question))?,
        );
        let fields = match self.written.as_deref().filter(|_| may_show_value) {
            Some(object) if object.starts_with('{') => object[1..].to_owned(),
            Some(value) => format!(r#""each": [{value}]}}"#),
            None => r#""each": [...]}"#.to_owned(),
        };
        Some(format!(r#"{key}: {{"{WILDCARD}": true, {fields}"#))
    }

    /// Says whether it has a value for each turn, and fewer than this many.
    pub fn is_used_up_at(&self, turn: u64) -> bool {
        matches!(&self.values, Values::Each { values, .. } if (values.len() as u64) < turn)
    }
}

impl AnswersFile {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let document = Document::decode(name, bytes)?;
        let entries = document.root()?.entries(SHAPE)?.into_iter();
        let entries = entries.map(|(key, node)| FileEntry::parse(key, node));
        Ok(Self { entries: entries.collect::<Result<_>>()?, document })
    }

    /// Returns the entry under the first of a question's names that has one. Failing that, the
    /// letter case may differ, unless `is_taken` says that the key is another question's name. An entry with
    /// wildcards comes last.
    pub fn entry_for(
        &self,
        names: &[String],
        is_taken: impl Fn(&str) -> bool,
    ) -> Result<Option<&FileEntry>> {
        let exact = |name: &String| self.entries.iter().find(|entry| entry.key == *name);
        if let Some(entry) = names.iter().find_map(exact) {
            return Ok(Some(entry));
        }
        for name in names {
            let fits =
                |entry: &&FileEntry| same_but_for_case(&entry.key, name) && !is_taken(&entry.key);
            match self.entries.iter().filter(fits).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(Some(only)),
                [one, other, ..] => {
                    return Err(self
                        .ambiguity(one, other, name)
                        .hint("write the key in the question's letter case"));
                }
            }
        }
        let fits = |entry: &&FileEntry| names.iter().any(|name| entry.is_for(name));
        match self.entries.iter().filter(fits).collect::<Vec<_>>()[..] {
            [one, other, ..] => {
                Err(self.ambiguity(one, other, &names[0]).hint("make one of the keys narrower"))
            }
            ref found => Ok(found.first().copied()),
        }
    }

    fn ambiguity(&self, one: &FileEntry, other: &FileEntry, name: &str) -> Error {
        let [one_key, other_key, name] = [&one.key, &other.key, name].map(quoted);
        Error::invalid(format!("both {one_key} and {other_key} could answer {name}"))
            .at(self.document.location(other.values.offset()))
    }

    /// Returns the value for the `turn`-th question that matches the entry, counted from 1.
    /// Only a run counts turns.
    pub fn value(&self, entry: &FileEntry, turn: Option<u64>) -> Result<Option<SuppliedAnswer>> {
        let located = match (&entry.values, turn) {
            (Values::Always(value), _) => Some(value),
            (Values::Each { values, .. }, Some(turn)) => values.get(turn as usize - 1),
            (Values::Each { offset, .. }, None) => {
                return Err(Error::invalid(r#""each" needs a run, which counts the questions"#)
                    .at(self.document.location(*offset))
                    .hint("start the script with: ask run --answers FILE COMMAND"));
            }
        };
        let Some(Located { value: Some(value), given_for, offset }) = located else {
            return Ok(None);
        };
        let origin = self.document.location(*offset);
        Ok(Some(SuppliedAnswer { value: value.clone(), origin, given_for: given_for.clone() }))
    }
}

fn values(node: Node) -> Result<Values> {
    let Some(each) = only_field(node, "each")? else { return located(node).map(Values::Always) };
    let values = each.items(r#"an array after "each""#)?.into_iter().map(located);
    Ok(Values::Each { offset: node.offset(), values: values.collect::<Result<_>>()? })
}

fn located(node: Node) -> Result<Located> {
    let (value, given_for) = match only_field(node, "cancelled")? {
        Some(flag) => (flag.flag()?.then_some(SuppliedValue::Cancelled), None),
        None if node.is_object() && only_field(node, "base64")?.is_none() => described(node)?,
        None => (node.raw_answer()?.map(SuppliedValue::Answer), None),
    };
    Ok(Located { value, given_for, offset: node.offset() })
}

/// Reads an answer that says what it was given for, such as `{"value": "2", "label": "usb"}`.
fn described(node: Node) -> Result<(Option<SuppliedValue>, Option<Box<GivenFor>>)> {
    const FORMS: &str =
        r#"a value, an array, {"each": [...]}, {"value": ...} or {"cancelled": true}"#;
    let none = || Some(String::new());
    let (labels, mut value) = (Some(Vec::new()), None);
    let (title, backtitle, message, after) = (none(), none(), none(), None);
    let mut given = GivenFor {
        title,
        backtitle,
        message,
        after,
        initial: None,
        labels,
        is_secret: false,
        has_wildcards: false,
    };
    for (key, field) in node.entries(SHAPE)? {
        let text = || (!field.is_null()).then(|| field.text()).transpose();
        match &*key.to_ascii_lowercase() {
            "value" => value = Some(field.raw_answer()?.map(SuppliedValue::Answer)),
            "cancelled" => value = Some(field.flag()?.then_some(SuppliedValue::Cancelled)),
            "title" => given.title = text()?,
            "backtitle" => given.backtitle = text()?,
            "message" => given.message = text()?,
            "after" => given.after = text()?,
            "initial" => given.initial = text()?,
            WILDCARD => given.has_wildcards = field.flag()?,
            "label" if field.is_array() => {
                let labels = field.items("an array")?.into_iter().map(Node::text);
                given.labels = Some(labels.collect::<Result<_>>()?);
            }
            "label" => given.labels = text()?.map(|label| vec![label]),
            "secret" => given.is_secret = field.flag()?,
            _ => return Err(node.expected(FORMS)),
        }
    }
    Ok((value.ok_or_else(|| node.expected(FORMS))?, Some(Box::new(given))))
}

fn field<'a>(node: Node<'a>, name: &str) -> Result<Option<Node<'a>>> {
    let entries = if node.is_object() { node.entries(SHAPE)? } else { Vec::new() };
    Ok(entries.into_iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value))
}

/// If the node is an object with this field, and no other but `"wildcard"`, returns the field's value.
fn only_field<'a>(node: Node<'a>, name: &str) -> Result<Option<Node<'a>>> {
    let Some(found) = field(node, name)? else { return Ok(None) };
    let is_other = |key: &String| ![name, WILDCARD].iter().any(|it| key.eq_ignore_ascii_case(it));
    Ok((!node.entries(SHAPE)?.iter().any(|(key, _)| is_other(key))).then_some(found))
}
