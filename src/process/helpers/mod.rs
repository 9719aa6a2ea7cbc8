//! The commands that help with a question: `--check`, `--preview`, the editor and `ASK_NOTIFY`.

mod check;
mod editor;
mod preview;
mod validation;

pub use editor::Editor;
pub use preview::Preview;
pub use validation::Validation;

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::environment::{self, Switch};
use crate::error::Context;
use crate::system::notes;

pub const SHELL: &str = "/bin/sh";

/// Builds a helper's command. An `ask` inside it is headless and outside the run.
fn shell(script: impl AsRef<OsStr>) -> Command {
    let mut shell = Command::new(SHELL);
    shell.arg("-c").arg(script).env(environment::NESTED, "1");
    shell.env_remove(environment::RUN).env_remove(Switch::Wait.name());
    shell
}

/// Starts `ASK_NOTIFY` and forgets it. It holds none of the script's streams, so nothing waits.
pub fn notify(script: &OsStr, entry: &[u8]) {
    let start = || {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(entry)?;
        stdin.rewind()?;
        let mut command = shell(script);
        command
            .env_remove(environment::NOTIFY)
            .stdin(stdin)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.process_group(0).spawn()
    };
    if let Err(error) = start().or_failed("start ASK_NOTIFY") {
        notes::note(error.cause);
    }
}
