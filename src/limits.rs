//! The sizes past which `ask` refuses, each with the words that name it in a message.

use crate::error::{Error, Result};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Limit {
    pub most: u64,
    pub name: &'static str,
}

/// One answer, paste or choice.
pub const TEXT: Limit = Limit { most: MIB, name: "1 MiB" };
pub const CHOICES: Limit = Limit { most: 10_000_000, name: "10 million choices" };
pub const LIST: Limit = Limit { most: GIB, name: "1 GiB" };
/// The data of a gate or a step.
pub const DATA: Limit = Limit { most: GIB, name: "1 GiB" };
/// A form or an answers file.
pub const FILE: Limit = Limit { most: 8 * MIB, name: "8 MiB" };
pub const QUESTIONS: Limit = Limit { most: 1_000, name: "1,000 questions" };

impl Limit {
    pub fn allows(self, amount: usize) -> bool {
        amount as u64 <= self.most
    }

    pub fn passed_by(self, what: &str) -> String {
        format!("{what} is over the limit of {}", self.name)
    }

    pub fn check(self, amount: usize, what: &str) -> Result<()> {
        if self.allows(amount) { Ok(()) } else { Err(Error::invalid(self.passed_by(what))) }
    }
}
