//! Where a pull request or an issue stands, and whether a job can get a yes there. This does no I/O.

use std::fmt::{self, Display};

use super::job::is_commit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Open,
    Closed,
    Merged,
}

#[derive(Clone, Debug)]
pub struct State {
    pub stage: Stage,
    /// An issue has none.
    pub commits: Option<Commits>,
}

#[derive(Clone, Debug)]
pub struct Commits {
    pub head: String,
    /// The commit that has merged it, or before that a trial merge.
    pub merge: Option<String>,
    /// The branch that it is for.
    pub base: String,
}

/// What a yes is given for: the job's commit, the base branch, and whether that was after the merge.
/// These stand in one text with spaces between them, which is how a journal stores them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub Option<String>);

/// Why a job can get no yes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Closed,
    MergedMeanwhile,
    OtherCommit { job: String, head: String },
}

const AFTER_MERGE: &str = " merged";

impl Revision {
    pub fn commit(&self) -> Option<&str> {
        self.0.as_ref()?.split(' ').next().filter(|commit| is_commit(commit))
    }

    pub fn is_after_merge(&self) -> bool {
        self.0
            .as_ref()
            .is_some_and(|text| text.ends_with(AFTER_MERGE) && text.split(' ').count() > 2)
    }
}

impl State {
    /// `job_commit` may be shortened. Without it, the job is taken to be for the head.
    pub fn revision_for(&self, job_commit: Option<&str>) -> Result<Revision, Obstacle> {
        let Some(Commits { head, merge, base }) = &self.commits else {
            return Ok(Revision(job_commit.map(str::to_owned)));
        };
        let job = job_commit.unwrap_or(head);
        let commit = [head].into_iter().chain(merge).find(|commit| commit.starts_with(job));
        let commit = commit
            .ok_or_else(|| Obstacle::OtherCommit { job: job.to_owned(), head: head.clone() })?;
        let stage = if self.stage == Stage::Merged { AFTER_MERGE } else { "" };
        Ok(Revision(Some(format!("{commit} {base}{stage}"))))
    }
}

/// Returns a commit as it is shown to people.
pub fn short(commit: &str) -> &str {
    commit.get(..10).unwrap_or(commit)
}

impl Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Closed => write!(formatter, "it is closed; reopen it, and then resume"),
            Self::MergedMeanwhile => {
                write!(
                    formatter,
                    "it has been merged since the question was posted; resume to ask anew"
                )
            }
            Self::OtherCommit { job, head } => write!(
                formatter,
                "this job is for commit {}, but the head is {}; run the job of that commit",
                short(job),
                short(head)
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pull_request(stage: Stage) -> State {
        let (head, merge) = ("a".repeat(40), Some("b".repeat(40)));
        State { stage, commits: Some(Commits { head, merge, base: "merged".to_owned() }) }
    }

    #[test]
    fn a_job_is_for_the_head_or_the_merge_commit() {
        let commit_for = |job| {
            let revision = pull_request(Stage::Open).revision_for(job).ok()?;
            revision.commit().map(str::to_owned)
        };
        assert_eq!(commit_for(None), Some("a".repeat(40)));
        assert_eq!(commit_for(Some("aaaaaaa")), Some("a".repeat(40)));
        assert_eq!(commit_for(Some("bbbbbbb")), Some("b".repeat(40)));
        assert_eq!(commit_for(Some("ccccccc")), None);
    }

    #[test]
    fn a_merge_makes_another_revision_of_the_same_commit() {
        let [before, after] =
            [Stage::Open, Stage::Merged].map(|it| pull_request(it).revision_for(None).unwrap());
        assert_eq!(before.commit(), after.commit());
        assert_eq!([before.is_after_merge(), after.is_after_merge()], [false, true]);
    }
}
