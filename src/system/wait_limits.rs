//! The two things that end every wait: the timeout, and the end of the `--while` process.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use super::task::Task;
use super::wakeups::Wakeups;
use super::{processes, signals, streams, wait_readable, waker};
use crate::error::{Context, Error, Failure, Result};

const WATCHED_PID_INTERVAL: Duration = Duration::from_millis(50);
/// Work that is normally instant gets this long even after the deadline. Otherwise a default
/// could not be validated when time runs out.
const SHORTEST_TASK: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, Default)]
pub struct WaitLimits {
    pub deadline: Option<Instant>,
    /// The process that `--while` names.
    pub watched_pid: Option<i32>,
}

impl WaitLimits {
    /// Starts the clock. A timeout of zero, or one too long to represent, is no limit.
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

    /// Fails with exit 5 if the `--while` process has ended.
    pub fn check_watched_pid(&self) -> Result<()> {
        match self.watched_pid {
            Some(pid) if !processes::is_alive(pid) => Err(Error::new(
                Failure::Dismissed,
                format!("no answer needed: process {pid} ended"),
            )),
            _ => Ok(()),
        }
    }

    /// Returns how long a wait may last before the limits must be checked again.
    pub fn longest_sleep(&self) -> Option<Duration> {
        self.time_left().into_iter().chain(self.watched_pid.map(|_| WATCHED_PID_INTERVAL)).min()
    }

    /// Fails if a fatal signal has arrived or a limit is reached. `awaited` goes into the message.
    pub fn check(&self, awaited: &str) -> Result<()> {
        signals::check()?;
        self.check_watched_pid()?;
        if self.expired() {
            let cause = format!("time ran out while waiting for {awaited}");
            return Err(Error::new(Failure::Timeout, cause));
        }
        Ok(())
    }

    /// Calls `poll` after each wake-up of the waker, until it has a result.
    pub fn wait_until<T>(
        &self,
        awaited: &str,
        mut poll: impl FnMut() -> Result<Option<T>>,
    ) -> Result<T> {
        waker::fd()?;
        let mut has_waited = false;
        loop {
            if let Some(result) = poll()? {
                if has_waited {
                    // The wake-ups that were consumed here may have been meant for an outer loop.
                    waker::wake();
                }
                return Ok(result);
            }
            self.check(awaited)?;
            let mut wakeups = Wakeups::default();
            wakeups.after(self.longest_sleep());
            wakeups.wait()?;
            has_waited = true;
        }
    }

    /// Waits for a moment to come, unless a limit is reached first.
    pub fn sleep_until(&self, moment: Instant) -> Result<()> {
        while Instant::now() < moment {
            self.check("the next try")?;
            let mut wakeups = Wakeups::default();
            wakeups.at(moment);
            wakeups.after(self.longest_sleep());
            wakeups.wait()?;
        }
        Ok(())
    }

    /// Does work that cannot be interrupted, such as opening a named pipe or matching a pattern.
    /// If there are limits, it runs on a thread that is abandoned when one is reached.
    pub fn run<T: Send + 'static>(
        &self,
        awaited: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        if self.deadline.is_none() && self.watched_pid.is_none() && !signals::are_caught() {
            return Ok(work());
        }
        let task = Task::start(work)?;
        let deadline = self.deadline.map(|deadline| deadline.max(Instant::now() + SHORTEST_TASK));
        Self { deadline, ..*self }.wait_until(awaited, || Ok(task.poll()))
    }

    /// Wraps a stream in a reader that obeys the limits. It has no buffer, so it never takes more
    /// bytes than it is asked for.
    pub fn reader<F: AsFd>(self, source: F, name: &str) -> impl Read {
        LimitedReader { wait_limits: self, source, name }
    }

    fn read(&self, source: BorrowedFd, buffer: &mut [u8], name: &str) -> Result<usize> {
        let reading = std::fmt::from_fn(|out| write!(out, "read {name}"));
        // On macOS, `select` never reports a named pipe whose writers have all gone, whereas
        // `read` returns 0 for it, as POSIX requires.
        if cfg!(target_os = "macos") && !streams::is_readable_within(source, Duration::ZERO) {
            self.check(name)?;
            let source = source.try_clone_to_owned().or_failed(&reading)?;
            let mut bytes = vec![0; buffer.len()];
            let read = move || streams::read(source, &mut bytes).map(|size| (bytes, size));
            let (bytes, size) = self.run(name, read)?.or_invalid(&reading)?;
            buffer[..size].copy_from_slice(&bytes[..size]);
            return Ok(size);
        }
        loop {
            self.check(name)?;
            if wait_readable([Some(source)], self.longest_sleep()).or_failed("wait")? == [true] {
                return streams::read(source, buffer).or_invalid(&reading);
            }
        }
    }
}

struct LimitedReader<'a, F> {
    wait_limits: WaitLimits,
    source: F,
    name: &'a str,
}

impl<F: AsFd> Read for LimitedReader<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait_limits.read(self.source.as_fd(), buffer, self.name).map_err(io::Error::other)
    }
}
