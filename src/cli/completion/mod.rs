//! Completion scripts: clap's, and then what completes run names and open questions' ids.

use clap::{CommandFactory, ValueEnum};
use clap_complete::aot;

use super::Cli;

/// The first argument with which the scripts call back: `ask __complete runs|questions`.
pub const CALLBACK: &str = "__complete";

#[derive(Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

pub fn script(shell: Shell) -> String {
    let generate = |shell: aot::Shell| {
        let mut script = Vec::new();
        aot::generate(shell, &mut Cli::command(), "ask", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    match shell {
        Shell::Bash => generate(aot::Shell::Bash) + include_str!("names.bash"),
        Shell::Fish => generate(aot::Shell::Fish) + include_str!("names.fish"),
        Shell::Zsh => {
            let with_names = |line: &str| match line.split(" -- ").next() {
                Some("'::run") => line.replace(":_default'", ":_ask_names runs'") + "\n",
                Some("'::ticket") => line.replace(":_default'", ":_ask_names questions'") + "\n",
                Some("#compdef ask") => format!("{line}\n{}", include_str!("names.zsh")),
                _ => format!("{line}\n"),
            };
            generate(aot::Shell::Zsh).lines().map(with_names).collect()
        }
    }
}
