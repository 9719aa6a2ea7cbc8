//! Hands a script's output to the same stream of `ask run`.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::{Arc, OnceLock};

use super::relay::{MOST_LOST, has_reader_gone};
use super::tap::{Consumer, Counting};
use crate::error::{Error, Failure};
use crate::process::supervisor::Companion;
use crate::system::streams::{self, Stream};
use crate::system::uncounted::Uncounted;
use crate::system::waker;

/// Says why output could not be written, once that has happened. The script cannot know, since its
/// own writes have succeeded.
#[derive(Clone, Default)]
pub struct Loss(Arc<OnceLock<Error>>);

impl Loss {
    pub fn error(&self) -> Option<&Error> {
        self.0.get()
    }
}

impl Companion for Loss {
    fn has_lost_output(&self) -> bool {
        self.error().is_some()
    }
}

pub struct PassOn {
    stream: Stream,
    loss: Loss,
    lost_bytes: usize,
}

impl PassOn {
    pub fn new(stream: Stream, loss: &Loss) -> Self {
        Self { stream, loss: loss.clone(), lost_bytes: 0 }
    }
}

impl Consumer for PassOn {
    fn write(&mut self, bytes: &[u8], counting: Counting) -> io::Result<()> {
        match pass_on(self.stream, bytes, counting) {
            Err(error)
                if counting == Counting::Counted && !has_reader_gone(self.stream, &error) =>
            {
                let kind = error.kind();
                let _ =
                    self.loss.0.set(Error::io(Failure::Failed, "write the script's output", error));
                waker::wake();
                self.lost_bytes += bytes.len();
                if self.lost_bytes > MOST_LOST { Err(kind.into()) } else { Ok(()) }
            }
            result => result,
        }
    }

    fn take_from(&mut self, pipe: &OwnedFd, most: usize) -> Option<usize> {
        streams::share_between_pipes(pipe, self.stream, most)
    }
}

/// Writes to one of our own streams.
pub fn pass_on(stream: Stream, bytes: &[u8], counting: Counting) -> io::Result<()> {
    match counting {
        Counting::Counted => stream.write(bytes),
        // It must not count for the watchers around this one either.
        Counting::Uncounted if stream == Stream::Stderr || streams::are_outputs_one_file() => {
            Uncounted::varying(stream, None).write(bytes)
        }
        Counting::Uncounted => Uncounted::repeatable().write(bytes),
    }
}
