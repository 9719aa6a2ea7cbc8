//! Puts the parser's errors into the words of our other messages.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};

use super::advice;
use crate::error::Error;
use crate::process::suggestion;
use crate::text::quoted;

pub fn explain(error: &clap::Error, command: &clap::Command, arguments: &[OsString]) -> Error {
    let name = command.get_name();
    let context = |kind| error.get(kind).map(ToString::to_string);
    let argument = context(ContextKind::InvalidArg).unwrap_or_default();
    let mut explained = match error.kind() {
        ErrorKind::UnknownArgument | ErrorKind::TooManyValues
            if arguments.iter().any(|word| word.as_encoded_bytes().starts_with(b"--secret")) =>
        {
            // A stray argument next to --secret may be half of an unquoted secret.
            Error::invalid(
                "there is an unexpected argument, which is not shown because of --secret",
            )
            .hint(format!(
                "quote a question or a value that has spaces: ask {name} 'Your token?' --secret"
            ))
        }
        ErrorKind::UnknownArgument if argument.starts_with('-') => {
            let error = Error::invalid(format!("{name} has no flag {argument}"));
            match context(ContextKind::SuggestedArg) {
                Some(similar) => error.hint(format!("did you mean {similar}?")),
                None => error.hint("if it is no flag, put -- before it"),
            }
        }
        ErrorKind::UnknownArgument => {
            let shown = suggestion::without_secrets(argument.as_bytes());
            Error::invalid(format!("{} is one argument too many", quoted(shown)))
                .hint("put quotes around text that has spaces")
        }
        ErrorKind::MissingRequiredArgument => {
            let missing = argument.replace(['<', '>'], "").replace("...", "");
            let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let example = examples.lines().nth(1).filter(|_| !missing.starts_with('-'));
            let hints = Vec::from_iter(example.map(|it| format!("for example: {}", it.trim())));
            Error { hints, ..Error::invalid(format!("this call of {name} needs {missing}")) }
        }
        ErrorKind::InvalidValue
            if context(ContextKind::InvalidValue).is_some_and(|it| it.is_empty()) =>
        {
            Error::invalid(format!(
                "{} needs a value",
                argument.split(' ').next().unwrap_or_default()
            ))
        }
        _ => {
            let message = error.to_string();
            let mut lines = message.lines().map(str::trim).take_while(|line| !line.is_empty());
            let cause = lines.next().unwrap_or_default().trim_start_matches("error: ");
            Error { hints: lines.map(str::to_owned).collect(), ..Error::invalid(cause) }
        }
    };
    let known_from_elsewhere = advice::for_flags(arguments);
    if error.kind() == ErrorKind::UnknownArgument && !known_from_elsewhere.is_empty() {
        explained.hints = known_from_elsewhere;
    }
    explained.hint(format!("ask {name} --help lists what it takes"))
}
