//! What a change invalidates. These functions do no I/O.
//!
//! An approval is a saved yes. It was about everything that came before it, so:
//!
//! 1. A new or different answer, or a `--once` step that runs and succeeds, invalidates every
//!    approval that the attempt has not reached yet.
//! 2. An answer that replaces a different one also invalidates the finished steps that were saved
//!    after the old one and that the attempt has not reached yet.
//! 3. Forgetting an answer invalidates all approvals and finished steps that were saved after it.
//!
//! An answer that equals the previous one is no change. What is invalidated stays so, even if the
//! old answer comes back. A step that declares its inputs with `--key` depends on no answer.
//!
//! A second check, which an approval must pass as well, is in [`super::situation`].

use std::borrow::Borrow;

use super::record::{Event, Invalidation, Open, Record, Slot};
use super::{History, Saved};
use crate::question::{Author, Value};

/// How an answer compares with what its slot held before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    /// Rule 1 applies.
    New,
    /// Rules 1 and 2 apply.
    Replaced,
}

/// Compares an answer with the earlier content of its slot. An Esc has no value.
pub fn change_of(
    author: Author,
    earlier: Option<&Saved<impl Borrow<Record>>>,
    value: Option<&Value>,
) -> Change {
    let is_same = |earlier: &Record| match &earlier.event {
        Event::Answer(answer) => value == Some(&answer.reply.value),
        _ => value.is_none(),
    };
    match earlier {
        _ if author == Author::Ask => Change::None,
        Some(earlier) if is_same(earlier.record.borrow()) => Change::None,
        Some(earlier) if earlier.is_in_effect() => Change::Replaced,
        _ => Change::New,
    }
}

/// Says whether this is a finished step that rules 2 and 3 apply to.
pub fn depends_on_answers(saved: &Saved<impl Borrow<Record>>) -> bool {
    saved.finished_step().is_some_and(|end| !end.step.identity.is_some_and(|it| it.declares_inputs))
}

/// Returns all valid approvals, oldest first.
pub fn approvals(history: &History) -> Vec<Slot> {
    slots_where(history, |_, saved| saved.is_valid_approval())
}

/// Returns all finished steps that depend on answers, oldest first.
pub fn dependent_steps(history: &History) -> Vec<Slot> {
    slots_where(history, |_, saved| depends_on_answers(saved))
}

fn slots_where(history: &History, is_wanted: impl Fn(Slot, &Saved<&Record>) -> bool) -> Vec<Slot> {
    let saved = history.saved().into_iter();
    saved.filter(|(slot, saved)| is_wanted(*slot, saved)).map(|(slot, _)| slot).collect()
}

/// Applies rules 1 and 2 to an answer from `ask answer`. It may come at any time, so "reached" means
/// reached before its question was opened.
pub fn after_remote_answer(history: &History, open: &Open, value: &Value) -> Vec<Slot> {
    let question = open.asked.slot;
    let change = change_of(open.asked.author, history.get(question).as_ref(), Some(value));
    let reached_at = |slot| history.attempts.last()?.reached.get(&slot).copied();
    let opened_at = reached_at(question).unwrap_or(usize::MAX);
    let was_reached = |slot: Slot, saved: &Saved<&Record>| {
        if open.asked.is_format_1() {
            // Format 1 has no record of replays, and lists the slots in the open question instead.
            let came_later = reached_at(slot).is_some_and(|number| number > opened_at);
            return open.passed.contains(&slot) || saved.is_valid_approval() && !came_later;
        }
        // The script never comes to the questions and steps inside a step that it skips.
        let was_skipped = |&step: &Slot| {
            let number = reached_at(step).filter(|&number| number < opened_at);
            number
                .is_some_and(|number| !matches!(history.record(number).event, Event::StepStart(_)))
        };
        reached_at(slot).is_some_and(|number| number < opened_at)
            || saved.record.within().iter().any(was_skipped)
    };
    slots_where(history, |slot, saved| {
        let is_affected = match change {
            _ if slot == question => false,
            Change::None => false,
            Change::New => saved.is_valid_approval(),
            Change::Replaced => {
                saved.is_valid_approval()
                    || depends_on_answers(saved)
                        && history.saved_since(slot) > history.saved_since(question)
            }
        };
        is_affected && (!was_reached(slot, saved) || open.ahead.contains(&slot))
    })
}

/// Applies rule 3, and returns the record that `ask forget` appends.
pub fn forgetting(history: &History, forgotten: &[Slot]) -> Record {
    let saved = |slot: &Slot| history.get(*slot);
    let is_answer = |slot: &&Slot| {
        saved(slot).is_some_and(|it| it.is_in_effect() && it.record.answer().is_some())
    };
    let earliest =
        forgotten.iter().filter(is_answer).filter_map(|&slot| history.saved_since(slot)).min();

    // A finished step around a forgotten question would be skipped, and the question with it.
    let enclosing = forgotten.iter().filter_map(saved).flat_map(|it| it.record.within());
    let enclosing =
        enclosing.filter(|step| saved(step).is_some_and(|it| it.finished_step().is_some()));
    let mut direct: Vec<_> = forgotten.iter().chain(enclosing).copied().collect();
    direct.sort_unstable();

    let mut dependents = slots_where(history, |slot, saved| {
        (saved.is_valid_approval() || depends_on_answers(saved))
            && earliest.is_some_and(|earliest| history.saved_since(slot) > Some(earliest))
            && direct.binary_search(&slot).is_err()
    });
    dependents.sort_unstable();
    direct.extend(&dependents);
    Record::invalidating(Event::Invalidate { reason: Invalidation::Forgotten, dependents }, direct)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::testing::{Story, slot};

    #[test]
    fn only_a_different_value_from_the_script_is_a_change() {
        let history = Story::new().attempt().text("env", "test").history();
        let change = |author, name, text: &str| {
            change_of(author, history.get(slot(name)).as_ref(), Some(&Value::Text(text.into())))
        };
        assert_eq!(change(Author::Script, "env", "test"), Change::None);
        assert_eq!(change(Author::Script, "env", "prod"), Change::Replaced);
        assert_eq!(change(Author::Script, "tag", "v1"), Change::New);
        assert_eq!(change(Author::Ask, "env", "prod"), Change::None);
    }

    #[test]
    fn forgetting_invalidates_what_was_saved_after_the_answer() {
        let story = Story::new()
            .attempt()
            .yes("before")
            .text("env", "test")
            .step("build")
            .keyed_step("keyed");
        let history = story.text("tag", "v1").yes("go").history();
        let record = forgetting(&history, &[slot("env")]);
        let mut expected = ["env", "build", "go"].map(slot);
        expected.sort();
        assert_eq!(record.invalidates, expected);
        assert_eq!(record.invalidation_of(slot("env")), Invalidation::Forgotten);
        assert_eq!(record.invalidation_of(slot("build")), Invalidation::EarlierAnswerForgotten);
    }

    #[test]
    fn a_remote_answer_spares_what_the_attempt_had_reached() {
        let first = Story::new()
            .attempt()
            .text("env", "test")
            .step("build")
            .yes("early")
            .step("pack")
            .yes("late");
        let history = first.attempt().replay("build").replay("early").open("env").history();
        let answer = |text: &str| {
            after_remote_answer(&history, history.unanswered()[0], &Value::Text(text.into()))
        };
        assert_eq!(answer("prod"), ["pack", "late"].map(slot));
        assert_eq!(answer("test"), []);
    }
}
