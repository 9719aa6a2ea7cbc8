//! `ask input`.

use crate::cli::questions::{Asking, InputArgs, InputFlags};
use crate::command_support::flags::{initial_text, path_input, range};
use crate::command_support::single::{Format, ask};
use crate::error::{Exit, Result};
use crate::question::{Input, InputMode, Kind, KindName, Rules};

pub fn run(
    InputArgs { question, presets, flags, bounds, rules, common }: InputArgs,
) -> Result<Exit> {
    let mode = match flags {
        InputFlags { twice: true, .. } => InputMode::SecretTwice,
        InputFlags { secret: true, multiline: true, .. } => InputMode::SecretMultiline,
        InputFlags { secret: true, .. } => InputMode::Secret,
        InputFlags { multiline: true, .. } => InputMode::Multiline,
        InputFlags { editor: true, .. } => InputMode::Editor,
        _ => InputMode::Line,
    };
    // The text is part of the identity, so a secret does not count as a repeat of a plain input.
    let neutral = if mode.is_secret() { "Enter a secret" } else { "Enter text" };
    let mut placeholder = flags.placeholder;
    // Scripts that come from gum name a field only by its placeholder.
    let question = question.or_else(|| placeholder.take_if(|text| !text.trim().is_empty()));
    let asking = Asking { question: question.unwrap_or_else(|| neutral.to_owned()), presets };
    let initial = initial_text(&asking);
    let path = flags.path.then(path_input);
    ask(KindName::Input, asking, &common, Format::default(), |_| {
        let rules =
            Rules { integer: range(bounds, flags.integer, "--integer")?, ..rules.try_into()? };
        Ok(Kind::Input(Input {
            mode,
            placeholder,
            initial: initial?,
            path,
            rules,
            ..Input::default()
        }))
    })
}
