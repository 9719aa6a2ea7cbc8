//! The command that a script has given to `ask run`, `ask step` or `ask gate`.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use super::suggestion;
use crate::environment;
use crate::error::{Error, Failure, Result};
use crate::system::ffi;
use crate::text::{lossless, quoted};

pub const SHELL: &str = "/bin/sh";

#[derive(Clone, Copy)]
pub struct CommandLine<'a> {
    pub program: &'a OsStr,
    pub arguments: &'a [OsString],
}

/// A command that can be started, in place of one that cannot.
pub struct Repair {
    why: &'static str,
    words: Vec<OsString>,
    /// The script is not executable yet.
    needs_mode: bool,
}

impl Repair {
    /// Returns the line to type, given the arguments of `ask` that come before the command.
    pub fn in_call(&self, before: &[OsString]) -> String {
        let call = suggestion::call(&[before, &self.words].concat());
        match self.words.first().filter(|_| self.needs_mode) {
            Some(script) => {
                format!("chmod +x {} && {call}", suggestion::word(script.as_encoded_bytes()))
            }
            None => call,
        }
    }
}

impl<'a> CommandLine<'a> {
    pub fn new(words: &'a [OsString]) -> Result<Self> {
        let (program, arguments) =
            words.split_first().ok_or_else(|| Error::invalid("there is no command to run"))?;
        Ok(Self { program, arguments })
    }

    /// Builds the command. As in a shell, an executable text file without `#!` is run by `sh`.
    pub fn command(self) -> Command {
        let mut command = match self.path().filter(|path| lacks_interpreter(path)) {
            Some(script) => {
                let mut shell = Command::new(SHELL);
                shell.arg(script);
                shell
            }
            None => Command::new(self.program),
        };
        ffi::inherit_sigpipe(command.args(self.arguments));
        command
    }

    /// Returns the file that the program's name stands for.
    pub fn path(self) -> Option<PathBuf> {
        if self.program.as_encoded_bytes().contains(&b'/') {
            return Some(PathBuf::from(self.program)).filter(|path| is_executable(path));
        }
        find_on_path(self.program).next()
    }

    pub fn spawn(self, command: &mut Command) -> Result<Child> {
        command.spawn().map_err(|error| self.start_error(error))
    }

    /// Replaces this process with the command. It returns only if that fails.
    pub fn exec(self, command: &mut Command) -> Error {
        self.start_error(command.exec())
    }

    /// Returns what was probably meant by a command that cannot be started as it is.
    pub fn repair(self) -> Option<Repair> {
        let text = self.program.to_string_lossy();
        if self.path().is_some() {
            return None;
        } else if Path::new(self.program).is_file() {
            let path = Path::new(".").join(self.program).into_os_string();
            return (!text.contains('/')).then(|| Repair {
                why: "a script in this folder needs ./ before its name",
                needs_mode: !is_executable(path.as_ref()),
                words: [&[path], self.arguments].concat(),
            });
        }
        let (why, words) = if text.contains(|c| "&|;<>$`*'\"\n".contains(c))
            || text.contains(' ') && text.split(' ').next().is_some_and(|it| it.contains('='))
        {
            let mut script = self.program.to_owned();
            for argument in self.arguments {
                script.push(format!(" {}", suggestion::word(argument.as_encoded_bytes())));
            }
            ("only a shell can run such a line", vec!["sh".into(), "-c".into(), script])
        } else {
            let words = lossless(self.program.as_encoded_bytes());
            let words: Vec<_> = words.split_whitespace().map(OsString::from).collect();
            CommandLine::new(&words).ok()?.path()?;
            ("a command and its arguments are separate words", [&words, self.arguments].concat())
        };
        Some(Repair { why, words, needs_mode: false })
    }

    /// Fails now, if starting the command would fail with a mistake that has a [`Repair`].
    pub fn check(self) -> Result<()> {
        let is_missing = match self.program.as_encoded_bytes().contains(&b'/') {
            true => !Path::new(self.program).exists(),
            false => self.has_no_file_on_path(),
        };
        match is_missing && self.repair().is_some() {
            true => Err(self.start_error(rustix::io::Errno::NOENT.into())),
            false => Ok(()),
        }
    }

    /// Returns the call that has started this process, with the command repaired.
    pub fn repaired_call(self) -> Option<String> {
        let (repair, call) = (self.repair()?, suggestion::own_arguments());
        let before = call.strip_suffix(self.arguments)?.strip_suffix(&[self.program.to_owned()])?;
        // A helper process has arguments that the user has not written.
        let is_users = ["run", "step", "spin", "gate"]
            .iter()
            .any(|it| before.first().is_some_and(|word| word == it));
        is_users.then(|| format!("{}: {}", repair.why, repair.in_call(before)))
    }

    fn has_no_file_on_path(self) -> bool {
        !self.program.as_encoded_bytes().contains(&b'/')
            && !environment::program_folders().any(|folder| folder.join(self.program).is_file())
    }

    /// Explains why the command did not start, with the shell's exit code 127 or 126.
    fn start_error(self, error: io::Error) -> Error {
        let program = quoted(suggestion::without_secrets(self.program.as_encoded_bytes()));
        let doing = format_args!("run {program}");
        let repaired = self.repaired_call();
        let hint = |usual: &str| repaired.unwrap_or_else(|| usual.to_owned());
        match error.kind() {
            // As in a shell, a folder of that name on PATH does not count as the command.
            io::ErrorKind::PermissionDenied if self.has_no_file_on_path() => {
                self.start_error(rustix::io::Errno::NOENT.into())
            }
            io::ErrorKind::NotFound => Error::io(Failure::NotFound, doing, error)
                .hint(hint("check its spelling, PATH, and the #! line if it is a script")),
            io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => {
                Error::io(Failure::NotExecutable, doing, error)
                    .hint("the system has no room for another process; check ulimit -u")
            }
            _ => Error::io(Failure::NotExecutable, doing, error)
                .hint(hint("it must be a program, or a script made executable with chmod +x")),
        }
    }
}

pub fn is_shell(program: &Path) -> bool {
    const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];
    SHELLS.iter().any(|shell| program.ends_with(shell))
}

/// Returns every executable file of this name on `PATH`, in order.
pub fn find_on_path(program: &OsStr) -> impl Iterator<Item = PathBuf> {
    let paths = environment::program_folders().map(move |folder| folder.join(program));
    paths.filter(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

fn lacks_interpreter(path: &Path) -> bool {
    let mut start = [0; 80];
    let size = File::open(path).and_then(|mut file| file.read(&mut start));
    size.is_ok_and(|size| !start.starts_with(b"#!") && !start[..size].contains(&0))
}
