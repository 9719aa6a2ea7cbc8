//! The list of commands in groups, and the short form of each command's help.

use clap::CommandFactory;

use super::questions::EVERY_KIND;
use super::{Cli, examples};

const GROUPS: [(&str, &[&str]); 8] = [
    ("Ask", &["confirm", "select", "input"]),
    ("Resume a script", &["run", "step"]),
    ("More ways to ask", &["file", "form", "gate", "auto"]),
    ("Show", &["spin", "progress", "note", "toast", "view"]),
    ("Answer from elsewhere", &["inbox", "pending", "answer"]),
    ("For coding agents", &["mcp", "hook"]),
    ("Look at runs", &["runs", "log", "timeline", "inspect", "export", "forget", "prune"]),
    ("Set up", &["init", "completions", "man"]),
];
const SHORT_GROUPS: usize = 2;
/// Of the flags that every kind of question has, these are in the short help.
const ESSENTIAL_FLAGS: [&str; 4] = ["timeout", "id", "detail", "json"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Short,
    Full,
}

/// Returns the help of `ask` itself.
pub fn overview(length: Length) -> String {
    let ask = Cli::command();
    let about =
        |command: &clap::Command| command.get_about().map(ToString::to_string).unwrap_or_default();
    let mut help = format!("{}\n\n{}\n\nUsage: ask <COMMAND>\n", about(&ask), examples::ASK);
    for (title, names) in
        GROUPS.iter().take(if length == Length::Short { SHORT_GROUPS } else { GROUPS.len() })
    {
        help += &format!("\n{title}:\n");
        for command in names.iter().filter_map(|name| ask.find_subcommand(name)) {
            help += &format!("  {:12} {}\n", command.get_name(), about(command));
        }
    }
    help + match length {
        Length::Short => "\nask --help lists all commands, and ask COMMAND -h explains one.\n",
        Length::Full => {
            "\nask COMMAND --help explains one of them, and ask --version prints the version.\n"
        }
    }
}

/// Returns a command's help without the flags that few calls need.
pub fn short(name: &str) -> Option<String> {
    let mut ask = Cli::command();
    ask.build();
    let mut command = ask.find_subcommand(name)?.clone().mut_args(|flag| {
        let is_essential = match flag.get_help_heading() {
            Some(EVERY_KIND) => ESSENTIAL_FLAGS.contains(&flag.get_id().as_str()),
            Some(_) => flag.is_positional(),
            None => true,
        };
        if is_essential { flag } else { flag.hide(true) }
    });
    Some(format!("{}\nask {name} --help lists all flags.\n", command.render_help()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_a_group() {
        let help = overview(Length::Full);
        for command in Cli::command().get_subcommands() {
            assert!(
                help.contains(&format!("\n  {} ", command.get_name())),
                "{}",
                command.get_name()
            );
        }
    }
}
