//! Finds missing quotes and a missing `--` in a call, and writes the call as it was meant.

use std::ffi::{OsStr, OsString};

use super::Cli;
use crate::error::Error;
use crate::process::command_line::CommandLine;
use crate::process::suggestion;
use crate::text::units;

const NEEDS_DASHES: &str = "text that begins with a dash needs -- before it";

/// What a command takes after its question, name or message.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Then {
    Nothing,
    Choices,
    Folder,
    Command,
}

#[derive(Clone)]
enum Word<'a> {
    /// A flag, with its value if that is a word of its own.
    Flag(&'a OsString, Option<OsString>),
    Plain(OsString),
}

/// Looks for a mistake in the call of this process, which the parser has accepted.
pub fn in_this_call() -> Option<Error> {
    let (ask, arguments) = (Cli::with_all_flags(), suggestion::own_arguments());
    let (name, rest) = arguments.split_first()?;
    find(ask.find_subcommand(name)?, rest)
}

/// In a call without a question, looks for one that was read as a flag and its value, as
/// `"-delete it?"` is for `-d`. That would give an answer that nobody has meant.
pub(super) fn question_read_as_flag(arguments: &[OsString]) -> Option<Error> {
    let (name, rest) = arguments.split_first()?;
    let text = rest.iter().find(|word| is_dashed_text(word))?;
    let ask = Cli::with_all_flags();
    let (mut words, _) = scan(ask.find_subcommand(name)?, rest);
    words
        .remove(words.iter().position(|it| matches!(it, Word::Flag(flag, None) if *flag == text))?);
    let call = [flatten(name.to_str()?, words), vec!["--".into(), text.clone()]].concat();
    Some(corrected(NEEDS_DASHES, &call))
}

/// Says whether a question of one word seems to go on in what is taken for its choices.
pub fn may_go_on(question: &str, choices: &[OsString]) -> bool {
    !question.contains(' ')
        && !ends_question(question.as_ref())
        && choices.iter().any(|choice| ends_question(choice))
}

pub(super) fn ends_question(word: &OsStr) -> bool {
    word.to_string_lossy().ends_with(['?', ':', '？'])
}

/// Looks for a mistake in the arguments that follow a command's name.
pub(super) fn find(command: &clap::Command, arguments: &[OsString]) -> Option<Error> {
    let name = command.get_name();
    let (what, then) = match name {
        "confirm" | "input" => ("question", Then::Nothing),
        "select" | "auto" => ("question", Then::Choices),
        "file" => ("question", Then::Folder),
        "gate" => ("question", Then::Command),
        "step" | "spin" => ("name", Then::Command),
        "note" | "toast" | "progress" => ("text", Then::Nothing),
        _ => return None,
    };
    let (mut words, rest) = scan(command, arguments);
    if then == Then::Command && rest.first().is_none_or(|it| it != "--") {
        return missing_dashes(name, &words, rest);
    } else if then != Then::Command && !rest.is_empty() {
        return None;
    }
    let plain = plain_words(&words);
    let is_secret = matches!(name, "input" | "auto") && suggestion::has_secret_flag(arguments);
    if is_secret && !is_only_question(&words, &plain) {
        return None;
    }
    if plain.iter().any(|word| is_dashed_text(word)) {
        let flags = words.into_iter().filter(|it| matches!(it, Word::Flag(..))).collect();
        let call = [&flatten(name, flags)[..], &["--".into()], &plain, rest].concat();
        return (then != Then::Command || name == "gate").then(|| corrected(NEEDS_DASHES, &call));
    } else if let ([], [_, program, ..], "name") = (&plain[..], rest, what) {
        words.push(Word::Plain(program.clone()));
        return Some(corrected("the step needs a name", &[&flatten(name, words), rest].concat()));
    }
    let length = match then {
        Then::Choices => plain.iter().position(|word| ends_question(word))? + 1,
        Then::Folder if is_path(plain.last()?) => plain.len() - 1,
        _ => plain.len(),
    };
    if length < 2 {
        return None;
    }
    let cause = if then != Then::Choices && join_values(&mut words) {
        "a value that has spaces needs quotes".to_owned()
    } else if let [question, value] = &plain[..]
        && ends_question(question)
        && (name == "input"
            || name == "confirm" && units::parse_bool(value.as_encoded_bytes()).is_some())
    {
        let position = words.iter().rposition(|it| matches!(it, Word::Plain(_)))?;
        words.insert(position, Word::Plain("--default".into()));
        return Some(corrected("a default needs --default before it", &flatten(name, words)));
    } else {
        format!("a {what} that has spaces needs quotes")
    };
    join_plain(&mut words, length);
    Some(corrected(&cause, &[&flatten(name, words), rest].concat()))
}

