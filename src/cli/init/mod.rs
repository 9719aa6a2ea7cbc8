//! What `ask init` prints: shell code, or the settings of a coding agent.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    Bash,
    Zsh,
    Claude,
    Codex,
}

/// An agent's settings have this in place of the state folder's path.
pub const STATE_FOLDER: &str = "STATE_FOLDER";

pub fn text(target: Target) -> &'static str {
    match target {
        Target::Bash => include_str!("init.bash"),
        Target::Zsh => include_str!("init.zsh"),
        Target::Claude => include_str!("claude.txt"),
        Target::Codex => include_str!("codex.toml"),
    }
}
