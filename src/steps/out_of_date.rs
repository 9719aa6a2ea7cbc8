//! Gets somebody to decide whether a step that is in doubt runs again.

use std::ffi::OsString;
use std::sync::Arc;

use super::Step;
use crate::digest::Digester;
use crate::error::{Error, Failure, Result};
use crate::journal::record::{Record, Slot};
use crate::journal::{Attempt, Durability, ProspectKind};
use crate::process::command_line::CommandLine;
use crate::process::setup::GivenFiles;
use crate::question::{Author, Choices, Chunk, Kind, LocalOptions, Question, Select};
use crate::resolve::changes::{Explanation, NewLines, advice};
use crate::resolve::{self, Caller, ResolveOptions};
use crate::resume::{Change, StepChoice};
use crate::style::{Line, Theme};
use crate::system::notes;
use crate::terminal::Headless;
use crate::text::{quoted, shell_word};

/// The choices of the question, in their order.
const CHOICES: [Choice; 4] = [
    Choice { value: "again", choice: StepChoice::Again, is_for_all: false },
    Choice { value: "skip", choice: StepChoice::Skip, is_for_all: false },
    Choice { value: "again for all", choice: StepChoice::Again, is_for_all: true },
    Choice { value: "skip all", choice: StepChoice::Skip, is_for_all: true },
];
/// This stands before the first change.
const LEAD: &str = "it is done, but ";

#[derive(Clone, Copy)]
struct Choice {
    value: &'static str,
    choice: StepChoice,
    is_for_all: bool,
}

/// A saved try about which somebody must decide.
pub struct StepInDoubt<'a> {
    pub step: &'a Step<'a>,
    pub attempt: &'a Attempt,
    pub slot: Slot,
    pub record: &'a Record,
}

/// Who has decided that a step is to run again or be skipped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DecidedBy {
    /// Somebody was asked about this very step.
    Answer,
    /// `--outdated`, or an answer for all.
    Rule,
}

