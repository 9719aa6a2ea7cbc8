//! One question on a forge: posting it, and finding out what the votes come to.

use super::refusals::{self, Refusal};
use super::remarks::Remarks;
use super::sorted_votes::SortedVotes;
use super::{Asking, withdrawing};
use crate::error::{Error, Result};
use crate::journal::Durability;
use crate::journal::record::{Event, PostedComment, Posting, posting_slot};
use crate::question::{Reply, Value};
use crate::remote::forge::comment::{self, QuestionComment};
use crate::remote::forge::votes::{self, Vote};
use crate::remote::forge::{
    Access, Fault, Forge, Obstacle, Revision, Stage, State, job, server_time,
};
use crate::resolve::front_end::RemoteReply;
use crate::resume::Invalidation;
use crate::system::{self, notes, secrets, user};
use crate::text::quoted;

const CODE_LENGTH: usize = 6;

pub struct Posted {
    pub index: usize,
    pub comment: Option<PostedComment>,
    /// The code of a comment that was sent, and may have arrived although the request failed.
    unconfirmed: Option<String>,
    /// What this process has first asked for. A job that waits does not move on to a new commit.
    first_revision: Option<Revision>,
    pub obstacle: Option<Obstacle>,
    pub remarks: Remarks,
    /// At the last look, somebody who may answer had said anything at all.
    pub has_votes: bool,
    pub approvals: Vec<String>,
}

impl Posted {
    /// Takes up the comment of an earlier attempt, if a yes to that would still hold.
    pub fn new(asking: Asking, forge: &Forge) -> Result<Self> {
        let Asking { index, entry, options } = asking;
        let earlier = match options.lock()?.zip(entry.asked.as_ref()) {
            Some((mut locked, asked)) => locked.posting(asked)?,
            None => None,
        };
        let is_recent = |comment: &PostedComment| {
            let age = server_time(&comment.created).map(|time| time.elapsed().unwrap_or_default());
            options.max_age.is_none_or(|limit| age.is_some_and(|age| age <= limit))
        };
        let comment = earlier.filter(|it| it.address == forge.address.url() && is_recent(it));
        let (unconfirmed, first_revision, obstacle, remarks, has_votes, approvals) =
            Default::default();
        let posted = Self {
            index,
            comment,
            unconfirmed,
            first_revision,
            obstacle,
            remarks,
            has_votes,
            approvals,
        };
        posted.record(asking).map(|()| posted)
    }

    fn record(&self, Asking { entry, options, .. }: Asking) -> Result<()> {
        match (&options.attempt, entry.asked.clone(), self.comment.clone()) {
            (Some(attempt), Some(asked), Some(comment)) => attempt
                .record(Event::Posted(Box::new(Posting { asked, comment })), Durability::Synced),
            _ => Ok(()),
        }
    }

    /// Returns the answer, if there is one. If the question has no comment that still stands for it,
    /// and it `should_post`, it gets one.
    pub fn look(
        &mut self,
        forge: &mut Forge,
        asking: Asking,
        should_post: bool,
    ) -> Result<Option<RemoteReply>, Fault> {
        if self.comment.is_none() && !should_post {
            return Ok(None);
        }
        let read =
            |posted| SortedVotes::read(forge, posted, asking.entry.question, &asking.approvers());
        let sorted = self.comment.as_ref().map(read).transpose()?;
        let mut answer = sorted.as_ref().and_then(|sorted| self.count(sorted, asking));
        // This comes after the votes, so that no vote is newer than the state that it is judged by.
        let state = forge.state(answer.is_some() || self.comment.is_none())?;
        let Some(revision) = self.revision_in(&state, forge, asking)? else { return Ok(None) };

        if let Some((posted, mut sorted)) = self.comment.clone().zip(sorted) {
            let posted_for = Revision(posted.head.clone());
            if answer.as_ref().is_some_and(|it| it.answer.as_ref().is_ok_and(Reply::is_no))
                && posted_for.commit() == revision.commit()
            {
                return Ok(answer);
            } else if self.obstacle.is_some() {
                return Ok(None);
            } else if let Some(why) = why_void(forge, &posted, &sorted, &revision)? {
                self.void(forge, asking, why)?;
                answer = None;
            } else {
                sorted.add_strays(forge, &posted)?;
                self.remarks.explain(forge, &posted, &sorted)?;
            }
        }
        let will_post = should_post && self.comment.is_none() && self.obstacle.is_none();
        if will_post
            || answer.as_ref().is_some_and(|it| it.answer.as_ref().is_ok_and(Reply::is_yes))
        {
            if let Some(refusal) = self.standing_refusal(forge, asking, &revision)? {
                return Ok(refusal.take(forge, asking));
            } else if will_post {
                self.post(forge, asking, revision)?;
            }
        }
        Ok(answer)
    }

