//! Changes the comments that no longer ask, so that nobody answers them in vain.

use std::ptr;
use std::time::Duration;

use super::Asking;
use crate::journal::record::{Asked, PostedComment, Posting, Record, posting_slot};
use crate::journal::{Attempt, History, Run};
use crate::question::{Question, Reply, Source};
use crate::remote::forge::{Fault, Forge, comment, marks};
use crate::system::wait_limits::WaitLimits;
use crate::system::{notes, secrets};

/// How long a script is held up, at most, for a comment to be changed.
const PATIENCE: Duration = Duration::from_secs(10);
const REPLACED: &str = "Replaced by a newer question";

const WHY_REPLACED: &str = "the replies to the earlier comment do not count: it is too old, or the question or \
    something before it has changed";
const KEY_ADVICE: &str = "; if the output differs in every attempt, give the question a --key";

/// Replaces the instructions in a comment by its status.
pub fn withdraw(
    forge: &mut Forge,
    posted: &PostedComment,
    attempt: Option<&Attempt>,
    status: &str,
    how: Option<&str>,
) -> Result<(), Fault> {
    match forge.comment(posted.id) {
        Ok(found) => {
            // A no may come to a comment that `ask` has settled before, and approves no text.
            let is_ours =
                comment::digest(&found.body) == posted.body || status.starts_with(comment::REFUSED);
            let settle = if is_ours { comment::settled } else { comment::settled_after_edit };
            let how = how.map(secrets::mask);
            let text = settle(&found.body.replace('\r', ""), &posted.code, status, how.as_deref());
            if comment::digest(&text) != comment::digest(&found.body) {
                forge.edit(posted.id, &text)?;
            }
        }
        Err(fault) if fault.is_not_found() => {}
        Err(fault) => return Err(fault),
    }
    Ok(attempt.map_or(Ok(()), |attempt| attempt.run.note_withdrawn(&posted.code, None))?)
}

/// Like [`withdraw`], for where the script goes on whether or not that succeeds.
pub fn try_to_withdraw(
    forge: &mut Forge,
    posted: &PostedComment,
    attempt: Option<&Attempt>,
    status: &str,
    how: Option<&str>,
) {
    let limits = forge.set_limits(WaitLimits::starting_now(Some(PATIENCE), None));
    if let Err(fault) = withdraw(forge, posted, attempt, status, how) {
        notes::warn(format!("a comment still asks its question: {}", fault.into_error().cause));
    }
    forge.set_limits(limits);
}

/// Returns the status of an answered question, and the text that says more.
pub fn describe(
    reply: &Reply,
    source: Source,
    logins: Option<&[String]>,
    by: &str,
    question: Option<&Question>,
) -> (String, Option<String>) {
    let what = match reply.value.as_bool() {
        Some(true) => comment::APPROVED,
        Some(false) => comment::REFUSED,
        None => comment::ANSWERED,
    };
    // Text that was written elsewhere may not have been meant for everybody here.
    let may_repeat_value = logins.is_some() || question.is_some_and(|it| it.select().is_some());
    let value =
        (may_repeat_value && reply.value.as_bool().is_none()).then(|| reply.value.summary());
    match (logins, source) {
        (Some(logins), _) => (format!("{what} by {}", comment::names(logins)), value),
        (None, Source::Default | Source::Timeout) => {
            (format!("{what} by default, since nobody answered"), value)
        }
        (None, _) => {
            let how = [format!("by {by}")].into_iter().chain(value).collect::<Vec<_>>().join(": ");
            (format!("{what} elsewhere"), Some(how))
        }
    }
}

/// A comment that still asks, although its attempt has ended.
pub struct EarlierComment {
    run: Run,
    pub comment: PostedComment,
}

impl EarlierComment {
    fn note_withdrawn(&self) {
        let _ = self.run.note_withdrawn(&self.comment.code, None);
    }
}

