//! Sorts answers by how much they depend on.

use crate::question::{Adopted, Author, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerKind {
    /// A yes, or in an adopted script a yes or a no. It depends on all that came before it.
    Approval,
    /// A text or a choice, or in an adopted script an Esc. It depends on the last line before it.
    Value,
    /// A no, an Esc, or the answer to one of `ask`'s own questions.
    Independent,
}

impl AnswerKind {
    /// `value` is `None` for an Esc.
    pub fn of(author: Author, adopted: Option<&Adopted>, value: Option<&Value>) -> Self {
        match (adopted, value) {
            _ if author == Author::Ask => Self::Independent,
            (_, Some(value)) if value.counts_as_yes() => Self::Approval,
            (Some(adopted), Some(value)) if adopted.is_decision(value) => Self::Approval,
            (None, None | Some(Value::Bool(_))) => Self::Independent,
            _ => Self::Value,
        }
    }
}
