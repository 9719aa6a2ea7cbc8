//! Finds secrets in a stream of text.

use aho_corasick::{AhoCorasick, MatchKind};

/// The texts that must be masked. A secret that has several lines counts as one for each line,
/// since programs indent such text and change its line ends.
#[derive(Clone, Default)]
pub struct Secrets {
    lines: Vec<Vec<u8>>,
    finder: Option<AhoCorasick>,
}

/// A part of a text that has been searched.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a [u8]),
    Secret,
}

impl Secrets {
    pub fn add<'a>(&mut self, secrets: impl IntoIterator<Item = &'a [u8]>) {
        let before = self.lines.len();
        for line in secrets.into_iter().flat_map(|secret| secret.split(|&byte| byte == b'\n')) {
            let line = line.trim_ascii();
            if !line.is_empty() && !self.lines.iter().any(|known| known == line) {
                self.lines.push(line.to_vec());
            }
        }
        if self.lines.len() > before {
            let mut builder = AhoCorasick::builder();
            self.finder = builder.match_kind(MatchKind::LeftmostLongest).build(&self.lines).ok();
        }
    }

    /// Returns all secrets as one text, which [`Self::add`] takes.
    pub fn to_text(&self) -> Vec<u8> {
        self.lines.join(&b'\n')
    }
}

/// Searches one stream. A secret may be split between two writes, so the end of each is held back.
#[derive(Default)]
pub struct SecretSearch {
    held: Vec<u8>,
}

impl SecretSearch {
    pub fn push(&mut self, secrets: &Secrets, bytes: &[u8], take: impl FnMut(Piece)) {
        let longest = secrets.finder.as_ref().map_or(1, AhoCorasick::max_pattern_len);
        self.search(secrets, bytes, longest - 1, take);
    }

    /// Hands on what is held back.
    pub fn flush(&mut self, secrets: &Secrets, take: impl FnMut(Piece)) {
        self.search(secrets, &[], 0, take);
    }

    fn search(
        &mut self,
        secrets: &Secrets,
        bytes: &[u8],
        most_held: usize,
        mut take: impl FnMut(Piece),
    ) {
        let mut joined = std::mem::take(&mut self.held);
        let text = if joined.is_empty() {
            bytes
        } else {
            joined.extend_from_slice(bytes);
            &joined
        };
        // No secret goes past a line end, so all up to the last one is certain.
        let last_line = memchr::memrchr(b'\n', text).map_or(0, |end| end + 1);
        let certain = last_line.max(text.len().saturating_sub(most_held));
        let mut done = 0;
        let found = secrets.finder.iter().flat_map(|finder| finder.find_iter(text));
        for secret in found.take_while(|secret| secret.start() < certain) {
            take(Piece::Text(&text[done..secret.start()]));
            take(Piece::Secret);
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
        secrets.add([secret.as_bytes()]);
        let mut take = |piece: Piece| match piece {
            Piece::Text(text) => out.extend_from_slice(text),
            Piece::Secret => out.push(b'*'),
        };
        for write in text.as_bytes().chunks(write_size) {
            search.push(&secrets, write, &mut take);
        }
        search.flush(&secrets, &mut take);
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
    fn each_line_of_a_secret_is_found_and_the_longer_one_wins() {
        for size in 1..20 {
            assert_eq!(masked("abc\r\nabcdef\n", "  abcdef\r\n  abc.", size), "  *\r\n  *.");
        }
    }
}
