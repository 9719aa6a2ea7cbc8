//! Keeps secrets out of the stdout that a `--once` step prints again.
//!
//! Where the output has a line of a secret variable, the file has a placeholder, and the step's
//! record says which variable it was. A skipped step fills in the current value.

use std::io::{self, Read};

use crate::environment;
use crate::journal::record::{Blank, BlankOrigin};
use crate::system::streams;
use crate::text::secrets::{Piece, SecretSearch, Secrets, lines_of};

impl Blank {
    /// Returns `None` if no variable holds this line, so that it could not be filled in again.
    pub fn of(secret_line: &[u8]) -> Option<Self> {
        let mut origins = Vec::new();
        for (name, value) in environment::secrets() {
            let lines = lines_of(value);
            for line in (0..lines.len()).filter(|&line| lines[line] == secret_line) {
                origins.push(BlankOrigin { variable: name.to_owned(), line, lines: lines.len() });
            }
        }
        origins.retain(|origin| !origin.variable.starts_with(environment::ANSWER_PREFIX));
        (!origins.is_empty()).then_some(Self(origins))
    }

    /// Returns `None` if a variable is unset, or it is not certain what to print.
    fn current_text(&self) -> Option<&'static [u8]> {
        let mut texts = self.0.iter().map(|origin| {
            let lines = lines_of(environment::value(&origin.variable)?);
            if lines.len() == origin.lines { lines.get(origin.line).copied() } else { None }
        });
        let first = texts.next()??;
        texts.all(|text| text == Some(first)).then_some(first)
    }
}

/// The try's id is random, so the command cannot have printed this by chance.
pub fn placeholder(try_id: &str, index: usize) -> Vec<u8> {
    format!("<secret {index} of {try_id}>").into_bytes()
}

/// The stdout of a finished step, ready to be printed again.
pub struct SavedStdout {
    source: Box<dyn Read>,
    /// Each placeholder, and the text for it.
    fillings: Vec<(Vec<u8>, &'static [u8])>,
}

impl SavedStdout {
    pub(super) fn new(source: Box<dyn Read>, try_id: &str, blanks: &[Blank]) -> Option<Self> {
        let filling = |(index, blank): (usize, &Blank)| {
            Some((placeholder(try_id, index), blank.current_text()?))
        };
        Some(Self {
            source,
            fillings: blanks.iter().enumerate().map(filling).collect::<Option<_>>()?,
        })
    }

    pub fn print(self, mut write: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let (mut placeholders, mut search) = (Secrets::default(), SecretSearch::default());
        placeholders.add(self.fillings.iter().map(|(placeholder, _)| &placeholder[..]));
        let mut pass_on = |block: Option<&[u8]>| {
            let mut filled = Vec::new();
            search.advance(&placeholders, block, |piece| match piece {
                Piece::Text(text) => filled.extend_from_slice(text),
                Piece::Secret(found) => {
                    let filling =
                        self.fillings.iter().find(|(placeholder, _)| placeholder == found);
                    filled.extend_from_slice(filling.map_or(found, |(_, text)| text));
                }
            });
            write(&filled)
        };
        streams::for_each_block(self.source, |block| pass_on(Some(block)))?;
        pass_on(None)
    }
}
