//! Answers that the caller supplies: a variable, an answers file, or a line of stdin.

use crate::digest::Digest;
use crate::environment;
use crate::error::{Error, Result};
use crate::formats::answers_file::{AnswersFile, FileEntry, SuppliedAnswer, SuppliedValue};
use crate::journal::{Counter, LockedAttempt, Pointer};
use crate::question::{Author, CustomAnswer, EnteredAt, Question, RawAnswer, Reply, text_digest};
use crate::system::secrets;
use crate::text::decode::without_bom;
use crate::text::{Bytes, quoted};

#[derive(Default)]
pub struct Supplied {
    pub file: Option<AnswersFile>,
    /// `--stdin` is given.
    pub reads_stdin: bool,
}

impl Supplied {
    /// Returns the entry of the answers file that matches a question of this call.
    pub(super) fn file_entry(
        &self,
        question: &Question,
        call: &[Question],
        locked: Option<&LockedAttempt>,
    ) -> Result<Option<&FileEntry>> {
        let Some(file) = &self.file else { return Ok(None) };
        let names = || question.id.iter().chain([&question.text]);
        // An export has the names as they were stored.
        let names: Vec<_> = names().cloned().chain(names().map(|it| secrets::mask(it))).collect();
        let was_asked = |key: &str| {
            locked.is_some_and(|it| it.state.count(Counter::Turn(key)).is_ok_and(|turns| turns > 0))
        };
        file.entry_for(&names, |key| call.iter().any(|other| other.name() == key) || was_asked(key))
    }

    /// If an unused entry was written for this question with other numbers in it, such as another
    /// machine's address, this returns the entry that would fit.
    pub(super) fn near_miss(&self, question: &Question, locked: &LockedAttempt) -> Option<String> {
        let has_answer_left = |entry: &&FileEntry| {
            let matched = locked.state.count(Counter::Matched(&entry.key)).unwrap_or(0);
            matched == 0 || entry.is_used_up_at(u64::MAX) && !entry.is_used_up_at(matched + 1)
        };
        let (entries, text) =
            (self.file.iter().flat_map(|file| &file.entries), secrets::mask(&question.text));
        entries
            .filter(has_answer_left)
            .find_map(|entry| entry.rewritten_for(&text, !question.is_secret()))
    }

    /// Returns the first supplied answer there is. `turn` counts the questions that have matched the
    /// file's entry, and `line` is the question's line of stdin.
    pub(super) fn find(
        &self,
        question: &Question,
        entry: Option<&FileEntry>,
        turn: Option<u64>,
        line: Option<&Bytes>,
    ) -> Result<Option<SuppliedAnswer>> {
        let answer = |raw, origin| {
            Some(SuppliedAnswer { value: SuppliedValue::Answer(raw), origin, given_for: None })
        };
        if let Some(variable) = question.variable()
            && let Some(value) = environment::supplied_answer(&variable)
            && value != b"\r"
        {
            // It may have been read from a file with Windows line ends. A choice may really end so.
            let value = match question.select() {
                Some(select) if select.custom_answer != CustomAnswer::Anyone => value,
                _ => value.strip_suffix(b"\r").unwrap_or(value),
            };
            return Ok(answer(RawAnswer::Lines(without_bom(value).into()), variable));
        }
        if let Some(file) = &self.file
            && let Some(entry) = entry
            && let Some(supplied) = file.value(entry, turn)?
        {
            check_surroundings(&supplied, question)?;
            check_initial_text(&supplied, question)?;
            return Ok(Some(supplied));
        }
        Ok(line
            .and_then(|line| answer(RawAnswer::One(line.clone()), "the line on stdin".to_owned())))
    }
}

/// Returns which of an entry's values is this question's, counted from 1.
pub(super) fn next_turn(
    locked: &LockedAttempt,
    entry: &FileEntry,
    question: &Question,
) -> Result<u64> {
    if !entry.goes_by_line() {
        return Ok(locked.state.count(Counter::Matched(&entry.key))? + 1);
    }
    let lines = question.adopted.as_ref().map(|it| it.masked(&secrets::known()).after);
    let is_free =
        |turn| locked.state.count(Counter::Taken(&entry.key, turn)).is_ok_and(|it| it == 0);
    Ok(entry.turn_after(&lines.unwrap_or_default(), is_free))
}

pub(super) fn take_turn(locked: &mut LockedAttempt, entry: &FileEntry, turn: u64) -> Result<()> {
    if entry.goes_by_line() {
        locked.state.increment(Counter::Taken(&entry.key, turn))?;
    }
    locked.state.increment(Counter::Matched(&entry.key)).map(drop)
}