impl StepInDoubt<'_> {
    /// Asks about a step of which nobody can tell whether its work was done.
    pub fn ask_if_done(&self, doubt: &str) -> Result<StepChoice> {
        notes::debug(|| format!("step {}: ask, since it {doubt}", quoted(self.step.name)));
        let text = format!("Step {} {doubt}. Run it again?", self.step.name);
        let descriptions = ["run the command again", "count it as done, and print nothing"];
        // With the try's id in the identity, an answer is never used for another try.
        let detail = format!("That was try {}, at {}.", self.try_id(), self.record.time);
        let question = self.question("step", text, &descriptions).with_detail(detail);
        Ok(ask(&(self.step.question_options)()?, question)?.choice)
    }

    /// Decides about a finished step that is out of date. `has_stdout` says that skipping it prints
    /// what it printed.
    pub fn decide(
        &self,
        changes: &[Change],
        given_files: &GivenFiles,
        has_stdout: bool,
    ) -> Result<(StepChoice, DecidedBy)> {
        let explanation =
            Explanation::within(self.attempt, changes, NewLines::default(), Some(given_files));
        let (name, reason) = (quoted(self.step.name), explanation.summary());
        notes::debug(|| format!("step {name}: somebody must decide, since {reason}"));
        let mut options = (self.step.question_options)()?;
        let for_all =
            self.step.lock()?.map(|mut it| it.decided_for_all(self.slot, changes)).transpose()?;
        let by_rule = match (for_all.flatten(), self.attempt.token.flags.outdated) {
            (Some(choice), _) => Some((choice, "as decided for all")),
            (None, choice) => choice.map(|choice| (choice, "from --outdated")),
        };
        if let Some((choice, origin)) = by_rule
            && !resolve::is_supplied(&options, &self.question("redo", String::new(), &[]))?
        {
            let value = CHOICES.iter().find(|it| it.choice == choice).map_or("", |it| it.value);
            let decision =
                format!("step {name} is out of date, since {reason}: {value} ({origin})");
            self.attempt.record_note(&decision, Durability::Buffered)?;
            // Whoever has decided for all has just been shown the reason.
            if for_all.flatten().is_none() {
                notes::note(decision);
            }
            return Ok((choice, DecidedBy::Rule));
        }
        if options.assume_yes.is_some() {
            options.headless = Headless::Forced("the run says yes to everything");
        }
        let later = self.later_steps()?;
        let names: Vec<_> = later.iter().map(|(_, name)| name.as_str()).collect();
        let question =
            self.question_about(changes, &explanation, &names, has_stdout, &options.theme);
        let answer = ask(&options, question)
            .map_err(|error| self.with_advice(error, changes, &explanation))?;
        if let Some(mut locked) = self.step.lock()?.filter(|_| answer.is_for_all) {
            let listed: Vec<_> = later.iter().map(|(slot, _)| *slot).chain([self.slot]).collect();
            locked.decide_for_all(answer.choice, &listed, changes)?;
        }
        Ok((answer.choice, DecidedBy::Answer))
    }

    /// Returns the other finished steps that the script has yet to come to.
    fn later_steps(&self) -> Result<Vec<(Slot, String)>> {
        let ahead = self.step.lock()?.map(|mut locked| locked.ahead()).transpose()?;
        let steps = ahead.into_iter().flatten().filter_map(|prospect| match prospect.kind {
            ProspectKind::FinishedStep(name) if prospect.slot != self.slot => {
                Some((prospect.slot, name))
            }
            _ => None,
        });
        Ok(steps.collect())
    }

    fn question_about(
        &self,
        changes: &[Change],
        explanation: &Explanation,
        later: &[&str],
        has_stdout: bool,
        theme: &Theme,
    ) -> Question {
        let text = format!("Step {} is out of date. Run it again?", self.step.name);
        let has_other_command = changes.iter().any(|it| matches!(it, Change::Command(_)));
        let if_skipped = match has_stdout {
            _ if has_other_command => "keep its result from now on, whatever its command",
            true => "keep its result, and print its saved stdout",
            false => "keep its result; its stdout was not kept",
        };
        let [all_again, all_skipped] = match later {
            [] => ["the same, since no finished step follows"; 2],
            _ => ["run it and those steps again", "keep all of their results"],
        };
        let descriptions = ["run the command again", if_skipped, all_again, all_skipped];
        let mut question = self.question("redo", text, &descriptions);

        // An answer from elsewhere holds only for this try, and for these changes.
        let json = serde_json::to_vec(changes).unwrap_or_default();
        question.local.declared_key =
            Some(Digester::new("changes").add(self.try_id()).add(json).finish());
        let mut rows = explanation.rows(theme, LEAD);
        if has_other_command {
            // Arguments may hold passwords, so they are shown only at the terminal.
            rows.push(Line::plain("The command is now:"));
            rows.extend(NewLines::of_texts([self.command_line()]).rows(theme));
        }
        rows.extend(advice::for_its_command(changes).iter().map(|advice| theme.hint(advice)));
        if !later.is_empty() {
            rows.push(Line::plain(format!("Finished steps that follow: {}", later.join(", "))));
        }
        question.local.outline = Some(Arc::new(Line::render_all(&rows)));
        question.with_detail(format!("It is done, but {}.", explanation.summary()))
    }

    /// Has a choice for each description.
    fn question(&self, id_prefix: &str, text: String, descriptions: &[&str]) -> Question {
        let mut choices = Chunk::default();
        for (choice, description) in CHOICES.iter().zip(descriptions) {
            choices.push_labelled(choice.value.as_bytes(), b"", description.as_bytes());
        }
        let select = Select {
            choices: Choices::complete(choices),
            is_deliberate: true,
            ..Select::default()
        };
        Question {
            id: Some(format!("{id_prefix}-{}", self.step.name)),
            local: LocalOptions { no_cache: true, author: Author::Ask, ..LocalOptions::default() },
            ..Question::new(text, Kind::Select(select))
        }
    }

    fn command_line(&self) -> String {
        let CommandLine { program, arguments } = self.step.command;
        let words = [program].into_iter().chain(arguments.iter().map(OsString::as_os_str));
        Vec::from_iter(words.map(|word| shell_word(&word.to_string_lossy()).to_string())).join(" ")
    }

    fn try_id(&self) -> &str {
        self.record.step().map_or("", |step| &step.id)
    }

    fn with_advice(
        &self,
        mut error: Error,
        changes: &[Change],
        explanation: &Explanation,
    ) -> Error {
        if matches!(error.failure, Failure::Unanswered | Failure::Timeout) {
            error.hints.splice(0..0, explanation.hints(LEAD, Some(self.attempt)));
            error.hints.push(
                "or decide for all such steps: ask run --resume --outdated again|skip".to_owned(),
            );
            error.hints.extend(advice::for_step(changes));
        }
        error
    }
}

fn ask(options: &ResolveOptions, question: Question) -> Result<Choice> {
    let answer = resolve::resolve(options, &[question], Caller::Step).single()?;
    let is_chosen = |choice: &Choice| answer.reply.value.is_any_of(&[choice.value.into()]);
    CHOICES.into_iter().find(is_chosen).ok_or_else(Error::cancelled)
}
