//! Shortens a text that has headings, each with indented lines under it, without losing a heading.

use crate::style::{Line, Theme};
use crate::text::escape::without_control_sequences;
use crate::text::units;

/// A heading, and then its lines.
type Section<'a> = Vec<&'a str>;

pub fn sections(text: &str) -> Vec<Section<'_>> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let is_indented = |line: &str| without_control_sequences(line.as_bytes()).starts_with(b"  ");
    lines.chunk_by(|_, next| is_indented(next)).map(<[_]>::to_vec).collect()
}

/// Leaves at most so many lines under each heading, of which the last may say how many are missing.
pub fn shortened(sections: &[Section], most: usize, theme: &Theme) -> String {
    let mut text = String::new();
    for section in sections {
        let shown = if section.len() > 1 + most { most } else { section.len() };
        text += &section[..shown].concat();
        if let missing @ 1.. = (section.len() - shown) as u64 {
            let (ellipsis, more) = (theme.marks.ellipsis, units::count(missing, "more line"));
            let hint = if theme.is_plain { "; Ctrl-O prints all" } else { "" };
            let gap = Line::render_all(&[theme.warning(format!("  {ellipsis} {more}{hint}"))]);
            text += &format!("{}\n", gap.trim_end());
        }
    }
    text
}
