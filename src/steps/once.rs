//! `--once`: skips a step that has done its work in an earlier attempt.

use memchr::memmem;

use super::Step;
use super::out_of_date::{DecidedBy, StepInDoubt};
use crate::error::{Failure, Result};
use crate::journal::record::{StepEnd, StepOutcome, StepStart};
use crate::journal::{Attempt, SavedTry, StepClaim, output};
use crate::process::setup::GivenFiles;
use crate::resolve::changes;
use crate::resume::StepChoice;
use crate::resume::setup::{Basis, Part};
use crate::resume::steps::{Likeness, Plan, WhyRun};
use crate::style::Outcome;
use crate::system::streams::{self, Stream};
use crate::system::uncounted::Uncounted;
use crate::system::{notes, unique_id, watchers};
use crate::text::quoted;

const STDOUT_NOT_KEPT: &str = "succeeded, but its stdout was not kept";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnceVerdict {
    /// The step is done, and its saved stdout has been printed.
    Skipped,
    MustRun,
}

/// A step for which a try is saved.
struct Repeat<'a> {
    step: &'a Step<'a>,
    attempt: &'a Attempt,
    claim: StepClaim,
    found: SavedTry,
    /// The setup now, with the files that the step is given.
    basis: Basis,
    given_files: GivenFiles<'a>,
}

pub fn skip_if_done(step: &Step, claim: StepClaim) -> Result<OnceVerdict> {
    loop {
        match look_once(step, claim) {
            // While the question waited, a person has decided something in another branch.
            Err(error) if error.failure == Failure::Dismissed => {}
            verdict => return verdict,
        }
    }
}

fn look_once(step: &Step, claim: StepClaim) -> Result<OnceVerdict> {
    let explain = |what: &str| notes::debug(|| format!("step {}: {what}", quoted(step.name)));
    let found = step.lock()?.map(|mut locked| locked.saved_try(claim)).transpose()?.flatten();
    let is_by_hand =
        |found: &SavedTry| found.saved.record.step_end().is_some_and(|end| end.is_by_hand);
    let found = found.filter(|it| it.likeness != Likeness::OtherName || is_renamed(step, it));
    let Some((attempt, found)) = step.attempt.zip(found.filter(|it| step.once || is_by_hand(it)))
    else {
        explain("run it, since nothing is saved for this command");
        return Ok(OnceVerdict::MustRun);
    };
    // Reading files and the kept stdout must not hold up other processes, so no lock is held for it.
    let given_files = step.given_files();
    let basis = basis_with(attempt, attempt.token.basis(), &given_files);
    let Some(plan) = step.lock()?.map(|mut it| it.plan_step(claim, &found, &basis)).transpose()?
    else {
        return Ok(OnceVerdict::MustRun);
    };
    let repeat = Repeat { step, attempt, claim, found, basis, given_files };
    if let Plan::Run(why) = plan {
        let reason = match why {
            WhyRun::NotDone => None,
            WhyRun::Forgotten => Some("it was forgotten"),
            WhyRun::OtherKeys => Some("its --key or --key-file has changed"),
            WhyRun::OtherAnswer => Some("its command has changed, after another answer"),
        };
        explain(&format!("run it, since {}", reason.unwrap_or("it has not succeeded")));
        reason
            .iter()
            .for_each(|it| notes::note(format!("step {} runs again: {it}", quoted(step.name))));
        return Ok(OnceVerdict::MustRun);
    }
    let stdout = repeat.end().and_then(|end| output::saved_stdout(&attempt.run, end));
    let lacks_stdout = stdout.is_none() && repeat.end().is_some_and(needs_stdout);
    let is_unchanged = plan == Plan::Skip;
    match plan {
        Plan::OutOfDate(changes) => {
            match repeat.in_doubt().decide(&changes, &repeat.given_files, stdout.is_some())? {
                (StepChoice::Again, _) => return repeat.run_again(),
                (StepChoice::Skip, DecidedBy::Rule) if lacks_stdout => {
                    return repeat.ask_if_done(STDOUT_NOT_KEPT);
                }
                (StepChoice::Skip, _) => {}
            }
        }
        Plan::WasCutOff => return repeat.ask_if_done("was cut off, and may have done its work"),
        _ if lacks_stdout => return repeat.ask_if_done(STDOUT_NOT_KEPT),
        _ => explain("skip it, since it has succeeded and nothing that it depends on has changed"),
    }
    match (repeat.end(), is_unchanged) {
        (Some(end), true) if !end.is_new_mark() => {
            step.lock()?.map(|mut locked| locked.skip_step(end)).transpose()?;
        }
        _ => attempt.record_step_end(repeat.with_earlier_result(repeat.skipped()?))?,
    }
    repeat.print_saved_stdout(stdout)
}

