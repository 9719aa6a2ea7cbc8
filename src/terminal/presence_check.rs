//! Notices a terminal at which nobody sits. Ansible, `ssh -tt` and `docker run -t` attach one and
//! set no variable. A real terminal replies to a query for its attributes, and theirs does not.

use std::time::{Duration, Instant};

const QUERY_DELAY: Duration = Duration::from_secs(5);
const REPLY_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub enum PresenceCheck {
    /// Somebody is there, or the prompt ends by itself.
    Unneeded,
    /// The prompt is not on the screen.
    Pending,
    QueryAt(Instant),
    GiveUpAt(Instant),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Due {
    SendQuery,
    GiveUp,
}

impl PresenceCheck {
    /// Starts the wait anew, because the prompt has just appeared.
    pub fn restart(&mut self, now: Instant) {
        match self {
            Self::Unneeded => {}
            Self::Pending | Self::QueryAt(_) => *self = Self::QueryAt(now + QUERY_DELAY),
            Self::GiveUpAt(_) => *self = Self::GiveUpAt(now + REPLY_TIME),
        }
    }

    pub fn next_moment(self) -> Option<Instant> {
        match self {
            Self::Unneeded | Self::Pending => None,
            Self::QueryAt(moment) | Self::GiveUpAt(moment) => Some(moment),
        }
    }

    /// Says what is due if the terminal has sent nothing until now.
    pub fn due(&mut self, now: Instant) -> Option<Due> {
        match *self {
            Self::QueryAt(moment) if moment <= now => {
                *self = Self::GiveUpAt(now + REPLY_TIME);
                Some(Due::SendQuery)
            }
            Self::GiveUpAt(moment) if moment <= now => Some(Due::GiveUp),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terminal_has_ten_seconds_from_the_one_query_however_late_that_was() {
        let (start, mut presence_check) = (Instant::now(), PresenceCheck::Pending);
        presence_check.restart(start);
        let due = [4, 60, 69, 70].map(|it| presence_check.due(start + Duration::from_secs(it)));
        assert_eq!(due, [None, Some(Due::SendQuery), None, Some(Due::GiveUp)]);
    }
}
