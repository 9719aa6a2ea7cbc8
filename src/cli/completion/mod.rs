//! Completion scripts: clap's, and then what completes run names, open questions and their answers.

use std::ffi::OsString;

use clap::ValueEnum;
use clap_complete::aot;

use super::Cli;

/// The first argument with which the scripts call back: `ask __complete runs|questions|answers ID`.
pub const CALLBACK: &str = "__complete";

pub const BOOLEANS: [&str; 2] = ["yes", "no"];

/// What a script calls back for.
pub enum Names<'a> {
    Runs,
    Questions,
    /// The answers that the open question with this id or ticket takes.
    AnswersTo(&'a str),
}

impl<'a> Names<'a> {
    pub fn parse(arguments: &'a [OsString]) -> Option<Self> {
        match arguments {
            [kind] if kind == "runs" => Some(Self::Runs),
            [kind] if kind == "questions" => Some(Self::Questions),
            [kind, name] if kind == "answers" => name.to_str().map(Self::AnswersTo),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

pub fn script(shell: Shell) -> String {
    let generate = |shell: aot::Shell| {
        let mut script = Vec::new();
        aot::generate(shell, &mut with_booleans(), "ask", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    match shell {
        Shell::Bash => generate(aot::Shell::Bash) + include_str!("names.bash"),
        Shell::Fish => generate(aot::Shell::Fish) + include_str!("names.fish"),
        Shell::Zsh => {
            let with_names = |line: &str| match line.split(" -- ").next() {
                Some("'::run") => line.replace(":_default'", ":_ask_names runs'") + "\n",
                Some("'::ticket") => line.replace(":_default'", ":_ask_names questions'") + "\n",
                Some("'*::values") => {
                    line.replace("'*::", "'*:").replace(":_default'", ":_ask_names answers'") + "\n"
                }
                _ if line.contains("--name=[") || line.contains("--from=[") => {
                    line.replace(":_default'", ":_ask_names runs'") + "\n"
                }
                Some("#compdef ask") => format!("{line}\n{}", include_str!("names.zsh")),
                _ => format!("{line}\n"),
            };
            generate(aot::Shell::Zsh).lines().map(with_names).collect()
        }
    }
}

/// Returns the command line with yes and no as the values of the flags that take a boolean. The real
/// one cannot list them, since it takes other spellings too.
fn with_booleans() -> clap::Command {
    Cli::with_all_flags().mut_subcommands(|command| match command.get_name() {
        "confirm" | "gate" => command.mut_args(|flag| match flag.get_long() {
            Some("default" | "initial") => flag.value_parser(BOOLEANS),
            _ => flag,
        }),
        _ => command,
    })
}
