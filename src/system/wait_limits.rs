//! What ends every wait: the timeout, and the end of the `--while` process.

use std::fs;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use super::{session_of, signals, streams, wait_readable, waker};
use crate::error::{Context, Error, Failure, Result};

const PROCESS_POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Default)]
pub struct WaitLimits {
    pub deadline: Option<Instant>,
    pub watched_pid: Option<i32>,
}

impl WaitLimits {
    /// A timeout of zero, or one too long to count, is no limit.
    pub fn starting_now(timeout: Option<Duration>, watched_pid: Option<i32>) -> Self {
        let timeout = timeout.filter(|timeout| !timeout.is_zero());
        Self { deadline: timeout.and_then(|time| Instant::now().checked_add(time)), watched_pid }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn expired(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }

    pub fn check_watched_pid(&self) -> Result<()> {
        match self.watched_pid {
            Some(pid) if !is_alive(pid) => Err(Error::new(
                Failure::Dismissed,
                format!("no answer needed: process {pid} ended"),
            )),
            _ => Ok(()),
        }
    }

    /// How long one may sleep before looking at the wait_limits again.
    pub fn longest_sleep(&self) -> Option<Duration> {
        self.time_left().into_iter().chain(self.watched_pid.map(|_| PROCESS_POLL)).min()
    }

    /// Waits until something that rings the waker has happened.
    pub fn wait_until<T>(
        &self,
        awaited: &str,
        mut happened: impl FnMut() -> Result<Option<T>>,
    ) -> Result<T> {
        let waker = waker::fd()?;
        loop {
            waker::reset();
            match happened()? {
                Some(result) => return Ok(result),
                None => self.wait_for(waker, awaited)?,
            }
        }
    }

    fn wait_for(&self, fd: BorrowedFd, awaited: &str) -> Result<()> {
        loop {
            signals::check()?;
            self.check_watched_pid()?;
            if self.expired() {
                let cause = format!("time ran out while waiting for {awaited}");
                return Err(Error::new(Failure::Timeout, cause));
            }
            if wait_readable([Some(fd)], self.longest_sleep()).or_failed("wait")? == [true] {
                return Ok(());
            }
        }
    }

    /// Reads without a buffer, so it takes not a byte more than it is asked for.
    pub fn reader<F: AsFd>(self, source: F, name: &str) -> impl Read {
        Bounded { wait_limits: self, source, name }
    }
}

struct Bounded<'a, F> {
    wait_limits: WaitLimits,
    source: F,
    name: &'a str,
}

impl<F: AsFd> Read for Bounded<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait_limits.wait_for(self.source.as_fd(), self.name).map_err(io::Error::other)?;
        streams::read(&self.source, buffer)
    }
}

pub fn is_alive(pid: i32) -> bool {
    // Linux still finds a process that has ended but was not waited for; macOS does not.
    let is_zombie = |stat: Vec<u8>| {
        stat.rsplit(|&byte| byte == b')').next().is_some_and(|rest| rest.starts_with(b" Z"))
    };
    session_of(pid).is_some() && !fs::read(format!("/proc/{pid}/stat")).is_ok_and(is_zombie)
}
