//! Masks every text in a value that is about to be stored or sent, whatever fields it has.

use base64::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Secrets;

/// A text that holds a secret: its JSON pointer, and what it becomes.
type Edit = (String, Value);

impl Secrets {
    /// Returns a masked copy, or `None` if the value holds no secret. The copy lacks what the value
    /// does not serialize. The fields with the `exempt` names stay as they are.
    pub fn masked_copy<T: Serialize + DeserializeOwned>(
        &self,
        value: &T,
        exempt: &[&str],
    ) -> Option<T> {
        let (mut json, mut edits) = (serde_json::to_value(value).ok()?, Vec::new());
        self.collect_edits(&json, &mut String::new(), exempt, &mut edits);
        if edits.is_empty() {
            return None;
        }
        // Some types borrow from their JSON, which they cannot from a `Value`.
        let read = |json: &Value| serde_json::from_str(&json.to_string()).ok();
        let mut with_all = json.clone();
        edits.iter().for_each(|edit| apply(&mut with_all, edit));
        read(&with_all).or_else(|| {
            // A tag, a time or a digest happens to hold a secret. Masked, it could not be read.
            for edit in &edits {
                let mut edited = json.clone();
                apply(&mut edited, edit);
                json = if read(&edited).is_some() { edited } else { json };
            }
            read(&json)
        })
    }

    fn collect_edits(
        &self,
        json: &Value,
        path: &mut String,
        exempt: &[&str],
        edits: &mut Vec<Edit>,
    ) {
        let mut enter = |name: &str, inner: &Value| {
            let length = path.len();
            *path += &format!("/{}", name.replace('~', "~0").replace('/', "~1"));
            self.collect_edits(inner, path, exempt, edits);
            path.truncate(length);
        };
        match json {
            Value::Array(items) => {
                (0..).zip(items).for_each(|(at, it)| enter(&format!("{at}"), it))
            }
            Value::Object(fields) => {
                let fields = fields.iter().filter(|(name, _)| !exempt.contains(&name.as_str()));
                fields.for_each(|(name, inner)| enter(name, inner));
            }
            Value::String(text) => {
                let masked = match path.ends_with("/base64") {
                    true => self.mask_base64(text),
                    false => self.are_in(text.as_bytes()).then(|| self.mask(text)),
                };
                edits.extend(masked.filter(|it| it != text).map(|it| (path.clone(), it.into())));
            }
            _ => {}
        }
    }

    /// This is how [`crate::text::Bytes`] are written if they are not UTF-8.
    fn mask_base64(&self, text: &str) -> Option<String> {
        Some(BASE64_STANDARD.encode(self.mask_bytes(&BASE64_STANDARD.decode(text).ok()?)))
    }
}

fn apply(json: &mut Value, (pointer, masked): &Edit) {
    json.pointer_mut(pointer).into_iter().for_each(|text| text.clone_from(masked));
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::super::tests::secrets;
    use super::*;
    use crate::text::Bytes;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Entry {
        Supplied,
        Text(Bytes),
        Place { address: String },
    }

    #[test]
    fn every_text_is_masked_and_the_value_can_still_be_read() {
        let text = |text: &[u8]| Entry::Text(text.into());
        let place = || Entry::Place { address: "Supplied".to_owned() };
        let all = vec![Entry::Supplied, text(b"a Supplied"), text(b"\xff Supplied"), place()];
        let masked = vec![Entry::Supplied, text(b"a ********"), text(b"\xff ********"), place()];
        assert_eq!(secrets("Supplied").masked_copy(&all, &["address"]), Some(masked));
        assert_eq!(secrets("unknown").masked_copy(&all, &[]), None);
    }
}
