//! Measuring, cutting and wrapping text that is already safe to show.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// A terminal has a tab stop at each multiple of this many columns.
pub const TAB_WIDTH: usize = 8;

/// Splits text into graphemes, each with its width in columns.
fn graphemes(mut rest: &str) -> impl Iterator<Item = (&str, usize)> {
    std::iter::from_fn(move || {
        let (grapheme, width) = match rest.as_bytes() {
            // An ASCII character is a whole grapheme unless a combining mark follows it.
            [0..0x80] | [0..0x80, 0..0x80, ..] => (&rest[..1], 1),
            _ => rest.graphemes(true).next().map(|grapheme| (grapheme, grapheme.width()))?,
        };
        rest = &rest[grapheme.len()..];
        Some((grapheme, width))
    })
}

pub fn width(text: &str) -> usize {
    graphemes(text).map(|(_, width)| width).sum()
}

/// Returns the length in bytes of the longest start of the text that fits into the columns.
pub fn fitting_length(text: &str, columns: usize) -> usize {
    let mut used = 0;
    let fits = |(_, width): &(&str, usize)| {
        used += width;
        used <= columns
    };
    graphemes(text).take_while(fits).map(|(grapheme, _)| grapheme.len()).sum()
}

/// Returns the text if it fits, and otherwise its start followed by `...`.
pub fn cut(text: &str, columns: usize) -> String {
    match fitting_length(text, columns) == text.len() {
        true => text.to_owned(),
        false => format!("{}...", &text[..fitting_length(text, columns.saturating_sub(3))]),
    }
}

/// Like [`cut`], but it keeps both ends.
pub fn cut_middle(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    let start = cut(text, (columns + 3) / 2);
    let mut room = columns.saturating_sub(width(&start));
    let end = text.grapheme_indices(true).rev().map_while(|(index, grapheme)| {
        room = room.checked_sub(width(grapheme))?;
        Some(index)
    });
    start + &text[end.last().unwrap_or(text.len())..]
}

pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

pub fn common_prefix<'a>(first: &'a str, second: &str) -> &'a str {
    let same = first.bytes().zip(second.bytes()).take_while(|(a, b)| a == b).count();
    &first[..first.floor_char_boundary(same)]
}

/// Breaks a line into rows, at spaces where it has them. It yields the bytes of at least one row.
pub fn wrap(line: &str, columns: usize) -> impl Iterator<Item = Range<usize>> {
    let mut next_start = Some(0);
    std::iter::from_fn(move || {
        let start = next_start.take()?;
        let rest = &line[start..];
        let first = graphemes(rest).next().map_or(0, |(grapheme, _)| grapheme.len());
        let end = fitting_length(rest, columns).max(first);
        if end == rest.len() {
            return Some(start..line.len());
        }
        let space = if rest[end..].starts_with(' ') { Some(end) } else { rest[..end].rfind(' ') };
        let (length, skipped) = match space.filter(|&space| !rest[..space].trim().is_empty()) {
            Some(space) => (space, 1),
            None => (end, 0),
        };
        next_start = Some(start + length + skipped).filter(|&next| next < line.len());
        Some(start..start + length)
    })
}

/// Wraps each line of a text that is too wide, and indents its further rows.
pub fn wrap_indented(text: &str, columns: usize) -> String {
    let mut wrapped = String::new();
    for line in text.lines() {
        let words = line.trim_start_matches(' ');
        if width(line) <= columns {
            wrapped.extend([line, "\n"]);
            continue;
        }
        let first = (line.len() - words.len()).min(columns / 3);
        let further = if first == 0 { 0 } else { first + 2 };
        for (index, row) in wrap(words, columns.saturating_sub(further)).enumerate() {
            let indent = " ".repeat(if index == 0 { first } else { further });
            wrapped.extend([&indent, words[row].trim_matches(' '), "\n"]);
        }
    }
    wrapped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_in_the_middle_keeps_both_ends() {
        assert_eq!(cut_middle("/home/me/shop/deploy.sh", 16), "/home/...ploy.sh");
        assert_eq!(cut_middle("猫猫猫猫猫猫", 8), "猫...猫");
        assert_eq!(cut_middle("short", 5), "short");
    }

    #[test]
    fn further_rows_are_indented() {
        assert_eq!(wrap_indented("a\n\n  one two three\n", 12), "a\n\n  one two\n    three\n");
    }

    #[test]
    fn rows_break_at_spaces_and_otherwise_between_graphemes() {
        let rows = |line: &'static str| wrap(line, 5).map(|row| &line[row]).collect::<Vec<_>>();
        assert_eq!(rows("ab cd efghijk"), ["ab cd", "efghi", "jk"]);
        assert_eq!(rows("猫猫猫e\u{301}"), ["猫猫", "猫e\u{301}"]);
        assert_eq!(rows(""), [""]);
    }
}
