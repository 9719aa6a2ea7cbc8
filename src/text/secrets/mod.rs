//! Says what is a secret, and masks secrets in text.

pub mod addresses;
mod finder;
mod forms;
mod in_json;

pub use finder::{Finder, Piece, SecretSearch};
pub use forms::lines_of;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Bytes;

/// Stands in for a secret wherever text is shown, stored or sent.
pub const MASK: &str = "********";
/// A variable's value that is shorter than this is more likely a setting, and masking it would garble
/// other text.
pub const SHORTEST_VALUE: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    pub value: Bytes,
    pub kind: SecretKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SecretKind {
    /// The answer to a `--secret` question.
    Answer,
    /// The value of a variable such as `API_TOKEN`. Another one makes no difference to a resume.
    Credential,
    /// A value that may be a credential or a setting, as that of `S3_KEY`. It is masked, and counts.
    Doubtful,
}

/// A set of secrets. It is cheap to clone.
#[derive(Clone, Default)]
pub struct Secrets(Arc<Known>);

#[derive(Default)]
struct Known {
    list: Vec<Secret>,
    all: OnceLock<Finder>,
    credentials: OnceLock<Finder>,
}

impl Secrets {
    /// Says whether any of them was new.
    pub fn add(&mut self, secrets: impl IntoIterator<Item = Secret>) -> bool {
        let mut list = self.0.list.clone();
        for secret in secrets {
            let inner = forms::strings_in_json(&secret.value).into_iter();
            let inner = inner.map(|value| Secret { value, kind: SecretKind::Doubtful });
            for secret in Vec::from_iter(inner).into_iter().chain([secret]) {
                if !secret.value.trim_ascii().is_empty() && !list.contains(&secret) {
                    list.push(secret);
                }
            }
        }
        let has_grown = list.len() > self.0.list.len();
        if has_grown {
            self.0 = Arc::new(Known { list, ..Known::default() });
        }
        has_grown
    }

    pub fn list(&self) -> &[Secret] {
        &self.0.list
    }

    /// Finds all that must be masked: each secret in each of its forms, and the password of any address.
    pub fn finder(&self) -> &Finder {
        let texts = || self.list().iter().flat_map(|secret| forms::all_of(&secret.value));
        self.0.all.get_or_init(|| Finder::new(texts()).with_addresses())
    }

    /// Finds the secrets that do not count as output.
    pub fn credential_finder(&self) -> &Finder {
        let texts_of = |secret: &Secret| match secret.kind {
            // A form and `--json` print an answer with the escapes of JSON.
            SecretKind::Answer => {
                [forms::plain(&secret.value), forms::plain(&forms::in_json(&secret.value))].concat()
            }
            SecretKind::Credential => forms::plain(&secret.value),
            SecretKind::Doubtful => Vec::new(),
        };
        self.0.credentials.get_or_init(|| Finder::new(self.list().iter().flat_map(texts_of)))
    }

    /// Returns each form of each secret that comes from a variable.
    pub fn texts_of_variables(&self) -> impl Iterator<Item = Vec<u8>> {
        let of_variables = self.list().iter().filter(|secret| secret.kind != SecretKind::Answer);
        of_variables.flat_map(|secret| forms::all_of(&secret.value))
    }

    pub fn are_in(&self, text: &[u8]) -> bool {
        self.finder().is_in(text)
    }

    pub fn has_credential_in(&self, text: &[u8]) -> bool {
        self.credential_finder().is_in(text) || addresses::passwords_in(text).next().is_some()
    }

    pub fn mask_bytes(&self, text: &[u8]) -> Vec<u8> {
        let mut masked = Vec::new();
        self.finder().split(text, |piece| masked.extend_from_slice(piece.masked()));
        masked
    }

