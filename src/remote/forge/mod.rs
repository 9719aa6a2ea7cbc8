//! Questions as comments on a pull request or an issue of GitHub, Gitea or Forgejo. `docs/approval.md`
//! says what is posted. Anybody can write there, so all that is read is hostile until it is checked.

mod access;
mod address;
mod api;
pub mod comment;
mod front_end;
pub mod job;
pub mod marks;
mod pages;
mod replies;
mod state;
mod thread;
mod transport;
pub mod votes;

pub use address::Address;
pub use api::Forge;
pub use front_end::{ForgeFrontEnd, withdraw_leftovers};
pub use state::{Obstacle, Revision, Stage, State};
pub use thread::{Access, Thread};
pub use transport::Fault;

use std::time::{Duration, SystemTime};

/// Reads a time in RFC 3339. Gitea writes it with its own offset, which humantime does not take.
pub fn server_time(text: &str) -> Option<SystemTime> {
    let local = humantime::parse_rfc3339_weak(text.get(..19)?).ok()?;
    let Some(sign) = text[19..].find(['+', '-']) else { return Some(local) };
    let (hours, minutes) = text[20 + sign..].split_once(':')?;
    let minutes =
        u64::from(hours.parse::<u8>().ok()?) * 60 + u64::from(minutes.parse::<u8>().ok()?);
    match text[19 + sign..].starts_with('+') {
        true => local
            .checked_sub(Duration::from_secs(minutes * 60))
            .filter(|it| *it > SystemTime::UNIX_EPOCH),
        false => local.checked_add(Duration::from_secs(minutes * 60)),
    }
}

#[cfg(test)]
mod tests {
    use super::server_time;

    #[test]
    fn an_offset_is_taken_off() {
        let utc = server_time("2026-01-01T10:00:00Z").unwrap();
        assert_eq!(server_time("2026-01-01T15:30:00+05:30"), Some(utc));
        assert_eq!(server_time("2026-01-01T02:00:00.5-08:00"), Some(utc));
    }
}
