//! Reads a shell script without running it. This is no parser: it finds what scripts usually look
//! like, and finding too much does less harm than missing something.

use std::collections::BTreeSet;
use std::path::Path;

use crate::environment;

/// Stands in an expanded word for what only running the script could tell.
pub const UNKNOWN: char = '\0';
/// How many variables may refer to each other in a row.
const DEEPEST: usize = 8;

/// Returns the names that follow `$` or `${` in a text.
pub fn named_variables(text: &[u8]) -> BTreeSet<&str> {
    let name_at = |dollar: usize| {
        let rest = &text[dollar + 1..];
        let rest = rest.strip_prefix(b"{").unwrap_or(rest);
        let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        str::from_utf8(&rest[..rest.iter().take_while(is_letter).count()]).ok()
    };
    memchr::memchr_iter(b'$', text).filter_map(name_at).collect()
}

/// Yields what follows each use of a command, up to the end of its line.
pub fn uses_of<'a>(command: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    const KEYWORDS: [&str; 8] = ["then", "do", "else", "if", "elif", "builtin", "command", "time"];
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(move |line| {
        line.match_indices(command).filter_map(move |(at, _)| {
            let (before, after) = (line[..at].trim_end_matches('\\'), &line[at + command.len()..]);
            let last_word = before.split_whitespace().next_back().unwrap_or_default();
            let starts_command = last_word.is_empty()
                || last_word.ends_with([';', '&', '|', '(', '{', '!', '"', '\''])
                || before.ends_with(' ')
                    && (last_word.ends_with(')') || KEYWORDS.contains(&last_word));
            let operand = after.strip_prefix([' ', '\t'])?.trim_start();
            starts_command.then(|| operand.strip_prefix("-- ").unwrap_or(operand))
        })
    })
}

/// What a word's variables and its `$(dirname "$0")` stand for.
pub struct Scope<'a> {
    /// The texts in which a variable may have been assigned.
    pub texts: Vec<&'a str>,
    /// The folders of `$0` and of `$BASH_SOURCE`.
    pub script_folder: &'a Path,
    pub source_folder: &'a Path,
}

