//! The one place where users' text is made safe to show.

use std::borrow::Cow;
use std::fmt::Write;

/// Makes text safe to show on one line. A control character becomes `^[`, one that reorders or
/// hides text becomes `<U+202E>`, and a byte that is not UTF-8 becomes `\xE9`.
pub fn visible(text: impl AsRef<[u8]>) -> String {
    let text = lossless(text.as_ref());
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.into_owned();
    }
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|c| push_visible(&mut shown, c));
    shown
}

/// Splits text into lines and makes each [`visible`], with tabs as spaces.
pub fn visible_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| visible(line.replace('\t', "    ")))
}

/// Turns bytes into a string in which two different invalid bytes stay different.
pub fn lossless(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text.into()
}

/// Puts text in double quotes for a message. Colour is dropped, and very long text is shortened.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 300;
    let text = super::without_colour(text.as_ref());
    // This is also how an answers file has the line breaks of a question.
    let text = lossless(&text).replace('\n', "\\n");
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// Quotes text as one word of a shell line that a message suggests.
pub fn shell_word(text: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(text).unwrap_or_default().into_owned()
}

fn push_visible(shown: &mut String, c: char) {
    match c {
        '\0'..='\x1f' | '\x7f' => shown.extend(['^', char::from(c as u8 ^ 0x40)]),
        '\u{80}'..='\u{9f}'
        | '\u{61c}'
        | '\u{200b}'
        | '\u{200e}'..='\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{206f}'
        | '\u{feff}' => {
            let _ = write!(shown, "<U+{:04X}>", u32::from(c));
        }
        _ => shown.push(c),
    }
}

/// Writes some characters of a JSON text as `\u` escapes.
pub fn with_json_escapes(json: &str, is_escaped: fn(char) -> bool) -> String {
    let mut written = String::with_capacity(json.len());
    for character in json.chars() {
        if is_escaped(character) {
            let mut units = [0; 2];
            let units = character.encode_utf16(&mut units).iter();
            written.extend(units.map(|unit| format!("\\u{unit:04x}")));
        } else {
            written.push(character);
        }
    }
    written
}
