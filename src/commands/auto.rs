//! `ask auto`.

use super::{confirm, input, select};
use crate::cli::questions::{
    AutoArgs, Bounds, ConfirmArgs, ConfirmFlags, InputArgs, InputFlags, RuleFlags, SelectArgs,
    SelectFlags,
};
use crate::command_support::report::JsonReport;
use crate::error::{Error, Exit, Result};

pub fn run(args: AutoArgs) -> Result<Exit> {
    let AutoArgs {
        asking,
        confirm: as_confirm,
        select: as_select,
        input: as_input,
        bounds,
        rules,
        common,
    } = args;
    // These are fewer than a confirm's booleans, since a default of 1 or n is as likely to be text.
    let is_boolean = asking.presets.default.iter().any(|default| {
        ["true", "false", "yes", "no"].iter().any(|word| default.eq_ignore_ascii_case(word))
    });
    let flags_of = (
        as_confirm != ConfirmFlags::default(),
        as_select != SelectFlags::default(),
        as_input != InputFlags::default(),
    );
    let cause = match (as_select.choices.is_empty(), is_boolean, flags_of) {
        (false, false, (false, _, false)) => {
            let (question, presets) = (Some(asking.question), asking.presets);
            return select::run(SelectArgs {
                question,
                presets,
                flags: as_select,
                bounds,
                rules,
                common,
            });
        }
        (true, true, (_, false, false))
            if rules == RuleFlags::default() && bounds == Bounds::default() =>
        {
            return confirm::run(ConfirmArgs { asking, flags: as_confirm, common });
        }
        (true, false, (false, false, _)) => {
            let (question, presets) = (Some(asking.question), asking.presets);
            return input::run(InputArgs {
                question,
                presets,
                flags: as_input,
                bounds,
                rules,
                common,
            });
        }
        (false, true, _) => "choices together with a default of yes or no are ambiguous",
        _ => "a flag belongs to another kind of question than the choices and the default imply",
    };
    JsonReport::about(None, Some(&asking.question), &common).report_failure_of(&common, |_| {
        Err(Error::invalid(cause).hint("say which you mean: ask select, ask confirm or ask input"))
    })
}
