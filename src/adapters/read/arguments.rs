//! Reads the arguments of bash's `read`.

use std::time::Duration;

use crate::adapters::question_text;
use crate::text::Bytes;

#[derive(Default)]
pub struct Call {
    pub prompt: String,
    /// The text that `-e -i` starts with.
    pub initial: Option<String>,
    pub is_silent: bool,
    /// `-n` or `-N`.
    pub length: Option<usize>,
    /// With `-d` or `-N`, a line end does not end the text.
    pub takes_line_end: bool,
    pub timeout: Option<Duration>,
    has_names: bool,
}

impl Call {
    /// Returns `None` if bash would reject the call, or if that reads nothing.
    pub fn parse(arguments: &[Bytes]) -> Option<Self> {
        let (mut call, mut has_editing) = (Self::default(), false);
        let mut rest = arguments.iter().map(|it| it.lossy().into_owned()).peekable();
        while let Some(word) =
            rest.next_if(|word| word.len() > 1 && word.starts_with('-')).filter(|word| word != "--")
        {
            let mut letters = word[1..].chars();
            while let Some(letter) = letters.next() {
                match letter {
                    'r' => {}
                    'e' | 'E' => has_editing = true,
                    's' => call.is_silent = true,
                    _ => {
                        let attached: String = letters.by_ref().collect();
                        call.set(
                            letter,
                            if attached.is_empty() { rest.next()? } else { attached },
                        )?;
                    }
                }
            }
        }
        call.initial.take_if(|_| !has_editing);
        call.has_names = rest.next().is_some();
        Some(call)
    }

    /// Says whether it puts single keys in a variable without showing them.
    pub fn takes_hidden_keys(&self) -> bool {
        self.is_silent && self.length.is_some() && self.has_names
    }

    fn set(&mut self, letter: char, value: String) -> Option<()> {
        self.takes_line_end |= letter == 'N' || letter == 'd' && value != "\n";
        match letter {
            'a' | 'd' | 'u' => {}
            'i' => self.initial = Some(value),
            'n' | 'N' => self.length = Some(value.parse().ok().filter(|&length| length > 0)?),
            // Readline's marks around colour codes are no part of the text.
            'p' => self.prompt = question_text(value.replace(['\x01', '\x02'], "").as_bytes()),
            't' => self.timeout = Some(Duration::try_from_secs_f64(value.parse().ok()?).ok()?),
            _ => return None,
        }
        Some(())
    }
}