/// Several steps may well have one command. So a step counts as renamed only if the script's text
/// has its name, and no longer has the other.
fn is_renamed(step: &Step, found: &SavedTry) -> bool {
    let scripts = step.attempt.map(changes::script_texts).unwrap_or_default();
    let is_named =
        |name: &str| scripts.iter().any(|it| memmem::find(it, name.as_bytes()).is_some());
    is_named(step.name) && found.saved.record.step().is_some_and(|old| !is_named(&old.name))
}

/// Adds the files that a step is given to what it is based on.
pub fn basis_with(attempt: &Attempt, mut basis: Basis, given_files: &GivenFiles) -> Basis {
    basis.setup.extend(&given_files.setup().salted(attempt.run.salt()));
    basis
}

/// Says whether skipping the step would deprive something of its stdout.
fn needs_stdout(end: &StepEnd) -> bool {
    let had_output =
        end.outcome == StepOutcome::Succeeded || end.keeps.is_some() && end.stdout.kept.is_some();
    had_output && (end.stdout.captured || watchers::is_captured(Stream::Stdout))
}

impl Repeat<'_> {
    fn end(&self) -> Option<&StepEnd> {
        self.found.saved.record.step_end()
    }

    fn in_doubt(&self) -> StepInDoubt<'_> {
        let Self { step, attempt, found, .. } = self;
        StepInDoubt { step, attempt, slot: found.slot, record: &found.saved.record }
    }

    fn run_again(&self) -> Result<OnceVerdict> {
        if let Some(locked) = self.step.lock()?.filter(|_| !self.step.once) {
            locked.forget_step(self.found.slot)?;
        }
        Ok(OnceVerdict::MustRun)
    }

    fn ask_if_done(&self, doubt: &str) -> Result<OnceVerdict> {
        match self.in_doubt().ask_if_done(doubt)? {
            StepChoice::Again => self.run_again(),
            StepChoice::Skip => {
                self.attempt.record_step_end(self.skipped()?).map(|()| OnceVerdict::Skipped)
            }
        }
    }

    fn print_saved_stdout(&self, stdout: Option<output::SavedStdout>) -> Result<OnceVerdict> {
        let how = match self.found.likeness {
            _ if self.end().is_some_and(|end| end.is_by_hand) => "done by hand",
            Likeness::OtherCommand | Likeness::OtherFolder => {
                "done earlier, with another command or folder"
            }
            _ => "done earlier",
        };
        // The line comes first, so that the old output is not taken for new.
        self.step.leave_line(Outcome::DoneEarlier, how);
        let was_hidden = self.step.has_spinner() && Stream::Stdout.is_terminal();
        let printed = stdout.filter(|_| !was_hidden).map_or(Ok(()), |saved| {
            let mut stdout = Uncounted::repeatable();
            let mut is_mid_line = false;
            saved.print(|block| {
                is_mid_line = block.last().map_or(is_mid_line, |&last| last != b'\n');
                stdout.write(block)
            })?;
            // The next line of the checklist must not be joined to the output.
            if is_mid_line
                && Stream::Stdout.is_terminal()
                && notes::is_styled()
                && !notes::is_quiet()
            {
                notes::write("\n");
            }
            Ok(())
        });
        streams::end_on_broken_pipe(printed).map(|()| OnceVerdict::Skipped)
    }

    /// Returns the record of a try that counts as a success without having run. It stays in the slot
    /// of the saved try, so that nothing after it sees a change, and it stands for today's setup.
    fn skipped(&self) -> Result<StepEnd> {
        let earlier = self.end();
        let counted = earlier.and_then(|end| end.basis.as_ref()).map(|basis| &basis.setup);
        let mut basis = self.basis.clone();
        // A file that did not count then is one that the step writes.
        basis.setup.retain(|part, name| {
            part != Part::GivenFile || counted.is_some_and(|setup| setup.get(part, name).is_some())
        });
        let step = match self.found.saved.record.step() {
            Some(saved) if self.found.likeness != Likeness::Same => saved.clone(),
            _ => StepStart { slot: Some(self.found.slot), ..self.step.new_try(Some(self.claim))? },
        };
        Ok(StepEnd {
            basis: Some(basis),
            fits_any_command: self.found.likeness != Likeness::Same
                || earlier.is_some_and(|end| end.fits_any_command),
            is_by_hand: earlier.is_some_and(|end| end.is_by_hand),
            ..StepEnd::skipped(step, unique_id()?)
        })
    }

    fn with_earlier_result(&self, mut end: StepEnd) -> StepEnd {
        if let Some(earlier) = self.end() {
            (end.keeps, end.output, end.stdout) =
                (Some(earlier.execution().to_owned()), earlier.output, earlier.stdout.clone());
        }
        end
    }
}
