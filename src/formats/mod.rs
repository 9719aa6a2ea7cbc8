//! Reads what people hand to `ask`: forms, answers files, lists and tables. This does no I/O.

pub mod answers_file;
pub mod csv;
pub mod form;
mod json;
pub mod lines;
pub mod list;
pub mod template;
