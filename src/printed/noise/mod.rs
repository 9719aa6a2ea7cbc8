//! Finds the *noise* in a line of output: what only measures the attempt, such as the time of day or
//! a download's rate. Two lines that really differ must never be taken as equal, so each rule here
//! is narrow, and text that is in doubt counts.

mod measures;
pub mod overwritten;
#[cfg(test)]
mod tests;
mod times;

pub use times::Clock;

use std::ops::Range;

use memchr::memmem;

use crate::text::escape::{ESC, control_sequence_length};

/// How many random characters `mktemp` puts after `tmp.`.
const RANDOM_CHARACTERS: usize = 10;

/// A part of a line that is compared in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    /// A duration or a rate, which is not compared at all.
    Measure,
    /// A time within the attempt.
    Now,
    /// Any other time. It counts, but may be one that was [`Self::Now`] in an earlier attempt.
    Time,
    /// The random part of a name in the temporary folder.
    TemporaryName,
}

/// Returns the noise in a line, in order, with the spaces beside it. `temporary_folder` is `TMPDIR`.
pub fn find(line: &[u8], clock: &Clock, temporary_folder: &[u8]) -> Vec<(Range<usize>, Noise)> {
    let mut found = Vec::new();
    // What has been found is blanked out, so that no later rule finds it again.
    let mut text = with_blanks_for_codes(line);
    for range in temporary_names(&text, temporary_folder) {
        text[range.clone()].fill(b'_');
        found.push((range, Noise::TemporaryName));
    }
    if !text.iter().any(u8::is_ascii_digit) {
        return found;
    }
    for range in measures::find(&text) {
        if !text[range.clone()].contains(&0) {
            text[range.clone()].fill(0);
            found.push((range, Noise::Measure));
        }
    }
    found.extend(times::find(&text, clock));
    found.sort_unstable_by_key(|(range, _)| range.start);
    add_spaces(line, &mut found);
    found
}

/// Replaces colour codes by as many spaces, so that all other text keeps its position.
fn with_blanks_for_codes(line: &[u8]) -> Vec<u8> {
    let mut text = line.to_vec();
    for start in memchr::memchr_iter(ESC, line) {
        text[start..][..control_sequence_length(&line[start..])].fill(b' ');
    }
    text
}

fn temporary_names(text: &[u8], temporary_folder: &[u8]) -> Vec<Range<usize>> {
    const START: &[u8] = b"/tmp.";
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-~".contains(byte);
    let ends_with_folder = |before: &[u8], folder: &[u8]| {
        let rest = without_final_slashes(before).strip_suffix(without_final_slashes(folder));
        !folder.is_empty() && rest.is_some_and(|rest| !rest.last().is_some_and(is_in_name))
    };
    let name_at = |at: usize| {
        let start = at + START.len();
        let length = text[start..].iter().take_while(|it| it.is_ascii_alphanumeric()).count();
        let is_temporary =
            [b"/tmp", temporary_folder].iter().any(|it| ends_with_folder(&text[..at], it));
        (length == RANDOM_CHARACTERS && is_temporary).then_some(start..start + length)
    };
    if memchr::memchr(b'/', text).is_none() {
        return Vec::new();
    }
    memmem::find_iter(text, START).filter_map(name_at).collect()
}

fn without_final_slashes(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1)]
}

/// Programs pad times and rates to a width, so the spaces beside them vary too.
fn add_spaces(line: &[u8], found: &mut [(Range<usize>, Noise)]) {
    let mut taken = 0;
    for index in 0..found.len() {
        let next = found.get(index + 1).map_or(line.len(), |(range, _)| range.start);
        let (range, noise) = &mut found[index];
        range.start = range.start.max(taken);
        range.end = range.end.max(range.start);
        if *noise != Noise::TemporaryName {
            let is_space = |byte: &&u8| **byte == b' ';
            range.start -= line[taken..range.start].iter().rev().take_while(is_space).count();
            range.end += line[range.end..next.max(range.end)].iter().take_while(is_space).count();
        }
        taken = range.end;
    }
}
