//! A regular expression that must match the whole of a text.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use regex_automata::meta::Regex;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::{Error, Result};
use crate::text::quoted;

/// Compiling can take long, so it happens on first use. Clones share the result.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: Arc<str>,
    compiled: Arc<OnceLock<Result<Regex>>>,
}

impl Pattern {
    /// Checks the syntax only.
    pub fn new(source: &str) -> Result<Self> {
        let parsed = regex_syntax::ast::parse::Parser::new().parse(source);
        parsed.map_err(|error| not_valid(source, error.kind()))?;
        Ok(Self { source: source.into(), compiled: Arc::default() })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Finds the faults that only compiling shows, such as an unknown class or too large a size.
    pub fn compile(&self) -> Result<&Regex> {
        let compile = || {
            let parsed = regex_syntax::parse(&self.source).map_err(|error| {
                let message = error.to_string();
                let reason = message.lines().last().unwrap_or_default();
                not_valid(&self.source, reason.trim_start_matches("error: "))
            })?;
            // The anchors are added after parsing, so that a final comment cannot swallow one.
            let whole = Hir::concat(vec![Hir::look(Look::Start), parsed, Hir::look(Look::End)]);
            let built = Regex::builder().build_from_hir(&whole);
            built.map_err(|_| not_valid(&self.source, "it is too large"))
        };
        self.compiled.get_or_init(compile).as_ref().map_err(Error::clone)
    }

    /// Says what the pattern wants: in words if it only lists the allowed characters, as most do.
    pub fn explain(&self) -> String {
        let in_words = || {
            let parsed =
                regex_syntax::parse(self.source.trim_start_matches('^').trim_end_matches('$'))
                    .ok()?;
            let HirKind::Repetition(repeated) = parsed.kind() else { return None };
            let HirKind::Class(Class::Unicode(class)) = repeated.sub.kind() else { return None };
            let ranges = class.ranges().iter().map(|range| match (range.start(), range.end()) {
                ('0', '9') => Some("digits".to_owned()),
                (first, last)
                    if first.is_ascii_alphanumeric()
                        && last.is_ascii_alphanumeric()
                        && first < last =>
                {
                    Some(format!("{first} to {last}"))
                }
                (first, last) => last.is_ascii().then(|| {
                    (first..=last).map(|c| quoted(c.to_string())).collect::<Vec<_>>().join(", ")
                }),
            });
            let allowed = ranges.collect::<Option<Vec<_>>>()?.join(", ");
            Some(match (repeated.min, repeated.max) {
                (0 | 1, None) => format!("use only {allowed}"),
                (min, None) => format!("use at least {min} characters, and only {allowed}"),
                (min, Some(max)) if min == max => {
                    format!("use {min} characters, and only {allowed}")
                }
                (min, Some(max)) => format!("use {min} to {max} characters, and only {allowed}"),
            })
        };
        let wanted = in_words().unwrap_or_else(|| {
            format!("the script's regular expression is {}", quoted(self.source()))
        });
        format!("it does not match the expected format: {wanted}")
    }

    pub fn matches(&self, text: &str) -> Result<bool> {
        Ok(self.compile()?.is_match(text))
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.source.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

fn not_valid(source: &str, reason: impl Display) -> Error {
    Error::invalid(format!("the pattern {} is not valid: {reason}", quoted(source)))
        .hint("write it in the syntax of Rust's regex crate, such as [0-9]+")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(source: &str, text: &str) -> bool {
        Pattern::new(source).unwrap().matches(text).unwrap()
    }

    #[test]
    fn it_must_match_the_whole_text() {
        assert!(matches("a|ab", "ab") && matches("(?x) a b # two letters", "ab"));
        assert!(!matches("a", "ab") && !matches("b", "ab") && !matches("a", "a\n"));
    }

    #[test]
    fn it_is_compiled_on_first_use_and_only_once() {
        let pattern = Pattern::new("a+").unwrap();
        let copy = pattern.clone();
        assert!(pattern.compiled.get().is_none());
        assert!(std::ptr::eq(copy.compile().unwrap(), pattern.compile().unwrap()));
    }
}
