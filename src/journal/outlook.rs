//! What an attempt will find saved, and what of that is in doubt before the script has come to it.

use std::collections::HashSet;
use std::fmt;

use super::record::{
    Asked, Event, Format3Context, Record, ScriptDigests, Slot, StepEnd, StepOutcome,
};
use super::{History, NewAttempt, Run, Saved, earlier, old_formats};
use crate::process::setup::ScriptSetup;
use crate::question::{Author, Reply};
use crate::resume::answers::SavedAnswer;
use crate::resume::setup::{AttemptSetup, Dependent, SetupLog};
use crate::resume::{AnswerKind, Background, Change, Context};
use crate::text::visible;

/// The start of the attempt that is looking ahead. It is the last one in `log`.
pub struct Outlook<'a> {
    pub run: &'a Run,
    pub log: &'a SetupLog,
    pub setup: &'a ScriptSetup,
    pub format3: Option<&'a ScriptDigests>,
    pub watches_output: bool,
}

/// An answer or a step that is saved.
pub struct Prospect {
    pub slot: Slot,
    pub summary: Summary,
    pub kind: ProspectKind,
    /// The changes that are known to put it in doubt.
    pub changes: Vec<Change>,
}

/// A question and its answer, or a step and how it has ended.
pub struct Summary {
    pub is_step: bool,
    pub subject: String,
    pub result: String,
    pub state: SummaryState,
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.is_step {
            true => write!(formatter, "step {}: {}", visible(&self.subject), self.result),
            false => write!(formatter, "{} {}", self.subject.replace('\n', " "), self.result),
        }
    }
}

#[derive(Clone, Copy)]
pub enum SummaryState {
    Reusable,
    No,
    CutOff,
}

#[derive(Clone, PartialEq, Eq)]
pub enum ProspectKind {
    /// Neither the setup nor earlier output bears on it.
    Independent,
    Yes,
    /// A yes that no Keep covers.
    GuardedYes,
    FinishedStep(String),
}

impl Prospect {
    /// Says whether it is reused once these changes are kept.
    pub fn is_covered_by(&self, kept: &[Change]) -> bool {
        matches!(self.kind, ProspectKind::Yes | ProspectKind::FinishedStep(_))
            && self.changes.iter().all(|change| change.can_be_kept() && kept.contains(change))
    }
}

impl NewAttempt<'_> {
    /// Lists what this attempt would find saved if it resumed a run now.
    pub fn prospects(&self, run: &Run, history: &History) -> Vec<Prospect> {
        let attempts = earlier::attempts(history);
        let mut log = earlier::setup_log(history, &attempts);
        let found = self.setup.basis(self.setup.with_tracked_files(), attempts.len(), run.salt());
        log.0.push(AttemptSetup { found, ..AttemptSetup::default() });
        let (setup, watches_output) = (&self.setup, self.watches_output);
        let outlook =
            Outlook { run, log: &log, setup, format3: Some(&self.format3), watches_output };

        let arguments = self.script.arguments;
        let mut lapsed: HashSet<_> = earlier::lapsed(history).into_iter().map(|it| it.0).collect();
        lapsed.extend(old_formats::given_for_other_arguments(history, arguments, Some(arguments)));
        let mut prospects = outlook.prospects(history);
        prospects.retain(|prospect| !lapsed.contains(&prospect.slot));
        prospects
    }
}

