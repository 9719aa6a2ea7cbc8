//! The name of a run that was given none.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::process::child::CommandLine;
use crate::question::Digester;

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

/// Such as `deploy.sh-3fa9c1d2e4b50877`. Arguments may be secrets, so only their digest is in it.
pub fn default_name(line: CommandLine) -> String {
    let program = line.path().and_then(|path| resolve(&path)).unwrap_or(line.program.into());
    let (subject, arguments) = script_of(line).unwrap_or((program, line.arguments));
    let first = arguments.first().and_then(|first| as_file(first.as_ref()));
    let digest = Digester::new("default name")
        .add(env::current_dir().unwrap_or_default().as_os_str().as_bytes())
        .add(subject.as_os_str().as_bytes())
        .add_optional(first.as_ref().map(|file| file.as_os_str().as_bytes()))
        .add_words(&arguments[usize::from(first.is_some())..])
        .finish();
    format!(
        "{}-{}",
        subject.file_name().unwrap_or_default().to_string_lossy(),
        &digest.to_string()[..16]
    )
}

/// The script and its own arguments. `./deploy.sh`, and the `bash -eu deploy.sh` that its shebang
/// turns it into, must have one name.
fn script_of<'a>(line: CommandLine<'a>) -> Option<(PathBuf, &'a [OsString])> {
    let is_shell = SHELLS.iter().any(|shell| Path::new(line.program).ends_with(shell));
    let mut interpreter = line.program.to_string_lossy().into_owned();
    for (at, argument) in line.arguments.iter().enumerate().take(8) {
        if let Some(script) = resolve(argument.as_ref()) {
            let shebang =
                start_of(&script).lines().next().unwrap_or_default().trim_end().to_owned();
            let is_its_shebang =
                shebang.starts_with("#!") && shebang.ends_with(&format!(" {interpreter}"));
            let is_option = |word: &OsString| {
                word.as_bytes().starts_with(b"-") && !word.as_bytes().contains(&b'c')
            };
            return (is_shell && line.arguments[..at].iter().all(is_option) || is_its_shebang)
                .then(|| (script, &line.arguments[at + 1..]));
        }
        interpreter = format!("{interpreter} {}", argument.to_string_lossy());
    }
    None
}

/// The first lines of a text file.
fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    if start.contains(&0) { String::new() } else { String::from_utf8_lossy(&start).into_owned() }
}

/// Also of a file that is not there: the script may make or remove it, and must still resume.
fn as_file(path: &Path) -> Option<PathBuf> {
    let name =
        path.file_name().filter(|name| path.as_os_str().as_bytes().ends_with(name.as_bytes()));
    resolve(path)
        .or_else(|| Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(name?)))
}

fn resolve(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_file())
}
