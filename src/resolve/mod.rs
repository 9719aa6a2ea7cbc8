//! Gets the answers to the questions of one call. A single prompt is a form of one question.
//!
//! [`decision`] says which source answers a question. `sources` carries that out, and `waiting`
//! puts the questions that remain open to the [front ends](front_end).

pub mod asker;
pub mod changes;
mod context;
pub mod decision;
mod defaults;
mod doubt;
mod earlier;
mod entry;
pub mod front_end;
mod lasting;
mod messages;
mod options;
mod saved;
mod saving;
pub mod skipped_yeses;
mod sources;
mod supplied;
mod terminal;
mod tickets;
mod unanswered;
mod validate;
mod waiting;

pub use context::last_printed;
pub use entry::{Delivery, Entry, Resolved, State};
pub use options::{Requester, ResolveOptions, Services, Wait};
pub use supplied::Supplied;
pub use terminal::{ask_person, ask_person_or_keep};

use self::front_end::LastingFrontEnd;
use crate::error::{Error, Failure, Result};
use crate::journal::Situation;
use crate::journal::record::Unsaved;
use crate::question::{Author, Question};
use crate::resume::Audience;
use crate::resume::answers::StandIn;
use crate::terminal::{Absence, Tty};
use crate::text::Bytes;

/// What kind of call is asking. That decides how it is shown, and what an error suggests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Command,
    Form,
    /// Whether a step is to run again.
    Step,
    /// `ask step --confirm`.
    StepConfirm,
    Pause,
    /// A script that was written for another tool.
    Adapter,
    /// Whether such a script is to repeat the finished rounds of its menu.
    Rounds,
    /// A program without a terminal, such as sudo or a coding agent.
    Program,
}

pub struct Resolution {
    /// The answer to each question, or `None` for one that was skipped.
    pub answers: Result<Vec<Option<Resolved>>>,
    /// The occurrence of the first question that was counted.
    pub occurrence: Option<u64>,
    /// A person's answer is withheld or the supplied ones are used up, so no default may stand in.
    pub bars_default: bool,
}

impl Resolution {
    /// Returns the answer of a call that had one question.
    pub fn single(self) -> Result<Resolved> {
        self.answers?.pop().flatten().ok_or_else(Error::cancelled)
    }
}

struct Resolver<'a> {
    options: &'a ResolveOptions,
    questions: &'a [Question],
    caller: Caller,
    entries: Vec<Entry<'a>>,
    /// Why nobody is at a terminal, if that is so.
    absence: Option<Absence>,
    has_timed_out: bool,
    situation: Situation,
    /// The text of the last line before the call.
    last_line: Vec<Bytes>,
    /// This is made when it is first needed.
    lasting: Option<Box<dyn LastingFrontEnd + 'a>>,
    /// Notes for stderr, which wait while a prompt is on the screen.
    notes: Vec<messages::Note>,
}

pub fn resolve(options: &ResolveOptions, questions: &[Question], caller: Caller) -> Resolution {
    let person = options.headless.find_person();
    let mut resolver = Resolver {
        options,
        questions,
        caller,
        entries: questions
            .iter()
            .map(|it| Entry {
                needs_approvers: options.needs_approvers(it),
                ..Entry::new(it, State::NotReached { expected: None })
            })
            .collect(),
        absence: person.as_ref().err().copied(),
        has_timed_out: false,
        situation: Situation::default(),
        last_line: Vec::new(),
        lasting: None,
        notes: Vec::new(),
    };
    let result = resolver.run(person.ok());
    let result = resolver.finish_lasting(result);
    let error = result.as_ref().err();
    let result = resolver.record_ending(error).and(resolver.record_unsaved(error)).and(result);
    let result = result.and_then(|()| resolver.spend_step_approval());
    resolver.flush_notes();
    let entries = &resolver.entries;
    Resolution {
        answers: result.map(|()| entries.iter().map(|entry| entry.resolved().cloned()).collect()),
        occurrence: entries.iter().find_map(|entry| Some(entry.asked.as_ref()?.occurrence)),
        bars_default: resolver.bars_default(),
    }
}