    /// Notes who has voted, and returns the answer that the votes come to.
    fn count(&mut self, sorted: &SortedVotes, asking: Asking) -> Option<RemoteReply> {
        let is_rejected = |vote: &&Vote| vote.reply.is_some_and(|id| self.remarks.has_rejected(id));
        let votes: Vec<_> = sorted.votes.iter().filter(|it| !is_rejected(it)).cloned().collect();
        (self.has_votes, self.approvals) = (sorted.has_votes, votes::approvals(&votes));

        let needed =
            if asking.entry.question.can_approve() { asking.approvers().needed } else { 1 };
        let is_value = |it: &&Vote| it.answer.as_ref().is_ok_and(|it| it.value.as_bool().is_none());
        let (reply, logins, id) = match votes::refusal(&votes).or(votes.iter().find(is_value)) {
            Some(vote) => (vote.answer.clone().ok()?, vec![vote.login.clone()], vote.reply),
            None if self.approvals.len() < needed => return None,
            None => (Reply::of(Value::Bool(true)), self.approvals.clone(), None),
        };
        Some(asking.reply(self.comment.as_ref()?, reply, logins, id))
    }

    /// Notes any obstacle. It returns `None` if the job's commit is out of date.
    fn revision_in(
        &mut self,
        state: &State,
        forge: &mut Forge,
        asking: Asking,
    ) -> Result<Option<Revision>, Fault> {
        let first_commit = self.first_revision.as_ref().and_then(Revision::commit);
        match state.revision_for(first_commit.or(forge.job_commit.as_deref())) {
            Ok(revision) => {
                let first = self.first_revision.get_or_insert_with(|| revision.clone());
                self.obstacle = match state.stage {
                    Stage::Closed => Some(Obstacle::Closed),
                    Stage::Merged if !first.is_after_merge() => Some(Obstacle::MergedMeanwhile),
                    _ => None,
                };
                Ok(Some(revision))
            }
            Err(obstacle) => {
                self.obstacle = Some(obstacle);
                // An old job may have been given the state of a newer one, whose comment is good.
                let posted_for = self.comment.as_ref().map(|it| Revision(it.head.clone()));
                if posted_for.is_some_and(|it| state.revision_for(it.commit()).is_err()) {
                    self.void(forge, asking, NEW_COMMIT)?;
                }
                Ok(None)
            }
        }
    }

    /// Looks for a no on the other comments that have asked this question.
    fn standing_refusal(
        &self,
        forge: &mut Forge,
        asking: Asking,
        revision: &Revision,
    ) -> Result<Option<Refusal>, Fault> {
        let earlier = withdrawing::earlier_comments(forge, asking).into_iter().map(|it| it.comment);
        let refusals = refusals::find(forge, asking, revision, earlier.collect())?;
        if refusals.is_empty() || !was_no_forgotten(asking)? {
            return Ok(refusals.into_iter().next());
        }
        refusals.iter().try_for_each(|refusal| withdrawing::lift(forge, &refusal.comment))?;
        Ok(None)
    }