impl Scope<'_> {
    /// Expands the first word of a text.
    pub fn first_word(&self, text: &str) -> String {
        self.expand(text, 0)
    }

    fn expand(&self, mut rest: &str, depth: usize) -> String {
        let (mut word, mut is_quoted) = (String::new(), false);
        if let Some(after) = rest.strip_prefix("~/") {
            word = self.variable("HOME", depth).unwrap_or(UNKNOWN.into()) + "/";
            rest = after;
        }
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match first {
                '"' => is_quoted = !is_quoted,
                ' ' | '\t' | ';' | '&' | '|' | ')' | '<' | '>' if !is_quoted => break,
                '\'' if !is_quoted => {
                    let Some(end) = rest[1..].find('\'') else { break };
                    word += &rest[1..=end];
                    length = end + 2;
                }
                '*' | '?' if !is_quoted => word.push(UNKNOWN),
                '$' | '`' => {
                    length = length_of_expansion(rest);
                    word += &self.substitute(&rest[..length], depth).unwrap_or(UNKNOWN.into());
                }
                _ => word.push(first),
            }
            rest = &rest[length..];
        }
        word
    }

    fn substitute(&self, expansion: &str, depth: usize) -> Option<String> {
        let cuts_name = expansion.matches("dirname").count() + expansion.matches("%/*").count();
        let folder = match expansion {
            _ if expansion.contains("BASH_SOURCE") => Some(self.source_folder),
            _ if expansion.contains("$0") || expansion.contains("${0") => Some(self.script_folder),
            _ => None,
        };
        if let Some(folder) = folder {
            let levels_up = (cuts_name + expansion.matches("/..").count()).checked_sub(1)?;
            return Some(folder.ancestors().nth(levels_up)?.to_str()?.to_owned());
        }
        let inner = expansion.strip_prefix("${").and_then(|inner| inner.strip_suffix('}'));
        let inner = inner.or(expansion.strip_prefix('$'))?;
        let (name, default) = inner.split_once(":-").map_or((inner, None), |it| (it.0, Some(it.1)));
        name.chars().all(is_in_name).then_some(())?;
        self.variable(name, depth).or_else(|| Some(self.expand(default?, depth + 1)))
    }

    /// Returns the value of a variable that is assigned once, or else comes from the environment.
    fn variable(&self, name: &str, depth: usize) -> Option<String> {
        let assignment = format!("{name}=");
        let mut values = self.texts.iter().flat_map(|text| {
            let starts = text.match_indices(&assignment).map(|(at, _)| at);
            starts
                .filter(|&at| !text[..at].ends_with(is_in_name))
                .map(|at| &text[at + assignment.len()..])
        });
        let inherited = || Some(String::from_utf8_lossy(environment::value(name)?).into_owned());
        match (values.next().and_then(|value| value.lines().next()), values.next()) {
            (None, _) => inherited(),
            // `NAME=${NAME:-default}` refers to the value from outside.
            (Some(value), None) if named_variables(value.as_bytes()).contains(name) => inherited(),
            (Some(value), None) if depth < DEEPEST => Some(self.expand(value, depth + 1)),
            _ => None,
        }
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Returns the length of the `$NAME`, `${…}`, `$(…)` or backquoted command that a text starts with.
fn length_of_expansion(text: &str) -> usize {
    let (open, close) = match text.as_bytes() {
        [b'`', ..] => return text[1..].find('`').map_or(text.len(), |end| end + 2),
        [_, b'(', ..] => (b'(', b')'),
        [_, b'{', ..] => (b'{', b'}'),
        _ => return 1 + text[1..].find(|letter| !is_in_name(letter)).unwrap_or(text.len() - 1),
    };
    let mut depth = 0;
    let ends_it = |byte: u8| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        byte == close && depth == 0
    };
    text.bytes().position(ends_it).map_or(text.len(), |end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loaded(text: &str) -> Vec<String> {
        let (script_folder, source_folder) = (Path::new("/app/bin"), Path::new("/app/lib"));
        let scope = Scope { texts: vec![text], script_folder, source_folder };
        let operands = uses_of(".", text).chain(uses_of("source", text));
        operands.map(|operand| scope.first_word(operand).replace(UNKNOWN, "?")).collect()
    }

    #[test]
    fn the_usual_ways_to_name_a_file_are_expanded() {
        for (text, path) in [
            ("set -e; . ./config.sh; true", "./config.sh"),
            (r#"[ -f .env ] && source '.env'"#, ".env"),
            (r#"if true; then . "$(dirname "$0")/config.sh"; fi"#, "/app/bin/config.sh"),
            (r#"source "${BASH_SOURCE[0]%/*}/my lib.sh""#, "/app/lib/my lib.sh"),
            (
                "ROOT=$(cd \"$(dirname \"$0\")/..\" && pwd)\nLIB=$ROOT/lib\n. \"${LIB}\"/a.sh",
                "/app/lib/a.sh",
            ),
            (". `dirname $0`/a.sh", "/app/bin/a.sh"),
            (". \"${NO_SUCH_VARIABLE:-conf}/a.sh\"", "conf/a.sh"),
            (". \"envs/$1/a.sh\"", "envs/?/a.sh"),
            ("d=a\nd=b\n. $d/a.sh", "?/a.sh"),
        ] {
            assert_eq!(loaded(text), [path], "{text}");
        }
    }

    #[test]
    fn a_dot_that_is_an_argument_or_in_a_comment_loads_nothing() {
        for text in [
            "find . -name x",
            "cp -r . out",
            "# . ./old.sh",
            "echo open source tools",
            "Done. Next",
        ] {
            assert_eq!(loaded(text), [""; 0], "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn no_text_makes_it_panic(text in r#"(\. |A=|\$A|[${}()`'"~/ \n\u{e9}]|dirname|\$0|:-){0,30}"#) {
            loaded(&text);
        }
    }
}
