//! `ask-askpass`: asks for the passwords of sudo, ssh and git.

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use crate::command_support::report::printable;
use crate::command_support::{Invocation, asking};
use crate::environment;
use crate::error::{Exit, Result};
use crate::question::{Confirm, Input, InputMode, Kind, Question};
use crate::resolve::{Caller, Requester, Wait};
use crate::system::wait_limits::WaitLimits;
use crate::system::{notes, streams};
use crate::text::lossless;

const USUAL_TIMEOUT: Duration = Duration::from_secs(120);

pub fn is_started_as(program: &OsStr) -> bool {
    program.as_encoded_bytes().ends_with(b"askpass")
}

pub fn run(arguments: &[OsString]) -> Result<Exit> {
    let words: Vec<_> = arguments.iter().map(|word| lossless(word.as_encoded_bytes())).collect();
    let prompt = words.join(" ");
    let kind = match environment::askpass_prompt() {
        // ssh only says something, such as that a key must be touched, and then ends this process.
        Some("none") => {
            notes::note(&prompt);
            let invocation = Invocation::read()?;
            if invocation.headless()?.find_person().is_err() {
                // The key works even if nobody is told.
                let _ = invocation
                    .store()
                    .map(|store| store.set_notice(&format!("ssh says: {prompt}")));
            }
            return Ok(Exit::SUCCESS);
        }
        Some("confirm") => Kind::Confirm(Confirm::default()),
        _ if is_no_secret(&prompt) => Kind::Input(Input::default()),
        _ => Kind::Input(Input { mode: InputMode::Secret, ..Input::default() }),
    };
    let questions = [question(&prompt, kind)];

    let headless = Invocation::read()?.headless()?;
    let (wait, timeout) = match headless.find_person() {
        Ok(_) => (Wait::Never, environment::timeout()?),
        Err(_) => (Wait::Always, environment::timeout()?.or(Some(USUAL_TIMEOUT))),
    };
    let wait_limits = WaitLimits::starting_now(timeout, None);
    let mut options = asking::options_for(Requester::Askpass, headless, wait, wait_limits)?;
    let reply = asking::ask(&mut options, &questions, Caller::Program).single()?.reply;
    if reply.is_no() {
        return Ok(Exit::NO);
    }
    for text in printable(&questions[0], reply).value.texts() {
        streams::print_listing([&text[..], b"\n"].concat())?;
    }
    Ok(Exit::SUCCESS)
}

/// Nothing but the wording tells git's question for a name, and ssh's about a host key, from a password.
fn is_no_secret(prompt: &str) -> bool {
    const ENDINGS: [&str; 6] = [
        "(yes/no)?",
        "(yes/no):",
        "(yes/no/[fingerprint])?",
        "Please type 'yes' or 'no':",
        "Please type 'yes', 'no' or the fingerprint:",
        "Please enter 'yes' or 'no':",
    ];
    // git puts the address in single quotes, and git-lfs in double ones.
    ["Username for '", "Username for \""].iter().any(|start| prompt.starts_with(start))
        || ENDINGS.iter().any(|it| prompt.trim_end().ends_with(it))
}

/// The last line asks, and those before it explain.
fn question(prompt: &str, kind: Kind) -> Question {
    let prompt = if prompt.trim().is_empty() { "Password:" } else { prompt.trim() };
    let (detail, text) = match kind {
        Kind::Confirm(_) => prompt.split_once('\n').map(|(text, detail)| (detail, text)),
        _ => prompt.rsplit_once('\n'),
    }
    .unwrap_or(("", prompt));
    let mut question = Question::new(text, kind).with_detail(detail.to_owned());
    question.make_inert();
    question
}
