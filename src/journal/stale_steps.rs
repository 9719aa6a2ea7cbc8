//! Finds the finished steps whose work a later execution may have overwritten. This does no I/O.

use std::collections::HashMap;

use super::History;
use super::history::AttemptLog;
use super::record::{Slot, StepStart};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct StaleSteps {
    /// Steps with `--key` or `--key-file` that have since succeeded with other inputs.
    pub superseded: Vec<Slot>,
    /// Steps under whose name a later attempt ran another command, without passing the step itself.
    pub overwritten: Vec<Slot>,
}

pub fn find(history: &History) -> StaleSteps {
    let successes =
        history.records().filter_map(|it| it.step_end()).filter(|it| it.outcome.is_success());
    let latest_success: HashMap<_, _> =
        successes.filter_map(|end| Some((end.step.identity?.name_use, end.step.slot))).collect();
    let tries: Vec<_> =
        history.attempts.iter().map(|attempt| tries_by_name(history, attempt)).collect();

    let mut stale = StaleSteps::default();
    for (slot, saved) in history.saved() {
        let Some(step) = saved.finished_step().map(|end| &end.step) else { continue };
        if let Some(identity) = step.identity.filter(|identity| identity.declares_inputs) {
            stale
                .superseded
                .extend((latest_success[&identity.name_use] != Some(slot)).then_some(slot));
            continue;
        }
        let overwrites = |(attempt, tries): (&AttemptLog, &HashMap<&str, Vec<&StepStart>>)| {
            let was_skipped = |outer| {
                attempt.reached.get(outer).is_some_and(|&it| history.record(it).step().is_none())
            };
            Some(attempt.start) > history.saved_since(slot)
                && !attempt.reached.contains_key(&slot)
                && !step.within.iter().any(was_skipped)
                && tries
                    .get(&*step.name)
                    .is_some_and(|tries| tries.iter().any(|it| is_other_command(step, it)))
        };
        if history.attempts.iter().zip(&tries).any(overwrites) {
            stale.overwritten.push(slot);
        }
    }
    stale
}

fn tries_by_name<'a>(
    history: &'a History,
    attempt: &AttemptLog,
) -> HashMap<&'a str, Vec<&'a StepStart>> {
    let mut tries = HashMap::<_, Vec<_>>::new();
    for step in attempt.tries.iter().filter_map(|&number| history.record(number).step()) {
        tries.entry(&*step.name).or_default().push(step);
    }
    tries
}

fn is_other_command(finished: &StepStart, later: &StepStart) -> bool {
    match (finished.identity, later.identity) {
        (Some(finished), Some(later)) => finished.command != later.command,
        // Format 1 does not say which command a step had, nor which steps an attempt skipped.
        (None, Some(_)) => later.slot != finished.slot,
        (_, None) => false,
    }
}

/// Returns the name and slot of each `--once` step that was the only one of its name in the last
/// attempt that used the name.
pub fn only_uses(history: &History) -> HashMap<&str, Slot> {
    let mut uses = HashMap::new();
    for attempt in &history.attempts {
        let mut in_attempt = HashMap::new();
        let records =
            attempt.tries.iter().chain(&attempt.received).map(|&number| history.record(number));
        for step in records.filter_map(|record| record.step()) {
            let only = in_attempt.entry(&*step.name).or_insert(step.slot);
            *only = only.filter(|_| *only == step.slot);
        }
        uses.extend(in_attempt);
    }
    uses.into_iter().filter_map(|(name, slot)| Some((name, slot?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::testing::{Story, slot};

    #[test]
    fn another_command_under_the_same_name_makes_a_step_stale() {
        let story = |keyed| Story::new().attempt().step_with("build", "A", keyed).attempt();
        let stale = |story: Story, keyed| find(&story.step_with("build", "B", keyed).history());
        assert_eq!(stale(story(false), false).overwritten, [slot("A")]);
        assert_eq!(stale(story(true), true).superseded, [slot("A")]);
        assert_eq!(stale(story(false).replay("A"), false), StaleSteps::default());
    }
}
