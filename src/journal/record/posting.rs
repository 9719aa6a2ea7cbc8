//! A question as a comment on a forge.

use serde::{Deserialize, Serialize};

use super::Asked;
use crate::digest::Digest;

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
    /// The time of its last change, as the server has returned it on posting. Formats 1 to 3 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated: Option<String>,
    /// The digest of its text.
    pub body: Digest,
    /// The commit and the base branch that it was posted for.
    pub head: Option<String>,
}

impl PostedComment {
    pub fn url(&self) -> String {
        format!("{}#issuecomment-{}", self.address, self.id)
    }
}
