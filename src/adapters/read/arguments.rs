//! Reads the arguments of bash's `read`.

use std::time::Duration;

use crate::adapters::question_text;
use crate::question::KeyReading;
use crate::text::Bytes;

#[derive(Default)]
pub struct Call {
    pub prompt: String,
    /// The text that `-e -i` starts with.
    pub initial: Option<String>,
    pub is_silent: bool,
    /// `-n` or `-N`.
    pub length: Option<usize>,
    /// `-N`, which no character ends early.
    is_exact: bool,
    /// The first character of `-d`.
    delimiter: Option<char>,
    is_raw: bool,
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
                    'r' => call.is_raw = true,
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

    /// Says whether Enter adds a line end to the text, rather than ending it.
    pub fn takes_line_end(&self) -> bool {
        self.is_exact || self.delimiter.is_some_and(|delimiter| delimiter != '\n')
    }

    pub fn key_reading(&self) -> Option<KeyReading> {
        let delimiter = self.delimiter.filter(|_| !self.is_exact);
        let reading = KeyReading { length: self.length, delimiter, has_escapes: !self.is_raw };
        (self.length.is_some() || self.takes_line_end()).then_some(reading)
    }

    /// Says whether it puts single keys in a variable without showing them.
    pub fn takes_hidden_keys(&self) -> bool {
        self.is_silent && self.length.is_some() && self.has_names
    }

    fn set(&mut self, letter: char, value: String) -> Option<()> {
        self.is_exact |= letter == 'N';
        match letter {
            'a' | 'u' => {}
            'd' => self.delimiter = Some(value.chars().next().unwrap_or('\0')),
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
