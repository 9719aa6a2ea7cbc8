//! A question as a comment on a forge.

use serde::{Deserialize, Serialize};

use super::{Asked, Slot};
use crate::digest::{Digest, Digester};

/// Returns the slot that holds the comment which asks the question in `slot`.
pub fn posting_slot(slot: Slot) -> Slot {
    Digester::new("posting").add(slot).finish()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Posting {
    pub asked: Asked,
    pub comment: PostedComment,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PostedComment {
    /// The pull request or issue.
    pub address: String,
    pub id: u64,
    /// What a reply must name.
    pub code: String,
    pub author: String,
    /// The server's time, in RFC 3339.
    pub created: String,
    /// The digest of its text.
    pub body: Digest,
    /// The pull request's head commit and base branch when it was posted.
    pub head: Option<String>,
}
