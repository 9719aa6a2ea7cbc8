//! Questions and answers through an [ntfy](https://ntfy.sh) server. `docs/remote.md` says what is
//! sent. Everything that is received is hostile until it has been validated.

mod announcement;
pub mod board;
mod client;
pub mod exposure;
mod front_end;
pub mod protocol;
mod publisher;
mod subscription;
mod topic;

pub use announcement::Announcement;
pub use client::{Client, Receipt};
pub use front_end::{NtfyFrontEnd, withdraw_abandoned};
pub use publisher::Publisher;
pub use subscription::{Backlog, News, Subscription, fetch};
pub use topic::Topic;
