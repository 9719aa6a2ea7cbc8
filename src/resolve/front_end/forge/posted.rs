//! One question on a forge: posting it, reading what people have said, and settling its comment.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::withdrawing;
use crate::error::Result;
use crate::journal::Durability;
use crate::journal::record::{Event, PostedComment, Posting};
use crate::question::{ForgeApproval, Reply, Value};
use crate::remote::forge::comment::{self, QuestionComment};
use crate::remote::forge::votes::{self, Standing, Vote};
use crate::remote::forge::{Comment, Fault, Forge, server_time};
use crate::resolve::{Entry, ResolveOptions};
use crate::system::{self, notes, secrets, user};
use crate::text::quoted;

/// A pull request changes too often for its ETag to help, so its head is only read this often, and
/// before an answer counts.
const HEAD_INTERVAL: Duration = Duration::from_secs(120);
/// Somebody who keeps sending wrong values gets only this many explanations.
const MOST_REJECTIONS: usize = 10;
const CODE_LENGTH: usize = 6;

/// An answer from a forge. A pattern and a check have not been applied to it yet.
pub struct ForgeAnswer {
    pub reply: Reply,
    pub approval: ForgeApproval,
    /// The id of the comment that has given it.
    pub comment: Option<u64>,
    /// The address of the question's comment.
    pub url: String,
}

pub struct Posted {
    pub index: usize,
    pub comment: Option<PostedComment>,
    /// The code of a comment that was sent, and may have arrived although the request failed.
    unconfirmed: Option<String>,
    head_read: Option<Instant>,
    rejected: HashSet<u64>,
    /// At the last look, somebody who may answer had said anything at all.
    pub has_votes: bool,
    pub approvals: Vec<String>,
}

impl Posted {
    /// Takes up the comment of an earlier attempt, if a yes to that would still hold.
    pub fn new(
        index: usize,
        entry: &Entry,
        options: &ResolveOptions,
        forge: &Forge,
    ) -> Result<Self> {
        let earlier = match options.lock()?.zip(entry.asked.as_ref()) {
            Some((mut locked, asked)) => locked.posting(asked)?,
            None => None,
        };
        let is_recent = |comment: &PostedComment| {
            let age = server_time(&comment.created).map(|time| time.elapsed().unwrap_or_default());
            options.max_age.is_none_or(|limit| age.is_some_and(|age| age <= limit))
        };
        let comment = earlier.filter(|it| it.address == forge.address.url() && is_recent(it));
        let posted = Self {
            index,
            comment,
            unconfirmed: None,
            head_read: None,
            rejected: HashSet::new(),
            has_votes: false,
            approvals: Vec::new(),
        };
        posted.record(entry, options).map(|()| posted)
    }

    fn record(&self, entry: &Entry, options: &ResolveOptions) -> Result<()> {
        match (&options.attempt, entry.asked.clone(), self.comment.clone()) {
            (Some(attempt), Some(asked), Some(comment)) => attempt
                .record(Event::Posted(Box::new(Posting { asked, comment })), Durability::Synced),
            _ => Ok(()),
        }
    }

    pub fn url(&self) -> Option<String> {
        self.comment.as_ref().map(|it| format!("{}#issuecomment-{}", it.address, it.id))
    }

    pub fn post(
        &mut self,
        forge: &mut Forge,
        entry: &Entry,
        options: &ResolveOptions,
    ) -> Result<(), Fault> {
        let head = forge.head()?;
        let arrived = match &self.unconfirmed {
            Some(code) => forge.comments_with(code, None)?.into_iter().next(),
            None => None,
        };
        let code = match self.unconfirmed.clone() {
            Some(code) => code,
            None => self.unconfirmed.insert(system::unique_id()?[..CODE_LENGTH].to_owned()).clone(),
        };
        let text = text_of(entry, &code, options);
        let Comment { id, user, created_at, .. } = match arrived {
            Some(comment) if comment::digest(&comment.body) == comment::digest(&text) => comment,
            _ => forge.post(&text)?,
        };
        let (address, author) = (forge.address.url(), user.map(|it| it.login).unwrap_or_default());
        let body = comment::digest(&text);
        self.comment =
            Some(PostedComment { address, id, code, author, created: created_at, body, head });
        (self.unconfirmed, self.head_read) = (None, Some(Instant::now()));
        (self.has_votes, self.approvals) = (false, Vec::new());
        self.record(entry, options)?;
        let url = self.url().unwrap_or_default();
        notes::note(format!("posted {} as {url}", quoted(&entry.question.text)));
        if let Some((approvers, posted)) = options.approvers.as_ref().zip(self.comment.as_ref())
            && approvers.allowed.iter().flatten().any(|it| it.eq_ignore_ascii_case(&posted.author))
        {
            notes::warn(format!("{} owns ASK_FORGE_TOKEN, and so cannot answer", posted.author));
        }
        withdrawing::withdraw_replaced(forge, entry, options);
        Ok(())
    }

