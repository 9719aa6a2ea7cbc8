//! Answers that the caller supplies: a variable, an answers file, or a line of stdin.

use crate::environment;
use crate::error::Result;
use crate::question::answers_file::{AnswersFile, SuppliedValue};
use crate::question::{Bytes, Question, RawAnswer};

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
    /// Returns the key of the entry in the answers file that matches the question.
    pub(super) fn file_key(&self, question: &Question) -> Option<&str> {
        Some(&self.file.as_ref()?.entry_for(question)?.key)
    }

    /// Returns the first supplied answer there is. `turn` counts the questions that have matched the
    /// file's entry, and `line` is the question's line of stdin.
    pub(super) fn find(
        &self,
        question: &Question,
        turn: Option<u64>,
        line: Option<&Bytes>,
    ) -> Result<Option<SuppliedAnswer>> {
        let answer =
            |raw, origin| Some(SuppliedAnswer { value: SuppliedValue::Answer(raw), origin });
        if let Some(variable) = question.variable()
            && let Some(value) = environment::supplied_answer(&variable)
        {
            return Ok(answer(RawAnswer::Lines(value.into()), variable));
        }
        if let Some(file) = &self.file
            && let Some(entry) = file.entry_for(question)
            && let Some((value, origin)) = file.value(entry, turn)?
        {
            return Ok(Some(SuppliedAnswer { value, origin }));
        }
        Ok(line
            .and_then(|line| answer(RawAnswer::One(line.clone()), "the line on stdin".to_owned())))
    }
}
