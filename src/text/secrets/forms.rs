//! The ways in which programs write a secret.

use base64::prelude::*;
use serde_json::Value;

use super::SHORTEST_VALUE;
use super::finder::SHORTEST_INSIDE_WORDS;
use crate::text::{Bytes, with_json_escapes};

/// In JSON, any string of this length is taken for a secret. A shorter one needs a further sign.
const LONG_STRING: usize = 16;
/// The widths at which `base64` and `openssl` wrap their lines.
const LINE_WIDTHS: [usize; 2] = [76, 64];

/// Returns the lines of a secret. Each is searched for by itself, since programs indent such text
/// and change its line ends. Among several, one such as `{` tells nothing, and is left out.
pub fn lines_of(secret: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<_> =
        secret.trim_ascii().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect();
    if lines.len() > 1 {
        lines.retain(|line| line.iter().any(|it| it.is_ascii_alphanumeric() || !it.is_ascii()));
    }
    lines
}

pub(super) fn plain(secret: &[u8]) -> Vec<Vec<u8>> {
    lines_of(secret).into_iter().map(<[u8]>::to_vec).collect()
}

pub(super) fn all_of(secret: &[u8]) -> Vec<Vec<u8>> {
    let mut forms = plain(secret);
    // Most secrets are only letters and digits, which nobody escapes.
    for line in lines_of(secret).into_iter().filter(|it| !it.iter().all(u8::is_ascii_alphanumeric))
    {
        forms.extend(
            [percent_encoded(line), escaped_for_json(line), quoted_for_shell(line)].concat(),
        );
    }
    forms.extend(in_base64(secret.trim_ascii()));
    forms.sort_unstable();
    forms.dedup();
    forms
}

fn escape(text: &[u8], escaped: impl Fn(u8) -> Option<String>) -> Vec<u8> {
    text.iter().flat_map(|&byte| escaped(byte).map_or(vec![byte], String::into_bytes)).collect()
}

/// Encoders differ in what they leave as it is, in how they write a space, and in letter case.
fn percent_encoded(line: &[u8]) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for kept in ["-._~", "-._~/", "-._~!*'()", "-._*"] {
        for (space, is_upper) in [("%20", true), ("+", true), ("%20", false), ("+", false)] {
            forms.push(escape(line, |byte| match byte {
                _ if byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte) => None,
                b' ' => Some(space.to_owned()),
                _ if is_upper => Some(format!("%{byte:02X}")),
                _ => Some(format!("%{byte:02x}")),
            }));
        }
    }
    forms
}

pub(super) fn in_json(text: &[u8]) -> Vec<u8> {
    let json = Value::from(String::from_utf8_lossy(text)).to_string();
    json.as_bytes()[1..json.len() - 1].to_vec()
}

/// Python escapes all that is not ASCII, Go the signs of HTML, and PHP the slash too.
fn escaped_for_json(line: &[u8]) -> Vec<Vec<u8>> {
    let least = String::from_utf8_lossy(&in_json(line)).into_owned();
    let ascii = with_json_escapes(&least, |it| !it.is_ascii());
    let html = with_json_escapes(&least, |it| "<>&".contains(it));
    [ascii.replace('/', "\\/"), ascii, html, least].map(String::into_bytes).into()
}

/// `set -x` writes `'…'`, or `$'…'` if a character cannot be printed. `printf %q` uses backslashes,
/// `declare -p` double quotes, and Python another way to write a single quote.
fn quoted_for_shell(line: &[u8]) -> Vec<Vec<u8>> {
    let with_backslash = |byte: u8| format!("\\{}", char::from(byte));
    let in_dollar_quotes = |is_utf8: bool| {
        escape(line, |byte| match byte {
            b'\'' | b'\\' => Some(with_backslash(byte)),
            b'\t' => Some("\\t".to_owned()),
            b' '..=b'~' => None,
            0x80.. if is_utf8 => None,
            _ => Some(format!("\\{byte:03o}")),
        })
    };
    let is_special = |byte: &u8| b" \t'\"\\|&;()<>!{}*[?]^$`,".contains(byte);
    vec![
        escape(line, |byte| (byte == b'\'').then(|| r"'\''".to_owned())),
        escape(line, |byte| is_special(&byte).then(|| with_backslash(byte))),
        escape(line, |byte| (byte == b'\'').then(|| r#"'"'"'"#.to_owned())),
        escape(line, |byte| b"\"\\$`".contains(&byte).then(|| with_backslash(byte))),
        in_dollar_quotes(true),
        in_dollar_quotes(false),
    ]
}

/// What a secret becomes depends on how many bytes come before it, as in `user:secret`. The letters
/// at its two ends also depend on its neighbours, and are left out.
fn in_base64(secret: &[u8]) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for before in 0..3 {
        let padded = [&[0; 2][..before], secret].concat();
        let own = (4 * before).div_ceil(3)..4 * padded.len() / 3;
        for encoded in [BASE64_STANDARD.encode(&padded), BASE64_URL_SAFE.encode(&padded)] {
            let encoded = encoded.as_bytes().get(own.clone()).unwrap_or_default();
            forms.push(encoded.to_vec());
            let widths = LINE_WIDTHS.into_iter().filter(|_| before == 0);
            forms.extend(widths.flat_map(|width| encoded.chunks(width)).map(<[u8]>::to_vec));
        }
    }
    // So few letters would be found in other text too.
    forms.retain(|form| form.len() > SHORTEST_INSIDE_WORDS);
    forms
}

/// If a secret is a JSON object or array, this returns the strings in it that may be secrets too.
pub(super) fn strings_in_json(secret: &[u8]) -> Vec<Bytes> {
    fn collect(name: &str, value: &Value, found: &mut Vec<Bytes>) {
        match value {
            Value::Object(fields) => fields.iter().for_each(|(name, it)| collect(name, it, found)),
            Value::Array(items) => items.iter().for_each(|item| collect(name, item, found)),
            Value::String(text) if is_secret_in_json(name, text) => found.push(text[..].into()),
            _ => {}
        }
    }
    let mut found = Vec::new();
    if let Some(b'{' | b'[') = secret.trim_ascii().first() {
        collect("", &serde_json::from_slice(secret).unwrap_or_default(), &mut found);
    }
    found
}

fn is_secret_in_json(name: &str, text: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let has_sign = text.contains(|letter: char| letter.is_ascii_digit())
        || ["pass", "pwd", "secret", "key", "token", "auth"].iter().any(|it| name.contains(it));
    text.len() >= if has_sign { SHORTEST_VALUE } else { LONG_STRING }
}
