//! Tests of `docs/prompts.md`.

mod confirm;
pub mod forms;
mod gate;
mod input;
mod no_question;
mod no_wrong_yes;
mod plain;
mod secret_input;
mod toasts;
mod widgets;
