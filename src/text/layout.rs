//! Measuring, cutting and wrapping lines that are already safe and may hold colour codes.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::safe::{RESET, colour_code, visible_lines};

/// Splits a line into graphemes and colour codes, each with its width in columns.
fn pieces(mut rest: &str) -> impl Iterator<Item = (&str, usize)> {
    std::iter::from_fn(move || {
        let (piece, width) = match (colour_code(rest), rest.as_bytes()) {
            (Some(code), _) => (code, 0),
            (_, [0..0x80] | [0..0x80, 0..0x80, ..]) => (&rest[..1], 1),
            _ => rest.graphemes(true).next().map(|grapheme| (grapheme, grapheme.width()))?,
        };
        rest = &rest[piece.len()..];
        Some((piece, width))
    })
}

pub fn width(line: &str) -> usize {
    pieces(line).map(|(_, width)| width).sum()
}

/// The length in bytes of the longest start of the line that fits.
fn fitting(line: &str, columns: usize) -> usize {
    let mut used = 0;
    let fits = |(_, width): &(&str, usize)| {
        used += width;
        used <= columns
    };
    pieces(line).take_while(fits).map(|(piece, _)| piece.len()).sum()
}

/// The line itself if it fits, else its start and the ellipsis.
pub fn cut(line: &str, columns: usize, ellipsis: &str) -> String {
    if fitting(line, columns) == line.len() {
        return line.to_owned();
    }
    let ellipsis = if width(ellipsis) < columns { ellipsis } else { "" };
    let start = &line[..fitting(line, columns - width(ellipsis))];
    [start, ellipsis, if start.contains('\x1b') { RESET } else { "" }].concat()
}

pub fn pad(line: &str, columns: usize) -> String {
    format!("{line}{}", " ".repeat(columns.saturating_sub(width(line))))
}

/// The line scrolled to the left, in the colours that it had there.
pub fn skip_columns(line: &str, columns: usize) -> String {
    let (skipped, rest) = line.split_at(fitting(line, columns));
    let codes = pieces(skipped).filter_map(|(piece, _)| colour_code(piece));
    codes.chain([rest]).collect()
}

/// Breaks a line without colours into rows, at spaces where it has them. Yields at least one row.
pub fn wrap(line: &str, columns: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line = rest.take()?;
        let first = pieces(line).next().map_or(0, |(piece, _)| piece.len());
        let end = fitting(line, columns).max(first);
        if end == line.len() {
            return Some(line);
        }
        let space = if line[end..].starts_with(' ') { Some(end) } else { line[..end].rfind(' ') };
        let (row, after) = match space.filter(|&at| !line[..at].trim().is_empty()) {
            Some(at) => (&line[..at], &line[at + 1..]),
            None => line.split_at(end),
        };
        rest = Some(after).filter(|after| !after.is_empty());
        Some(row)
    })
}

/// The first rows of a user's text, made safe and wrapped.
pub fn wrapped(text: &str, columns: usize, most: usize) -> Vec<String> {
    let rows =
        |line: String| wrap(&line, columns).take(most).map(str::to_owned).collect::<Vec<_>>();
    visible_lines(text).flat_map(rows).take(most).collect()
}
