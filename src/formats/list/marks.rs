//! Takes off the mark that systemctl puts before a unit that has failed.

use std::borrow::Cow;

/// Returns what follows a mark and its space.
fn after_mark(line: &[u8]) -> Option<&[u8]> {
    ["● ", "× ", "○ ", "↻ ", "* "].iter().find_map(|mark| line.strip_prefix(mark.as_bytes()))
}

/// Takes the mark off a line that has no heading. Many lists begin with `*`, so that is a mark only
/// before the name of a unit.
pub fn without_mark(line: &[u8]) -> &[u8] {
    let is_unit = |rest: &[u8]| {
        let kinds = "service socket target device mount automount swap timer path slice scope";
        let name = rest.split(|&byte| byte == b' ').next().unwrap_or_default();
        let kind = name.rsplit(|&byte| byte == b'.').next().filter(|it| it.len() < name.len());
        kinds.split(' ').any(|it| Some(it.as_bytes()) == kind)
    };
    after_mark(line).filter(|rest| !line.starts_with(b"*") || is_unit(rest)).unwrap_or(line)
}

/// Takes the mark off a row, and leaves its cells under their names. A mark that stands under a name
/// of its own is a cell, as in `kubectl config get-contexts`.
pub fn without_mark_under<'a>(header: &[u8], row: &'a [u8]) -> Cow<'a, [u8]> {
    match after_mark(row) {
        Some(rest) if header.starts_with(b"  ") => [b"  ", rest].concat().into(),
        Some(rest) if header.starts_with(b"UNIT ") => rest.into(),
        _ => row.into(),
    }
}
