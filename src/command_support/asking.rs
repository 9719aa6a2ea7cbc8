//! What all commands that ask have in common: turning flags and variables into [`ResolveOptions`].

use std::path::Path;

use super::{Invocation, approvers};
use crate::cli::questions::Common;
use crate::digest::Digest;
use crate::environment::{self, Switch};
use crate::error::{Context, Error, Result};
use crate::formats::answers_file::AnswersFile;
use crate::journal::{Answers, TemporaryRun, Token};
use crate::process::{input, key_files};
use crate::question::Question;
use crate::remote;
use crate::resolve::{
    self, Caller, Entry, Requester, Resolution, ResolveOptions, State, Supplied, Wait,
};
use crate::system::signals::SignalGuard;
use crate::system::sockets;
use crate::system::streams::Stream;
use crate::system::wait_limits::WaitLimits;
use crate::system::watchers::{PATIENCE, Request};
use crate::system::{files, notes, secrets};
use crate::terminal::Headless;
use crate::text::decode;
use crate::{command_support, limits, steps};

/// Reads the options of a question, and starts its clock.
pub fn options(common: &Common) -> Result<ResolveOptions> {
    notes::set_quiet(common.quiet);
    let timeout = common.timeout.map_or_else(environment::timeout, |timeout| Ok(Some(timeout)))?;
    let wait_limits = WaitLimits::starting_now(timeout, common.watched_pid);
    if let Some(deadline) = wait_limits.deadline {
        notes::limit_to(deadline);
    }
    let attempt = Invocation::read()?.attempt(wait_limits)?;
    let token = attempt.as_ref().map(|attempt| &attempt.token);
    Ok(ResolveOptions {
        requester: Requester::Script,
        approvers: approvers::read(&common.approvers)?,
        wait_limits,
        supplied: Supplied {
            file: answers_file(common, token, wait_limits)?,
            reads_stdin: common.stdin,
        },
        headless: command_support::headless(common.headless, attempt.as_ref())?,
        theme: command_support::theme()?,
        assume_yes: match Switch::Yes.is_on()? {
            true => Some(Switch::Yes.name()),
            false => token.is_some_and(|token| token.flags.yes).then_some("ask run --yes"),
        },
        wait: match Switch::Wait.is_on()? {
            _ if common.wait => Wait::Always,
            true => Wait::WithoutDefault,
            false => Wait::Never,
        },
        services: remote::SERVICES,
        max_age: common.max_age,
        leaves_questions_open: true,
        notify: environment::notify_command(),
        attempt,
    })
}

/// Returns the options for a program that is no script. Its questions are outside any run.
pub fn options_for(
    requester: Requester,
    headless: Headless,
    wait: Wait,
    wait_limits: WaitLimits,
) -> Result<ResolveOptions> {
    Ok(ResolveOptions {
        requester,
        wait_limits,
        headless,
        theme: command_support::theme()?,
        attempt: None,
        supplied: Supplied::default(),
        assume_yes: None,
        approvers: None,
        wait,
        services: remote::SERVICES,
        max_age: None,
        leaves_questions_open: false,
        notify: environment::notify_command(),
    })
}

fn answers_file(
    common: &Common,
    token: Option<&Token>,
    wait_limits: WaitLimits,
) -> Result<Option<AnswersFile>> {
    let read = |path: &Path| {
        AnswersFile::parse(&path.to_string_lossy(), &input::read_file(path, wait_limits)?)
    };
    let named = common.answers.as_deref().or(environment::answers_file());
    match (named, token.and_then(|token| token.answers.as_ref())) {
        (Some(path), _) => read(path).map(Some),
        (None, Some(Answers::File(path))) => read(files::path_from_bytes(path)).map(Some),
        (None, Some(Answers::Piped { watcher, id })) => {
            let content = watcher.request(&Request::Fetch(id.clone()), &[], PATIENCE);
            let content = content
                .or_failed("get the piped answers from ask run")
                .map_err(|error| error.hint("save the answers in a file, and name that"))?;
            AnswersFile::parse("--answers", &content).map(Some)
        }
        (None, None) => Ok(None),
    }
}

/// Returns the digest of `--key` and `--key-file`.
pub fn declared_key(common: &Common, options: &ResolveOptions) -> Result<Option<Digest>> {
    key_files::digest(&common.keys.key, &common.keys.key_file, options.wait_limits)
}

