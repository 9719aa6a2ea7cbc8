//! The rules that written text must satisfy.

use serde::{Deserialize, Serialize};

use super::PathRule;
use super::{Pattern, Verdict};
use crate::limits;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub required: bool,
    pub pattern: Option<Pattern>,
    /// A shell command. It is never stored, since nothing in the state folder may be executed.
    #[serde(skip)]
    pub check: Option<String>,
    /// The text is a path on the machine that asks, and must exist there.
    #[serde(skip)]
    pub path: Option<PathRule>,
    /// The script's own words for a rejection.
    pub error: Option<String>,
}

impl Rules {
    /// Applies the rules that take no time. The reason for a rejection never quotes the text.
    pub fn validate(&self, text: &[u8]) -> Verdict {
        if !limits::TEXT.allows(text.len()) {
            return Err(limits::TEXT.exceeded_by("the answer"));
        }
        if self.required && String::from_utf8_lossy(text).trim().is_empty() {
            return Err(self.reason("an answer is required".to_owned()));
        }
        Ok(())
    }

    /// Says whether there is a pattern, a check or a path. Those can take any length of time, so they are
    /// applied separately, where a timeout or Ctrl-C can end them.
    pub fn has_slow_part(&self) -> bool {
        self.pattern.is_some() || self.check.is_some() || self.path.is_some()
    }

    pub fn match_pattern(&self, text: &[u8]) -> Verdict {
        let Some(pattern) = &self.pattern else { return Ok(()) };
        match pattern.matches(&String::from_utf8_lossy(text)) {
            Ok(true) => Ok(()),
            Ok(false) => Err(self.reason(format!("it must match {}", pattern.source()))),
            Err(error) => Err(error.cause),
        }
    }

    /// Returns the same rules without the `--check` command.
    pub fn without_check(&self) -> Self {
        Self { check: None, ..self.clone() }
    }

    fn reason(&self, standard: String) -> String {
        self.error.clone().unwrap_or(standard)
    }
}
