//! Finds the answers in a question's thread, and what they come to. This does no I/O, and leaves it to
//! its caller to check who has write access.

use super::marks::{self, Remark};
use super::replies::{self, Said};
use super::thread::{Comment, Thread};
use crate::journal::record::PostedComment;
use crate::question::{EnteredAt, Question, RawAnswer, Reply, Value, Verdict};
use crate::text::Bytes;

#[derive(Clone)]
pub struct Vote {
    pub login: String,
    /// Its value, or why it cannot be used.
    pub answer: Verdict<Reply>,
    /// The id of its comment, unless it is a reaction.
    pub reply: Option<u64>,
}

/// A comment with the command, but without this question's code.
pub struct Stray<'a> {
    pub comment: &'a Comment,
    pub codes: Vec<&'a str>,
}

/// Returns the comments that people have written since the question, and what they say to it.
fn replies_to<'a>(
    thread: &'a Thread,
    posted: &'a PostedComment,
) -> impl Iterator<Item = (&'a Comment, Said<'a>)> {
    // A mark cannot hide a no, unless the question's author has written it.
    let is_own = |it: &Comment| it.login() == Some(&posted.author) && marks::are_in(&it.body);
    let replies = thread.comments.iter().filter(move |it| it.id > posted.id && !is_own(it));
    replies.map(|comment| (comment, replies::parse(&comment.body, &posted.code)))
}

/// Returns what anybody has said, the replies first, each in their order.
pub fn find(thread: &Thread, posted: &PostedComment, question: &Question) -> Vec<Vote> {
    let replies = replies_to(thread, posted).filter_map(|(comment, said)| {
        let answer = match answer_in(&said, question)? {
            // Anybody with write access can edit anybody's comment, but a no is safe to take.
            Ok(no) if no.is_no() => Ok(no),
            _ if thread.is_edited(comment) => {
                Err("it has been edited; write a new comment".to_owned())
            }
            _ if thread.has_remark(posted, &Remark::Rejects(comment.id)) => {
                Err("it has been rejected".to_owned())
            }
            answer => answer,
        };
        Some(Vote { login: comment.login()?.to_owned(), answer, reply: Some(comment.id) })
    });
    let takes_reactions = question.confirm().is_some_and(|confirm| confirm.phrase.is_none());
    // Under a phrase, a 👍 is no yes, but a 👎 is still a no.
    let counts = |is_yes: bool| takes_reactions || !is_yes && question.confirm().is_some();
    let reactions = thread.reactions.iter().filter_map(|reaction| {
        let is_yes = Some(reaction.content == "+1").filter(|&is_yes| counts(is_yes))?;
        let login = reaction.user.as_ref()?.login.clone();
        Some(Vote { login, answer: Ok(Reply::of(Value::Bool(is_yes))), reply: None })
    });
    replies.chain(reactions).collect()
}

pub fn strays<'a>(thread: &'a Thread, posted: &'a PostedComment) -> Vec<Stray<'a>> {
    let is_stray = |(comment, said): &(&Comment, Said)| {
        said.first.is_none()
            && said.elsewhere.is_empty()
            && !said.other_codes.is_empty()
            && !marks::are_in(&comment.body)
    };
    let strays = replies_to(thread, posted).filter(is_stray);
    strays.map(|(comment, said)| Stray { comment, codes: said.other_codes }).collect()
}

/// Returns `None` if the comment does not speak to this question.
fn answer_in(said: &Said, question: &Question) -> Option<Verdict<Reply>> {
    let mut values = said.first.iter().chain(&said.elsewhere);
    if let Some(confirm) = question.confirm().filter(|_| !question.is_pause())
        && values.any(|value| is_no(question, value))
    {
        let feedback = Some(said.feedback.clone()).filter(|it| confirm.feedback && !it.is_empty());
        return Some(Ok(Reply { feedback, ..Reply::of(Value::Bool(false)) }));
    }
    let misplaced = |why: &str| Some(Err(format!("{why}; start a new comment with the command")));
    match said.first {
        Some(value) => Some(accept(question, value)),
        None if !said.elsewhere.is_empty() => misplaced("only a no counts after other text"),
        None if said.is_quoted => misplaced("a quotation is no answer"),
        None => None,
    }
}

fn accept(question: &Question, value: &str) -> Verdict<Reply> {
    let accept = |raw| question.accept(&raw, EnteredAt::Elsewhere);
    match accept(RawAnswer::One(value.into())) {
        Ok(reply) if !reply.positions.is_empty() => Ok(reply),
        _ if question.is_multi() && value.contains(',') => {
            accept(RawAnswer::Many(value.split(',').map(|it| Bytes::from(it.trim())).collect()))
        }
        whole => whole,
    }
}

/// Others could approve before somebody has corrected "No, not now", so that counts too.
fn is_no(question: &Question, value: &str) -> bool {
    let word = value.split(|c: char| c.is_whitespace() || ",.!;:`*_)\"".contains(c)).next();
    let starts_with_no =
        word.is_some_and(|it| it.starts_with('👎') || it.eq_ignore_ascii_case("no"));
    accept(question, value).map_or(starts_with_no, |reply| reply.is_no())
}

pub fn refusal(votes: &[Vote]) -> Option<&Vote> {
    votes.iter().find(|vote| vote.answer.as_ref().is_ok_and(Reply::is_no))
}

/// Returns the different people who have said yes.
pub fn approvals(votes: &[Vote]) -> Vec<String> {
    let mut logins = Vec::<String>::new();
    for Vote { login, answer, .. } in votes {
        let is_yes = answer.as_ref().is_ok_and(Reply::is_yes);
        if is_yes && !logins.iter().any(|other| other.eq_ignore_ascii_case(login)) {
            logins.push(login.clone());
        }
    }
    logins
}
