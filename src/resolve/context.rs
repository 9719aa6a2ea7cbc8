//! Finds out what has come before a question, besides answers and steps.

use std::time::Duration;

use super::ResolveOptions;
use crate::digest::{Digest, Digester};
use crate::journal::Token;
use crate::process::watch::{filters, logs};
use crate::question::{Author, Question};
use crate::resume::answers::Context;
use crate::system::watchers::{PATIENCE, PrintedEnd, Reading, Request};

/// Even a question whose time is up waits this long to learn what has been printed.
const SHORTEST_WAIT: Duration = Duration::from_millis(500);

/// Call this once for each call that asks, since it also marks where the recent text ends.
pub fn read(options: &ResolveOptions, questions: &[Question]) -> Context {
    let Some(attempt) = &options.attempt else { return Context::default() };
    let token = &attempt.token;
    let patience =
        options.wait_limits.time_left().unwrap_or(PATIENCE).clamp(SHORTEST_WAIT, PATIENCE);
    let context = Context { script: Some(token.script.clone()), ..Context::default() };
    let call =
        Digester::new("call").add_all(questions.iter().map(|it| it.key(token.scope))).finish();
    // A resumed script does not ask a finished step's question, so that must leave no trace.
    let call = questions.iter().all(|it| it.local.author != Author::Step).then_some(call);
    let Some(readings) = readings(token, call, patience) else { return context };
    // With the scope in them, the digests of one text differ from run to run.
    let combine = |part: fn(&Reading) -> _| {
        Some(Digester::new("printed").add(token.scope).add_all(readings.iter().map(part)).finish())
    };
    Context {
        printed: combine(|reading| reading.all),
        recent: combine(|reading| reading.recent),
        has_keys: readings.iter().any(|reading| reading.has_keys),
        ..context
    }
}

/// Asks each watcher, from the inside out. It returns `None` if any text may have been missed.
fn readings(token: &Token, call: Option<Digest>, patience: Duration) -> Option<Vec<Reading>> {
    let watchers: Vec<_> = token.watchers.as_ref()?.iter().map(|it| it.watcher.clone()).collect();
    let (mut readings, mut question) = (Vec::new(), call);
    let mut is_complete = logs::count(watchers.first()?, token.pid).is_ok();
    for enclosing in token.watchers.as_ref()? {
        is_complete = is_complete && filters::wait_for_text(token.pid, &watchers, patience);
        let reply = enclosing.watcher.request(&Request::Read { question }, &[], patience).ok()?;
        readings.push(serde_json::from_slice(&reply).ok()?);
        // A resumed script skips a `--once` step, so its questions must leave no trace outside.
        if enclosing.is_once {
            question = None;
        }
    }
    is_complete.then_some(readings)
}

/// Returns the last lines that the script has printed, once those have passed its filters.
pub fn last_printed(token: &Token) -> Vec<PrintedEnd> {
    let watchers: Vec<_> = token.watchers.iter().flatten().map(|it| it.watcher.clone()).collect();
    let Some(innermost) = watchers.first() else { return Vec::new() };
    let _ = logs::count(innermost, token.pid);
    filters::wait_for_text(token.pid, &watchers, PATIENCE);
    let reply = innermost.request(&Request::LastLines, &[], PATIENCE);
    serde_json::from_slice(&reply.unwrap_or_default()).unwrap_or_default()
}
