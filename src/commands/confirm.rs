//! `ask confirm`.

use crate::cli::questions::ConfirmArgs;
use crate::command_support::flags::confirm_of;
use crate::command_support::single::{Format, ask};
use crate::error::{Exit, Result};
use crate::question::{Kind, KindName};

pub fn run(ConfirmArgs { asking, flags, common }: ConfirmArgs) -> Result<Exit> {
    let confirm = confirm_of(flags, &asking);
    ask(KindName::Confirm, asking, &common, Format::default(), |_| confirm.map(Kind::Confirm))
}
