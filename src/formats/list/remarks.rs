//! Recognises what programs and people write below a table.

use super::words::words;

fn is_number(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_digit)
        && word.iter().all(|byte| byte.is_ascii_digit() || *byte == b',')
}

fn is_letters(word: &[u8]) -> bool {
    word.iter().all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

pub fn has_several_words(line: &[u8]) -> bool {
    words(line).nth(1).is_some()
}

/// Recognises `(2 rows)` in any language, `2 units listed.` and the likes of `2 rows in set`. A count
/// is never indented, which tells it from a cell of psql.
pub fn is_count(line: &[u8]) -> bool {
    match line.trim_ascii_end() {
        [b'(', inner @ .., b')'] => {
            matches!(words(inner).collect::<Vec<_>>()[..], [number, noun] | [number, noun, _]
                if is_number(number) && is_letters(noun))
        }
        [b'0'..=b'9', ..] if words(line).skip(2).take(2).any(|word| word == b"listed.") => true,
        [b'0'..=b'9', ..] => {
            let mut parts = line.splitn(3, |&byte| byte == b' ');
            let endings = ["in set", "selected", "affected", "returned"];
            matches!((parts.next(), parts.next(), parts.next()),
                (Some(number), Some(b"row" | b"rows"), Some(rest))
                if is_number(number) && endings.iter().any(|it| rest.starts_with(it.as_bytes())))
        }
        _ => false,
    }
}

/// What makes a line look like a remark, unless the rows of its table look like that too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// `Pass --all to see more.`
    Sentence,
    /// `Total: 2`
    Label,
    /// `2 items`
    Amount,
    /// `SUB = The low-level state`
    Legend,
}

impl Sign {
    pub fn is_in(self, line: &[u8]) -> bool {
        let mut all = words(line);
        let (Some(first), Some(second)) = (all.next(), all.next()) else { return false };
        match self {
            Self::Sentence => line.trim_ascii_end().ends_with(b"."),
            Self::Label => first.ends_with(b":") || second.ends_with(b":"),
            Self::Amount => is_number(first) && is_letters(&second[..1]),
            Self::Legend => second == b"=" || second == "→".as_bytes(),
        }
    }
}

/// The signs of a remark that none of a table's rows has.
pub struct Remarks(Vec<Sign>);

impl Remarks {
    pub fn all() -> Self {
        Self(vec![Sign::Sentence, Sign::Label, Sign::Amount, Sign::Legend])
    }

    pub fn unlike(rows: &[impl AsRef<[u8]>]) -> Self {
        let signs = Self::all().0.into_iter();
        Self(signs.filter(|sign| !rows.iter().any(|row| sign.is_in(row.as_ref()))).collect())
    }

    pub fn include(&self, line: &[u8]) -> bool {
        self.0.iter().any(|sign| sign.is_in(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_a_number_of_rows() {
        for line in ["(0 rows)", "(1 Zeile)", "(2 rows affected)", "1 row in set (0.00 sec)"] {
            assert!(is_count(line.as_bytes()), "{line}");
        }
        for line in [" (2 rows)", "(none)", "(1 2)", "2 rows", "(2 rows)  x"] {
            assert!(!is_count(line.as_bytes()), "{line}");
        }
    }

    #[test]
    fn what_the_rows_have_too_is_no_sign_of_a_remark() {
        let remarks = Remarks::unlike(&["Mem: 24"]);
        assert!(remarks.include(b"2 items") && !remarks.include(b"Swap: 0"));
    }
}