/// Sorts the arguments into flags and others, up to `--` or a flag that the command does not have.
fn scan<'a>(command: &clap::Command, mut rest: &'a [OsString]) -> (Vec<Word<'a>>, &'a [OsString]) {
    let mut words = Vec::new();
    while let [word, after @ ..] = rest {
        let text = word.to_string_lossy();
        let is_flag = text.starts_with('-') && text != "-" && text.parse::<f64>().is_err();
        let (word, length) = match is_flag.then(|| needs_value(command, &text)) {
            Some(Some(true)) if !after.is_empty() => (Word::Flag(word, after.first().cloned()), 2),
            Some(Some(_)) => (Word::Flag(word, None), 1),
            Some(None) if !is_dashed_text(word) => break,
            _ => (Word::Plain(word.clone()), 1),
        };
        words.push(word);
        rest = &rest[length..];
    }
    (words, rest)
}

/// Says whether the next word is this flag's value, or returns `None` if there is no such flag.
fn needs_value(command: &clap::Command, flag: &str) -> Option<bool> {
    if let Some(long) = flag.strip_prefix("--") {
        let known = command.get_arguments().find(|it| it.get_long() == long.split('=').next())?;
        return Some(known.get_action().takes_values() && !long.contains('='));
    }
    let mut letters = flag.chars().skip(1);
    while let Some(letter) = letters.next() {
        if command
            .get_arguments()
            .find(|it| it.get_short() == Some(letter))?
            .get_action()
            .takes_values()
        {
            return Some(letters.next().is_none());
        }
    }
    Some(false)
}

fn is_dashed_text(word: &OsStr) -> bool {
    let text = word.to_string_lossy();
    text.starts_with('-') && text.split('=').next().is_some_and(|it| it.contains([' ', '?']))
}

fn is_path(word: &OsStr) -> bool {
    std::path::Path::new(word).exists() || word.as_encoded_bytes().contains(&b'/')
}

/// Says whether the loose words of a call with `--secret` can be nothing but its question.
fn is_only_question(words: &[Word], plain: &[OsString]) -> bool {
    let Some((last, others)) = plain.split_last() else { return false };
    let follows_value = words.windows(2).any(|pair| {
        matches!(pair, [Word::Flag(flag, _), Word::Plain(_)] if !["--secret", "--twice", "--id"].iter().any(|it| flag == it))
    });
    let runs = words.chunk_by(|a, b| matches!((a, b), (Word::Plain(_), Word::Plain(_))));
    !follows_value
        && runs.filter(|run| matches!(run, [Word::Plain(_), ..])).count() == 1
        && !others.iter().any(|word| ends_question(word))
        && (ends_question(last) || suggestion::is_word_for_secret(last.as_encoded_bytes()))
}

/// Corrects `ask step NAME COMMAND...`. All from the command's first word on belongs to the command.
fn missing_dashes(name: &str, words: &[Word], rest: &[OsString]) -> Option<Error> {
    let plain = plain_words(words);
    // Returns the call up to the command, and the command, if so many words come before it.
    let split = |length: usize| {
        let mut positions = words.iter().enumerate().filter(|(_, it)| matches!(it, Word::Plain(_)));
        let (before, command) = words.split_at(positions.nth(length)?.0);
        let mut before = before.to_vec();
        join_plain(&mut before, length);
        let before = [flatten(name, before), vec!["--".into()]].concat();
        Some((before, [&flatten(name, command.to_vec())[1..], rest].concat()))
    };
    let runs = |words: &[OsString]| {
        CommandLine::new(words).is_ok_and(|it| it.path().is_some() || it.repair().is_some())
    };
    let question_end = plain.iter().position(|word| name == "gate" && ends_question(word));
    let (before, command) = split(question_end.map_or(1, |index| index + 1))?;
    let error = Error::invalid("-- is missing before the command")
        .hint(format!("write: {}", call_of(&before, &command)));
    // A command that is not found may be a shell function, so another reading only comes second.
    let without_name = (name != "gate").then(|| (before, [&plain[..1], &command].concat()));
    let mut others = without_name.into_iter().chain((2..plain.len()).filter_map(split));
    Some(match others.find(|(_, other)| runs(other) && !runs(&command)) {
        Some((before, command)) => error.hint(format!("or: {}", call_of(&before, &command))),
        None => error,
    })
}

