//! Finds a no on any comment that has asked the same question. On a pull request, a no stands for its
//! commit, whichever job has posted the comment and whatever has become of that since.

use super::sorted_votes::SortedVotes;
use super::{Asking, withdrawing};
use crate::journal::record::PostedComment;
use crate::remote::forge::votes::{self, Vote};
use crate::remote::forge::{Fault, Forge, Revision, comment};
use crate::resolve::front_end::RemoteReply;
use crate::system::notes;

pub struct Refusal {
    pub comment: PostedComment,
    vote: Vote,
}

/// `known` are the comments that the journal has for this question.
pub fn find(
    forge: &mut Forge,
    asking: Asking,
    revision: &Revision,
    mut known: Vec<PostedComment>,
) -> Result<Vec<Refusal>, Fault> {
    known.retain(|it| Revision(it.head.clone()).commit() == revision.commit());
    if let Some((subject, commit)) = asking.subject().zip(revision.commit())
        && forge.is_pull_request()?
    {
        for found in forge.comments_for(&subject, commit)? {
            known.extend(known.iter().all(|it| it.id != found.id).then_some(found));
        }
    }
    let mut refusals = Vec::new();
    for comment in known {
        let sorted =
            SortedVotes::read(forge, &comment, asking.entry.question, &asking.approvers())?;
        let vote = votes::refusal(&sorted.votes).cloned();
        refusals.extend(vote.map(|vote| Refusal { comment, vote }));
    }
    Ok(refusals)
}

impl Refusal {
    /// Turns it into the question's answer, and has its comment say so.
    pub fn take(self, forge: &mut Forge, asking: Asking) -> Option<RemoteReply> {
        let Self { comment, vote } = self;
        notes::note(format!("{} has said no at {}, and that stands", vote.login, comment.url()));
        let status = format!(
            "{} by {}",
            comment::REFUSED,
            comment::names(std::slice::from_ref(&vote.login))
        );
        withdrawing::withdraw_earlier(forge, asking, &comment, &status);
        Some(asking.reply(&comment, vote.answer.ok()?, vec![vote.login], vote.reply))
    }
}
