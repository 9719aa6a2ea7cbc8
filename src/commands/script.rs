//! Works out which script `ask run` was given, and the name of a run that has no `--name`.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::journal::record::Script;
use crate::process::command_line::CommandLine;
use crate::question::{Digest, Digester};

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

pub struct ScriptCall<'a> {
    /// The script or, if the command does not run one, the program.
    path: PathBuf,
    arguments: &'a [OsString],
    folder: PathBuf,
}

impl<'a> ScriptCall<'a> {
    pub fn of(line: CommandLine<'a>) -> Self {
        let program =
            || line.path().and_then(|path| existing_file(&path)).unwrap_or(line.program.into());
        let (path, arguments) = script_of(line).unwrap_or_else(|| (program(), line.arguments));
        Self { path, arguments, folder: env::current_dir().unwrap_or_default() }
    }

    /// Returns a name such as `deploy.sh-3fa9c1d2e4b50877`. Arguments may be secrets, so only their
    /// digest is in it.
    pub fn default_name(&self) -> String {
        let first = self.arguments.first().and_then(|first| as_file(first.as_ref()));
        let digest = Digester::new("default name")
            .add(bytes(&self.folder))
            .add(bytes(&self.path))
            .add_optional(first.as_deref().map(bytes))
            .add_words(&self.arguments[usize::from(first.is_some())..])
            .finish();
        format!("{}-{}", self.file_name(), &digest.to_string()[..16])
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Returns what the journal records of the call.
    pub fn record(&self) -> Script {
        Script {
            folder: bytes(&self.folder).into(),
            path: bytes(&self.path).into(),
            arguments: Digester::new("arguments")
                .add(self.file_name())
                .add_words(self.arguments)
                .finish(),
            default_name: self.default_name(),
        }
    }

    /// Returns a digest of the script alone, without the folder and the arguments. A command such as
    /// `python3 job.py` counts as the script `job.py`, and `bash -c` as no script at all.
    pub fn script_key(&self) -> Option<Digest> {
        let script = match start_of(&self.path).is_empty() {
            true => existing_file(self.arguments.first()?.as_ref())?,
            false => self.path.clone(),
        };
        Some(Digester::new("script").add(bytes(&script)).finish())
    }
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Finds the script that an interpreter is given, and the script's own arguments. `./deploy.sh`
/// must get the same name as the `bash -eu deploy.sh` that its shebang turns it into.
fn script_of<'a>(line: CommandLine<'a>) -> Option<(PathBuf, &'a [OsString])> {
    let is_shell = SHELLS.iter().any(|shell| Path::new(line.program).ends_with(shell));
    let mut interpreter = line.program.to_string_lossy().into_owned();
    for (index, argument) in line.arguments.iter().enumerate().take(8) {
        if let Some(script) = existing_file(argument.as_ref()) {
            let shebang =
                start_of(&script).lines().next().unwrap_or_default().trim_end().to_owned();
            let is_its_shebang =
                shebang.starts_with("#!") && shebang.ends_with(&format!(" {interpreter}"));
            let is_option = |word: &OsString| {
                word.as_encoded_bytes().starts_with(b"-")
                    && !word.as_encoded_bytes().contains(&b'c')
            };
            return (is_shell && line.arguments[..index].iter().all(is_option) || is_its_shebang)
                .then(|| (script, &line.arguments[index + 1..]));
        }
        interpreter = format!("{interpreter} {}", argument.to_string_lossy());
    }
    None
}

/// Returns the first lines of a text file, and nothing for a binary one.
fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    if start.contains(&0) { String::new() } else { String::from_utf8_lossy(&start).into_owned() }
}

/// Resolves a path even if the file is not there. The script may create or remove it, and must
/// still resume.
fn as_file(path: &Path) -> Option<PathBuf> {
    let name = path.file_name().filter(|name| bytes(path).ends_with(name.as_encoded_bytes()));
    existing_file(path)
        .or_else(|| Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(name?)))
}

fn existing_file(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_file())
}
