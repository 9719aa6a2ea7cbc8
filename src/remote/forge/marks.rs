//! The hidden lines by which `ask` knows its own comments again, even in a job that has saved nothing.
//! This does no I/O.

use crate::digest::Digester;
use crate::journal::record::Asked;
use crate::question::Question;

pub const START: &str = "<!-- ask: ";

/// Says whether a comment has a mark. The script's text is indented, so it cannot pass for one.
pub fn are_in(body: &str) -> bool {
    body.lines().any(|line| line.starts_with(START))
}

/// The questions of one run name that have one id, or without an id one text.
pub struct Subject {
    name: String,
    pub place: Place,
}

/// Tells apart the questions of one subject, which a loop asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    turn: u64,
    /// A short digest of the whole question, with its detail and its keys.
    exact: u32,
}

/// What the mark of a question's comment says.
pub struct SubjectMark<'a> {
    pub commit: &'a str,
    pub code: &'a str,
    pub place: Place,
}

impl Subject {
    pub fn new(run_name: &str, question: &Question, asked: &Asked) -> Self {
        let name = Digester::new("subject").add(run_name).add(asked.name()).finish();
        // It is too short to give a key away. Two questions that share it merely share a no.
        let exact = Digester::new("exact")
            .add(question.identity(name))
            .add(asked.occurrence.to_le_bytes())
            .finish();
        let exact = (exact.short() & 0xf_ffff) as u32;
        Self { name: format!("{:016x}", name.short()), place: Place { turn: asked.turn, exact } }
    }

    pub fn mark(&self, commit: &str, code: &str) -> String {
        let Place { turn, exact } = self.place;
        format!("{START}subject {} {commit} {code} {turn} {exact} -->", self.name)
    }

    pub fn find_in<'a>(&self, body: &'a str) -> Option<SubjectMark<'a>> {
        match subject_mark_in(body)?[START.len()..].split(' ').collect::<Vec<_>>()[..] {
            [_, name, commit, code, turn, exact, _] if name == self.name => {
                let place = Place { turn: turn.parse().ok()?, exact: exact.parse().ok()? };
                Some(SubjectMark { commit, code, place })
            }
            _ => None,
        }
    }
}

impl Place {
    /// Says whether another comment has asked this question. One that differs but came at the same turn
    /// has asked it with an earlier plan, unless `all` show that this one had another turn beside it.
    pub fn is_asked_by(self, other: Self, all: &[Self]) -> bool {
        let has_moved = all.iter().any(|it| it.exact == self.exact && it.turn != other.turn);
        other.exact == self.exact || other.turn == self.turn && !has_moved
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
