//! Comments and reactions, as a forge returns them. This does no I/O.

use std::time::Duration;

use serde::Deserialize;

use super::address::{Address, Service};
use super::marks::Remark;
use super::state::Revision;
use super::{comment, server_time};
use crate::journal::record::PostedComment;

#[derive(Clone, Deserialize)]
pub struct User {
    pub login: String,
}

#[derive(Clone, Deserialize)]
pub struct Comment {
    pub id: u64,
    /// A user who has been deleted is null.
    pub user: Option<User>,
    #[serde(default)]
    pub body: String,
    pub created_at: String,
    pub updated_at: String,
}

#[derive(Clone, Deserialize)]
pub struct Reaction {
    pub user: Option<User>,
    pub content: String,
}

/// A question's comment, and what people have said to it.
pub struct Thread {
    pub(super) service: Service,
    /// The comments since the question that have the command or a mark, itself included.
    pub comments: Vec<Comment>,
    pub reactions: Vec<Reaction>,
}

impl Comment {
    pub fn login(&self) -> Option<&str> {
        Some(&self.user.as_ref()?.login)
    }

    /// Describes a question's comment as the service has returned it, which is what people see.
    pub fn as_posted(&self, address: &Address, code: &str, revision: Revision) -> PostedComment {
        PostedComment {
            address: address.url(),
            id: self.id,
            code: code.to_owned(),
            author: self.login().unwrap_or_default().to_owned(),
            created: self.created_at.clone(),
            updated: Some(self.updated_at.clone()),
            body: comment::digest(&self.body),
            head: revision.0,
        }
    }

    pub fn is_as_posted(&self, posted: &PostedComment) -> bool {
        self.id == posted.id
            && self.updated_at == *posted.updated.as_ref().unwrap_or(&posted.created)
            && comment::digest(&self.body) == posted.body
    }
}

impl Thread {
    pub fn is_edited(&self, reply: &Comment) -> bool {
        // On GitHub, the two times of a comment that nobody has edited can be a second apart.
        let slack = Duration::from_secs(u64::from(self.service == Service::GitHub));
        let times = server_time(&reply.created_at).zip(server_time(&reply.updated_at));
        times.is_none_or(|(created, updated)| updated > created + slack)
    }

    pub fn has_remark(&self, posted: &PostedComment, remark: &Remark) -> bool {
        let mark = remark.mark(&posted.code);
        self.comments
            .iter()
            .any(|it| it.login() == Some(&posted.author) && it.body.starts_with(&mark))
    }
}

/// Whether the author of a comment or a reaction may push.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Write,
    /// The person cannot push, or does not exist.
    Lacking,
    /// Gitea lists the person as a possible assignee, but it lists some readers there too.
    Assignee,
    /// The token may not look it up.
    Unknown,
}
