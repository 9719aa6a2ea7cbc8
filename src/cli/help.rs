//! The list of commands in groups, and the short form of each command's help.

use clap::CommandFactory;

use super::{Cli, examples};
use crate::text;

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
/// The short help is written for a terminal of this width and 24 rows.
pub const COLUMNS: usize = 80;
const SHORT_EXAMPLES: usize = 3;
const SHORT_LAYOUT: &str = "{about}{after-help}\n\n{usage-heading} {usage}\n";

/// Returns the flags that most calls use, for a command that has too many for one screen.
fn common_flags(command: &str) -> Option<&'static [&'static str]> {
    Some(match command {
        "confirm" => &["default", "phrase", "feedback", "timeout", "id", "detail", "json"],
        "select" => &["default", "multi", "other", "preview", "timeout", "id", "detail", "json"],
        "input" => &[
            "default",
            "placeholder",
            "secret",
            "multiline",
            "required",
            "pattern",
            "timeout",
            "id",
            "json",
        ],
        "auto" => &["default", "multi", "secret", "timeout", "id", "detail", "json"],
        "file" => &["default", "folder", "hidden", "glob", "timeout", "id", "json"],
        "gate" => &["default", "phrase", "timeout", "id", "detail", "json"],
        "form" => &["shell", "template", "answers", "timeout", "id", "json"],
        "run" => &["name", "resume", "fresh", "again", "answers", "adopt", "yes", "headless"],
        "step" | "spin" => &["once", "key", "key-file", "confirm", "retry", "delay", "quiet"],
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Short,
    Full,
}

/// Returns the help of `ask` itself.
pub fn overview(length: Length, columns: usize) -> String {
    let ask = Cli::command();
    let about =
        |command: &clap::Command| command.get_about().map(ToString::to_string).unwrap_or_default();
    let mut help = format!("{}\n\n{}\n\nUsage: ask <COMMAND>\n", about(&ask), examples::ASK);
    for (title, names) in
        GROUPS.iter().take(if length == Length::Short { SHORT_GROUPS } else { GROUPS.len() })
    {
        help += &format!("\n{title}:\n");
        for command in names.iter().filter_map(|name| ask.find_subcommand(name)) {
            let (about, mut name) = (about(command), command.get_name());
            for row in text::wrap(&about, columns.saturating_sub(15)) {
                help += &format!("  {:12} {}\n", std::mem::take(&mut name), &about[row]);
            }
        }
    }
    help += match length {
        Length::Short => "\nask --help lists all commands, and ask COMMAND -h explains one.\n",
        Length::Full => {
            "\nask COMMAND --help explains one of them, and ask --version prints the version.\n"
        }
    };
    text::wrap_indented(&help, columns)
}

/// Returns a command's help without the flags that few calls need.
pub fn short(name: &str, columns: usize) -> Option<String> {
    let ask = Cli::with_all_flags();
    let (mut command, common) = (ask.find_subcommand(name)?.clone(), common_flags(name));
    let is_shown = |flag: &clap::Arg| {
        !flag.is_hide_set()
            && flag
                .get_long()
                .is_none_or(|long| common.map_or(long != "help", |it| it.contains(&long)))
    };
    let mut layout = SHORT_LAYOUT.to_owned();
    for (is_positional, part) in [(true, "\n{positionals}\n"), (false, "\n{options}\n")] {
        if command.get_arguments().any(|it| is_shown(it) && it.is_positional() == is_positional) {
            layout += part;
        }
    }
    if common.is_some() {
        let examples = command.get_after_help()?.to_string();
        let lines = examples.lines().filter(|line| line.len() <= COLUMNS).take(1 + SHORT_EXAMPLES);
        command = command.after_help(lines.collect::<Vec<_>>().join("\n"));
        layout += &format!("\nask {name} --help lists all flags.");
    }
    // The usage is taken first, since it would otherwise leave out what is hidden.
    let usage = command.render_usage().to_string();
    let help = command
        .override_usage(usage.trim_start_matches("Usage: ").to_owned())
        .mut_args(|flag| if is_shown(&flag) { flag } else { flag.hide(true) })
        .help_template(layout)
        .term_width(columns.min(COLUMNS))
        .render_help();
    Some(text::wrap_indented(&help.to_string(), columns))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_help_fits_a_screen_and_has_its_common_flags() {
        let assert_fits = |help: &str| {
            // One of the 24 rows is for the shell's next prompt.
            assert!(help.lines().count() < 24, "{help}");
            assert!(help.lines().all(|line| text::width(line) <= COLUMNS), "{help}");
        };
        assert_fits(&overview(Length::Short, COLUMNS));
        for name in Cli::command().get_subcommands().map(clap::Command::get_name) {
            let help = short(name, COLUMNS).unwrap();
            assert_fits(&help);
            let flags = help.split_once("Usage:").unwrap().1;
            for flag in common_flags(name).unwrap_or_default() {
                assert!(flags.contains(&format!(" --{flag} ")), "{name} lacks --{flag}");
            }
        }
    }

    #[test]
    fn every_command_is_in_a_group() {
        let help = overview(Length::Full, COLUMNS);
        for command in Cli::command().get_subcommands() {
            assert!(
                help.contains(&format!("\n  {} ", command.get_name())),
                "{}",
                command.get_name()
            );
        }
    }
}
