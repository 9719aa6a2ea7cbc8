//! Has `sh` and `dash` load a file before their script. Unlike bash, they have no variable for that.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::process::command_line::{CommandLine, SHELL};
use crate::text::shell_word;

/// Returns the words of a command that does the same after loading `startup`, if it starts such a shell.
pub fn with_startup_file(line: CommandLine, startup: &Path) -> Option<Vec<OsString>> {
    let words: Vec<_> = match is_posix_shell(line.program) {
        true => vec![line.program.to_owned()],
        false => {
            let script = line.path()?;
            interpreter_of(&script)?.into_iter().chain([script.into()]).collect()
        }
    };
    rewritten(&[&words, line.arguments].concat(), startup)
}

fn is_posix_shell(program: &OsStr) -> bool {
    ["sh", "dash", "ash"].iter().any(|name| Path::new(program).ends_with(name))
}

/// Returns the shell and the options that a script's first line names.
fn interpreter_of(script: &Path) -> Option<Vec<OsString>> {
    let mut first = String::new();
    BufReader::new(std::fs::File::open(script).ok()?.take(256)).read_line(&mut first).ok()?;
    let Some(command) = first.strip_prefix("#!") else {
        return (!first.contains('\0')).then(|| vec![SHELL.into()]);
    };
    let words = command.split([' ', '\t', '\n']).filter(|word| !word.is_empty());
    let words: Vec<OsString> =
        words.skip_while(|it| it.ends_with("/env") || *it == "-S").map(Into::into).collect();
    is_posix_shell(words.first()?).then_some(words)
}

/// `words` are the shell and its arguments. `$0`, the arguments, traps and `exit` stay as they are.
fn rewritten(words: &[OsString], startup: &Path) -> Option<Vec<OsString>> {
    let (mut end, mut has_code) = (1, false);
    while let Some([sign @ (b'-' | b'+'), letters @ ..]) =
        words.get(end).map(|it| it.as_encoded_bytes())
    {
        if letters.contains(&b's') && *sign == b'-' && !letters.starts_with(b"-") {
            return None;
        }
        has_code |= letters.contains(&b'c') && !letters.starts_with(b"-");
        end += 1 + usize::from(letters.ends_with(b"o"));
        if matches!(letters, b"" | b"-") {
            break;
        }
    }
    let ([shell, options @ ..], [first, rest @ ..]) = words.split_at_checked(end)? else {
        return None;
    };
    let mut code = OsString::from(format!(". {}; ", shell_word(startup.to_str()?)));
    let start = match has_code {
        true => {
            code.push(first);
            [vec![shell.clone()], options.to_vec(), vec![code]]
        }
        // The shell reports a missing script best.
        false if !Path::new(first).is_file() => return None,
        false => {
            // Without a slash, `.` would search PATH.
            code.push(if first.as_encoded_bytes().contains(&b'/') {
                r#". "$0""#
            } else {
                r#". "./$0""#
            });
            [vec![shell.clone(), "-c".into()], options.to_vec(), vec![code, first.clone()]]
        }
    };
    Some([&start.concat(), rest].concat())
}
