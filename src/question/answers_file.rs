//! The file of `--answers`: a JSON object from id, or question text, to a value.

use super::json::{Document, Node};
use super::{Given, Question};
use crate::error::{Error, Result};

const SHAPE: &str = r#"an object of answers, such as {"env": "staging"}"#;

pub struct AnswersFile {
    document: Document,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub key: String,
    values: Values,
}

enum Values {
    Always(Located),
    /// `{"each": […]}`: one for each time that a question matches.
    Each(usize, Vec<Located>),
}

/// A value, none for null, and the byte at which it stands.
type Located = (Option<Given>, usize);

impl AnswersFile {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let document = Document::decode(name, bytes)?;
        let entries = document.root()?.entries(SHAPE)?.into_iter();
        let entries = entries.map(|(key, node)| Ok(Entry { key, values: values(node)? }));
        Ok(Self { entries: entries.collect::<Result<_>>()?, document })
    }

    /// The entry under the question's id, else the one under its text.
    pub fn entry_for(&self, question: &Question) -> Option<&Entry> {
        let under = |key: &str| self.entries.iter().find(|entry| entry.key == key);
        question.id.as_deref().and_then(under).or_else(|| under(&question.text))
    }

    /// The value for the `turn`-th question that matches, from 1, and where it stands.
    /// Only a run counts turns.
    pub fn value(&self, entry: &Entry, turn: Option<u64>) -> Result<Option<(Given, String)>> {
        let located = match (&entry.values, turn) {
            (Values::Always(value), _) => Some(value),
            (Values::Each(_, values), Some(turn)) => values.get(turn as usize - 1),
            (Values::Each(at, _), None) => {
                return Err(Error::invalid(r#""each" needs a run, which counts the questions"#)
                    .at(self.document.place(*at))
                    .hint("start the script with: ask run --answers FILE COMMAND"));
            }
        };
        Ok(located.and_then(|(given, at)| Some((given.clone()?, self.document.place(*at)))))
    }
}

fn values(node: Node) -> Result<Values> {
    let located = |node: Node| Ok((node.given()?, node.offset()));
    if node.is_object() {
        match &node.entries(SHAPE)?[..] {
            [(word, each)] if word.eq_ignore_ascii_case("each") => {
                let each = each.items(r#"an array after "each""#)?.into_iter().map(located);
                return Ok(Values::Each(node.offset(), each.collect::<Result<_>>()?));
            }
            [(word, _)] if word == "base64" => {}
            _ => return Err(node.expected(r#"a value, an array or {"each": [...]}"#)),
        }
    }
    located(node).map(Values::Always)
}
