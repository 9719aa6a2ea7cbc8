//! All that the resolver knows of the services through which people answer from other machines.
//! `remote` implements it.

use super::FrontEnd;
use crate::error::Result;
use crate::journal::record::Answer;
use crate::question::{ForgeApproval, Reply, Verdict};
use crate::resolve::{Delivery, Entry};
use crate::resume::Reason;

/// A reply that has come through a service. A pattern and a check have not been applied to it yet.
pub struct RemoteReply {
    /// The index of the question in the call.
    pub index: usize,
    /// The answer, or why the reply is none.
    pub answer: Verdict<Reply>,
    pub by: String,
    pub approval: Option<ForgeApproval>,
    /// Where it has come from, for the log.
    pub via: String,
    /// The service's id for the message that has brought it.
    pub message: Option<String>,
}

/// What has become of a question whose time has run out.
pub struct LastLook {
    pub index: usize,
    pub delivery: Delivery,
    /// The replies that were sent in time, and are still unread.
    pub replies: Vec<RemoteReply>,
}

/// A front end on which questions and replies stay from one attempt to the next, as on a pull request.
/// Approvers answer there, and what has happened there can void a saved answer.
pub trait LastingFrontEnd: FrontEnd {
    /// Looks once, for a call that will not wait. If it `may_post`, it posts what is not posted yet.
    fn look_once(&mut self, entries: &[Entry], may_post: bool) -> Result<Option<RemoteReply>>;

    /// Says why the saved yes or no to the question with this index does not hold now.
    fn objection_to(&mut self, question: (usize, &Entry), saved: &Answer)
    -> Result<Option<Reason>>;

    /// Says why `ASK_YES` may not answer a question that has been posted.
    fn objection_to_assuming_yes(&mut self, question: (usize, &Entry)) -> Result<Option<Reason>>;

    /// Ends the call, and adds to its error where the questions that stay open can be answered.
    fn finish(&mut self, entries: &[Entry], result: Result<()>) -> Result<()>;
}
