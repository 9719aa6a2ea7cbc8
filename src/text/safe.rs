//! The one place where users' text is made safe to show.

use std::borrow::Cow;
use std::fmt::Write;

pub(super) const RESET: &str = "\x1b[0m";

/// One line in which nothing is obeyed: `^[` for a control character, `<U+202E>` for one that
/// reorders or hides text, `\xE9` for a byte that is not UTF-8.
pub fn visible(text: impl AsRef<[u8]>) -> String {
    let text = lossless(text.as_ref());
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.into_owned();
    }
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|c| push_visible(&mut shown, c));
    shown
}

/// The lines of a text, each made visible, with tabs as spaces.
pub fn visible_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| visible(line.replace('\t', "    ")))
}

/// A line of a program's output, or a choice. Like [`visible`], but colour codes survive.
pub fn visible_output(line: &[u8]) -> String {
    let line = lossless(line);
    let mut shown = String::with_capacity(line.len());
    let mut rest = &*line;
    let mut coloured = false;
    while let Some(c) = rest.chars().next() {
        if let Some(code) = colour_code(rest) {
            // Parameter 8 conceals text.
            if !code[2..code.len() - 1].split(';').any(|part| part.trim_start_matches('0') == "8") {
                shown.push_str(code);
                coloured = true;
            }
            rest = &rest[code.len()..];
        } else if let Some(after) = ["\x1b[K", "\x1b[0K", "\x1b[2K", "\x1b(B"]
            .iter()
            .find_map(|harmless| rest.strip_prefix(harmless))
        {
            // grep, gcc and tput send these along with their colours.
            rest = after;
        } else {
            match c {
                '\t' => shown.push_str("    "),
                _ => push_visible(&mut shown, c),
            }
            rest = &rest[c.len_utf8()..];
        }
    }
    if coloured {
        shown.push_str(RESET);
    }
    shown
}

pub fn without_colour(line: &str) -> Cow<'_, str> {
    if !line.contains('\x1b') {
        return line.into();
    }
    let mut plain = String::with_capacity(line.len());
    let mut rest = line;
    while let Some(at) = rest.find('\x1b') {
        let code = colour_code(&rest[at..]);
        plain.push_str(&rest[..at + usize::from(code.is_none())]);
        rest = &rest[at + code.map_or(1, str::len)..];
    }
    (plain + rest).into()
}

/// Bytes as a string in which two different invalid bytes stay different.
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

/// Text in double quotes for a message, shortened when it would drown the message.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 300;
    let text = lossless(text.as_ref());
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// Text as one word of a shell line that a message suggests.
pub fn shell_word(text: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(text).unwrap_or_default().into_owned()
}

/// The colour code (SGR) that the text starts with, if any.
pub(super) fn colour_code(text: &str) -> Option<&str> {
    let parameters = text.strip_prefix("\x1b[")?;
    let end = parameters.bytes().take(64).position(|byte| !matches!(byte, b'0'..=b'9' | b';'))?;
    (parameters.as_bytes()[end] == b'm').then(|| &text[..end + 3])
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
