//! The prompts and steps inside a watched command. `system::following` has their side.

use std::collections::HashMap;
use std::io;
use std::time::{Duration, Instant};

use crate::system::channel::Connection;
use crate::system::following::Notice;
use crate::system::waker;
use crate::system::watchers::Role;

/// A prompt gets this long to restore the terminal.
const PROMPT_GRACE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Followers {
    connections: HashMap<FollowerId, Follower>,
    next_id: FollowerId,
    end: Option<End>,
}

pub type FollowerId = u64;

struct Follower {
    role: Role,
    pid: i32,
    connection: Connection,
}

/// How a signal has ended the command.
struct End {
    signal: i32,
    /// The steps were told of it too, and so are waited for.
    ends_steps: bool,
    time: Instant,
}

impl Followers {
    /// Replies to a request to follow.
    pub fn add(&mut self, role: Role, pid: i32, caller: &mut Connection) -> io::Result<FollowerId> {
        let reply = match (self.signal(), role) {
            (Some(signal), Role::Question) => Notice::Signal(signal),
            _ => Notice::Accepted,
        };
        let connection = caller.try_clone()?;
        caller.send(&reply)?;
        self.next_id += 1;
        self.connections.insert(self.next_id, Follower { role, pid, connection });
        waker::wake();
        Ok(self.next_id)
    }

    pub fn has(&self, pid: i32) -> bool {
        self.connections.values().any(|follower| follower.pid == pid)
    }

    pub fn remove(&mut self, id: FollowerId) {
        self.connections.remove(&id);
        waker::wake();
    }

    pub fn tell(&mut self, role: Role, notice: &Notice) {
        for follower in self.connections.values_mut().filter(|it| it.role == role) {
            let _ = follower.connection.send(notice);
        }
    }

    /// Ends the questions, those that are still to come too, and perhaps the steps.
    pub fn end(&mut self, signal: i32, ends_steps: bool) {
        self.end = Some(End { signal, ends_steps, time: Instant::now() });
        self.tell(Role::Question, &Notice::Signal(signal));
        if ends_steps {
            self.tell(Role::Step, &Notice::Signal(signal));
        }
    }

    /// Returns the signal that has ended the command.
    pub fn signal(&self) -> Option<i32> {
        self.end.as_ref().map(|end| end.signal)
    }

    /// Returns until when prompts are waited for, if that is still to come.
    pub fn end_of_grace(&self) -> Option<Instant> {
        Some(self.end.as_ref()?.time + PROMPT_GRACE).filter(|moment| *moment > Instant::now())
    }

    /// Says whether any that were told to end are still at it. A step takes as long as it needs,
    /// since a CI job or a container ends with `ask run`, and would kill its command.
    pub fn are_ending(&self) -> bool {
        self.connections.values().any(|follower| match follower.role {
            Role::Question => self.end_of_grace().is_some(),
            Role::Step => self.end.as_ref().is_some_and(|end| end.ends_steps),
        })
    }
}
