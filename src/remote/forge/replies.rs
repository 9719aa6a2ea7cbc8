//! Reads `/ask CODE VALUE` out of a comment, or says why it is none. This does no I/O.

pub const COMMAND: &str = "/ask";

/// What a comment says to the question with a certain code.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Said<'a> {
    /// The value, if the comment starts with the command.
    pub first: Option<&'a str>,
    /// The values after the command anywhere else, except in a quotation.
    pub elsewhere: Vec<&'a str>,
    pub is_quoted: bool,
    /// The words that follow a command in place of this code.
    pub other_codes: Vec<&'a str>,
    /// The lines without a command.
    pub feedback: String,
}

pub fn parse<'a>(body: &'a str, code: &str) -> Said<'a> {
    let (mut said, mut prose) = (Said::default(), Vec::new());
    for (number, line) in body.trim().lines().enumerate() {
        let (commands, is_quotation) = (commands_in(line), line.trim_start().starts_with('>'));
        if commands.is_empty() && !is_quotation && !line.trim_start().starts_with("```") {
            prose.push(line);
        }
        for (before, rest) in commands {
            // It may have been copied with the marks of its code span.
            let rest = if before.ends_with('`') { rest.trim_end_matches('`') } else { rest };
            let (named, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            let starts_comment = number == 0 && before.chars().all(|c| c == '`');
            match (named.eq_ignore_ascii_case(code), is_quotation) {
                (true, true) => said.is_quoted = true,
                (true, false) if starts_comment => said.first = Some(value.trim()),
                (true, false) => said.elsewhere.push(value.trim()),
                (false, true) => {}
                (false, false) => said.other_codes.push(named),
            }
        }
    }
    Said { feedback: prose.join("\n").trim().to_owned(), ..said }
}

/// Returns the text before and after each command in a line. The end of a path or a URL is none.
fn commands_in(line: &str) -> Vec<(&str, &str)> {
    let lower_case = line.to_ascii_lowercase();
    let around = |(start, _)| (&line[..start], &line[start + COMMAND.len()..]);
    let stands_alone = |(before, after): &(&str, &str)| {
        !before.ends_with(|c: char| c.is_alphanumeric() || "./-".contains(c))
            && after.chars().next().is_none_or(char::is_whitespace)
    };
    let commands = lower_case.match_indices(COMMAND).map(around).filter(stands_alone);
    commands.map(|(before, after)| (before, after.trim())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_has_the_answer_and_the_others_say_why() {
        let said = parse(" /Ask C0DE no\r\nToo late.\r\n\r\nSorry.", "c0de");
        assert_eq!((said.first, &*said.feedback), (Some("no"), "Too late.\n\nSorry."));
        assert_eq!(parse("`/ask c0de a b`", "c0de").first, Some("a b"));
    }

    #[test]
    fn a_command_anywhere_else_is_kept_apart() {
        for body in ["Not today.\n/ask c0de no", "```\n/ask c0de no\n```", "I say `/ask c0de no`"] {
            let said = parse(body, "c0de");
            assert_eq!((said.first, said.elsewhere), (None, vec!["no"]), "{body}");
        }
    }

    #[test]
    fn a_quotation_or_another_code_gives_no_value() {
        assert_eq!(parse("> /ask c0de no", "c0de"), Said { is_quoted: true, ..Said::default() });
        assert_eq!(parse("/ask c0dex yes\n/ask yes", "c0de").other_codes, ["c0dex", "yes"]);
        assert!(parse("See https://example.org/ask and ./ask x", "c0de").other_codes.is_empty());
    }
}
