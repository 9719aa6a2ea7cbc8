//! Brings what formats 1 to 3 have saved into today's shape, so that the rules know nothing of them.
//! For those answers and steps, nothing counts that their release did not compare.

use std::collections::{HashMap, HashSet};

use super::History;
use super::record::{Asked, Event, Format3Context, Record, ScriptDigests, Slot};
use crate::digest::{Digest, Digester};
use crate::environment;
use crate::printed::LastLine;
use crate::resume::output::Printed;
use crate::resume::setup::{Basis, Part};
use crate::resume::{Context, Sighting};

/// Returns the slots that were numbered before the folder became part of an identity.
pub fn slots_without_folder(history: &History) -> HashSet<Slot> {
    let slots_of = |record: &Record| {
        let own = match (record.asked(), record.step()) {
            (Some(asked), _) if asked.context.is_none() => Some(asked.slot),
            (_, Some(step)) if step.identity.is_none_or(|it| it.folder.is_none()) => step.slot,
            _ => return Vec::new(),
        };
        own.into_iter().chain(record.within().iter().copied()).collect()
    };
    history.records().flat_map(slots_of).collect()
}

pub fn has_format_3_answers(history: &History) -> bool {
    history.records().any(|record| record.asked().is_some_and(|asked| asked.format3.is_some()))
}

/// Formats 1 and 2 do not say what a step without `--once` has printed. This returns the questions
/// that they have asked after such a step.
pub fn after_unseen_output(history: &History) -> HashSet<Slot> {
    let (mut found, mut opened, mut has_had_plain_step) = (HashSet::new(), HashSet::new(), false);
    for record in history.records() {
        match (&record.event, record.asked()) {
            (Event::Attempt { .. }, _) => (opened, has_had_plain_step) = (HashSet::new(), false),
            (Event::StepEnd(end), _) => has_had_plain_step |= end.step.slot.is_none(),
            (_, Some(asked)) if asked.is_of_format_1_or_2() && opened.insert(asked.slot) => {
                _ = if has_had_plain_step {
                    found.insert(asked.slot)
                } else {
                    found.remove(&asked.slot)
                };
            }
            _ => {}
        }
    }
    found
}

/// Returns what came before an old question then, and what has come before it now.
pub fn contexts(asked: &Asked, now: &Format3Context, is_after_unseen_output: bool) -> [Context; 2] {
    let Some(then) = &asked.format3 else {
        let printed = (!is_after_unseen_output).then(Printed::default);
        let context =
            Context { printed, recent: Some(Digest::default().into()), ..Context::default() };
        return [context.clone(), context];
    };
    let texts = [then, now].map(|context| context.script.as_ref().and_then(|script| script.text));
    let is_edited = texts[0].zip(texts[1]).is_some_and(|(then, now)| then != now);
    [then, now].map(|context| Context {
        basis: context.script.as_ref().map(|script| basis_of(script, is_edited)),
        printed: context.printed.map(|digest| Printed { digest, parts: Vec::new() }),
        recent: context.recent.map(Into::into),
        last_line: match (&asked.adopted, context.recent) {
            (None, _) => Sighting::NotWatched,
            (Some(_), None) => Sighting::Missed,
            // Of an adopted script, all text since the previous question was compared.
            (Some(_), Some(recent)) => Sighting::Seen(LastLine::new(recent.into())),
        },
        had_key_presses: context.had_key_presses,
        has_unseen_script: context.script.as_ref().is_some_and(|script| script.text.is_none()),
    })
}

/// Once the script has been edited, its variables can no longer be compared one by one.
fn basis_of(script: &ScriptDigests, is_edited: bool) -> Basis {
    let mut basis = Basis { arguments: script.arguments, ..Basis::default() };
    let variables = script.variables.iter().filter(|(name, _)| !environment::is_key_id(name));
    if is_edited {
        let values = variables.map(|(_, digest)| digest);
        let all = Digester::new("script").add_all(script.text).add_all(values).finish();
        basis.setup.set(Part::Script, "the script", all);
    } else {
        variables.for_each(|(name, digest)| basis.setup.set(Part::Variable, name, *digest));
    }
    basis
}

/// Returns the yeses of formats 1 and 2 that were not given for these arguments. Format 1 has not
/// recorded any, so there the next attempt that has recorded some stands in, or else `unrecorded`.
pub fn given_for_other_arguments(
    history: &History,
    arguments: Digest,
    unrecorded: Option<Digest>,
) -> Vec<Slot> {
    let (mut then, mut slots) = (unrecorded, Vec::new());
    let (mut yeses, records) = (Vec::new(), history.records().rev());
    for record in records {
        if let Event::Attempt { script, .. } = &record.event {
            then = script.as_ref().map(|script| script.arguments).or(then);
            slots.extend(yeses.drain(..).filter(|_| then != Some(arguments)));
        } else if let Some(answer) = record.given_answer()
            && answer.is_approval()
            && answer.asked.is_of_format_1_or_2()
            && history.is_current(record)
        {
            yeses.extend(record.slot());
        }
    }
    slots
}

/// Format 2 has saved a step with keys under its position among those of its name. This returns the
/// highest position that each name can have had.
pub fn positional_uses(history: &History) -> HashMap<&str, u64> {
    let steps = |numbers: &[usize]| {
        numbers.iter().filter_map(|&number| history.record(number).step()).collect::<Vec<_>>()
    };
    let mut highest = HashMap::new();
    for attempt in &history.attempts {
        let mut uses = HashMap::<&str, u64>::new();
        for step in [steps(&attempt.tries), steps(&attempt.received)].concat() {
            let count = uses.entry(&step.name).or_default();
            *count += 1;
            if step.identity.is_some_and(|it| it.has_key && it.name_use.is_some()) {
                let most = highest.entry(&*step.name).or_default();
                *most = (*count).max(*most);
            }
        }
    }
    highest
}