/// Says whether a variable or the answers file would answer this question.
pub fn is_supplied(options: &ResolveOptions, question: &Question) -> Result<bool> {
    let locked = options.lock()?;
    let entry = options.supplied.file_entry(question, &[], locked.as_ref())?;
    let turn = match entry.zip(locked) {
        Some((entry, locked)) => Some(supplied::next_turn(&locked, entry, question)?),
        None => None,
    };
    Ok(options.supplied.find(question, entry, turn, None)?.is_some())
}

/// Notes that a question or a form of this name has failed before it could even be asked. The
/// script may go on without its answer, and that is new to a later yes.
pub fn note_failed(options: &ResolveOptions, name: &str) -> Result<()> {
    options.lock()?.map_or(Ok(()), |mut locked| locked.note_failed(name))
}

/// Says whether the script's yeses and steps depend on a question.
fn is_fact(question: &Question) -> bool {
    question.local.author == Author::Script && !question.is_secret()
}

impl Resolver<'_> {
    fn run(&mut self, mut tty: Option<Tty>) -> Result<()> {
        self.questions.iter().try_for_each(validate::declaration)?;
        if self.options.wait == Wait::Always {
            self.check_can_wait("--wait")?;
        }
        if self.questions.iter().any(|it| is_fact(it) || it.can_approve()) {
            (self.situation, self.last_line) = context::read(self.options, self.questions);
        }
        self.advance()?;
        // A form may pass to and fro between the person here and the approvers.
        while self.open().next().is_some() {
            let is_waited_for = self.open().any(|index| self.audience(index) == Audience::Remote);
            if !self.has_timed_out
                && (self.needs_prompt() || !is_waited_for)
                && self.look_at_lasting()?
            {
                continue;
            }
            if self.has_timed_out || !self.needs_prompt() && !is_waited_for {
                return self.leave_open();
            } else if self.needs_prompt() {
                let reopen = || self.options.headless.find_person().map_err(|_| Tty::closed());
                self.wait_for_answers(Some(tty.take().map_or_else(reopen, Ok)?))?;
            } else {
                self.check_can_wait("ASK_WAIT")?;
                self.wait_for_answers(None)?;
            }
        }
        Ok(())
    }

    fn needs_prompt(&self) -> bool {
        self.open().any(|index| self.audience(index) == Audience::Person)
    }

    fn check_can_wait(&self, cause: &str) -> Result<()> {
        match self.options.wait_limits.deadline {
            Some(_) => Ok(()),
            // The question closes when the agent goes away.
            None if self.options.requester == Requester::Agent => Ok(()),
            None => Err(Error::invalid(format!("{cause} needs a --timeout"))
                .hint("add --timeout 1h, or set ASK_TIMEOUT, so that the wait ends")),
        }
    }

    /// Settles all questions that can be settled now, in their order.
    fn advance(&mut self) -> Result<()> {
        let mut follows_unsettled = false;
        for index in 0..self.entries.len() {
            if let State::NotReached { .. } = self.entries[index].state {
                match self.questions[index].applies(|earlier| self.entries[earlier].progress()) {
                    Some(false) => self.leave_out(index)?,
                    Some(true) => self.try_sources(index, follows_unsettled)?,
                    None => self.postpone(index)?,
                }
            }
            if self.entries[index].is_open() {
                match self.entries[index].typed.take() {
                    Some(reply) => self.use_typed(index, reply)?,
                    None if self.has_timed_out || self.audience(index) == Audience::Nobody => {
                        self.use_default(index)?;
                    }
                    None => {}
                }
            }
            follows_unsettled |=
                matches!(self.entries[index].state, State::NotReached { .. } | State::Open);
        }
        match self.entries.iter().any(|entry| matches!(entry.state, State::Cancelled)) {
            true => Err(Error::cancelled()),
            false => Ok(()),
        }
    }

    fn leave_out(&mut self, index: usize) -> Result<()> {
        self.entries[index].state = State::Skipped;
        self.options.lock()?.map_or(Ok(()), |mut it| it.note_left_out(&self.questions[index]))
    }

    /// Tells the attempt which questions have ended without an answer, and discards the drafts of a
    /// form that was submitted or cancelled.
    fn record_ending(&self, error: Option<&Error>) -> Result<()> {
        let is_cancelled = error.is_some_and(|error| error.failure == Failure::Cancelled);
        let is_settled =
            |entry: &&Entry| matches!(entry.state, State::Answered(_) | State::Skipped);
        let has_drafts = self.entries.iter().any(|entry| entry.draft.is_some());
        if self.entries.iter().all(|entry| is_settled(&entry)) && !has_drafts {
            return Ok(());
        }
        // If the call has failed on the journal itself, that error is the one to report.
        let Some(mut locked) = self.options.lock().ok().flatten() else { return Ok(()) };
        if has_drafts && (error.is_none() || is_cancelled) {
            let drafted = self.entries.iter().filter(|entry| entry.draft.is_some());
            locked.discard_drafts(drafted.filter_map(|entry| Some(entry.asked.as_ref()?.slot)))?;
        }
        let unsettled = || self.entries.iter().filter(|entry| !is_settled(entry));
        let is_left_open =
            error.is_some_and(|it| matches!(it.failure, Failure::Unanswered | Failure::Timeout));
        for entry in unsettled().filter(|entry| entry.question.local.author == Author::Script) {
            if let Some(asked) = &entry.asked {
                if !entry.question.is_secret() {
                    locked.note_unanswered(asked, is_left_open && entry.ticket.is_some())?;
                }
                if is_cancelled && entry.is_open() {
                    locked.note_cancel(asked, false)?;
                }
            }
        }
        match unsettled().find(|entry| is_fact(entry.question)) {
            Some(first) if first.asked.is_none() => locked.note_failed(first.question.name()),
            _ => Ok(()),
        }
    }

    /// Notes the questions without an answer that leave no ticket, so that an export can list them.
    fn record_unsaved(&self, error: Option<&Error>) -> Result<()> {
        if !error.is_some_and(|it| matches!(it.failure, Failure::Unanswered | Failure::Timeout)) {
            return Ok(());
        }
        // An adopted script goes on after its own timeout.
        let goes_on = !self.options.leaves_questions_open && !self.bars_default();
        self.open().try_for_each(|index| match self.questions[index].is_secret() {
            _ if goes_on => self.keep_place(index, Unsaved::TimedOut),
            true => self.keep_place(index, Unsaved::MissingSecret),
            false => Ok(()),
        })
    }

    fn spend_step_approval(&self) -> Result<()> {
        if let [entry @ Entry { asked: Some(asked), .. }] = &self.entries[..]
            && asked.author == Author::Step
            && entry.resolved().is_some_and(|resolved| resolved.reply.is_yes())
            && let Some(locked) = self.options.lock()?
        {
            locked.spend(asked)?;
        }
        Ok(())
    }

    fn bars_default(&self) -> bool {
        self.entries.iter().any(|entry| entry.stand_in != StandIn::Any)
    }

    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|&index| self.entries[index].is_open())
    }

    fn audience(&self, index: usize) -> Audience {
        match self.absence {
            None if !self.entries[index].needs_approvers => Audience::Person,
            _ if self.options.waits_for(&self.entries[index]) => Audience::Remote,
            _ => Audience::Nobody,
        }
    }

    fn flush_notes(&mut self) {
        self.notes.drain(..).for_each(|note| note.print(&self.options.theme));
    }
}
