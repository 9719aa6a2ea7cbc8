//! The command that a script has given to `ask run`, `ask step` or `ask gate`.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use crate::environment;
use crate::error::{Error, Failure, Result};
use crate::system::ffi;
use crate::text::quoted;

pub const SHELL: &str = "/bin/sh";

#[derive(Clone, Copy)]
pub struct CommandLine<'a> {
    pub program: &'a OsStr,
    pub arguments: &'a [OsString],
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

    fn is_only_folder_on_path(self) -> bool {
        !self.program.as_encoded_bytes().contains(&b'/')
            && !environment::program_folders().any(|folder| folder.join(self.program).is_file())
    }

    /// Explains why the command did not start, with the shell's exit code 127 or 126.
    fn start_error(self, error: io::Error) -> Error {
        let program = quoted(self.program.as_encoded_bytes());
        let doing = format_args!("run {program}");
        match error.kind() {
            // As in a shell, a folder of that name on PATH does not count as the command.
            io::ErrorKind::PermissionDenied if self.is_only_folder_on_path() => {
                self.start_error(rustix::io::Errno::NOENT.into())
            }
            io::ErrorKind::NotFound => Error::io(Failure::NotFound, doing, error)
                .hint("check its spelling, PATH, and the #! line if it is a script"),
            io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => {
                Error::io(Failure::NotExecutable, doing, error)
                    .hint("the system has no room for another process; check ulimit -u")
            }
            _ => Error::io(Failure::NotExecutable, doing, error)
                .hint("it must be a program, or a script made executable with chmod +x"),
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
