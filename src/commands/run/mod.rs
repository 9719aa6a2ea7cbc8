//! `ask run`.

mod adopt;
mod answers;
mod resume;
mod resume_offer;
mod script;
mod tracking;

use std::process::Command;

use self::adopt::Adoption;
use self::answers::RunAnswers;
use self::resume::{Start, Starter};
use self::script::ScriptCall;
use self::tracking::Tracking;
use crate::cli::runs::{Outdated, RunArgs};
use crate::command_support::{self, Invocation, approvers};
use crate::environment::{self, Switch};
use crate::error::{Error, Exit, Failure, Result};
use crate::journal::record::{Event, Script};
use crate::journal::{
    Attempt, AttemptEnd, Durability, NewAttempt, Run, RunFlags, RunSnapshot, Token,
};
use crate::process::adopted::run_control::RunControl;
use crate::process::command_line::CommandLine;
use crate::process::supervisor::Supervisor;
use crate::process::watch::{Loss, PassOn, Streams, Watch, WatchOptions};
use crate::question::{Approvers, Pattern};
use crate::remote::{forge, ntfy};
use crate::resolve::changes;
use crate::resume::StepChoice;
use crate::system::streams::Stream;
use crate::system::wait_limits::WaitLimits;
use crate::system::watchers::{Request, Watcher};
use crate::system::{notes, processes, streams, watchers};
use crate::terminal::Headless;
use crate::text::shell_word;

struct Launch<'a> {
    args: &'a RunArgs,
    line: CommandLine<'a>,
    call: &'a ScriptCall<'a>,
    answers: Option<RunAnswers>,
    adoption: Option<Adoption>,
    approvers: Option<Approvers>,
}

pub fn run(args: &RunArgs) -> Result<Exit> {
    notes::set_quiet(args.quiet);
    let invocation = Invocation::read()?;
    let line = CommandLine::new(&args.command)?;
    // A mistyped call must not leave an unfinished run behind.
    line.check()?;
    args.ignore_output.iter().try_for_each(|pattern| Pattern::new(pattern)?.compile().map(drop))?;
    let call = ScriptCall::of(line);
    let script = Script { again: args.again, ..call.record() };
    let name = args.name.clone().unwrap_or_else(|| script.default_name.clone());
    let outer = invocation.attempt(WaitLimits::default())?;
    let joined = if !args.fresh && args.from.is_none() { outer.as_ref() } else { None };
    let headless = || command_support::headless(args.headless, outer.as_ref());
    let owner = joined.map_or(processes::own_id(), |outer| outer.token.pid);
    let answers = RunAnswers::read(args, joined.is_some())?;
    let adopt = || Adoption::prepare(owner, call.text(), headless()?, answers.is_some());
    let adoption = args.adopt.then(adopt).transpose()?;
    let launch = Launch {
        args,
        line,
        call: &call,
        approvers: approvers::read(&args.approvers)?,
        answers,
        adoption,
    };
    let describe = || {
        let (mut setup, format3) = call.setup(outer.as_ref().map(|outer| &outer.token));
        setup.exceptions.ignored.extend(args.ignore_variable.clone());
        NewAttempt {
            run_name: &name,
            script: script.clone(),
            setup,
            format3,
            watches_output: !args.no_capture,
            script_id: if args.name.is_none() { call.script_id() } else { None },
        }
    };
    if let Some(outer) = joined {
        return launch.join(outer, describe());
    }

    let headless = headless()?;
    let starter = Starter {
        store: &invocation.store()?,
        describe: &describe,
        call: &call,
        by_hand: &args.skip,
    };
    let guard = starter.begin(Start::chosen(args)?, headless)?;
    let tracking = Tracking::start(&guard.attempt)?;
    let mut token = guard.attempt.token.clone();
    if let Some(outer) = &outer {
        // If the outer run has nobody to ask, neither has this one. What that has printed counts too.
        token.flags.headless = outer.token.flags.headless;
        token.watchers = token.watchers.and(outer.token.watchers.clone());
    }
    let run = guard.attempt.run.clone();
    ntfy::withdraw_abandoned(&guard.attempt);

    // The supervisor lives until the attempt has ended, so that a second Ctrl-C cannot prevent that.
    let mut supervisor = Supervisor::for_script()?;
    let exit = launch.supervise(&mut supervisor, &guard.attempt, token);
    forge::withdraw_leftovers(&guard.attempt, matches!(exit, Ok(Exit::SUCCESS)));
    let status = exit.as_ref().map_or_else(|error| error.failure.exit(), |exit| *exit);
    // This fails only `ask run`. The script has succeeded, so there is nothing to resume.
    let noes = launch.check_noes_were_used(&guard.attempt, status);
    match guard
        .end(status, |has_finished, waits| tracking.end(has_finished, waits, || describe().setup))
    {
        Ok(AttemptEnd::Complete) => {}
        Ok(AttemptEnd::Resumable)
            if is_offered(args, headless) && !has_anything_to_offer(&run, describe) =>
        {
            notes::note("unfinished, with nothing saved that a resume could use");
        }
        Ok(AttemptEnd::Resumable) => notes::note(how_to_resume(args, run.id(), headless)),
        Ok(AttemptEnd::Unanswered) => {
            let cause = "the script has gone on without an answer, and its question is left open";
            return Err(Error::new(Failure::Unanswered, cause)
                .hint("ask pending lists it; to stop there, write || exit after the question")
                .hint(how_to_resume(args, run.id(), headless)));
        }
        // The command's status matters more, and the run merely stays unfinished.
        Err(error) => notes::report(&error),
    }
    noes.and(exit)
}