fn plain_words(words: &[Word]) -> Vec<OsString> {
    let plain = |word: &Word| if let Word::Plain(text) = word { Some(text.clone()) } else { None };
    words.iter().filter_map(plain).collect()
}

/// Joins the first `length` words that are no flags into one.
fn join_plain(words: &mut Vec<Word>, length: usize) {
    let plain = plain_words(words);
    let mut joined = Some(plain[..length.min(plain.len())].join(OsStr::new(" ")));
    let mut seen = 0;
    words.retain_mut(|word| {
        let Word::Plain(text) = word else { return true };
        seen += 1;
        seen > length || joined.take().map(|joined| *text = joined).is_some()
    });
}

/// Once the question has begun, adds loose words to the value that they follow. Says whether there were any.
fn join_values(words: &mut Vec<Word>) -> bool {
    let (count, mut has_begun) = (words.len(), false);
    words.dedup_by(|word, before| match (word, before) {
        (Word::Plain(text), Word::Flag(_, Some(value))) if has_begun => {
            value.extend([OsStr::new(" "), text]);
            true
        }
        (_, before) => {
            has_begun |= matches!(before, Word::Plain(_));
            false
        }
    });
    words.len() < count
}

fn flatten(name: &str, words: Vec<Word>) -> Vec<OsString> {
    let parts = words.into_iter().flat_map(|word| match word {
        Word::Flag(flag, value) => [Some(flag.clone()), value],
        Word::Plain(text) => [Some(text), None],
    });
    [name.into()].into_iter().chain(parts.flatten()).collect()
}

fn corrected(cause: &str, call: &[OsString]) -> Error {
    Error::invalid(cause).hint(format!("write: {}", suggestion::call(call)))
}

/// Returns a call that ends in a command, which is repaired if it could not be started either.
pub(super) fn call_of(before: &[OsString], command: &[OsString]) -> String {
    match CommandLine::new(command).ok().and_then(CommandLine::repair) {
        Some(repair) => repair.in_call(before),
        None => suggestion::call(&[before, command].concat()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn correction(typed: &str) -> Option<String> {
        let words: Vec<_> = shlex::split(typed).unwrap().into_iter().map(OsString::from).collect();
        let ask = Cli::with_all_flags();
        let error = find(ask.find_subcommand(&words[0]).unwrap(), &words[1..])?;
        Some(error.hints[0].trim_start_matches("write: ask ").to_owned())
    }

    #[test]
    fn the_whole_call_is_corrected() {
        for (typed, meant) in [
            ("confirm -t 5 Deploy to prod? -d no", "confirm -t 5 'Deploy to prod?' -d no"),
            ("confirm Go? --detail two words --json", "confirm 'Go?' --detail 'two words' --json"),
            ("confirm Go? no", "confirm 'Go?' --default no"),
            ("confirm '-hotfix: go?' -d no", "confirm -d no -- '-hotfix: go?'"),
            ("select Which env? a b", "select 'Which env?' a b"),
            ("file Which config? /", "file 'Which config?' /"),
            ("input API token --secret -d x", "input 'API token' --secret -d '********'"),
            ("toast All done --level warn", "toast 'All done' --level warn"),
            ("spin Building it -- ls -l", "spin 'Building it' -- ls -l"),
            ("step build --once ls -q -l -- x", "step build --once -- ls -q -l -- x"),
            ("step build 'a && b'", "step build -- sh -c 'a && b'"),
            ("step -- ls -l", "step ls -- ls -l"),
            ("gate Delete these? -d no xargs rm -f", "gate 'Delete these?' -d no -- xargs rm -f"),
        ] {
            assert_eq!(correction(typed).as_deref(), Some(meant));
        }
    }

    #[test]
    fn nothing_is_guessed_about_other_mistakes_or_next_to_a_secret() {
        for typed in [
            "confirm",
            "confirm Go? --nonsense x",
            "step build",
            "file Where? no/such",
            "input Token? hunter2 --secret",
            "input Token --secret hunter2",
            "input Token? --secret '-half of it'",
            "input Password hunter2 --secret",
            "input --secret -d two halves Token?",
        ] {
            assert_eq!(correction(typed), None, "{typed}");
        }
    }
}
