//! Turns the arguments into a command, or into an error that says how to mend the call.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{Args, Parser};

use super::help::{self, Length};
use super::{Cli, Command, command_word, mistakes, parser_error};
use crate::error::{Error, Result};
use crate::question::KindName;
use crate::system::streams::Stream;
use crate::text::lossless;

pub enum Call {
    Command(Box<Command>),
    /// Help or the version, to print.
    Text(String),
}

/// Parses the arguments, which start with the program's name.
pub fn parse(arguments: &[OsString]) -> Result<Call> {
    let parsed = parse_frequent_call(arguments)
        .map_or_else(|| Cli::try_parse_from(arguments).map(|cli| cli.command), Ok);
    let error = match parsed {
        Ok(command) => {
            let mistake =
                lacks_question(&command).then(|| mistakes::question_read_as_flag(&arguments[1..]));
            return mistake.flatten().map_or(Ok(Call::Command(Box::new(command))), Err);
        }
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
            let columns = Stream::Stdout.columns().unwrap_or(help::COLUMNS);
            Ok(Call::Text(match words[..] {
                ["-h"] => help::overview(Length::Short, columns),
                ["--help" | "help"] => help::overview(Length::Full, columns),
                [command, "-h"] => help::short(command, columns).unwrap_or(message),
                _ => message,
            }))
        }
        _ => Err(explain(&error, arguments)),
    }
}

fn lacks_question(command: &Command) -> bool {
    match command {
        Command::Select(args) => args.question.is_none(),
        Command::Input(args) => args.question.is_none(),
        Command::File(args) => args.question.is_none(),
        _ => false,
    }
}

fn explain(error: &clap::Error, arguments: &[OsString]) -> Error {
    let Some(word) = arguments.get(1) else {
        return Error::invalid("a command is missing")
            .hint(r#"try: ask confirm "Deploy?""#)
            .hint("ask --help lists the commands");
    };
    let ask = Cli::with_all_flags();
    let is_help = matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion);
    let command = ask.find_subcommand(word);
    if let Some(mistake) = command.and_then(|it| mistakes::find(it, &arguments[2..]))
        && (is_help
            || matches!(
                error.kind(),
                ErrorKind::UnknownArgument
                    | ErrorKind::TooManyValues
                    | ErrorKind::MissingRequiredArgument
            ))
    {
        return mistake;
    }
    match command {
        // Exit 0 would be a yes, and the help on stdout an answer.
        _ if is_help => Error::invalid("an argument reads as -h or --help")
            .hint("put -- before text that begins with a dash; for help, give --help alone"),
        None => command_word::explain(word, &arguments[2..]),
        Some(_) if word == "help" => match arguments.get(2) {
            Some(topic) if ask.find_subcommand(topic).is_none() => {
                command_word::explain(topic, &[])
            }
            _ => Error::invalid("help takes one command").hint("ask --help lists the commands"),
        },
        Some(command) => parser_error::explain(error, command, arguments),
    }
}

/// Parses a correct call of the commands that scripts make most often. It defines only that command,
/// since defining all of them would make a headless answer about 5% slower.
fn parse_frequent_call(arguments: &[OsString]) -> Option<Command> {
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
        "step" => alone(call).map(Command::Step),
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
