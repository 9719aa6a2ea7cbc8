//! Reads JSON that people have written, which may have comments and trailing commas. Every value
//! knows its line. No message quotes a value, because it might be a secret.

use std::collections::HashSet;
use std::fmt::{self, Display};

use serde::de::{self, Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::question::RawAnswer;
use crate::text::{Bytes, decode, quoted, units};

pub struct Document {
    name: String,
    text: String,
}

impl Document {
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let text = decode::to_string(bytes).and_then(|text| match text.find('\0') {
            Some(index) => Err(text[..index].matches('\n').count() + 1),
            None => Ok(text),
        });
        text.map(|text| Self { name: name.to_owned(), text: without_comments(text) }).map_err(
            |line| {
                Error::invalid(format!("{name}, line {line}: expected UTF-8, or UTF-16 with a BOM"))
                    .hint("save the file as UTF-8")
            },
        )
    }

    /// Describes where an offset is, as in `form.json, line 3`.
    pub fn location(&self, offset: usize) -> String {
        let line = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1;
        format!("{}, line {line}", self.name)
    }

    pub fn root(&self) -> Result<Node<'_>> {
        let whole = Node { document: self, text: &self.text };
        serde_json::from_str(&self.text).map(|raw| whole.child(raw)).map_err(|error| {
            let (line, column) = (error.line().max(1), error.column());
            let message = error.to_string();
            let reason = match message.split(" at line ").next().unwrap_or_default() {
                _ if error.is_eof() => "expected more, but the file ends here",
                reason => reason,
            };
            Error::invalid(format!("{}, line {line}, column {column}: {reason}", self.name))
                .hint("the file must be JSON, with its keys and strings in double quotes")
        })
    }
}

/// Replaces comments and trailing commas with spaces, so that everything stays on its line.
fn without_comments(text: String) -> String {
    let mut stripped = text.clone();
    // On an error, such as a comment that never ends, the JSON parser reports the location.
    if json_strip_comments::strip(&mut stripped).is_err() {
        return text;
    }
    let keep_line_end = |(new, old)| if old == b'\n' { old } else { new };
    String::from_utf8(stripped.bytes().zip(text.bytes()).map(keep_line_end).collect())
        .unwrap_or(text)
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    /// A slice of the document's text.
    text: &'a str,
}

/// Formats the file and line of the value.
impl Display for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.document.location(self.offset()))
    }
}

impl<'a> Node<'a> {
    fn child(self, raw: &'a RawValue) -> Self {
        Self { text: raw.get(), ..self }
    }

    pub fn offset(self) -> usize {
        self.text.as_ptr().addr() - self.document.text.as_ptr().addr()
    }

    pub fn error(self, cause: impl Into<String>) -> Error {
        Error::invalid(cause).at(self)
    }

    pub fn expected(self, what: &str) -> Error {
        self.error(format!("expected {what}"))
    }

    /// Returns it as it is written, without its line breaks and indentation.
    pub fn on_one_line(self) -> String {
        let lines = self.text.lines().map(str::trim);
        lines
            .map(|line| if line.ends_with(',') { format!("{line} ") } else { line.to_owned() })
            .collect()
    }

    pub fn is_null(self) -> bool {
        self.text == "null"
    }

    pub fn is_bool(self) -> bool {
        matches!(self.text, "true" | "false")
    }

    pub fn is_array(self) -> bool {
        self.text.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub fn items(self, what: &str) -> Result<Vec<Self>> {
        let items: Vec<_> = serde_json::from_str(self.text).map_err(|_| self.expected(what))?;
        Ok(items.into_iter().map(|raw| self.child(raw)).collect())
    }

    /// Returns an object's entries in order. A key that is given twice is an error.
    pub fn entries(self, what: &str) -> Result<Vec<(String, Self)>> {
        let Entries(entries) = serde_json::from_str(self.text).map_err(|_| self.expected(what))?;
        let mut seen = HashSet::new();
        if let Some((key, raw)) = entries.iter().find(|(key, _)| !seen.insert(key)) {
            let twice = self.child(raw).error(format!("the key {} is given twice", quoted(key)));
            return Err(twice.hint("keep one of them"));
        }
        Ok(entries.into_iter().map(|(key, raw)| (key, self.child(raw))).collect())
    }

    /// Returns a string, or a number or boolean as it was spelled, so that `1.10` does not become
    /// `1.1`.
    pub fn text(self) -> Result<String> {
        if self.text.starts_with('"') {
            serde_json::from_str(self.text).map_err(|_| self.expected("valid Unicode escapes"))
        } else if self.is_null() || self.is_array() || self.is_object() {
            Err(self.expected("a string"))
        } else {
            Ok(self.text.to_owned())
        }
    }

    pub fn flag(self) -> Result<bool> {
        let flag = self.text().ok().and_then(|text| units::parse_bool(text.as_bytes()));
        flag.ok_or_else(|| self.expected("true or false"))
    }

    fn bytes(self) -> Result<Bytes> {
        if self.is_object() {
            return serde_json::from_str(self.text).map_err(|_| self.expected("a string"));
        }
        Ok(Bytes(self.text()?.into_bytes()))
    }

    /// Returns an answer, which is one value or an array of them. Null is no answer.
    pub fn raw_answer(self) -> Result<Option<RawAnswer>> {
        if self.is_null() {
            Ok(None)
        } else if self.is_array() {
            let values = self.items("an array")?.into_iter().map(Self::bytes);
            Ok(Some(RawAnswer::Many(values.collect::<Result<_>>()?)))
        } else {
            Ok(Some(RawAnswer::Lines(self.bytes()?)))
        }
    }
}

/// An object's entries as they were written. A map would hide a key that is given twice.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> de::Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
