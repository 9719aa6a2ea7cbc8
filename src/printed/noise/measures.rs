//! Finds the durations and rates with which programs report on their work. The same numbers can be
//! settings or findings, as in `timeout = 30s`, so the rest of the line must show that they are not.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

/// A regular expression that is compiled only once a line has one of its clues. Most scripts never
/// print such a line, and compiling takes longer than a whole question.
struct Pattern {
    clues: &'static [&'static str],
    /// Its first group, if it has one, is the measure.
    source: &'static str,
    regex: OnceLock<Option<Regex>>,
}

/// Says that a line reports on work.
static REPORT: Pattern =
    Pattern::new(&[], r"(?i)\d ?%|\b(?:finished|done|passed|copied|ran|added|sent|received)\b");

/// Says that a line tells what is to come, or what is allowed, even if it reads like a report.
static PLAN: Pattern = Pattern::new(&[], r"(?i)\b(?:will|expires?|limit|throttle)\b");

/// These are measures only in a [`REPORT`].
static IN_REPORTS: [Pattern; 2] = [
    Pattern::new(
        &["in ", "In ", "ook"],
        r"(?x) \b (?:[Ii]n|[Tt]ook) :? \x20+ (
            (?: (?:,?\x20)? \d+ (?:[.,]\d+)? \x20?
                (?: (?:nano|micro|milli)? sec (?:ond)? s? | min (?:ute)? s? | h (?:ou)? rs?
                  | (?:[num]|\xC2\xB5|\xCE\xBC)? s | m | h ) )+
            \b (?: \x20 \( \d+:\d\d:\d\d \) )?
          | \d+:\d\d:\d\d (?:\.\d+)? \b )
          (?: $ | [^/\w-] )",
    ),
    Pattern::new(
        &["/s", "bps"],
        r"(?x) (?: ^ | [^/\w.,-] | ,\x20 ) (
            (?: \d [\d,]* (?:\.\d+)? | --\.- ) \x20? (?: [A-Za-z]{1,8} /s (?:ec)? | [kKMG]bps ) )
          (?: $ | [^/\w.-] | \.$ | \.\x20 )",
    ),
];

/// The rows that curl, wget and dd write over and over.
static METERS: [Pattern; 3] = [
    // curl. The first six numbers are percentages and sizes.
    Pattern::new(
        &["--:--", " 0:", " 00:", " 1:", "  0 "],
        r"(?x) ^ (?: \x20* \d+ \x20+ [\d.]+ [kMGTP]? ){3} \b
          ( (?: \x20+ [\d.]+ [kMGTP]? ){2}
            (?: \x20+ (?: [\d-]+ : [\d-]{2} (?: :[\d-]{2} )? | \d+d (?:\x20\d+h)? ) ){1,3}
            \x20+ [\d.]+ [kMGTP]? ) \s* $",
    ),
    // wget's bar.
    Pattern::new(
        &["B/s"],
        r"(?x) \[ [\x20=>+<]* \] \x20+ [\d.,]+ [KMGT]? \x20+
          ( [\d.,-]+ [KMG]? B/s (?: \x20+ (?:in|eta) \x20 [\d.,dhms\x20]* [dhms] )? ) \s* $",
    ),
    // dd, of GNU, busybox and BSD.
    Pattern::new(
        &["copied, ", "transferred"],
        r"(?x) ^ \s* \d+ \x20 bytes? \x20 (?: \( [^)]* \) \x20 )? (?: copied, | transferred ) \x20
          ( (?:in\x20)? [\d.,e+-]+ \x20? s (?:ecs|econds)? ,? \x20 \(?
            (?:[\d.,]+|Infinity) \x20? [A-Za-z]+ /s (?:ec)? \)? ) \s* $",
    ),
];

