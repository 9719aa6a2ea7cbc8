//! `ask confirm`.

use crate::cli::questions::ConfirmArgs;
use crate::error::{Exit, Result};
use crate::invocation::flags::confirm_of;
use crate::invocation::single::{Format, ask};
use crate::question::{Kind, KindName};

pub fn run(ConfirmArgs { asking, flags, common }: ConfirmArgs) -> Result<Exit> {
    let confirm = confirm_of(flags, &asking);
    ask(KindName::Confirm, asking, &common, Format::default(), |_| confirm.map(Kind::Confirm))
}
