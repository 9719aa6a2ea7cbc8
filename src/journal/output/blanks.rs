//! Keeps secrets out of the stdout that a `--once` step prints again.
//!
//! Where the output has the secret of a variable, the file has a placeholder, and the step's record
//! has a salted digest. A skipped step fills in the secret if a variable still holds that very one.

use std::io::{self, Read};

use crate::digest::{Digest, Digester};
use crate::environment;
use crate::journal::record::{Blank, BlankOrigin};
use crate::system::{secrets, streams};
use crate::text::secrets::{Finder, Piece, SecretSearch, lines_of};

impl Blank {
    /// Returns `None` if no variable holds this secret, so that it could not be filled in again.
    pub fn of(secret: &[u8], try_id: &str) -> Option<Self> {
        let blank = Self::Digest(digest(secret, try_id));
        blank.current_text(try_id).map(|_| blank)
    }

    /// Returns `None` if it is not certain what to print.
    fn current_text(&self, try_id: &str) -> Option<Vec<u8>> {
        match self {
            Self::Digest(wanted) => {
                let passwords = environment::address_passwords().map(<[u8]>::to_vec);
                let secrets = secrets::known();
                let mut texts = secrets.texts_of_variables().chain(passwords);
                texts.find(|text| digest(text, try_id) == *wanted)
            }
            Self::Variables(origins) => {
                let mut texts = origins.iter().map(BlankOrigin::current_text);
                let first = texts.next()??;
                texts.all(|text| text == Some(first)).then(|| first.to_vec())
            }
        }
    }
}

impl BlankOrigin {
    fn current_text(&self) -> Option<&'static [u8]> {
        let lines = lines_of(environment::value(&self.variable)?);
        if lines.len() == self.lines { lines.get(self.line).copied() } else { None }
    }
}

fn digest(secret: &[u8], try_id: &str) -> Digest {
    Digester::new("blank").add(try_id).add(secret).finish()
}

/// The try's id is random, so the command cannot have printed this by chance.
pub fn placeholder(try_id: &str, index: usize) -> Vec<u8> {
    format!("<secret {index} of {try_id}>").into_bytes()
}

/// The stdout of a finished step, ready to be printed again.
pub struct SavedStdout {
    source: Box<dyn Read>,
    /// Each placeholder, and the text for it.
    fillings: Vec<(Vec<u8>, Vec<u8>)>,
}

impl SavedStdout {
    pub(super) fn new(source: Box<dyn Read>, try_id: &str, blanks: &[Blank]) -> Option<Self> {
        let filling = |(index, blank): (usize, &Blank)| {
            Some((placeholder(try_id, index), blank.current_text(try_id)?))
        };
        Some(Self {
            source,
            fillings: blanks.iter().enumerate().map(filling).collect::<Option<_>>()?,
        })
    }

    pub fn print(self, mut write: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let placeholders = Finder::new(self.fillings.iter().map(|(it, _)| it.clone()));
        let mut search = SecretSearch::default();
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
