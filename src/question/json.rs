//! JSON that people wrote. Every value knows its line, and no message quotes a value, which
//! might be a secret.

use std::collections::HashSet;
use std::fmt::{self, Display};

use serde::de::{self, Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Bytes, Given};
use crate::error::{Error, Result};
use crate::text::{decode, quoted, units};

pub struct Document {
    name: String,
    text: String,
}

impl Document {
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let text = decode::to_string(bytes).and_then(|text| match text.find('\0') {
            Some(at) => Err(text[..at].matches('\n').count() + 1),
            None => Ok(text),
        });
        text.map(|text| Self { name: name.to_owned(), text }).map_err(|line| {
            Error::invalid(format!("{name}, line {line}: expected UTF-8, or UTF-16 with a BOM"))
                .hint("save the file as UTF-8")
        })
    }

    /// `form.json, line 3`.
    pub fn place(&self, offset: usize) -> String {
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
                .hint("the file must be valid JSON: double quotes, no comments, no last comma")
        })
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    /// A slice of the document's text.
    text: &'a str,
}

/// Shows where it stands.
impl Display for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.document.place(self.offset()))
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

    /// An object's entries, in order. A key given twice leaves its meaning open.
    pub fn entries(self, what: &str) -> Result<Vec<(String, Self)>> {
        let Entries(entries) = serde_json::from_str(self.text).map_err(|_| self.expected(what))?;
        let mut seen = HashSet::new();
        if let Some((key, raw)) = entries.iter().find(|(key, _)| !seen.insert(key)) {
            let twice = self.child(raw).error(format!("the key {} is given twice", quoted(key)));
            return Err(twice.hint("keep one of them"));
        }
        Ok(entries.into_iter().map(|(key, raw)| (key, self.child(raw))).collect())
    }

    /// A string, or a number or boolean as it was spelled: `1.10` is not `1.1`.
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

    /// An answer: one value, or an array of them. Null is none.
    pub fn given(self) -> Result<Option<Given>> {
        if self.is_null() {
            Ok(None)
        } else if self.is_array() {
            let values = self.items("an array")?.into_iter().map(Self::bytes);
            Ok(Some(Given::Many(values.collect::<Result<_>>()?)))
        } else {
            Ok(Some(Given::Lines(self.bytes()?)))
        }
    }
}

/// An object as it was written; a map would hide a key that is given twice.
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
