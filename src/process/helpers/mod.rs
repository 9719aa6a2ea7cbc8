//! The commands that help with a question: `--check`, `--preview`, the editor and `ASK_NOTIFY`.

mod check;
mod editor;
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

pub const SHELL: &str = "/bin/sh";

/// Builds a helper's command. An `ask` inside it is headless and outside the run.
fn shell(script: impl AsRef<OsStr>) -> Command {
    let mut shell = Command::new(SHELL);
    shell.arg("-c").arg(script).env(environment::NESTED, "1");
    shell.env_remove(environment::RUN).env_remove(Switch::Wait.name());
    shell
}
