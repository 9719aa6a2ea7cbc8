//! Each question and step in these tests is known by a word: `name` or `name=value`. A name that
//! ends in `?` is a confirm, one that ends in `??` has a key, and one that ends in `!` is a step.

use super::output::LineFiles;
use super::setup::Basis;
use super::steps::{Likeness, Plan, SavedStep, Starting, StepState, WhyRun};
use super::*;

fn slot(name: &str) -> Slot {
    Digest::of_value(name)
}

fn fact(word: &str) -> Fact {
    let (name, value) = word.split_once('=').unwrap_or((word, "yes"));
    let kind = match name.as_bytes() {
        _ if value.is_empty() => return Fact::nothing(slot(name)),
        [.., b'!'] => FactKind::Execution { name: slot(name.trim_start_matches(char::is_numeric)) },
        [.., b'?'] => FactKind::Confirm { has_key: name.ends_with("??") },
        _ => FactKind::Answer,
    };
    let answer = PlainAnswer { name: slot(name), value: slot(value) };
    Fact {
        slot: slot(name),
        value: slot(value),
        kind,
        answer: (!name.ends_with('!')).then_some(answer),
    }
}

/// Describes an attempt that saves all it receives. `+word` only opens a question.
fn earlier(words: &str) -> EarlierAttempt {
    let mut attempt = EarlierAttempt { has_changed_something: true, ..EarlierAttempt::default() };
    for (moment, word) in (1..).zip(words.split_whitespace()) {
        let fact = fact(word.trim_start_matches('+'));
        if attempt.opened.iter().all(|(_, slot, _)| *slot != fact.slot) {
            attempt.opened.push((moment, fact.slot, fact.kind));
        }
        if word.starts_with('+') {
            continue;
        }
        attempt.received.push((moment, fact));
        let item = SavedItem { slot: fact.slot, moment };
        match fact.kind {
            FactKind::Confirm { .. } => attempt.yeses.push(item),
            FactKind::Execution { name } => {
                let (slot, command) = (Some(fact.slot), Some(fact.slot));
                let step = Try { name, slot, command, has_key: false, is_first: true };
                attempt.tries.push(step);
                attempt.steps.push((item, step));
            }
            _ => {}
        }
    }
    attempt
}

fn after(attempts: &[&str], received: &str) -> HashMap<Digest, u128> {
    let mut memory = prepare(&attempts.iter().map(|words| earlier(words)).collect::<Vec<_>>());
    received.split_whitespace().for_each(|word| Comparison(&mut memory).receive(fact(word)));
    memory
}

fn holds(attempt: &str, received: &str, yes: &str) -> bool {
    Comparison(&mut after(&[attempt], received)).check_yes(slot(yes)).is_ok()
}

struct NoFiles;

impl LineFiles for NoFiles {
    fn read(&self, _: Digest, _: Option<u64>) -> Option<crate::printed::Lines> {
        None
    }
}

fn plan_with(
    attempts: &[&str],
    received: &str,
    step: &str,
    keys: Keys,
    likeness: Likeness,
) -> Plan {
    let basis = &Basis::default();
    let saved = SavedStep {
        slot: slot(step),
        state: StepState::Finished,
        likeness,
        invalidation: None,
        basis: Some(basis),
        fits_any_command: false,
        is_new_mark: false,
    };
    let name = slot(step.trim_start_matches(char::is_numeric));
    let run =
        Background { log: &Default::default(), exceptions: &Default::default(), files: &NoFiles };
    steps::plan(
        &mut after(attempts, received),
        run,
        Starting { name, keys, basis, is_name_reused: false },
        saved,
    )
}

fn plan(attempts: &[&str], received: &str, step: &str) -> Plan {
    plan_with(attempts, received, step, Keys::None, Likeness::Same)
}

#[test]
fn a_yes_holds_after_the_same_facts_or_fewer_in_any_order() {
    for received in ["env=test build!", "build! env=test", "env=test", ""] {
        assert!(holds("env=test build! go?", received, "go?"), "{received}");
    }
}

#[test]
fn a_yes_falls_with_a_fact_that_is_new_changed_late_or_lost() {
    for received in ["tag=v1", "env=prod", "build!=again", "late=x", "env=", "other="] {
        assert!(!holds("env=test build! go? late=x", received, "go?"), "{received}");
    }
}

