//! Fills in the placeholders of a `--preview` command.
//!
//! A choice's text never becomes part of the script. Each placeholder turns into a reference to a
//! variable that holds the text, so the shell cannot take any of it for code.

use crate::text::Bytes;

#[derive(Debug, PartialEq, Eq)]
pub struct PreviewCommand {
    pub script: String,
    pub variables: Vec<(String, Bytes)>,
}

impl PreviewCommand {
    /// Replaces `{}` with the value, and `{N}` with the N-th of the fields.
    pub fn new(template: &str, value: &[u8], fields: &[&[u8]]) -> Self {
        let mut command = Self { script: String::new(), variables: Vec::new() };
        let (mut rest, mut quote) = (template, None);
        while let Some(c) = rest.chars().next() {
            let mut length = c.len_utf8();
            if let Some(number) = placeholder(rest)
                && !command.script.ends_with('$')
            {
                let index = number.parse().ok().map(|number: usize| number.wrapping_sub(1));
                let text =
                    index.map_or(value, |index| fields.get(index).copied().unwrap_or_default());
                let name = format!("ASK_CHOICE{number}");
                // This form is one word both inside and outside double quotes.
                let reference = format!("${{{name}+\"${name}\"}}");
                command.script +=
                    &if quote == Some('\'') { format!("'{reference}'") } else { reference };
                command.variables.push((name, text.into()));
                rest = &rest[number.len() + 2..];
                continue;
            }
            match c {
                '\\' if placeholder(&rest[1..]).is_some() => rest = &rest[1..],
                '\\' if quote != Some('\'') => {
                    length += rest[1..].chars().next().map_or(0, char::len_utf8)
                }
                '\'' | '"' if quote.is_none() => quote = Some(c),
                _ if quote == Some(c) => quote = None,
                _ => {}
            }
            command.script += &rest[..length];
            rest = &rest[length..];
        }
        command
    }
}

/// If the text starts with `{}` or `{N}`, returns what is between the braces.
fn placeholder(text: &str) -> Option<&str> {
    let (inside, _) = text.strip_prefix('{')?.split_once('}')?;
    inside.bytes().all(|byte| byte.is_ascii_digit()).then_some(inside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_become_variables() {
        let command = PreviewCommand::new(r"a {} '{2}' ${1} \{} {x}", b"v", &[b"one", b"two"]);
        assert_eq!(
            command.script,
            r#"a ${ASK_CHOICE+"$ASK_CHOICE"} ''${ASK_CHOICE2+"$ASK_CHOICE2"}'' ${1} {} {x}"#
        );
        assert_eq!(
            command.variables,
            [("ASK_CHOICE".to_owned(), "v".into()), ("ASK_CHOICE2".to_owned(), "two".into())]
        );
    }
}
