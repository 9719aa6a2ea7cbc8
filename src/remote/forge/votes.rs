//! Finds the answers in a question's thread, and what they come to. This does no I/O, and leaves it to
//! its caller to check who has write access.

use super::api::{Comment, Thread};
use super::comment;
use crate::journal::record::PostedComment;
use crate::question::{Approvers, EnteredAt, Question, RawAnswer, Reply, Value, Verdict};
use crate::text::Bytes;

pub struct Vote {
    pub login: String,
    pub answer: Verdict<Reply>,
    /// The id of its comment, unless it is a reaction.
    pub reply: Option<u64>,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Good,
    /// Anybody with write access can edit anybody's comment.
    Edited,
    /// A comment has said why it is not valid.
    Rejected,
}

impl Comment {
    fn is_edited(&self) -> bool {
        self.updated_at != self.created_at
    }

    fn login(&self) -> Option<&str> {
        Some(&self.user.as_ref()?.login)
    }

    /// Says whether this is the question's comment as it was posted.
    pub fn is_as_posted(&self, posted: &PostedComment) -> bool {
        self.id == posted.id && !self.is_edited() && comment::digest(&self.body) == posted.body
    }
}

/// Returns what the people who may answer have said, the replies first, each in their order.
pub fn find(
    thread: &Thread,
    posted: &PostedComment,
    question: &Question,
    approvers: &Approvers,
) -> Vec<Vote> {
    let is_rejected = |id| {
        let mark = comment::rejection_mark(&posted.code, id);
        thread
            .comments
            .iter()
            .any(|it| it.login() == Some(&posted.author) && it.body.starts_with(&mark))
    };
    let replies = thread.comments.iter().filter(|it| it.id > posted.id).filter_map(|comment| {
        let (value, feedback) = parse(&comment.body, &posted.code)?;
        let standing = match comment.is_edited() {
            true => Standing::Edited,
            false if is_rejected(comment.id) => Standing::Rejected,
            false => Standing::Good,
        };
        let (login, answer) = (comment.login()?.to_owned(), accept(question, value, feedback));
        Some(Vote { login, answer, reply: Some(comment.id), standing })
    });
    let takes_reactions = question.confirm().is_some_and(|confirm| confirm.phrase.is_none());
    let reactions = thread.reactions.iter().filter(|_| takes_reactions).filter_map(|reaction| {
        let answer = Ok(Reply::of(Value::Bool(reaction.content == "+1")));
        let login = reaction.user.as_ref()?.login.clone();
        Some(Vote { login, answer, reply: None, standing: Standing::Good })
    });
    let may_answer =
        |it: &Vote| approvers.admit(&it.login) && !it.login.eq_ignore_ascii_case(&posted.author);
    replies.chain(reactions).filter(may_answer).collect()
}

/// Splits `/ask CODE VALUE` and the lines after it into the value and the feedback.
fn parse<'a>(body: &'a str, code: &str) -> Option<(&'a str, &'a str)> {
    let body = body.trim();
    let (first, feedback) = body.split_once('\n').unwrap_or((body, ""));
    let first = first.trim_end();
    // The line may have been copied with the marks of its code span.
    let first = first.strip_prefix('`').and_then(|it| it.strip_suffix('`')).unwrap_or(first);
    let (command, rest) = first.split_once(' ')?;
    let rest = command.eq_ignore_ascii_case("/ask").then(|| rest.trim_start())?;
    let (named, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    named.eq_ignore_ascii_case(code).then(|| (value.trim(), feedback.trim()))
}

fn accept(question: &Question, value: &str, feedback: &str) -> Verdict<Reply> {
    let accept = |raw| question.accept(&raw, EnteredAt::Elsewhere);
    let whole = accept(RawAnswer::One(value.into()));
    let mut reply = match whole {
        Ok(reply) if !reply.positions.is_empty() => reply,
        _ if question.is_multi() && value.contains(',') => {
            accept(RawAnswer::Many(value.split(',').map(|it| Bytes::from(it.trim())).collect()))?
        }
        // Others could approve before somebody has corrected "No, not now".
        Err(_) if question.confirm().is_some() && !question.is_pause() && starts_with_no(value) => {
            Reply::of(Value::Bool(false))
        }
        whole => whole?,
    };
    if reply.is_no() && question.confirm().is_some_and(|it| it.feedback) && !feedback.is_empty() {
        reply.feedback = Some(feedback.replace("\r\n", "\n"));
    }
    Ok(reply)
}

fn starts_with_no(value: &str) -> bool {
    let word = value.split([' ', ',', '.', '!']).next().unwrap_or_default();
    word.starts_with('👎') || word.eq_ignore_ascii_case("no")
}

/// Returns the first no, which settles a question even if it was edited.
pub fn refusal(votes: &[Vote]) -> Option<&Vote> {
    votes.iter().find(|vote| vote.answer.as_ref().is_ok_and(Reply::is_no))
}

/// Returns the different people who have said yes.
pub fn approvals(votes: &[Vote]) -> Vec<String> {
    let mut logins = Vec::<String>::new();
    for Vote { login, answer, standing, .. } in votes {
        let is_yes = *standing == Standing::Good && answer.as_ref().is_ok_and(Reply::is_yes);
        if is_yes && !logins.iter().any(|other| other.eq_ignore_ascii_case(login)) {
            logins.push(login.clone());
        }
    }
    logins
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_reply_starts_with_the_command_and_the_code() {
        assert_eq!(parse(" /ask C0DE no\r\nToo late.", "c0de"), Some(("no", "Too late.")));
        assert_eq!(parse("`/ask c0de a b`", "c0de"), Some(("a b", "")));
        for other in ["> /ask c0de yes", "Do not /ask c0de yes", "/ask c0dex yes", "/ask yes\nc0de"]
        {
            assert_eq!(parse(other, "c0de"), None);
        }
    }
}