    /// Reads the thread. If the comment no longer stands for the question, it is withdrawn, and is
    /// then `None`.
    pub fn look(
        &mut self,
        forge: &mut Forge,
        entry: &Entry,
        options: &ResolveOptions,
    ) -> Result<Option<ForgeAnswer>, Fault> {
        let Some(posted) = self.comment.clone() else { return Ok(None) };
        let approvers = options.approvers.clone().unwrap_or_default();
        let thread = forge.thread(&posted)?;
        let found = votes::find(&thread, &posted, entry.question, &approvers);
        let (mut votes, is_checked) = with_write_access(found, forge)?;
        for vote in
            votes.iter_mut().filter(|it| it.reply.is_some_and(|id| self.rejected.contains(&id)))
        {
            vote.standing = Standing::Rejected;
        }
        (self.has_votes, self.approvals) =
            (!votes.is_empty() || !is_checked, votes::approvals(&votes));

        let needed = if entry.question.can_approve() { approvers.needed } else { 1 };
        let answer = self.outcome(&votes, needed);
        if answer.is_some() || self.head_read.is_none_or(|time| time.elapsed() > HEAD_INTERVAL) {
            let head = forge.head()?;
            self.head_read = Some(Instant::now());
            if head != posted.head {
                return self.void(forge, options, "the pull request has a new commit or base");
            }
        }
        let is_intact = match thread.comments.iter().find(|it| it.id == posted.id) {
            Some(comment) => comment.is_as_posted(&posted),
            // A list may lag behind a comment that is new.
            None => match forge.comment(posted.id) {
                Err(fault) if fault.is_not_found() => false,
                comment => comment?.is_as_posted(&posted),
            },
        };
        if !is_intact && !answer.as_ref().is_some_and(|it| it.reply.is_no()) {
            return self.void(forge, options, "the comment was edited or deleted");
        }
        for Vote { login, answer, reply, .. } in
            votes.iter().filter(|it| it.standing == Standing::Good)
        {
            if let (Err(why), Some(id)) = (answer, reply) {
                self.reject(forge, *id, login, why)?;
            }
        }
        Ok(answer)
    }

    fn outcome(&self, votes: &[Vote], needed: usize) -> Option<ForgeAnswer> {
        let is_value = |it: &&Vote| {
            it.standing == Standing::Good
                && it.answer.as_ref().is_ok_and(|it| it.value.as_bool().is_none())
        };
        let (reply, logins, comment) = match votes::refusal(votes).or(votes.iter().find(is_value)) {
            Some(vote) => (vote.answer.clone().ok()?, vec![vote.login.clone()], vote.reply),
            None if self.approvals.len() < needed => return None,
            None => (Reply::of(Value::Bool(true)), self.approvals.clone(), None),
        };
        let PostedComment { address, head, .. } = self.comment.clone()?;
        Some(ForgeAnswer {
            reply,
            approval: ForgeApproval { address, logins, head },
            comment,
            url: self.url()?,
        })
    }

    fn void(
        &mut self,
        forge: &mut Forge,
        options: &ResolveOptions,
        why: &str,
    ) -> Result<Option<ForgeAnswer>, Fault> {
        if let Some(posted) = &self.comment {
            notes::note(format!(
                "{why}, so the yeses to {} are void",
                self.url().unwrap_or_default()
            ));
            withdrawing::withdraw(
                forge,
                posted,
                options.attempt.as_ref(),
                &format!("Replaced, since {why}"),
                None,
            )?;
        }
        (self.comment, self.has_votes) = (None, true);
        Ok(None)
    }

    /// Says, once, why a reply does not count.
    pub fn reject(
        &mut self,
        forge: &mut Forge,
        reply: u64,
        login: &str,
        why: &str,
    ) -> Result<(), Fault> {
        notes::note(format!("the reply from {login} was rejected: {why}"));
        self.rejected.insert(reply);
        match &self.comment {
            Some(posted) if self.rejected.len() <= MOST_REJECTIONS => forge
                .post(&comment::rejection(&posted.code, reply, login, &secrets::mask(why)))
                .map(drop),
            _ => Ok(()),
        }
    }
}

/// Returns the votes that count, and whether everybody's access could be checked.
fn with_write_access(votes: Vec<Vote>, forge: &mut Forge) -> Result<(Vec<Vote>, bool), Fault> {
    let mut counted = Vec::new();
    for vote in votes {
        match forge.has_write_access(&vote.login) {
            Ok(has_access) => counted.extend(has_access.then_some(vote)),
            Err(Fault::Refused { status, .. }) => {
                notes::warn_once(format!(
                    "nobody counts, since the token may not check who has write access (HTTP {status})"
                ));
                return Ok((Vec::new(), false));
            }
            Err(fault) => return Err(fault),
        }
    }
    Ok((counted, true))
}

fn text_of(entry: &Entry, code: &str, options: &ResolveOptions) -> String {
    let mut origin = format!("Asked on {}", user::host_name());
    if let Some(attempt) = options.attempt.as_ref().filter(|it| !it.is_temporary()) {
        origin += &format!(
            " by the run {}, which takes the answer when it is resumed or while it waits",
            attempt.token.name
        );
    }
    let approvers = options.approvers.clone().unwrap_or_default();
    let question = &entry.question.masked(&secrets::known());
    // Its digest must be that of the text which is posted.
    secrets::mask(
        &QuestionComment { question, code, approvers: &approvers, origin: origin + "." }.text(),
    )
}
