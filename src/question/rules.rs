//! The rules that written text must satisfy.

use serde::{Deserialize, Serialize};

use super::{PathRule, Pattern, Verdict};
use crate::limits;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub required: bool,
    /// The most characters that the text may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    /// The text must be a whole number in this range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub integer: Option<IntegerRange>,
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
        if let Some(most) =
            self.max_length.filter(|&most| String::from_utf8_lossy(text).chars().count() > most)
        {
            return Err(self.reason(format!("it can have at most {most} characters")));
        }
        self.integer.map_or(Ok(()), |range| range.check(text).map_err(|why| self.reason(why)))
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
            Ok(false) => Err(self.reason(pattern.explain())),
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

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct IntegerRange {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl IntegerRange {
    pub fn is_empty(self) -> bool {
        self.min.zip(self.max).is_some_and(|(min, max)| min > max)
    }

    fn check(self, text: &[u8]) -> Verdict {
        let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
        // A number that is too long to parse is beyond any bound.
        let extreme = if text.starts_with(b"-") { i128::MIN } else { i128::MAX };
        let number = String::from_utf8_lossy(text).parse().unwrap_or(extreme);
        let range = self.min.map_or(i128::MIN, i128::from)..=self.max.map_or(i128::MAX, i128::from);
        match (self.min, self.max) {
            _ if !digits.is_empty()
                && digits.iter().all(u8::is_ascii_digit)
                && range.contains(&number) =>
            {
                Ok(())
            }
            (Some(min), Some(max)) => Err(format!("it must be a whole number from {min} to {max}")),
            (Some(min), None) => Err(format!("it must be a whole number of at least {min}")),
            (None, Some(max)) => Err(format!("it must be a whole number of at most {max}")),
            (None, None) => Err("it must be a whole number".to_owned()),
        }
    }
}
