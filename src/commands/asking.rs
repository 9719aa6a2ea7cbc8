//! What all commands that ask share: from flags and variables to a [`Setting`].

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::cli::Environment;
use crate::cli::questions::Common;
use crate::error::{Error, Result};
use crate::journal::{Answers, Attempt};
use crate::process::input;
use crate::question::{Question, answers_file::AnswersFile};
use crate::resolve::{Setting, Supplied, Wait};
use crate::steps;
use crate::system::{streams, wait_limits::WaitLimits};

/// Starts the clock.
pub fn setting(environment: &Environment, common: &Common) -> Result<Setting> {
    if common.quiet {
        streams::silence_notes();
    }
    let timeout =
        common.timeout.map_or_else(|| environment.timeout(), |timeout| Ok(Some(timeout)))?;
    let wait_limits = WaitLimits::starting_now(timeout, common.watched_pid);
    wait_limits.deadline.into_iter().for_each(streams::limit_notes_to);
    let attempt = Attempt::join(environment.token.as_ref(), wait_limits)?;
    let token = attempt.as_ref().map(|attempt| &attempt.token);
    let named = common.answers.clone().or_else(|| environment.answers());
    let file = match (named, token.and_then(|token| token.answers.as_ref())) {
        (Some(path), _) => Some(answers_at(&path, wait_limits)?),
        (None, Some(Answers::File(path))) => {
            Some(answers_at(Path::new(OsStr::from_bytes(path)), wait_limits)?)
        }
        (None, Some(Answers::Content(content))) => Some(AnswersFile::parse("--answers", content)?),
        (None, None) => None,
    };
    Ok(Setting {
        wait_limits,
        headless: environment.headless(common.headless, token)?,
        look: environment.look()?,
        supplied: Supplied { file, stdin: common.stdin },
        yes: environment.is_on("ASK_YES")? || token.is_some_and(|token| token.yes),
        wait: match environment.is_on("ASK_WAIT")? {
            _ if common.wait => Wait::All,
            true => Wait::WithoutDefault,
            false => Wait::None,
        },
        max_age: common.max_age,
        notify: environment.notify(),
        attempt,
    })
}

fn answers_at(path: &Path, wait_limits: WaitLimits) -> Result<AnswersFile> {
    AnswersFile::parse(&path.to_string_lossy(), &input::read_file(path, wait_limits)?)
}

/// Keeps every step around a secret from storing its output or showing it again.
pub fn shield_secrets(questions: &[Question]) {
    if questions.iter().any(Question::is_secret) {
        steps::report_secret();
    }
}

pub fn stdin_is_taken(by: &str) -> Error {
    Error::invalid(format!("--stdin cannot supply the answer, since stdin holds {by}"))
        .hint("supply it with ASK_ANSWER_<ID> or --answers FILE")
}
