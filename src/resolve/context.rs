//! Finds out what has come before a question, besides answers and steps.

use std::time::Duration;

use super::ResolveOptions;
use crate::digest::{Digest, Digester};
use crate::journal::record::Format3Context;
use crate::journal::{EnclosingWatcher, Situation, Token};
use crate::printed::Fingerprint;
use crate::process::watch::blind::{Arrival, Stderr};
use crate::process::watch::logs;
use crate::question::{Author, Question};
use crate::resume::output::{Printed, PrintedPart};
use crate::resume::{Context, Sighting};
use crate::system::watchers::{PATIENCE, PrintedEnd, Reading, Request};
use crate::system::{processes, streams};
use crate::text::Bytes;

/// Even a question whose time is up waits this long to learn what has been printed.
const SHORTEST_WAIT: Duration = Duration::from_millis(500);

/// Call this once for each call that asks, since it also marks where the recent text ends. It
/// returns the text of the last line too.
pub fn read(options: &ResolveOptions, questions: &[Question]) -> (Situation, Vec<Bytes>) {
    let Some(attempt) = &options.attempt else { return Default::default() };
    let (token, salt) = (&attempt.token, attempt.run.salt());
    let patience =
        options.wait_limits.time_left().unwrap_or(PATIENCE).clamp(SHORTEST_WAIT, PATIENCE);
    let mut situation = Situation {
        context: Context {
            basis: Some(token.basis()),
            has_unseen_script: token.setup.has_unseen_script,
            last_line: if token.watchers.is_some() {
                Sighting::Missed
            } else {
                Sighting::NotWatched
            },
            ..Context::default()
        },
        format3: token.format3.as_ref().map(|_| Format3Context::default()),
        has_approvers: options.approvers.is_some(),
    };
    let call =
        Digester::new("call").add_all(questions.iter().map(|it| it.identity(token.scope))).finish();
    // A resumed script does not ask a finished step's question, so that must leave no trace.
    let call = questions.iter().all(|it| it.local.author != Author::Step).then_some(call);
    let Some((readings, arrival)) = readings(token, call, patience, stderr_of(questions)) else {
        return (situation, Vec::new());
    };

    let summaries = readings.iter().map(|reading| &reading.summary);
    let last = summaries.clone().find(|it| it.last_line.is_new).or(summaries.clone().next_back());
    let context = &mut situation.context;
    context.printed = (arrival == Arrival::Complete).then(|| printed(token, &readings, salt));
    context.recent = Some(Fingerprint::salted(summaries.map(|it| &it.recent), salt));
    context.last_line =
        last.map_or(Sighting::Missed, |it| Sighting::Seen(it.last_line.salted(salt)));
    context.had_key_presses = readings.iter().any(|reading| reading.had_key_presses);
    if let Some(format3) = &mut situation.format3 {
        let combine = |index: usize| {
            let digests = readings.iter().map(|reading| Some(reading.exact?[index]));
            let digests = digests.collect::<Option<Vec<_>>>()?;
            Some(Digester::new("printed").add(token.scope).add_all(digests).finish())
        };
        (format3.printed, format3.recent, format3.had_key_presses) = (
            combine(0).filter(|_| arrival == Arrival::Complete),
            combine(1),
            context.had_key_presses,
        );
    }
    (situation, last.map(|it| it.last_text.clone()).unwrap_or_default())
}

fn printed(token: &Token, readings: &[Reading], salt: Digest) -> Printed {
    let digests = readings.iter().map(|reading| reading.summary.digest);
    let part = |(reading, enclosing): (&Reading, &EnclosingWatcher)| {
        let ((file, length), unfinished) = (reading.stored?, reading.summary.unfinished.clone());
        Some(PrintedPart { file, length, unfinished, step: enclosing.step })
    };
    let parts = readings.iter().zip(token.watchers.as_deref().unwrap_or_default()).rev().map(part);
    Printed {
        digest: Digester::new("printed").add(salt).add_all(digests).finish(),
        parts: parts.collect::<Option<_>>().unwrap_or_default(),
    }
}

fn stderr_of(questions: &[Question]) -> Stderr {
    let prints_nothing = |it: &Question| it.confirm().is_some() && it.gate().is_none();
    // whiptail and dialog print their answers on stderr.
    let may_use_stderr = |it: &Question| match &it.adopted {
        Some(adopted) => !adopted.is_read,
        None => streams::are_outputs_one_file(),
    };
    let is_free = questions.iter().all(|it| prints_nothing(it) || !may_use_stderr(it));
    if is_free { Stderr::Free } else { Stderr::MayHoldAnswer }
}

/// Asks each watcher, from the inside out. It returns `None` if text is known to be missing.
fn readings(
    token: &Token,
    call: Option<Digest>,
    patience: Duration,
    stderr: Stderr,
) -> Option<(Vec<Reading>, Arrival)> {
    let watchers = token.watchers.as_ref()?;
    let (mut readings, mut question) = (Vec::new(), call);
    let mut arrival = match logs::count(&watchers.first()?.watcher, token.pid) {
        Ok(()) => Arrival::Complete,
        Err(_) => Arrival::Incomplete,
    };
    for (index, enclosing) in watchers.iter().enumerate() {
        // Reading a step's watcher may send more text on its way. A checkpoint has passed them all.
        if arrival == Arrival::Complete && (index == 0 || processes::can_be_seen()) {
            arrival = token.wait_for_text(patience, stderr);
        }
        let reply = enclosing.watcher.request(&Request::Read { question }, &[], patience).ok()?;
        readings.push(serde_json::from_slice(&reply).ok()?);
        // A resumed script skips a `--once` step, so its questions must leave no trace outside.
        if enclosing.is_once {
            question = None;
        }
    }
    (arrival != Arrival::Incomplete).then_some((readings, arrival))
}

/// Returns the last lines that the script has printed, once those have passed its filters.
pub fn last_printed(token: &Token) -> Vec<PrintedEnd> {
    let Some(innermost) = token.watchers.iter().flatten().next() else { return Vec::new() };
    let _ = logs::count(&innermost.watcher, token.pid);
    token.wait_for_text(PATIENCE, Stderr::MayHoldAnswer);
    let reply = innermost.watcher.request(&Request::LastLines, &[], PATIENCE);
    serde_json::from_slice(&reply.unwrap_or_default()).unwrap_or_default()
}
