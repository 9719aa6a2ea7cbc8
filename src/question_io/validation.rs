//! The rules for written text that can take any length of time: `--pattern`, a path that must
//! exist, and then `--check`.

use super::check::{Check, Disclosure};
use crate::error::Result;
use crate::question::{Question, Rules, Verdict};
use crate::question_io::file_names;
use crate::system::task::Task;
use crate::system::wait_limits::WaitLimits;
use crate::text::Bytes;

/// A validation that runs in the background while a prompt stays responsive.
pub struct Validation {
    rules: Rules,
    text: Bytes,
    disclosure: Disclosure,
    stage: Stage,
}

enum Stage {
    Pattern(Task<Verdict>),
    Command(Check),
}

impl Validation {
    /// Starts validating text that was typed. The waker is woken when there is progress.
    pub fn start(rules: Rules, text: Bytes, is_secret: bool) -> Result<Self> {
        let stage = Stage::Pattern(Task::start(match_pattern(&rules, &text))?);
        let disclosure = if is_secret { Disclosure::Masked } else { Disclosure::Whole };
        Ok(Self { rules, text, disclosure, stage })
    }

    /// Returns the verdict, or `None` while there is none yet.
    pub fn poll(&mut self) -> Result<Option<Verdict>> {
        match &mut self.stage {
            Stage::Command(check) => check.verdict(),
            Stage::Pattern(task) => match task.poll() {
                Some(Ok(())) => match Check::start(&self.rules, &self.text, self.disclosure)? {
                    Some(check) => {
                        self.stage = Stage::Command(check);
                        Ok(None)
                    }
                    None => Ok(Some(Ok(()))),
                },
                verdict => Ok(verdict),
            },
        }
    }

    /// Validates text that was not typed here, and waits for the verdict.
    pub fn run(question: &Question, text: &[u8], wait_limits: WaitLimits) -> Result<Verdict> {
        let Some(rules) = question.rules() else { return Ok(Ok(())) };
        if let Err(reason) = Self::run_pattern(rules, text, wait_limits)? {
            return Ok(Err(reason));
        }
        // The reason may end up in a log, so for a secret it holds nothing that the check printed.
        let disclosure = if question.is_secret() { Disclosure::Nothing } else { Disclosure::Whole };
        match Check::start(rules, text, disclosure)? {
            Some(mut check) => wait_limits.wait_until("--check", || check.verdict()),
            None => Ok(Ok(())),
        }
    }

    /// Like [`Self::run`], but never starts the `--check` command.
    pub fn run_pattern(rules: &Rules, text: &[u8], wait_limits: WaitLimits) -> Result<Verdict> {
        match (&rules.pattern, &rules.path) {
            (None, None) => Ok(Ok(())),
            (Some(_), _) => wait_limits.run("--pattern", match_pattern(rules, text)),
            (_, Some(_)) => wait_limits.run("the file system", match_pattern(rules, text)),
        }
    }
}

fn match_pattern(rules: &Rules, text: &[u8]) -> impl FnOnce() -> Verdict + use<> {
    let (rules, text) = (rules.clone(), text.to_vec());
    move || {
        rules.match_pattern(&text)?;
        rules.path.as_ref().map_or(Ok(()), |rule| file_names::check_path(&text, rule))
    }
}