/// Returns the comments with which earlier attempts, and the run before this one, have asked this.
pub fn earlier_comments(
    forge: &Forge,
    Asking { entry, options, .. }: Asking,
) -> Vec<EarlierComment> {
    let mut found = Vec::new();
    let Some((attempt, asked)) = options.attempt.as_ref().zip(entry.asked.as_ref()) else {
        return found;
    };
    let runs = attempt.run.store().runs_named(&attempt.token.name).unwrap_or_default();
    let own_and_previous = runs.iter().skip_while(|run| **run != attempt.run).take(2);
    for snapshot in own_and_previous.filter_map(|run| run.snapshot().ok()?) {
        let (Ok(history), is_own) = (&snapshot.history, snapshot.run == attempt.run) else {
            continue;
        };
        let mut postings = history.outstanding_postings();
        postings.retain(|(it, _)| {
            it.asked.name() == asked.name() && it.comment.address == forge.address.url()
        });
        // In a loop, this very question may have had another turn. Another run has other slots.
        let is_exact = |then: &Asked| match is_own {
            true => then.slot == asked.slot,
            false => {
                (&then.question, then.occurrence) == (&asked.question, asked.occurrence)
                    && then.id.is_some()
            }
        };
        let has_exact = postings.iter().any(|(it, _)| is_exact(&it.asked));
        for (Posting { asked: then, comment }, state) in postings {
            let is_over = if is_own { !state.is_of_last_attempt } else { !snapshot.running };
            if is_over && if has_exact { is_exact(then) } else { then.turn == asked.turn } {
                found.push(EarlierComment { run: snapshot.run.clone(), comment: comment.clone() });
            }
        }
    }
    found
}

/// Withdraws a comment that this process has not posted, and tells the run that has, if that is known.
pub fn withdraw_earlier(forge: &mut Forge, asking: Asking, comment: &PostedComment, status: &str) {
    try_to_withdraw(forge, comment, None, status, None);
    let earlier = earlier_comments(forge, asking);
    earlier
        .iter()
        .filter(|it| it.comment.id == comment.id)
        .for_each(EarlierComment::note_withdrawn);
}

/// Withdraws the comments whose place the `new` one takes: those of earlier attempts, and those that any
/// job has posted for another commit.
pub fn withdraw_replaced(
    forge: &mut Forge,
    asking: Asking,
    earlier: &[EarlierComment],
    new: &PostedComment,
) {
    let has_key = asking.entry.asked.as_ref().is_some_and(|asked| asked.has_key);
    for earlier in earlier {
        if asking.options.attempt.as_ref().is_some_and(|attempt| attempt.run == earlier.run) {
            notes::note([WHY_REPLACED, if has_key { "" } else { KEY_ADVICE }].concat());
        }
        try_to_withdraw(forge, &earlier.comment, None, REPLACED, None);
        earlier.note_withdrawn();
    }
    let of_other_jobs = asking.subject().map(|subject| forge.open_for_old_commits(&subject));
    for older in of_other_jobs.and_then(Result::ok).iter().flatten() {
        if older.author == new.author && older.id < new.id {
            try_to_withdraw(forge, older, None, REPLACED, None);
        }
    }
}

/// Takes the mark off a comment, so that the no there stands for no other job.
pub fn lift(forge: &mut Forge, posted: &PostedComment) -> Result<(), Fault> {
    let text = forge.comment(posted.id)?.body;
    let note = "This no has been set aside with `ask forget`.";
    marks::subject_mark_in(&text)
        .map_or(Ok(()), |mark| forge.edit(posted.id, &text.replace(mark, note)))
}

/// At the end of an attempt, withdraws the comments whose questions have been answered elsewhere, or
/// that the script has gone past.
pub fn withdraw_leftovers(attempt: &Attempt, has_succeeded: bool) {
    let Ok(Some(mut forge)) = Forge::from_environment() else { return };
    let Ok(history) = attempt.run.lock_existing().and_then(|journal| journal.history()) else {
        return;
    };
    let postings = history.outstanding_postings();
    let has_asked = postings.iter().any(|(_, state)| state.is_of_last_attempt);
    for (posting, state) in postings {
        let (status, how) = match answer_since(&history, posting, state.record) {
            _ if posting.comment.address != forge.address.url() => continue,
            Some(answered) => answered,
            None if state.is_of_last_attempt => continue,
            None if has_asked => (REPLACED.to_owned(), None),
            None if has_succeeded => ("No longer asked".to_owned(), None),
            None => continue,
        };
        try_to_withdraw(&mut forge, &posting.comment, Some(attempt), &status, how.as_deref());
        // No later attempt must take this comment up again.
        let slot = posting_slot(posting.asked.slot);
        if history.get(slot).is_some_and(|saved| ptr::eq(saved.record, state.record)) {
            let _ = attempt.run.note_withdrawn(&posting.comment.code, Some(slot));
        }
    }
}

fn answer_since(
    history: &History,
    posting: &Posting,
    record: &Record,
) -> Option<(String, Option<String>)> {
    let saved = history.get(posting.asked.slot).filter(|it| it.record.time >= record.time)?;
    let answer = saved.record.answer()?;
    let logins = answer.approval.as_ref().map(|approval| &approval.logins[..]);
    Some(describe(&answer.reply, answer.source, logins, answer.answerer(), None))
}
