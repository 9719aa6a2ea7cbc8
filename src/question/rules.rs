//! What written text must satisfy.

use regex::Regex;

use crate::error::{Error, Result};
use crate::{limits, text};

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub required: bool,
    pub pattern: Option<Pattern>,
    /// A shell command. Never stored, since nothing in the state folder may be executed.
    pub check: Option<String>,
    /// The script's own words for a rejection.
    pub error: Option<String>,
}

impl Rules {
    /// Why the text is rejected, leaving `check` aside. The reason never quotes the text.
    pub fn objection(&self, text: &[u8]) -> Option<String> {
        if !limits::TEXT.allows(text.len()) {
            return Some(limits::TEXT.passed_by("the answer"));
        }
        let text = String::from_utf8_lossy(text);
        let reason = match &self.pattern {
            _ if self.required && text.trim().is_empty() => "an answer is required".to_owned(),
            Some(pattern) if !pattern.whole.is_match(&text) => {
                format!("it must match {}", pattern.source)
            }
            _ => return None,
        };
        Some(self.worded(reason))
    }

    pub fn worded(&self, reason: String) -> String {
        self.error.clone().unwrap_or(reason)
    }
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub source: String,
    whole: Regex,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self> {
        // Alone first: `a)|(b` is valid only inside the anchors, and would escape them.
        let whole = Regex::new(source).and_then(|_| Regex::new(&format!(r"\A(?:{source})\z")));
        whole.map(|whole| Self { source: source.to_owned(), whole }).map_err(|error| {
            let message = error.to_string();
            let reason = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::invalid(format!("the pattern {} is not valid: {reason}", text::quoted(source)))
                .hint("write an extended regular expression, such as [0-9]+")
        })
    }
}
