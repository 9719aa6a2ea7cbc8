//! Notices a terminal at which nobody sits. Ansible, `ssh -tt` and `docker run -t` attach one and
//! set no variable. A real terminal replies to a query for its attributes, and theirs does not.

use std::time::{Duration, Instant};

const QUERY_DELAY: Duration = Duration::from_secs(5);
const REPLY_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub enum RollCall {
    /// Somebody is there, or the prompt ends by itself.
    Unneeded,
    /// The prompt is not on the screen.
    Pending,
    QueryAt(Instant),
    GiveUpAt(Instant),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Duty {
    SendQuery,
    GiveUp,
}

impl RollCall {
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
    pub fn duty(&mut self, now: Instant) -> Option<Duty> {
        match *self {
            Self::QueryAt(moment) if moment <= now => {
                *self = Self::GiveUpAt(now + REPLY_TIME);
                Some(Duty::SendQuery)
            }
            Self::GiveUpAt(moment) if moment <= now => Some(Duty::GiveUp),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terminal_has_ten_seconds_from_the_one_query_however_late_that_was() {
        let (start, mut roll_call) = (Instant::now(), RollCall::Pending);
        roll_call.restart(start);
        let duties = [4, 60, 69, 70].map(|it| roll_call.duty(start + Duration::from_secs(it)));
        assert_eq!(duties, [None, Some(Duty::SendQuery), None, Some(Duty::GiveUp)]);
    }
}
