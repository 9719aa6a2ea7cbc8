//! The `*` of an entry with `"wildcard": true`, and the key that would make an entry fit a question.

/// Says whether a text fits a pattern in which `*` stands for any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let after_part = |text, part| str::split_once(text, part).map(|(_, after)| after);
    between.is_some_and(|text| middle.split('*').try_fold(text, after_part).is_some())
}

/// If two texts differ only in their numbers, this returns the pattern that fits both.
pub fn for_other_numbers(one: &str, other: &str) -> Option<String> {
    let (these, those) = (pieces(one), pieces(other));
    let is_number = |piece: &str| piece.starts_with(|c: char| c.is_ascii_digit());
    let common = |(this, that): (&&'_ str, &&str)| match this == that {
        true => Some((*this).to_owned()),
        false => (is_number(this) && is_number(that)).then(|| "*".to_owned()),
    };
    (one != other && these.len() == those.len())
        .then(|| these.iter().zip(&those).map(common).collect())?
}

/// The same for two prompts that differ only in the default in their last brackets, as in `Device [eth0]:`.
pub fn for_other_default(one: &str, other: &str) -> Option<String> {
    let pattern = |text: &str| {
        let (before, rest) = text.rsplit_once('[')?;
        let after = rest.split_once(']')?.1;
        before.contains(char::is_alphabetic).then(|| format!("{before}[*]{after}"))
    };
    pattern(one).filter(|found| one != other && Some(found) == pattern(other).as_ref())
}

/// Splits a text into its numbers and what is between them. An address or a version is one number.
fn pieces(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let is_digit =
        |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_digit);
    let is_in_number = |at: usize| {
        is_digit(Some(at))
            || b".:".contains(&bytes[at]) && is_digit(at.checked_sub(1)) && is_digit(Some(at + 1))
    };
    let ends = (1..bytes.len()).filter(|&at| is_in_number(at) != is_in_number(at - 1));
    let mut start = 0;
    ends.chain([bytes.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        for (pattern, text) in
            [("a*", "a"), ("*b*d", "abc\nd"), ("[*]: *?", "[é]: x?"), ("a**b", "ab")]
        {
            assert!(matches(pattern, text), "{pattern}");
        }
        for (pattern, text) in [("a*a", "a"), ("*b*c*", "cb"), ("a", "ab"), ("?*", "x")] {
            assert!(!matches(pattern, text), "{pattern}");
        }
    }

    #[test]
    fn only_the_numbers_that_differ_become_stars() {
        assert_eq!(
            for_other_numbers("IPv4 [10.0.0.1]:", "IPv4 [203.0.113.2]:").unwrap(),
            "IPv4 [*]:"
        );
        for other in ["Disk 1?", "Disk a?", "Disk 2!", "Disk 2? 3", ""] {
            assert_eq!(for_other_numbers("Disk 1?", other), None, "{other}");
        }
    }
}
