//! Runs a shell function as a step. The code of `ask init` describes the function and the script's
//! state through a pipe, and a fresh shell gets that state through another.
//!
//! A subshell would not do. Under `if` or `||` it ignores `set -e`, so a step that has failed
//! half-way would be saved as a success.

use std::io::{self, PipeReader, Write};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::process::Command;

use rustix::io::{FdFlags, fcntl_setfd};

use super::command_line::CommandLine;
use super::{bash_definition, input};
use crate::error::{Context, Error, Result};
use crate::limits;
use crate::system::files::path_from_bytes;
use crate::system::task;
use crate::system::wait_limits::WaitLimits;

/// A shell stops reading the state at a syntax error. The function must not run then, since
/// `rm -r "$folder/"` is something else without its variable.
const MARK_LOADED: &str = "\n__ask_loaded=1\n";
const CALL_IF_LOADED: &str = r#"[[ ${__ask_loaded-} ]] || {
    echo "ask: $1 was not run, because a fresh shell cannot load the script's functions; rewrite the one that is named above" >&2
    exit 126
}; "$@""#;

/// A shell dies of these signals at once, but puts a trap off until its program has shut down.
const WAIT_FOR_PROGRAM: &str =
    "trap 'trap - TERM; kill -TERM $$' TERM; trap 'trap - HUP; kill -HUP $$' HUP";

pub struct ShellFunction {
    shell: Vec<u8>,
    /// The script's `$0`.
    script_name: Vec<u8>,
    pub body: Vec<u8>,
    /// Shell code that restores the script's variables, functions and options.
    state: Vec<u8>,
}

impl ShellFunction {
    /// Reads the fields, each of which ends in NUL. In bash, each function has one before the state.
    pub fn read(path: &Path) -> Result<Self> {
        let no_limits = WaitLimits::default();
        let bytes = input::read_up_to(
            limits::DATA,
            input::open(path, no_limits)?,
            "the script's variables",
            no_limits,
        )?;
        match bytes.split(|&byte| byte == 0).collect::<Vec<_>>()[..] {
            [shell, script_name, body, ref functions @ .., state, []] => Ok(Self {
                shell: shell.into(),
                script_name: script_name.into(),
                body: body.into(),
                state: [&bash_definition::define_all(functions), state].concat(),
            }),
            _ => Err(Error::failed("the shell did not describe the function completely")
                .hint("ask init must name the shell that runs the script: bash or zsh")),
        }
    }

    /// Returns the command that calls the function, and the pipe that this command inherits.
    pub fn command(&self, call: CommandLine) -> Result<(Command, PipeReader)> {
        let (reader, mut writer) = io::pipe().or_failed("make a pipe")?;
        fcntl_setfd(&reader, FdFlags::empty()).or_failed("set up a pipe")?;
        let state = [&self.state, MARK_LOADED.as_bytes()].concat();
        task::spawn(move || _ = writer.write_all(&state))?;
        let mut shell = Command::new(path_from_bytes(&self.shell));
        shell.arg("-c").arg(format!(
            r#"eval "$(</dev/fd/{})"; {WAIT_FOR_PROGRAM}; {CALL_IF_LOADED}"#,
            reader.as_raw_fd()
        ));
        shell.arg(path_from_bytes(&self.script_name)).arg(call.program).args(call.arguments);
        Ok((shell, reader))
    }
}
