//! `ask note`.

use super::{asking, invocation};
use crate::cli::messages::NoteArgs;
use crate::cli::questions::Common;
use crate::error::{Exit, Failure, Result};
use crate::question::{Digester, Pause, Question};
use crate::resolve::{Caller, ResolveOptions, Wait};
use crate::style::Line;
use crate::system::{notes, watchers};
use crate::terminal::Tty;
use crate::text::level::Level;

pub fn run(NoteArgs { text, title, level, pause, timeout }: NoteArgs) -> Result<Exit> {
    let title = title.unwrap_or_default();
    notes::bypass_spinner();
    print(&title, &text, level)?;
    if pause {
        let mut question = Question::pause("Press Enter to continue", Pause::UntilEnter);
        question.local.declared_key = Some(Digester::new("note").add(&title).add(&text).finish());
        // If stderr is redirected, the person has not seen the message yet.
        let unseen = if notes::goes_to_terminal() {
            String::new()
        } else {
            [title, text].join("\n").trim().to_owned()
        };
        wait_for_person(
            question.with_detail(unseen),
            asking::options(&Common { timeout, ..Common::default() })?,
        )?;
    }
    Ok(Exit::SUCCESS)
}

/// Has a message count as text that the script has printed, however it is shown.
pub fn count(title: &str, text: &str) {
    watchers::count(format!("{title}\n{text}\n").as_bytes());
}

pub fn print(title: &str, text: &str, level: Level) -> Result<()> {
    let theme = invocation::theme()?;
    count(title, text);
    // Without colour, only a word can tell the level.
    let word = match level {
        Level::Warn => "Warning",
        Level::Error => "Error",
        _ => "",
    };
    let title = &match title {
        "" => word.to_owned(),
        _ if notes::has_colour() || title.starts_with(word) => title.to_owned(),
        _ => format!("{word}: {title}"),
    };
    if theme.is_plain {
        notes::write_styled(Line::from_text(title).chain(Line::from_text(text)));
    } else {
        // In a log, a long line is left whole so that it can be searched for.
        let columns = if notes::goes_to_terminal() { Tty::line_width() } else { 1000 };
        notes::write_styled(theme.framed(title, text, level, columns));
    }
    Ok(())
}

/// Waits until a person acknowledges a pause. It passes if nobody is there, if time runs out, or if
/// an earlier attempt has it acknowledged, and says whether time ran out.
pub fn wait_for_person(pause: Question, mut options: ResolveOptions) -> Result<bool> {
    if options.headless.find_person().is_err() {
        return Ok(false);
    }
    (options.wait, options.supplied) = (Wait::Never, Default::default());
    match asking::ask(&mut options, &[pause], Caller::Command).single() {
        Err(error) if error.failure != Failure::Timeout => Err(error),
        answer => Ok(answer.is_err()),
    }
}
