//! Says what was meant by a first argument that is no command.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::CommandFactory;

use super::{Cli, advice, mistakes};
use crate::error::Error;
use crate::process::command_line::CommandLine;
use crate::process::suggestion;
use crate::text::quoted;

/// These delete something, so only a typo of one letter leads to them.
const DESTRUCTIVE: [&str; 2] = ["prune", "forget"];

pub fn explain(word: &OsString, rest: &[OsString]) -> Error {
    let shown = suggestion::without_secrets(word.as_encoded_bytes());
    let error = Error::invalid(format!("{} is no command", quoted(shown)));
    let text = word.to_string_lossy().to_lowercase();
    // Nothing tells here which of the other words is the secret.
    let safe = if suggestion::has_secret_flag(rest) { &[] } else { rest };
    let whole = [std::slice::from_ref(word), safe].concat();
    let hints = match text.trim_start_matches('-') {
        "version" | "v" => vec!["write: ask --version".to_owned()],
        "resume" | "continue" | "retry" | "rerun" => resuming("--resume", safe),
        "replay" => resuming("--replay", safe),
        name => advice::for_command(&text, rest).unwrap_or_else(|| {
            let hint = if let Some(command) = similar_command(name) {
                let call = [&[command.into()], safe].concat();
                format!("did you mean: {}", suggestion::call(&call))
            } else if text.starts_with('-') {
                "flags come after the command".to_owned()
            } else if Path::new(word).is_file() {
                format!("to run it, write: {}", mistakes::call_of(&["run".into()], &whole))
            } else {
                as_question(&whole)
            };
            vec![hint, "ask --help lists the commands".to_owned()]
        }),
    };
    Error { hints, ..error }
}

fn resuming(flag: &str, rest: &[OsString]) -> Vec<String> {
    let before = ["run".into(), flag.into()];
    let is_run_name = |word: &OsString| {
        let line = CommandLine { program: word, arguments: &[] };
        line.path().is_none()
            && !Path::new(word).exists()
            && !word.as_encoded_bytes().starts_with(b"-")
    };
    let named = match rest {
        [] => before.to_vec(),
        [name] if is_run_name(name) => [&before[..], &["--name".into(), name.clone()]].concat(),
        _ => return vec![format!("write: {}", mistakes::call_of(&before, rest))],
    };
    vec![
        format!("start the script as before, with: {} COMMAND...", suggestion::call(&named)),
        "ask runs lists the runs and their scripts".to_owned(),
    ]
}

fn as_question(words: &[OsString]) -> String {
    let flags = words.iter().position(|word| word.as_encoded_bytes().starts_with(b"-"));
    let text = &words[..flags.unwrap_or(words.len())];
    let length =
        text.iter().position(|it| mistakes::ends_question(it)).map_or(text.len(), |it| it + 1);
    let question = words[..length].join(OsStr::new(" "));
    let call = |kind: &str| {
        suggestion::call(&[&[kind.into(), question.clone()], &words[length..]].concat())
    };
    match length < text.len() {
        true => format!("say which kind of question it is: {}", call("select")),
        false => {
            format!("say which kind of question it is: {}, or {}", call("confirm"), call("input"))
        }
    }
}

fn similar_command(word: &str) -> Option<String> {
    let ask = Cli::command();
    let near = ask.get_subcommands().map(clap::Command::get_name).filter_map(|name| {
        let (typos, is_destructive) = (typos_between(word, name), DESTRUCTIVE.contains(&name));
        let is_near = match is_destructive {
            true => typos <= 1 && word.get(..1) == name.get(..1),
            false => {
                typos <= 1 + usize::from(name.len() > 5) || word.len() > 2 && name.starts_with(word)
            }
        };
        is_near.then_some((is_destructive, typos, name))
    });
    near.min().map(|(.., name)| name.to_owned())
}

/// Counts the bytes that are added, missing, wrong or swapped with their neighbour, up to three.
fn typos_between(one: &str, other: &str) -> usize {
    let [one, other] = [one, other].map(|word| String::from_iter(word.bytes().map(char::from)));
    strsim::osa_distance(&one, &other).min(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_finds_its_command() {
        for (word, meant) in [
            ("confrim", "confirm"),
            ("sel", "select"),
            ("logs", "log"),
            ("purne", "prune"),
            ("prun", "run"),
        ] {
            assert_eq!(similar_command(word).as_deref(), Some(meant));
        }
    }

    #[test]
    fn an_unrelated_word_never_leads_to_deleting() {
        for word in [
            "resume", "rerun", "print", "pause", "rune", "pru", "format", "force", "get", "for", "",
        ] {
            let hints = explain(&word.into(), &[]).hints.join("\n");
            assert!(!DESTRUCTIVE.iter().any(|it| hints.contains(it)), "{word}: {hints}");
        }
    }
}
