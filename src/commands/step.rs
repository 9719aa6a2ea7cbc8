//! `ask step`.

use super::asking;
use crate::cli::Environment;
use crate::cli::questions::Common;
use crate::cli::runs::StepArgs;
use crate::error::{Exit, Result};
use crate::journal::Attempt;
use crate::steps::Step;
use crate::system::{streams, wait_limits::WaitLimits};

pub fn run(args: &StepArgs) -> Result<Exit> {
    if args.quiet {
        streams::silence_notes();
    }
    let environment = Environment::read()?;
    let attempt = Attempt::join(environment.token.as_ref(), WaitLimits::default())?;
    let step = Step {
        name: &args.name,
        words: &args.command,
        once: args.once,
        retry: args.retry.then_some(args.delay),
        spool_stdin: args.stdin,
        record: !args.no_record,
        max_failures: args.max_failures,
        attempt: attempt.as_ref(),
        setting: &|| asking::setting(&environment, &Common::default()),
    };
    step.run()
}
