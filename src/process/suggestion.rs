//! Writes a corrected call so that it can be pasted into a shell, and shows no secret.

use std::env;
use std::ffi::OsString;

use crate::system::secrets;
use crate::text::secrets::MASK;
use crate::text::{shell_word, visible};

/// A flag or a variable whose name ends in one of these is followed by a secret.
const SECRET_NAMES: [&str; 8] =
    ["password", "passwd", "passphrase", "pass", "token", "secret", "key", "pin"];

/// Returns the arguments of this process, without the program's name.
pub fn own_arguments() -> Vec<OsString> {
    env::args_os().skip(1).collect()
}

/// Says whether a call asks for a secret, so that any stray word in it may be part of one.
pub fn has_secret_flag(arguments: &[OsString]) -> bool {
    let is_flag = |it: &[u8]| it.starts_with(b"--secret") || it.starts_with(b"--password");
    arguments.iter().any(|word| is_flag(word.as_encoded_bytes()))
}

pub fn is_word_for_secret(word: &[u8]) -> bool {
    SECRET_NAMES.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
}

fn names_a_secret(name: &[u8]) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_NAMES.iter().any(|it| name.ends_with(it.as_bytes()))
}

/// Returns the line that calls `ask` with these arguments.
pub fn call(arguments: &[OsString]) -> String {
    let is_secret_input = arguments.first().is_some_and(|it| it == "input" || it == "auto")
        && has_secret_flag(arguments);
    let is_secret_flag = |flag: &[u8]| match flag {
        b"--secret" => !is_secret_input,
        b"-d" | b"-qd" | b"--default" | b"--initial" => is_secret_input,
        _ => flag.starts_with(b"-") && !flag.contains(&b' ') && names_a_secret(flag),
    };
    let (mut line, mut is_secret) = ("ask".to_owned(), false);
    for argument in arguments.iter().map(|it| it.as_encoded_bytes()) {
        let flag = match argument {
            [b'-', b'd', _, ..] => Some(&argument[..2]),
            [b'-', b'q', b'd', _, ..] => Some(&argument[..3]),
            _ => name_of_assignment(argument),
        };
        let shown = match flag.filter(|flag| is_secret_flag(flag)) {
            _ if is_secret && argument != b"--" => MASK.into(),
            Some(flag) if flag.starts_with(b"--") => [flag, b"=", MASK.as_bytes()].concat(),
            Some(flag) => [flag, MASK.as_bytes()].concat(),
            None => without_secrets(argument),
        };
        is_secret = !is_secret && !argument.contains(&b'=') && is_secret_flag(argument);
        line += &format!(" {}", word(&shown));
    }
    line
}

fn name_of_assignment(word: &[u8]) -> Option<&[u8]> {
    word.iter().position(|&byte| byte == b'=').map(|end| &word[..end])
}

/// Masks the known secrets in an argument, and what follows `TOKEN=` or `--password` inside it.
pub fn without_secrets(argument: &[u8]) -> Vec<u8> {
    let mut is_secret = false;
    let masked = secrets::known().mask_bytes(argument);
    let pieces = masked.split(|&byte| byte == b' ').map(|piece| {
        let name = name_of_assignment(piece);
        let shown = match name.filter(|name| names_a_secret(name)) {
            _ if is_secret => MASK.into(),
            Some(name) => [name, b"=", MASK.as_bytes()].concat(),
            None => piece.to_vec(),
        };
        is_secret = name.is_none() && piece.starts_with(b"-") && names_a_secret(piece);
        shown
    });
    pieces.collect::<Vec<_>>().join(&b' ')
}

/// Quotes one word. What a terminal must not get is written as an escape that the shell reads back.
pub fn word(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if visible(text) == text => shell_word(text),
        _ => format!("$'{}'", bytes.escape_ascii()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(arguments: &[&str]) -> String {
        call(&arguments.iter().map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn words_are_quoted_and_harmless() {
        assert_eq!(
            shown(&["confirm", "a b?", "", "it's\n\x1b"]),
            r"ask confirm 'a b?' '' $'it\'s\n\x1b'"
        );
    }

    #[test]
    fn no_secret_is_shown() {
        for arguments in [
            &["input", "--secret", "Q?", "-d", "hunter2"][..],
            &["input", "--default=hunter2", "--secret"],
            &["input", "-dhunter2", "--secret"],
            &["confirm", "Q?", "--key", "a hunter2"],
            &["run", "./go", "--api-token=hunter2", "PASSWORD=hunter2"],
            &["step", "s", "--", "sh", "-c", "login --password hunter2 && go"],
        ] {
            assert!(!shown(arguments).contains("hunter2"), "{}", shown(arguments));
        }
        assert_eq!(
            shown(&["input", "--secret", "Q", "--id", "token"]),
            "ask input --secret Q --id token"
        );
    }
}