impl Outlook<'_> {
    /// Lists what is saved, in order. It leaves out what is asked again in any case: a default, the
    /// no that the run ended on, and what has been invalidated.
    pub fn prospects(&self, history: &History) -> Vec<Prospect> {
        let asked = history.records().filter_map(Record::asked);
        let repeated: HashSet<_> =
            asked.filter(|it| it.occurrence > 1).map(|it| it.identity).collect();
        let saved = history.saved().into_iter().filter(|(slot, _)| history.final_no != Some(*slot));
        let prospect = |(slot, saved): (Slot, Saved<&Record>)| {
            let (kind, changes) = match (saved.finished_step(), saved.record.given_answer()) {
                (Some(end), _) => (
                    ProspectKind::FinishedStep(end.step.name.clone()),
                    self.changes_for_step(slot, end),
                ),
                (_, Some(answer)) if answer.is_approval() => {
                    let asked = &answer.asked;
                    let is_in_loop = !asked.has_key && repeated.contains(&asked.identity);
                    let heeds_keep =
                        !is_in_loop && asked.phrase.is_none() && !asked.needs_approvers;
                    let kind =
                        if heeds_keep { ProspectKind::Yes } else { ProspectKind::GuardedYes };
                    (kind, self.changes_for_yes(saved.record, heeds_keep)?)
                }
                _ => (ProspectKind::Independent, Vec::new()),
            };
            Some(Prospect { slot, summary: describe(&saved)?, kind, changes })
        };
        saved.filter_map(prospect).collect()
    }

    fn background(&self) -> Background<'_> {
        Background { log: self.log, exceptions: &self.setup.exceptions, files: self.run }
    }

    fn changes_for_step(&self, slot: Slot, end: &StepEnd) -> Vec<Change> {
        let Some(basis) = &end.basis else { return Vec::new() };
        let saved =
            Dependent { slot, basis, keys: end.step.keys(), is_step: true, heeds_keep: true };
        self.log.changes(saved, &self.log.expected(basis), &self.setup.exceptions)
    }

    /// The output is taken to stay the same.
    fn changes_for_yes(&self, record: &Record, heeds_keep: bool) -> Option<Vec<Change>> {
        let asked = record.asked()?;
        let [then, mut now] = match asked.context.as_deref() {
            Some(then) => {
                let basis = then.basis.as_ref().map(|basis| self.log.expected(basis));
                let has_unseen_script = self.setup.has_unseen_script;
                [then.clone(), Context { basis, has_unseen_script, ..then.clone() }]
            }
            None => {
                let then = asked.format3.as_deref().cloned().unwrap_or_default();
                let now = Format3Context { script: self.format3.cloned(), ..then };
                old_formats::contexts(asked, &now, false)
            }
        };
        now.printed.take_if(|_| !self.watches_output && !asked.is_of_format_1_or_2());
        let saved = SavedAnswer {
            slot: record.slot()?,
            kind: AnswerKind::Approval,
            then: &then,
            now: &now,
            invalidation: None,
            is_from_person: true,
            is_adopted: false,
            picks_other_item: false,
        };
        Some(saved.changes_for_yes(self.background(), asked.keys(), heeds_keep))
    }
}

fn describe(saved: &Saved<&Record>) -> Option<Summary> {
    let answered = |asked: &Asked, reply: &Reply, remark: &str| Summary {
        is_step: false,
        subject: asked.question.clone(),
        result: reply.value.summary() + remark,
        state: if reply.is_no() { SummaryState::No } else { SummaryState::Reusable },
    };
    if let Some(answer) = saved.replayable().or(saved.unchecked_answer()) {
        let is_listed =
            !answer.source.is_default() && !answer.is_lost() && answer.asked.author != Author::Ask;
        return is_listed.then(|| answered(&answer.asked, &answer.reply, ""));
    }
    let (result, state) = match (&saved.record.event, saved.invalidation) {
        (_, Some(_)) => return None,
        (Event::Draft { asked, reply }, _) => {
            return Some(answered(asked, reply, " (not submitted)"));
        }
        (Event::StepEnd(end), _) if end.outcome == StepOutcome::Failed => return None,
        (Event::StepEnd(end), _) if end.outcome.is_success() => ("done", SummaryState::Reusable),
        _ => ("cut off", SummaryState::CutOff),
    };
    let subject = saved.record.step()?.name.clone();
    Some(Summary { is_step: true, subject, result: result.to_owned(), state })
}