#[test]
fn a_question_that_had_no_answer_then_need_not_have_one_now() {
    assert!(holds("extra= go?", "extra=", "go?"));
    assert!(holds("+extra go?", "extra=", "go?"));
    assert!(!holds("+extra +go? go? extra=x", "extra=x", "go?"));
    assert!(holds("+extra +go? extra=x go?", "extra=x", "go?"));
}

#[test]
fn confirms_that_were_open_together_do_not_count_against_each_other() {
    for received in ["b?", "b?=no", "b?="] {
        assert!(holds("+a? +b? a? b?", received, "a?"), "{received}");
    }
    assert!(!holds("+a? a? +b? b?", "b?", "a?"));
    assert!(!holds("+a? +b? a? b?", "b? deploy!", "a?"));
}

#[test]
fn with_keys_neither_does_what_follows_one_of_them() {
    let parked = "build! +a?? +b?? a?? b??";
    assert!(holds(parked, "build! a?? deploy! note=x", "b??"));
    assert!(!holds(parked, "build! deploy! a??", "b??"));
    assert!(!holds("a?? b??", "a?? deploy!", "b??"));
}

#[test]
fn what_follows_a_confirm_still_counts_if_it_replaces_something() {
    assert!(!holds("+a?? 1build! +b?? a?? b??", "a?? 2build!", "b??"));
    assert!(!holds("+a?? +env +b?? a?? env=test b??", "a?? env=prod", "b??"));
    assert!(!holds("+a?? +env +b?? a?? b?? env=prod", "a?? env=prod", "b??"));
}

#[test]
fn a_step_is_out_of_date_only_if_something_before_it_is_replaced() {
    let ran = ["env=test 1build! upload! late=x"];
    for received in ["", "env=test tag=v1", "1build! lint!", "env=test late=y", "env="] {
        assert_eq!(plan(&ran, received, "upload!"), Plan::Skip, "{received}");
    }
    for (received, change) in [
        ("env=prod", Change::Answer { slot: slot("env"), value: Some(slot("prod")) }),
        ("other=x", Change::Answer { slot: slot("env"), value: None }),
        ("2build!", Change::StepRanAgain(slot("1build!"))),
    ] {
        assert_eq!(plan(&ran, received, "upload!"), Plan::OutOfDate(vec![change]), "{received}");
    }
}

#[test]
fn a_step_with_a_key_is_out_of_date_only_if_a_question_before_it_has_another_value() {
    let ran = ["env=test 1build! upload! late=x"];
    let plan = |received| plan_with(&ran, received, "upload!", Keys::Text, Likeness::Same);
    for received in ["other=x", "env=test 2build!", "env=test late=y"] {
        assert_eq!(plan(received), Plan::Skip, "{received}");
    }
    assert!(matches!(plan("env=prod"), Plan::OutOfDate(_)));
}

#[test]
fn another_command_simply_runs_only_after_another_answer_or_in_a_loop() {
    let plan =
        |ran, received| plan_with(&[ran], received, "1dump!", Keys::None, Likeness::OtherCommand);
    assert_eq!(
        plan("env=a 1dump!", "env=a"),
        Plan::OutOfDate(vec![Change::Command(slot("1dump!"))])
    );
    assert_eq!(plan("env=a 1dump!", "env=b"), Plan::Run(WhyRun::OtherAnswer));
    assert_eq!(plan("1dump! 2dump!", ""), Plan::Run(WhyRun::NotDone));
}

#[test]
fn a_step_is_compared_with_the_attempt_that_ran_it() {
    assert_eq!(plan(&["upload!", "env=test go?"], "env=prod", "upload!"), Plan::Skip);
    assert_ne!(plan(&["env=test upload!", "env=prod go?"], "env=prod", "upload!"), Plan::Skip);
}

#[test]
fn another_command_under_its_name_puts_a_step_out_of_date() {
    let overwritten = Plan::OutOfDate(vec![Change::Overwritten(slot("1build!"))]);
    assert_eq!(plan(&["1build!", "2build!"], "", "1build!"), overwritten);
}

#[test]
fn a_change_invalidates_the_yeses_that_its_attempt_did_not_reach() {
    let attempts = [earlier("early? env=test late?"), earlier("early? env=prod")];
    let lapsed = lapses::after_last_attempt(&attempts);
    assert_eq!(lapsed, [(slot("late?"), Invalidation::AnswerChanged)]);
}
