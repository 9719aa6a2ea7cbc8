//! `again for all` and `skip all`, with which a person decides for several steps that are out of
//! date. Such a decision holds in the running attempt.

use serde::{Deserialize, Serialize};

use super::memory::{Mark, entries};
use super::{Change, Memory, Slot};
use crate::digest::Digest;

/// What is to become of a finished step that is in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepChoice {
    Again,
    Skip,
}

/// The number of a decision.
type Decision = u64;

entries! {
    DecisionCount -> u64;
    Repeats(Decision) -> Mark;
    Lists(Decision, Slot) -> Mark;
    /// The question has shown the change with this digest.
    Covers(Decision, Digest) -> Mark;
}

pub fn decide(memory: &mut dyn Memory, choice: StepChoice, steps: &[Slot], shown: &[Change]) {
    let decision = memory.get(DecisionCount).unwrap_or(0);
    memory.set(DecisionCount, decision + 1);
    if choice == StepChoice::Again {
        memory.mark(Repeats(decision));
    }
    steps.iter().for_each(|&step| memory.mark(Lists(decision, step)));
    shown.iter().for_each(|change| memory.mark(Covers(decision, Digest::of_value(change))));
}

/// Returns what has been decided for a step with these changes, if a decision covers all of them.
pub fn decided(memory: &dyn Memory, step: Slot, changes: &[Change]) -> Option<StepChoice> {
    let covers = |&decision: &Decision| {
        let is_covered = |change: &Change| match *change {
            Change::YesGivenAgain(_) => true,
            // That has followed from the decision itself.
            Change::StepRanAgain(earlier)
                if memory.has(Repeats(decision)) && memory.has(Lists(decision, earlier)) =>
            {
                true
            }
            _ => memory.has(Covers(decision, Digest::of_value(change))),
        };
        memory.has(Lists(decision, step)) && changes.iter().all(is_covered)
    };
    let decision = (0..memory.get(DecisionCount)?).rev().find(covers)?;
    Some(if memory.has(Repeats(decision)) { StepChoice::Again } else { StepChoice::Skip })
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    const STEPS: [Slot; 3] = [Digest([1; 16]), Digest([2; 16]), Digest([3; 16])];

    fn after(choice: StepChoice, step: usize, changes: &[Change]) -> Option<StepChoice> {
        let mut memory = HashMap::new();
        decide(&mut memory, choice, &STEPS[..2], &[Change::Arguments]);
        decided(&memory, STEPS[step], changes)
    }

    #[test]
    fn it_covers_the_changes_shown_and_a_yes_that_is_given_again() {
        let changes = [Change::Arguments, Change::YesGivenAgain(STEPS[2])];
        assert_eq!(after(StepChoice::Skip, 1, &changes), Some(StepChoice::Skip));
    }

    #[test]
    fn it_covers_no_other_step_and_no_further_change() {
        assert_eq!(after(StepChoice::Skip, 2, &[Change::Arguments]), None);
        assert_eq!(
            after(StepChoice::Skip, 1, &[Change::Arguments, Change::Command(STEPS[1])]),
            None
        );
    }

    #[test]
    fn only_again_covers_a_listed_step_that_has_run_again() {
        let ran = |step: usize| [Change::StepRanAgain(STEPS[step])];
        assert_eq!(after(StepChoice::Again, 1, &ran(0)), Some(StepChoice::Again));
        assert_eq!(after(StepChoice::Again, 1, &ran(2)), None);
        assert_eq!(after(StepChoice::Skip, 1, &ran(0)), None);
    }
}