/// Says whether the same command line would come to the resume screen.
fn is_offered(args: &RunArgs, headless: Headless) -> bool {
    matches!(args, RunArgs { from: None, fresh: false, again: false, .. })
        && headless.find_person().is_ok()
}

fn has_anything_to_offer<'a>(run: &Run, describe: impl Fn() -> NewAttempt<'a>) -> bool {
    let Ok(Some(RunSnapshot { history: Ok(history), open, .. })) = run.snapshot() else {
        return true;
    };
    !open.is_empty() || resume_offer::is_anything_reusable(&describe().prospects(run, &history))
}

fn how_to_resume(args: &RunArgs, run_id: &str, headless: Headless) -> String {
    let name =
        args.name.as_ref().map(|name| format!(" --name {}", shell_word(name))).unwrap_or_default();
    match args {
        RunArgs { from: Some(_), .. } => {
            format!("unfinished; ask run --from {run_id} resumes it again")
        }
        _ if is_offered(args, headless) => "unfinished; start it again to resume".to_owned(),
        _ => format!(
            "unfinished; to resume, start it again with ASK_RESUME=1 or ask run --resume{name}"
        ),
    }
}

impl Launch<'_> {
    fn command(&self, token: &mut Token) -> Result<Command> {
        let mut command = match &self.adoption {
            Some(adoption) => adoption.command(self.line)?,
            None => self.line.command(),
        };
        let RunArgs { defaults, again, yes, headless, outdated, .. } = *self.args;
        let outdated = outdated.map(|choice| match choice {
            Outdated::Again => StepChoice::Again,
            Outdated::Skip => StepChoice::Skip,
        });
        let traps_interrupt = self.adoption.as_ref().is_some_and(|it| it.habits.traps_interrupt);
        let flags =
            RunFlags { outdated, presses_enter: defaults, traps_interrupt, again, yes, headless };
        token.flags = flags.on_top_of(token.flags);
        token.output_rules.ignored.extend(self.args.ignore_output.clone());
        command.envs(self.approvers.iter().flat_map(approvers::variables));
        command.env_remove(Switch::Resume.name()).env_remove(Switch::Replay.name());
        Ok(command)
    }

    /// Runs the command as part of the run that this process is already in, which watches its output.
    fn join(&self, outer: &Attempt, new: NewAttempt) -> Result<Exit> {
        let mut token = outer.token.clone();
        (token.setup, token.format3) = (new.setup, token.format3.map(|_| new.format3));
        token.join(new.run_name);
        if !self.args.skip.is_empty() {
            return Err(Error::invalid(
                "--skip is for the ask run that starts the run, and this one joins it",
            )
            .hint("give it to the outermost ask run"));
        } else if !self.args.ignore_output.is_empty() {
            watchers::tell_all(&Request::Ignore(self.args.ignore_output.clone()), &[]);
        }
        self.remember_script(outer, watchers::around().last());
        if self.args.no_capture {
            token.watchers = None;
        }
        let mut command = self.command(&mut token)?;
        if let Some(answers) = &self.answers {
            answers.hand_down(&mut token, &mut command, watchers::around().first())?;
        }
        command.env(environment::RUN, token.encode());
        if self.answers.is_none() && self.adoption.is_none() {
            return Err(self.line.exec(&mut command));
        }
        let mut supervisor = Supervisor::for_script()?;
        let mut child = self.line.spawn(&mut command)?;
        let mut keeper = Adoption::keeper_group(self.adoption.as_ref(), &child);
        let ending = supervisor.wait(&mut child, &mut [&mut keeper])?;
        self.note_unused_answers(outer, &[]);
        self.check_noes_were_used(outer, ending.exit).map(|()| ending.exit)
    }

    /// Prepares for showing which lines of the script have been edited, now and in later attempts.
    fn remember_script(&self, attempt: &Attempt, watcher: Option<&Watcher>) {
        let text = self.call.text().unwrap_or_default();
        changes::store_script(&attempt.run, &text);
        watcher.iter().for_each(|watcher| changes::hand_script_to_watcher(attempt, &text, watcher));
    }

    fn note_unused_answers(&self, attempt: &Attempt, variables: &[&str]) {
        let keys = self.answers.as_ref().map(RunAnswers::keys).unwrap_or_default();
        // A journal that cannot be read is reported when the attempt ends.
        let _ = answers::note_unused(attempt, &keys, variables);
    }

    fn check_noes_were_used(&self, attempt: &Attempt, exit: Exit) -> Result<()> {
        let answers = self.answers.as_ref().filter(|_| exit == Exit::SUCCESS);
        answers.map_or(Ok(()), |answers| answers.check_noes_were_used(attempt))
    }

    fn supervise(
        &self,
        supervisor: &mut Supervisor,
        attempt: &Attempt,
        mut token: Token,
    ) -> Result<Exit> {
        let mut command = self.command(&mut token)?;
        let mut loss = Loss::default();
        let [stdout, stderr] = [Stream::Stdout, Stream::Stderr].map(|it| PassOn::new(it, &loss));
        let streams = match streams::are_outputs_one_file() {
            _ if self.args.no_capture => Streams::Separate { stdout: None, stderr: None },
            true => Streams::Merged(stdout),
            false => Streams::Separate { stdout: Some(stdout), stderr: Some(stderr) },
        };
        let options = WatchOptions {
            notices_keys: !self.args.no_capture,
            rules: token.output_rules.clone(),
            line_file: Some(attempt.run.new_line_file()?),
            late_output_marker: None,
        };
        let watch = Watch::start(&mut command, streams, options)?;
        watch.prepare_for_kill();
        token.add_watcher(watch.watcher(), None, false);
        self.remember_script(attempt, watch.watcher());
        if let Some(answers) = &self.answers {
            answers.hand_down(&mut token, &mut command, watch.watcher())?;
        }
        command.env(environment::RUN, token.encode());
        let mut control = RunControl::open(watch.watcher());
        let child = self.line.spawn(&mut command);
        drop(command);
        let ending = child.and_then(|mut child| {
            let mut keeper = Adoption::keeper_group(self.adoption.as_ref(), &child);
            control.script = Some(child.id() as i32);
            supervisor.wait(&mut child, &mut [&mut control, &mut &watch, &mut keeper, &mut loss])
        });
        let stopped = control.finish();
        if self.adoption.is_some() && watch.were_any_keys_read() {
            // A journal that cannot be written is reported when the attempt ends.
            let _ = attempt.record(Event::ForeignKeys, Durability::Buffered);
        }
        watch.finish()?;
        let exit = stopped.unwrap_or(ending?.exit);
        self.note_unused_answers(attempt, &Vec::from_iter(environment::answer_variables()));
        loss.error().map_or(Ok(exit), |error| Err(error.clone()))
    }
}
