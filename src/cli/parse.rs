//! Turns the arguments into a command, or into an error that says how to mend the call.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, Parser};

use super::help::{self, Length};
use super::{Cli, Command, advice};
use crate::error::{Error, Result};
use crate::question::KindName;
use crate::text::{lossless, quoted, shell_word};

pub enum Call {
    Command(Box<Command>),
    /// Help or the version, to print.
    Text(String),
}

/// Parses the arguments, which start with the program's name.
pub fn parse(arguments: &[OsString]) -> Result<Call> {
    if let Some(command) = parse_question(arguments) {
        return Ok(Call::Command(Box::new(command)));
    }
    let error = match Cli::try_parse_from(arguments) {
        Ok(cli) => return Ok(Call::Command(Box::new(cli.command))),
        Err(error) => error,
    };
    if let Some(gate) = gate_with_dashed_question(arguments)
        && error.kind() == ErrorKind::MissingRequiredArgument
    {
        return gate;
    }
    let message = error.to_string();
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion if is_only_help(arguments) => {
            let words: Vec<_> = arguments[1..].iter().filter_map(|word| word.to_str()).collect();
            Ok(Call::Text(match words[..] {
                ["-h"] => help::overview(Length::Short),
                ["--help" | "help"] => help::overview(Length::Full),
                [command, "-h"] => help::short(command).unwrap_or(message),
                _ => message,
            }))
        }
        // Exit 0 would be a yes, and the help on stdout an answer.
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            Err(Error::invalid("an argument reads as -h or --help")
                .hint("put -- before text that begins with a dash; for help, give --help alone"))
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Err(Error::invalid("a command is missing")
                .hint(r#"try: ask confirm "Deploy?""#)
                .hint("ask --help lists the commands"))
        }
        ErrorKind::InvalidSubcommand if !advice::for_command(arguments).is_empty() => {
            let cause = format!("{} is no command", quoted(arguments[1].as_encoded_bytes()));
            Err(Error { hints: advice::for_command(arguments), ..Error::invalid(cause) })
        }
        ErrorKind::UnknownArgument if !advice::for_flags(arguments).is_empty() => {
            Err(Error { hints: advice::for_flags(arguments), ..from_clap(&error, arguments) })
        }
        ErrorKind::InvalidSubcommand
            if error.get(ContextKind::SuggestedSubcommand).is_none() || is_sentence(arguments) =>
        {
            let word = arguments.get(1);
            let word = word.map(|word| word.to_string_lossy()).unwrap_or_default();
            Err(Error::invalid(format!("{} is no command", quoted(&*word)))
                .hint(format!("say which kind of question it is: ask confirm {0}, ask input {0} or ask select", shell_word(&word)))
                .hint("ask --help lists the commands"))
        }
        _ => Err(from_clap(&error, arguments)),
    }
}

/// Parses a correct call of the commands that scripts make most often. It defines only that command,
/// since defining all of them would make a headless answer about 5% slower.
fn parse_question(arguments: &[OsString]) -> Option<Command> {
    fn alone<A: Args>(call: &[OsString]) -> Option<A> {
        let mut matches =
            A::augment_args(clap::Command::new("ask")).try_get_matches_from(call).ok()?;
        A::from_arg_matches_mut(&mut matches).ok()
    }
    let call = arguments.get(1..)?;
    match call.first()?.to_str()? {
        "confirm" => alone(call).map(Command::Confirm),
        "input" => alone(call).map(Command::Input),
        "select" => alone(call).map(Command::Select),
        _ => None,
    }
}

/// Parses `ask gate -- -QUESTION -- COMMAND`, where clap would take all after the first `--` for
/// the command.
fn gate_with_dashed_question(arguments: &[OsString]) -> Option<Result<Call>> {
    let (before, after) = arguments.split_at(arguments.iter().position(|word| word == "--")?);
    let [_, question, dashes, ..] = after else { return None };
    let question = lossless(question.as_encoded_bytes()).into_owned();
    let stand_in = [OsString::from("?")];
    (before.get(1)? == "gate" && dashes == "--" && !question.trim().is_empty()).then(|| {
        let mut call = parse(&[before, &stand_in, &after[2..]].concat())?;
        if let Call::Command(command) = &mut call
            && let Command::Gate(gate) = &mut **command
        {
            gate.asking.question = question;
        }
        Ok(call)
    })
}

fn is_sentence(arguments: &[OsString]) -> bool {
    arguments.get(1).is_some_and(|word| word.to_string_lossy().contains([' ', '?']))
}

fn is_only_help(arguments: &[OsString]) -> bool {
    match &arguments[1..] {
        [flag] => ["-h", "--help", "-V", "--version", "help"].iter().any(|word| flag == word),
        [command, flag]
            if !command.as_encoded_bytes().starts_with(b"-")
                && (flag == "-h" || flag == "--help") =>
        {
            true
        }
        [first, ..] => first == "help",
        [] => false,
    }
}

fn from_clap(error: &clap::Error, arguments: &[OsString]) -> Error {
    // A stray argument next to --secret may be half of an unquoted secret.
    if arguments.iter().any(|word| word.as_encoded_bytes().starts_with(b"--secret"))
        && matches!(error.kind(), ErrorKind::UnknownArgument | ErrorKind::TooManyValues)
    {
        return Error::invalid(
            "there is an unexpected argument, which is not shown because of --secret",
        )
        .hint("check the flags against --help, and quote values that hold spaces");
    }
    let message = error.to_string();
    let mut lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    let cause = lines.next().unwrap_or_default().trim_start_matches("error: ");
    Error { hints: lines.map(str::to_owned).collect(), ..Error::invalid(cause) }
}

/// For a call that could not be parsed, says whether it asked for `--json`.
pub fn wants_json(arguments: &[OsString]) -> bool {
    let has_flag = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    has_flag
        && (kind_of_call(arguments).is_some() || arguments.get(1).is_some_and(|it| it == "auto"))
}

/// For a call that could not be parsed, returns the kind of question that its command asks.
pub fn kind_of_call(arguments: &[OsString]) -> Option<KindName> {
    let kinds = [
        KindName::Confirm,
        KindName::Gate,
        KindName::Select,
        KindName::Input,
        KindName::File,
        KindName::Form,
    ];
    kinds.into_iter().find(|kind| arguments.get(1).is_some_and(|command| command == kind.as_str()))
}
