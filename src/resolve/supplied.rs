//! Answers that the caller supplies: a variable, an answers file, or a line of stdin.

use crate::environment;
use crate::error::Result;
use crate::formats::answers_file::{AnswersFile, FileEntry, SuppliedValue};
use crate::journal::{Counter, LockedAttempt};
use crate::question::{CustomAnswer, Question, RawAnswer};
use crate::system::secrets;
use crate::text::Bytes;
use crate::text::decode::without_bom;

#[derive(Default)]
pub struct Supplied {
    pub file: Option<AnswersFile>,
    /// `--stdin` is given.
    pub reads_stdin: bool,
}

#[derive(Debug)]
pub struct SuppliedAnswer {
    pub value: SuppliedValue,
    /// The variable, or the file and line, that it came from.
    pub origin: String,
}

impl Supplied {
    /// Returns the entry of the answers file that matches a question of this call.
    pub(super) fn file_entry(
        &self,
        question: &Question,
        call: &[Question],
        locked: Option<&LockedAttempt>,
    ) -> Result<Option<&FileEntry>> {
        let Some(file) = &self.file else { return Ok(None) };
        let names = || question.id.iter().chain([&question.text]);
        // An export has the names as they were stored.
        let names: Vec<_> = names().cloned().chain(names().map(|it| secrets::mask(it))).collect();
        let was_asked = |key: &str| {
            locked.is_some_and(|it| it.state.count(Counter::Turn(key)).is_ok_and(|turns| turns > 0))
        };
        file.entry_for(&names, |key| call.iter().any(|other| other.name() == key) || was_asked(key))
    }

    /// Returns the first supplied answer there is. `turn` counts the questions that have matched the
    /// file's entry, and `line` is the question's line of stdin.
    pub(super) fn find(
        &self,
        question: &Question,
        entry: Option<&FileEntry>,
        turn: Option<u64>,
        line: Option<&Bytes>,
    ) -> Result<Option<SuppliedAnswer>> {
        let answer =
            |raw, origin| Some(SuppliedAnswer { value: SuppliedValue::Answer(raw), origin });
        if let Some(variable) = question.variable()
            && let Some(value) = environment::supplied_answer(&variable)
            && value != b"\r"
        {
            // It may have been read from a file with Windows line ends. A choice may really end so.
            let value = match question.select() {
                Some(select) if select.custom_answer != CustomAnswer::Anyone => value,
                _ => value.strip_suffix(b"\r").unwrap_or(value),
            };
            return Ok(answer(RawAnswer::Lines(without_bom(value).into()), variable));
        }
        if let Some(file) = &self.file
            && let Some(entry) = entry
            && let Some((value, origin)) = file.value(entry, turn)?
        {
            return Ok(Some(SuppliedAnswer { value, origin }));
        }
        Ok(line
            .and_then(|line| answer(RawAnswer::One(line.clone()), "the line on stdin".to_owned())))
    }
}