    fn post(&mut self, forge: &mut Forge, asking: Asking, revision: Revision) -> Result<(), Fault> {
        check_approvers(forge, asking)?;
        let earlier = withdrawing::earlier_comments(forge, asking);
        let arrived = match &self.unconfirmed {
            Some(code) => {
                forge.comments_with(code)?.into_iter().find(|it| comment::is_open(&it.body))
            }
            None => None,
        };
        let code = match self.unconfirmed.clone() {
            Some(code) => code,
            None => self.unconfirmed.insert(system::unique_id()?[..CODE_LENGTH].to_owned()).clone(),
        };
        let text = text_of(asking, &code, &revision);
        let comment = match arrived {
            Some(comment) if comment::digest(&comment.body) == comment::digest(&text) => comment,
            _ => forge.post(&text)?,
        };
        let posted = comment.as_posted(&forge.address, &code, revision);
        (self.comment, self.unconfirmed) = (Some(posted.clone()), None);
        (self.has_votes, self.approvals) = (false, Vec::new());
        self.record(asking)?;
        notes::note(format!("posted {} as {}", quoted(&asking.entry.question.text), posted.url()));
        if asking
            .approvers()
            .allowed
            .iter()
            .flatten()
            .any(|it| it.eq_ignore_ascii_case(&posted.author))
        {
            notes::warn(format!("{} owns ASK_FORGE_TOKEN, and so cannot answer", posted.author));
        }
        withdrawing::withdraw_replaced(forge, asking, &earlier, &posted);
        Ok(())
    }

    fn void(&mut self, forge: &mut Forge, asking: Asking, why: &str) -> Result<(), Fault> {
        if let Some(posted) = &self.comment {
            notes::note(format!("{why}, so the votes at {} are void", posted.url()));
            let (attempt, status) =
                (asking.options.attempt.as_ref(), format!("Replaced, since {why}"));
            withdrawing::withdraw(forge, posted, attempt, &status, None)?;
        }
        (self.comment, self.has_votes, self.approvals) = (None, true, Vec::new());
        Ok(())
    }
}

const NEW_COMMIT: &str = "the pull request has a new commit or base";

/// Says why a comment no longer stands for its question, if that is so.
fn why_void(
    forge: &mut Forge,
    posted: &PostedComment,
    sorted: &SortedVotes,
    revision: &Revision,
) -> Result<Option<&'static str>, Fault> {
    if posted.head != revision.0 {
        let was_merged = revision.is_after_merge();
        return Ok(Some(if was_merged { "the pull request has been merged" } else { NEW_COMMIT }));
    }
    let is_intact = match sorted.thread.comments.iter().find(|it| it.id == posted.id) {
        Some(comment) => comment.is_as_posted(posted),
        // A list may lag behind a comment that is new.
        None => match forge.comment(posted.id) {
            Err(fault) if fault.is_not_found() => false,
            comment => comment?.is_as_posted(posted),
        },
    };
    Ok((!is_intact).then_some("the comment has been changed or deleted"))
}

/// Says whether `ask forget` has removed a no to this question, and it has not been posted since.
fn was_no_forgotten(Asking { entry, options, .. }: Asking) -> Result<bool> {
    let Some((locked, asked)) = options.lock()?.zip(entry.asked.as_ref()) else { return Ok(false) };
    let posted = locked.saved(posting_slot(asked.slot))?;
    Ok(locked.saved(asked.slot)?.is_some_and(|saved| {
        saved.invalidation == Some(Invalidation::Forgotten)
            && saved.record.answer().is_some_and(|answer| answer.is_no())
            && posted.is_none_or(|posted| posted.record.time <= saved.record.time)
    }))
}

/// A misspelt approver would leave the question open for ever.
fn check_approvers(forge: &mut Forge, asking: Asking) -> Result<(), Fault> {
    for login in asking.approvers().allowed.iter().flatten() {
        if forge.access_of(login)? == Access::Lacking {
            let cause = format!("the approver {login} does not exist, or has no write access");
            let hint = "correct the name, or give that person write access to the repository";
            return Err(Error::invalid(cause).hint(hint).into());
        }
    }
    Ok(())
}

fn text_of(asking: Asking, code: &str, revision: &Revision) -> String {
    let mut origin = format!("Asked on {}", user::host_name());
    if let Some(name) = asking.run_name() {
        origin += &format!(
            " by the run {name}, which takes the answer when it is resumed or while it waits"
        );
    }
    let comment = QuestionComment {
        question: &asking.entry.question.masked(&secrets::known()),
        code,
        approvers: &asking.approvers(),
        origin: origin + ".",
        commit: revision.commit(),
        subject: asking.subject(),
        job_page: job::page(),
    };
    // If the request fails, this is compared with the comment that may have arrived.
    secrets::mask(&comment.text())
}
