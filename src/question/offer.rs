//! What a question has offered, as it is kept with its answer for the log and for a template.

use serde::{Deserialize, Serialize};

use super::{Question, Value};
use crate::digest::sha256;
use crate::limits;
use crate::text::long_text::shorten_middle;
use crate::text::secrets::Secrets;

const MOST_CHOICES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Offer {
    /// The first choices, and how many there were in all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice_count: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_multi: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
}

impl Question {
    pub fn offer(&self, secrets: &Secrets) -> Offer {
        let show = |text: &[u8]| Value::Text(secrets.mask_bytes(text)[..].into()).summary();
        let list = self.select().map(|select| select.choices.snapshot());
        let first = list.iter().flat_map(|list| list.iter().take(MOST_CHOICES));
        let defaults: Vec<_> = self.default_values().into_iter().map(show).collect();
        Offer {
            choices: first.map(|(_, choice)| show(choice.value)).collect(),
            choice_count: list.as_ref().map(|list| list.len()),
            is_multi: self.is_multi(),
            default: (self.default.is_some() && !self.is_secret()).then(|| defaults.join(", ")),
        }
    }

    /// Returns the detail as it is stored. A very long one loses its middle, and then says which it
    /// was.
    pub fn stored_detail(&self, secrets: &Secrets) -> Option<String> {
        const ROOM_FOR_DIGEST: usize = 100;
        let detail =
            self.detail.as_deref().cloned().or_else(|| self.without_printed_text().text_above())?;
        let detail = secrets.mask(&detail);
        if limits::TEXT.allows(detail.len()) {
            return Some(detail);
        }
        let shortened = shorten_middle(&detail, limits::TEXT.max as usize - ROOM_FOR_DIGEST);
        Some(format!("{shortened}\n(the SHA-256 of the whole text is {})", sha256(&detail)))
    }
}
