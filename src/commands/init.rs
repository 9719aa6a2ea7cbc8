//! `ask init`.

use crate::cli::init::{self, STATE_FOLDER, Target};
use crate::command_support::{Invocation, listing};
use crate::error::{Exit, Result};

pub fn run(target: Target) -> Result<Exit> {
    let text = init::text(target);
    if matches!(target, Target::Bash | Target::Zsh) {
        return listing::print_text(text);
    }
    // A string of JSON is one of TOML too.
    let folder = serde_json::Value::from(Invocation::read()?.store()?.folder().to_string_lossy());
    listing::print_text(text.replace(STATE_FOLDER, &folder.to_string()))
}
