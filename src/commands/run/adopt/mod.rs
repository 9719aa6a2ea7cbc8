//! `ask run --adopt`: makes a script find `ask` under the names of the tools that it was written for.

mod posix_shell;

use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;

use crate::adapters::{self, Tool, read};
use crate::environment;
use crate::error::{Context, Error, Result};
use crate::process::adopted::vacant_terminal::{self, KeeperGroup, ScriptStdin};
use crate::process::command_line::CommandLine;
use crate::system::streams::{self, Stream, StreamKind};
use crate::system::{files, processes};
use crate::terminal::{Absence, Headless, Tty};
use crate::text::shell_word;

const STARTUP_FILE: &str = "read.bash";
const POSIX_STARTUP_FILE: &str = "read.sh";

pub struct Adoption {
    /// A private folder with the links and bash's startup file. Dropping this removes it.
    folder: TempDir,
    /// The process id of the `ask run` that owns the run.
    run: i32,
    /// If nobody can be at the terminal, the script gets one of its own, and this is then its stdin.
    under_keeper: Option<ScriptStdin>,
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
    pub fn prepare(
        run: i32,
        script: Option<Vec<u8>>,
        headless: Headless,
        has_answers: bool,
    ) -> Result<Self> {
        let loop_names =
            names_read_in_loops(&String::from_utf8_lossy(script.as_deref().unwrap_or_default()));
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
            let program = shell_word(&ask.to_string_lossy());
            let settings = format!("__ask_program={program} __ask_stdin=/proc/{run}/fd/0");
            let for_posix =
                format!("{settings} __ask_loop_names=' {loop_names} '\n{}", read::POSIX_SHELL_CODE);
            files::replace_content(&folder.path().join(POSIX_STARTUP_FILE), for_posix.as_bytes())?;
            let for_bash = format!("{settings}\n{}", startup_code(habits));
            files::replace_content(&folder.path().join(STARTUP_FILE), for_bash.as_bytes())
                .map(|()| folder)
        };
        let absence = headless.find_person().err();
        let needs_terminal = !vacant_terminal::has_any_terminal()
            || matches!(absence, Some(Absence::Ci(_))) && Tty::open().is_ok();
        // The answers were given at a terminal, and the script may ask for them only if it sees one.
        let under_keeper = match has_answers && absence.is_some() && !is_anything_piped_in() {
            true => Some(ScriptStdin::QuietTerminal),
            false => needs_terminal.then_some(ScriptStdin::Inherited),
        };
        Ok(Self {
            folder: create().or_failed("make the links of --adopt")?,
            run,
            under_keeper,
            habits,
        })
    }

    pub fn command(&self, line: CommandLine) -> Result<Command> {
        let words =
            posix_shell::with_startup_file(line, &self.folder.path().join(POSIX_STARTUP_FILE));
        let line = words.as_deref().map_or(Ok(line), CommandLine::new)?;
        let mut command = match self.under_keeper {
            Some(stdin) => vacant_terminal::command(line, self.run, stdin)?,
            None => line.command(),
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
        KeeperGroup(this.is_some_and(|it| it.under_keeper.is_some()).then(|| child.id() as i32))
    }
}

fn is_anything_piped_in() -> bool {
    match Stream::Stdin.kind() {
        StreamKind::Terminal | StreamKind::Null => false,
        // A pipe that is silent may still bring a line.
        StreamKind::Pipe(_) if !streams::is_readable_within(Stream::Stdin, Duration::ZERO) => true,
        StreamKind::Pipe(_) | StreamKind::File => Stream::Stdin.has_unread_data(),
        _ => true,
    }
}

/// Returns the last variable of each `read` in the condition of a loop, with spaces between them.
fn names_read_in_loops(script: &str) -> String {
    let is_name = |word: &&str| word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let last_name = |line| {
        let (before, call) = str::split_once(line, "read ")?;
        let call = call.split([';', '|', '&', '<', '#']).next()?;
        let is_condition = ["while ", "until "]
            .iter()
            .filter_map(|it| before.rsplit_once(it))
            .any(|(_, rest)| !rest.contains("do "));
        call.split_whitespace().next_back().filter(is_name).filter(|_| is_condition)
    };
    script.lines().filter_map(last_name).collect::<Vec<_>>().join(" ")
}

fn startup_code(habits: Habits) -> String {
    let mut code = read::SHELL_CODE.to_owned();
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
