//! Digests `--key` and `--key-file`. Files are streamed, so they may have any size.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::digest::{Digest, Digester};
use crate::error::{Context, Error, Failure, Result};
use crate::system::wait_limits::WaitLimits;

/// The key files as they were before a question. A pipe is left out, since it can be read only once.
pub struct KeyFiles {
    paths: Vec<PathBuf>,
    content: Option<Digest>,
}

impl KeyFiles {
    pub fn now(paths: &[PathBuf]) -> Result<Self> {
        let paths: Vec<_> =
            paths.iter().filter(|it| it.is_file() || it.is_dir()).cloned().collect();
        Ok(Self { content: digest(&[], &paths, WaitLimits::default())?, paths })
    }

    pub fn check_unchanged(&self) -> Result<()> {
        if digest(&[], &self.paths, WaitLimits::default())? == self.content {
            return Ok(());
        }
        let cause =
            "a --key-file has changed while the question was open, so the yes does not hold";
        Err(Error::new(Failure::Unanswered, cause)
            .hint("the command has not run; start it again to be asked anew"))
    }
}

/// Returns `None` if neither flag is given. A path itself is not part of the digest.
pub fn digest(
    texts: &[OsString],
    paths: &[PathBuf],
    wait_limits: WaitLimits,
) -> Result<Option<Digest>> {
    if texts.is_empty() && paths.is_empty() {
        return Ok(None);
    }
    let mut digester = Digester::new("declared key");
    digester.add(texts.len().to_le_bytes()).add_words(texts);
    for path in paths {
        let name = format!("--key-file {}", path.display());
        refuse_endless(path, &name)?;
        let owned = path.clone();
        let content = wait_limits.run(&name, move || digest_path(&owned))?;
        digester.add(content.or_invalid(format_args!("read {name}"))?);
    }
    Ok(Some(digester.finish()))
}

/// A device or a named pipe may never end. A pipe that the shell has made for this call does.
fn refuse_endless(path: &Path, name: &str) -> Result<()> {
    let Ok(kind) = fs::metadata(path).map(|found| found.file_type()) else { return Ok(()) };
    let is_inherited =
        ["/dev/fd", "/proc/self/fd", "/dev/stdin"].iter().any(|it| path.starts_with(it))
            && fs::canonicalize(path).ok().is_none_or(|target| target.starts_with("/dev/fd"));
    if kind.is_file() || kind.is_dir() || kind.is_fifo() && is_inherited {
        return Ok(());
    }
    let what = if kind.is_fifo() { "a named pipe" } else { "a device or a socket" };
    Err(Error::invalid(format!("{name} is {what}, which may never end"))
        .hint("name a file or a folder, or use: --key-file <(COMMAND)"))
}

fn digest_path(path: &Path) -> io::Result<Digest> {
    let mut buffer = vec![0; 128 << 10];
    if !fs::metadata(path)?.is_dir() {
        return digest_file(path, &mut buffer);
    }
    let mut digester = Digester::new("folder");
    let name = |inner: &Path| {
        inner.strip_prefix(path).unwrap_or(inner).as_os_str().as_encoded_bytes().to_vec()
    };
    let mut first_names = HashMap::new();
    let mut entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        match entry {
            // Links can lead to one folder in millions of ways. After the first, a way counts by
            // the name under which the folder was read.
            Ok(entry) if entry.file_type().is_dir() => {
                let (found, own_name) = (fs::metadata(entry.path())?, name(entry.path()));
                let first_name =
                    first_names.entry((found.dev(), found.ino())).or_insert(own_name.clone());
                if *first_name == own_name {
                    digester.add(own_name).add([1])
                } else {
                    entries.skip_current_dir();
                    digester.add(own_name).add([b"=", &first_name[..]].concat())
                }
            }
            Ok(entry) if entry.file_type().is_file() => {
                let content = digest_file(entry.path(), &mut buffer).map_err(|error| {
                    io::Error::new(error.kind(), format!("{}: {error}", entry.path().display()))
                })?;
                digester.add(name(entry.path())).add(content)
            }
            // A pipe or a device inside the folder counts by its name, since reading it could hang.
            Ok(entry) => digester.add(name(entry.path())).add([0]),
            // A link that is broken or forms a loop counts by what it points to.
            Err(error) => {
                match error.path().and_then(|link| Some((link, fs::read_link(link).ok()?))) {
                    Some((link, target)) => {
                        digester.add(name(link)).add(target.as_os_str().as_encoded_bytes())
                    }
                    None => return Err(io::Error::other(error)),
                }
            }
        };
    }
    Ok(digester.finish())
}

fn digest_file(path: &Path, buffer: &mut [u8]) -> io::Result<Digest> {
    let (mut file, mut hasher) = (File::open(path)?, blake3::Hasher::new());
    while let size @ 1.. = file.read(buffer)? {
        hasher.update(&buffer[..size]);
    }
    Ok(hasher.finalize().into())
}
