//! Splits a line that has no heading into its fields.

use super::marks::without_mark;

/// Splits a line into its columns if it has tabs, and otherwise into its words.
pub fn fields_of(line: &[u8]) -> Vec<&[u8]> {
    split(without_mark(line))
}

pub fn split(line: &[u8]) -> Vec<&[u8]> {
    match line.contains(&b'\t') {
        true => line.split(|&byte| byte == b'\t').collect(),
        false => words(line).collect(),
    }
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
