//! The commands that help with a question: `--check`, the editor and `ASK_NOTIFY`.

mod check;
mod editor;
mod validation;

pub use editor::{Edited, Editor};
pub use validation::Validation;

use std::io::{Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::error::Context;
use crate::system::streams;

pub const SHELL: &str = "/bin/sh";
/// Set for helpers. An `ask` that one of them starts would queue behind the prompt that waits
/// for it, so it is headless.
pub const NESTED: &str = "ASK_NESTED";

/// The error is the reason for a rejection.
pub type Verdict<T = ()> = Result<T, String>;

fn shell(script: &str) -> Command {
    let mut shell = Command::new(SHELL);
    shell.arg("-c").arg(script).env(NESTED, "1").env_remove("ASK_RUN").env_remove("ASK_WAIT");
    shell
}

/// Starts `ASK_NOTIFY` and forgets it. It holds none of the script's streams, so nothing waits.
pub fn notify(script: &str, entry: &[u8]) {
    let start = || {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(entry)?;
        stdin.rewind()?;
        let mut command = shell(script);
        command.env_remove("ASK_NOTIFY").stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null());
        command.process_group(0).spawn()
    };
    if let Err(error) = start().or_failed("start ASK_NOTIFY") {
        streams::note(error.cause);
    }
}
