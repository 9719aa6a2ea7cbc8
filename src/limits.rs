//! The sizes past which `ask` refuses, each with the words that name it in a message.

use crate::error::{Error, Result};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Limit {
    pub max: u64,
    pub name: &'static str,
}

/// The size of one answer, paste or choice.
pub const TEXT: Limit = Limit { max: MIB, name: "1 MiB" };
pub const CHOICES: Limit = Limit { max: 10_000_000, name: "10 million choices" };
pub const LIST: Limit = Limit { max: GIB, name: "1 GiB" };
/// The size of the data of a gate or a step.
pub const DATA: Limit = Limit { max: GIB, name: "1 GiB" };
/// The size of a form or an answers file.
pub const FILE: Limit = Limit { max: 8 * MIB, name: "8 MiB" };
pub const DETAIL: Limit = Limit { max: 64 * MIB, name: "64 MiB" };
/// The output of a preview command.
pub const PREVIEW: Limit = Limit { max: 4 * MIB, name: "4 MiB" };
/// The text of a filter or a search.
pub const QUERY: Limit = Limit { max: 500, name: "500 bytes for a filter" };

pub const QUESTIONS: Limit = Limit { max: 1_000, name: "1,000 questions" };

impl Limit {
    pub fn allows(self, amount: usize) -> bool {
        amount as u64 <= self.max
    }

    pub fn exceeded_by(self, what: &str) -> String {
        format!("{what} is over the limit of {}", self.name)
    }

    #[inline(always)]
    pub fn check(self, amount: usize, what: &str) -> Result<()> {
        if self.allows(amount) { Ok(()) } else { Err(Error::invalid(self.exceeded_by(what))) }
    }
}
