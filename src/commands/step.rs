//! `ask step`.

use super::asking;
use super::invocation::Invocation;
use crate::cli::questions::Common;
use crate::cli::runs::StepArgs;
use crate::error::{Exit, Result};
use crate::process::command_line::CommandLine;
use crate::process::key_files;
use crate::steps::Step;
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;

pub fn run(args: &StepArgs) -> Result<Exit> {
    notes::set_quiet(args.quiet);
    let attempt = Invocation::read()?.attempt(WaitLimits::default())?;
    let step = Step {
        name: &args.name,
        command: CommandLine::new(&args.command)?,
        once: args.once,
        retry: args.retry.then_some(args.delay),
        spool_stdin: args.stdin,
        record: !args.no_record,
        max_failures: args.max_failures,
        declared_inputs: key_files::digest(
            &args.keys.key,
            &args.keys.key_file,
            WaitLimits::default(),
        )?,
        attempt: attempt.as_ref(),
        question_options: &|| asking::options(&Common::default()),
    };
    step.run()
}
