//! Gathers what the sources hold for a question, and carries out the decision.

use super::decision::{Decision, SavedState, Sources, decide};
use super::entry::{FileGap, StdinLine};
use super::messages::Note;
use super::{
    Caller, Requester, Resolved, Resolver, State, earlier, messages, saved, supplied, validate,
};
use crate::environment;
use crate::error::{Error, Failure, Result};
use crate::formats::answers_file::{SuppliedAnswer, SuppliedValue};
use crate::journal::Counter;
use crate::process::input;
use crate::question::{EnteredAt, RawAnswer, Reply, Source, Value};
use crate::resume::answers::StandIn;
use crate::resume::{Occasion, Reason};
use crate::system::notes;
use crate::text::quoted;

/// Whether looking at the sources counts the question as asked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Counting {
    Peek,
    Claim,
}

impl Resolver<'_> {
    fn gather(&mut self, index: usize, counting: Counting) -> Result<Sources> {
        self.read_stdin_line(index)?;
        let (options, question) = (self.options, &self.questions[index]);
        let (mut saved, mut file_turn) = (SavedState::Nothing, None);
        let locked = options.lock()?;
        let file_entry = options.supplied.file_entry(question, self.questions, locked.as_ref())?;
        if let Some(mut locked) = locked {
            let found = match counting {
                Counting::Peek => locked.peek(question, &self.situation)?,
                Counting::Claim => locked.claim(question, &self.situation)?,
            };
            let asked = found.asked.clone();
            let entry = &mut self.entries[index];
            (entry.stand_in, entry.can_be_kept) =
                (found.verdict.stand_in, found.verdict.can_be_kept);
            entry.decisions = locked.state.count(Counter::Decisions)?;
            entry.saved = found.saved.as_ref().and_then(|saved| {
                Some((saved.record.given_answer()?.source, saved.record.answer_kind()?))
            });
            saved = saved::look_up(&locked, question, found)?;
            // The entry is counted even if a variable wins, so that its `each` stays in step.
            if let Some(file_entry) = file_entry {
                let turn = *file_turn.insert(supplied::next_turn(&locked, file_entry, question)?);
                if counting == Counting::Claim {
                    supplied::take_turn(&mut locked, file_entry, turn)?;
                }
            } else if question.adopted.is_some()
                && let Some(rewritten) = options.supplied.near_miss(question, &locked)
            {
                let entry = &mut self.entries[index];
                (entry.file_gap, entry.stand_in) =
                    (Some(FileGap::OtherNumbers(rewritten)), StandIn::None);
            }
            if question.adopted.is_some()
                && file_entry.zip(file_turn).is_some_and(|(entry, turn)| entry.is_used_up_at(turn))
            {
                let entry = &mut self.entries[index];
                (entry.file_gap, entry.stand_in) = (Some(FileGap::UsedUp), StandIn::None);
            }
            if let (Some(variable), Counting::Claim) = (question.variable(), counting)
                && environment::supplied_answer(&variable).is_some()
            {
                locked.state.increment(Counter::Matched(&variable))?;
                supplied::check_one_step_each(&mut locked, question, &variable)?;
            }
            let entry = &mut self.entries[index];
            if self.caller == Caller::Form && entry.draft.is_none() {
                entry.draft =
                    locked.draft(&asked)?.and_then(|draft| question.accept_again(&draft).ok());
            }
            entry.earlier = earlier::of_this_run(question, &saved);
            entry.asked = (counting == Counting::Claim).then_some(asked);
        }
        let line = match &self.entries[index].stdin_line {
            StdinLine::Read(line) => line.as_ref(),
            StdinLine::Unread => None,
        };
        let mut supplied = match options.requester {
            Requester::Script => options.supplied.find(question, file_entry, file_turn, line)?,
            Requester::Askpass | Requester::Agent => None,
        };
        if self.entries[index].needs_approvers
            && let Some(yes) = supplied.take_if(|supplied| supplied::is_yes(supplied, question))
        {
            notes::warn_once(format!(
                "the yes from {} does not count: it is for the approvers to give",
                yes.origin
            ));
        }
        Ok(Sources { supplied, ..self.sources_with(index, saved) })
    }

    pub(super) fn sources_with(&self, index: usize, saved: SavedState) -> Sources {
        let question = &self.questions[index];
        let occasion = Occasion {
            assumes_yes: self.options.assume_yes.is_some()
                && self.entries[index].stand_in != StandIn::None
                && !self.entries[index].needs_approvers
                && question.confirm().is_some_and(|it| it.phrase.is_none()),
            audience: self.audience(index),
            is_under_agent: environment::bars_default_yes(),
            no_cache: question.local.no_cache,
            max_age: self.options.max_age,
        };
        Sources { supplied: None, saved, occasion }
    }

    fn read_stdin_line(&mut self, index: usize) -> Result<()> {
        if self.options.supplied.reads_stdin
            && matches!(self.entries[index].stdin_line, StdinLine::Unread)
        {
            self.entries[index].stdin_line =
                StdinLine::Read(match input::next_line(self.options.wait_limits) {
                    Err(error) if error.failure == Failure::Timeout => {
                        self.has_timed_out = true;
                        None
                    }
                    line => line?,
                });
        }
        Ok(())
    }

    /// Leaves a question for later, and notes the answer that it would get now without a person.
    pub(super) fn postpone(&mut self, index: usize) -> Result<()> {
        let question = &self.questions[index];
        let expected = match decide(self.gather(index, Counting::Peek)?) {
            Decision::UseSupplied(SuppliedAnswer { value: SuppliedValue::Answer(raw), .. }) => {
                // If it is not valid, that is reported when its turn comes.
                Some(
                    question
                        .accept(&raw, EnteredAt::Elsewhere)
                        .map_or(Value::List(Vec::new()), |it| it.value),
                )
            }
            Decision::Replay(answer) => {
                question.accept_again(&answer.reply).ok().map(|it| it.value)
            }
            Decision::AssumeYes(_) => Some(Value::Bool(true)),
            _ => None,
        };
        self.entries[index].state = State::NotReached { expected };
        Ok(())
    }

    /// Counts the question as asked, and tries the sources that come before a person.
    pub(super) fn try_sources(&mut self, index: usize, follows_unsettled: bool) -> Result<()> {
        // A saved approval only holds if the answers before it in the form turn out to be unchanged.
        if follows_unsettled && self.options.attempt.is_some() {
            let without_supplied =
                Sources { supplied: None, ..self.gather(index, Counting::Peek)? };
            if matches!(decide(without_supplied), Decision::Replay(answer) if answer.is_approval())
            {
                return self.postpone(index);
            }
        }
        validate::pattern(&self.questions[index], self.options.wait_limits)?;
        let sources = self.gather(index, Counting::Claim)?;
        self.entries[index].state = State::Open;
        self.carry_out(index, sources)
    }

    pub(super) fn carry_out(&mut self, index: usize, sources: Sources) -> Result<()> {
        let (question, wait_limits) = (&self.questions[index], self.options.wait_limits);
        notes::debug(|| messages::describe_sources(&self.entries[index], &sources));
        let decision = decide(sources);
        notes::debug(|| messages::describe_decision(question, &decision, self.options));
        match decision {
            Decision::UseSupplied(supplied) => match &supplied.value {
                SuppliedValue::Answer(raw) => self.use_supplied(index, raw, &supplied),
                SuppliedValue::Cancelled => self.cancel(index, Some(&supplied.origin)),
            },
            Decision::ReplayCancel => self.cancel(index, None),
            Decision::Replay(answer) => {
                if let Some(reason) = self.objection_to_saved(index, &answer)? {
                    return self
                        .carry_out(index, self.sources_with(index, SavedState::Unusable(reason)));
                }
                let Some(reply) = answer.whole_reply(Some(question)) else {
                    let saved = SavedState::Unusable(Reason::HeldSecret);
                    return self.carry_out(index, self.sources_with(index, saved));
                };
                match validate::answer(question, wait_limits, || question.accept_again(&reply))? {
                    Ok(reply) => self.use_saved(index, &answer, reply, true),
                    Err(why) => {
                        let reason = match answer.is_unchecked {
                            true => self.reject_remote(&answer, why)?,
                            false => Reason::NoLongerValid(why),
                        };
                        self.carry_out(
                            index,
                            self.sources_with(index, SavedState::Unusable(reason)),
                        )
                    }
                }
            }
            Decision::AssumeYes(reason) => {
                if let Some(objection) = self.objection_to_assuming_yes(index)? {
                    return self.carry_out(
                        index,
                        self.sources_with(index, SavedState::Unusable(objection)),
                    );
                }
                wait_limits.check_watched_pid()?;
                self.set_reason(index, reason)?;
                self.save(
                    index,
                    Resolved::new(Reply::of(Value::Bool(true)), Source::Supplied),
                    self.options.assume_yes.unwrap_or_default(),
                )
            }
            // The question stays open, and `advance` takes the default if nobody can be asked.
            Decision::Ask(reason) | Decision::UseDefault(reason) => {
                wait_limits.check_watched_pid()?;
                if let Some(reply) = validate::only_choice(question, wait_limits)? {
                    return self.save(
                        index,
                        Resolved::new(reply, Source::Default),
                        "the only choice",
                    );
                }
                self.set_reason(index, reason)?;
                self.validate_default(index)
            }
        }
    }

    fn use_supplied(
        &mut self,
        index: usize,
        raw: &RawAnswer,
        supplied: &SuppliedAnswer,
    ) -> Result<()> {
        let (question, origin) = (&self.questions[index], &supplied.origin);
        if let Some(warning) = messages::shared_variable_warning(question, origin) {
            notes::warn(warning);
        }
        let verdict = validate::answer(question, self.options.wait_limits, || {
            question.accept(raw, EnteredAt::Elsewhere)
        })?;
        let reply = verdict.map_err(|why| {
            Error::invalid(format!("the answer to {} is not valid: {why}", quoted(&question.text)))
                .at(origin)
                .hint("correct it, or remove it to be asked")
        })?;
        supplied::check_labels(supplied, question, &reply)?;
        self.save(index, Resolved::new(reply, Source::Supplied), origin)
    }

    /// Ends a question with an Esc that was supplied from `origin`, or else replayed.
    fn cancel(&mut self, index: usize, origin: Option<&str>) -> Result<()> {
        let entry = &mut self.entries[index];
        if let Some((mut locked, asked)) = self.options.lock()?.zip(entry.asked.as_ref()) {
            locked.note_cancel(asked, origin.is_none())?;
        }
        let origin = origin.map_or("replayed".to_owned(), |origin| format!("from {origin}"));
        self.notes.push(Note {
            question: entry.question.text.clone(),
            answer: None,
            is_no: false,
            origin,
        });
        entry.state = State::Cancelled;
        Ok(())
    }
}