/// The other lines in which `time` and wget give their measures.
static SUMMARIES: [Pattern; 7] = [
    // `time` in bash, in busybox, and under `-p`.
    Pattern::new(
        &["real", "user", "sys"],
        r"^(?:real|user|sys)\s+(\d+m ?\d+[.,]\d+s|\d+[.,]\d\d)\s*$",
    ),
    // `time` of GNU, BSD and zsh.
    Pattern::new(&["elapsed"], r"([\d.]+user [\d.]+system [\d:.]+elapsed [\d?]+%CPU)"),
    Pattern::new(&[" real"], r"^\s*([\d.]+ real +[\d.]+ user +[\d.]+ sys)\s*$"),
    Pattern::new(&["% cpu"], r"([\d.]+s user [\d.]+s system \d+% cpu [\d:.]+ total)\s*$"),
    // wget's rows of dots, and its last lines.
    Pattern::new(&["0K "], r"^ *\d+K [ .,]+(?:\d+%)? +([\d.,]+[KMGT]? ?(?:[ =][\d.,dhms]+)?)\s*$"),
    Pattern::new(&["B/s) - "], r"\(([\d.,]+ [KMGT]?B/s)\) - "),
    Pattern::new(
        &["wall clock time", "Downloaded: "],
        r"^(?:Total wall clock time:|Downloaded: \d+ files, [\d.,]+[KMGT]? in) (\d.*s\)?)\s*$",
    ),
];

fn all_patterns() -> impl Iterator<Item = &'static Pattern> {
    METERS.iter().chain(&SUMMARIES).chain(&IN_REPORTS)
}

/// Finds the clues of all patterns in one pass.
struct Clues {
    search: Option<AhoCorasick>,
    /// For each clue, a bit for the position of its pattern among [`all_patterns`].
    bits: Vec<u32>,
}

static CLUES: LazyLock<Clues> = LazyLock::new(|| {
    let with_bit = |(index, it): (usize, &Pattern)| it.clues.iter().map(move |it| (it, 1 << index));
    let (clues, bits): (Vec<&str>, _) = all_patterns().enumerate().flat_map(with_bit).unzip();
    let mut builder = AhoCorasick::builder();
    Clues {
        search: builder.kind(Some(AhoCorasickKind::DFA)).prefilter(false).build(clues).ok(),
        bits,
    }
});

/// Yields the patterns for which the text has a clue.
fn likely_patterns(text: &[u8]) -> impl Iterator<Item = &'static Pattern> {
    let clues = CLUES.search.iter().flat_map(|search| search.find_overlapping_iter(text));
    let bits = clues.fold(0, |bits, clue| bits | CLUES.bits[clue.pattern().as_usize()]);
    all_patterns().enumerate().filter(move |(index, _)| bits >> index & 1 == 1).map(|(_, it)| it)
}

pub fn find(text: &[u8]) -> Vec<Range<usize>> {
    let applies =
        |it: &&Pattern| !it.is_among(&IN_REPORTS) || REPORT.is_match(text) && !PLAN.is_match(text);
    likely_patterns(text).filter(applies).flat_map(|it| it.measures(text)).collect()
}

pub fn is_row_of_meter(text: &[u8]) -> bool {
    likely_patterns(text).any(|it| it.is_among(&METERS) && it.is_match(text))
}

impl Pattern {
    const fn new(clues: &'static [&'static str], source: &'static str) -> Self {
        Self { clues, source, regex: OnceLock::new() }
    }

    fn regex(&self) -> Option<&Regex> {
        let bytes = syntax::Config::new().unicode(false).utf8(false);
        self.regex.get_or_init(|| Regex::builder().syntax(bytes).build(self.source).ok()).as_ref()
    }

    fn is_match(&self, text: &[u8]) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    fn is_among(&self, patterns: &[Self]) -> bool {
        patterns.iter().any(|other| std::ptr::eq(self, other))
    }

    fn measures(&self, text: &[u8]) -> Vec<Range<usize>> {
        let Some(regex) = self.regex() else { return Vec::new() };
        regex.captures_iter(text).filter_map(|groups| Some(groups.get_group(1)?.range())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for pattern in all_patterns().chain([&REPORT, &PLAN]) {
            assert!(pattern.regex().is_some(), "{}", pattern.source);
        }
    }
}
