//! Defines a function in a fresh bash, from the text that `declare -f` has printed for it.
//!
//! That text is wrong for some here-documents. bash 3.2, which macOS has, prints a `|`, `&&`, `||` or
//! `&` after the document instead of before it, which is mended here. bash 5.2 prints the first
//! command after `if … <<EOF; then` into the document, which cannot be mended.

/// Defines the function `$1` from the code `$2`, and checks that bash then prints the words of `$3` again.
/// Otherwise a call of it ends the step, also from a subshell or a condition.
const DEFINE_CHECKED: &str = r#"__ask_define() {
    builtin eval "$2" 2>/dev/null && (
        builtin set -f
        now=($(builtin declare -f -- "$1")) before=($3)
        [[ ${now[*]} == "${before[*]}" ]]
    ) || builtin eval "$1"'() {
        echo "ask: this bash cannot hand $FUNCNAME on to a step; move its here-document into a function of its own" >&2
        ((BASH_SUBSHELL == 0)) || kill -KILL $$
        exit 126
    }'
}
"#;

/// Returns the code that defines these functions.
pub fn define_all(printed: &[&[u8]]) -> Vec<u8> {
    if printed.is_empty() {
        return Vec::new();
    }
    // A function may have been defined while extglob was on.
    let start = format!("shopt -s extglob\n{DEFINE_CHECKED}").into_bytes();
    start.into_iter().chain(printed.iter().flat_map(|function| define(function))).collect()
}

fn define(printed: &[u8]) -> Vec<u8> {
    let Some(mended) = mend_here_documents(printed) else { return printed.to_vec() };
    let name = printed.split(|&byte| byte == b' ').next().unwrap_or_default();
    let words = [name, &mended, printed.trim_ascii_end()].map(|word| {
        // The text has no NUL, which is all that cannot be quoted.
        shlex::bytes::try_quote(word).unwrap_or_default()
    });
    [b"__ask_define ", &words.join(&b' ')[..], b"\n"].concat()
}

/// Moves each operator that follows a here-document to the line that starts the document. Returns
/// `None` if there is no here-document.
fn mend_here_documents(printed: &[u8]) -> Option<Vec<u8>> {
    let mut lines: Vec<_> = printed.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    let (mut start, mut has_document) = (0, false);
    while start < lines.len() {
        let end = delimiter_in(&lines[start])
            .and_then(|delimiter| (start + 1..lines.len()).find(|&end| lines[end] == delimiter));
        let Some(end) = end else {
            start += 1;
            continue;
        };
        let next = lines.get(end + 1).map_or(&[][..], Vec::as_slice);
        let operators = [" | ", " || ", " && ", " &"].map(str::as_bytes);
        if let Some(operator) = operators.into_iter().find(|it| next.starts_with(it)) {
            lines[start].extend(operator);
            lines[end + 1].drain(..operator.len());
        }
        (start, has_document) = (end + 1, true);
    }
    has_document.then(|| lines.join(&b'\n'))
}

/// Returns the word after the last `<<` of a line, without its quotes.
fn delimiter_in(line: &[u8]) -> Option<Vec<u8>> {
    let start = memchr::memmem::rfind(line, b"<<").filter(|&at| !line[..at].ends_with(b"<"))?;
    let rest = &line[start + 2..];
    let word = rest.strip_prefix(b"-").unwrap_or(rest).split(|it| b" ;".contains(it)).next()?;
    let bare: Vec<_> = word.iter().copied().filter(|byte| !br#"'"\"#.contains(byte)).collect();
    (!bare.is_empty()).then_some(bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(printed: &str) -> Option<String> {
        mend_here_documents(printed.as_bytes()).map(|code| String::from_utf8(code).unwrap())
    }

    #[test]
    fn an_operator_moves_before_the_document_that_bash_3_has_printed_it_after() {
        for operator in ["|", "||", "&&", "&"] {
            let printed = format!("    cat  3<<-'E'\n | text\nE\n {operator} tr a b\n}}");
            let words = |code: &str| code.lines().map(str::trim).collect::<Vec<_>>().join("\n");
            let expected = format!("cat  3<<-'E' {operator}\n| text\nE\ntr a b\n}}");
            assert_eq!(words(&mended(&printed).unwrap()), expected);
        }
    }

    #[test]
    fn what_later_releases_print_stays_as_it_is() {
        let printed = "    cat <<E |\ntext\nE\n  tr a b\n}\n";
        assert_eq!(mended(printed).as_deref(), Some(printed));
    }

    #[test]
    fn a_here_string_or_a_shift_is_no_document() {
        assert_eq!(mended("    cat <<< E;\n    echo $((1 << 2))\nE\n"), None);
    }
}
