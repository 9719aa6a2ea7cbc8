//! `ask note`.

use crate::cli::messages::NoteArgs;
use crate::cli::questions::Common;
use crate::command_support;
use crate::command_support::asking;
use crate::digest::Digester;
use crate::error::{Exit, Failure, Result};
use crate::journal::Durability;
use crate::question::{Pause, Question};
use crate::resolve::{Caller, ResolveOptions, Wait};
use crate::style::Line;
use crate::system::{notes, watchers};
use crate::terminal::Tty;
use crate::text::level::Level;

pub fn run(NoteArgs { text, title, level, pause, timeout }: NoteArgs) -> Result<Exit> {
    let title = title.unwrap_or_default();
    notes::bypass_spinner();
    print(&title, &text, level)?;
    if !pause {
        return Ok(Exit::SUCCESS);
    }
    let mut options = asking::options(&Common { timeout, ..Common::default() })?;
    let (has_person, waits) = (options.headless.find_person().is_ok(), options.wait != Wait::Never);
    let kind = if waits { Pause::UntilAcknowledged } else { Pause::UntilEnter };
    let mut question = Question::pause("Press Enter to continue", kind);
    question.local.declared_key = Some(Digester::new("note").add(&title).add(&text).finish());
    let message = [title, text].join("\n").trim().to_owned();
    log_pause(&message, has_person || waits, &options);
    // If stderr is redirected, the person has not seen the message yet.
    if waits || !notes::goes_to_terminal() {
        question = question.with_detail(message);
    }
    if !waits {
        return wait_for_person(question, options).map(|_| Exit::SUCCESS);
    }
    options.supplied = Default::default();
    match asking::ask(&mut options, &[question], Caller::Pause).single() {
        Ok(answer) if answer.reply.is_no() => Ok(Exit::NO),
        Err(error) if error.failure != Failure::Timeout || !has_person => Err(error),
        _ => Ok(Exit::SUCCESS),
    }
}

/// Keeps the text in the log, since it may be an instruction that nobody has followed.
fn log_pause(message: &str, is_waited_for: bool, options: &ResolveOptions) {
    let Some(attempt) = &options.attempt else { return };
    let how = if is_waited_for { "pause" } else { "pause, passed with nobody there" };
    if let Err(error) = attempt.record_note(&format!("{how}: {message}"), Durability::Buffered) {
        notes::warn(format!("the pause is not kept: {}", error.cause));
    }
}

/// Counts a message as text that the script has printed, however it is shown.
pub fn count(title: &str, text: &str) {
    command_support::wait_for_filters();
    watchers::count(format!("{title}\n{text}\n").as_bytes());
}

pub fn print(title: &str, text: &str, level: Level) -> Result<()> {
    let theme = command_support::theme()?;
    count(title, text);
    // Without colour, only a word can tell the level.
    let word = match level {
        Level::Warn => "Warning",
        Level::Error => "Error",
        Level::Success => "Success",
        Level::Info => "",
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
    match asking::ask(&mut options, &[pause], Caller::Pause).single() {
        Err(error) if error.failure != Failure::Timeout => Err(error),
        answer => Ok(answer.is_err()),
    }
}
