//! Text that ends without an Enter, for an adopted `read`.

/// How `read -n`, `-N` or `-d` ends its text, without waiting for Enter.
#[derive(Clone, Copy, Debug)]
pub struct KeyReading {
    pub length: Option<usize>,
    pub delimiter: Option<char>,
    /// Without `-r`, a backslash takes away the meaning of the next character.
    pub has_escapes: bool,
}

impl KeyReading {
    /// Says whether bash would have stopped reading at the end of this text.
    pub fn is_complete(self, text: &str) -> bool {
        let (mut count, mut is_escaped) = (0, false);
        for character in text.chars() {
            match (std::mem::take(&mut is_escaped), character) {
                (false, '\\') if self.has_escapes => is_escaped = true,
                (false, _) if Some(character) == self.delimiter => return true,
                (true, '\n') => {}
                _ => count += 1,
            }
        }
        self.length.is_some_and(|length| count >= length)
    }
}
