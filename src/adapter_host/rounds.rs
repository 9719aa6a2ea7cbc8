//! Asks whether a resumed script is to go through the finished rounds of its menu again.

use crate::cli::questions::Common;
use crate::command_support::asking;
use crate::error::Result;
use crate::question::{Author, Choices, Chunk, Kind, LocalOptions, Question, Select};
use crate::resolve::{self, Caller};
use crate::text::quoted;

const AGAIN: &str = "again";
const CHOOSE: &str = "choose";

/// Unless somebody says so here, the menu's saved answers are withheld.
pub fn ask_before_repeating(menu: &Question) -> Result<()> {
    let options = asking::options(&Common::default())?;
    let Some(mut locked) = options.lock()? else { return Ok(()) };
    let Some(saved) = locked.finished_round(menu)? else { return Ok(()) };
    drop(locked);
    if resolve::is_supplied(&options, menu)? {
        return Ok(());
    }
    let mut choices = Chunk::default();
    choices.push_labelled(CHOOSE.as_bytes(), b"", b"show the menu, without the earlier choices");
    choices.push_labelled(AGAIN.as_bytes(), b"", b"repeat every choice, and all that it does");
    let select = Select { choices: Choices::complete(choices), ..Select::default() };
    let labels = saved.labels.iter().map(|label| format!(" ({label})")).collect::<String>();
    let text = format!(
        "At {}, the script has already done {}{labels}. Repeat the finished rounds?",
        quoted(&menu.text),
        quoted(saved.reply.value.summary()),
    );
    let question = Question {
        id: Some("rounds".to_owned()),
        local: LocalOptions { no_cache: true, author: Author::Ask, ..LocalOptions::default() },
        ..Question::new(text, Kind::Select(select))
    };
    let answer = resolve::resolve(&options, &[question], Caller::Rounds).single()?;
    match options.lock()? {
        Some(mut locked) if answer.reply.value.is_any_of(&[AGAIN.into()]) => {
            locked.allow_repeating_rounds()
        }
        _ => Ok(()),
    }
}
