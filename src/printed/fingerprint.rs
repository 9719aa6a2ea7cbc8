//! Stands for a few lines of output, in a form that is small enough for a journal's record.

use serde::{Deserialize, Serialize};

use super::Word;
use crate::digest::{Digest, Digester};

/// With more times than this, a fingerprint does not list them.
const MOST_TIMES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    digest: Digest,
    /// Times are matched one by one, since the same one may be noise in one attempt and not in another.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    times: Vec<Word>,
}

impl Fingerprint {
    pub(super) fn of(start: Digest, words: &[Word]) -> Self {
        let mut times: Vec<_> = words.iter().copied().filter(|word| word.is_time()).collect();
        if times.len() > MOST_TIMES {
            times.clear();
        }
        let unlisted = words.iter().filter(|word| times.is_empty() || !word.is_time());
        let bytes: Vec<_> = unlisted.flat_map(|word| word.without_now()).collect();
        Self { digest: Digester::new("fingerprint").add(start).add(bytes).finish(), times }
    }

    /// Joins fingerprints into one, which differs from run to run.
    pub fn salted<'a>(parts: impl Iterator<Item = &'a Self> + Clone, salt: Digest) -> Self {
        let digests = parts.clone().map(|part| part.digest);
        Self {
            digest: Digester::new("fingerprints").add(salt).add_all(digests).finish(),
            times: parts.flat_map(|part| &part.times).map(|time| time.salted(salt)).collect(),
        }
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.digest == other.digest
            && self.times.len() == other.times.len()
            && self.times.iter().zip(&other.times).all(|(one, other)| one.matches(*other))
    }
}

/// Makes a fingerprint that matches only one of the same digest.
impl From<Digest> for Fingerprint {
    fn from(digest: Digest) -> Self {
        Self { digest, times: Vec::new() }
    }
}

/// The last line that is not blank, without its colours.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastLine {
    /// If stdout and stderr are two pipes that were written to at almost the same moment, nobody can
    /// tell which came last. Then this has the last line of each.
    pub(super) candidates: Vec<Fingerprint>,
    /// The last line of the other pipe, if that is known to have come earlier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) earlier: Option<Fingerprint>,
    /// It has been printed since the previous question.
    pub is_new: bool,
}

impl LastLine {
    pub fn new(line: Fingerprint) -> Self {
        Self { candidates: vec![line], earlier: None, is_new: true }
    }

    pub fn salted(&self, salt: Digest) -> Self {
        let salted = |line| Fingerprint::salted([line].into_iter(), salt);
        Self {
            candidates: self.candidates.iter().map(salted).collect(),
            earlier: self.earlier.as_ref().map(salted),
            is_new: self.is_new,
        }
    }

    /// Parallel branches come to their questions in any order. So a line that was printed before
    /// the previous question matches the same line after it.
    pub fn matches(&self, other: &Self) -> bool {
        let is_candidate =
            |line: &Fingerprint, of: &Self| of.candidates.iter().any(|it| it.matches(line));
        let are_in = |one: &Self, other: &Self| {
            let is_earlier = |line| other.earlier.as_ref().is_some_and(|it| it.matches(line));
            one.candidates.iter().all(|line| is_candidate(line, other) || is_earlier(line))
        };
        !self.is_new && !other.is_new
            || are_in(self, other)
                && are_in(other, self)
                && self.candidates.iter().any(|line| is_candidate(line, other))
    }
}
