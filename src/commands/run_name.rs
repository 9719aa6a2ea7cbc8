//! The name of a run that was given none.

use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::process::child::CommandLine;
use crate::question::Digester;

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

/// Such as `deploy.sh-3fa9c1d2e4b50877`. Arguments may be secrets, so only their digest is in it.
pub fn default_name(line: CommandLine) -> String {
    let is_shell = SHELLS.iter().any(|shell| Path::new(line.program).ends_with(shell));
    let (subject, arguments) = match split_file(line.arguments) {
        // `./deploy.sh` and `bash deploy.sh`, which its shebang turns it into, are one script.
        (Some(script), arguments) if is_shell => (script, arguments),
        _ => (
            line.path().and_then(|path| resolve(&path)).unwrap_or(line.program.into()),
            line.arguments,
        ),
    };
    let (file, arguments) = split_file(arguments);
    let digest = Digester::new("default name")
        .add(env::current_dir().unwrap_or_default().as_os_str().as_bytes())
        .add(subject.as_os_str().as_bytes())
        .add_optional(file.as_ref().map(|file| file.as_os_str().as_bytes()))
        .add_words(arguments)
        .finish();
    format!(
        "{}-{}",
        subject.file_name().unwrap_or_default().to_string_lossy(),
        &digest.to_string()[..16]
    )
}

/// The first argument, resolved, if it is a file; and the others.
fn split_file(arguments: &[OsString]) -> (Option<PathBuf>, &[OsString]) {
    let file = arguments.first().and_then(|first| resolve(first.as_ref()));
    let others = &arguments[usize::from(file.is_some())..];
    (file, others)
}

fn resolve(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_file())
}
