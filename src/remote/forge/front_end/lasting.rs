//! What a pull request says between two attempts: the replies that have come, and whether a saved
//! answer still holds.

use super::{Asking, ForgeFrontEnd, refusals};
use crate::error::{Failure, Result};
use crate::journal::record::Answer;
use crate::remote::forge::{Revision, Stage};
use crate::resolve::Entry;
use crate::resolve::front_end::{FrontEnd, LastingFrontEnd, RemoteReply};
use crate::resume::Reason;

impl LastingFrontEnd for ForgeFrontEnd<'_> {
    fn look_once(&mut self, entries: &[Entry], may_post: bool) -> Result<Option<RemoteReply>> {
        self.keep_trying(|this| this.look(entries, may_post))
    }

    fn objection_to(
        &mut self,
        (index, entry): (usize, &Entry),
        answer: &Answer,
    ) -> Result<Option<Reason>> {
        let address = self.forge.address.url();
        if answer.approval.as_ref().is_some_and(|approval| approval.address != address) {
            return Ok(Some(Reason::OtherCommit));
        }
        let state = self.keep_trying(|this| this.forge.state(true))?;
        let revision = state.revision_for(self.forge.job_commit.as_deref());
        if let Some(given_for) = answer.approval.as_ref().map(|it| Revision(it.head.clone())) {
            match &revision {
                Ok(now) if answer.is_no() && now.commit() == given_for.commit() => return Ok(None),
                _ if !answer.is_no() && state.stage == Stage::Closed => {
                    return Ok(Some(Reason::Closed));
                }
                Ok(now) if *now == given_for => {}
                Ok(now) if now.commit() == given_for.commit() && now.is_after_merge() => {
                    return Ok(Some(Reason::Merged));
                }
                _ => return Ok(Some(Reason::OtherCommit)),
            }
        }
        self.look_for_no((index, entry), &revision.unwrap_or_default())
    }

    fn objection_to_assuming_yes(&mut self, question: (usize, &Entry)) -> Result<Option<Reason>> {
        let state = self.keep_trying(|this| this.forge.state(true))?;
        let revision = state.revision_for(self.forge.job_commit.as_deref());
        self.look_for_no(question, &revision.unwrap_or_default())
    }

    fn finish(&mut self, entries: &[Entry], mut result: Result<()>) -> Result<()> {
        if let (Err(error), Err(obstacle)) = (&mut result, self.check_obstacles(entries))
            && error.failure == Failure::Unanswered
            && error.cause != obstacle.cause
        {
            error.hints.push(format!("{}: {}", obstacle.cause, obstacle.hints.concat()));
        }
        self.close(entries, result.as_ref().err())?;
        if let Err(error) = &mut result {
            error.hints.extend(self.hints(entries));
        }
        result
    }
}

impl ForgeFrontEnd<'_> {
    /// If there is one, the next look returns it as the answer.
    fn look_for_no(
        &mut self,
        (index, entry): (usize, &Entry),
        revision: &Revision,
    ) -> Result<Option<Reason>> {
        let asking = Asking { index, entry, options: self.options };
        let comment = self.options.last_posting(entry)?;
        let known = Vec::from_iter(comment.filter(|it| it.address == self.forge.address.url()));
        let refusals = self
            .keep_trying(|this| refusals::find(&mut this.forge, asking, revision, known.clone()))?;
        let refusal = refusals.into_iter().next().and_then(|it| it.take(&mut self.forge, asking));
        Ok(refusal.map(|refusal| {
            self.refusals.push(refusal);
            Reason::RefusedSince
        }))
    }
}
