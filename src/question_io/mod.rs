//! The work that a question needs done outside the process: reading its list, looking at files, and
//! running `--check`, `--preview`, the editor and `ASK_NOTIFY`.

mod check;
mod editor;
pub mod file_names;
pub mod list_reader;
mod notifier;
mod preview;
mod validation;

pub use editor::Editor;
pub use notifier::Notifier;
pub use preview::Preview;
pub use validation::Validation;

use std::ffi::OsStr;
use std::process::Command;

use crate::environment::{self, Switch};

use crate::process::command_line::SHELL;

/// Builds a helper's command. An `ask` inside it is headless and outside the run.
fn shell(script: impl AsRef<OsStr>) -> Command {
    let mut shell = Command::new(SHELL);
    shell.arg("-c").arg(script).env(environment::NESTED, "1");
    shell.env_remove(environment::RUN).env_remove(Switch::Wait.name());
    shell
}
