//! The files that a step is given: those that its arguments name, and its stdin.

use std::fs::{File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::{LARGEST_FILE, digest_file, digest_small_file, is_small_file};
use crate::digest::{Digest, Digester};
use crate::process::command_line::CommandLine;
use crate::resume::setup::{Part, Setup};
use crate::system::files::path_from_bytes;
use crate::system::streams::{Stream, StreamKind};

#[derive(Default)]
pub struct GivenFiles<'a>(Vec<GivenFile<'a>>);

struct GivenFile<'a> {
    /// This is `None` for stdin.
    path: Option<&'a Path>,
    content: Digest,
    version: Version,
}

/// Changes with every write to a file.
#[derive(PartialEq, Eq)]
struct Version {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl<'a> GivenFiles<'a> {
    pub fn read(command: CommandLine<'a>) -> Self {
        let program = Some(command.program.as_encoded_bytes()).filter(|it| it.contains(&b'/'));
        let arguments = command.arguments.iter().map(|argument| argument.as_encoded_bytes());
        let paths = program.into_iter().chain(arguments.flat_map(possible_paths));
        let named = paths.map(path_from_bytes).filter(|path| is_given(path)).filter_map(|path| {
            let version = Version::at(Some(path))?;
            Some(GivenFile { path: Some(path), content: digest_small_file(path)?, version })
        });
        Self(named.chain(GivenFile::stdin()).collect())
    }

    /// Leaves out the files that have been written to since, which are the step's results.
    pub fn without_changed(mut self) -> Self {
        self.0.retain(|file| file.is_unchanged());
        self
    }

    pub fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        self.0.iter().for_each(|file| setup.set(Part::GivenFile, file.id(), file.content));
        setup
    }

    /// Returns what a person calls the file that has this name in a [`Setup`].
    pub fn describe(&self, id: &str) -> Option<String> {
        let file = self.0.iter().find(|file| file.id() == id)?;
        Some(file.path.map_or("the file on its stdin".to_owned(), |it| it.display().to_string()))
    }
}

/// An argument may name a file as `FILE`, as `--option=FILE` or as `@FILE`.
fn possible_paths(argument: &[u8]) -> impl Iterator<Item = &[u8]> {
    let value = memchr::memchr(b'=', argument).map(|sign| &argument[sign + 1..]);
    let after_at = value.unwrap_or(argument).strip_prefix(b"@");
    [Some(argument), value, after_at].into_iter().flatten()
}

/// `/dev/stdout` may lead to a log, which is nothing that a step reads.
fn is_given(path: &Path) -> bool {
    !path.starts_with("/dev/stdout") && !path.starts_with("/dev/stderr") && is_small_file(path)
}

impl GivenFile<'_> {
    /// In `while read host; do …; done <hosts`, stdin is past its start, and belongs to the loop.
    fn stdin() -> Option<Self> {
        if Stream::Stdin.kind() != StreamKind::File || Stream::Stdin.position().ok()? != 0 {
            return None;
        }
        let version = Version::at(None).filter(|version| version.size <= LARGEST_FILE)?;
        let content = digest_file(&Stream::Stdin.to_file().ok()?);
        Stream::Stdin.seek(0).ok()?;
        Some(Self { path: None, content: content?, version })
    }

    /// Arguments are never stored, so a file goes by the digest of its path.
    fn id(&self) -> String {
        let path = self.path.map(|path| path.as_os_str().as_encoded_bytes());
        Digester::new("given file").add_optional(path).finish().to_string()
    }

    fn is_unchanged(&self) -> bool {
        Version::at(self.path).is_some_and(|now| now == self.version)
            || self.path.and_then(digest_small_file) == Some(self.content)
    }
}

impl Version {
    fn at(path: Option<&Path>) -> Option<Self> {
        let stdin = || Stream::Stdin.to_file().and_then(|file: File| file.metadata());
        let file: Metadata = path.map_or_else(stdin, Path::metadata).ok()?;
        Some(Self {
            inode: file.ino(),
            size: file.len(),
            changed: (file.ctime(), file.ctime_nsec()),
        })
    }
}
