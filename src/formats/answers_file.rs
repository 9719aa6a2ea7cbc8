//! The file of `--answers`: a JSON object from a question's id, or its text, to a value.

use super::json::{Document, Node};
use crate::error::{Error, Result};
use crate::question::RawAnswer;
use crate::text::{quoted, same_but_for_case};

const SHAPE: &str = r#"an object of answers, such as {"env": "staging"}"#;

pub struct AnswersFile {
    document: Document,
    pub entries: Vec<FileEntry>,
}

pub struct FileEntry {
    pub key: String,
    values: Values,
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
    pub labels: Option<Vec<String>>,
    pub is_secret: bool,
}

impl FileEntry {
    /// Says whether it has a value for each turn, and fewer than this many.
    pub fn is_used_up_at(&self, turn: u64) -> bool {
        matches!(&self.values, Values::Each { values, .. } if (values.len() as u64) < turn)
    }
}

impl AnswersFile {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let document = Document::decode(name, bytes)?;
        let entries = document.root()?.entries(SHAPE)?.into_iter();
        let entries = entries.map(|(key, node)| Ok(FileEntry { key, values: values(node)? }));
        Ok(Self { entries: entries.collect::<Result<_>>()?, document })
    }

    /// Returns the entry under the first of a question's names that has one. Failing that, the
    /// letter case may differ, unless `is_taken` says that the key is another question's name.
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
                    let (one_key, other_key) = (quoted(&one.key), quoted(&other.key));
                    let cause =
                        format!("both {one_key} and {other_key} could answer {}", quoted(name));
                    return Err(Error::invalid(cause)
                        .at(self.document.location(other.values.offset()))
                        .hint("write the key in the question's letter case"));
                }
            }
        }
        Ok(None)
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
    let mut given =
        GivenFor { title: none(), backtitle: none(), message: none(), labels, is_secret: false };
    for (key, field) in node.entries(SHAPE)? {
        let text = || (!field.is_null()).then(|| field.text()).transpose();
        match &*key.to_ascii_lowercase() {
            "value" => value = Some(field.raw_answer()?.map(SuppliedValue::Answer)),
            "cancelled" => value = Some(field.flag()?.then_some(SuppliedValue::Cancelled)),
            "title" => given.title = text()?,
            "backtitle" => given.backtitle = text()?,
            "message" => given.message = text()?,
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

/// If the node is an object with this one field, in any letter case, returns the field's value.
fn only_field<'a>(node: Node<'a>, name: &str) -> Result<Option<Node<'a>>> {
    let entries = if node.is_object() { node.entries(SHAPE)? } else { Vec::new() };
    Ok(match &entries[..] {
        [(key, value)] if key.eq_ignore_ascii_case(name) => Some(*value),
        _ => None,
    })
}
