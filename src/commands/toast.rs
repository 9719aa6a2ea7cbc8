//! `ask toast`.

use std::time::Instant;

use crate::cli::Environment;
use crate::cli::questions::ToastArgs;
use crate::error::{Exit, Result};
use crate::journal::record::{Event, Record};
use crate::journal::{Attempt, Durability};
use crate::system::{streams, wait_limits::WaitLimits};
use crate::terminal::toast::Toast;

pub fn run(ToastArgs { text, level }: ToastArgs) -> Result<Exit> {
    let toast = Toast { level, text };
    if !toast.send() {
        streams::warn(toast.as_line());
    }
    // A message must neither hold up a script nor fail it.
    if let Err(error) = keep(toast) {
        streams::warn(format!("the toast is not kept: {}", error.cause));
    }
    Ok(Exit::SUCCESS)
}

fn keep(Toast { level, text }: Toast) -> Result<()> {
    let Some(attempt) = Environment::read()?.token.map(Attempt::of) else { return Ok(()) };
    let at_once = WaitLimits { deadline: Some(Instant::now()), watched_pid: None };
    let Some(ledger) = attempt.ledger(at_once)? else { return Ok(()) };
    ledger.journal.append(&Record::now(Event::Toast { level, text }), Durability::Buffered)
}
