//! Recognises the lines that are drawn around a table.

/// The characters that are drawn between two cells.
pub const BARS: [char; 4] = ['|', '│', '┃', '║'];

fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

/// Recognises the line that is drawn under the names, also in the forms of Markdown.
pub fn is_rule(line: &[u8]) -> bool {
    // This runs for every row, and most are settled by their first letter.
    if line.trim_ascii_start().first().is_none_or(u8::is_ascii_alphanumeric) {
        return false;
    }
    let Ok(line) = str::from_utf8(line) else { return false };
    line.chars().all(|c| "-=+|: \t".contains(c) || is_box_drawing(c))
        && (line.contains("--")
            || line.contains("==")
            || line.contains('-') && line.contains('|')
            || line.chars().any(|c| is_box_drawing(c) && !BARS.contains(&c)))
}

/// Recognises the start or the end of a block of code in Markdown.
pub fn is_fence(line: &[u8]) -> bool {
    match line.trim_ascii() {
        [b'`', b'`', b'`', rest @ ..] | [b'~', b'~', b'~', rest @ ..] => {
            let language = rest.iter().skip_while(|byte| b"`~ ".contains(byte));
            language.copied().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        }
        _ => false,
    }
}

/// Recognises a fence, or a rule that cannot be a row whose cells are dashes, as `| -- | -- |` can.
pub fn is_border(line: &[u8]) -> bool {
    let has = |part: &str| memchr::memmem::find(line, part.as_bytes()).is_some();
    is_fence(line)
        || is_rule(line)
            && !["| ", " |", "│ ", " │"].into_iter().any(has)
            && (!line.is_ascii() || ["---", "===", "+-", "+="].into_iter().any(has))
}

/// Says whether a line is neither blank nor drawn.
pub fn is_text(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty() && !is_rule(line) && !is_fence(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dashes_in_cells_are_a_rule_only_under_the_names() {
        for line in ["| --- | :-: |", "|-|-|", "--  --"] {
            assert!(is_rule(line.as_bytes()) && !is_border(line.as_bytes()), "{line}");
        }
        for line in ["+--+--+", "╞═╪═╡", "----+---", "```text", "~~~"] {
            assert!(is_border(line.as_bytes()), "{line}");
        }
        for line in ["--force", "-", "│  │", "└─vda1", "```a``` b"] {
            assert!(is_text(line.as_bytes()), "{line}");
        }
    }
}
