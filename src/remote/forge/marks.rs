//! The hidden lines by which `ask` knows its own comments again, even in a job that has saved nothing.
//! This does no I/O.

use crate::digest::Digester;
use crate::journal::record::Asked;

pub const START: &str = "<!-- ask: ";

/// Says whether a comment has a mark. The script's text is indented, so it cannot pass for one.
pub fn are_in(body: &str) -> bool {
    body.lines().any(|line| line.starts_with(START))
}

/// One question of one run name. It stays the same if the plan under the question changes.
#[derive(Clone, PartialEq, Eq)]
pub struct Subject(String);

impl Subject {
    pub fn new(run_name: &str, asked: &Asked) -> Self {
        let mut digester = Digester::new("subject");
        let digest =
            digester.add(run_name).add(asked.name()).add(asked.turn.to_le_bytes()).finish();
        Self(format!("{:016x}", digest.short()))
    }

    /// Returns what the marks of all its comments start with.
    pub fn mark_start(&self) -> String {
        format!("{START}subject {} ", self.0)
    }

    pub fn mark(&self, commit: &str, code: &str) -> String {
        format!("{}{commit} {code} -->", self.mark_start())
    }

    /// Returns the commit and the code, if the comment has asked this.
    pub fn find_in<'a>(&self, body: &'a str) -> Option<(&'a str, &'a str)> {
        let rest = subject_mark_in(body)?.strip_prefix(&self.mark_start())?;
        rest.strip_suffix(" -->")?.split_once(' ')
    }
}

pub fn code_mark(code: &str) -> String {
    format!("{START}code {code} -->")
}

/// Returns the code of a question, unless it has ended without an answer.
pub fn code_in(body: &str) -> Option<&str> {
    let in_mark = |line| str::strip_prefix(line, START)?.strip_prefix("code ")?.split(' ').next();
    let in_instructions = || body.split_once("`/ask ")?.1.split(' ').next();
    body.lines().find_map(in_mark).or_else(|| in_instructions().filter(|_| are_in(body)))
}

pub fn subject_mark_in(body: &str) -> Option<&str> {
    body.lines().find(|line| line.strip_prefix(START).is_some_and(|it| it.starts_with("subject ")))
}

/// What a comment of `ask` says about a vote. Each is said once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Remark {
    /// The reply with this id has failed a pattern or a check, and never counts.
    Rejects(u64),
    /// The reply with this id cannot be used as things stand.
    Explains(u64),
    /// It is not known whether this person has write access.
    CannotCheck(String),
}

impl Remark {
    pub fn mark(&self, code: &str) -> String {
        match self {
            Self::Rejects(reply) => format!("{START}{code} rejects {reply} -->"),
            // A reply with a wrong code is seen by every question, but is explained by one.
            Self::Explains(reply) => format!("{START}explains {reply} -->"),
            Self::CannotCheck(login) => format!("{START}{code} cannot check {login} -->"),
        }
    }
}
