//! `ask toast`.

use std::time::Instant;

use crate::cli::messages::ToastArgs;
use crate::command_support::{self, Invocation};
use crate::error::{Exit, Result};
use crate::journal::record::{Event, Record};
use crate::journal::{Attempt, Durability};
use crate::style::Line;
use crate::system::wait_limits::WaitLimits;
use crate::system::{notes, watchers};
use crate::terminal::toast::Toast;

pub fn run(ToastArgs { text, level }: ToastArgs) -> Result<Exit> {
    command_support::wait_for_filters();
    watchers::count(format!("{text}\n").as_bytes());
    let toast = Toast { level, text };
    if !toast.send() {
        notes::bypass_spinner();
        notes::write_styled([match command_support::theme() {
            Ok(theme) if notes::is_styled() => theme.toast(level, &toast.text),
            _ => Line::plain("ask: ") + toast.as_line(),
        }]);
    }
    // A message must neither hold up a script nor fail it.
    if let Err(error) = keep(toast) {
        notes::warn(format!("the toast is not kept: {}", error.cause));
    }
    Ok(Exit::SUCCESS)
}

fn keep(Toast { level, text }: Toast) -> Result<()> {
    let Some(attempt) = Invocation::read()?.token.map(Attempt::of) else { return Ok(()) };
    let at_once = WaitLimits { deadline: Some(Instant::now()), watched_pid: None };
    let Some(locked) = attempt.lock(at_once)? else { return Ok(()) };
    locked.journal.append(&Record::now(Event::Toast { level, text }), Durability::Buffered)
}