/// Steps are named after data, so two names such as `web-1` and `web.1` can meet in one variable.
pub(super) fn check_one_step_each(
    locked: &mut LockedAttempt,
    question: &Question,
    variable: &str,
) -> Result<()> {
    if question.local.author != Author::Step {
        return Ok(());
    }
    let (first, own) = (Pointer::ConfirmedBy(variable), Digest::of_value(question.name()));
    if locked.state.slot(first)?.is_none_or(|id| id == own) {
        return locked.state.set_slot(first, Some(own));
    }
    let cause = format!(
        "{variable} has answered for another step, so it is unclear whether it is meant for {}",
        quoted(question.name())
    );
    Err(Error::invalid(cause).hint("use --answers, where each id is written as it is"))
}

/// Fails if an exported answer was given to another question of the same text.
fn check_surroundings(supplied: &SuppliedAnswer, question: &Question) -> Result<()> {
    let Some(given) = &supplied.given_for else { return Ok(()) };
    let now = question.adopted.clone().unwrap_or_default().masked(&secrets::known());
    for (field, then, now) in
        [("title", &given.title, &now.title), ("backtitle", &given.backtitle, &now.backtitle)]
    {
        if let Some(then) = then.as_ref().filter(|then| !given.fits(then, now)) {
            return Err(mismatch(supplied, question, field, then, now));
        }
    }
    let messages = std::slice::from_ref(&now.message);
    for (field, then, now) in
        [("message", &given.message, messages), ("after", &given.after, &now.after)]
    {
        if let Some(then) =
            then.as_ref().filter(|then| !now.iter().any(|it| text_digest::matches(then, it)))
        {
            return Err(mismatch(supplied, question, field, then, now.first().map_or("", |it| it)));
        }
    }
    if given.is_secret == question.is_secret() || supplied.value == SuppliedValue::Cancelled {
        return Ok(());
    }
    let [then, now] = [given.is_secret, question.is_secret()]
        .map(|is_secret| if is_secret { "a secret" } else { "no secret" });
    let cause =
        format!("the answer to {} is {then}, but {now} is asked for", quoted(&question.text));
    Err(Error::invalid(cause).at(&supplied.origin).hint(EXPORT_AGAIN))
}

/// Fails if an exported answer only repeats what the script had filled in, such as the machine's address,
/// and the script now fills in something else. A value that has been edited in the file is somebody's choice.
fn check_initial_text(supplied: &SuppliedAnswer, question: &Question) -> Result<()> {
    let Some(then) = supplied.given_for.as_ref().and_then(|it| it.initial.as_deref()) else {
        return Ok(());
    };
    let now = question.initial_text().unwrap_or_default();
    let is_unedited = matches!(
        &supplied.value,
        SuppliedValue::Answer(RawAnswer::One(text) | RawAnswer::Lines(text)) if text.lossy() == then
    );
    if then == now || !is_unedited {
        return Ok(());
    }
    Err(mismatch(supplied, question, "initial", then, &secrets::mask(now))
        .hint(r#"or, to take what the script fills in, write "value": null and pass --defaults"#))
}

/// Fails if the tag or number in an exported answer now picks another item.
pub(super) fn check_labels(
    supplied: &SuppliedAnswer,
    question: &Question,
    reply: &Reply,
) -> Result<()> {
    let Some(given) = &supplied.given_for else { return Ok(()) };
    let Some(then) = &given.labels else { return Ok(()) };
    let now = question.labels_of(reply, &secrets::known());
    if then.iter().all(|then| now.iter().any(|now| given.fits(then, now)))
        && now.iter().all(|now| then.iter().any(|then| given.fits(then, now)))
    {
        return Ok(());
    }
    Err(mismatch(supplied, question, "label", &then.join(", "), &now.join(", ")))
}

const EXPORT_AGAIN: &str = "answer the script by hand, and export it again";

fn mismatch(
    supplied: &SuppliedAnswer,
    question: &Question,
    field: &str,
    then: &str,
    now: &str,
) -> Error {
    let what = match field {
        "after" => "line before it",
        "initial" => "initial text",
        _ => field,
    };
    let [text, then_quoted, now] = [&question.text, then, now].map(quoted);
    Error::invalid(match text_digest::is_one(then) {
        true => format!("the answer to {text} was given for another {what} than {now}"),
        false => format!(
            "the answer to {text} was given for the {what} {then_quoted}, which is now {now}"
        ),
    })
    .at(&supplied.origin)
    .hint(EXPORT_AGAIN)
    .hint(format!(r#"or, if that makes no difference, write "{field}": null"#))
}

pub(super) fn is_yes(supplied: &SuppliedAnswer, question: &Question) -> bool {
    let SuppliedValue::Answer(raw) = &supplied.value else { return false };
    question.accept(raw, EnteredAt::Elsewhere).is_ok_and(|reply| reply.is_yes())
}
