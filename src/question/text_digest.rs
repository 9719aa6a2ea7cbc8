//! Stands for a printed text that must be recognised again but not kept, since it may hold a password
//! that an installer has generated. It is written `digest:SALT:DIGEST`, so that any machine can check it.

use crate::digest::{Digest, Digester};

const PREFIX: &str = "digest:";

/// Returns the digest of a text. An empty text, and a digest, stay as they are.
pub fn of(text: &str, run_salt: Digest) -> String {
    if text.is_empty() || salt_in(text).is_some() {
        return text.to_owned();
    }
    // An export is handed around, and must not give away the salt of the run's other digests.
    let salt = Digester::new("export salt").add(run_salt).finish();
    with_salt(text, &format!("{:016x}", salt.short()))
}

/// Says whether `written` is this text, or its digest.
pub fn matches(written: &str, text: &str) -> bool {
    written == text || salt_in(written).is_some_and(|salt| written == with_salt(text, salt))
}

pub fn is_one(written: &str) -> bool {
    salt_in(written).is_some()
}

fn with_salt(text: &str, salt: &str) -> String {
    let digest = Digester::new("printed text").add(salt).add(text).finish();
    format!("{PREFIX}{salt}:{digest}")
}

fn salt_in(written: &str) -> Option<&str> {
    let (salt, digest) = written.strip_prefix(PREFIX)?.split_once(':')?;
    let is_hex =
        |part: &str, length| part.len() == length && part.bytes().all(|it| it.is_ascii_hexdigit());
    (is_hex(salt, 16) && is_hex(digest, 32)).then_some(salt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_matches_only_its_text_whatever_the_salt() {
        let [one, other] = [1, 2].map(|salt| of("pw tulip", Digest::of_value(salt)));
        assert!(one != other && !one.contains("tulip"));
        assert!(
            matches(&one, "pw tulip") && matches(&other, "pw tulip") && !matches(&one, "pw oak")
        );
        assert_eq!(of(&one, Digest::default()), one);
    }
}
