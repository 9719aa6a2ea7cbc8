//! Sorts answers by how much they depend on.

use crate::question::{Adopted, Author, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerKind {
    /// A yes, or in an adopted script a yes or a no. It depends on all that came before it.
    Approval,
    /// Any other answer of an adopted script, in which any question may be one of a loop.
    AdoptedValue,
    Plain,
}

impl AnswerKind {
    /// `value` is `None` for an Esc.
    pub fn of(author: Author, adopted: Option<&Adopted>, value: Option<&Value>) -> Self {
        match (adopted, value) {
            _ if author == Author::Ask => Self::Plain,
            (_, Some(Value::Bool(true))) => Self::Approval,
            (Some(adopted), Some(value)) if adopted.is_decision(value) => Self::Approval,
            (Some(_), _) => Self::AdoptedValue,
            (None, _) => Self::Plain,
        }
    }
}