/// Gets the answers. The steps and watchers around this process learn of a secret before it can be
/// printed.
pub fn ask(options: &mut ResolveOptions, questions: &[Question], caller: Caller) -> Resolution {
    if options.requester == Requester::Script && questions.iter().any(Question::is_secret) {
        if options.attempt.is_some() && sockets::are_refused() {
            let cause = format!(
                "the run could not keep a secret answer out of its journal: {}",
                sockets::REFUSED
            );
            let hint =
                "pass it in an exported variable such as DB_PASSWORD, which is masked even here";
            let answers = Err(Error::failed(cause).hint(hint));
            return Resolution { answers, occurrence: None, bars_default: true };
        }
        steps::report_secret();
    }
    let resolution = resolve_in_any_run(options, questions, caller);
    for (question, answer) in questions.iter().zip(resolution.answers.iter().flatten()) {
        if question.is_secret() {
            for secret in answer.iter().flat_map(|answer| answer.reply.value.texts()) {
                secrets::share(secret);
            }
        }
    }
    resolution
}

/// A question that is waited for outside a run gets a temporary one, so that it can be found.
fn resolve_in_any_run(
    options: &mut ResolveOptions,
    questions: &[Question],
    caller: Caller,
) -> Resolution {
    let is_waited_for = |question| {
        options.waits_for(&Entry::new(question, State::Open))
            && (options.wait == Wait::Always
                || options.needs_approvers(question)
                || options.headless.find_person().is_err())
    };
    if options.attempt.is_some()
        || options.wait_limits.deadline.is_none()
        || !questions.iter().any(is_waited_for)
    {
        return resolve::resolve(options, questions, caller);
    }
    let answers = wait_outside_run(options, questions, caller);
    Resolution { answers, occurrence: None, bars_default: false }
}

fn wait_outside_run(
    options: &mut ResolveOptions,
    questions: &[Question],
    caller: Caller,
) -> Result<Vec<Option<resolve::Resolved>>> {
    // Signals are caught until the run has been deleted.
    let _signals = SignalGuard::start(&[])?;
    let _run = match Invocation::read()?.store().and_then(|store| TemporaryRun::start(&store)) {
        Ok((run, attempt)) => {
            options.attempt = Some(attempt);
            Some(run)
        }
        Err(error) if environment::ntfy_topic().or(environment::forge_address()).is_some() => {
            notes::warn(format!("ask answer cannot reach this question: {}", error.cause));
            None
        }
        Err(error) => return Err(error),
    };
    resolve::resolve(options, questions, caller).answers
}

/// Returns the text of `--detail` or `--detail-file`.
pub fn detail(common: &Common, options: &ResolveOptions) -> Result<Option<String>> {
    let Some(path) = &common.detail_file else { return Ok(common.detail.clone()) };
    let (name, wait_limits) = (format!("--detail-file {}", path.display()), options.wait_limits);
    let file = match path == "-" {
        true if common.stdin => return Err(stdin_is_taken("the detail")),
        true if Stream::Stdin.is_terminal() => {
            return Err(Error::invalid("the detail is to come from stdin, which is a terminal")
                .hint("pipe it in, or name its file"));
        }
        true => Stream::Stdin.to_file().or_invalid("read stdin")?,
        false => input::open(path, wait_limits)?,
    };
    Ok(Some(decode::to_shown_text(&input::read_up_to(limits::DETAIL, file, &name, wait_limits)?)))
}

/// Fails if a flag wants stdin too, although that holds something else.
pub fn claim_stdin(common: &Common, content: &str) -> Result<()> {
    if common.detail_file.as_ref().is_some_and(|path| path == "-" || path == "/dev/stdin") {
        return Err(Error::invalid(format!(
            "--detail-file cannot read stdin, since that holds {content}"
        ))
        .hint("name a file, or use: --detail-file <(COMMAND)"));
    }
    if common.stdin { Err(stdin_is_taken(content)) } else { Ok(()) }
}

fn stdin_is_taken(by: &str) -> Error {
    Error::invalid(format!("--stdin cannot supply the answer, since stdin holds {by}"))
        .hint("supply it with ASK_ANSWER_<ID> or --answers FILE")
}
