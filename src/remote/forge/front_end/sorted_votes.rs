//! Reads the votes under a question's comment, and sorts out those that count.

use crate::journal::record::PostedComment;
use crate::question::{Approvers, Question};
use crate::remote::forge::marks::Remark;
use crate::remote::forge::votes::{self, Vote};
use crate::remote::forge::{Access, Fault, Forge, Thread};

pub struct SortedVotes {
    pub thread: Thread,
    /// These are valid, and from people who may answer.
    pub votes: Vec<Vote>,
    pub unusable: Vec<Unusable>,
    /// Somebody who may answer, or might, has said anything at all.
    pub has_votes: bool,
}

/// A vote that does not count, and what its author is to be told.
pub struct Unusable {
    pub remark: Remark,
    pub login: String,
    pub why: String,
}

impl SortedVotes {
    pub fn read(
        forge: &mut Forge,
        posted: &PostedComment,
        question: &Question,
        approvers: &Approvers,
    ) -> Result<Self, Fault> {
        let thread = forge.thread(posted)?;
        let found = votes::find(&thread, posted, question);
        let mut sorted = Self { thread, votes: Vec::new(), unusable: Vec::new(), has_votes: false };
        let mut from_outsiders = Vec::new();
        for vote in found {
            let Vote { login, reply, .. } = &vote;
            let unusable =
                |remark, why: &str| Unusable { remark, login: login.clone(), why: why.to_owned() };
            let explained = |why| reply.map(|id| unusable(Remark::Explains(id), why));
            match standing_of(login, forge, posted, approvers)? {
                Standing::Outsider(why) => from_outsiders.extend(explained(why)),
                Standing::Unchecked(why) => {
                    sorted.has_votes = true;
                    sorted.unusable.push(unusable(Remark::CannotCheck(login.clone()), why));
                }
                Standing::Voter => {
                    sorted.has_votes = true;
                    match &vote.answer {
                        Ok(_) => sorted.votes.push(vote),
                        Err(why) => sorted.unusable.extend(explained(why)),
                    }
                }
            }
        }
        // Only so many are explained, and outsiders must not use those up.
        sorted.unusable.extend(from_outsiders);
        Ok(sorted)
    }

    /// Adds the comments whose command names no question at all.
    pub fn add_strays(&mut self, forge: &mut Forge, posted: &PostedComment) -> Result<(), Fault> {
        let mut strays = votes::strays(&self.thread, posted);
        strays.retain(|it| !self.thread.has_remark(posted, &Remark::Explains(it.comment.id)));
        let known = if strays.is_empty() { Vec::new() } else { forge.codes()? };
        let is_known = |code: &&str| known.iter().any(|it| it.eq_ignore_ascii_case(code));
        for stray in strays.iter().filter(|stray| !stray.codes.iter().any(is_known)) {
            self.unusable.extend(stray.comment.login().map(|login| Unusable {
                remark: Remark::Explains(stray.comment.id),
                login: login.to_owned(),
                why: "it lacks the code of an open question; copy the whole command from the question"
                    .to_owned(),
            }));
        }
        Ok(())
    }
}

/// Says whether somebody may answer, and if not, why.
enum Standing {
    Voter,
    Unchecked(&'static str),
    Outsider(&'static str),
}

fn standing_of(
    login: &str,
    forge: &mut Forge,
    posted: &PostedComment,
    approvers: &Approvers,
) -> Result<Standing, Fault> {
    if login.eq_ignore_ascii_case(&posted.author) {
        return Ok(Standing::Outsider("the owner of the job's token cannot answer"));
    } else if !approvers.admit(login) {
        return Ok(Standing::Outsider("this question is for other people to answer"));
    }
    Ok(match forge.access_of(login)? {
        Access::Write => Standing::Voter,
        Access::Assignee if approvers.allowed.is_some() => Standing::Voter,
        Access::Assignee => Standing::Unchecked(
            "the job's token cannot see whether this person may push; if so, name them in \
             --approvers or ASK_APPROVERS, or add the token's owner to their team",
        ),
        Access::Unknown => Standing::Unchecked(
            "the job's token may not check who has write access; give it the right to read the \
             repository's collaborators",
        ),
        Access::Lacking => Standing::Outsider("only people with write access can answer"),
    })
}
