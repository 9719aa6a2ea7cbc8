//! `ask run --adopt`: makes a script find `ask` under the names of the tools that it was written for.

use std::path::Path;
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::adapters::{self, Tool, read};
use crate::environment;
use crate::error::{Context, Error, Result};
use crate::process::command_line::CommandLine;
use crate::process::vacant_terminal::{self, KeeperGroup};
use crate::system::streams::{self, Stream, StreamKind};
use crate::system::{files, processes};
use crate::terminal::{Absence, Headless, Tty};
use crate::text::shell_word;

const STARTUP_FILE: &str = "read.bash";

pub struct Adoption {
    /// A private folder with the links and bash's startup file. Dropping this removes it.
    folder: TempDir,
    /// The process id of the `ask run` that owns the run.
    run: i32,
    /// Nobody can be at the terminal, if there is one, so the script gets one of its own.
    needs_terminal: bool,
    pub habits: Habits,
}

/// What the script may do that needs functions of ours. Those slow it down, or hide files and process
/// ids from it, so other scripts do not get them.
#[derive(Clone, Copy)]
pub struct Habits {
    pub traps_interrupt: bool,
    writes_to_terminal: bool,
}

impl Habits {
    fn of(script: Option<Vec<u8>>) -> Self {
        let Some(text) = script else {
            return Self { traps_interrupt: true, writes_to_terminal: true };
        };
        let text = String::from_utf8_lossy(&text).to_ascii_lowercase();
        let names_interrupt = |rest: &str| {
            rest.split([' ', '\t', '\n', ';']).any(|it| ["int", "sigint", "2"].contains(&it))
        };
        Self {
            traps_interrupt: text
                .split_once("trap ")
                .is_some_and(|(_, rest)| names_interrupt(rest)),
            writes_to_terminal: text.contains("/dev/tty"),
        }
    }
}

impl Adoption {
    pub fn prepare(run: i32, script: Option<Vec<u8>>, headless: Headless) -> Result<Self> {
        let habits = Habits::of(script);
        let parent = files::runtime_dir().ok_or_else(|| {
            Error::failed("there is no folder for the links of --adopt")
                .hint("set TMPDIR to a folder that you can write to")
        })?;
        let create = || {
            let folder = tempfile::Builder::new().prefix("adopt-").tempdir_in(parent)?;
            let ask = processes::own_path()?;
            for tool in Tool::PROGRAMS {
                files::create_link(&ask, &folder.path().join(tool.name()))?;
            }
            let code = startup_code(&ask, run, habits);
            files::replace_content(&folder.path().join(STARTUP_FILE), code.as_bytes())
                .map(|()| folder)
        };
        let needs_terminal = !vacant_terminal::has_any_terminal()
            || matches!(headless.find_person(), Err(Absence::Ci(_))) && Tty::open().is_ok();
        Ok(Self {
            folder: create().or_failed("make the links of --adopt")?,
            run,
            needs_terminal,
            habits,
        })
    }

    pub fn command(&self, line: CommandLine) -> Result<Command> {
        let mut command = match self.needs_terminal {
            true => vacant_terminal::command(line, self.run)?,
            false => line.command(),
        };
        let folders =
            [self.folder.path().to_owned()].into_iter().chain(environment::program_folders());
        command.envs(std::env::join_paths(folders).ok().map(|path| ("PATH", path)));
        command.env(environment::BASH_STARTUP, self.folder.path().join(STARTUP_FILE));
        if Stream::Stdin.kind() == StreamKind::Null {
            command.stdin(streams::marked_null().or_failed("open /dev/null")?);
        }
        Ok(command)
    }

    pub fn keeper_group(this: Option<&Self>, child: &Child) -> KeeperGroup {
        KeeperGroup(this.is_some_and(|it| it.needs_terminal).then(|| child.id() as i32))
    }
}

fn startup_code(ask: &Path, run: i32, habits: Habits) -> String {
    let program = shell_word(&ask.to_string_lossy());
    let mut code = format!("__ask_program={program} __ask_stdin=/proc/{run}/fd/0\n");
    code += read::SHELL_CODE;
    if habits.traps_interrupt {
        code += adapters::INTERRUPT_CODE;
    }
    if habits.writes_to_terminal {
        code += read::TERMINAL_CODE;
    }
    if let Some(earlier) = environment::bash_startup_file() {
        let earlier = shell_word(&earlier.to_string_lossy());
        code += &format!("if [[ -r {earlier} ]]; then . {earlier}; fi\n");
    }
    code
}