    pub fn mask(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.mask_bytes(text.as_bytes())).into_owned()
    }

    /// Masks a message, in which a long quotation may have been cut in the middle of a secret.
    pub fn mask_message(&self, message: &str) -> String {
        const CUT: &str = "...";
        let masked = self.mask(message);
        let without_start_of_secret = |part: &str| {
            let Some(before) = part.strip_suffix(CUT) else { return part.to_owned() };
            match self.finder().start_of_cut_secret(before.as_bytes()) {
                Some(start) => {
                    format!("{}{MASK}{CUT}", &before[..before.floor_char_boundary(start)])
                }
                None => part.to_owned(),
            }
        };
        masked.split_inclusive(CUT).map(without_start_of_secret).collect()
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;

    use super::*;

    pub(super) fn secrets(value: &str) -> Secrets {
        let mut secrets = Secrets::default();
        secrets.add([Secret { value: value.into(), kind: SecretKind::Credential }]);
        secrets
    }

    /// Checks the result for every size of write.
    #[track_caller]
    fn masks(secret: &str, text: &str, expected: &str) {
        let secrets = secrets(secret);
        for size in 1..=text.len() {
            let (mut search, mut masked) = (SecretSearch::default(), Vec::new());
            for write in text.as_bytes().chunks(size).map(Some).chain([None]) {
                search.advance(secrets.finder(), write, |piece| masked.extend(piece.masked()));
            }
            let masked = String::from_utf8(masked).unwrap().replace(MASK, "*");
            assert_eq!(masked, expected, "in writes of {size}");
        }
    }

    #[test]
    fn a_secret_is_found_wherever_the_writes_end() {
        masks("tulip77", "a tulip77tulip77\ntulip7 tulip77", "a **\ntulip7 *");
    }

    #[test]
    fn a_line_without_a_letter_is_a_secret_only_if_it_is_all_of_it() {
        masks("{\n key\n}", "{key}", "{*}");
        masks("?!?!\n", "a ?!?!", "a *");
    }

    #[test]
    fn each_line_of_a_secret_is_found_and_the_longer_one_wins() {
        masks("abc\r\nabcdef\n", "  abcdef\r\n  abc.", "  *\r\n  *.");
    }

    #[test]
    fn a_short_secret_is_masked_only_as_a_whole_word() {
        masks("1", "Delete 11 of 12 disks, with PIN 1?", "Delete 11 of 12 disks, with PIN *?");
        masks("oak", "oak soak oaks åoak oak", "* soak oaks åoak *");
    }

    #[test]
    fn a_secret_is_found_as_addresses_json_and_shells_write_it() {
        for written in [
            "it%27s%20a%2F%22b%26%C3%A9",
            "it%27s+a%2F%22b%26%C3%A9",
            "it%27s%20a/%22b%26%C3%A9",
            "it's%20a%2F%22b%26%C3%A9",
            "it%27s%20a%2f%22b%26%c3%a9",
            r#"it's a/\"b&é"#,
            r#"it's a/\"b&\u00e9"#,
            r#"it's a/\"b\u0026é"#,
            r#"it'\''s a/"b&é"#,
            r#"it'"'"'s a/"b&é"#,
            r#"it\'s\ a/\"b\&é"#,
            r#"it\'s a/"b&\303\251"#,
        ] {
            masks("it's a/\"b&é", &format!("x={written};"), "x=*;");
        }
    }

    #[test]
    fn a_secret_is_found_in_base64_wherever_it_starts() {
        for before in ["", "u:", "me:", "user:"] {
            let masked = secrets("tulip77?>?tulip")
                .mask(&BASE64_STANDARD.encode(format!("{before}tulip77?>?tulip\n")));
            assert!(masked.replace(MASK, "").len() <= 2 * before.len() + 6, "{masked}");
        }
    }

    #[test]
    fn a_long_secret_is_found_in_wrapped_base64() {
        let secret: String =
            (0..60).map(|number| format!("{number}\n")).collect::<String>() + "end";
        let encoded = BASE64_STANDARD.encode(&secret);
        let wrapped = encoded.as_bytes().chunks(76).collect::<Vec<_>>().join(&b'\n');
        let masked = secrets(&secret).mask_bytes(&wrapped);
        assert!(masked.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() < 8);
    }

    #[test]
    fn the_long_strings_of_json_are_secrets_too() {
        let json = r#"{"type": "service_account", "auth": {"password": "correcthorse"},
            "key": "-----BEGIN-----\nMIIEvQIBADANBg\n", "port": "5432"}"#;
        masks(json, "service_account correcthorse MIIEvQIBADANBg 5432", "service_account * * 5432");
    }

    #[test]
    fn the_password_of_any_address_is_masked() {
        masks(
            "",
            "at postgres://app:pw@db/shop, redis://:p@ss@r",
            "at postgres://app:*@db/shop, redis://:*@r",
        );
        masks("a-long-password", "x://u:a-long-password@h a-long-password", "x://u:*@h *");
        masks("app:secret", "x://app:secret-more@h", "x://*@h");
    }

    #[test]
    fn the_start_of_a_secret_is_masked_where_a_message_cuts_it() {
        let mask = |message| secrets("tulip77tulip").mask_message(message).replace(MASK, "*");
        assert_eq!(mask("\"use tulip77t...\" or t..."), "\"use *...\" or t...");
        assert_eq!(
            mask("\"x://app:hunt...\" or https://exam..."),
            "\"x://app:*...\" or https://exam..."
        );
    }

    proptest::proptest! {
        #[test]
        fn no_secret_is_left(secret in "[ab]{6,20}", around in ["[abc]{0,40}", "[abc]{0,40}"]) {
            let masked = secrets(&secret).mask(&around.join(&secret));
            proptest::prop_assert!(!masked.contains(&secret) && masked.contains(MASK));
        }
    }
}
