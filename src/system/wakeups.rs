//! The one wait of an event loop, which each of the loop's parts adds its own events to.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use super::{ffi, waker};
use crate::error::{Context, Result};

/// The descriptors and the moment that end the next wait. The waker always ends it too.
#[derive(Default)]
pub struct Wakeups<'a> {
    sources: Vec<BorrowedFd<'a>>,
    timeout: Option<Duration>,
}

impl<'a> Wakeups<'a> {
    pub fn when_readable(&mut self, source: &'a impl AsFd) {
        self.sources.push(source.as_fd());
    }

    pub fn after(&mut self, delay: impl Into<Option<Duration>>) {
        self.timeout = self.timeout.into_iter().chain(delay.into()).min();
    }

    pub fn at(&mut self, moment: impl Into<Option<Instant>>) {
        self.after(moment.into().map(|moment| moment.saturating_duration_since(Instant::now())));
    }

    pub fn wait(mut self) -> Result<()> {
        self.sources.push(waker::fd()?);
        ffi::select(&self.sources, None, self.timeout).or_failed("wait")?;
        waker::reset();
        Ok(())
    }
}
