//! Whether the output before a yes is the same as when that was given, or has been kept since.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::printed::{LineId, Lines, Replacement};

/// Stands for all that was printed before a question. Journals store this.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Printed {
    /// Output with equal digests is the same, so most replays need not read any lines.
    pub digest: Digest,
    /// What each watcher around the question has seen, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PrintedPart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrintedPart {
    /// The file that has the digests of its lines, and how many bytes of that came before the question.
    pub file: Digest,
    pub length: u64,
    #[serde(default, skip_serializing_if = "Lines::is_empty")]
    pub unfinished: Lines,
    /// If the watcher is a step, the digest of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<Digest>,
}

/// A change of output that a person has kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeptOutput {
    /// The [`Printed::digest`] of the yes at which it was kept, then and now.
    pub from: Digest,
    pub to: Digest,
    /// The files with the lines of its [`Replacement`], through which it holds for other yeses too.
    pub files: Option<[Digest; 2]>,
}

/// Reads the files in which a run keeps the digests of lines.
pub trait LineFiles {
    /// Returns the lines in so many bytes of a file, or in all of it. It is `None` if they are lost.
    fn read(&self, file: Digest, length: Option<u64>) -> Option<Lines>;
}

impl Printed {
    /// Returns all lines, with those of a step where they will be once that has ended.
    pub fn lines(&self, files: &dyn LineFiles) -> Option<Lines> {
        let mut lines = Lines::default();
        for part in self.parts.iter().rev() {
            let inner = std::mem::replace(&mut lines, part.lines(files)?);
            lines.append(inner);
            lines = part.step.iter().fold(lines, |lines, &name| lines.in_step(name));
        }
        (!self.parts.is_empty()).then_some(lines)
    }

    /// Says for each part which of these lines it has, by what they are called there.
    pub fn locate(&self, wanted: &[LineId], files: &dyn LineFiles) -> Vec<Vec<LineId>> {
        let (mut rest, mut steps) = (wanted.to_vec(), Vec::new());
        let in_part = |part: &PrintedPart| {
            steps.extend(part.step);
            let mut found = Vec::new();
            for (source, count) in part.lines(files).unwrap_or_default().counts() {
                let outside = steps.iter().fold(source, |source, &name| source.in_step(name));
                let own = rest.extract_if(.., |line| line.0 == outside && line.1 < count);
                found.extend(own.map(|(_, index)| (source, index)));
                rest.iter_mut().filter(|line| line.0 == outside).for_each(|line| line.1 -= count);
            }
            found
        };
        self.parts.iter().map(in_part).collect()
    }
}

impl PrintedPart {
    fn lines(&self, files: &dyn LineFiles) -> Option<Lines> {
        let mut lines = files.read(self.file, Some(self.length))?;
        lines.append(self.unfinished.clone());
        Some(lines)
    }
}

/// Compares the output before a saved yes with today's.
pub struct OutputComparison<'a> {
    pub then: &'a Printed,
    pub now: &'a Printed,
    /// What has been kept since the yes was given, in order.
    pub kept: Vec<&'a KeptOutput>,
    pub files: &'a dyn LineFiles,
}

impl OutputComparison<'_> {
    pub fn is_same(&self) -> bool {
        let digests = (self.then.digest, self.now.digest);
        digests.0 == digests.1
            || self.kept.iter().any(|kept| (kept.from, kept.to) == digests)
            || self
                .accepted()
                .zip(self.now.lines(self.files))
                .is_some_and(|(accepted, now)| accepted.iter().any(|lines| lines.matches(&now)))
    }

    /// Returns the latest lines that the person has accepted, and today's.
    pub fn lines(&self) -> Option<(Lines, Lines)> {
        self.accepted()?.pop().zip(self.now.lines(self.files))
    }

    /// Returns the lines that the yes was given for, and what each Keep has made of them.
    fn accepted(&self) -> Option<Vec<Lines>> {
        let mut accepted = vec![self.then.lines(self.files)?];
        for names in self.kept.iter().filter_map(|kept| kept.files) {
            if let [Some(from), Some(to)] = names.map(|name| self.files.read(name, None)) {
                let replacement = Replacement { from, to };
                let replaced = accepted.iter().rev().find_map(|lines| replacement.apply(lines));
                accepted.extend(replaced);
            }
        }
        Some(accepted)
    }
}
