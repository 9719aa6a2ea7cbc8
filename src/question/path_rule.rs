//! What the answer to `ask file` must be. This only looks at names; `question_io::file_names` looks at
//! the disk.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::Verdict;
use crate::text::{Bytes, quoted};

/// The value of the row that picks the folder which is being shown.
pub const THIS_FOLDER: &[u8] = b".";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    File,
    Folder,
    /// Either of the two.
    Any,
}

#[derive(Clone, Debug)]
pub struct PathRule {
    /// The folder in which browsing starts. It is empty for the working folder.
    pub start: Bytes,
    /// The folder that `~` stands for in a typed path.
    pub home: Option<Bytes>,
    pub kind: PathKind,
    pub allows_hidden: bool,
    /// If there are any, a file's name must match one of these patterns.
    pub globs: Vec<String>,
}

impl PathRule {
    /// Checks a path that exists.
    pub fn check(&self, path: &[u8], is_folder: bool) -> Verdict {
        let name =
            path.rsplit(|&byte| byte == b'/').find(|name| !name.is_empty()).unwrap_or_default();
        let is_start = path.strip_suffix(b"/").unwrap_or(path)
            == self.start.strip_suffix(b"/").unwrap_or(&self.start);
        let fault = match (self.kind, is_folder) {
            (PathKind::File, true) => "is a folder, not a file".to_owned(),
            (PathKind::Folder, false) => "is not a folder".to_owned(),
            _ if self.hides(name) && !is_start => "is hidden, which needs --hidden".to_owned(),
            (_, false) if !self.matches(path, name) => {
                format!("does not match {}", self.globs.join(" or "))
            }
            _ => return Ok(()),
        };
        Err(format!("{} {fault}", quoted(path)))
    }

    /// Says whether the browser shows this entry of a folder.
    pub fn shows(&self, folder: &[u8], name: &[u8], is_folder: bool) -> bool {
        let is_wanted_file = || {
            self.kind != PathKind::Folder
                && (self.globs.is_empty() || self.matches(&join(folder, name), name))
        };
        !self.hides(name) && (is_folder || is_wanted_file())
    }

    fn hides(&self, name: &[u8]) -> bool {
        !self.allows_hidden && name.starts_with(b".") && name != b"." && name != b".."
    }

    /// A pattern with a slash is matched against the path below the starting folder.
    fn matches(&self, path: &[u8], name: &[u8]) -> bool {
        let (path, start, name) = (composed(path), join(&self.start, b""), composed(name));
        let below = path.strip_prefix(&*composed(&start)).unwrap_or(&path);
        let is_match =
            |glob: &String| glob_matches(glob, if glob.contains('/') { below } else { &name });
        self.globs.is_empty() || self.globs.iter().any(is_match)
    }
}

/// Matches composed text. fast-glob takes a byte for a character, so `?` and `[äö]` work only once
/// each character is one byte. Those of the pattern get the odd bytes above ASCII, and all others the
/// even ones between them, which keeps their order for ranges.
fn glob_matches(glob: &str, text: &[u8]) -> bool {
    let glob: String = glob.nfc().collect();
    let mut named: Vec<_> = glob.chars().filter(|c| !c.is_ascii()).collect();
    named.sort_unstable();
    named.dedup();
    let byte_for = |c: char| match named.binary_search(&c) {
        _ if c.is_ascii() => u8::try_from(c).ok(),
        Ok(rank) => u8::try_from(0x81 + 2 * rank).ok(),
        Err(rank) => u8::try_from(0x80 + 2 * rank).ok(),
    };
    let narrowed = |text: &str| text.chars().map(byte_for).collect::<Option<Vec<_>>>();
    match narrowed(&glob).zip(narrowed(&String::from_utf8_lossy(text))) {
        Some((glob, text)) => fast_glob::glob_match(glob, text),
        None => fast_glob::glob_match(glob, text),
    }
}

/// macOS may store `ö` as two characters, where a keyboard types one.
fn composed(text: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(text) {
        Ok(text) if !text.is_ascii() => text.nfc().collect::<String>().into_bytes().into(),
        _ => text.into(),
    }
}

/// Adds a name to a folder's path, which is empty for the working folder.
pub fn join(folder: &[u8], name: &[u8]) -> Bytes {
    let slash: &[u8] = if folder.is_empty() || folder.ends_with(b"/") { b"" } else { b"/" };
    Bytes([folder, slash, name].concat())
}

/// Returns the folder above a path, and the name that the path has in it if that is known.
pub fn split(path: &[u8]) -> (Bytes, Option<&[u8]>) {
    let trimmed = &path[..path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1)];
    let (folder, name) = trimmed
        .split_at(trimmed.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1));
    match name {
        b"" if !path.is_empty() => ("/".into(), None),
        b"." => (join(folder, b".."), None),
        b"" | b".." => (join(path, b".."), None),
        _ => (
            folder.strip_suffix(b"/").filter(|it| !it.is_empty()).unwrap_or(folder).into(),
            Some(name),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_an_accent_however_it_is_encoded() {
        let spellings = ["Köln", "Ko\u{308}ln"];
        for (typed, stored) in spellings.into_iter().flat_map(|it| spellings.map(|to| (it, to))) {
            for glob in [
                format!("{typed}*"),
                format!("{typed}/*"),
                "K?ln.*".into(),
                "K[äö]ln*".into(),
                "K[o\u{308}]ln*".into(),
            ] {
                let (start, globs) = (typed.into(), vec![glob.clone()]);
                let rule = PathRule {
                    home: None,
                    start,
                    kind: PathKind::File,
                    allows_hidden: false,
                    globs,
                };
                let path = format!("{stored}/{stored}/{stored}.txt");
                assert_eq!(rule.check(path.as_bytes(), false), Ok(()), "{glob}");
            }
        }
    }

    #[test]
    fn a_class_holds_whole_characters() {
        let matches = |glob, text: &str| glob_matches(glob, text.as_bytes());
        assert!(matches("[а-я]", "ж") && matches("[!ä]", "ö") && matches("??", "東京"));
        assert!(!matches("[а-я]", "ö") && !matches("[ä]*", "ö") && !matches("??", "ö"));
    }

    #[test]
    fn going_up_works_from_any_path() {
        for (path, above) in [
            ("a/b/", "a"),
            ("a", ""),
            ("", ".."),
            (".", ".."),
            ("..", "../.."),
            ("/a", "/"),
            ("/", "/"),
        ] {
            assert_eq!(split(path.as_bytes()).0, above.into(), "{path}");
        }
    }
}
