//! Finds secrets in a stream of text.

use std::sync::Arc;

use aho_corasick::{AhoCorasick, MatchKind};

/// Stands in for a secret wherever text is shown, stored or sent.
pub const MASK: &str = "********";

/// Returns the lines of a secret. Each is searched for by itself, since programs indent such text
/// and change its line ends. Among several, one such as `{` tells nothing, and is left out.
pub fn lines_of(secret: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<_> =
        secret.trim_ascii().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect();
    if lines.len() > 1 {
        lines.retain(|line| line.iter().any(|it| it.is_ascii_alphanumeric() || !it.is_ascii()));
    }
    lines
}

/// The lines that must be masked. It is cheap to clone.
#[derive(Clone, Default)]
pub struct Secrets {
    lines: Arc<Vec<Vec<u8>>>,
    finder: Option<AhoCorasick>,
}

/// A part of a text that has been searched.
pub enum Piece<'a> {
    Text(&'a [u8]),
    Secret(&'a [u8]),
}

impl<'a> Piece<'a> {
    pub fn masked(&self) -> &'a [u8] {
        if let Self::Text(text) = self { text } else { MASK.as_bytes() }
    }
}

impl Secrets {
    /// Says whether any of the lines was new.
    pub fn add<'a>(&mut self, lines: impl IntoIterator<Item = &'a [u8]>) -> bool {
        let before = self.lines.len();
        for line in lines {
            if !line.is_empty() && !self.lines.iter().any(|known| known == line) {
                Arc::make_mut(&mut self.lines).push(line.to_vec());
            }
        }
        if self.lines.len() > before {
            let mut builder = AhoCorasick::builder();
            self.finder = builder.match_kind(MatchKind::LeftmostLongest).build(&*self.lines).ok();
        }
        self.lines.len() > before
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Returns all lines as one text.
    pub fn to_text(&self) -> Vec<u8> {
        self.lines.join(&b'\n')
    }

    pub fn are_in(&self, text: &[u8]) -> bool {
        self.finder.as_ref().is_some_and(|finder| finder.is_match(text))
    }

    pub fn mask_bytes(&self, text: &[u8]) -> Vec<u8> {
        let (mut search, mut masked) = (SecretSearch::default(), Vec::new());
        for part in [Some(text), None] {
            search.advance(self, part, |piece| masked.extend_from_slice(piece.masked()));
        }
        masked
    }

    pub fn mask(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.mask_bytes(text.as_bytes())).into_owned()
    }

    /// Returns from where on the end of a text could be the start of a secret.
    fn start_of_doubt(&self, text: &[u8]) -> usize {
        let longest = self.finder.as_ref().map_or(0, AhoCorasick::max_pattern_len);
        let may_start = |&at: &usize| {
            let end = &text[at..];
            self.lines.iter().any(|line| line.len() > end.len() && line.starts_with(end))
        };
        (text.len().saturating_sub(longest)..text.len()).find(may_start).unwrap_or(text.len())
    }
}

/// Searches one stream. A secret may be split between two writes, so the end of one is held back
/// if a secret starts like it.
#[derive(Default)]
pub struct SecretSearch {
    held: Vec<u8>,
}

impl SecretSearch {
    /// Searches the next bytes. Without any, it hands on what is held back.
    pub fn advance(
        &mut self,
        secrets: &Secrets,
        bytes: Option<&[u8]>,
        mut take: impl FnMut(Piece),
    ) {
        let mut joined = std::mem::take(&mut self.held);
        let text = if joined.is_empty() {
            bytes.unwrap_or_default()
        } else {
            joined.extend_from_slice(bytes.unwrap_or_default());
            &joined
        };
        let certain = if bytes.is_some() { secrets.start_of_doubt(text) } else { text.len() };
        let mut done = 0;
        let found = secrets.finder.iter().flat_map(|finder| finder.find_iter(text));
        for secret in found.take_while(|secret| secret.start() < certain) {
            take(Piece::Text(&text[done..secret.start()]));
            take(Piece::Secret(&text[secret.range()]));
            done = secret.end();
        }
        take(Piece::Text(&text[done..certain.max(done)]));
        self.held = text[certain.max(done)..].to_vec();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(secret: &str, text: &str, write_size: usize) -> String {
        let (mut secrets, mut search, mut out) =
            (Secrets::default(), SecretSearch::default(), Vec::new());
        secrets.add(lines_of(secret.as_bytes()));
        let mut take = |piece: Piece| match piece {
            Piece::Text(text) => out.extend_from_slice(text),
            Piece::Secret(_) => out.push(b'*'),
        };
        for write in text.as_bytes().chunks(write_size) {
            search.advance(&secrets, Some(write), &mut take);
        }
        search.advance(&secrets, None, &mut take);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_secret_is_found_wherever_the_writes_end() {
        for size in 1..30 {
            assert_eq!(
                masked("tulip77", "a tulip77tulip77\ntulip7 tulip77", size),
                "a **\ntulip7 *"
            );
        }
    }

    #[test]
    fn a_line_without_a_letter_is_a_secret_only_if_it_is_all_of_it() {
        assert_eq!(masked("{\n key\n}", "{key}", 9), "{*}");
        assert_eq!(masked("?!?!\n", "a ?!?!", 9), "a *");
    }

    #[test]
    fn each_line_of_a_secret_is_found_and_the_longer_one_wins() {
        for size in 1..20 {
            assert_eq!(masked("abc\r\nabcdef\n", "  abcdef\r\n  abc.", size), "  *\r\n  *.");
        }
    }
}
